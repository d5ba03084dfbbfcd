//! Takes small local structs and arrays apart, so that their members can be private and can live in vectors.
//! ```c
//! struct complex t = {0}; t.re = a[i].re; b[i] = t;
//! ```
//! becomes
//! ```c
//! float t, t2; t = 0; t2 = 0; t = a[i].re; b[i].re = t; b[i].im = t2;
//! ```

use crate::sema::effects::Effects;
use crate::sema::{Context, constant, flow, liveness};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use itertools::Itertools;

/// An initializer or a copy becomes at most this many assignments.
const MAX_MEMBERS: usize = 16;

pub fn is_aggregate(ty: &Type) -> bool {
    ty.is_array() || ty.as_record().is_some()
}

/// The elements or the fields, if they are few, named and apart.
fn parts(whole: &Expr) -> Option<Vec<Expr>> {
    let parts = match &whole.ty.kind {
        TypeKind::Array(_, Length::Fixed(length)) if *length <= MAX_MEMBERS as u64 => {
            (0..*length).map(|at| c::index(whole.clone(), c::int(at as i64))).collect()
        }
        TypeKind::Record(record) if !record.0.is_union => {
            let member = |field: &Field| Some(c::member(whole.clone(), field.name.as_ref()?, false));
            record.0.fields.get()?.iter().map(member).collect::<Option<Vec<_>>>()?
        }
        _ => return None,
    };
    Some(parts.iter().map(|part| part.at(whole.span)).collect())
}

/// All the numbers that it is made of, if it is nothing else, not even padding.
pub fn numbers(whole: &Expr) -> Option<Vec<Expr>> {
    if is_number(&whole.ty) {
        return Some(vec![whole.clone()]);
    }
    let all = parts(whole)?.iter().map(numbers).collect::<Option<Vec<_>>>()?.concat();
    ((1..=MAX_MEMBERS).contains(&all.len()) && all.iter().map(|number| number.ty.size()).all_equal()).then_some(all)
}

fn is_number(ty: &Type) -> bool {
    matches!(ty.kind, TypeKind::Int(_) | TypeKind::Float(_)) && ty.qualifiers == Qualifiers::default()
}

/// The assignments that do what an initializer does, if it has all its braces or is all zeros.
fn assignments(target: &Expr, initializer: &Initializer) -> Option<Vec<Stmt>> {
    let zeros = |part: &Expr| Some(numbers(part)?.into_iter().map(|number| c::set(number, c::int(0))).collect_vec());
    match initializer {
        Initializer::Expr(value) if is_number(&target.ty) => Some(vec![c::set(target.clone(), value.clone())]),
        Initializer::Expr(_) => None,
        Initializer::List(values) if values.iter().any(|(designators, _)| !designators.is_empty()) => None,
        Initializer::List(values) => match &values[..] {
            [(_, Initializer::Expr(value))] if constant::int_value(value) == Some(0) => zeros(target),
            _ => {
                let parts = parts(target).filter(|parts| values.len() <= parts.len())?;
                let fill = |(at, part)| values.get(at).map_or_else(|| zeros(part), |(_, own)| assignments(part, own));
                Some(parts.iter().enumerate().map(fill).collect::<Option<Vec<_>>>()?.concat())
            }
        },
    }
}

/// Turns the initializers of small aggregates into assignments. What follows gets a block, as C89 needs.
pub fn spell_out_initializers(stmt: &mut Stmt) {
    let has_labels = matches!(stmt.kind, StmtKind::Block(_)) && flow::has_labels(stmt);
    if let StmtKind::Block(items) = &mut stmt.kind
        && !has_labels
        && let Some((at, (head, later))) = items.iter().enumerate().find_map(|(at, item)| Some((at, opened(item)?)))
    {
        let rest = later.into_iter().chain(items.drain(at..).skip(1)).collect_vec();
        let span = head[0].span.to(span_of(&rest));
        items.extend(head.into_iter().chain([c::block(rest).at(span)]));
    }
    stmt.children_mut().into_iter().for_each(spell_out_initializers);
}

/// A declaration up to its first such initializer, with the assignments; and a declaration of the rest.
fn opened(stmt: &Stmt) -> Option<(Vec<Stmt>, Option<Stmt>)> {
    let StmtKind::Declaration(Declaration { specifiers, declarators }) = &stmt.kind else { return None };
    let is_plain = !["{", "__auto_type", "auto"].iter().any(|token| specifiers.has_token(token))
        && stmt.pragmas.iter().all(|pragma| pragma.ours);
    let (at, code) = declarators.iter().enumerate().find_map(|(at, Declarator { symbol, initializer, .. })| {
        let variable = c::name(symbol).at(symbol.span);
        numbers(&variable).filter(|_| is_plain && symbol.is_automatic() && is_aggregate(&symbol.ty))?;
        match initializer.as_ref()? {
            Initializer::Expr(value) if value.ty.kind == symbol.ty.kind => {
                Some((at, vec![c::set(variable, value.clone())]))
            }
            list => Some((at, assignments(&variable, list)?)),
        }
    })?;
    let declare = |declarators: Vec<Declarator>| {
        Stmt::from(StmtKind::Declaration(Declaration { specifiers: specifiers.clone(), declarators })).at(stmt.span)
    };
    let mut head = declarators[..=at].to_vec();
    head[at].initializer = None;
    let later = (at + 1 < declarators.len()).then(|| declare(declarators[at + 1..].to_vec()));
    Some(([declare(head)].into_iter().chain(code.into_iter().map(|set| set.at(stmt.span))).collect(), later))
}

