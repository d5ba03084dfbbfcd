//! What a clause sees at one expression, and the ways in which it may add code around it.

use super::bindings::{Bindings, type_for};
use super::tally::Tally;
use crate::sema::Context;
use crate::sema::effects::Effects;
use crate::sema::library::Errno;
use crate::sema::range::Facts;
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexSet;
use std::cell::OnceCell;
use std::rc::Rc;

/// A clause that rewrites expressions. It is offered each one that runs, outermost first, and then what it returned.
pub trait Rule {
    /// `Ok(None)` if `expr` is no site, and `Err` with the reason if it is one that must stay.
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten;

    fn relies_on_widths(&self) -> bool {
        true
    }
}

pub type Rewritten = Result<Option<Expr>, String>;

pub struct Site<'a> {
    pub cx: &'a Context<'a>,
    pub known: Known,
    pub value_is_used: bool,
    pub in_subscript: bool,
    /// The loops of the region around this site, outermost first.
    pub loops: Vec<EnclosingLoop>,
    /// Values to compute just after the last sequence point.
    pub first: Bindings,
    /// What the rest of the expression may do at any moment after that point.
    pub unsequenced: Effects,
    pub(super) owner: Owner,
    pub(super) tally: Tally,
    /// The types whose guessed width the output already tests.
    pub(super) tested_widths: Vec<Rank>,
    pub(super) has_atomics: OnceCell<bool>,
}

/// The statement that the site belongs to.
#[derive(Default)]
pub(super) struct Owner {
    /// Declarations to put before it.
    pub prelude: Vec<Stmt>,
    /// The names that it declares itself, which the prelude can't use.
    pub declared: IndexSet<Symbol>,
}

impl Owner {
    /// An operand's temporaries are declared first, and the `typeof` of one may name a temporary from further out.
    pub fn first_typed_by(&self, temporary: &Symbol) -> Option<usize> {
        self.prelude.iter().position(|stmt| {
            let StmtKind::Declaration(own) = &stmt.kind else { return false };
            own.specifiers.exprs().any(|operand| Node::Expr(operand).mentions(temporary))
        })
    }
}

/// What holds on every path to a point.
#[derive(Clone, Default)]
pub struct Known {
    pub facts: Facts,
    pub values: Vec<Rc<Computed>>,
}

/// An expression that was evaluated, and would give the same value again.
pub struct Computed {
    pub value: Expr,
    pub effects: Effects,
    pub holder: Symbol,
    /// Its place among all those that the walk has met.
    pub number: usize,
}

pub struct EnclosingLoop {
    pub effects: Effects,
    pub declared: IndexSet<Symbol>,
    /// Whether code put before the loop runs before each entry to it, and can be named inside.
    pub takes_prelude: bool,
    /// Whether several threads may run parts of it.
    pub is_parallel: bool,
    pub prelude: Vec<Stmt>,
    /// Invariant values, each with the variables of the prelude that were derived from it.
    pub prepared: Vec<(Expr, Vec<(Symbol, Expr)>)>,
}

impl Known {
    pub(super) fn forget(&mut self, effects: &Effects) {
        self.facts.forget(effects);
        self.values.retain(|computed| !invalidates(effects, &computed.effects));
    }
}

/// Whether a value must be computed again after code with these effects, if only to set `errno` again.
pub fn invalidates(effects: &Effects, value: &Effects) -> bool {
    effects.may_change(value)
        || value.errno != Errno::Untouched && (effects.writes_memory || !effects.errno.commutes_with(value.errno))
}

impl Site<'_> {
    /// Whether `expr` may be evaluated more or less often, or in another order.
    pub fn is_pure(&self, expr: &Expr) -> bool {
        !Node::Expr(expr).any_stmt(|_| true) && Effects::of(expr, self.cx).is_pure()
    }

    /// The type of a temporary for `value`, if it can be written before the statement.
    pub fn declarable(&self, value: &Expr) -> Option<TypeName> {
        type_for(value).filter(|name| name.text.exprs().all(|operand| self.is_visible_before(operand)))
    }

    pub(super) fn is_visible_before(&self, expr: &Expr) -> bool {
        self.owner.declared.is_empty() || Node::Expr(expr).symbols().is_disjoint(&self.owner.declared)
    }

    /// `result`, evaluated after `bindings`, whose temporaries are declared before the statement.
    pub fn bind(&mut self, bindings: Bindings, result: Expr) -> Result<Expr, String> {
        let declare = |(temporary, value): &(Symbol, Expr)| match self.declarable(value) {
            Some(name) => Ok(c::declare(&name, temporary, None)),
            None => Err(format!("`{value}` needs a temporary, whose type can't be written before this statement")),
        };
        let declarations = bindings.0.iter().map(declare).collect::<Result<Vec<_>, _>>()?;
        let mut at = self.owner.prelude.len();
        for (declaration, (temporary, _)) in declarations.into_iter().zip(&bindings.0).rev() {
            at = self.owner.first_typed_by(temporary).map_or(at, |user| user.min(at));
            self.owner.prelude.insert(at, declaration);
        }
        let steps = bindings.0.into_iter().map(|(temporary, value)| c::assign(c::name(&temporary), value));
        Ok(steps.chain([result]).reduce(c::comma).expect("the result is there"))
    }

    /// The target of a compound assignment, in a form that can be both read and written.
    pub fn stable_place(&self, target: &Expr, bindings: &mut Bindings) -> Result<Expr, String> {
        // Types don't tell `_Atomic` from `volatile`, whose update is a read and a write anyway.
        let has_atomics = || memchr::memmem::find(self.cx.unit.source().bytes(), b"_Atomic").is_some();
        if target.ty.qualifiers.volatile && *self.has_atomics.get_or_init(has_atomics) {
            return Err(format!("`{target}` may be atomic, so its update stays one operation"));
        }
        let place = bindings.place(target, &|part| self.is_pure(part));
        if self.is_pure(&c::address_of(place.clone())) && !super::has_compound_literal(&place) {
            Ok(place)
        } else {
            Err(format!("`{target}` can't be evaluated twice"))
        }
    }

    /// Where the input doesn't show the widths that a rewrite of `expr` took for granted, has the compiler test them.
    pub(super) fn test_widths(&mut self, expr: &Expr) {
        if !Target::current().widths_guessed || expr.ty.as_float().is_some() {
            return;
        }
        let has_long = Node::Expr(expr).any_expr(|part| part.ty.as_int().is_some_and(|ty| ty.rank == Rank::Long));
        for rank in [Rank::Int].into_iter().chain(has_long.then_some(Rank::Long)) {
            if self.tested_widths.contains(&rank) {
                continue;
            }
            self.tested_widths.push(rank);
            let ty = IntType::signed(rank);
            let holds = c::eq(c::size_of_type(&ty.into()), c::int((ty.bits() / 8).into()));
            let advice = "include <stddef.h> or preprocess with -dD";
            let message = format!("hlo-pp took {} to have {} bits: {advice}", ty.spelling(), ty.bits());
            let test = Verbatim::words("_Static_assert (").then_expr(holds).then(",");
            let specifiers = test.then_expr(c::string(message.as_bytes())).then(")");
            self.owner.prelude.push(StmtKind::Declaration(Declaration { specifiers, declarators: Vec::new() }).into());
        }
    }
}
