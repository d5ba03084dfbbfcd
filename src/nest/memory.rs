//! Lvalues and pointers: finds the place that an expression names, and records the access.

use super::linear::Linear;
use super::needs::Use;
use super::raiser::Raiser;
use super::value::{Closed, Meaning, Reference, Value};
use super::*;
use crate::algebra::{Cond, Poly, Var};
use crate::sema::effects;
use crate::sema::library::{self, Errno};
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::*;
use std::rc::Rc;

pub struct Lvalue {
    /// Rewritten, for when the place isn't exact.
    expr: Expr,
    /// `None` for a temporary, such as a string or a call's result.
    reference: Option<Reference>,
    /// `expr` can be replaced by a hole.
    replaceable: bool,
    /// How many accesses were on record before its address was worked out.
    earlier_accesses: usize,
}

impl Raiser<'_> {
    /// Also says whether working out the address has effects.
    pub(super) fn lvalue(&mut self, source: &Expr) -> (Lvalue, bool) {
        let earlier_accesses = self.accesses.len();
        let (expr, reference, effects) = self.locate(source);
        let replaceable = !effects && reference.as_ref().is_some_and(|reference| reference.place.is_exact());
        (Lvalue { expr, reference, replaceable, earlier_accesses }, effects)
    }

    pub(super) fn cell_of(&self, variable: &Symbol) -> Option<CellId> {
        self.privates.iter().rev().find(|(private, _)| private == variable).map(|(_, cell)| *cell)
    }

    pub(super) fn locate(&mut self, source: &Expr) -> (Expr, Option<Reference>, bool) {
        match &source.kind {
            _ if library::is_errno(source) => {
                (source.clone(), Some(Reference::new(Place::whole(Root::Errno(Errno::Either)), &"errno".into())), false)
            }
            ExprKind::Name(variable) if self.by_value.contains_key(variable) => {
                (source.clone(), Some(self.by_value[variable].clone()), false)
            }
            ExprKind::Name(variable) if variable.is_variable() => {
                let root = self.cell_of(variable).map_or_else(|| Root::Object(variable.clone()), Root::Cell);
                if self.here.call.is_some()
                    && !self.locals.contains(variable)
                    && !prepare::is_nameable(variable, self.cx)
                {
                    self.nest.hidden.insert(variable.clone());
                }
                (source.clone(), Some(Reference::new(Place::whole(root), &variable.name)), false)
            }
            ExprKind::Index(base, index) if base.ty.is_array() => {
                let (array, reference, effects) = self.locate(base);
                let subscript = self.evaluate(index);
                let offset = self.offset(&subscript, index);
                let reference =
                    reference.map(|reference| reference.moved(reference.place.clone().then(Step::Index(offset))));
                (source.with_kind(ExprKind::Index(array, subscript.expr)), reference, effects || subscript.effects)
            }
            ExprKind::Index(base, index) if base.ty.decayed().is_pointer() || index.ty.decayed().is_pointer() => {
                let (left, right) = (self.evaluate(base), self.evaluate(index));
                let (pointer, subscript, sources) =
                    if base.ty.is_pointer() { (&left, &right, [base, index]) } else { (&right, &left, [index, base]) };
                let (reference, offset) = (pointee(pointer, sources[0]), self.offset(subscript, sources[1]));
                let effects = left.effects || right.effects;
                (
                    source.with_kind(ExprKind::Index(left.expr, right.expr)),
                    Some(reference.moved(reference.place.advanced(&offset))),
                    effects,
                )
            }
            ExprKind::Unary(UnaryOp::Deref, pointer) => {
                let value = self.evaluate(pointer);
                let reference = pointee(&value, pointer);
                (source.with_kind(ExprKind::Unary(UnaryOp::Deref, value.expr)), Some(reference), value.effects)
            }
            ExprKind::Member { base, field, arrow } => {
                let (outer, reference, effects) = if *arrow { self.locate_pointee(base) } else { self.locate(base) };
                let record = if *arrow { base.ty.element() } else { Some(&base.ty) }.and_then(Type::as_record);
                let in_union = record.and_then(|record| record.field(field)).is_none_or(|(_, in_union)| in_union);
                // Neighbouring bit-fields are one location to threads.
                let is_shared = in_union || matches!(source.ty.kind, TypeKind::BitField(_));
                let step = if is_shared { Step::Overlay(field.clone()) } else { Step::Field(field.clone()) };
                let reference = reference.map(|outer| {
                    outer.moved(outer.place.clone().then(step)).also_named(&source.to_string().into()).also_named(field)
                });
                (
                    source.with_kind(ExprKind::Member { base: outer, field: field.clone(), arrow: *arrow }),
                    reference,
                    effects,
                )
            }
            ExprKind::Index(base, index) if !has_lanes(base) => {
                let (pointer, subscript) = (self.evaluate(base), self.evaluate(index));
                let (reference, effects) = (pointee(&pointer, base), pointer.effects || subscript.effects);
                (source.with_kind(ExprKind::Index(pointer.expr, subscript.expr)), Some(reference), effects)
            }
            // It may be any of its operands, each of which has had its address taken if it is assigned.
            ExprKind::Special(_) => {
                let value = self.evaluate(source);
                (value.expr, Some(Reference { place: Place::whole(Root::World), names: Vec::new() }), true)
            }
            // A lane of a vector or a part of a complex number.
            ExprKind::Index(whole, _) | ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, whole) => {
                let (mut reference, mut effects) = (None, false);
                let expr = source.map_children(&mut |part| {
                    let value = if std::ptr::eq(&**part, &**whole) {
                        let (expr, found, effects) = self.locate(part);
                        reference = found.map(|found| found.moved(found.place.clone().then(Step::Anywhere)));
                        Value::data(expr, effects)
                    } else {
                        self.evaluate(part)
                    };
                    effects |= value.effects;
                    value.expr
                });
                (expr, reference, effects)
            }
            ExprKind::Name(_) | ExprKind::Literal(_) => (source.clone(), None, false),
            _ => {
                let value = self.evaluate(source);
                (value.expr, None, value.effects)
            }
        }
    }

    fn locate_pointee(&mut self, pointer: &Expr) -> (Expr, Option<Reference>, bool) {
        let value = self.evaluate(pointer);
        if let Some(closed) = value.invariant().filter(|_| self.here.certain && !self.trial) {
            self.params.dereferenced.push((closed.clone(), self.here.domain.clone()));
        }
        let reference = pointee(&value, pointer);
        (value.expr, Some(reference), value.effects)
    }

    /// An integer as a number of elements.
    pub(super) fn offset(&mut self, value: &Value, source: &Expr) -> Poly {
        let linear = self.linear(value, source);
        let bits = if Target::current().pointer_bits == 64 { 64 } else { 128 };
        if self.commit(&linear.needs_for(bits), Use::Subscript) {
            linear.poly
        } else if let Some(param) = value.invariant().and_then(|fixed| self.hoist(fixed, source, None)) {
            self.param_var(&param)
        } else {
            value
                .expr
                .ty
                .as_int()
                .map_or_else(|| Poly::from(&Var::unknown(None, None)), |ty| arithmetic::unknown_of(ty).poly)
        }
    }

    /// Records an access, and gives what stands for it in the statement.
    pub(super) fn touch(&mut self, source: &Expr, target: Lvalue, reads: bool, writes: bool) -> Expr {
        let Some(reference) = &target.reference else { return target.expr };
        let reference = &self.confined(source, reference);
        let is_volatile = effects::is_volatile(&source.ty);
        if is_volatile {
            self.record(source, &reference.moved(Place::whole(Root::Volatile)), true, true);
        }
        if self.trial || self.is_local(&reference.place) {
            return target.expr;
        }
        let is_replaceable = target.replaceable && reference.place.is_exact();
        if is_replaceable && !is_volatile && self.here.call.is_none() {
            self.accesses.truncate(target.earlier_accesses);
            return self.record_with_hole(source, reference, reads, writes);
        }
        self.record(source, reference, reads, writes);
        self.with_cell_hole(&target.expr, &reference.place)
    }

    pub(super) fn is_local(&self, place: &Place) -> bool {
        matches!(&place.root, Root::Object(variable) if self.locals.contains(variable))
    }

    /// Puts a hole for the whole variable in an expression that names an unknown part of a cell.
    fn with_cell_hole(&mut self, expr: &Expr, place: &Place) -> Expr {
        let Root::Cell(cell) = place.root else { return expr.clone() };
        let variable = self.nest.cell(cell).variable.clone();
        let hole = self.record_with_hole(
            &c::name(&variable),
            &Reference::new(Place::whole(Root::Cell(cell)), &variable.name),
            false,
            false,
        );
        expr.substitute(&variable, &hole)
    }

    pub(super) fn record_with_hole(&mut self, source: &Expr, reference: &Reference, reads: bool, writes: bool) -> Expr {
        let access = self.access(source, reference, reads, writes);
        let hole = Symbol::local(access.name(), source.ty.clone());
        self.accesses.extend((!self.trial).then(|| Access { hole: Some(hole.clone()), ..access }));
        c::name(&hole).at(source.span)
    }

    pub(super) fn record(&mut self, source: &Expr, reference: &Reference, reads: bool, writes: bool) {
        if !self.trial && !self.is_local(&reference.place) {
            let access = self.access(source, reference, reads, writes);
            self.accesses.push(access);
        }
    }

    fn access(&self, source: &Expr, reference: &Reference, reads: bool, writes: bool) -> Access {
        let Reference { place, names } = reference.clone();
        let mut facts = Vec::new();
        place.for_each_poly(&mut |value| facts.push(value.facts()));
        let facts = Cond::all(facts);
        // Tests of data matter only if they bound a subscript.
        let is_wanted = |var: &Var| !var.is_unknown() || facts.mentions(var) || place.mentions(var);
        let relevant = self.here.domain.conjuncts().iter().filter(|part| part.vars().iter().all(is_wanted));
        let domain = Cond::all(relevant.cloned()) & &facts;
        let (ty, span) = (source.ty.clone(), self.here.call.unwrap_or(source.span));
        let certain = self.here.certain && place.is_exact();
        Access {
            hole: None,
            place,
            ty,
            reads,
            writes,
            domain,
            certain,
            reduction: None,
            names,
            source: source.clone(),
            span,
        }
    }

    /// The value of an lvalue.
    pub(super) fn load(&mut self, source: &Expr) -> Value {
        if source.ty.is_array() || matches!(source.ty.kind, TypeKind::Function(_)) {
            return self.address(source, None);
        }
        let (target, effects) = self.lvalue(source);
        let reference = target
            .reference
            .clone()
            .filter(|reference| target.replaceable && self.may_be_fixed(source, &reference.place));
        let expr = self.touch(source, target, true, false);
        let value = Value::data(expr, effects || source.ty.qualifiers.volatile);
        let Some(reference) = reference else { return value };
        let confined = self.confined(source, &reference);
        let load = self.access(source, &confined, true, false);
        // The guard too must name an element beyond its pointer's row by subscripts that stay in theirs.
        if confined.place.is_exact() && confined.place.is_invariant() {
            let Some(param) = self.hoist(&confined.place.to_c(), source, Some(load)) else { return value };
            let fixed = self.fixed_variable(&param);
            let meaning = match fixed.meaning {
                Meaning::Pointer(pointer) => Meaning::Pointer(reference.moved(pointer.place)),
                meaning => meaning,
            };
            Value { closed: fixed.closed, meaning, ..value }
        } else if source.ty.is_pointer() && confined.place == reference.place && !self.is_unhoistable(source) {
            self.params.row_loads.extend((!self.trial).then_some(load));
            let row = reference.moved(Place::first_of(Root::Rows(Rc::new(reference.place.clone()))));
            Value { closed: Some(Closed::varying(reference.place.to_c())), meaning: Meaning::Pointer(row), ..value }
        } else {
            value
        }
    }

    /// Whether the guard could name this place.
    pub(super) fn is_nameable(&self, place: &Place) -> bool {
        let is_hidden = matches!(&place.root, Root::Object(variable) if self.nest.hidden.contains(variable));
        place.is_printable() && !self.is_local(place) && !is_hidden && !self.here.in_later_function
    }

    /// Whether a load from here could be done before the nest.
    fn may_be_fixed(&self, source: &Expr, place: &Place) -> bool {
        let is_plain = (source.ty.is_arithmetic() || source.ty.is_pointer()) && !source.ty.qualifiers.volatile;
        let is_assigned =
            matches!(&place.root, Root::Object(variable) if place.path.is_empty() && self.written.contains(variable));
        is_plain && !is_assigned && self.is_nameable(place) && !source.ty.is_variably_modified()
    }

    /// `&operand`, or an array as a pointer if there is no `operator`.
    pub(super) fn address(&mut self, operand: &Expr, operator: Option<&Expr>) -> Value {
        let (target, effects) = self.lvalue(operand);
        let rewritten = match &target.reference {
            Some(reference) => self.with_cell_hole(&target.expr, &reference.place),
            None => target.expr,
        };
        let expr = operator
            .map_or(rewritten.clone(), |operator| operator.with_kind(ExprKind::Unary(UnaryOp::AddressOf, rewritten)));
        let decays = operator.is_none() && operand.ty.is_array();
        let reference = target
            .reference
            .map(|found| if decays { found.moved(found.place.clone().then(Step::Index(Poly::zero()))) } else { found });
        self.pointer_value(Value::data(expr, effects), reference)
    }

    pub(super) fn pointer_value(&self, value: Value, reference: Option<Reference>) -> Value {
        let Some(reference) = reference else { return Value { closed: None, ..value } };
        let place = &reference.place;
        let closed = self.is_nameable(place).then(|| Closed {
            expr: place.address_to_c(),
            varies: !place.is_invariant(),
            size: 4,
        });
        Value { closed, meaning: Meaning::Pointer(reference), ..value }
    }

    /// A pointer as a pointer to another type, which `name` spells if it can be spelt outside the statement.
    pub(super) fn convert_pointer(&mut self, value: Value, to: &Type, name: Option<TypeName>) -> Value {
        let (from, wanted) = (value.expr.ty.decayed(), to.element().map(|element| &element.kind));
        let is_plain = to.element().is_some_and(|element| {
            element.kind != TypeKind::Other && !element.is_variably_modified() && !element.qualifiers.volatile
        });
        if is_plain && from.element().map(|element| &element.kind) == wanted {
            return value;
        }
        let Meaning::Pointer(reference) = value.meaning.clone() else { return Value::data(value.expr, value.effects) };
        let place = match (
            name.filter(|name| !name.ty.is_variably_modified()),
            value.invariant(),
            to.element().and_then(TypeName::of),
        ) {
            (Some(name), Some(fixed), _) => Place::first_of(Root::Pointer(c::cast(name, fixed.clone()))),
            (_, _, Some(element)) => as_array_of(&reference.place, element),
            _ => reference.place.anywhere(),
        };
        self.pointer_value(value, Some(reference.moved(place)))
    }

    /// Records an access of `count` bytes through a pointer.
    pub(super) fn touch_bytes(&mut self, pointer: &Value, count: &Linear, source: &Expr, writes: bool) {
        let is_known = self.commit(&count.needs(), Use::Subscript);
        let byte = Var::unknown(Some(Poly::zero()), is_known.then(|| &count.poly - 1));
        let (reference, bytes) = (pointee(pointer, source), TypeName::from(IntType::unsigned(Rank::Char)));
        let element = c::deref(c::cast(bytes.pointer(), source.clone())).at(source.span);
        self.record(
            &element,
            &reference.moved(as_array_of(&reference.place, bytes).advanced(&Poly::from(&byte))),
            !writes,
            writes,
        );
    }
}

/// Whether something subscripted that is no array and no pointer is a vector, and not of a type that wasn't worked out.
fn has_lanes(base: &Expr) -> bool {
    match &base.kind {
        ExprKind::Name(variable) => !variable.attributes.untyped,
        kind => matches!(kind, ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(UnaryOp::Deref, _)),
    }
}

pub(super) fn as_array_of(place: &Place, element: TypeName) -> Place {
    match place.byte_offset().filter(|_| !place.path.is_empty()) {
        Some(offset) => {
            Place::whole(place.root.clone()).then(Step::Bytes(offset, element)).then(Step::Index(Poly::zero()))
        }
        None => place.anywhere(),
    }
}

fn pointee(pointer: &Value, source: &Expr) -> Reference {
    match &pointer.meaning {
        Meaning::Pointer(reference) => reference.clone(),
        _ => {
            let pointers = Node::from(source)
                .symbols()
                .into_iter()
                .filter(|symbol| symbol.ty.decayed().is_pointer() || symbol.attributes.untyped);
            Reference {
                place: Place::whole(Root::Unknown).then(Step::Anywhere),
                names: pointers.map(|symbol| symbol.name.clone()).collect(),
            }
        }
    }
}
