//! The expression clauses, one to a file, and the arithmetic that they share.

mod branchless;
mod cse;
mod divmod;
mod estrin;
mod horner;
mod kdiv;
mod kmul;
mod operation;
mod polynomial;
mod quotient;
mod terms;

pub use terms::constant_difference;

use super::walk::rewrite_expressions;
use crate::diagnostics::Skip;
use crate::pragma::{ExpressionClause, Named};
use crate::sema::Context;
use crate::syntax::Stmt;

pub fn apply(clause: &ExpressionClause, stmt: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    let polynomial = |variable: &Option<Named>| match variable {
        Some(variable) => format!("polynomial in `{}` whose powers can share a multiplication", variable.name),
        None => "polynomial whose powers can share a multiplication".into(),
    };
    match clause {
        ExpressionClause::Kmul => rewrite_expressions(stmt, &mut kmul::Kmul::default(), cx)
            .finish("multiplication of an integer by a constant", cx),
        ExpressionClause::Kdiv => rewrite_expressions(stmt, &mut kdiv::Kdiv, cx).finish("integer `/` or `%`", cx),
        ExpressionClause::Divmod => {
            rewrite_expressions(stmt, &mut divmod::Divmod::default(), cx).finish("integer `/` or `%`", cx)
        }
        ExpressionClause::Branchless => {
            rewrite_expressions(stmt, &mut branchless::Branchless, cx).finish("absolute value, minimum or maximum", cx)
        }
        ExpressionClause::Horner(variable) => {
            rewrite_expressions(stmt, &mut horner::Horner(variable.as_ref()), cx).finish(&polynomial(variable), cx)
        }
        ExpressionClause::Estrin(variable) => {
            rewrite_expressions(stmt, &mut estrin::Estrin(variable.as_ref()), cx).finish(&polynomial(variable), cx)
        }
        ExpressionClause::Cse => cse::cse(stmt, cx).finish("expression that is computed twice with the same value", cx),
    }
}
