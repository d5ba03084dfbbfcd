//! The table's clauses that change no code: names and promises.

use super::readers::{bare, one};
use super::{Entry, Group};
use crate::pragma::{ClauseKind, Promise};

pub const NAMES: Group = Group {
    title: "Names",
    introduction: "These say which loops and statements the other clauses act on.",
    entries: &[
        Entry {
            names: &["id"],
            forms: &["id(name)"],
            description: "Names the next loop or statement. The name serves wherever a loop's name does.",
            example: "\
#pragma hlo reverse(second)
{
    for (int i = 0; i < n; i++) a[i] += b[i];
#pragma hlo id(second)
    for (int i = 0; i < n; i++) c[i] = a[i];
}",
            read: |call| {
                let (_, [name]) = call.exactly("a name")?;
                one(ClauseKind::Id(call.name(call.unlabelled(name)?)?))
            },
        },
        Entry {
            names: &["only"],
            forms: &["only(name)", "only(S0, S2)"],
            description: "Confines the rest of its line to these statements, which may move them past the others. \
                Statements go by their `id`, or are `S0`, `S1`... in source order.",
            example: "\
#pragma hlo distribute only(S1) reverse
for (int i = 0; i < n; i++) { a[i] += b[i]; c[i] = 2 * a[i]; }",
            read: |call| one(ClauseKind::Only(call.some_names("the statements to act on")?)),
        },
    ],
};

pub const PROMISES: Group = Group {
    title: "Promises",
    introduction: "A promise is your word, and is never assumed otherwise. It covers all of its statement's pragmas, \
        inner ones too. A false promise can change what the program does.",
    entries: &[
        Entry {
            names: &["assume"],
            forms: &["assume(n > 0 && n % 4 == 0)"],
            description: "The condition holds on entry.",
            example: "#pragma hlo assume(n % 4 == 0) unroll(4)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| {
                let (_, [holds]) = call.exactly("a condition")?;
                one(Promise::Assume(call.expr(call.unlabelled(holds)?)?.clone()))
            },
        },
        Entry {
            names: &["assume_noalias"],
            forms: &["assume_noalias", "assume_noalias(A, B)"],
            description: "Distinct arrays, and distinct rows of a `T **`, don't overlap, so no run-time check is \
                needed for them. Two pointers that the function makes from one, or loads from what may be one slot, \
                are not distinct arrays, and are still tested.",
            example: "#pragma hlo assume_noalias(x, y) reverse\nfor (int i = 0; i < n; i++) y[i] += x[i];",
            read: |call| one(Promise::NoAlias(call.arrays()?)),
        },
        Entry {
            names: &["assume_pure"],
            forms: &["assume_pure(f)", "assume_pure(f, g)"],
            description: "The function has no side effects, and reads nothing that the nest writes.",
            example: "#pragma hlo assume_pure(weight) reverse\nfor (int i = 0; i < n; i++) a[i] = weight(i);",
            read: |call| one(Promise::Pure(call.arrays()?)),
        },
        Entry {
            names: &["assume_independent"],
            forms: &["assume_independent", "assume_independent(A)"],
            description: "Dependences through arrays, pointers and calls may be ignored: all of them, or those \
                through the names given. Dependences through named scalars and volatiles still count.",
            example: "#pragma hlo assume_independent(a) reverse\nfor (int i = 0; i < n; i++) a[idx[i]] += b[i];",
            read: |call| one(Promise::Independent(call.arrays()?)),
        },
        Entry {
            names: &["reassociate"],
            forms: &["reassociate"],
            description: "Floating-point reductions may be reordered, which can change their last bits.",
            example: "#pragma hlo reassociate vectorize(8)\nfor (int i = 0; i < n; i++) s += a[i] * b[i];",
            read: |call| bare(call, Promise::Reassociate),
        },
    ],
};