/// Gives a variable to each member of the aggregates that are used only member by member, and only in the nest.
pub fn scatter(whole: &mut Stmt, is_live: &dyn Fn(&Symbol) -> bool, cx: &Context) {
    let declared = flow::declared_in(&*whole);
    let has_directives = Node::from(&*whole).any_stmt(super::statements::is_marked);
    let is_candidate = |variable: &Symbol| {
        variable.is_automatic()
            && is_aggregate(&variable.ty)
            && !variable.escapes()
            // Such a declaration does something, so it must stay.
            && !(variable.ty.is_variably_modified() || variable.attributes.cleanup)
            && !has_directives
            && (declared.contains(variable) || !is_live(variable))
    };
    for variable in Node::from(&*whole).symbols().into_iter().filter(is_candidate) {
        if let Some(scattered) = scattered(whole, &variable, cx) {
            *whole = scattered;
        }
    }
}

fn scattered(whole: &Stmt, variable: &Symbol, cx: &Context) -> Option<Stmt> {
    let mut code = whole.clone();
    code.edit(&mut |stmt| {
        if let Some(copies) = member_copies(stmt, variable, cx) {
            stmt.kind = StmtKind::Block(copies);
        }
        true
    });
    let mut members = IndexMap::<Expr, Symbol>::new();
    code.replace(&mut |part| {
        let path = fixed_path(part, variable).filter(|_| is_number(&part.ty))?;
        let member = members.entry(path).or_insert_with(|| Symbol::local(&variable.name, part.ty.clone()));
        Some(c::name(member).at(part.span))
    });
    // A member that may be read before the nest sets it has its value in the aggregate itself.
    let is_left = Node::from(&code).any_expr(|part| part.as_symbol() == Some(variable));
    if is_left || members.values().any(|member| liveness::is_read_before_written(code.items(), member)) {
        return None;
    }
    let declare = |member: &Symbol| c::declare(&TypeName::of(&member.ty).expect("a number has a name"), member, None);
    let mut declarations = Some(members.values().map(declare).collect_vec());
    code.edit(&mut |stmt| {
        if let StmtKind::Block(items) = &mut stmt.kind
            && let Some(at) = items.iter_mut().position(|item| undeclare(item, variable))
        {
            let is_empty = matches!(&items[at].kind, StmtKind::Declaration(left) if left.declarators.is_empty());
            items.splice(at..at + usize::from(is_empty), declarations.take().into_iter().flatten());
        }
        true
    });
    let is_still_declared = flow::declared_in(&code).contains(variable);
    let items = declarations.into_iter().flatten().chain(code.items().iter().cloned());
    (!is_still_declared).then(|| c::block(items.collect()))
}

fn undeclare(stmt: &mut Stmt, variable: &Symbol) -> bool {
    let StmtKind::Declaration(Declaration { specifiers, declarators }) = &mut stmt.kind else { return false };
    let is_own = |own: &Declarator| own.symbol == *variable && own.initializer.is_none() && !specifiers.has_token("{");
    declarators.iter().position(is_own).map(|at| declarators.remove(at)).is_some()
}

/// A part of the variable that constants and fields pick out, spelt in one way.
fn fixed_path(part: &Expr, variable: &Symbol) -> Option<Expr> {
    match &part.kind {
        ExprKind::Name(symbol) if symbol == variable => Some(part.clone()),
        ExprKind::Index(array, index) if array.ty.is_array() => {
            Some(c::index(fixed_path(array, variable)?, c::int(constant::int_value(index)?.try_into().ok()?)))
        }
        ExprKind::Member { base, field, arrow: false } => {
            let (_, in_union) = base.ty.as_record()?.field(field)?;
            Some(c::member(fixed_path(base, variable).filter(|_| !in_union)?, field, false))
        }
        _ => None,
    }
}

/// A copy to or from a part of the variable, number by number.
fn member_copies(stmt: &Stmt, variable: &Symbol, cx: &Context) -> Option<Vec<Stmt>> {
    let StmtKind::Expr(expr) = &stmt.kind else { return None };
    let ExprKind::Assign(None, target, value) = &expr.kind else { return None };
    // No copy of a member may move the rest, so the addresses mustn't depend on memory of the struct's own kind.
    let is_steady = |side: &Expr| {
        fixed_path(side, variable).is_some()
            || (matches!(side.kind, ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Unary(UnaryOp::Deref, _))
                && Effects::of(side, cx).is_pure()
                && !Node::from(side).mentions(variable))
    };
    let is_own = |side: &Expr| fixed_path(side, variable).is_some();
    let is_found_in_memory = |side: &Expr| {
        let mut found = false;
        Node::from(side).for_each_child(&mut |part| {
            found |= part.symbols().iter().any(Symbol::escapes) || Effects::of(part, cx).reads_memory;
        });
        found
    };
    let is_split = target.ty.as_record().is_some()
        && is_steady(target)
        && is_steady(value)
        && (is_own(target) || (is_own(value) && !is_found_in_memory(target)));
    let targets = numbers(target).filter(|_| is_split)?;
    let copy = |number: Expr| {
        let source = number.replace(&mut |part| (part == target).then(|| value.clone()));
        c::set(number, source).at(stmt.span)
    };
    Some(targets.into_iter().map(copy).collect())
}
