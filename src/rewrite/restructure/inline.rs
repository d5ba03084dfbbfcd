//! `inline(f)`: calls of `f` expanded in place, as a hygienic macro would.
//! ```c
//! static int twice(int x) { calls++; return x + x; }
//! #pragma hlo inline(twice)
//! y = twice(i++);
//! ```
//! becomes
//! ```c
//! y = ({ int x = i++; int result; { calls++; result = x + x; } result; });
//! ```

use super::hoist_decls::is_assignable;
use super::signature::parameter_declaration;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::Named;
use crate::rewrite::bindings::type_for;
use crate::rewrite::has_compound_literal;
use crate::rewrite::site::{Rewritten, Rule, Site};
use crate::rewrite::walk::rewrite_expressions;
use crate::sema::{Context, flow, foreign, library};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use std::collections::HashMap;
use std::rc::Rc;

/// The most statements and expressions that one clause adds.
const MOST_GROWTH: usize = 100_000;
/// The most expansions inside each other.
const DEEPEST: usize = 32;
/// What these give depends on the frame that calls them.
const FRAME_BOUND: &[&str] =
    &["alloca", "alloca_with_align", "frame_address", "return_address", "apply_args", "setjmp", "FUNCTION"];

pub fn inline(stmt: &mut Stmt, names: &[Named], cx: &Context) -> Result<(), Skip> {
    let mut hiders = flow::declared_in(&cx.function.body);
    // The printer renames a clashing local only where it prints the declaration: in the region, or a whole function's head.
    hiders.extend(cx.function.parameters.iter().filter(|_| stmt.span != cx.function.body.span).cloned());
    let own = flow::declared_in(&*stmt);
    hiders.retain(|local| !own.contains(local) && local.span.start < stmt.span.end);
    let mut inliner = Inliner { names, hiders, definers: IndexMap::new(), growth: 0, verdicts: HashMap::new() };
    let mut result = stmt.clone();
    let tally = rewrite_expressions(&mut result, &mut inliner, cx);
    if inliner.growth > MOST_GROWTH {
        return Err(Diagnostic::new(Code::LimitExceeded, format!("the expansions have over {MOST_GROWTH} operations"))
            .help("name fewer functions, or annotate a smaller part"));
    }
    let wanted = names.iter().map(|named| format!("`{}`", named.name)).join(" or ");
    tally.finish(
        &format!("call of {}", if names.is_empty() { "a function that this file defines" } else { &wanted }),
        cx,
    )?;
    as_blocks(&mut result);
    *stmt = result;
    Ok(())
}

/// Makes each expansion that is a whole statement a plain block.
fn as_blocks(stmt: &mut Stmt) {
    if let StmtKind::Expr(expr) = &stmt.kind
        && let ExprKind::Statements(block) = &expr.kind
        && let [items @ .., last] = block.items()
        && block.span.is_none()
        && last.kind == c::stmt(no_value()).kind
    {
        stmt.kind = StmtKind::Block(items.to_vec());
    }
    match &mut stmt.kind {
        StmtKind::Loop(looped) => as_blocks(&mut looped.body),
        _ => stmt.children_mut().into_iter().for_each(as_blocks),
    }
}

fn no_value() -> Expr {
    c::discard(c::int(0))
}

struct Inliner<'a> {
    names: &'a [Named],
    /// The caller's locals that may be in scope, and keep their names.
    hiders: IndexSet<Symbol>,
    /// The callees so far that define tags, which would hide those of a call inside their expansion.
    definers: IndexMap<Symbol, Rc<Function>>,
    growth: usize,
    verdicts: HashMap<Symbol, Result<(), String>>,
}

impl Rule for Inliner<'_> {
    fn rewrite(&mut self, call: &Expr, site: &mut Site) -> Rewritten {
        let (ExprKind::Call(_, arguments), Some(callee)) = (&call.kind, library::called_symbol(call)) else {
            return Ok(None);
        };
        let is_named = self.names.iter().any(|named| named.name == callee.name);
        let definition = site.cx.unit.definition(callee);
        let is_wanted = is_named || self.names.is_empty() && definition.is_some() && !callee.attributes.system;
        if !is_wanted || self.growth > MOST_GROWTH {
            return Ok(None);
        }
        let name = &callee.name;
        let function =
            definition.ok_or_else(|| format!("this file doesn't have the body that a call of `{name}` runs"))?;
        self.verdicts.entry(callee.clone()).or_insert_with(|| check(&function, &self.hiders, site.cx)).clone()?;
        if arguments.len() != function.parameters.len() || !function.prototyped && !arguments.is_empty() {
            return Err(format!("`{name}` has no prototype, or takes a variable number of arguments"));
        }
        let hides = |other: &&Rc<Function>| other.symbol != function.symbol && hides_tag(other, &function);
        if let Some(other) = self.definers.values().find(hides) {
            return Err(format!("`{}` defines a tag that `{name}` uses", other.symbol.name));
        }
        if copy::tags(&function.body).iter().any(|(_, is_defined)| *is_defined) {
            self.definers.insert(callee.clone(), function.clone());
        }
        self.growth += Node::Stmt(&function.body).size();
        expand(call, arguments, &function, site).map(Some)
    }

    fn relies_on_widths(&self) -> bool {
        false
    }
}

