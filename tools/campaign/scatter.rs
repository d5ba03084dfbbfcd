//! Pragmas on random statements of a program, so that regions start, end and nest where `--apply` puts none.

use crate::batch::Attempt;
use crate::dice::Dice;
use crate::programs::Program;
use crate::toolchain::filter;
use crate::{clauses, rewrites};
use hlo_pp::driver::Options;
use hlo_pp::source::Source;
use hlo_pp::syntax::{Node, TopLevel, Unit};
use std::io;
use std::ops::Range;
use std::rc::Rc;

/// Most random clauses find nothing to do, so a refused pragma draws again this often. Then it is dropped, which may
/// bring out a refusal of another one in its region.
const REDRAWS: usize = 12;
const ROUNDS: usize = 20;

#[derive(Clone)]
pub struct Placed {
    offset: usize,
    is_loop: bool,
    pub clauses: Vec<String>,
}

/// Pragmas in the order of the text, less most of those that would be refused.
pub fn pragmas(program: &Program, dice: &Dice, only: &[String]) -> Vec<Placed> {
    let rewrites = rewrites::sequences();
    let draw = |is_loop| match is_loop {
        true if dice.percent(15) => vec!["fuse".into()],
        true if dice.percent(75) => clauses::sequence(dice, 1 + dice.below(2), only),
        _ => dice.pick(&rewrites),
    };
    let mut placed: Vec<Placed> = places(program, dice)
        .into_iter()
        .map(|(offset, is_loop)| Placed { offset, is_loop, clauses: draw(is_loop) })
        .collect();
    for round in 0..ROUNDS {
        let (text, lines) = annotated(&program.text, &placed);
        let Ok(filtered) = filter(&text, &Options::default()) else { break };
        let blamed: Vec<usize> =
            filtered.refusals().filter_map(|refusal| Some(refusal.labels.first()?.0.start as usize)).collect();
        if blamed.is_empty() {
            break;
        }
        let mut lines = lines.into_iter();
        placed.retain_mut(|pragma| {
            let is_refused = lines.next().is_some_and(|line| blamed.iter().any(|at| line.contains(at)));
            if is_refused {
                pragma.clauses = draw(pragma.is_loop);
            }
            !is_refused || round < REDRAWS
        });
    }
    placed
}

/// Where some of the user's functions, declarations and statements start, and whether each is a loop.
fn places(program: &Program, dice: &Dice) -> Vec<(usize, bool)> {
    let unit = Unit::new(Rc::new(Source::new(program.text.clone().into())));
    let (density, mut places) = (dice.pick(&[5, 15, 40]), Vec::new());
    for (index, item) in unit.items().iter().enumerate().filter(|(_, item)| !item.is_system) {
        places.extend(dice.percent(density).then_some((item.span.start as usize, false)));
        if let Ok(TopLevel::Function { function, .. }) = unit.parse(index).as_deref() {
            Node::Stmt(&function.body).any_stmt(|stmt| {
                let is_loop = stmt.as_loop().is_some();
                let is_inner = !stmt.span.is_none() && stmt.span != function.body.span;
                if is_inner && dice.percent(if is_loop { density + 25 } else { density }) {
                    places.push((stmt.span.start as usize, is_loop));
                }
                false
            });
        }
    }
    places.sort();
    places
}

/// The text with the pragmas in it, and where each one is.
pub fn annotated(text: &str, placed: &[Placed]) -> (String, Vec<Range<usize>>) {
    let (mut result, mut lines, mut copied) = (String::new(), Vec::new(), 0);
    for pragma in placed {
        result += &text[copied..pragma.offset];
        let start = result.len();
        result += &format!("\n#pragma hlo {}\n", pragma.clauses.join(" "));
        lines.push(start..result.len());
        copied = pragma.offset;
    }
    (result + &text[copied..], lines)
}

pub fn check(program: &Program, placed: &[Placed]) -> Attempt<usize> {
    let clauses: Vec<String> = placed.iter().flat_map(|pragma| pragma.clauses.clone()).collect();
    program.compare(&annotated(&program.text, placed).0, &Options::default(), &clauses.join(" "))
}

/// Takes away ever shorter runs of pragmas while the program still fails.
pub fn reduce(program: &Program, mut placed: Vec<Placed>) -> io::Result<Vec<Placed>> {
    let mut length = placed.len();
    while length > 1 {
        length = length.div_ceil(2);
        for start in (0..placed.len()).step_by(length).rev() {
            let rest = [&placed[..start], &placed[placed.len().min(start + length)..]].concat();
            if check(program, &rest)?.is_err() {
                placed = rest;
            }
        }
    }
    Ok(placed)
}
