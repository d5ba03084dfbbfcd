//! Control flow as it is written: jumps, labels, scopes and iterators.

use crate::source::{Compiler, Span, Target};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexSet;

/// The first statement under `node` that passes `test`, given whether an inner statement would catch a `break` and
/// a `continue` there. Compilers disagree on which loop a jump in a loop's header belongs to, so it isn't caught.
fn find_jump<'t>(
    node: Node<'t>,
    caught: (bool, bool),
    test: &impl Fn(&Stmt, (bool, bool)) -> bool,
) -> Option<&'t Stmt> {
    let (mut body, mut inside) = (None, caught);
    if let Node::Stmt(stmt) = node {
        match &stmt.kind {
            _ if test(stmt, caught) => return Some(stmt),
            StmtKind::Loop(looped) => (body, inside) = (Some(&looped.body), (true, true)),
            StmtKind::Switch(_, cases) => (body, inside) = (Some(&**cases), (true, caught.1)),
            StmtKind::Function(_) => return None,
            _ => {}
        }
    }
    let mut found = None;
    node.for_each_child(&mut |child| {
        let is_body = matches!((child, body), (Node::Stmt(stmt), Some(body)) if std::ptr::eq(stmt, body));
        found = found.or_else(|| find_jump(child, if is_body { inside } else { caught }, test));
    });
    found
}

/// The first `break`, `return` or `goto` that leaves a loop with this body.
pub fn exit_of(body: &Stmt) -> Option<&Stmt> {
    let labels = labels_in(body);
    find_jump(body.into(), (false, false), &|stmt, (break_is_caught, _)| match &stmt.kind {
        StmtKind::Break => !break_is_caught,
        StmtKind::Return(_) | StmtKind::ComputedGoto(_) => true,
        _ => goto_targets(stmt).any(|label| !labels.contains(label)),
    })
}

/// Whether a `break` belongs to the loop or switch with this body.
pub fn has_break(body: &Stmt) -> bool {
    find_jump(body.into(), (false, false), &|stmt, (caught, _)| stmt.kind == StmtKind::Break && !caught).is_some()
}

/// The first `continue` that belongs to the loop with this body.
pub fn continue_in(body: &Stmt) -> Option<&Stmt> {
    find_jump(body.into(), (false, false), &|stmt, (_, caught)| stmt.kind == StmtKind::Continue && !caught)
}

pub fn has_continue(body: &Stmt) -> bool {
    continue_in(body).is_some()
}

/// Whether it is the `do { } while (0)` that a macro puts around its statements.
pub fn is_wrapper(looped: &Loop) -> bool {
    looped.form == LoopForm::DoWhile && looped.condition.as_ref().and_then(super::constant::int_value) == Some(0)
}

/// Whether it is a loop, and no mere wrapper.
pub fn repeats(stmt: &Stmt) -> bool {
    stmt.as_loop().is_some_and(|looped| !is_wrapper(looped))
}

pub fn loop_depth(stmt: &Stmt) -> usize {
    usize::from(repeats(stmt)) + stmt.children().into_iter().map(loop_depth).max().unwrap_or(0)
}

/// Whether it holds a named label, or a `case` of a switch outside it.
pub fn has_labels(stmt: &Stmt) -> bool {
    !labels_in(stmt).is_empty() || outer_case(stmt).is_some()
}

pub fn labels_in(stmt: &Stmt) -> IndexSet<Symbol> {
    let mut labels = IndexSet::new();
    Node::Stmt(stmt).walk(&mut |node| {
        if let Node::Stmt(Stmt { kind: StmtKind::Labelled(Label::Named(label), _), .. }) = node {
            labels.insert(label.clone());
        }
        true
    });
    labels
}

fn outer_case(stmt: &Stmt) -> Option<Span> {
    let mut found = None;
    Node::Stmt(stmt).walk(&mut |node| {
        let Node::Stmt(stmt) = node else { return false };
        if matches!(stmt.kind, StmtKind::Labelled(Label::Case(..) | Label::Default, _)) {
            found.get_or_insert(stmt.span);
        }
        !matches!(stmt.kind, StmtKind::Switch(..))
    });
    found
}

/// Where a `goto` or an `asm goto` may lead.
pub fn goto_targets(stmt: &Stmt) -> impl Iterator<Item = &Symbol> {
    let (direct, text) = match &stmt.kind {
        StmtKind::Goto(label) => (Some(label), None),
        StmtKind::Verbatim(text) => (None, Some(text)),
        _ => (None, None),
    };
    direct.into_iter().chain(text.into_iter().flat_map(Verbatim::names)).filter(|name| name.kind == SymbolKind::Label)
}

