//! What there is to choose: each `?`, `?{a, b}` and `auto` in the input's pragmas.

use crate::pragma::{ClauseKind, Edit, Factor, Shape};
use crate::source::directive::{self, Directive, quoted_length, split_word};
use crate::source::{Source, Span};
use crate::syntax::lexer::our_clauses;
use itertools::Itertools;
use std::cell::LazyCell;

/// The most of `auto`'s plans that are tried in its place.
const MAX_PLANS: usize = 12;

/// Gives at most so many of `auto`'s plans for the pragma around a span, the most promising first.
type Plans<'p> = &'p dyn Fn(Span, usize) -> Vec<Vec<ClauseKind>>;

/// For each knob, the index of its choice.
pub type Point = Vec<usize>;

pub struct Space {
    pub pragmas: Vec<Line>,
    pub knobs: Vec<Knob>,
}

/// One of our pragmas in the input.
pub struct Line {
    pub whole: Span,
    pub clauses: Span,
    /// Finds it again in another build's input.
    pub key: String,
}

pub struct Knob {
    /// The text that a choice replaces.
    pub span: Span,
    pub choices: Vec<String>,
    pub start: usize,
    /// Whether neighbouring choices behave alike, as sizes do.
    pub is_ordered: bool,
}

pub fn lines(source: &Source) -> Vec<Line> {
    let bytes = source.bytes();
    let ours = directive::lines(bytes).into_iter().filter_map(|line| {
        let Directive::Pragma(text) = Directive::read(&bytes[line.clone()]) else { return None };
        let clauses = our_clauses(text)?;
        let end = line.start + bytes[line.clone()].trim_ascii_end().len();
        let clauses = Span::new(end - clauses.len(), end);
        let location = source.locate(clauses.start);
        let name = location.file.rsplit(|&byte| byte == b'/').next().unwrap_or_default().escape_ascii();
        let key = format!("{name}:{}:{}", location.line, source.text(clauses).split_whitespace().join(""));
        Some(Line { whole: Span::new(line.start, line.end), clauses, key })
    });
    ours.collect()
}

impl Space {
    /// `extras` may stand for an `auto` too.
    pub fn new(source: &Source, plans: Plans, extras: &[String]) -> Space {
        // A header that is included twice has its choices made once.
        let lines = lines(source).into_iter().unique_by(|line| line.key.clone());
        let (mut pragmas, mut knobs) = (Vec::new(), Vec::new());
        for line in lines {
            let found = knobs_in(source.bytes(), line.clauses, plans, extras);
            if !found.is_empty() {
                pragmas.push(line);
                knobs.extend(found);
            }
        }
        Space { pragmas, knobs }
    }

    pub fn start(&self) -> Point {
        self.knobs.iter().map(|knob| knob.start).collect()
    }

    /// Each knob's text in the input, and what replaces it at this point.
    pub fn edits<'a>(&'a self, point: &'a Point) -> impl Iterator<Item = (Span, &'a str)> {
        self.knobs.iter().zip(point).map(|(knob, &choice)| (knob.span, knob.choices[choice].as_str()))
    }

    pub fn clauses_at(&self, point: &Point, line: &Line, source: &Source) -> String {
        let (mut text, mut from) = (String::new(), line.clauses.start);
        for (span, choice) in self.edits(point).filter(|(span, _)| line.clauses.contains(*span)) {
            text += &(source.text(Span { start: from, end: span.start }) + choice);
            from = span.end;
        }
        (text + &source.text(Span { start: from, end: line.clauses.end })).trim().into()
    }
}

