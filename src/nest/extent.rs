//! The memory that accesses cover over the whole nest, in a form that the guard can compute in constant time.

use super::*;
use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::syntax::build as c;
use crate::syntax::{Expr, IntType, Length, Rank, TypeKind, TypeName, Verbatim};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

/// The `size` bytes at `base`, moved along each of the sweeps.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Extent {
    pub base: Base,
    pub size: Expr,
    pub sweeps: Vec<Sweep>,
    /// The parameters for which it isn't empty.
    pub when: Cond,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Base {
    Address(Expr),
    /// Each of the pointers in a table, which has one sweep at most that isn't a single point.
    Rows(Box<Extent>),
}

/// Moves by `unit` bytes, times `stride`, times each number from `low` to `high`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sweep {
    pub unit: Expr,
    pub stride: Poly,
    pub low: Poly,
    pub high: Poly,
}

/// An extent before its subscripts are bounded. Accesses with equal shapes share an extent.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    table: Option<Box<Shape>>,
    base: Expr,
    size: Expr,
    /// The unit, the stride, and the part of the subscript that is fixed but not constant.
    axes: Vec<(Expr, Poly, Poly)>,
}

/// `None` if some access has no bounds, or no name here.
pub fn extents(nest: &Nest, accesses: &[&Access]) -> Option<Vec<Extent>> {
    let mut groups = IndexMap::<(Shape, usize), Vec<(&Cond, Vec<Poly>)>>::new();
    let mut boxes = IndexSet::new();
    for access in accesses {
        let domain = Set::of(&access.domain);
        match &access.place.root {
            Root::Object(variable) if nest.hidden.contains(variable) => return None,
            Root::Rows(table) if !is_certainly_loaded(nest, access, table, &domain) => return None,
            _ => {}
        }
        let mut subscripts = Vec::new();
        let shape = shape_of(&access.place, false, &domain, &mut subscripts)?;
        // The guard follows the pointers in a second table, so it must visit no slot that the original doesn't.
        let mut group = 0;
        if access.place.tables() > 1 {
            let slots = &subscripts[..subscripts.len() - shape.axes.len()];
            is_box(slots, &domain).then_some(())?;
            group = boxes.insert_full((&access.domain, slots.to_vec())).0;
        }
        if !domain.is_empty() {
            groups.entry((shape, group)).or_default().push((&access.domain, subscripts));
        }
    }
    groups
        .into_iter()
        .map(|((shape, _), members)| bounded(&shape, &members.into_iter().unique().collect_vec(), &mut 0))
        .collect()
}

/// Whether the subscripts take every combination of the values between their bounds.
fn is_box(subscripts: &[Poly], domain: &Set) -> bool {
    let values = subscripts.iter().map(|_| Var::iterator("subscript")).collect_vec();
    let graph = Cond::all(subscripts.iter().zip(&values).map(|(subscript, value)| subscript.equals(value)));
    let taken = domain.and(&graph).eliminate(|var| !var.is_param() && !values.contains(var));
    let range = |value: &Var| taken.eliminate(|var| !var.is_param() && var != value).hull();
    values.iter().map(range).fold(domain.params(), |all, range| all.intersect(&range)).is_subset(&taken)
}

impl Extent {
    /// The values of a polynomial, as the bytes at those addresses.
    pub fn of_value(nest: &Nest, value: &Poly, domain: &Cond) -> Option<Extent> {
        let source = c::cast(TypeName::from(IntType::unsigned(Rank::Char)).pointer(), c::int(0));
        let place = Place::whole(Root::Pointer(source.clone())).then(Step::Index(value.clone()));
        let (ty, domain, names, span) = (source.ty.clone(), domain.clone(), Vec::new(), source.span);
        let access = Access {
            hole: None,
            place,
            ty,
            reads: true,
            writes: false,
            domain,
            certain: true,
            reduction: None,
            names,
            source,
            span,
        };
        let empty =
            || Extent { base: Base::Address(c::int(0)), size: c::int(0), sweeps: Vec::new(), when: Cond::FALSE };
        Some(extents(nest, &[&access])?.pop().unwrap_or_else(empty))
    }
}

