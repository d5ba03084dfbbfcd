//! The one cloner. A copy declares its own variables and labels, and shares the original's `static` locals.

use super::*;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::flow;
use indexmap::{IndexMap, IndexSet};
use std::rc::Rc;

/// A statement that does what `stmt` does and can stand beside it, once [`share_statics`] has run.
pub fn copy(stmt: &Stmt) -> Stmt {
    let mut own = flow::labels_in(stmt);
    own.extend(
        flow::declared_in(stmt).into_iter().filter(|name| name.is_automatic() || name.kind == SymbolKind::Typedef),
    );
    let mut copy = stmt.clone();
    if !own.is_empty() {
        rename(&mut copy, &own.into_iter().map(|symbol| (symbol.clone(), symbol.duplicate())).collect());
    }
    copy
}

/// As [`copy`], for an expression, which may hold a `({ })`.
pub fn copy_expr(expr: &Expr) -> Expr {
    match copy(&build::stmt(expr.clone())).kind {
        StmtKind::Expr(copy) => copy,
        _ => unreachable!("a copy has its original's kind"),
    }
}

/// Replaces symbols wherever they are declared or used.
pub fn rename(stmt: &mut Stmt, new: &IndexMap<Symbol, Symbol>) {
    Renamer(new).stmt(stmt);
}

struct Renamer<'a>(&'a IndexMap<Symbol, Symbol>);

impl Renamer<'_> {
    fn symbol(&self, symbol: &mut Symbol) {
        if let Some(new) = self.0.get(symbol) {
            *symbol = new.clone();
        }
    }

    fn text(&self, text: &mut Verbatim) {
        for piece in &mut text.0 {
            if let Piece::Name(symbol) = piece {
                self.symbol(symbol);
            }
        }
    }

    fn stmt(&self, stmt: &mut Stmt) {
        stmt.pragmas.iter_mut().flat_map(|pragma| &mut pragma.symbols).for_each(|symbol| self.symbol(symbol));
        match &mut stmt.kind {
            StmtKind::Declaration(declaration) => {
                self.text(&mut declaration.specifiers);
                for declarator in &mut declaration.declarators {
                    self.symbol(&mut declarator.symbol);
                    self.text(&mut declarator.text);
                }
            }
            StmtKind::Labelled(Label::Named(label), _) | StmtKind::Goto(label) => self.symbol(label),
            StmtKind::Verbatim(text) => self.text(text),
            StmtKind::Function(function) => {
                self.text(&mut function.head);
                function.parameters.iter_mut().for_each(|parameter| self.symbol(parameter));
            }
            _ => {}
        }
        stmt.map_own_exprs(&mut |expr| self.expr(expr));
        stmt.children_mut().into_iter().for_each(|child| self.stmt(child));
    }

    fn expr(&self, expr: &Expr) -> Expr {
        let mut kind = match &expr.kind {
            ExprKind::Statements(_) => expr.kind.clone(),
            _ => expr.map_children(&mut |child| self.expr(child)).kind.clone(),
        };
        match &mut kind {
            ExprKind::Name(symbol) => self.symbol(symbol),
            ExprKind::Statements(block) => self.stmt(block),
            ExprKind::Cast(TypeName { text, .. }, _)
            | ExprKind::CompoundLiteral(TypeName { text, .. }, _)
            | ExprKind::Query(text)
            | ExprKind::Special(text) => self.text(text),
            _ => {}
        }
        Expr::typed(kind, expr.ty.clone(), expr.span)
    }
}

/// Takes the `static` locals out of `stmt`, with the declarations that they need, to stand before all its copies.
pub fn share_statics(stmt: &mut Stmt) -> Result<Vec<Stmt>, Skip> {
    let declarations = declarations_in(stmt);
    let is_static = |symbol: &Symbol| symbol.kind == SymbolKind::Variable(Storage::StaticLocal);
    let mut moved = IndexSet::new();
    for (index, (_, declaration)) in declarations.iter().enumerate() {
        if let Some(variable) = declaration.declared().find(|symbol| is_static(symbol)) {
            gather(index, &declarations, stmt, &mut moved).map_err(|cause| {
                Diagnostic::new(
                    Code::UnsharedStatic,
                    format!("copies of the loop can't share `{}`: {cause}", variable.name),
                )
                .label(variable.span, "a `static` local must stay one object")
                .help(format!("declare `{}` before the loop", variable.name))
            })?;
        }
    }
    if moved.is_empty() {
        return Ok(Vec::new());
    }
    moved.sort();
    let shared: Vec<Stmt> = moved.into_iter().map(|index| declarations[index].0.clone()).collect();
    stmt.edit(&mut |inner| {
        if matches!(inner.kind, StmtKind::Declaration(_)) && shared.contains(inner) {
            inner.kind = StmtKind::Nothing;
            inner.pragmas.retain(|pragma| !pragma.ours);
        }
        true
    });
    Ok(shared
        .into_iter()
        .map(|mut declaration| {
            declaration.pragmas.retain(|pragma| pragma.ours);
            declaration
        })
        .collect())
}