fn knobs_in(bytes: &[u8], clauses: Span, plans: Plans, extras: &[String]) -> Vec<Knob> {
    let (mut knobs, mut at, mut depth) = (Vec::new(), clauses.start as usize, 0);
    let (mut clause, mut loop_name) = (&b""[..], &b""[..]);
    let model = LazyCell::new(|| plans(clauses, 1).concat());
    while let rest @ [first, after @ ..] = &bytes[at..clauses.end as usize] {
        let (word, after_blanks) = (split_word(rest).0, after.trim_ascii_start());
        let mut length = word.len().max(1);
        match (first, after_blanks.first()) {
            (b'(', _) => depth += 1,
            (b')', _) => depth -= 1,
            (b'"', _) => length += quoted_length(after, b'"'),
            (b'?', Some(b'{')) => {
                if let Some(close) = memchr::memchr(b'}', after_blanks) {
                    length = rest.len() - after_blanks.len() + close + 1;
                    knobs.push(listed(Span::new(at, at + length), choices(&after_blanks[1..close])));
                }
            }
            // Anything else makes it the `?` of a conditional.
            (b'?', Some(b',' | b')')) => {
                knobs.push(size(Span::new(at, at + 1), clause, planned_size(&model, clause, loop_name)));
            }
            (b',', _) => loop_name = b"",
            _ if depth == 0 && word == b"auto" => {
                let span = Span::new(at, at + length);
                let own = plans(span, MAX_PLANS)
                    .into_iter()
                    .map(|plan| plan.iter().join(" "))
                    .pad_using(1, |_| "auto".into());
                knobs.push(listed(span, own.chain(extras.iter().cloned()).collect()));
            }
            _ if depth == 0 && !word.is_empty() => (clause, loop_name) = (word, b""),
            _ if !word.is_empty() => loop_name = word,
            _ => {}
        }
        at += length;
    }
    knobs
}

/// Splits at the commas that no bracket encloses.
fn choices(list: &[u8]) -> Vec<String> {
    let mut depth = 0;
    let parts = list.split(|byte| {
        depth += i32::from(b"([".contains(byte)) - i32::from(b")]".contains(byte));
        depth == 0 && *byte == b','
    });
    parts.map(|part| String::from_utf8_lossy(part).trim().into()).unique().collect()
}

fn listed(span: Span, choices: Vec<String>) -> Knob {
    Knob { span, choices, start: 0, is_ordered: false }
}

/// The size that a plan gives this clause, for the loop of this name if there is one.
fn planned_size(plan: &[ClauseKind], clause: &[u8], loop_name: &[u8]) -> Option<u32> {
    let sizes = |kind: &ClauseKind| match kind {
        ClauseKind::Schedule(Edit::Tile(sizes)) => sizes.clone(),
        ClauseKind::Schedule(Edit::UnrollAndJam(on, size) | Edit::Vectorize(on, Some(size)))
        | ClauseKind::Shape(Shape::Unroll(on, Factor::Times(size))) => vec![(on.clone(), *size)],
        _ => Vec::new(),
    };
    let mut own = plan.iter().filter(|kind| kind.name().as_bytes() == clause).flat_map(sizes);
    let is_any = loop_name.is_empty() && clause != b"tile";
    own.find(|(on, _)| is_any || on.as_ref().is_some_and(|on| on.name.as_bytes() == loop_name)).map(|(_, size)| size)
}

fn size(span: Span, clause: &[u8], planned: Option<u32>) -> Knob {
    let (usual, start): (&[u32], _) = match clause {
        b"tile" | b"stripmine" => (&[2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024], 96),
        b"vectorize" => (&[2, 4, 8, 12, 16, 24, 32, 48, 64, 128], 16),
        b"prefetch" => (&[2, 4, 8, 16, 32, 64, 128, 256, 512], 16),
        _ => (&[1, 2, 3, 4, 6, 8, 12, 16], 4),
    };
    let start = planned.unwrap_or(start);
    let sizes = usual.iter().copied().chain([start]).sorted().dedup().collect_vec();
    let choices = sizes.iter().map(u32::to_string).collect();
    Knob { span, choices, start: sizes.partition_point(|&size| size < start), is_ordered: true }
}