fn hides_tag(caller: &Function, callee: &Function) -> bool {
    let used = copy::tags(&Stmt::from(StmtKind::Function(Box::new(callee.clone()))));
    copy::tags(&caller.body).iter().any(|(tag, is_defined)| *is_defined && used.iter().any(|(other, _)| other == tag))
}

/// Whether the body of `function` means the same inside the caller.
fn check(function: &Function, hiders: &IndexSet<Symbol>, cx: &Context) -> Result<(), String> {
    let name = &function.symbol.name;
    check_recursion(function, cx)?;
    if flow::forbids_new_gotos(function) || flow::forbids_new_gotos(cx.function) {
        return Err(format!("`{name}` or its caller has a variable-length array, beside which tcc gets `goto` wrong"));
    }
    let declared = flow::declared_in(&function.body);
    if let Some(local) = declared.iter().find(|local| local.kind == SymbolKind::Variable(Storage::StaticLocal)) {
        return Err(format!("the `static` local `{}` of `{name}` must stay one object", local.name));
    }
    let body = Node::Stmt(&function.body);
    let is_frame_bound = |call: &Expr| {
        library::called_symbol(call).is_some_and(|callee| callee.attributes.returns_twice)
            || library::library_name(call, cx).is_some_and(|name| FRAME_BOUND.contains(&name))
    };
    let is_own_frame = |stmt: &Stmt| {
        matches!(stmt.kind, StmtKind::Function(_) | StmtKind::ComputedGoto(_))
            || stmt.pragmas.iter().any(foreign::is_parallel)
    };
    if body.any_expr(is_frame_bound) || body.any_stmt(is_own_frame) {
        return Err(format!(
            "`{name}` needs its own frame: it has `alloca`, `setjmp`, OpenMP, a nested function or a computed `goto`"
        ));
    }
    // Later clauses look for such jumps in the caller as it was written.
    if body.any_stmt(|stmt| {
        stmt.as_loop().is_some() && !flow::labels_in(stmt).is_empty() && flow::jump_into(stmt, function).is_some()
    }) {
        return Err(format!("`{name}` jumps into the middle of a loop"));
    }
    if ["target", "__target__", "optimize", "__optimize__", "naked"].iter().any(|word| function.head.has_token(word)) {
        return Err(format!("an attribute of `{name}` has it compiled in its own way"));
    }
    if cx.unit.may_set_layout() && body.find(|node| copy::defines_record(node).then_some(())).is_some() {
        return Err(format!("`{name}` defines a type, whose layout a `#pragma pack` may change in the caller"));
    }
    let whole = Stmt::from(StmtKind::Function(Box::new(function.clone())));
    let own = flow::declared_in(&whole);
    let caller = cx.function.span.start;
    for outer in Node::Stmt(&whole)
        .mentioned()
        .difference(&own)
        .filter(|outer| !matches!(outer.kind, SymbolKind::Label | SymbolKind::Undeclared))
    {
        if hiders.iter().any(|local| local.name == outer.name && local != outer) {
            return Err(format!(
                "`{name}` uses `{}`, which a local of the caller hides; put the pragma on the function",
                outer.name
            ));
        }
        if outer.span.start > cx.function.body.span.start {
            return Err(format!("`{name}` uses `{}`, which is declared after the caller", outer.name));
        }
    }
    let tags = copy::tags(&whole);
    let uses_records =
        !tags.is_empty() || body.any_expr(|part| part.ty.element().unwrap_or(&part.ty).as_record().is_some());
    let mut between = cx.unit.items().iter().filter(|item| (caller..function.span.start).contains(&item.span.start));
    let is_completed_later =
        uses_records && between.any(|item| !item.is_function && cx.unit.source().text(item.span).contains('{'));
    if is_completed_later || hides_tag(cx.function, function) {
        return Err(format!(
            "a struct or union that `{name}` uses may not be the same, or not complete, in the caller"
        ));
    }
    Ok(())
}

