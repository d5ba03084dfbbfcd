//! Declarators: the pointers, arrays and functions that they derive from a base type, and their parameters.

use super::attribute::Said;
use super::scope::{Key, Meaning};
use super::specifier::Class;
use super::{Parser, Specifiers};
use crate::diagnostics::{Code, Diagnostic};
use crate::sema::constant;
use crate::syntax::*;
use std::ops::Range;
use std::rc::Rc;

/// How many pointers, arrays and functions one type may be derived through.
const DERIVATION_LIMIT: usize = 256;

/// A declarator, before it meets its base type.
pub struct Shape<'f> {
    pub tokens: Range<usize>,
    pub name: Option<usize>,
    /// From the name outwards: `*a[3]` is an array, then a pointer.
    pub derivations: Vec<Derivation<'f>>,
}

pub enum Derivation<'f> {
    Pointer(Qualifiers),
    /// The qualifiers are for the pointer that it becomes as a parameter.
    Array(Length, Qualifiers),
    Function(Parameters<'f>),
}

#[derive(Default)]
pub struct Parameters<'f> {
    pub declared: Vec<Parameter>,
    /// The tokens of an old-style list of names.
    pub names: Vec<usize>,
    pub is_prototype: bool,
    pub is_variadic: bool,
    /// All that the list declares, which is in scope again in a body.
    pub scope: Vec<(Key<'f>, Meaning)>,
}

pub struct Parameter {
    pub name: Option<usize>,
    pub symbol: Symbol,
}

/// A type name whose text isn't needed yet.
pub struct TypeText {
    pub ty: Type,
    tokens: Range<usize>,
}

impl<'f> Shape<'f> {
    pub fn named(at: usize) -> Shape<'f> {
        Shape { tokens: at..at + 1, name: Some(at), derivations: Vec::new() }
    }

    pub fn nameless(at: usize) -> Shape<'f> {
        Shape { tokens: at..at, name: None, derivations: Vec::new() }
    }

    pub fn behind(mut self, start: usize, pointers: Vec<Derivation<'f>>) -> Shape<'f> {
        self.tokens.start = start;
        self.derivations.extend(pointers.into_iter().rev());
        self
    }

    pub fn before(mut self, suffix: Derivation<'f>, end: usize) -> Shape<'f> {
        self.tokens.end = end;
        self.derivations.push(suffix);
        self
    }
}

impl<'f> Parser<'f> {
    /// The grammar can't tell a group from a parameter list at the parenthesis, so both enter a scope.
    pub(super) fn grouped(&self, tokens: Range<usize>, inner: Shape<'f>) -> Shape<'f> {
        self.leaving_scope(Shape { tokens, ..inner })
    }

    pub(super) fn pointer(&self, tokens: Range<usize>) -> Derivation<'f> {
        Derivation::Pointer(self.qualifiers(tokens))
    }

    pub(super) fn array(&self, brackets: Range<usize>, size: Option<Expr>) -> Derivation<'f> {
        let length = match size {
            Some(size) if !constant::is_constant(&size) => Length::Variable,
            size => {
                let value = size.and_then(|size| constant::int_value(&size));
                value.and_then(|value| u64::try_from(value).ok()).map_or(Length::Unknown, Length::Fixed)
            }
        };
        Derivation::Array(length, self.qualifiers(brackets.start + 1..brackets.end - 1))
    }

    pub(super) fn old_style_parameters(&self, names: Vec<usize>) -> Derivation<'f> {
        self.leaving_scope(Derivation::Function(Parameters { names, ..Parameters::default() }))
    }

    pub(super) fn parameters(&self, mut declared: Vec<Parameter>, is_variadic: bool) -> Derivation<'f> {
        declared.retain(|parameter| parameter.symbol.ty.kind != TypeKind::Void);
        let scope = self.scopes.borrow_mut().leave();
        Derivation::Function(Parameters { declared, names: Vec::new(), is_prototype: true, is_variadic, scope })
    }

    pub(super) fn parameter(&self, specifiers: &Specifiers, shape: Shape) -> Parameter {
        let (ty, said) = self.derive(specifiers, &shape);
        let (name, span) = shape.name.map_or_default(|at| (self.spelling(at), self.tokens.span(at..at + 1)));
        let kind = SymbolKind::Variable(Storage::Parameter);
        let symbol = Symbol::new(name, adjusted(ty, &shape), kind, span, said.attributes);
        if let Some(at) = shape.name {
            self.bind(at, &symbol);
        }
        Parameter { name: shape.name, symbol }
    }

    pub(super) fn type_name(&self, (specifiers, shape): (Specifiers, Shape)) -> TypeText {
        let (ty, said) = self.derive(&specifiers, &shape);
        let ty = if said.changes_access { Type::other() } else { ty };
        TypeText { ty, tokens: self.with_attributes(specifiers.tokens.start..shape.tokens.end) }
    }

    pub(super) fn spelled(&self, name: TypeText) -> TypeName {
        TypeName { ty: name.ty, text: self.verbatim(name.tokens) }
    }

    /// The type that is declared, and all that attributes say of it.
    pub(super) fn derive(&self, specifiers: &Specifiers, shape: &Shape) -> (Type, Said) {
        let mut said = specifiers.said;
        let tokens = self.with_attributes(shape.tokens.clone());
        // Any bracket after the name opens a suffix, whose attributes are about something else.
        let name = shape.name.unwrap_or(shape.tokens.start);
        self.read_attributes(&mut said, (tokens.start..name).chain(self.tokens.outermost(name..tokens.end)));

        let mut ty = specifiers.base.clone();
        let is_typedef = specifiers.class == Some(Class::Typedef);
        let has_pointer = shape.derivations.iter().any(|derivation| matches!(derivation, Derivation::Pointer(_)));
        let changes_access = said.changes_access && (is_typedef || has_pointer) && ty.as_record().is_none();
        if said.changes_type || said.is_overloaded || changes_access {
            ty = Type::other().qualified(ty.qualifiers);
        }
        if derivation_count(&ty) + shape.derivations.len() > DERIVATION_LIMIT {
            let message = format!("this type has more than {DERIVATION_LIMIT} levels of pointers and arrays");
            self.fail(|| {
                Diagnostic::new(Code::LimitExceeded, message).label(self.tokens.span(tokens), "declared here")
            });
            return (ty, said);
        }
        for derivation in shape.derivations.iter().rev() {
            ty = match derivation {
                Derivation::Pointer(qualifiers) => ty.pointer_to().qualified(*qualifiers),
                Derivation::Array(length, _) => ty.array_of(*length),
                Derivation::Function(_) => TypeKind::Function(Rc::new(ty)).into(),
            };
        }
        (ty, said)
    }
}

fn derivation_count(ty: &Type) -> usize {
    match &ty.kind {
        TypeKind::Pointer(inner) | TypeKind::Array(inner, _) | TypeKind::Function(inner) => 1 + derivation_count(inner),
        _ => 0,
    }
}

/// A parameter that is declared as an array or a function is a pointer.
pub fn adjusted(ty: Type, shape: &Shape) -> Type {
    match (&ty.kind, shape.derivations.first()) {
        (_, Some(Derivation::Array(_, qualifiers))) => ty.decayed().qualified(*qualifiers),
        (TypeKind::Array(..) | TypeKind::Function(_), _) => ty.decayed(),
        _ => ty,
    }
}
