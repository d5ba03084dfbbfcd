//! `flatten`, `flatten(A)`: arrays of several dimensions as arrays of one.
//! ```c
//! #pragma hlo flatten
//! { int A[2][3] = { { 1 }, { 4, 5 } }; A[i][j] = sizeof A[0]; }
//! ```
//! becomes
//! ```c
//! { int A[6] = { 1, 0, 0, 4, 5 }; A[i * 3 + j] = sizeof (*(int (*)[2][3])A)[0]; }
//! ```
//! A use that isn't of one element sees the array through its old type. An array that is declared elsewhere, or is a
//! parameter, keeps its type, and its elements are reached through a pointer to the first.

use super::declarations::as_declaration;
use super::flat_initializer::flat_initializer;
use super::signature::split_at_sizes;
use super::split_decls::split;
use super::{Focus, each_block, is_in};
use crate::diagnostics::Skip;
use crate::pragma::Named;
use crate::rewrite::tally::Tally;
use crate::sema::Context;
use crate::sema::constant::{int_value, is_constant};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::HashMap;
use std::mem::take;

pub fn flatten(stmt: &mut Stmt, names: &[Named], focus: Focus, cx: &Context) -> Result<(), Skip> {
    let is_wanted = |array: &Symbol| names.is_empty() || names.iter().any(|named| named.name == array.name);
    let mut tally = Tally::default();
    let mut declared = IndexSet::new();
    Node::Stmt(stmt).any_stmt(|inner| {
        let declarators = as_declaration(inner).into_iter().flat_map(|own| &own.declarators);
        declared.extend(declarators.filter(|one| is_own(one)).map(|one| one.symbol.clone()));
        false
    });
    each_block(stmt, &mut |items| flatten_declared(items, focus, &is_wanted, &mut tally));
    if focus.is_none() {
        flatten_subscripts(stmt, &|array| is_wanted(array) && !declared.contains(array), &mut tally);
    }
    let which = names.iter().map(|named| format!(" `{}`", named.name)).join(" or");
    tally.finish(&format!("array{which} with several dimensions"), cx)
}

/// Whether it declares an array of several dimensions that only this block can name.
fn is_own(declarator: &Declarator) -> bool {
    Flattening::applies_to(declarator) && declarator.symbol.kind != SymbolKind::Variable(Storage::File)
}

fn flatten_declared(items: &mut Vec<Stmt>, focus: Focus, is_wanted: &dyn Fn(&Symbol) -> bool, tally: &mut Tally) {
    let is_site = |one: &Declarator| is_own(one) && is_wanted(&one.symbol);
    let has_site =
        |item: &Stmt| is_in(focus, item) && as_declaration(item).is_some_and(|own| own.declarators.iter().any(is_site));
    if !items.iter().any(has_site) {
        return;
    }
    let in_pragmas: IndexSet<Symbol> = items.iter().flat_map(|item| Node::Stmt(item).named_by_pragmas()).collect();
    let mut plans: HashMap<Symbol, Flattening> = HashMap::new();
    let rewrite = |stmt: &mut Stmt, plans: &HashMap<Symbol, Flattening>| {
        Node::Stmt(stmt).symbols().iter().filter_map(|array| plans.get(array)).for_each(|plan| plan.rewrite(stmt));
    };
    for item in take(items) {
        // A size that is computed at run time gets a variable, which must follow the declarators before it.
        let computes =
            has_site(&item) && Node::Stmt(&item).mentioned().iter().any(|symbol| symbol.ty.is_variably_modified());
        for mut part in split(&item).ok().filter(|_| computes).unwrap_or_else(|| vec![item]) {
            let is_wanted = has_site(&part);
            if let (StmtKind::Declaration(Declaration { declarators, .. }), true) = (&mut part.kind, is_wanted) {
                let is_alone = declarators.len() == 1;
                for declarator in declarators.iter_mut().filter(|one| is_site(one)) {
                    let array = declarator.symbol.clone();
                    let plan = match &array.name {
                        name if in_pragmas.contains(&array) => Err(format!("another pragma names `{name}`")),
                        name if !is_alone && array.ty.is_variably_modified() => {
                            Err(format!("`{name}` needs a declaration of its own"))
                        }
                        _ => Flattening::new(declarator),
                    };
                    if let Some(mut plan) = tally.record(array.span, plan) {
                        plan.sizes.iter_mut().for_each(|size| rewrite(size, &plans));
                        items.append(&mut plan.sizes);
                        plans.insert(array, plan);
                    }
                }
            }
            rewrite(&mut part, &plans);
            items.push(part);
        }
    }
}

/// One array that has been declared anew, and what its uses become.
pub struct Flattening {
    old: Symbol,
    flat: Symbol,
    lengths: Vec<Option<Expr>>,
    /// Declarations that hold the lengths that are computed at run time.
    sizes: Vec<Stmt>,
}

