//! What attributes say about a symbol or its type. Their tokens stay in the verbatim text, whatever they are.

use super::Parser;
use crate::syntax::lexer::Kind;
use crate::syntax::{Attributes, ExprKind, Piece, SymbolKind};

#[derive(Clone, Copy, Default)]
pub struct Said {
    pub attributes: Attributes,
    /// The type is a vector, or has a width of its own.
    pub changes_type: bool,
    /// Through a typedef or a pointer, accesses would go wrong if they used the plain type.
    pub changes_access: bool,
    pub is_overloaded: bool,
    pub is_gnu_inline: bool,
}

impl Parser<'_> {
    /// Adds the attributes that are among these tokens.
    pub(super) fn read_attributes(&self, said: &mut Said, tokens: impl Iterator<Item = usize>) {
        for at in tokens.filter(|&at| self.tokens.attribute_depth(at) == 2) {
            let attributes = &mut said.attributes;
            match self.spelling(at).trim_matches('_') {
                "const" => attributes.is_const = true,
                "pure" => attributes.is_pure = true,
                "noreturn" | "Noreturn" => attributes.no_return = true,
                "returns_twice" => attributes.returns_twice = true,
                "cleanup" => attributes.cleanup = true,
                "alias" | "weak" | "weakref" | "ifunc" | "weak_import" => attributes.aliased = true,
                "vector_size"
                | "ext_vector_type"
                | "neon_vector_type"
                | "neon_polyvector_type"
                | "matrix_type"
                | "mode"
                | "address_space"
                | "hardbool"
                | "altivec" => said.changes_type = true,
                "may_alias" => said.changes_access = true,
                "aligned" => said.changes_access |= self.spelling(at + 2) == "1",
                "overloadable" => said.is_overloaded = true,
                "gnu_inline" => said.is_gnu_inline = true,
                _ => {}
            }
        }
    }

    /// An argument such as the `f` of `cleanup(f)` must follow its symbol when that is renamed or copied.
    pub(super) fn name_in_attribute(&self, at: usize) -> Piece {
        let is_argument = self.tokens.attribute_depth(at) > 2;
        let is_ordinary = !matches!(self.tokens.kind(at - 1), Kind::Record | Kind::Enum | Kind::Dot | Kind::Arrow);
        match (is_argument && is_ordinary).then(|| self.resolve(at)).flatten() {
            Some(symbol) if symbol.kind == SymbolKind::Typedef => Piece::Name(symbol),
            Some(symbol) => Piece::Expr(self.expr(at..at + 1, ExprKind::Name(symbol))),
            None => Piece::token(self.spelling(at)),
        }
    }
}
