//! `schedule("S0[i, j] -> [j, i]; S1[i] -> [i, n]")`: any affine order, statement by statement.
//!
//! Statements run in the order of their vectors, padded with zeros, and in source order where those are equal.

use super::editor::{Edited, Editor, nothing_to_do};
use super::{Band, Leaf, Level, Marks};
use crate::algebra::Poly;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::nest::LoopId;
use crate::pragma::{self, ClauseKind, Defines, Edit};
use crate::sema::Context;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

#[derive(Clone)]
pub struct Mapping {
    statement: usize,
    inputs: usize,
    /// The statement's iterators are named by [`input_name`].
    pub(super) outputs: Vec<Expr>,
}

fn input_name(position: usize) -> String {
    format!("#{position}")
}

fn malformed(cause: String) -> Skip {
    Diagnostic::new(Code::MalformedPragma, cause)
        .help("write it as `schedule(\"S0[i, j] -> [j, i]; S1[i] -> [i, n]\")`")
}

/// The variables that `code` uses, and then those of the function that are in scope there, innermost first.
fn variables_at(code: &[Stmt], function: &Function) -> Vec<Symbol> {
    let (start, mut outer) = (code[0].span.start, function.parameters.clone());
    Node::from(&function.body).walk(&mut |node| {
        let Node::Stmt(stmt) = node else { return false };
        if let StmtKind::Declaration(declaration) = &stmt.kind {
            outer.extend(
                declaration.declarators.iter().map(|own| own.symbol.clone()).filter(|_| stmt.span.end <= start),
            );
        }
        stmt.span.start < start && start < stmt.span.end
    });
    code.iter().flat_map(|stmt| Node::from(stmt).symbols()).chain(outer.into_iter().rev()).collect()
}

pub fn parse(text: &str, code: &[Stmt], cx: &Context, defines: &Defines) -> Result<Vec<Mapping>, Skip> {
    let (variables, unit) = (variables_at(code, cx.function), cx.unit);
    let body = text.split_once('{').map_or(text, |(_, rest)| rest.trim_end().trim_end_matches('}'));
    let list = |text: &str| {
        Some(
            text.trim()
                .strip_prefix('[')?
                .strip_suffix(']')?
                .split(',')
                .map(|part| part.trim().to_owned())
                .filter(|part| !part.is_empty())
                .collect_vec(),
        )
    };
    let mapping = |part: &str| {
        let shape = || {
            let (from, to) = part.split_once("->")?;
            let (name, inputs) = from.split_at(from.find('[')?);
            Some((name.trim().strip_prefix('S')?.parse().ok()?, list(inputs)?, list(to)?))
        };
        let (statement, inputs, outputs) =
            shape().ok_or_else(|| malformed(format!("`{}` is not a statement and its new position", part.trim())))?;
        let output = |text: &String| {
            let clauses = pragma::parse_option(&format!("shift({})", as_c(text)), unit, defines).unwrap_or_default();
            let Some(ClauseKind::Schedule(Edit::Shift(None, value))) = clauses.first().map(|clause| &clause.kind)
            else {
                return Err(malformed(format!("`{text}` is not an expression")));
            };
            Ok(value.replace(&mut |part| {
                let name = &part.as_symbol()?.name;
                let input = inputs
                    .iter()
                    .position(|input| **input == **name)
                    .map(|at| Symbol::fresh(&input_name(at), Type::int(), SymbolKind::Undeclared));
                input
                    .or_else(|| variables.iter().find(|variable| variable.name == *name).cloned())
                    .map(|symbol| c::name(&symbol))
            }))
        };
        Ok(Mapping { statement, inputs: inputs.len(), outputs: outputs.iter().map(output).try_collect()? })
    };
    body.split(';').filter(|part| !part.trim().is_empty()).map(mapping).collect()
}

/// isl's notation, as in `floor(i / 32)`, `i mod 4` and `2i`, as C. Division in a clause rounds down anyway.
fn as_c(text: &str) -> String {
    let text = text.replace("floor", "").replace(" mod ", " % ");
    let mut in_number = false;
    let letters = [' '].into_iter().chain(text.chars()).tuple_windows().map(|(before, letter): (char, char)| {
        let is_product = in_number && letter.is_alphabetic();
        in_number = letter.is_ascii_digit() && (in_number || !(before.is_alphanumeric() || before == '_'));
        if is_product { format!("*{letter}") } else { letter.into() }
    });
    letters.collect()
}

