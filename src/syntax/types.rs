//! C's types and conversions, with typedefs resolved. A type that analyses needn't see into is `Other`.

use super::Name;
use crate::source::Target;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: TypeKind,
    /// An array's qualifiers are on its elements.
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub constant: bool,
    /// `volatile`, `_Atomic` or another address space: accesses keep their number and order.
    pub volatile: bool,
    pub restrict: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Int(IntType),
    Float(FloatType),
    Pointer(Rc<Type>),
    Array(Rc<Type>, Length),
    /// With its result type.
    Function(Rc<Type>),
    Record(Record),
    /// With the type that it promotes to, where compilers agree on it.
    BitField(Option<IntType>),
    /// Its width and sign depend on flags that the filter can't see.
    Enum,
    /// Vectors, complex numbers, `_Float128`, `_BitInt`, `va_list`, and whatever could not be worked out.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    /// Not constant, or not known to be.
    Variable,
    /// Not given, or a constant that depends on the target.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rank {
    Bool,
    Char,
    Short,
    Int,
    Long,
    LongLong,
    Int128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
    /// Plain `char`, which may be either.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntType {
    pub rank: Rank,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatType {
    Float,
    Double,
    LongDouble,
}

/// A struct or union, compared by identity.
#[derive(Clone)]
pub struct Record(pub Rc<RecordData>);

pub struct RecordData {
    pub tag: Option<Name>,
    pub is_union: bool,
    /// Unset while the type is incomplete.
    pub fields: OnceCell<Vec<Field>>,
    by_name: OnceCell<HashMap<Name, Type>>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// `None` for an anonymous struct or union, or for padding bits.
    pub name: Option<Name>,
    pub ty: Type,
}

impl IntType {
    pub const INT: IntType = IntType::signed(Rank::Int);
    pub const UNSIGNED: IntType = IntType::unsigned(Rank::Int);

    pub const fn signed(rank: Rank) -> IntType {
        IntType { rank, sign: Sign::Signed }
    }

    pub const fn unsigned(rank: Rank) -> IntType {
        IntType { rank, sign: Sign::Unsigned }
    }

    /// The signed type of lowest rank that has at least this many bits.
    pub fn with_bits(bits: u32) -> IntType {
        let ranks = [Rank::Char, Rank::Short, Rank::Int, Rank::Long, Rank::LongLong];
        ranks.into_iter().map(IntType::signed).find(|ty| ty.bits() >= bits).unwrap_or(IntType::signed(Rank::Int128))
    }

    pub fn ptrdiff() -> IntType {
        IntType::with_bits(Target::current().pointer_bits).promoted()
    }

    pub fn size() -> IntType {
        IntType::ptrdiff().to_unsigned()
    }

    /// The 64-bit type in which generated bounds and subscripts are computed.
    pub fn wide() -> IntType {
        if Target::current().widths_guessed { IntType::signed(Rank::LongLong) } else { IntType::with_bits(64) }
    }

    pub fn bits(self) -> u32 {
        match self.rank {
            Rank::Bool | Rank::Char => 8,
            Rank::Short => 16,
            Rank::Int => Target::current().int_bits,
            Rank::Long => Target::current().long_bits,
            Rank::LongLong => 64,
            Rank::Int128 => 128,
        }
    }

    pub fn is_unsigned(self) -> bool {
        self.sign == Sign::Unsigned
    }

    pub fn to_unsigned(self) -> IntType {
        IntType::unsigned(self.rank)
    }

    pub fn to_signed(self) -> IntType {
        IntType::signed(self.rank)
    }

    /// The least and greatest values that it can hold on every target; 128-bit types are clipped to `i128`.
    pub fn range(self) -> (i128, i128) {
        let signed_max = i128::MAX >> (128 - self.bits());
        match (self.rank, self.sign, Target::current().char_signed) {
            (Rank::Bool, ..) => (0, 1),
            (_, Sign::Plain, None) => (0, signed_max),
            (_, Sign::Signed, _) | (_, Sign::Plain, Some(true)) => (-signed_max - 1, signed_max),
            _ => (0, signed_max.saturating_mul(2).saturating_add(1)),
        }
    }