impl Flattening {
    pub fn applies_to(declarator: &Declarator) -> bool {
        let Declarator { symbol, text, .. } = declarator;
        symbol.is_variable()
            && symbol.ty.is_array()
            && split_at_sizes(&text.0, symbol).is_some_and(|(_, sizes, _)| sizes.len() > 1)
    }

    /// Rewrites `declarator`, for which [`Flattening::applies_to`] holds.
    pub fn new(declarator: &mut Declarator) -> Result<Flattening, String> {
        let old = declarator.symbol.clone();
        let (_, written, _) = split_at_sizes(&declarator.text.0, &old).expect("the declarator holds its name");
        let element = written.iter().try_fold(&old.ty, |ty, _| ty.element()).cloned().unwrap_or_else(Type::other);
        if old.kind == SymbolKind::Variable(Storage::Register) || element.is_variably_modified() {
            return Err(format!("`{}` is a `register` array, or its elements' size is computed at run time", old.name));
        }
        let mut types = std::iter::successors(Some(&old.ty), |ty| ty.element()).take(written.len());
        let total = types.try_fold(1i128, |total, ty| match ty.kind {
            TypeKind::Array(_, Length::Fixed(length)) => total.checked_mul(length.into()),
            _ => None,
        });
        let index =
            if total.is_some_and(|total| total <= IntType::INT.range().1) { IntType::INT } else { IntType::ptrdiff() };
        let mut sizes = Vec::new();
        let mut length = |size: &Expr| match int_value(size) {
            Some(value) => c::int_of(value, index),
            None if is_constant(size) => c::convert(index, size.clone()),
            None => {
                let (variable, declaration) =
                    c::temporary(&format!("{}_length", old.name), c::convert(index, size.clone()));
                sizes.push(declaration);
                c::name(&variable)
            }
        };
        let lengths = written.iter().map(|size| size_expr(size).map(&mut length)).collect();
        let mut plan = Flattening { flat: old.clone(), old, lengths, sizes };
        plan.flat = Symbol::new(
            &plan.old.name,
            element.array_of(Length::Unknown),
            plan.old.kind,
            plan.old.span,
            plan.old.attributes,
        );
        plan.flat.address_taken.set(true);
        plan.redeclare(declarator)?;
        Ok(plan)
    }

    pub fn array(&self) -> &Symbol {
        &self.old
    }

    /// Rewrites a declarator of the array, of which there may be several at file scope.
    pub fn redeclare(&mut self, declarator: &mut Declarator) -> Result<(), String> {
        let name = &self.old.name;
        let parts =
            split_at_sizes(&declarator.text.0, &self.old).filter(|(_, sizes, _)| sizes.len() == self.lengths.len());
        let (before, written, after) = parts.ok_or_else(|| format!("`{name}` is also declared through a typedef"))?;
        let mut lengths = self.lengths.clone();
        if let (None, Some(size)) = (&lengths[0], size_expr(written[0])) {
            lengths[0] = Some(size.clone());
        }
        let mut initializer = None;
        if let Some(nested) = &declarator.initializer {
            let element = self.flat.ty.element().expect("it is an array");
            let (flat, rows) = flat_initializer(nested, &lengths, element)
                .map_err(|cause| format!("the initializer of `{name}` {cause}"))?;
            lengths[0].get_or_insert_with(|| c::int(rows));
            initializer = Some(flat);
        }
        let mut text = Verbatim(before.to_vec()).then_name(&self.flat).then("[");
        if lengths[0].is_some() {
            text = text.then_expr(product(lengths.iter().flatten().cloned()));
        }
        *declarator = Declarator {
            symbol: self.flat.clone(),
            text: text.then("]").then_all(&Verbatim(after.to_vec())),
            initializer,
        };
        self.lengths = lengths;
        Ok(())
    }

    /// Rewrites every use of the array, in `Kept` code too, since its old declaration is gone.
    pub fn rewrite(&self, stmt: &mut Stmt) {
        if Node::Stmt(stmt).mentions(&self.old) {
            stmt.map_exprs(&mut |expr| self.rewritten(expr));
        }
    }

    fn rewritten(&self, expr: &Expr) -> Expr {
        expr.replace(&mut |part| {
            // The view has the array's type, but not the alignment that its declaration asks for.
            if let ExprKind::Query(text) = &part.kind
                && text.asks_alignment()
                && text.exprs().all(|operand| operand.as_symbol() == Some(&self.old))
            {
                return Some(part.substitute(&self.old, &c::name(&self.flat)));
            }
            let (array, subscripts) = subscripted(part);
            if array.as_symbol() != Some(&self.old) || !subscripts.is_empty() && subscripts.len() != self.lengths.len()
            {
                return None;
            }
            let subscripts = subscripts.into_iter().map(|subscript| self.rewritten(subscript));
            let offset = offset(subscripts, self.lengths[1..].iter().flatten().cloned());
            Some(offset.map_or_else(|| self.view(), |offset| c::index(c::name(&self.flat), offset)).at(part.span))
        })
    }

