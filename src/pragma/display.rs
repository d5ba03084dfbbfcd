//! Clauses as pragma text that reads back as the same clause.

use super::*;
use crate::source::Span;
use itertools::Itertools;
use std::fmt::{self, Display};

macro_rules! clause_kinds {
    ($($variant:ident($kind:ty))*) => {$(
        impl From<$kind> for ClauseKind {
            fn from(kind: $kind) -> ClauseKind {
                ClauseKind::$variant(kind)
            }
        }
    )*};
}

clause_kinds! { Schedule(Edit) Shape(Shape) Expression(ExpressionClause) Restructure(RestructureClause) Promise(Promise) }

impl Clause {
    /// A clause that the user didn't write.
    pub fn generated(kind: impl Into<ClauseKind>) -> Clause {
        let kind = kind.into();
        Clause { name: kind.name().into(), span: Span::NONE, kind }
    }
}

impl Named {
    pub fn generated(name: &str) -> Named {
        Named { name: name.into(), span: Span::NONE }
    }
}

impl Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.kind.fmt(f)
    }
}

impl Display for ClauseKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.parts() {
            (name, arguments) if arguments.is_empty() => f.write_str(name),
            (name, arguments) => write!(f, "{name}({arguments})"),
        }
    }
}

/// A clause's name, and what stands between its parentheses.
type Parts = (&'static str, String);

impl ClauseKind {
    pub fn name(&self) -> &'static str {
        self.parts().0
    }

    fn parts(&self) -> Parts {
        match self {
            ClauseKind::Schedule(edit) => edit_parts(edit),
            ClauseKind::Shape(shape) => shape_parts(shape),
            ClauseKind::Expression(clause) => expression_parts(clause),
            ClauseKind::Restructure(clause) => restructure_parts(clause),
            ClauseKind::Promise(promise) => promise_parts(promise),
            ClauseKind::Id(name) => ("id", name.to_string()),
            ClauseKind::Only(names) => ("only", list(names)),
            ClauseKind::Auto => bare("auto"),
        }
    }
}

fn bare(name: &'static str) -> Parts {
    (name, String::new())
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().join(", ")
}

/// `j: 4`, or whichever half there is.
fn labelled(label: &On, value: Option<impl Display>) -> String {
    label.iter().map(Named::to_string).chain(value.map(|value| value.to_string())).join(": ")
}

fn edit_parts(edit: &Edit) -> Parts {
    match edit {
        Edit::Tile(sizes) => ("tile", list(sizes.iter().map(|(on, size)| labelled(on, Some(size))))),
        Edit::Coalesce(on, count) => ("coalesce", labelled(on, *count)),
        Edit::Interchange(names) => ("interchange", list(names)),
        Edit::Reverse(on) => ("reverse", list(on)),
        Edit::Fuse(on, count) => ("fuse", labelled(on, *count)),
        Edit::Distribute(on) => ("distribute", list(on)),
        Edit::UnrollAndJam(on, factor) => ("unroll_and_jam", labelled(on, Some(factor))),
        Edit::Skew(on, by) => ("skew", labelled(on, Some(by))),
        Edit::Shift(on, by) => ("shift", labelled(on, Some(by))),
        Edit::ShiftTo(on, first) => ("shift_to", labelled(on, Some(first))),
        Edit::Scale(on, factor) => ("scale", labelled(on, Some(factor))),
        Edit::Normalize(on) => ("normalize", list(on)),
        Edit::Nonsingular(on, rows) => {
            let rows = rows.iter().map(|row| format!("[{}]", row.iter().join(","))).join(",");
            ("nonsingular", labelled(on, Some(format!("[{rows}]"))))
        }
        Edit::Schedule(text) => ("schedule", format!("\"{text}\"")),
        Edit::Split(on, condition) => ("split", labelled(on, Some(condition))),
        Edit::Extend(on, lower, upper) => ("extend", labelled(on, Some(list([lower, upper])))),
        Edit::Narrow(on) => ("narrow", list(on)),
        Edit::Vectorize(on, lanes) => ("vectorize", labelled(on, *lanes)),
        Edit::Pack { array, on } => ("pack", labelled(&Some(array.clone()), on.as_ref())),
        Edit::Promote { array, on } => ("promote", labelled(array, on.as_ref())),
        Edit::Prefetch { on, array, distance } => {
            let arguments = list(array.iter().map(Named::to_string).chain([distance.to_string()]));
            ("prefetch", labelled(on, Some(arguments)))
        }
        Edit::Parallel(on) => ("parallel", list(on)),
        Edit::Idiom(on) => ("idiom", list(on)),
    }
}

fn shape_parts(shape: &Shape) -> Parts {
    match shape {
        Shape::Unroll(on, Factor::Times(factor)) => ("unroll", labelled(on, Some(factor))),
        Shape::Unroll(on, Factor::Full) => ("unroll", labelled(on, Some("full"))),
        Shape::Peel(on, count) => ("peel", labelled(on, Some(count))),
        Shape::Unswitch(on) => ("unswitch", list(on)),
        Shape::Specialize(on, condition) => ("specialize", labelled(on, Some(condition))),
        Shape::Hoist(on) => ("hoist", list(on)),
        Shape::Ivopts(on) => ("ivopts", list(on)),
    }
}

fn expression_parts(clause: &ExpressionClause) -> Parts {
    match clause {
        ExpressionClause::Kmul => bare("kmul"),
        ExpressionClause::Kdiv => bare("kdiv"),
        ExpressionClause::Divmod => bare("divmod"),
        ExpressionClause::Branchless => bare("branchless"),
        ExpressionClause::Horner(variable) => ("horner", list(variable)),
        ExpressionClause::Estrin(variable) => ("estrin", list(variable)),
        ExpressionClause::Cse => bare("cse"),
    }
}

fn restructure_parts(clause: &RestructureClause) -> Parts {
    match clause {
        RestructureClause::Canon => bare("canon"),
        RestructureClause::Flatten(arrays) => ("flatten", list(arrays)),
        RestructureClause::ToFor => bare("to_for"),
        RestructureClause::ToWhile => bare("to_while"),
        RestructureClause::ToDoWhile => bare("to_do_while"),
        RestructureClause::Combine => bare("combine"),
        RestructureClause::Decombine => bare("decombine"),
        RestructureClause::Svect(size) => ("svect", size.to_string()),
        RestructureClause::Sdevect => bare("sdevect"),
        RestructureClause::SplitDecls => bare("split_decls"),
        RestructureClause::HoistDecls => bare("hoist_decls"),
        RestructureClause::SinkDecls => bare("sink_decls"),
        RestructureClause::RemoveUnused => bare("remove_unused"),
        RestructureClause::Inline(functions) => ("inline", list(functions)),
        RestructureClause::ToNacTypes => bare("to_nac_types"),
        RestructureClause::FromNacTypes => bare("from_nac_types"),
        RestructureClause::Flow => bare("flow"),
    }
}

fn promise_parts(promise: &Promise) -> Parts {
    match promise {
        Promise::Assume(holds) => ("assume", holds.to_string()),
        Promise::NoAlias(arrays) => ("assume_noalias", list(arrays)),
        Promise::Pure(functions) => ("assume_pure", list(functions)),
        Promise::Independent(names) => ("assume_independent", list(names)),
        Promise::Reassociate => bare("reassociate"),
    }
}