    /// The least and greatest values that it may hold on some target.
    pub fn possible_range(self) -> (i128, i128) {
        if self.sign == Sign::Plain && Target::current().char_signed.is_none() { (-128, 255) } else { self.range() }
    }

    /// Whether every value of `other` is one of this type.
    pub fn holds(self, other: IntType) -> bool {
        let ((low, high), (other_low, other_high)) = (self.range(), other.possible_range());
        self == other || (low <= other_low && other_high <= high && other.rank != Rank::Int128)
    }

    pub fn promoted(self) -> IntType {
        match self.rank < Rank::Int {
            true if IntType::INT.holds(self) => IntType::INT,
            true => IntType::UNSIGNED,
            false => self,
        }
    }

    /// The usual arithmetic conversions.
    pub fn common(self, other: IntType) -> IntType {
        let (a, b) = (self.promoted(), other.promoted());
        let (low, high) = if a.rank <= b.rank { (a, b) } else { (b, a) };
        if low.is_unsigned() && low.bits() == high.bits() { high.to_unsigned() } else { high }
    }

    pub fn spelling(self) -> &'static str {
        let (signed, unsigned) = match self.rank {
            Rank::Bool => ("_Bool", "_Bool"),
            Rank::Char if self.sign == Sign::Plain => ("char", "char"),
            Rank::Char => ("signed char", "unsigned char"),
            Rank::Short => ("short", "unsigned short"),
            Rank::Int => ("int", "unsigned"),
            Rank::Long => ("long", "unsigned long"),
            Rank::LongLong => ("long long", "unsigned long long"),
            Rank::Int128 => ("__int128", "unsigned __int128"),
        };
        if self.is_unsigned() { unsigned } else { signed }
    }
}

impl FloatType {
    pub fn spelling(self) -> &'static str {
        match self {
            FloatType::Float => "float",
            FloatType::Double => "double",
            FloatType::LongDouble => "long double",
        }
    }
}

impl Qualifiers {
    pub fn union(self, other: Qualifiers) -> Qualifiers {
        Qualifiers {
            constant: self.constant || other.constant,
            volatile: self.volatile || other.volatile,
            restrict: self.restrict || other.restrict,
        }
    }
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Type {
        Type { kind, qualifiers: Qualifiers::default() }
    }
}

impl From<IntType> for Type {
    fn from(ty: IntType) -> Type {
        TypeKind::Int(ty).into()
    }
}

impl From<FloatType> for Type {
    fn from(ty: FloatType) -> Type {
        TypeKind::Float(ty).into()
    }
}

impl Type {
    pub fn void() -> Type {
        TypeKind::Void.into()
    }

    pub fn int() -> Type {
        IntType::INT.into()
    }

    pub fn other() -> Type {
        TypeKind::Other.into()
    }

    pub fn pointer_to(&self) -> Type {
        TypeKind::Pointer(Rc::new(self.clone())).into()
    }

    pub fn array_of(&self, length: Length) -> Type {
        TypeKind::Array(Rc::new(self.clone()), length).into()
    }

    pub fn as_int(&self) -> Option<IntType> {
        if let TypeKind::Int(ty) = self.kind { Some(ty) } else { None }
    }

    pub fn as_float(&self) -> Option<FloatType> {
        if let TypeKind::Float(ty) = self.kind { Some(ty) } else { None }
    }

    pub fn as_record(&self) -> Option<&Record> {
        if let TypeKind::Record(record) = &self.kind { Some(record) } else { None }
    }

