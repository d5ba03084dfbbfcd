//! The expressions in pragmas, evaluated on entry to the nest.

use super::Argument;
use super::conditions::compare;
use super::raiser::Raiser;
use crate::algebra::{Cond, Poly, Var};
use crate::sema::flow;
use crate::syntax::*;

impl Raiser<'_> {
    /// Runs `work` on an expression that the original doesn't compute, and whose accesses don't count.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let result = self.under(&Cond::TRUE, false, work);
        self.accesses.clear();
        result
    }

    /// Whether it names something that has no value on entry.
    fn is_premature(&self, expr: &Expr) -> bool {
        let is_unset = |symbol: &Symbol| {
            symbol.kind == SymbolKind::Undeclared
                || (self.written.contains(symbol) && !self.bindings.contains_key(symbol))
        };
        Node::from(expr).symbols().iter().any(is_unset)
    }

    pub(super) fn raise_promises(&mut self) {
        for promise in self.cx.promises.assumptions() {
            if !self.is_premature(promise) {
                let (_, truth) = self.aside(|raiser| raiser.test(promise));
                // The guard computes only the parameters that the model uses, so a promise may rest on plain variables alone.
                let is_known =
                    |part: &&Cond| part.vars().iter().all(|var| var.is_param() && !var.symbol().span.is_none());
                self.nest.promised.extend(truth.when_true.conjuncts().iter().filter(is_known).cloned());
            }
        }
    }

    /// A clause's argument is taken as mathematics: whatever it says, the legality check has the last word.
    pub(super) fn raise_argument(&mut self, argument: &Expr) {
        let mut loop_names = Vec::new();
        Node::from(self.whole).any_stmt(|stmt| {
            loop_names.extend(stmt.as_loop().into_iter().flat_map(flow::loop_names));
            false
        });
        let raised = self.mathematics(argument, &loop_names);
        self.nest.arguments.insert(argument.clone(), raised);
    }

    fn mathematics(&mut self, source: &Expr, loop_names: &[Name]) -> Argument {
        let number = |value: Option<Poly>| {
            let value = value.filter(|value| value.is_affine() && value.is_tame());
            Argument { condition: value.as_ref().map(|value| !value.equals(0)), value }
        };
        let truth = |condition: Option<Cond>| Argument { value: None, condition };
        let is_loop = |symbol: &Symbol| symbol.kind == SymbolKind::Undeclared || loop_names.contains(&symbol.name);
        let names_loop = Node::from(source).symbols().iter().any(is_loop);
        match &source.kind {
            ExprKind::Name(symbol) if names_loop => number(Some(Poly::from(
                &*self.nest.argument_loops.entry(symbol.name.clone()).or_insert_with(|| Var::iterator(&symbol.name)),
            ))),
            ExprKind::Unary(UnaryOp::Neg, operand) => {
                number(self.mathematics(operand, loop_names).value.map(|value| -value))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                truth(self.mathematics(operand, loop_names).condition.map(|holds| !holds))
            }
            ExprKind::Binary(op, left, right)
                if names_loop || op.is_comparison() || matches!(op, BinaryOp::And | BinaryOp::Or) =>
            {
                let (a, b) = (self.mathematics(left, loop_names), self.mathematics(right, loop_names));
                let (values, conditions) = (a.value.zip(b.value), a.condition.zip(b.condition));
                let by_constant =
                    || values.as_ref().and_then(|(x, y)| Some((x, y.as_constant().filter(|by| *by > 0)?)));
                match op {
                    BinaryOp::And => truth(conditions.map(|(a, b)| a & b)),
                    BinaryOp::Or => truth(conditions.map(|(a, b)| a | b)),
                    _ if op.is_comparison() => truth(values.map(|(x, y)| compare(*op, &x, &y))),
                    BinaryOp::Add => number(values.map(|(x, y)| x + y)),
                    BinaryOp::Sub => number(values.map(|(x, y)| x - y)),
                    BinaryOp::Mul => number(values.map(|(x, y)| x * y)),
                    BinaryOp::Div => number(by_constant().map(|(x, by)| x.floor(by))),
                    BinaryOp::Rem => number(by_constant().map(|(x, by)| x.modulo(by))),
                    _ => number(None),
                }
            }
            _ if names_loop || self.is_premature(source) => number(None),
            _ => {
                let linear = self.aside(|raiser| {
                    let value = raiser.evaluate(source);
                    raiser.linear(&value, source)
                });
                number(Some(linear.poly).filter(Poly::is_invariant))
            }
        }
    }
}
