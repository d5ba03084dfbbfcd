//! Statements, their labels, and the pragmas that belong to them.

use super::scope::{Key, Meaning};
use super::{DEPTH_LIMIT, Parser, too_deep};
use crate::source::Span;
use crate::syntax::lexer::{Lexer, our_clauses, pragma_text};
use crate::syntax::*;
use indexmap::IndexSet;
use std::ops::Range;

/// A longer run of labels is cut by empty statements, so that it adds little depth.
const LABELS_PER_STATEMENT: usize = 64;

/// What is known of a statement at its first token.
pub struct Lead {
    attributes: Range<usize>,
    pragmas: Vec<Pragma>,
}

impl Parser<'_> {
    pub(super) fn lead(&self) -> Lead {
        let at = self.cursor.get();
        self.statement_depth.set(self.statement_depth.get() + 1);
        if self.statement_depth.get() > DEPTH_LIMIT {
            self.fail(|| too_deep(self.tokens.span(at..at + 1)));
        }
        Lead { attributes: self.with_attributes(at..at), pragmas: self.take_pragmas(at, true) }
    }

    pub(super) fn statement(&self, lead: Lead, kind: StmtKind, end: usize) -> Stmt {
        self.statement_depth.set(self.statement_depth.get() - 1);
        let Lead { attributes, mut pragmas } = lead;
        if !matches!(kind, StmtKind::Declaration(_) | StmtKind::Function(_) | StmtKind::Verbatim(_)) {
            pragmas.extend(self.binding_attributes(attributes.clone()));
        }
        Stmt { kind, span: self.tokens.span(attributes.start..end), pragmas }
    }

    /// A statement's attributes travel with it as a foreign pragma does, unless they are only hints.
    fn binding_attributes(&self, tokens: Range<usize>) -> Option<Pragma> {
        tokens.clone().find(|&at| matches!(self.spelling(at).trim_matches('_'), "omp" | "musttail"))?;
        let text = tokens.clone().map(|at| self.tokens.text(at)).collect::<Vec<_>>().join(&b' ');
        let (text, span) = (String::from_utf8_lossy(&text).replace(": :", "::"), self.tokens.span(tokens));
        let symbols = self.symbols_in_pragma(text.as_bytes(), span);
        Some(Pragma { text: text.as_bytes().into(), span, ours: false, symbols })
    }

    pub(super) fn spanned(&self, tokens: Range<usize>, kind: StmtKind) -> Stmt {
        Stmt::from(kind).at(self.tokens.span(self.with_attributes(tokens.start..tokens.start).start..tokens.end))
    }

    /// Attributes before the semicolon make it a statement such as `__attribute__((fallthrough));`.
    pub(super) fn empty_statement(&self, semicolon: usize) -> StmtKind {
        let attributes = self.with_attributes(semicolon..semicolon);
        if attributes.is_empty() { StmtKind::Empty } else { StmtKind::Verbatim(self.verbatim(attributes)) }
    }

    pub(super) fn looped(
        &self,
        form: LoopForm,
        init: Option<Stmt>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Stmt,
    ) -> StmtKind {
        self.leaving_scope(StmtKind::Loop(Box::new(Loop {
            form,
            init,
            condition,
            step,
            body,
            naming: Naming::Iterator,
        })))
    }

    /// A label comes as an item of its own, and takes in the statement after it here.
    pub(super) fn block(&self, tokens: Range<usize>, items: Vec<Stmt>) -> Stmt {
        let mut reversed: Vec<Stmt> = Vec::with_capacity(items.len());
        let pragmas = self.take_pragmas(tokens.end - 1, false);
        if !pragmas.is_empty() {
            reversed.push(Stmt { pragmas, ..StmtKind::Nothing.into() });
        }
        let mut run_of_labels = 0;
        for mut item in items.into_iter().rev() {
            if let StmtKind::Labelled(_, inner) = &mut item.kind {
                run_of_labels += 1;
                let takes_label = |next: &mut Stmt| {
                    !matches!(next.kind, StmtKind::Declaration(_) | StmtKind::Function(_) | StmtKind::Nothing)
                        && run_of_labels % LABELS_PER_STATEMENT != 0
                };
                if let Some(next) = reversed.pop_if(takes_label) {
                    item.span = item.span.to(next.span);
                    **inner = next;
                }
            } else {
                run_of_labels = 0;
            }
            reversed.push(item);
        }
        reversed.reverse();
        self.leaving_scope(build::block(reversed).at(self.tokens.span(tokens)))
    }

    /// A value under a label becomes an item of its own, so that it is always found among the items.
    pub(super) fn statement_expression(&self, tokens: Range<usize>, mut block: Stmt) -> Expr {
        fn take_value(stmt: &mut Stmt) -> Option<Stmt> {
            let StmtKind::Labelled(_, inner) = &mut stmt.kind else { return None };
            let is_value = matches!(inner.kind, StmtKind::Expr(_));
            let value =
                if is_value { std::mem::replace(&mut **inner, StmtKind::Empty.into()) } else { take_value(inner)? };
            stmt.span.end = value.pragmas.first().map_or(value.span, |first| first.span).start;
            Some(value)
        }
        if let StmtKind::Block(items) = &mut block.kind
            && let Some(last) = items.iter().rposition(|item| !item.is_blank())
            && let Some(value) = take_value(&mut items[last])
        {
            items.insert(last + 1, value);
        }
        self.expr(tokens, ExprKind::Statements(Box::new(block)))
    }

    fn new_label(&self, at: usize) -> Symbol {
        let span = self.tokens.span(at..at + 1);
        Symbol::new(self.spelling(at), Type::void(), SymbolKind::Label, span, Attributes::default())
    }

    pub(super) fn label(&self, at: usize) -> Symbol {
        let (name, mut scopes) = (self.spelling(at), self.scopes.borrow_mut());
        scopes.symbol(Key::LocalLabel(name)).unwrap_or_else(|| match scopes.functions.last_mut() {
            Some(function) => function.labels.entry(name).or_insert_with(|| self.new_label(at)).clone(),
            None => self.new_label(at),
        })
    }

    pub(super) fn label_hole(&self, at: usize) {
        self.name_hole(at, &self.label(at));
    }

    pub(super) fn declare_local_label(&self, at: usize) {
        self.scopes.borrow_mut().bind(Key::LocalLabel(self.spelling(at)), Meaning::Symbol(self.new_label(at)));
        self.label_hole(at);
    }

    /// The pragmas before this token that have no place yet. Ours are stray unless they directly precede a statement.
    pub(super) fn take_pragmas(&self, before: usize, at_statement: bool) -> Vec<Pragma> {
        let mut pragmas = Vec::new();
        let mut previous_token = None;
        let next = || {
            let mut unplaced = self.unplaced_pragmas.borrow_mut();
            if *unplaced.first()? < before { unplaced.pop_first() } else { None }
        };
        while let Some(at) = next() {
            let pragma = self.pragma(at);
            let previous = *previous_token.get_or_insert_with(|| self.tokens.visible(0..before).next_back());
            if pragma.ours && !(at_statement && previous < Some(at)) {
                self.stray_pragmas.borrow_mut().push(pragma.span);
            } else {
                pragmas.push(pragma);
            }
        }
        pragmas
    }

    /// A foreign pragma among a struct's members, or elsewhere in verbatim text, stays there as one token.
    pub(super) fn embedded_pragma(&self, at: usize) -> Option<Piece> {
        let text = pragma_text(self.tokens.text(at))?;
        let stays = our_clauses(&text).is_none() && self.unplaced_pragmas.borrow_mut().remove(&at);
        stays.then(|| Piece::Token([b"#pragma ", &*text].concat().into()))
    }

    fn pragma(&self, at: usize) -> Pragma {
        let span = self.tokens.span(at..at + 1);
        let whole = pragma_text(self.tokens.text(at)).unwrap_or_default();
        let clauses = our_clauses(&whole);
        let text = clauses.unwrap_or(&whole);
        Pragma { text: text.into(), span, ours: clauses.is_some(), symbols: self.symbols_in_pragma(text, span) }
    }

    /// What the names in a pragma mean, and those in the macros that it mentions.
    fn symbols_in_pragma(&self, text: &[u8], span: Span) -> Vec<Symbol> {
        let mut names: IndexSet<&str> = Lexer::new(text).names().collect();
        let mut expanded = 0;
        while let Some(name) = names.get_index(expanded) {
            names.extend(Lexer::new(self.file.source.macro_at(name, span.start).unwrap_or_default()).names());
            expanded += 1;
        }
        names.into_iter().filter_map(|name| self.resolve_spelling(name, span.start)).collect()
    }
}
