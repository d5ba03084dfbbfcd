//! Constant bounds on how many times a loop runs.

use super::counted::{Bound, Counted};
use super::facts::Facts;
use super::header::Start;
use super::subject::Subject;
use crate::sema::constant::int_value;
use crate::sema::effects::Effects;
use crate::sema::range::{self, Interval, as_extreme};
use crate::sema::{Context, flow, helper};
use crate::source::{Span, Target};
use crate::syntax::build as c;
use crate::syntax::*;

/// The promises, the ranges of outer iterators, and the values of the header's variables that are constants in all but name.
pub fn settled(subject: &Subject) -> Facts {
    let (cx, looped) = (subject.cx, &subject.looped);
    let mut facts = Facts::promised(cx);
    let at = |place: Span, code: Node, facts: &Facts| match subject.is_as_written {
        true => with_enclosing(place, code, facts.clone(), cx),
        false => facts.clone(),
    };
    let header = looped.init.iter().map(Node::Stmt).chain(looped.condition.iter().chain(&looped.step).map(Node::Expr));
    let assigned = flow::assigned_in(&cx.function.body);
    for variable in
        header.flat_map(Node::symbols).filter(|symbol| symbol.is_variable() && !symbol.ty.qualifiers.volatile)
    {
        let is_fixed = variable.ty.qualifiers.constant && !variable.attributes.aliased
            || !variable.escapes() && !assigned.contains(&variable);
        if let Some((Initializer::Expr(value), ty)) =
            is_fixed.then(|| definition(&variable, cx)?.initializer).flatten().zip(variable.ty.as_int())
        {
            // What the value reads may have changed by the time of the loop.
            let range = at(variable.span, Node::Expr(&value), &facts).range(&c::convert(ty, see_through(&value, cx)));
            range.into_iter().for_each(|range| facts.confine(&variable, range, cx));
        }
    }
    at(subject.span, Node::Stmt(&subject.original()), &facts)
}

/// Adds what the loops and branches around `place` show of the variables in `code`, such as `i < 4` for an inner `j < i`.
fn with_enclosing(place: Span, code: Node, mut facts: Facts, cx: &Context) -> Facts {
    let mut known = range::Facts::default();
    Node::Stmt(&cx.function.body).walk(&mut |node| {
        let Node::Stmt(outer) = node else { return false };
        let is_around = outer.span.contains(place) && outer.span != place;
        match &outer.kind {
            _ if !is_around => {}
            _ if flow::has_labels(outer) && !matches!(outer.kind, StmtKind::Block(_)) => {
                known = range::Facts::default()
            }
            StmtKind::If(test, then, otherwise) if !test.span.contains(place) => {
                let holds = then.span.contains(place);
                known.assume(test, holds, cx);
                known.forget(&Effects::of_all(if holds { Some(&**then) } else { otherwise.as_deref() }, cx));
            }
            StmtKind::Loop(looped) if looped.form != LoopForm::DoWhile && looped.body.span.contains(place) => {
                for (variable, value) in Start::of(looped, cx).into_iter().flat_map(|start| start.0) {
                    facts.range(&value).into_iter().for_each(|first| known.assign(&variable, first, cx));
                }
                known.enter_loop(looped, &Effects::of(outer, cx), cx);
                looped.condition.iter().for_each(|test| known.assume(test, true, cx));
                known.forget(&Effects::of(&looped.body, cx));
            }
            _ => {}
        }
        is_around
    });
    for variable in code.symbols().iter().filter(|name| name.is_variable() && !name.escapes()) {
        range::interval(&c::name(variable), &known).into_iter().for_each(|values| facts.confine(variable, values, cx));
    }
    facts
}

/// The count of `for (e = FIRST; e < END; e++)` over an enum, whose unknown width is no matter for small values.
pub fn enum_count(subject: &Subject) -> Option<Interval> {
    let looped = &subject.looped;
    let small = |value: &Expr| int_value(value).filter(|value| (0..127).contains(value));
    let ExprKind::Step { op: BinaryOp::Add, target, .. } = &looped.step.as_ref()?.kind else { return None };
    let iterator = target.as_symbol().filter(|name| name.ty == TypeKind::Enum.into())?;
    let first = match &looped.init.as_ref()?.kind {
        StmtKind::Expr(set) => flow::as_update(set).filter(|(variable, _)| *variable == iterator)?.1,
        StmtKind::Declaration(Declaration { declarators, .. }) => match &declarators[..] {
            [Declarator { symbol, initializer: Some(Initializer::Expr(value)), .. }] if symbol == iterator => {
                value.clone()
            }
            _ => return None,
        },
        _ => return None,
    };
    let count = match &looped.condition.as_ref()?.kind {
        ExprKind::Binary(op @ (BinaryOp::Lt | BinaryOp::Le | BinaryOp::Ne), tested, end) if tested == target => {
            small(end)? - small(&first)? + i128::from(*op == BinaryOp::Le)
        }
        _ => return None,
    };
    (count >= 0 && !Effects::of(&looped.body, subject.cx).may_write(iterator)).then_some((count, count))
}

