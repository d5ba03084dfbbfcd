//! Prints statements, declarations and foreign pragmas.

use super::expression::{Level, is_spaced};
use super::{Keeping, Origin, Printer};
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::*;

/// Whether an `else` after this statement could be taken as part of it, by the compiler or by a reader.
pub fn ends_in_if(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::If(..) => true,
        StmtKind::Loop(looped) => looped.form != LoopForm::DoWhile && ends_in_if(&looped.body),
        StmtKind::Switch(_, inner) | StmtKind::Labelled(_, inner) | StmtKind::Kept(inner) => ends_in_if(inner),
        _ => false,
    }
}

fn has_foreign_pragmas(stmt: &Stmt) -> bool {
    stmt.pragmas.iter().any(|pragma| !pragma.ours)
}

/// Whether C lets it follow a label or stand as an arm.
pub fn is_statement(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Declaration(_) | StmtKind::Function(_) | StmtKind::Nothing => false,
        StmtKind::Kept(inner) => is_statement(inner),
        _ => true,
    }
}

pub fn needs_braces_as_arm(stmt: &Stmt) -> bool {
    match &stmt.kind {
        _ if has_foreign_pragmas(stmt) || !is_statement(stmt) => true,
        StmtKind::Empty | StmtKind::Labelled(..) | StmtKind::Block(_) => true,
        StmtKind::Kept(inner) => needs_braces_as_arm(inner),
        _ => false,
    }
}