/// The guard loads row pointers, so the original must be sure to load them too.
fn is_certainly_loaded(nest: &Nest, access: &Access, table: &Place, domain: &Set) -> bool {
    let is_same_load = |requirement: &Requirement| matches!(requirement, Requirement::Unchanged(load) if load.certain && load.place == *table && domain.implies(&load.domain));
    let is_same_row =
        |other: &Access| other.certain && other.place.root == access.place.root && domain.implies(&other.domain);
    access.certain || nest.requirements.iter().any(is_same_load) || nest.accesses().any(is_same_row)
}

fn bounded(shape: &Shape, members: &[(&Cond, Vec<Poly>)], next_axis: &mut usize) -> Option<Extent> {
    let is_linear = |table: &Extent| table.sweeps.iter().filter(|sweep| sweep.low != sweep.high).count() <= 1;
    let base = match &shape.table {
        Some(table) => Base::Rows(Box::new(bounded(table, members, next_axis).filter(is_linear)?)),
        None => Base::Address(shape.base.clone()),
    };
    let mut sweeps = Vec::new();
    for (unit, stride, fixed) in &shape.axes {
        let value = Var::placeholder(1);
        let subscripts =
            members.iter().map(|(domain, subscripts)| (*domain, &subscripts[*next_axis])).unique().collect_vec();
        let (low, high) =
            match subscripts.iter().map(|(_, subscript)| subscript.as_constant()).collect::<Option<Vec<_>>>() {
                Some(constants) => (Poly::from(*constants.iter().min()?), Poly::from(*constants.iter().max()?)),
                None => {
                    let image = |(domain, subscript): &(&Cond, &Poly)| {
                        Set::of(domain)
                            .and(&(subscript.equals(&value) & subscript.facts()))
                            .eliminate(|var| !var.is_param() && *var != value)
                    };
                    let values = Set::union_of(subscripts.iter().map(image));
                    (values.least(&(&value).into(), Var::is_param)?, values.greatest(&(&value).into(), Var::is_param)?)
                }
            };
        sweeps.push(Sweep { unit: unit.clone(), stride: stride.clone(), low: low + fixed, high: high + fixed });
        *next_axis += 1;
    }
    sweeps.retain(|sweep| !sweep.low.is_zero() || !sweep.high.is_zero());
    let when = Set::union_of(members.iter().map(|(domain, _)| *domain).unique().map(|domain| Set::of(domain).params()));
    Some(Extent { base, size: shape.size.clone(), sweeps, when: when.given(&Set::of(&Cond::TRUE)) })
}

fn size_of(example: Expr) -> Expr {
    match example.ty.size().or((example.ty.kind == TypeKind::Void).then_some(1)) {
        Some(size) => c::int(size as i64),
        None => c::size_of(example),
    }
}

fn offset_of(record: Expr, field: &str) -> Expr {
    let text = Verbatim::words("__builtin_offsetof ( __typeof__ (").then_expr(record).then(") ,").then(field).then(")");
    c::query(text, IntType::size())
}