    /// `*(T (*)[n][m])A`
    fn view(&self) -> Expr {
        let pointer = element_name(c::deref(c::name(&self.flat))).text.then("( * )");
        let text = self
            .lengths
            .iter()
            .fold(pointer, |text, length| length.iter().cloned().fold(text.then("["), Verbatim::then_expr).then("]"));
        c::deref(c::cast(TypeName { ty: self.old.ty.pointer_to(), text }, c::name(&self.flat)))
    }
}

fn size_expr(size: &[Piece]) -> Option<&Expr> {
    size.iter().find_map(|piece| if let Piece::Expr(expr) = piece { Some(expr) } else { None })
}

fn product(factors: impl Iterator<Item = Expr>) -> Expr {
    let product = factors.reduce(c::mul).expect("an array has a length");
    int_value(&product).zip(product.ty.as_int()).map_or(product, |(value, ty)| c::int_of(value, ty))
}

/// `A` and `[i, j]` from `A[i][j]`, as far as the rows are arrays.
fn subscripted(expr: &Expr) -> (&Expr, Vec<&Expr>) {
    match &expr.kind {
        ExprKind::Index(row, last) if row.ty.is_array() || row.as_symbol().is_some() && row.ty.is_pointer() => {
            let (array, mut subscripts) = subscripted(row);
            subscripts.push(last);
            (array, subscripts)
        }
        _ => (expr, Vec::new()),
    }
}

/// `(i * m + j) * p + k`
fn offset(mut subscripts: impl Iterator<Item = Expr>, row_lengths: impl Iterator<Item = Expr>) -> Option<Expr> {
    let first = subscripts.next()?;
    Some(
        row_lengths
            .zip(subscripts)
            .fold(first, |offset, (length, subscript)| c::add(c::mul(offset, length), subscript)),
    )
}

/// The type of an element, with its qualifiers.
fn element_name(element: Expr) -> TypeName {
    let written = || TypeName {
        ty: element.ty.clone(),
        text: Verbatim::words("__typeof__ (").then_expr(element.clone()).then(")"),
    };
    TypeName::of(&element.ty).filter(|name| name.ty.is_arithmetic()).unwrap_or_else(written)
}

/// `A[i][j]` as `((T *)A)[i * m + j]`.
fn flatten_subscripts(stmt: &mut Stmt, is_wanted: &dyn Fn(&Symbol) -> bool, tally: &mut Tally) {
    let mut rule = Subscripts { is_wanted, tally };
    stmt.edit(&mut |stmt| {
        let is_fixed = matches!(stmt.kind, StmtKind::Kept(_))
            || stmt.pragmas.iter().any(|pragma| crate::rewrite::says(pragma, "target"));
        if !is_fixed {
            stmt.map_own_exprs(&mut |expr| rule.rewritten(expr));
        }
        !is_fixed
    });
}

struct Subscripts<'a> {
    is_wanted: &'a dyn Fn(&Symbol) -> bool,
    tally: &'a mut Tally,
}

impl Subscripts<'_> {
    fn rewritten(&mut self, expr: &Expr) -> Expr {
        expr.replace(&mut |part| {
            if matches!(part.kind, ExprKind::Query(_) | ExprKind::Statements(_)) {
                return Some(part.clone());
            }
            let (array, subscripts) = subscripted(part);
            let is_element = subscripts.len() > 1 && !part.ty.is_array() && !part.ty.is_variably_modified();
            array.as_symbol().filter(|array| is_element && (self.is_wanted)(array))?;
            self.tally.rewritten += 1;
            let firsts = std::iter::successors(Some(array.clone()), |row| Some(c::index(row.clone(), c::int(0))));
            let firsts = firsts.skip(1).take(subscripts.len()).collect_vec();
            let lengths = firsts.iter().tuple_windows().map(|(row, first)| match row.ty.kind {
                TypeKind::Array(_, Length::Fixed(length)) => c::int_of(length.into(), IntType::ptrdiff()),
                _ => c::cast(IntType::ptrdiff(), c::div(c::size_of(row.clone()), c::size_of(first.clone()))),
            });
            // A pointer's first subscript may be negative, so the sum must not become unsigned.
            let signed = |subscript: Expr| {
                if subscript.ty.promoted() == Type::int() {
                    subscript
                } else {
                    c::convert(IntType::ptrdiff(), subscript)
                }
            };
            let offset = offset(subscripts.into_iter().map(|subscript| signed(self.rewritten(subscript))), lengths)?;
            let pointer = element_name(firsts.last()?.clone()).pointer();
            Some(c::index(c::cast(pointer, array.clone()), offset).at(part.span))
        })
    }
}
