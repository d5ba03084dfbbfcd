//! Temporaries that let new code use a value twice and still evaluate it once: `(t = f(), (t << 1) + t)`.

use crate::sema::constant::is_constant;
use crate::syntax::build as c;
use crate::syntax::*;

/// Temporaries with their values, in the order of evaluation.
#[derive(Default)]
pub struct Bindings(pub Vec<(Symbol, Expr)>);

impl Bindings {
    /// A new temporary that holds `value`.
    pub fn keep(&mut self, hint: &str, value: Expr) -> Expr {
        let value = match value.ty.kind {
            TypeKind::BitField(Some(promoted)) => c::cast(promoted, value),
            _ => value,
        };
        let temporary = Symbol::local(hint, value.ty.decayed());
        self.0.push((temporary.clone(), value));
        c::name(&temporary)
    }

    /// `value` in a form that can be repeated.
    pub fn once(&mut self, hint: &str, value: Expr) -> Expr {
        if is_simple(&value) { value } else { self.keep(hint, value) }
    }

    /// The same object as `place`, named with no side effect.
    pub fn place(&mut self, place: &Expr, is_pure: &dyn Fn(&Expr) -> bool) -> Expr {
        let is_object = |part: &Expr| part.ty.is_array() || part.ty.as_record().is_some();
        let is_path =
            matches!(place.kind, ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(UnaryOp::Deref, _));
        if !is_path {
            return place.clone();
        }
        place.map_children(&mut |part| match part.ty.element() {
            _ if is_object(part) || part.ty.kind == TypeKind::Other => self.place(part, is_pure),
            _ if is_pure(part) => part.clone(),
            Some(_) => self.keep("base", part.clone()),
            None => self.keep("index", part.clone()),
        })
    }
}

/// Whether it costs nothing to repeat, and no call evaluated meanwhile can change it.
fn is_simple(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Name(symbol) => !symbol.escapes() && !symbol.ty.qualifiers.volatile,
        ExprKind::Cast(name, operand) if name.ty.as_int().is_some() && operand.ty.as_float().is_none() => {
            is_simple(operand)
        }
        _ => is_constant(value),
    }
}

/// The type for a temporary that holds `value`. A pointer's is copied, since a typedef may give its target attributes.
pub fn type_for(value: &Expr) -> Option<TypeName> {
    let ty = value.ty.decayed();
    if ty.is_arithmetic() {
        return TypeName::of(&ty);
    }
    let can_repeat = !Node::Expr(value).any_stmt(|_| true) && !ty.is_variably_modified();
    if !can_repeat || matches!(ty.kind, TypeKind::BitField(_) | TypeKind::Void) {
        return None;
    }
    let is_value = ty == value.ty && ty.kind != TypeKind::Other;
    let operand = if is_value { value.clone() } else { c::comma(c::discard(c::int(0)), value.clone()) };
    Some(TypeName { ty, text: Verbatim::words("__typeof__ (").then_expr(operand).then(")") })
}