/// Appends the varying part of each axis to `subscripts`.
fn shape_of(place: &Place, is_table: bool, domain: &Set, subscripts: &mut Vec<Poly>) -> Option<Shape> {
    let table = match &place.root {
        Root::Rows(table) if place.tables() <= 2 => Some(Box::new(
            shape_of(table, true, domain, subscripts)
                .filter(|shape| table.to_c().ty.size().is_some_and(|size| shape.size == c::int(size as i64)))?,
        )),
        Root::Object(_) | Root::Pointer(_) | Root::Errno(_) => None,
        _ => return None,
    };
    let prefix = |length: usize| Place { root: place.root.clone(), path: place.path[..length].to_vec() };
    // For `sizeof`, which evaluates a row of a VLA: any row will do.
    let example = |length: usize| prefix(length).map(&|_| Poly::zero()).to_c();
    let is_member = |step: &Step| matches!(step, Step::Field(_) | Step::Overlay(_));
    let fixed = place
        .path
        .iter()
        .take_while(|step| is_member(step) || matches!(step, Step::Index(index) if index.is_invariant()))
        .count();
    // Members on the way to an array move the base; those after a varying subscript are left out.
    let start =
        if table.is_some() { 0 } else { place.path[..fixed].iter().rposition(is_member).map_or(0, |at| at + 1) };
    let start = start - usize::from(start > 0 && matches!(example(start).ty.kind, TypeKind::BitField(_)));
    let (mut end, mut axes, one) = (start, Vec::new(), Poly::from(1));
    for step in &place.path[start..] {
        let (offset, unit) = match step {
            Step::Index(index) => (index, size_of(example(end + 1))),
            Step::Bytes(offset, _) => (offset, c::int(1)),
            Step::Field(field) if is_table => (&one, offset_of(example(end), field)),
            _ => break,
        };
        let is_bounded =
            |(_, subscript): &(Poly, Poly)| !subscript.any_var(Var::is_unknown) || domain.bounds(subscript);
        let Some(terms) = terms_of(offset).filter(|terms| terms.iter().all(is_bounded)).or_else(|| {
            let (low, high) = packed::range(offset, domain)?;
            (!is_table).then(|| vec![(one.clone(), Poly::from(&Var::unknown(Some(low), Some(high))))])
        }) else {
            break;
        };
        for (stride, subscript) in terms {
            let (fixed, varying) = subscript.partition(|monomial, _| !monomial.is_empty() && subscript.is_invariant());
            axes.push((unit.clone(), stride, fixed));
            subscripts.push(varying);
        }
        end += 1;
    }
    (!is_table || end == place.path.len()).then_some(())?;
    // Where a subscript is unknown, the whole array stands in for it, unless it may be a struct's open tail.
    let is_open = matches!(place.path.get(end), Some(Step::Index(_) | Step::Bytes(..) | Step::Anywhere));
    let is_indexed_later = place.path[end..].iter().any(|step| !is_member(step))
        && place.path[..end].iter().all(|step| !matches!(step, Step::Index(index) if !index.is_zero()));
    if (is_open || is_indexed_later)
        && !matches!(example(end).ty.kind, TypeKind::Array(_, Length::Fixed(2..) | Length::Variable))
    {
        return None;
    }
    let base = match &place.root {
        Root::Rows(_) => c::int(0),
        Root::Pointer(pointer) if start == 0 => pointer.clone(),
        _ => prefix(start).address_to_c(),
    };
    Some(Shape { table, base, size: size_of(example(end)), axes })
}

/// An offset as strides times subscripts, one for each magnitude of coefficient, after a fixed part with stride 1.
pub fn terms_of(offset: &Poly) -> Option<Vec<(Poly, Poly)>> {
    let mut terms = IndexMap::<Poly, Poly>::new();
    for (atom, coefficient) in offset.coefficients()? {
        let stride = coefficient.unsigned();
        let sign = if stride == coefficient { 1 } else { -1 };
        let subscript = terms.entry(stride).or_default();
        *subscript = &*subscript + Poly::from(atom) * sign;
    }
    let mut rest = offset - terms.iter().map(|(stride, subscript)| stride * subscript).sum::<Poly>();
    let mut terms = terms.into_iter().sorted_by_key(|(stride, _)| (stride.degree(), stride.content())).collect_vec();
    // Neighbours such as `(i - 1) * n + j` differ by constants in each subscript, so that they can share an extent.
    for (at, (stride, subscript)) in terms.iter_mut().enumerate().rev() {
        let rows = match stride.as_constant() {
            None => rest
                .divide(stride)
                .0
                .as_constant()
                .filter(|rows| *rows < 0 || subscript.terms().all(|(_, k)| k > 0))
                .unwrap_or(0),
            Some(1) => rest.constant_term(),
            Some(stride) if at > 0 && stride > 16 && rest.constant_term().abs() >= stride - 8 => {
                (rest.constant_term() + stride / 2).div_euclid(stride)
            }
            Some(_) => 0,
        };
        *subscript = &*subscript + rows;
        rest = rest - &*stride * rows;
    }
    terms.insert(0, (1.into(), rest));
    Some(terms)
}
