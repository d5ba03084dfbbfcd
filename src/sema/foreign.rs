//! What other tools' pragmas mean for the code under and after them.

use super::flow::{assigned_in, declared_in, modified_in};
use super::library::is_listed;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::source::Span;
use crate::syntax::lexer::{Lexer, is_layout_pragma};
use crate::syntax::*;
use indexmap::IndexSet;
use itertools::Itertools;

/// Another tool's pragma that needs the loop under it to stay a loop of the same form.
#[derive(Clone, Copy, Debug)]
pub struct Directive<'t> {
    pub pragma: &'t Pragma,
    /// How many nested loops it marks; all of them, if its count is a macro.
    pub depth: usize,
}

/// The loop directive on this statement that marks the most loops.
pub fn directive(stmt: &Stmt) -> Option<Directive<'_>> {
    let marks = stmt.pragmas.iter().filter_map(|pragma| Some(Directive { pragma, depth: marked_depth(pragma)? }));
    marks.rev().max_by_key(|directive| directive.depth)
}

/// The skip for code that this pragma keeps as it is. `why` follows the pragma's text.
pub fn refusal(pragma: &Pragma, why: &str) -> Skip {
    Diagnostic::new(Code::MarkedLoop, format!("`{pragma}` {why}")).label(pragma.span, "this directive")
}

/// The skip for a loop that this directive marks.
pub fn needs_loop(pragma: &Pragma, looped: &str) -> Skip {
    refusal(pragma, &format!("needs {looped} as it is"))
        .help("name a loop inside the marked one, or remove the directive")
}

/// Each word of a foreign pragma, with what stands in the parentheses after it.
fn pragma_words(pragma: &Pragma) -> Vec<(String, String)> {
    let mut words: Vec<(String, String)> = Vec::new();
    let (mut depth, mut in_word) = (0, false);
    for letter in String::from_utf8_lossy(&pragma.text).chars().filter(|_| !pragma.ours) {
        let is_word = depth == 0 && (letter.is_alphanumeric() || letter == '_');
        if is_word && !in_word {
            words.push(Default::default());
        }
        in_word = is_word;
        depth -= i32::from(letter == ')');
        match words.last_mut() {
            Some((word, _)) if is_word => word.push(letter),
            Some((_, argument)) if depth > 0 => argument.push(letter),
            _ => {}
        }
        depth += i32::from(letter == '(');
    }
    words
}

pub fn marks_loop(pragma: &Pragma) -> bool {
    marked_depth(pragma).is_some()
}

/// How many nested loops a loop directive marks.
pub fn marked_depth(pragma: &Pragma) -> Option<usize> {
    let words = pragma_words(pragma);
    let has = |names: &str| words.iter().skip(1).any(|(word, _)| is_listed(names, word));
    let marks_loop = match words.first()?.0.as_str() {
        "omp" => has("for simd loop taskloop distribute tile unroll") && !has("declare cancel cancellation"),
        "acc" => has("loop"),
        "GCC" => has("ivdep unroll novector"),
        "clang" => has("loop"),
        word => is_listed("unroll nounroll unroll_and_jam nounroll_and_jam ivdep simd vector novector", word),
    };
    let depths = words.iter().filter(|(_, argument)| !argument.is_empty()).map(|(word, argument)| match &**word {
        "collapse" | "ordered" => argument.trim().parse().unwrap_or(usize::MAX),
        "sizes" | "tile" => argument.split(',').count(),
        _ => 1,
    });
    marks_loop.then(|| depths.fold(1, usize::max))
}

/// Whether other threads' work becomes visible at this pragma, or it orders them.
pub fn synchronizes(pragma: &Pragma) -> bool {
    let ordering = "barrier flush critical atomic ordered taskwait taskyield task cancel cancellation scan";
    matches!(&pragma_words(pragma)[..], [(tool, _), (word, _), ..] if is_listed("omp acc", tool) && is_listed(ordering, word))
}

/// Whether it is one of OpenMP's or OpenACC's, under which a variable may be shared, private or on a device.
pub fn is_parallel(pragma: &Pragma) -> bool {
    pragma_words(pragma).first().is_some_and(|(tool, _)| is_listed("omp acc", tool))
}

/// A directive with one of these words, whose statement holds this code.
pub fn directive_around<'f>(code: Span, names: &str, function: &'f Function) -> Option<&'f Pragma> {
    let mut found = None;
    Node::Stmt(&function.body).walk(&mut |node| {
        let Node::Stmt(outer) = node else { return true };
        let holds = outer.span.contains(code);
        found = found.or(outer.pragmas.iter().find(|pragma| holds && is_directive(pragma, names)));
        holds
    });
    found
}

/// If the statement starts threads or tasks, the variables that they share and assign. A `for` loop's iterators are
/// each thread's own, or else would race.
pub fn assigned_by_threads(construct: &Stmt) -> IndexSet<Symbol> {
    if !construct.pragmas.iter().any(|pragma| is_directive(pragma, "parallel task taskloop teams target kernels")) {
        return IndexSet::new();
    }
    let (mut shared, own) = (modified_in(construct), declared_in(construct));
    Node::Stmt(construct).any_stmt(|inner| {
        let stepped = inner.as_loop().and_then(|looped| looped.step.as_ref()).map_or_default(assigned_in);
        let clauses = inner.pragmas.iter().flat_map(pragma_words);
        let lists = clauses.filter(|(word, _)| is_listed("private firstprivate lastprivate reduction linear", word));
        let private = lists.map(|(_, list)| list).join(" ");
        let is_private = |variable: &Symbol| Lexer::new(private.as_bytes()).names().contains(&&*variable.name);
        shared.retain(|variable| !stepped.contains(variable) && !is_private(variable));
        false
    });
    &shared - &own
}

/// Whether one thread reaches the loop under this directive, and the loop may use any variable in scope.
pub fn is_entered_once(pragma: &Pragma) -> bool {
    let words = pragma_words(pragma);
    let starts_threads =
        matches!(&words[..], [(tool, _), (word, _), ..] if tool == "omp" && is_listed("parallel simd", word));
    starts_threads && words.iter().all(|(word, _)| word != "default")
}

/// Whether it is an OpenMP or OpenACC directive with one of these words.
pub fn is_directive(pragma: &Pragma, names: &str) -> bool {
    is_parallel(pragma) && pragma_words(pragma).iter().any(|(word, _)| is_listed(names, word))
}

/// Whether it must come first in its block, and covers the rest of it, as `STDC FP_CONTRACT` does.
pub fn starts_block(pragma: &Pragma) -> bool {
    pragma_words(pragma).iter().take(2).any(|(word, _)| is_listed("STDC fp float_control", word))
}

/// Moves such pragmas back to the first of `items`, after new ones were put ahead of it.
pub fn lead_with_block_pragmas(items: &mut [Stmt]) {
    let Some((first, rest)) = items.split_first_mut() else { return };
    let leading = rest.iter_mut().flat_map(|item| item.pragmas.extract_if(.., |pragma| starts_block(pragma)));
    first.pragmas.splice(..0, leading);
}

pub fn sets_layout(pragma: &Pragma) -> bool {
    pragma_words(pragma).first().is_some_and(|(word, _)| is_layout_pragma(word.as_bytes()))
}