/// The declarator that has its initializer.
fn definition(variable: &Symbol, cx: &Context) -> Option<Declarator> {
    let within = |stmt: &Stmt| {
        Node::Stmt(stmt).find(|node| {
            let Node::Stmt(Stmt { kind: StmtKind::Declaration(declaration), .. }) = node else { return None };
            declaration
                .declarators
                .iter()
                .find(|declarator| declarator.symbol == *variable && declarator.initializer.is_some())
                .cloned()
        })
    };
    if variable.kind != SymbolKind::Variable(Storage::File) {
        return within(&cx.function.body);
    }
    let declarations =
        cx.unit.items_mentioning(&variable.name).into_iter().filter(|item| !cx.unit.items()[*item].is_function);
    declarations.filter_map(|item| cx.unit.parse(item).ok()).find_map(|item| match &*item {
        TopLevel::Declaration(stmt) => within(stmt),
        TopLevel::Function { .. } => None,
    })
}

/// The fewest and the most tests that pass, where the bounds are a bounded distance from the start.
pub fn trip_count(subject: &Subject, counted: &Counted, facts: &Facts) -> Option<Interval> {
    let start = Start::of(&subject.looped, subject.cx).filter(|_| counted.is_exact)?;
    let step = counted.induction.constant_step()?;
    let count = |bound: &Bound| {
        let [first, limit] =
            [&bound.tested, &bound.limit].map(|side| Some(see_through(&start.at_entry(side)?, subject.cx)));
        let (first, limit) = (first?, limit?);
        let (low, high) = if bound.ty.is_none_or(|ty| !ty.is_unsigned()) {
            difference(&limit, &first, facts)?
        } else {
            // An unsigned sum that wraps only lowers an upper bound.
            (0, unsigned_excess(&limit, &first, facts).filter(|_| step > 0 && first.ty.as_int() == bound.ty)?)
        };
        let (near, far) = if step > 0 { (low, high) } else { (-high, -low) };
        let tests = |distance: i128| ((distance - i128::from(bound.is_strict)).div_euclid(step.abs()) + 1).max(0);
        Some((tests(near), tests(far)))
    };
    let counts: Vec<Option<Interval>> = counted.bounds.iter().map(count).collect();
    let least = counts.iter().map(|count| count.map_or(0, |(least, _)| least)).min()?;
    Some((least, counts.into_iter().flatten().map(|(_, most)| most).min()?))
}

/// The range of `value - base` as a mathematical integer.
fn difference(value: &Expr, base: &Expr, facts: &Facts) -> Option<Interval> {
    const FAR: i128 = 1 << 80;
    let is_exact = |expr: &Expr| expr.ty.is_pointer() || expr.ty.as_int().is_some_and(|ty| !ty.is_unsigned());
    let holds = |outer: &Expr, inner: &Expr| outer.ty.as_int().zip(inner.ty.as_int()).is_some_and(|(a, b)| a.holds(b));
    let apart = |a: Interval, b: Interval| (a.0 - b.1, a.1 - b.0);
    let negated = |(low, high): Interval| (-high, -low);
    let related = match (as_extreme(value), &value.kind, &base.kind) {
        _ if value == base => Some((0, 0)),
        (Some((is_least, a, b)), ..) if is_exact(value) => {
            let [a, b] = [a, b].map(|side| difference(side, base, facts).unwrap_or((-FAR, FAR)));
            Some(if is_least { (a.0.min(b.0), a.1.min(b.1)) } else { (a.0.max(b.0), a.1.max(b.1)) })
        }
        (_, ExprKind::Cast(_, inner), _) if holds(value, inner) => difference(inner, base, facts),
        (_, _, ExprKind::Cast(_, inner)) if holds(base, inner) => difference(value, inner, facts),
        (_, ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right), _)
            if is_exact(value) && int_value(right).is_some() || left == base && is_exact(value) =>
        {
            let added = facts.range(right).map(|range| if *op == BinaryOp::Add { negated(range) } else { range });
            difference(left, base, facts).zip(added).map(|(rest, added)| apart(rest, added))
        }
        (_, _, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, _, right))
            if is_exact(base) && int_value(right).is_some() =>
        {
            difference(base, value, facts).map(negated)
        }
        _ => None,
    };
    related.or_else(|| Some(apart(facts.range(value)?, facts.range(base)?)))
}

