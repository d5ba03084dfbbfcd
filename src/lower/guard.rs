//! The guard: `if (checks) { new nest } else { original }`, and the values that both need.
//!
//! It is part of the program, so it loads only what the original would, and bounds each number before computing with it.

use super::Generator;
use crate::algebra::{Atom, Cond, Monomial, Poly, Var};
use crate::diagnostics::{Code, Diagnostic};
use crate::nest::{Base, Definition, Evaluation, Extent, Sweep};
use crate::schedule::Check;
use crate::source::{Span, Target};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

struct Guard {
    ok: Symbol,
    /// Declarations, and code that may clear `ok`.
    code: Vec<Stmt>,
    is_tested: bool,
    /// Parameters, and products of them, that are known to be small if `ok` holds.
    bounded: IndexSet<Monomial>,
    extents: IndexMap<Extent, Symbol>,
    /// What fills the extents, which runs only if `ok` holds.
    filling: Vec<Stmt>,
    /// What else is known when that runs.
    occasion: Cond,
}

impl Generator<'_> {
    pub(super) fn guarded(&self, nest: Vec<Stmt>, original: &[Stmt]) -> Stmt {
        let span = span_of(original);
        let mut guard = Guard {
            ok: Symbol::local("is_safe", Type::int()),
            code: self.nest.declarations.clone(),
            is_tested: false,
            bounded: IndexSet::new(),
            extents: IndexMap::new(),
            filling: Vec::new(),
            occasion: Cond::TRUE,
        };
        guard.check_widths();
        let mut declared = IndexSet::new();
        for evaluation in &self.nest.evaluations {
            guard.evaluate(evaluation, declared.insert(&evaluation.symbol));
        }
        self.nest.for_each_poly(&mut |value| guard.bound(value));
        let checks = self.obligations.checks();
        guard.require_all(checks.iter().map(|(check, _)| check));
        let frees = self.allocate(&mut guard);

        let mut fast = [nest, self.final_values()].concat();
        if !guard.is_tested {
            fast.splice(0..0, guard.code);
            return c::sequence(fast).at(span);
        }
        if !checks.is_empty() {
            let tested = checks.iter().map(|(_, reason)| reason).unique().join("; ");
            self.cx.remark(
                Diagnostic::new(Code::Applied, format!("the new nest runs if, on entry: {tested}")).label(span, ""),
            );
        }
        let mut fallback = original.iter().map(copy::copy).collect_vec();
        fallback.splice(0..0, self.cx.report_fallback.then(|| self.report_fallback(span)));
        let choice = c::if_else(c::name(&guard.ok), c::block(fast), c::kept(c::sequence(fallback)));
        c::block(
            [vec![c::declare(&IntType::INT.into(), &guard.ok, Some(c::int(1)))], guard.code, vec![choice], frees]
                .concat(),
        )
        .at(span)
    }

    /// Gives the code that frees the heap buffers.
    fn allocate(&self, guard: &mut Guard) -> Vec<Stmt> {
        let untyped = Type::void().pointer_to();
        let free = |buffer: &super::buffer::HeapBuffer| {
            let mut bytes = c::cast(IntType::wide(), c::size_of_type(&buffer.element));
            for (length, value) in &buffer.lengths {
                guard.bound(value);
                let variable = length.vars().pop_first();
                guard.code.extend(variable.map(|var| {
                    c::declare(
                        &IntType::wide().into(),
                        var.symbol(),
                        Some(guard.if_ok(value.greater(&1.into()).to_c())),
                    )
                }));
                bytes = c::helper("hlo_product", IntType::wide(), vec![bytes, length.to_c()]);
            }
            let memory = guard.if_ok(c::helper("hlo_allocate", untyped.clone(), vec![bytes]));
            guard.code.push(c::declare(&buffer.element.pointer(), &buffer.symbol, Some(memory)));
            guard.require(c::name(&buffer.symbol));
            c::stmt(c::helper("hlo_release", Type::void(), vec![c::name(&buffer.symbol)]))
        };
        self.heap.iter().map(free).collect()
    }

    /// Each value is in terms of the variables on entry, so all are worked out before any is stored.
    fn final_values(&self) -> Vec<Stmt> {
        let finals = &self.nest.finals;
        let is_read = |variable: &Symbol| {
            finals.iter().any(|last| {
                Node::from(&last.value).mentions(variable) || Node::from(&last.when.to_c()).mentions(variable)
            })
        };
        let (mut code, mut stores) = (Vec::new(), Vec::new());
        for variable in finals.iter().map(|last| &last.variable).unique() {
            let mut target = c::name(variable);
            if is_read(variable) {
                let (after, declaration) = c::temporary(&format!("{}_after", variable.name), target.clone());
                code.push(declaration);
                stores.push(c::set(std::mem::replace(&mut target, c::name(&after)), c::name(&after)));
            }
            code.extend(
                finals
                    .iter()
                    .filter(|last| last.variable == *variable)
                    .flat_map(|last| super::only_if(&last.when, vec![c::set(target.clone(), last.value.clone())])),
            );
        }
        [code, stores].concat()
    }

    fn report_fallback(&self, span: Span) -> Stmt {
        let location = self.cx.unit.source().locate(span.start);
        let message = [
            &location.file[..],
            format!(":{}: hlo-pp: the run-time check failed, so the original nest runs\n", location.line).as_bytes(),
        ]
        .concat();
        let said = Symbol::fresh("is_reported", Type::int(), SymbolKind::Variable(Storage::StaticLocal));
        let arguments = vec![c::address_of(c::name(&said)), c::string(&message), c::int(message.len() as i64)];
        c::block(vec![
            c::declaration(Verbatim::words("static int"), &said, &Verbatim::default(), None),
            c::stmt(c::helper("hlo_say_once", Type::void(), arguments)),
        ])
    }
}