impl Editor<'_> {
    pub(super) fn map(&mut self, mappings: &[Mapping]) -> Edited {
        let bands = self.targets(&None)?;
        let is_in_scope = |leaf: &Leaf| self.scope.contains(self.nest.statements[leaf.statement].body.span);
        let inside = self.schedule.leaves.iter().positions(is_in_scope).collect_vec();
        let (depth, span, source) = (bands[0].depth, self.scope, self.schedule.level(&bands[0]).source);
        let (Some(&start), Some(&last)) = (inside.first(), inside.last()) else {
            return Err(nothing_to_do("the loop has no statement to map"));
        };
        let leaves = start..last + 1;
        let first = self.schedule.leaves[leaves.clone()]
            .iter()
            .filter_map(|leaf| self.nest.statements[leaf.statement].number)
            .min()
            .unwrap_or(0);
        let width = mappings.iter().map(|mapping| mapping.outputs.len()).max().unwrap_or(0);
        let mut known = Vec::new();
        for at in leaves.clone().rev() {
            let statement = &self.nest.statements[self.schedule.leaves[at].statement];
            let Some(number) = statement.number.map(|number| number - first) else {
                let skip = Diagnostic::new(Code::NothingToDo, "a statement of the model has no number to map it by")
                    .label(statement.body.span, "");
                return Err(skip.help("use named clauses on a nest with a data-dependent `if` around a loop").into());
            };
            known.push(number);
            let loops: Vec<LoopId> = statement
                .at
                .loops
                .iter()
                .copied()
                .filter(|&id| span.contains(self.nest.source_loop(id).span))
                .collect();
            let fitting = mappings.iter().find(|mapping| mapping.statement == number && mapping.inputs == loops.len());
            let mapping = fitting.ok_or_else(|| {
                malformed(format!("S{number} needs a position, as a function of its {} loops", loops.len()))
                    .label(statement.body.span, format!("S{number}"))
            })?;
            let input = |var: &crate::algebra::Var| {
                let (name, _) = self.nest.argument_loops.iter().find(|(_, own)| *own == var)?;
                let position = (0..loops.len()).find(|&position| input_name(position) == **name)?;
                let level =
                    self.schedule.leaves[at].levels.iter().rev().find(|level| level.source == loops[position])?;
                Some(level.value.clone())
            };
            let value = |output: &Expr| {
                let value = self.argument(output).value.as_ref().map(|value| value.map_vars(&input));
                value
                    .filter(|value| !self.nest.argument_loops.values().any(|var| value.mentions(var)))
                    .ok_or_else(|| self.not_affine(output))
            };
            let values: Vec<Poly> = mapping.outputs.iter().map(value).try_collect()?;
            let levels = values.into_iter().pad_using(width, |_| Poly::zero()).enumerate().map(|(index, value)| {
                let names = vec![format!("c{index}").into()];
                Level {
                    identity: 0,
                    value,
                    step: 1,
                    tile_start: None,
                    source: loops.last().copied().unwrap_or(source),
                    names,
                    span,
                    is_peeled: false,
                    is_fused: false,
                    marks: Marks::default(),
                }
            });
            self.schedule.leaves[at].levels.splice(depth.., levels.collect_vec());
        }
        if let Some(extra) = mappings.iter().find(|mapping| !known.contains(&mapping.statement)) {
            return Err(malformed(format!("the nest has no statement S{}", extra.statement)).into());
        }
        self.settle_constants(Band { leaves, depth });
        Ok(())
    }

    /// Makes a position that is constant for all the statements into their order, and any other into a loop.
    fn settle_constants(&mut self, band: Band) {
        let leaves = &mut self.schedule.leaves[band.leaves.clone()];
        if leaves[0].levels.len() == band.depth {
            return;
        }
        let constant = |leaf: &Leaf| leaf.levels[band.depth].value.as_constant();
        if leaves.iter().any(|leaf| constant(leaf).is_none()) {
            self.schedule.separate(&band);
            return self.settle_constants(Band { depth: band.depth + 1, ..band });
        }
        leaves.sort_by_key(constant);
        let lengths = leaves.chunk_by(|a, b| constant(a) == constant(b)).map(<[Leaf]>::len).collect_vec();
        leaves.iter_mut().for_each(|leaf| drop(leaf.levels.remove(band.depth)));
        lengths.into_iter().fold(band.leaves.start, |start, length| {
            self.settle_constants(Band { leaves: start..start + length, depth: band.depth });
            start + length
        });
    }
}
