//! Every diagnostic code. Its comment is its long form, for `hlo-pp explain` and the manual.

use super::Severity;

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident $name:literal $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }

            pub fn explanation(self) -> String {
                let lines: &[&str] = match self { $(Code::$variant => &[$($doc),+],)* };
                lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
            }
        }
    };
}

codes! {
    // The input and the pragma line.

    /// A function or a declaration is not C that hlo-pp can read, so its pragmas are skipped and its text passes through
    /// unchanged. Check that the input was preprocessed (`cc -E`), and that the compiler accepts it.
    SyntaxError "syntax-error" Warning,
    /// The command line is wrong. `hlo-pp --help` lists the options.
    BadOption "bad-option" Error,
    /// A file could not be read or written, or a program could not be run. The message has the system's reason.
    Io "io" Error,
    /// The filter reads the preprocessor's output, and this input still has directives such as `#include`.
    /// Run `cc -E x.c | hlo-pp | cc -x cpp-output -c -o x.o -`, or let `hlo-pp cc cc -c x.c` do all three steps.
    NotPreprocessed "not-preprocessed" Error,
    /// hlo-pp itself failed, which is a bug. Please report it with the preprocessed input. Removing the pragma that
    /// sets it off lets the build go on.
    InternalError "internal-error" Error,
    /// The pragma isn't a list of clauses, or a clause's arguments have the wrong form. A clause is a name, with its
    /// arguments, if any, in parentheses: `tile(i: 32, j: 64) reverse`. `hlo-pp explain CLAUSE` shows a clause's forms.
    MalformedPragma "malformed-pragma" Error,
    /// No clause has this name. `hlo-pp explain` lists them all.
    UnknownClause "unknown-clause" Error,
    /// A size must be a positive integer constant expression within the clause's limit; a `peel` count may be negative.
    /// It may use enumerators and macros. gcc and clang don't expand macros in our pragmas, so the filter must be told
    /// of them: build with `hlo-pp cc`, preprocess with `cc -E -dD`, or pass `-D NAME=VALUE` to the filter.
    /// A `?` is a size that only `hlo-pp tune` fills in.
    BadSize "bad-size" Error,
    /// The matrix of `nonsingular` has determinant 0, so it would give different iterations the same number.
    /// Its rows must be linearly independent.
    SingularMatrix "singular-matrix" Error,
    /// `hlo-pp tune` found nothing to compare. The program must build through hlo-pp and run with no pragmas, and at
    /// least one variant must be applied, run and print the same. The progress lines say why each was rejected. If
    /// floating-point output differs, build with `-ffp-contract=off`, or print fewer digits.
    NoVariant "no-variant" Error,
    /// A clause names a loop or a statement that the nest doesn't have at that point. Loops are named by their
    /// iterator or by `id(name)`; `tile` adds `i_tile`, and a fused or coalesced loop keeps the first one's name.
    UnknownLoop "unknown-loop" Error,

    // Any clause.

    /// The clause found nothing to act on, such as `interchange` on a single loop or `kdiv` on code with no division.
    /// No request is ignored silently, so this is a skip: remove the clause, or move it to the code that it is meant for.
    NothingToDo "nothing-to-do" Warning,
    /// The request is past one of the limits on depth, code growth or analysis work that the manual lists.
    /// Use smaller factors, or annotate a smaller part of the nest.
    LimitExceeded "limit-exceeded" Warning,
    /// The clauses were applied. Shown under `--remarks`, with what the run-time check tests, if there is one.
    Applied "applied" Remark,
    /// What a clause chose where it had a choice, such as the induction variables of `ivopts`. Shown under `--remarks`.
    Choice "choice" Remark,
    /// `auto` left a nest as written: no legal plan is estimated to be clearly faster than what the C compiler makes of
    /// it. A promise such as `reassociate` may allow more, and `hlo-pp tune` measures instead. Shown under `--remarks`.
    NoGain "no-gain" Remark,

    // Loops as they stand.

    /// A `goto`, a `case` label or a label's address leads into the loop from outside, so the loop can start in the
    /// middle of its body. Move the label out of the loop.
    JumpIntoNest "jump-into-nest" Warning,
    /// The clause copies code that declares a `static` local. All the copies must share one object, so its declaration
    /// moves ahead of them, and this one can't: it depends on something in the loop. Declare it before the loop.
    UnsharedStatic "unshared-static" Warning,
    /// The loop's condition or step holds a `break`, a `continue` or an array literal, which would mean something else
    /// if the clause copied it out of the header. Move it into the body.
    TiedToHeader "tied-to-header" Warning,
    /// Another tool's pragma would no longer be valid, or mean the same, after the clause. Mostly it is an OpenMP or
    /// OpenACC directive that marks the loop. Loops inside the marked one can be transformed freely: name one of them.
    MarkedLoop "marked-loop" Warning,
    /// `specialize` tests its condition once, before the loop. This one has a side effect, or names something that
    /// exists only inside the loop. To treat some iterations apart, use `split` or `peel`.
    UnusableCondition "unusable-condition" Warning,

    // Expression and restructuring clauses.

    /// The clause found code of the kind that it rewrites, but each such site has to stay as it is, for the reason
    /// given. A clause counts as applied once it rewrites one site.
    NoValidSite "no-valid-site" Warning,
    /// The clause was applied elsewhere, but this site stays as written, for the reason given. Shown under `--remarks`.
    SiteLeft "site-left" Remark,

    // The model and its legality check.

    /// The clause needs the loop's iterations to be known on entry, and they aren't: the loop can leave early, or its
    /// body may change its bound or its iterator. `unroll`, `peel`, `unswitch` and `hoist` work on any loop.
    NotCounted "not-counted" Warning,
    /// Two iterations touch the same place, at least one of them writes it, and the new order would run them the other
    /// way round or at the same time. The message shows the first such pair. A suggested pragma has passed the same
    /// check. Floating-point sums, products, minima and maxima may be reordered under `reassociate`.
    ReversedDependence "reversed-dependence" Warning,
    /// Two accesses whose order would change may touch the same place, and neither the subscripts nor a check on entry
    /// can rule it out: a subscript depends on data, or a pointer's origin is unknown. If you know that they don't,
    /// declare the pointers `restrict`, or promise `assume_noalias` or `assume_independent`.
    MayOverlap "may-overlap" Warning,
    /// Volatile accesses, calls with side effects, and library calls that can set `errno` to different values keep their
    /// order, and nothing that may trap moves ahead of a call that may not return. `assume_pure(f)` promises that a
    /// function has no effects; a function defined in the same file is analysed and needs no promise.
    OrderedEffects "ordered-effects" Warning,
    /// `pack` or `promote` can't keep a copy of the array: another access may touch the same elements, the loop may not
    /// touch them at all, or a subscript depends on data.
    NoPrivateCopy "no-private-copy" Warning,
    /// Part of a vectorised statement runs one lane at a time, since GNU vectors have no safe operation for it.
    /// The result is the same, but slower. Shown under `--remarks`.
    LaneByLane "lane-by-lane" Remark,
}