impl Guard {
    fn if_ok(&self, value: Expr) -> Expr {
        if self.is_tested { c::conditional(c::name(&self.ok), value, c::int(0)) } else { value }
    }

    fn require(&mut self, test: Expr) {
        let test = if self.is_tested {
            c::and(c::name(&self.ok), test)
        } else if test.ty.is_pointer() {
            c::ne(test, c::int(0))
        } else {
            test
        };
        self.code.push(c::set(c::name(&self.ok), test));
        self.is_tested = true;
    }

    fn require_all<'c>(&mut self, checks: impl Iterator<Item = &'c Check>) {
        let (plain, ranged): (Vec<_>, Vec<_>) = checks.partition(|check| check.occasions().is_empty());
        for check in plain {
            let test = self.test(check);
            self.require(test);
        }
        if ranged.is_empty() {
            return;
        }
        // Empty extents pass every test, so one condition can stand for those of them all.
        self.occasion =
            ranged.iter().flat_map(|check| check.occasions()).all_equal_value().cloned().unwrap_or(Cond::TRUE);
        let tests = ranged.into_iter().map(|check| self.test(check)).collect_vec();
        let occasion = Some(self.occasion.clone())
            .filter(|occasion| !occasion.is_true())
            .map(|occasion| self.condition(&occasion));
        let mut code = std::mem::take(&mut self.filling);
        code.push(c::set(c::name(&self.ok), c::all(tests)));
        let conditions = self.is_tested.then(|| c::name(&self.ok)).into_iter().chain(occasion).collect_vec();
        self.code.push(if conditions.is_empty() {
            c::block(code)
        } else {
            c::if_then(c::all(conditions), c::block(code))
        });
        self.is_tested = true;
    }

    fn check_widths(&mut self) {
        let target = Target::current();
        if target.widths_guessed {
            let widths = [
                (TypeName::from(IntType::INT), target.int_bits),
                (IntType::signed(Rank::Long).into(), target.long_bits),
                (TypeName::from(IntType::INT).pointer(), target.pointer_bits),
            ];
            self.require(c::all(widths.map(|(ty, bits)| c::eq(c::size_of_type(&ty), c::int((bits / 8).into())))));
        }
    }

    /// Keeps the parameters in it, and their products, within [`Var::PARAM_BITS`].
    fn bound(&mut self, value: &Poly) {
        let mut products = Vec::new();
        value.for_each_monomial(&mut |monomial| {
            products.push(monomial.iter().filter(|atom| atom.is_invariant()).cloned().collect_vec())
        });
        for product in products {
            let singles = product.iter().map(std::slice::from_ref);
            for factors in singles.chain((2..=product.len()).map(|length| &product[..length])) {
                if !self.bounded.insert(factors.to_vec()) {
                    continue;
                }
                match factors.split_last() {
                    Some((Atom::Var(var), []))
                        if var.symbol().ty.as_int().is_some_and(|ty| ty.bits() > Var::PARAM_BITS) =>
                    {
                        let (value, limit) = (c::name(var.symbol()), 1 << Var::PARAM_BITS);
                        let is_unsigned = value.ty.as_int().is_some_and(IntType::is_unsigned);
                        self.require(c::all(
                            (!is_unsigned)
                                .then(|| c::ge(value.clone(), c::int(-limit)))
                                .into_iter()
                                .chain([c::le(value, c::int(limit))]),
                        ));
                    }
                    Some((last, others @ [_, ..])) => {
                        let factors = [Poly::from_terms([(others.to_vec(), 1)]), last.clone().into()];
                        self.require(c::helper(
                            "hlo_is_small_product",
                            IntType::INT,
                            factors.iter().map(Poly::to_c).collect(),
                        ));
                    }
                    _ => {}
                }
            }
        }
    }

    fn value(&mut self, value: &Poly) -> Expr {
        self.bound(value);
        value.to_c()
    }

    fn condition(&mut self, condition: &Cond) -> Expr {
        condition.for_each_poly(&mut |value| self.bound(value));
        condition.to_c()
    }

    fn evaluate(&mut self, Evaluation { symbol, definition, when, may_set_errno }: &Evaluation, is_first: bool) {
        let (value, is_arithmetic) = match definition {
            Definition::C(value) => (value.clone(), false),
            Definition::Poly(value) => (self.value(value), true),
            Definition::Quotient(dividend, divisor) => {
                let is_defined = self.condition(&(dividend.ge(0) & divisor.gt(0)));
                (
                    c::conditional(
                        is_defined,
                        c::div(c::convert(IntType::wide(), self.value(dividend)), self.value(divisor)),
                        c::int(-1),
                    ),
                    true,
                )
            }
        };
        let ty = if is_arithmetic { IntType::wide().into() } else { TypeName::of_value(&value) };
        // A safe expression may still be made of parameters that a failed test has left unset.
        let rests_on_others = is_arithmetic
            || Node::from(&value).symbols().iter().any(|other| other.is_variable() && other.span.is_none());
        let mut tests = Vec::from_iter((!when.is_true()).then(|| self.condition(when)));
        tests.splice(0..0, (self.is_tested && (rests_on_others || !tests.is_empty())).then(|| c::name(&self.ok)));
        let swap_errno = |value| c::helper("hlo_swap_errno", IntType::INT, vec![value]);
        let saved = may_set_errno.then(|| c::temporary("saved_errno", swap_errno(c::int(0))));
        self.code.extend(saved.iter().map(|(_, declaration)| declaration.clone()));
        self.code.push(match (is_first, tests.is_empty()) {
            (true, true) => c::declare(&ty, symbol, Some(value)),
            (true, false) => c::declare(&ty, symbol, Some(c::conditional(c::all(tests), value, c::int(0)))),
            (false, _) => c::if_then(c::all(tests), c::set(c::name(symbol), value)),
        });
        if let Some((saved, _)) = saved {
            self.code.push(c::set(c::name(&saved), swap_errno(c::name(&saved))));
            self.require(c::not(c::name(&saved)));
        }
    }

    /// The address of a variable that describes the extent. Rows are described as if their pointers were null.
    fn extent(&mut self, extent: &Extent) -> Expr {
        if !self.extents.contains_key(extent) {
            let base = if let Base::Address(address) = &extent.base { address.clone() } else { c::int(0) };
            let name =
                Node::from(&base).symbols().first().map_or("range".into(), |symbol| format!("{}_range", symbol.name));
            let variable = Symbol::local(&name, Type::other());
            let call = |function, arguments: Vec<Expr>| {
                c::stmt(c::helper(
                    function,
                    Type::void(),
                    [vec![c::address_of(c::name(&variable))], arguments].concat(),
                ))
            };
            let mut steps = vec![call("hlo_cover", vec![c::cast(IntType::size(), base), extent.size.clone()])];
            for Sweep { unit, stride, low, high } in &extent.sweeps {
                steps
                    .push(call("hlo_sweep", vec![unit.clone(), self.value(stride), self.value(low), self.value(high)]));
            }
            let when = self.condition(&extent.when);
            self.filling.push(c::declare(
                &TypeName::of_typedef(&Symbol::fresh("hlo_extent", Type::other(), SymbolKind::Helper)),
                &variable,
                None,
            ));
            self.filling.extend(if extent.when.is_true() || extent.when == self.occasion {
                steps
            } else {
                vec![c::if_else(when, c::sequence(steps), call("hlo_cover", vec![c::int(0), c::int(0)]))]
            });
            if let Base::Rows(table) = &extent.base {
                let table = self.extent(table);
                self.filling.push(call("hlo_in_rows", vec![table]));
            }
            self.extents.insert(extent.clone(), variable);
        }
        c::address_of(c::name(&self.extents[extent]))
    }

    fn test(&mut self, check: &Check) -> Expr {
        let ask = |function, arguments| c::helper(function, IntType::INT, arguments);
        match check {
            Check::Holds(condition) => self.condition(condition),
            Check::All(checks) => c::all(
                checks
                    .iter()
                    .filter(|check| **check != Check::Holds(Cond::TRUE))
                    .map(|check| self.test(check))
                    .collect_vec(),
            ),
            Check::Any(checks) => c::any(checks.iter().map(|check| self.test(check)).collect_vec()),
            Check::SameAddress(a, b) => c::eq(c::cast(IntType::size(), a.clone()), c::cast(IntType::size(), b.clone())),
            Check::Within(range, low, high) => {
                ask("hlo_is_within", vec![self.extent(range), c::int(*low as i64), c::int(*high as i64)])
            }
            Check::Nested(parts, when) => {
                let sweeps = parts.iter().map(|(stride, span)| Sweep {
                    unit: c::int(1),
                    stride: stride.clone(),
                    low: Poly::zero(),
                    high: span.clone(),
                });
                ask(
                    "hlo_is_nested",
                    vec![self.extent(&Extent {
                        base: Base::Address(c::int(0)),
                        size: c::int(1),
                        sweeps: sweeps.collect(),
                        when: when.clone(),
                    })],
                )
            }
            Check::Apart(a, b, may_share_row) if [a, b].iter().any(|extent| matches!(extent.base, Base::Rows(_))) => {
                ask("hlo_rows_are_apart", vec![self.extent(a), self.extent(b), c::int((*may_share_row).into())])
            }
            Check::Apart(a, b, _) => ask("hlo_are_apart", vec![self.extent(a), self.extent(b)]),
        }
    }
}