fn check_recursion(function: &Function, cx: &Context) -> Result<(), String> {
    let name = &function.symbol.name;
    let callees = |caller: &Function| {
        Node::Stmt(&caller.body).symbols().into_iter().filter(|symbol| symbol.kind == SymbolKind::Function)
    };
    let mut reached = IndexSet::new();
    let mut level: IndexSet<Symbol> = callees(function).collect();
    for _ in 0..DEEPEST {
        if level.contains(&function.symbol) {
            return Err(format!("`{name}` is recursive, so its expansion would never end"));
        }
        reached.extend(level.iter().cloned());
        let definitions = level.iter().filter_map(|callee| cx.unit.definition(callee));
        level = definitions.flat_map(|callee| callees(&callee)).filter(|callee| !reached.contains(callee)).collect();
    }
    level.is_empty().ok_or_else(|| format!("the calls that `{name}` makes nest more than {DEEPEST} deep"))
}

/// `({ parameters; result; body; done: result; })`
fn expand(call: &Expr, arguments: &[Expr], function: &Function, site: &Site) -> Result<Expr, String> {
    let name = &function.symbol.name;
    let mut items = Vec::new();
    for (parameter, argument) in function.parameters.iter().zip(arguments) {
        let is_copied = matches!(argument.kind, ExprKind::CompoundLiteral(..)) && argument.ty.as_record().is_some();
        if has_compound_literal(argument) && !is_copied
            || parameter.ty.as_record().is_some() && argument.ty.as_record().is_none()
        {
            return Err(format!("the argument `{argument}` can be passed to `{name}`, but can't initialize a local"));
        }
        let unwritable = || format!("the type of the parameter `{}` can't be written as a local's", parameter.name);
        items.push(parameter_declaration(function, parameter).ok_or_else(unwritable)?);
    }
    let mut result = None;
    if site.value_is_used && call.ty.kind != TypeKind::Void {
        if call.ty.as_record().is_some() && !is_assignable(&call.ty) || call.ty.is_variably_modified() {
            return Err(format!("the result of `{name}` has a `const` member, so it can't be assigned"));
        }
        let typical = c::call(c::name(&function.symbol), function.parameters.iter().map(c::name).collect());
        let variable = Symbol::local("result", call.ty.clone());
        items.push(c::declare(&type_for(&typical).expect("it is a plain call"), &variable, None));
        // clang warns of a function that only `__typeof__` names.
        items.extend((!call.ty.is_arithmetic()).then(|| c::stmt(c::discard(c::name(&function.symbol)))));
        result = Some(c::name(&variable));
    }

    items.extend(body_without_returns(function, result.as_ref()));
    items.push(c::stmt(result.unwrap_or_else(no_value)));
    let mut expansion = copy::copy(&c::block(items));
    // The arguments belong to the caller, so they go in after the callee's symbols have been replaced.
    for (declaration, argument) in expansion.children_mut().into_iter().zip(arguments) {
        if let StmtKind::Declaration(declaration) = &mut declaration.kind {
            declaration.declarators[0].initializer = Some(Initializer::Expr(argument.clone()));
        }
    }
    Ok(Expr::new(ExprKind::Statements(Box::new(expansion)), call.span))
}

fn body_without_returns(function: &Function, result: Option<&Expr>) -> Vec<Stmt> {
    let done = Symbol::label("done");
    let mut body = function.body.clone();
    let mut jumps = false;
    let last = std::iter::successors(body.items().last(), |last| match &last.kind {
        StmtKind::Labelled(_, inner) => Some(inner),
        _ => None,
    });
    let last = last.last().map(|last| last.span);
    body.edit(&mut |stmt| {
        stmt.pragmas.retain(|pragma| !pragma.ours);
        let StmtKind::Return(value) = &stmt.kind else { return true };
        let store = value.clone().map(|value| match result {
            Some(result) => c::set(result.clone(), value).at(stmt.span),
            None => c::stmt(c::discard(value)).at(stmt.span),
        });
        let jump = (Some(stmt.span) != last).then(|| Stmt::from(StmtKind::Goto(done.clone())).at(stmt.span));
        jumps |= jump.is_some();
        stmt.kind = c::sequence(store.into_iter().chain(jump).collect()).kind;
        true
    });
    body.replace(&mut |expr| {
        let is_own_name =
            |symbol: &Symbol| matches!(&*symbol.name, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__");
        expr.as_symbol().is_some_and(is_own_name).then(|| c::string(function.symbol.name.as_bytes()))
    });
    [body].into_iter().chain(jumps.then(|| c::labelled(&done, StmtKind::Empty.into()))).collect()
}
