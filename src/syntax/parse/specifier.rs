//! The specifiers that open a declaration: its base type, its storage class and its attributes.

use super::Parser;
use super::attribute::Said;
use crate::syntax::lexer::Kind;
use crate::syntax::{FloatType, IntType, Qualifiers, Rank, Sign, Type, TypeKind};
use std::ops::Range;

pub struct Specifiers {
    /// With the attributes on either side.
    pub tokens: Range<usize>,
    pub base: Type,
    pub class: Option<Class>,
    pub is_inline: bool,
    pub typing: Typing,
    pub said: Said,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Stated,
    /// `__auto_type`
    Inferred,
    /// `auto x = ...` is an `int` in C89, and has its initializer's type in C23.
    IntOrInferred,
    /// By a `typeof` that could not be worked out, so it may be an array.
    Unknown,
}

impl Parser<'_> {
    /// `sole` is the type of a typedef name, `struct`, `enum`, `typeof` or `_Atomic()` among the tokens.
    pub(super) fn specifiers(&self, tokens: Range<usize>, sole: Option<Type>) -> Specifiers {
        let tokens = self.with_attributes(tokens);
        let mut said = Said::default();
        self.read_attributes(&mut said, self.tokens.outermost(tokens.clone()));
        let mut qualifiers = self.qualifiers(tokens.clone());
        let (mut words, mut class, mut is_inline, mut has_typeof) = (Vec::new(), None, false, false);
        for at in self.tokens.outermost(tokens.clone()).filter(|&at| !self.tokens.is_hidden(at)) {
            match (self.tokens.kind(at), self.spelling(at).trim_matches('_')) {
                (Kind::TypeWord | Kind::BitInt, word) => words.push(word),
                (Kind::Qualifier, "Complex" | "complex" | "Imaginary") => said.changes_type = true,
                (Kind::Typeof, _) => has_typeof = true,
                (Kind::Storage, "typedef") => class = Some(Class::Typedef),
                (Kind::Storage, "extern") => class = Some(Class::Extern),
                (Kind::Storage, "static") => class = Some(Class::Static),
                (Kind::Storage, "register") => class = Some(Class::Register),
                (Kind::Storage, "auto") => class = class.or(Some(Class::Auto)),
                (Kind::Storage, "inline") => is_inline = true,
                (Kind::Storage, "Noreturn") => said.attributes.no_return = true,
                (Kind::Storage, "constexpr") => qualifiers.constant = true,
                (Kind::Storage, _) => said.attributes.thread_local = true,
                _ => {}
            }
        }
        let has_auto = || self.tokens.outermost(tokens.clone()).any(|at| self.spelling(at) == "auto");
        let typing = match (&sole, &words[..]) {
            (Some(ty), _) if has_typeof && ty.kind == TypeKind::Other => Typing::Unknown,
            (None, ["auto_type"]) => Typing::Inferred,
            (None, []) if has_auto() => Typing::IntOrInferred,
            _ => Typing::Stated,
        };
        let base = sole.unwrap_or_else(|| arithmetic_type(&words)).qualified(qualifiers);
        Specifiers { tokens, base, class, is_inline, typing, said }
    }

    /// The qualifiers among the tokens that are in no brackets.
    pub(super) fn qualifiers(&self, tokens: Range<usize>) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        for at in self.tokens.outermost(tokens).filter(|&at| !self.tokens.is_hidden(at)) {
            match (self.tokens.kind(at), self.spelling(at).trim_matches('_')) {
                (Kind::Qualifier, "const") => qualifiers.constant = true,
                (Kind::Qualifier, "restrict") => qualifiers.restrict = true,
                (Kind::Qualifier, "volatile" | "Atomic" | "seg_fs" | "seg_gs") | (Kind::Atomic, _) => {
                    qualifiers.volatile = true;
                }
                _ => {}
            }
        }
        qualifiers
    }

    pub(super) fn typedef_name(&self, at: usize) -> Type {
        let symbol = self.resolve(at).unwrap_or_else(|| self.file.undeclared(self.spelling(at)));
        self.name_hole(at, &symbol);
        symbol.ty.clone()
    }

    pub(super) fn type_of(&self, keyword: usize, operand: Type) -> Type {
        match operand.kind {
            TypeKind::BitField(_) => Type::other(),
            TypeKind::Array(..) if self.spelling(keyword).contains("unqual") => Type::other(),
            _ if self.spelling(keyword).contains("unqual") => operand.unqualified(),
            _ => operand,
        }
    }
}

/// The type that words such as `unsigned` and `long` make together; with none, `int`.
fn arithmetic_type(words: &[&str]) -> Type {
    let has = |word| words.contains(&word);
    let longs = words.iter().filter(|word| **word == "long").count();
    let rank = match () {
        _ if has("BitInt") || has("ExtInt") || has("auto_type") => return Type::other(),
        _ if has("void") => return Type::void(),
        _ if has("float") => return FloatType::Float.into(),
        _ if has("double") => return if longs > 0 { FloatType::LongDouble } else { FloatType::Double }.into(),
        _ if has("Bool") => return IntType::unsigned(Rank::Bool).into(),
        _ if has("char") => Rank::Char,
        _ if has("short") => Rank::Short,
        _ if has("int128") => Rank::Int128,
        _ => [Rank::Int, Rank::Long, Rank::LongLong][longs.min(2)],
    };
    let sign = match rank {
        _ if has("unsigned") => Sign::Unsigned,
        Rank::Char if !has("signed") => Sign::Plain,
        _ => Sign::Signed,
    };
    IntType { rank, sign }.into()
}
