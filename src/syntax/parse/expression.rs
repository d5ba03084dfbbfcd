//! Expressions. Most are typed by [`Expr::new`]; those here need the parser's tokens or scopes.

use super::{DEPTH_LIMIT, Parser, builtin, literal, too_deep};
use crate::sema::constant;
use crate::source::Target;
use crate::syntax::*;
use std::ops::Range;
use std::rc::Rc;

impl Parser<'_> {
    pub(super) fn expr(&self, tokens: Range<usize>, kind: ExprKind) -> Expr {
        self.within_limit(Expr::new(kind, self.tokens.span(tokens)))
    }

    fn typed(&self, tokens: Range<usize>, kind: ExprKind, ty: Type) -> Expr {
        self.within_limit(Expr::typed(kind, ty, self.tokens.span(tokens)))
    }

    /// Past the limit a leaf stands in, so that what is built before the parse stops stays shallow.
    fn within_limit(&self, expr: Expr) -> Expr {
        if expr.depth + self.statement_depth.get() <= DEPTH_LIMIT {
            return expr;
        }
        let at = self.cursor.get();
        self.fail(|| too_deep(self.tokens.span(at..at + 1)));
        build::int(0)
    }

    pub(super) fn name(&self, at: usize) -> Expr {
        let symbol = match (self.resolve(at), self.spelling(at)) {
            (Some(symbol), _) => symbol,
            (None, word @ ("true" | "false")) => {
                return self.literal(at, (IntType::unsigned(Rank::Bool).into(), Some((word == "true").into())));
            }
            (None, "nullptr") => return self.literal(at, (Type::other(), None)),
            (None, name) => self.file.undeclared(name),
        };
        self.expr(at..at + 1, ExprKind::Name(symbol))
    }

    fn literal(&self, at: usize, (ty, value): (Type, Option<i128>)) -> Expr {
        self.typed(at..at + 1, ExprKind::Literal(Literal { text: self.tokens.text(at).into(), value }), ty)
    }

    pub(super) fn number(&self, at: usize) -> Expr {
        self.literal(at, literal::number(self.spelling(at)))
    }

    pub(super) fn character(&self, at: usize) -> Expr {
        self.literal(at, literal::character(self.tokens.text(at)))
    }

    pub(super) fn strings(&self, tokens: Range<usize>) -> Expr {
        let parts: Vec<_> = self.tokens.visible(tokens.clone()).map(|at| self.tokens.text(at)).collect();
        let kind = ExprKind::Literal(Literal { text: parts.join(&b' ').into(), value: None });
        self.typed(tokens, kind, literal::string_type(&parts))
    }

    pub(super) fn member(&self, start: usize, base: Expr, arrow: bool, field: usize) -> Expr {
        self.is_complete(base.ty.element().unwrap_or(&base.ty));
        self.expr(start..field + 1, ExprKind::Member { base, field: self.spelling(field).into(), arrow })
    }

    pub(super) fn call(&self, tokens: Range<usize>, callee: Expr, arguments: Vec<Expr>) -> Expr {
        let undeclared = callee.as_symbol().filter(|symbol| symbol.kind == SymbolKind::Undeclared);
        let for_arguments = undeclared.and_then(|function| {
            let ty = TypeKind::Function(Rc::new(builtin::generic_result(&function.name, &arguments)?));
            Some(build::name(&Symbol::fresh(&function.name, ty.into(), function.kind)).at(callee.span))
        });
        let call = self.expr(tokens.clone(), ExprKind::Call(for_arguments.unwrap_or(callee), arguments));
        // A macro may make `__builtin_constant_p(*p++)`, whose store doesn't happen as a call's would.
        let stores = |part: &Expr| matches!(part.kind, ExprKind::Assign(..) | ExprKind::Step { .. });
        if call.inspects_arguments() && Node::Expr(&call).any_expr(stores) {
            return self.special(tokens, call.ty.clone());
        }
        call
    }

    pub(super) fn query(&self, tokens: Range<usize>, ty: Type) -> Expr {
        self.typed(tokens.clone(), ExprKind::Query(self.verbatim(tokens)), ty)
    }

    pub(super) fn size_query(&self, tokens: Range<usize>) -> Expr {
        self.query(tokens, IntType::size().into())
    }

    pub(super) fn size_of(&self, tokens: Range<usize>, operand: Expr) -> Expr {
        let text = Verbatim::words(self.spelling(tokens.start)).then("(").then_expr(operand).then(")");
        self.typed(tokens, ExprKind::Query(text), IntType::size().into())
    }

    pub(super) fn special(&self, tokens: Range<usize>, ty: Type) -> Expr {
        self.typed(tokens.clone(), ExprKind::Special(self.verbatim(tokens)), ty)
    }

    /// `__builtin_choose_expr`
    pub(super) fn choose(&self, tokens: Range<usize>, arguments: &[Expr]) -> Expr {
        let condition = arguments.first().and_then(constant::int_value);
        let chosen = condition.and_then(|condition| arguments.get(if condition == 0 { 2 } else { 1 }));
        self.special(tokens, chosen.map_or_else(Type::other, |chosen| chosen.ty.clone()))
    }

    pub(super) fn generic(&self, tokens: Range<usize>, control: &Expr, choices: &[(Option<Type>, Expr)]) -> Expr {
        let control = control.ty.decayed();
        let is_certain = match control.kind {
            TypeKind::Float(_) => true,
            TypeKind::Int(ty) => ty.rank <= Rank::Int || !Target::current().widths_guessed,
            _ => false,
        };
        // An enumeration is compatible with some integer type, and `Other` may be anything.
        let may_match = |ty: &Type| matches!(ty.kind, TypeKind::Enum | TypeKind::Other);
        let exact = choices.iter().find(|(ty, _)| ty.as_ref() == Some(&control));
        let has_doubt = choices.iter().filter_map(|(ty, _)| ty.as_ref()).any(may_match);
        let default = choices.iter().find(|(ty, _)| ty.is_none() && !has_doubt);
        let chosen = exact.or(default).filter(|_| is_certain);
        self.special(tokens, chosen.map_or_else(Type::other, |(_, value)| value.ty.clone()))
    }
}
