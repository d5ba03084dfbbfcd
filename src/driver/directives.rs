//! The last check of a region: other tools' pragmas must mean in the new code what they meant in the old.

use crate::diagnostics::Skip;
use crate::sema::{flow, foreign};
use crate::source::Span;
use crate::syntax::*;
use std::collections::HashSet;

pub fn require_same_meaning(old: &Stmt, new: &Stmt, function: &Function) -> Result<(), Skip> {
    let refusal = |pragma, why| Err(foreign::refusal(pragma, why));
    if let Some(pragma) = foreign::directive_around(span_of(old.items()), "atomic", function) {
        return refusal(pragma, "needs the statements of its block as they are");
    }
    let pragmas = pragmas_in(old);
    if pragmas.is_empty() {
        return Ok(());
    }
    if let Some(pragma) = out_of_lead(new) {
        return refusal(pragma, "would no longer start its block");
    }
    if let Some(pragma) = reshaped(old, new) {
        return refusal(pragma, "needs the statements of its block as they are");
    }
    if let Some(pragma) = naming_lost_local(old, new) {
        return refusal(pragma, "names a variable that the new code doesn't have");
    }
    if let Some(pragma) = pragmas.into_iter().find(|pragma| foreign::sets_layout(pragma))
        && !layouts(new).is_subset(&layouts(old))
    {
        return refusal(pragma, "would cover other types than it does now");
    }
    Ok(())
}

/// The loops that a directive further out marks, as `collapse` does, must keep their headers and their nesting.
pub fn require_same_headers(old: &Stmt, new: &Stmt, function: &Function) -> Result<(), Skip> {
    fn without_braces(stmt: &Stmt) -> &Stmt {
        if let (StmtKind::Block(_), [only]) = (&stmt.kind, stmt.items()) { without_braces(only) } else { stmt }
    }
    let (old, new) = (without_braces(old), without_braces(new).as_loop());
    let Some(before) = old.as_loop() else { return Ok(()) };
    let Err(skip) = super::loops::require_unmarked_from_above(old, function) else { return Ok(()) };
    let header = |own: &Loop| (own.form, own.init.clone(), own.condition.clone(), own.step.clone());
    let after = new.filter(|after| header(after) == header(before)).ok_or(skip)?;
    require_same_headers(&before.body, &after.body, function)
}

fn own_pragmas(stmt: &Stmt) -> impl Iterator<Item = &Pragma> {
    stmt.pragmas.iter().filter(|pragma| !pragma.ours)
}

fn statements(code: &Stmt) -> Vec<&Stmt> {
    let mut all = Vec::new();
    Node::Stmt(code).walk(&mut |node| {
        all.extend(if let Node::Stmt(stmt) = node { Some(stmt) } else { None });
        true
    });
    all
}

fn pragmas_in(code: &Stmt) -> Vec<&Pragma> {
    statements(code).into_iter().flat_map(own_pragmas).collect()
}

fn out_of_lead(code: &Stmt) -> Option<&Pragma> {
    let later = statements(code)
        .into_iter()
        .flat_map(|stmt| stmt.children().into_iter().skip(usize::from(matches!(stmt.kind, StmtKind::Block(_)))));
    later.flat_map(own_pragmas).find(|pragma| foreign::starts_block(pragma))
}

#[derive(PartialEq, Eq, Hash)]
struct ItemForm {
    declares: bool,
    starts_part: bool,
}

/// If OpenMP prescribes the block's form, the directive that does so, and the form.
fn form_of(block: &Stmt) -> Option<(&Pragma, Vec<ItemForm>)> {
    let StmtKind::Block(items) = &block.kind else { return None };
    let divider = |item| own_pragmas(item).find(|pragma| foreign::is_directive(pragma, "section scan"));
    let above = own_pragmas(block).find(|pragma| foreign::is_directive(pragma, "sections atomic"));
    let cause = above.or_else(|| items.iter().find_map(divider))?;
    let declares = |item: &Stmt| matches!(item.kind, StmtKind::Declaration(_));
    let form = items.iter().map(|item| ItemForm { declares: declares(item), starts_part: divider(item).is_some() });
    Some((cause, form.collect()))
}

fn reshaped<'t>(old: &'t Stmt, new: &'t Stmt) -> Option<&'t Pragma> {
    // A copy of a pragma may name other symbols, so its place stands for it.
    let forms =
        |code| statements(code).into_iter().filter_map(form_of).map(|(cause, form)| (cause, (cause.span, form)));
    let known: HashSet<_> = forms(old).map(|(_, form)| form).collect();
    forms(new).find(|(_, form)| !known.contains(form)).map(|(cause, _)| cause)
}

fn naming_lost_local<'t>(old: &Stmt, new: &'t Stmt) -> Option<&'t Pragma> {
    let lost = &flow::declared_in(old) - &flow::declared_in(new);
    pragmas_in(new).into_iter().find(|pragma| pragma.symbols.iter().any(|symbol| lost.contains(symbol)))
}

/// The place of each struct's definition, and `None` for the end of the code, with the layout pragmas in force.
fn layouts(code: &Stmt) -> HashSet<(Option<Span>, Vec<&[u8]>)> {
    let (mut found, mut in_force, mut at) = (HashSet::new(), Vec::<&[u8]>::new(), Span::NONE);
    let has = |text: &[u8], word: &[u8]| memchr::memmem::find(text, word).is_some();
    Node::Stmt(code).walk(&mut |node| {
        if let Node::Stmt(stmt) = node {
            at = stmt.span;
            for pragma in own_pragmas(stmt).filter(|pragma| foreign::sets_layout(pragma)) {
                match in_force.iter().rposition(|text| has(text, b"push")).filter(|_| has(&pragma.text, b"pop")) {
                    Some(pushed) => in_force.truncate(pushed),
                    None => in_force.push(&pragma.text),
                }
            }
        }
        if copy::defines_record(node) {
            found.insert((Some(at), in_force.clone()));
        }
        true
    });
    found.insert((None, in_force));
    found
}
