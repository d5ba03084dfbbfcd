//! Structs, unions and enumerations.

use super::scope::{Key, Meaning};
use super::{Parser, Shape, Specifiers};
use crate::sema::constant;
use crate::syntax::file_scope::RecordKey;
use crate::syntax::lexer::Kind;
use crate::syntax::*;

/// An enumeration, as far as it has been read.
pub struct Enumeration {
    next_value: Option<i128>,
    /// The type of an enumerator with no value of its own.
    next_type: Type,
    has_fixed_type: bool,
}

impl Parser<'_> {
    /// `struct tag` with no body.
    pub(super) fn record_mention(&self, keyword: usize, tag: usize) -> Type {
        let (name, scopes) = (self.spelling(tag), self.scopes.borrow());
        let stands_alone = self.tokens.kind(self.cursor.get()) == Kind::Semicolon;
        let in_body = scopes.functions.last().is_some_and(|function| function.in_body);
        let is_new = stands_alone && !scopes.is_file_scope() && !scopes.is_in_innermost(Key::Tag(name));
        let local = scopes.record(name);
        drop(scopes);
        let record = match local {
            Some(record) if !is_new => record,
            _ if is_new || (in_body && !self.file.defines_tag_before(name, self.offset(tag))) => {
                self.local_record(keyword, Some(tag))
            }
            _ => self.file.record(RecordKey::Tag(name.into()), self.is_union(keyword)),
        };
        TypeKind::Record(record).into()
    }

    pub(super) fn begin_record(&self, keyword: usize, tag: Option<usize>) -> Record {
        let (name, scopes) = (tag.map(|tag| self.spelling(tag)), self.scopes.borrow());
        if scopes.is_file_scope() {
            let key = name.map_or(RecordKey::Place(self.offset(keyword)), |name| RecordKey::Tag(name.into()));
            return self.file.record(key, self.is_union(keyword));
        }
        let declared = name.filter(|name| scopes.is_in_innermost(Key::Tag(name))).and_then(|name| scopes.record(name));
        drop(scopes);
        declared.unwrap_or_else(|| self.local_record(keyword, tag))
    }

    fn is_union(&self, keyword: usize) -> bool {
        self.spelling(keyword) == "union"
    }

    fn local_record(&self, keyword: usize, tag: Option<usize>) -> Record {
        let tag = tag.map(|tag| self.spelling(tag));
        let record = Record::incomplete(tag.map(Name::from), self.is_union(keyword));
        if let Some(tag) = tag {
            self.scopes.borrow_mut().bind(Key::Tag(tag), Meaning::Record(record.clone()));
        }
        record
    }

    /// A record of file scope may be read twice, and keeps its first fields.
    pub(super) fn define_record(&self, record: Record, members: Vec<Vec<Field>>) -> Type {
        record.0.fields.get_or_init(|| members.concat());
        TypeKind::Record(record).into()
    }

    pub(super) fn fields(&self, specifiers: &Specifiers, declarators: Vec<(Shape, Option<Expr>)>) -> Vec<Field> {
        let field = |(shape, width): (Shape, Option<Expr>)| {
            let ty = self.derive(specifiers, &shape).0;
            let ty = match width {
                Some(width) => Type { kind: TypeKind::BitField(bit_field_promotion(&ty, &width)), ..ty },
                // No record may hold itself.
                None if !self.is_complete(&ty) => Type::other().qualified(ty.qualifiers),
                None => ty,
            };
            // A typedef can reverse any struct's bytes. Such a member has no address, and can't be copied as bytes.
            let ty = ty.qualified(Qualifiers { volatile: self.file.outline.sets_byte_order, ..Qualifiers::default() });
            Field { name: shape.name.map(|at| self.spelling(at).into()), ty }
        };
        declarators.into_iter().map(field).collect()
    }

    pub(super) fn anonymous_member(&self, specifiers: &Specifiers) -> Vec<Field> {
        let has_keyword =
            self.tokens.outermost(specifiers.tokens.clone()).any(|at| self.tokens.kind(at) == Kind::Record);
        let is_member = has_keyword && specifiers.base.as_record().is_some_and(|record| record.0.tag.is_none());
        is_member.then(|| Field { name: None, ty: specifiers.base.clone() }).into_iter().collect()
    }

    /// Reads the record's definition if that is still to do.
    pub(super) fn is_complete(&self, ty: &Type) -> bool {
        match &ty.kind {
            TypeKind::Array(element, _) => self.is_complete(element),
            TypeKind::Record(record) if record.0.fields.get().is_none() => {
                self.file.complete(record);
                record.0.fields.get().is_some()
            }
            _ => true,
        }
    }

    pub(super) fn begin_enumeration(&self, first_name: usize) -> Enumeration {
        let brace = self.tokens.visible(0..first_name).next_back().unwrap_or(first_name);
        let has_fixed_type =
            self.tokens.is_hidden(brace - 1) && matches!(self.tokens.kind(brace - 1), Kind::TypeWord | Kind::Name);
        Enumeration { next_value: Some(0), next_type: Type::int(), has_fixed_type }
    }

    pub(super) fn enumerator(&self, so_far: Enumeration, name: usize, given: Option<Expr>) -> Enumeration {
        let value = given.as_ref().map_or(so_far.next_value, constant::int_value);
        let (low, high) = IntType::INT.range();
        let ty = match (value, &given) {
            _ if so_far.has_fixed_type => TypeKind::Enum.into(),
            (Some(value), _) if (low..=high).contains(&value) => Type::int(),
            (None, Some(given)) if fits_int(given) => Type::int(),
            (None, None) => so_far.next_type,
            _ => TypeKind::Enum.into(),
        };
        self.introduce(name, ty.clone(), SymbolKind::Enumerator(value), Attributes::default());
        Enumeration { next_value: value.and_then(|value| value.checked_add(1)), next_type: ty, ..so_far }
    }
}

/// Whether a constant whose value depends on the target is an `int`, or a size or a count of elements.
fn fits_int(value: &Expr) -> bool {
    match &value.kind {
        _ if value.ty.promoted() == Type::int() => true,
        ExprKind::Query(_) => true,
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Mul | BinaryOp::Div, left, right) => {
            fits_int(left) && fits_int(right)
        }
        ExprKind::Binary(BinaryOp::Sub, left, right) => fits_int(left) && constant::int_value(right) == Some(1),
        _ => false,
    }
}

/// gcc computes with a field wider than `int` in that many bits, and clang in its declared type.
fn bit_field_promotion(declared: &Type, width: &Expr) -> Option<IntType> {
    let width = constant::int_value(width)?;
    match declared.kind {
        TypeKind::Int(_) | TypeKind::Enum if width < IntType::INT.bits().into() => Some(IntType::INT),
        TypeKind::Int(ty) if width == ty.bits().into() => Some(ty),
        _ => None,
    }
}