fn declarations_in(stmt: &Stmt) -> Vec<(&Stmt, &Declaration)> {
    let mut found = Vec::new();
    Node::Stmt(stmt).walk(&mut |node| {
        if let Node::Stmt(stmt @ Stmt { kind: StmtKind::Declaration(declaration), .. }) = node {
            found.push((stmt, declaration));
        }
        true
    });
    found
}

/// Adds a declaration and those that it needs to `moved`, or says why it can't leave `region`.
fn gather(
    index: usize,
    all: &[(&Stmt, &Declaration)],
    region: &Stmt,
    moved: &mut IndexSet<usize>,
) -> Result<(), String> {
    let (stmt, declaration) = all[index];
    if !moved.insert(index) {
        return Ok(());
    }
    if let Some(local) = declaration.declared().find(|name| name.is_automatic() || name.ty.is_variably_modified()) {
        return Err(format!("it depends on the declaration of `{}`", local.name));
    }
    let names_it = |pragma: &Pragma| !pragma.ours && declaration.declared().any(|name| pragma.symbols.contains(name));
    if Node::Stmt(region).any_stmt(|inner| inner.pragmas.iter().any(names_it)) {
        return Err("another pragma names it".into());
    }
    let (needs, own_tags) = (Node::Stmt(stmt).symbols(), tags(stmt));
    if let Some(label) = needs.iter().find(|symbol| symbol.kind == SymbolKind::Label) {
        return Err(format!("it holds the address of the label `{}`", label.name));
    }
    // Tags have no symbol that could be renamed, so one that moves must be the only one with its name.
    let in_region = tags(region);
    for (tag, _) in own_tags.iter().filter(|(_, is_defined)| *is_defined) {
        if in_region.iter().filter(|other| other.0 == *tag && other.1).count() > 1 {
            return Err(format!("the tag `{}` is defined twice", String::from_utf8_lossy(tag)));
        }
    }
    for (earlier, (other, declaration)) in all[..index].iter().enumerate() {
        let defines = |(tag, is_defined): &(Rc<[u8]>, bool)| *is_defined && own_tags.iter().any(|own| own.0 == *tag);
        if declaration.declared().any(|name| needs.contains(name)) || tags(*other).iter().any(defines) {
            gather(earlier, all, region, moved)?;
        }
    }
    Ok(())
}

/// Each `struct`, `union` or `enum` tag in `stmt`, and whether it is defined there.
pub fn tags<'t>(node: impl Into<Node<'t>>) -> Vec<(Rc<[u8]>, bool)> {
    let mut found = Vec::new();
    node.into().walk(&mut |node| {
        // `struct tag;` hides an outer type as a definition does.
        let stands_alone = matches!(node, Node::Stmt(Stmt { kind: StmtKind::Declaration(own), .. }) if own.declarators.is_empty() && own.specifiers.0.len() == 2);
        for Verbatim(pieces) in node.texts() {
            for (at, pair) in pieces.array_windows().enumerate() {
                if let [Piece::Token(keyword), Piece::Token(tag)] = pair
                    && matches!(&**keyword, b"struct" | b"union" | b"enum")
                    && !matches!(&**tag, b"{" | b"__attribute__")
                {
                    found.push((tag.clone(), stands_alone || pieces.get(at + 2) == Some(&Piece::token("{"))));
                }
            }
        }
        true
    });
    found
}

/// Whether an expression defines a tag or an enumerator, as a cast can. The rest of its block may use that.
pub fn names_a_type<'t>(node: impl Into<Node<'t>>) -> bool {
    node.into().any_expr(|expr| {
        let has_enumerator = |text: &Verbatim| text.has_token("enum");
        let bodies = Node::Expr(expr).texts().into_iter().filter(|text| text.has_token("{")).collect::<Vec<_>>();
        !bodies.is_empty()
            && (bodies.into_iter().any(has_enumerator) || tags(expr).iter().any(|(_, is_defined)| *is_defined))
    })
}

/// Whether this node's own text defines a struct or a union.
pub fn defines_record(node: Node) -> bool {
    node.texts().into_iter().any(|text| text.has_token("{") && (text.has_token("struct") || text.has_token("union")))
}