impl Printer<'_> {
    pub(super) fn stmt(&mut self, stmt: &Stmt) {
        self.within(stmt, |printer| {
            stmt.pragmas.iter().filter(|pragma| !pragma.ours).for_each(|pragma| printer.pragma(pragma));
            printer.without_pragmas(stmt);
        });
    }

    /// Tracks whether what `print` prints of this statement is the user's own code in a `Kept`.
    fn within(&mut self, stmt: &Stmt, print: impl FnOnce(&mut Self)) {
        let outer = self.keeping;
        self.keeping = match (&stmt.kind, outer) {
            (StmtKind::Kept(_), _) => Keeping::Soon,
            (StmtKind::Loop(_) | StmtKind::If(..), _) if stmt.span.is_none() => Keeping::No,
            (_, Keeping::Soon) if !stmt.span.is_none() => Keeping::Within(stmt.span),
            _ => outer,
        };
        print(self);
        self.keeping = outer;
    }

    fn without_pragmas(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Nothing => {}
            StmtKind::Kept(inner) => self.stmt(inner),
            StmtKind::Block(items) => {
                self.new_line(Origin::Punctuation);
                self.braced(items);
            }
            StmtKind::Labelled(label, inner) => self.labelled(stmt, label, inner),
            kind => {
                self.line_for(stmt.span);
                match kind {
                    StmtKind::If(..) => self.if_chain(stmt),
                    StmtKind::Switch(value, body) => {
                        self.write("switch (");
                        self.full_expr(value);
                        self.write(")");
                        self.arm(body, false);
                    }
                    StmtKind::Loop(looped) => self.looped(looped),
                    StmtKind::Function(function) => {
                        self.pieces(&function.head.0);
                        self.arm(&function.body, true);
                    }
                    _ => self.simple(kind),
                }
            }
        }
    }

    /// A statement or a declaration that ends in a semicolon and holds no other.
    fn simple(&mut self, kind: &StmtKind) {
        match kind {
            StmtKind::Expr(expr) => self.full_expr(expr),
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Goto(label) => {
                self.write("goto ");
                self.name(label);
            }
            StmtKind::ComputedGoto(target) => {
                self.write("goto *");
                self.operand(target, Level::Cast);
            }
            StmtKind::Break => self.write("break"),
            StmtKind::Continue => self.write("continue"),
            StmtKind::Return(None) => self.write("return"),
            StmtKind::Return(Some(value)) => {
                self.write("return ");
                self.full_expr(value);
            }
            StmtKind::Verbatim(text) => self.pieces(&self.with_labels_respelled(text)),
            _ => {}
        }
        self.write(";");
    }

    fn declaration(&mut self, declaration: &Declaration) {
        self.pieces(&declaration.specifiers.0);
        for (index, declarator) in declaration.declarators.iter().enumerate() {
            let meeting = declaration.specifiers.0.last().zip(declarator.text.0.first());
            if index > 0 {
                self.write(",");
                self.space_or_break();
            } else if meeting.is_some_and(|(last, first)| is_spaced(last, first) || *first == Piece::token("(")) {
                self.write(" ");
            }
            self.pieces(&declarator.text.0);
            if let Some(initializer) = &declarator.initializer {
                self.write(" = ");
                self.initializer(initializer);
            }
        }
    }

    pub(super) fn braced(&mut self, items: &[Stmt]) {
        self.write("{");
        self.depth += 1;
        items.iter().for_each(|item| self.stmt(item));
        self.depth -= 1;
        self.new_line(Origin::Punctuation);
        self.write("}");
    }

    /// Says whether it was printed in braces.
    fn arm(&mut self, arm: &Stmt, wants_braces: bool) -> bool {
        let has_braces = wants_braces || needs_braces_as_arm(arm);
        match &arm.kind {
            StmtKind::Kept(inner) if !has_foreign_pragmas(arm) => self.within(arm, |printer| {
                printer.arm(inner, has_braces);
            }),
            StmtKind::Block(items) if !has_foreign_pragmas(arm) => {
                self.write(" ");
                self.within(arm, |printer| printer.braced(items));
            }
            _ if has_braces => {
                self.write(" ");
                self.braced(if matches!(arm.kind, StmtKind::Empty) && arm.pragmas.is_empty() {
                    &[]
                } else {
                    std::slice::from_ref(arm)
                });
            }
            _ => {
                self.depth += 1;
                self.stmt(arm);
                self.depth -= 1;
            }
        }
        has_braces
    }

    /// Goes on after an arm: on its closing brace's line, if it has one.
    fn after_arm(&mut self, has_braces: bool, keyword: &str) {
        if has_braces {
            self.write(" ")
        } else {
            self.new_line(Origin::Punctuation)
        }
        self.write(keyword);
    }

    fn if_chain(&mut self, mut stmt: &Stmt) {
        while let StmtKind::If(test, then, otherwise) = &stmt.kind {
            self.write("if (");
            self.condition(test);
            self.write(")");
            let has_braces = self.arm(then, ends_in_if(then));
            let Some(otherwise) = otherwise else { return };
            self.after_arm(has_braces, "else");
            if !matches!(otherwise.kind, StmtKind::If(..)) || has_foreign_pragmas(otherwise) {
                self.arm(otherwise, has_braces);
                return;
            }
            self.write(" ");
            self.attribute_line_to(otherwise.span);
            stmt = otherwise;
        }
    }

    fn looped(&mut self, Loop { form, init, condition, step, body, .. }: &Loop) {
        match (form, condition) {
            (LoopForm::DoWhile, Some(condition)) => {
                self.write("do");
                self.arm(body, true);
                self.attribute_line_to(condition.span);
                self.write(" while (");
                self.condition(condition);
                return self.write(");");
            }
            (LoopForm::While, Some(condition)) if init.is_none() && step.is_none() => {
                self.write("while (");
                self.condition(condition);
            }
            _ => {
                self.write("for (");
                self.simple(init.as_ref().map_or(&StmtKind::Empty, |init| &init.kind));
                if let Some(condition) = condition {
                    self.write(" ");
                    self.condition(condition);
                }
                self.write(";");
                if let Some(step) = step {
                    self.write(" ");
                    self.full_expr(step);
                }
            }
        }
        self.write(")");
        self.arm(body, false);
    }

    fn labelled(&mut self, stmt: &Stmt, label: &Label, inner: &Stmt) {
        self.line_for(stmt.span);
        if !self.is_inline {
            self.line.depth = Some(self.depth.saturating_sub(1));
        }
        match label {
            Label::Named(label) => self.name(label),
            Label::Case(first, last) => {
                self.write("case ");
                self.range(first, last.as_ref());
            }
            Label::Default => self.write("default"),
        }
        self.write(":");
        // A pragma such as `omp barrier` is no statement either.
        if !is_statement(inner) || has_foreign_pragmas(inner) {
            self.write(";");
        }
        match inner.kind {
            StmtKind::Empty if !has_foreign_pragmas(inner) => self.write(";"),
            _ => self.stmt(inner),
        }
    }

    /// The template of an `asm goto` may name its labels, as `%l[done]`.
    fn with_labels_respelled(&self, text: &Verbatim) -> Vec<Piece> {
        let labels: Vec<_> = text.names().filter(|label| label.kind == SymbolKind::Label).collect();
        let respell = |template: &str| {
            let respell_part = |part: &str| {
                let named = part.split_once(']').and_then(|(name, _)| labels.iter().find(|label| *label.name == *name));
                named.map_or_else(|| part.to_owned(), |label| part.replacen(&*label.name, self.spelling(label), 1))
            };
            template.split("%l[").map(respell_part).collect::<Vec<_>>().join("%l[")
        };
        let piece = |piece: &Piece| match piece {
            Piece::Token(token) if token.ends_with(b"\"") => {
                str::from_utf8(token).map_or_else(|_| piece.clone(), |template| Piece::token(&respell(template)))
            }
            _ => piece.clone(),
        };
        text.0.iter().map(piece).collect()
    }

    /// Its arguments follow their symbols when those are renamed.
    fn pragma(&mut self, pragma: &Pragma) {
        let is_attribute = pragma.text.starts_with(b"[") || pragma.text.starts_with(b"__attribute");
        let mut text = if is_attribute { Vec::new() } else { b"#pragma ".to_vec() };
        let (mut copied, mut depth) = (0, 0);
        for token in Lexer::new(&pragma.text) {
            depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
            let range = token.span.range();
            let symbol = pragma.symbols.iter().find(|symbol| *symbol.name.as_bytes() == pragma.text[range.clone()]);
            if let Some(symbol) = symbol.filter(|_| token.kind == Kind::Name && depth > 0) {
                text.extend([&pragma.text[copied..range.start], self.spelling(symbol).as_bytes()].concat());
                copied = range.end;
            }
        }
        text.extend(&pragma.text[copied..]);
        self.directive(&text, if pragma.span.is_none() { Origin::Generated } else { Origin::At(pragma.span.start) });
    }
}