/// The most by which an unsigned `value` exceeds `base`, which has the same type.
fn unsigned_excess(value: &Expr, base: &Expr, facts: &Facts) -> Option<i128> {
    match (as_extreme(value), &value.kind) {
        _ if value.ty.kind != base.ty.kind => None,
        (Some((true, a, b)), _) => [a, b].into_iter().filter_map(|side| unsigned_excess(side, base, facts)).min(),
        (_, ExprKind::Binary(BinaryOp::Add, left, right)) if left == base => {
            facts.range(right).filter(|(low, _)| *low >= 0).map(|(_, high)| high)
        }
        _ => None,
    }
}

/// `expr` with sizes, small functions and the `({ })` forms of `MIN` written out, for the sake of its range.
pub fn see_through(expr: &Expr, cx: &Context) -> Expr {
    expr.replace(&mut |inner| {
        let size = if let ExprKind::Query(text) = &inner.kind { size_in_bytes(text) } else { element_count(inner, cx) };
        size.map(|size| c::int_of(size.into(), IntType::size())).or_else(|| helper::as_expression(inner, cx))
    })
}

/// The type that a `sizeof` measures, if it is an expression's, a typedef or a plain integer type.
fn measured(text: &Verbatim) -> Option<Type> {
    let is_bracket = |piece: &&Piece| [Piece::token("("), Piece::token(")")].contains(piece);
    let (first, rest) = text.0.split_first().filter(|(first, _)| **first == Piece::token("sizeof"))?;
    let operand: Vec<Piece> = rest.iter().filter(|piece| !is_bracket(piece) && *piece != first).cloned().collect();
    let ints = [Rank::Short, Rank::Int, Rank::Long, Rank::LongLong].map(IntType::signed);
    let spelt = ints.into_iter().flat_map(|ty| [ty, ty.to_unsigned()]).map(TypeName::from);
    match &operand[..] {
        [Piece::Expr(operand)] => Some(operand.ty.clone()),
        [Piece::Name(typedef)] => Some(typedef.ty.clone()),
        _ => spelt
            .chain([FloatType::Float, FloatType::Double].map(TypeName::from))
            .find(|name| name.text.0 == operand)
            .map(|name| name.ty),
    }
}

fn size_in_bytes(text: &Verbatim) -> Option<u64> {
    measured(text).filter(|_| !Target::current().widths_guessed)?.size()
}

/// `sizeof a / sizeof a[0]`, which is the same on every target.
fn element_count(expr: &Expr, cx: &Context) -> Option<u64> {
    let ExprKind::Binary(BinaryOp::Div, whole, part) = &expr.kind else { return None };
    let (ExprKind::Query(whole), ExprKind::Query(part)) = (&whole.kind, &part.kind) else { return None };
    let TypeKind::Array(element, length) = measured(whole)?.kind else { return None };
    if element.kind != measured(part)?.kind || matches!(element.kind, TypeKind::Other | TypeKind::Enum) {
        return None;
    }
    if let Length::Fixed(count) = length {
        return Some(count);
    }
    // `int a[] = {1, 2, 3}`, where each item is plainly one element.
    let array = whole.exprs().next()?.as_symbol()?;
    let Declarator { text, initializer: Some(Initializer::List(items)), .. } = definition(array, cx)? else {
        return None;
    };
    let is_open = text.0.windows(3).any(|at| at == [Piece::Name(array.clone()), Piece::token("["), Piece::token("]")]);
    let is_one = |(designators, item): &(Vec<Designator>, Initializer)| {
        let is_scalar = |value: &Expr| element.is_pointer() || element.is_arithmetic() && !value.ty.is_array();
        designators.is_empty() && if let Initializer::Expr(value) = item { is_scalar(value) } else { true }
    };
    (is_open && items.iter().all(is_one)).then_some(items.len() as u64)
}