/// A way into `stmt` other than its top. A label's address is one, unless it is used up in the same iteration.
pub fn jump_into(stmt: &Stmt, function: &Function) -> Option<Span> {
    let labels = labels_in(stmt);
    // `stmt` may be a clause's copy, whose labels only share their places with those that the function jumps to.
    let places: IndexSet<Span> = labels.iter().map(|label| label.span).filter(|span| !span.is_none()).collect();
    let is_inside = |name: &Symbol| labels.contains(name) || places.contains(&name.span);
    let address = |node: Node| match node {
        Node::Expr(expr) if node.texts().into_iter().flat_map(Verbatim::names).any(is_inside) => Some(expr.span),
        _ => None,
    };
    let is_own = |jump: &Stmt| {
        Node::Stmt(stmt).any_stmt(|inner| inner.span == jump.span && goto_targets(inner).next().is_some())
    };
    let from_outside = |node: Node| match node {
        Node::Stmt(jump) if goto_targets(jump).any(is_inside) && !is_own(jump) => Some(jump.span),
        _ => address(node),
    };
    let by_label = || {
        let outside =
            Node::Stmt(&function.body).find(|node| from_outside(node).filter(|span| !stmt.span.contains(*span)));
        outside.or_else(|| kept_address(stmt, &address))
    };
    outer_case(stmt).or_else(|| if labels.is_empty() { None } else { by_label() })
}

/// The first use of a label's address, or of a local table of them, other than in a `goto *`.
fn kept_address(stmt: &Stmt, address: &dyn Fn(Node) -> Option<Span>) -> Option<Span> {
    let (mut tables, mut kept) = (IndexSet::new(), None);
    let is_local = |table: &Declarator| table.symbol.is_automatic();
    Node::Stmt(stmt.as_loop().map_or(stmt, |looped| &looped.body)).walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::ComputedGoto(target), .. }) => !assigned_in(target).is_empty(),
        Node::Stmt(Stmt { kind: StmtKind::Declaration(declaration), .. })
            if node.find(address).is_some() && declaration.declarators.iter().all(is_local) =>
        {
            tables.extend(declaration.declared());
            false
        }
        Node::Expr(expr) => {
            let is_table = expr.as_symbol().is_some_and(|symbol| tables.contains(symbol));
            kept = kept.or(address(node)).or(is_table.then_some(expr.span));
            true
        }
        Node::Stmt(_) => true,
    });
    kept.or_else(|| Node::Stmt(stmt.as_loop()?.init.as_ref()?).find(address))
}

/// A loop's body as a statement that stands anywhere: each of its `continue`s jumps to its end.
pub fn continues_to_gotos(mut body: Stmt) -> Stmt {
    if !has_continue(&body) {
        return body;
    }
    let end = Symbol::label("next");
    redirect(&mut body, &StmtKind::Continue, &end);
    c::block(vec![body, c::labelled(&end, StmtKind::Empty.into())])
}

/// Turns each `break` or `continue` (as `jump` is) that belongs to the statement with this body into a `goto`.
pub fn redirect(body: &mut Stmt, jump: &StmtKind, label: &Symbol) {
    body.edit(&mut |stmt| match &stmt.kind {
        StmtKind::Loop(_) | StmtKind::Function(_) => false,
        StmtKind::Switch(..) => *jump == StmtKind::Continue,
        StmtKind::Break | StmtKind::Continue if stmt.kind == *jump => {
            stmt.kind = StmtKind::Goto(label.clone());
            false
        }
        _ => true,
    });
}

/// The variables, typedefs, enumerators and functions that it declares, at any depth.
pub fn declared_in<'t>(node: impl Into<Node<'t>>) -> IndexSet<Symbol> {
    let mut declared = IndexSet::new();
    node.into().walk(&mut |node| {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Declaration(declaration), .. }) => {
                declared.extend(declaration.declared().cloned());
            }
            Node::Stmt(Stmt { kind: StmtKind::Function(function), .. }) => {
                declared.extend([&function.symbol].into_iter().chain(&function.parameters).cloned());
            }
            _ => {}
        }
        true
    });
    declared
}

