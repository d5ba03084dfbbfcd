//! The one table of clauses: it gives parsing, aliases, suggestions, `hlo-pp explain` and the reference.

mod loops;
mod promises;
mod readers;
mod rewrites;

use super::ClauseKind;
use super::arguments::Call;
use crate::diagnostics::Skip;

/// One clause as written may stand for several: `unroll(i: 2, j: 4)`.
type Read = Result<Vec<ClauseKind>, Skip>;

pub struct Entry {
    /// The clause's name, then its aliases.
    pub names: &'static [&'static str],
    /// Each way to write it.
    pub forms: &'static [&'static str],
    pub description: &'static str,
    /// Statements to which the clause applies, given the declarations in [`EXAMPLE_SCOPE`].
    pub example: &'static str,
    pub(super) read: fn(&Call) -> Read,
}

pub struct Group {
    pub title: &'static str,
    pub introduction: &'static str,
    pub entries: &'static [Entry],
}

pub const GROUPS: &[Group] =
    &[loops::LOOPS, promises::NAMES, promises::PROMISES, rewrites::EXPRESSIONS, rewrites::RESTRUCTURING];

/// What the examples take to be declared.
pub const EXAMPLE_SCOPE: &str = "\
extern int n, m, inc, idx[100], v[100];
extern double a[100], b[100], c[100], A[100][100], B[100][100], C[100][100], *x, *y, s;
double weight(int);
static inline int twice(int k) { return k + k; }";

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|group| group.entries)
}

pub fn find(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.names.contains(&name))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    entries().flat_map(|entry| entry.names).copied()
}

impl Entry {
    pub fn forms(&self) -> String {
        self.forms.iter().map(|form| format!("`{form}`")).collect::<Vec<_>>().join(", ")
    }

    /// Its manual entry, in Markdown.
    pub fn manual(&self) -> String {
        let aliases: String = self.names[1..].iter().map(|alias| format!(" `{alias}` is an alias.")).collect();
        format!("{}\n\n{}{aliases}\n\n```c\n{}\n```\n", self.forms(), self.description, self.example)
    }
}

/// The text of `docs/clauses.md`.
pub fn reference() -> String {
    let mut page = format!(
        "# Clauses\n\n`hlo-pp explain CLAUSE` prints one entry of this page. The examples assume:\n\n\
         ```c\n{EXAMPLE_SCOPE}\n```\n\n| kind | clauses |\n|---|---|\n"
    );
    for group in GROUPS {
        let links: Vec<_> = group.entries.iter().map(|entry| format!("[`{0}`](#{0})", entry.names[0])).collect();
        page += &format!("| {} | {} |\n", group.title, links.join(", "));
    }
    for group in GROUPS {
        page += &format!("\n## {}\n\n{}\n", group.title, group.introduction);
        for entry in group.entries {
            page += &format!("\n### {}\n\n{}", entry.names[0], entry.manual());
        }
    }
    page
}