    /// An integer or floating type whose name and conversions are known.
    pub fn is_arithmetic(&self) -> bool {
        matches!(self.kind, TypeKind::Int(_) | TypeKind::Float(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, TypeKind::Pointer(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, TypeKind::Array(..))
    }

    /// What a pointer points to, or an array holds.
    pub fn element(&self) -> Option<&Type> {
        match &self.kind {
            TypeKind::Pointer(element) | TypeKind::Array(element, _) => Some(element),
            _ => None,
        }
    }

    /// The type itself, or what is left of an array with all its dimensions taken off.
    pub fn innermost(&self) -> &Type {
        if let TypeKind::Array(element, _) = &self.kind { element.innermost() } else { self }
    }

    pub fn is_variably_modified(&self) -> bool {
        matches!(self.kind, TypeKind::Array(_, Length::Variable))
            || self.element().is_some_and(Type::is_variably_modified)
    }

    pub fn unqualified(&self) -> Type {
        self.kind.clone().into()
    }

    pub fn qualified(&self, qualifiers: Qualifiers) -> Type {
        match &self.kind {
            TypeKind::Array(element, length) => element.qualified(qualifiers).array_of(*length),
            kind => Type { kind: kind.clone(), qualifiers: self.qualifiers.union(qualifiers) },
        }
    }

    /// The type of the value that an lvalue of this type gives.
    pub fn decayed(&self) -> Type {
        match &self.kind {
            TypeKind::Array(element, _) => element.pointer_to(),
            TypeKind::Function(_) => self.pointer_to(),
            _ => self.unqualified(),
        }
    }

    /// After decay and the integer promotions.
    pub fn promoted(&self) -> Type {
        match self.kind {
            TypeKind::Int(ty) | TypeKind::BitField(Some(ty)) => ty.promoted().into(),
            TypeKind::BitField(None) | TypeKind::Enum => Type::other(),
            _ => self.decayed(),
        }
    }

    /// The usual arithmetic conversions.
    pub fn common(&self, other: &Type) -> Type {
        match (self.promoted().kind, other.promoted().kind) {
            (TypeKind::Int(a), TypeKind::Int(b)) => a.common(b).into(),
            (TypeKind::Float(a), TypeKind::Float(b)) => a.max(b).into(),
            (TypeKind::Float(ty), TypeKind::Int(_)) | (TypeKind::Int(_), TypeKind::Float(ty)) => ty.into(),
            _ => Type::other(),
        }
    }

    /// The size in bytes, where it doesn't depend on layout rules.
    pub fn size(&self) -> Option<u64> {
        match &self.kind {
            TypeKind::Int(ty) => Some(u64::from(ty.bits() / 8)),
            TypeKind::Float(FloatType::Float) => Some(4),
            TypeKind::Float(FloatType::Double) if Target::current().int_bits >= 32 => Some(8),
            TypeKind::Pointer(_) => Some(u64::from(Target::current().pointer_bits / 8)),
            TypeKind::Array(element, Length::Fixed(length)) => element.size()?.checked_mul(*length),
            _ => None,
        }
    }
}

impl Record {
    pub fn incomplete(tag: Option<Name>, is_union: bool) -> Record {
        Record(Rc::new(RecordData { tag, is_union, fields: OnceCell::new(), by_name: OnceCell::new() }))
    }

    /// A member's type, looking through anonymous members, and whether a union is on the way to it.
    pub fn field(&self, name: &str) -> Option<(Type, bool)> {
        let fields = self.0.fields.get()?;
        let named = |field: &Field| Some((field.name.clone()?, field.ty.clone()));
        let own = self.0.by_name.get_or_init(|| fields.iter().filter_map(named).collect()).get(name);
        let (ty, in_union) = own.map(|ty| (ty.clone(), false)).or_else(|| {
            fields.iter().filter(|field| field.name.is_none()).find_map(|field| {
                field.ty.as_record()?.field(name).map(|(ty, in_union)| (ty.qualified(field.ty.qualifiers), in_union))
            })
        })?;
        Some((ty, in_union || self.0.is_union))
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Record {}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "record {}", self.0.tag.as_deref().unwrap_or("(anonymous)"))
    }
}