/// An automatic variable that is generated, declared in these statements or among `declared`, and is used where no declaration reaches.
pub fn used_out_of_scope(items: &[Stmt], mut declared: IndexSet<Symbol>) -> Option<Symbol> {
    fn visit(node: Node, visible: &mut IndexSet<Symbol>, outside: &mut IndexSet<Symbol>) {
        let outer = visible.len();
        match node {
            Node::Expr(expr) => outside.extend(expr.as_symbol().filter(|used| !visible.contains(*used)).cloned()),
            Node::Stmt(Stmt { kind: StmtKind::Declaration(own), .. }) => visible.extend(own.declared().cloned()),
            Node::Stmt(Stmt { kind: StmtKind::Function(own), .. }) => visible.extend(own.parameters.iter().cloned()),
            Node::Stmt(_) => {}
        }
        node.for_each_child(&mut |child| visit(child, visible, outside));
        if !matches!(node, Node::Stmt(Stmt { kind: StmtKind::Declaration(_) | StmtKind::Labelled(..), .. })) {
            visible.truncate(outer);
        }
    }
    let (mut visible, mut outside) = (IndexSet::new(), IndexSet::new());
    items.iter().for_each(|item| visit(item.into(), &mut visible, &mut outside));
    declared.extend(items.iter().flat_map(declared_in));
    outside.into_iter().find(|symbol| symbol.is_automatic() && (symbol.span.is_none() || declared.contains(symbol)))
}

/// The variables that it assigns or steps as a whole, in source order.
pub fn assigned_in<'t>(node: impl Into<Node<'t>>) -> IndexSet<Symbol> {
    stored_variables(node.into(), Expr::as_symbol)
}

/// Those too of which only a member or an element is assigned.
pub fn modified_in<'t>(node: impl Into<Node<'t>>) -> IndexSet<Symbol> {
    stored_variables(node.into(), containing_variable)
}

fn stored_variables(node: Node, variable_of: fn(&Expr) -> Option<&Symbol>) -> IndexSet<Symbol> {
    let mut stored = IndexSet::new();
    node.walk(&mut |node| {
        if let Node::Expr(expr) = node
            && let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &expr.kind
        {
            stored.extend(variable_of(target).cloned());
        }
        true
    });
    stored
}

fn containing_variable(place: &Expr) -> Option<&Symbol> {
    match &place.kind {
        ExprKind::Member { base, arrow: false, .. } | ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, base) => {
            containing_variable(base)
        }
        ExprKind::Index(base, _) if !base.ty.is_pointer() => containing_variable(base),
        _ => place.as_symbol(),
    }
}

/// The variable that an assignment, `++` or `--` changes, and its new value before conversion to its type.
pub fn as_update(expr: &Expr) -> Option<(&Symbol, Expr)> {
    let (target, value) = match &expr.kind {
        ExprKind::Assign(None, target, value) => (target, value.clone()),
        ExprKind::Assign(Some(op), target, value) => (target, c::binary(*op, target.clone(), value.clone())),
        ExprKind::Step { op, target, .. } => (target, c::binary(*op, target.clone(), c::int(1))),
        _ => return None,
    };
    Some((target.as_symbol()?, value))
}

/// The variables that a loop steps, best first: those that its header steps and tests lead.
pub fn iterators(looped: &Loop) -> Vec<Symbol> {
    let is_tested = |variable: &Symbol| looped.condition.iter().any(|test| Node::Expr(test).mentions(variable));
    let (tested, untested): (Vec<_>, Vec<_>) = looped.step.iter().flat_map(assigned_in).partition(is_tested);
    let mut found: IndexSet<Symbol> = tested.into_iter().collect();
    if found.is_empty() {
        let modified = looped.condition.iter().flat_map(assigned_in).chain(assigned_in(&looped.body));
        let (in_body, on_header): (Vec<_>, _) = (modified.filter(is_tested).collect(), untested);
        // In `for (i = 0; !done; i++)` the iterator is still `i`.
        found.extend(on_header.into_iter().chain(in_body));
    } else {
        found.extend(untested);
    }
    found.into_iter().collect()
}

/// What clauses may call this loop.
pub fn loop_names(looped: &Loop) -> Vec<Name> {
    match &looped.naming {
        Naming::Iterator => iterators(looped).iter().map(|iterator| iterator.name.clone()).collect(),
        Naming::Given(names) => names.clone(),
        Naming::Hidden => Vec::new(),
    }
}

/// Whether a new `goto` in this function may crash: tcc's restores a stack pointer that only a VLA's declaration saves.
pub fn forbids_new_gotos(function: &Function) -> bool {
    let is_vla = |local: &Symbol| local.ty.is_array() && local.ty.is_variably_modified();
    Target::current().compiler == Compiler::Tcc && declared_in(&function.body).iter().any(is_vla)
}
