//! The table's loop clauses.

use super::readers::*;
use super::{Entry, Group};
use crate::pragma::arguments::MAX_COPIES;
use crate::pragma::{ClauseKind, Edit, Shape};

pub const LOOPS: Group = Group {
    title: "Loop clauses",
    introduction: "A loop goes by its iterator's name: `unroll(j: 4)`, `reverse(j)`. With no name, a clause acts on \
        the outermost loops of the result so far; `vectorize`, `promote` and `prefetch` act on the \
        innermost. Sizes are positive integer constant expressions, and may use enumerators and macros. A \
        count of copies or lanes is at most 4096.",
    entries: &[
        Entry {
            names: &["unroll"],
            forms: &["unroll", "unroll(4)", "unroll(full)", "unroll(j: 4)", "unroll(i: 2, j: 4)"],
            description: "Repeats the body, 8 times by default, and handles the iterations left over. It takes any \
                loop, counted or not; `full` needs a constant bound on the count. Labels are renamed, and \
                a `static` local stays one object.",
            example: "#pragma hlo unroll(4)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: unroll,
        },
        Entry {
            names: &["tile", "stripmine"],
            forms: &["tile", "tile(8)", "tile(32, 64)", "tile(i: 96, k: 256)"],
            description: "Cuts loops into tiles, with one size per loop, in iterations, outermost first. Bare \
                `tile` cuts the outermost loop by 8. The loop over the tiles of `i` is `i_tile` (tiling \
                again makes `i_tile2`), and `i` is the loop inside a tile. Tile loops go outside all the \
                loops named, in nest order. Tiles start at the first iteration in a rectangular nest, and \
                at a fixed origin otherwise.",
            example: "\
#pragma hlo tile(32, 32)
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) B[j][i] = A[i][j];",
            read: tile,
        },
        Entry {
            names: &["coalesce"],
            forms: &["coalesce", "coalesce(2)", "coalesce(i: 2)"],
            description: "Makes one loop of all the perfectly nested loops, or of that many. It keeps the first \
                one's name.",
            example: "\
#pragma hlo coalesce
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) B[j][i] = A[i][j];",
            read: |call| merging(call, Edit::Coalesce),
        },
        Entry {
            names: &["interchange", "permute"],
            forms: &["interchange", "interchange(k, i, j)"],
            description: "Swaps the outer two loops, or puts the named loops in this order in the places that they \
                hold. The others stay put.",
            example: "\
#pragma hlo interchange(k, j)
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];",
            read: interchange,
        },
        Entry {
            names: &["reverse"],
            forms: &["reverse", "reverse(j)"],
            description: "Runs the loop backwards.",
            example: "#pragma hlo reverse\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| per_loop(call, Edit::Reverse),
        },
        Entry {
            names: &["fuse"],
            forms: &["fuse", "fuse(3)", "fuse(j)", "fuse(j: 3)"],
            description: "Merges this loop with the next one, or that many loops in all; on a block, all its loops. \
                Iterations are aligned by iterator value, and the bounds may differ. The result keeps the \
                first loop's name.",
            example: "\
#pragma hlo fuse
for (int i = 0; i < n; i++) a[i] += b[i];
for (int i = 0; i < n; i++) c[i] = 2 * a[i];",
            read: |call| merging(call, Edit::Fuse),
        },
        Entry {
            names: &["distribute"],
            forms: &["distribute", "distribute(j)"],
            description: "Splits the loop into as many loops as its dependences allow, in source order where \
                possible.",
            example: "#pragma hlo distribute\nfor (int i = 0; i < n; i++) { a[i] += b[i]; c[i] = 2 * a[i]; }",
            read: |call| per_loop(call, Edit::Distribute),
        },
        Entry {
            names: &["unroll_and_jam"],
            forms: &["unroll_and_jam", "unroll_and_jam(4)", "unroll_and_jam(i: 8)"],
            description: "Unrolls an outer loop, 4 times by default, and merges the copies of its inner loops.",
            example: "\
#pragma hlo unroll_and_jam(4)
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i] += A[i][j] * b[j];",
            read: |call| sized(call, MAX_COPIES, |on, size| Edit::UnrollAndJam(on, size.unwrap_or(DEFAULT_JAM))),
        },
        Entry {
            names: &["skew"],
            forms: &["skew(j: i)", "skew(j: 2*t + i)"],
            description: "Renumbers `j` as `j` plus the expression, which is affine in the other loops. It is the \
                usual way to make `interchange` or `tile` legal on a stencil.",
            example: "\
#pragma hlo skew(j: i) interchange
for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++) A[i][j] = A[i - 1][j + 1];",
            read: |call| renumbering(call, "a loop and what to add to it", Edit::Skew),
        },
        Entry {
            names: &["shift", "bump"],
            forms: &["shift(4)", "shift(j: -1)"],
            description: "Renumbers the iterations: new = old + the amount, which may use variables. It lines up \
                two loops for `fuse`.",
            example: "#pragma hlo shift(4)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| renumbering(call, "an amount", Edit::Shift),
        },
        Entry {
            names: &["shift_to"],
            forms: &["shift_to(0)", "shift_to(j: 1)"],
            description: "Renumbers the iterations so that the first has this number.",
            example: "#pragma hlo shift_to(1)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| renumbering(call, "the first iteration's number", Edit::ShiftTo),
        },
        Entry {
            names: &["scale"],
            forms: &["scale(4)", "scale(j: 2)"],
            description: "Renumbers the iterations: new = the factor times old.",
            example: "#pragma hlo scale(4)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: scale,
        },
        Entry {
            names: &["normalize"],
            forms: &["normalize", "normalize(j)"],
            description: "Renumbers the iterations from 0, with step 1.",
            example: "#pragma hlo normalize\nfor (int i = 3; i < n; i += 2) a[i] += b[i];",
            read: |call| per_loop(call, Edit::Normalize),
        },
        Entry {
            names: &["nonsingular"],
            forms: &["nonsingular([[0,1],[1,0]])", "nonsingular(j: [[1,0,0],[1,1,2]])"],
            description: "Renumbers n nested loops by an invertible integer matrix: new = M * old. An extra last \
                column shifts.",
            example: "\
#pragma hlo nonsingular([[1,1],[1,0]])
for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++) A[i][j] = A[i - 1][j + 1];",
            read: nonsingular,
        },
        Entry {
            names: &["schedule"],
            forms: &["schedule(\"S0[i,j] -> [j,i]; S1[i] -> [i,n]\")"],
            description: "Gives each statement an affine schedule. Statements are `S0`, `S1`... in source order, \
                and the new loops are `c0`, `c1`...",
            example: "\
#pragma hlo schedule(\"S0[i,j] -> [j,i]\")
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) B[j][i] = A[i][j];",
            read: schedule,
        },
        Entry {
            names: &["split"],
            forms: &["split(i < 5)", "split(j: j == i)"],
            description: "Makes separate loops for the iterations where the condition holds and those where it \
                doesn't, in the original order.",
            example: "#pragma hlo split(i < m)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| with_expr(call, "a condition", Edit::Split),
        },
        Entry {
            names: &["peel"],
            forms: &["peel", "peel(2)", "peel(-1)", "peel(j: -1)"],
            description: "Takes the first iterations out of the loop, one by default; with a negative count, the \
                last ones.",
            example: "#pragma hlo peel(2)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: peel,
        },
        Entry {
            names: &["extend"],
            forms: &["extend(0, n)", "extend(j: 0, n)"],
            description: "Widens the loop's range to cover [lower, upper) too, with the body under a guard. The new loop steps \
                by 1, so a long step leaves many idle iterations.",
            example: "#pragma hlo extend(0, 100)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: extend,
        },
        Entry {
            names: &["narrow"],
            forms: &["narrow", "narrow(j)"],
            description: "Folds a guard on the iterator into the loop's bounds.",
            example: "#pragma hlo narrow\nfor (int i = 0; i < n; i++)\n    if (i >= m) a[i] += b[i];",
            read: |call| per_loop(call, Edit::Narrow),
        },
        Entry {
            names: &["unswitch"],
            forms: &["unswitch", "unswitch(j)"],
            description: "Moves invariant conditions out of the loop, with a copy of the loop for each outcome.",
            example: "\
#pragma hlo unswitch
for (int i = 0; i < n; i++)
    if (m > 0) a[i] += b[i]; else a[i] = 0;",
            read: |call| per_loop(call, Shape::Unswitch),
        },
        Entry {
            names: &["specialize"],
            forms: &["specialize(inc == 1)", "specialize(j: m == 4)"],
            description: "Adds a copy of the nest for when the condition holds, simplified by it. Later clauses act \
                on that copy.",
            example: "#pragma hlo specialize(inc == 1)\nfor (int i = 0; i < n; i++) a[i * inc] += b[i];",
            read: |call| with_expr(call, "a condition", Shape::Specialize),
        },
        Entry {
            names: &["vectorize"],
            forms: &["vectorize", "vectorize(8)", "vectorize(j)", "vectorize(j: 24)"],
            description: "Runs iterations of an inner or outer loop as explicit SIMD lanes; by default, of the \
                innermost loop, as many as fill the widest vectors. Lanes are logical: they are split into \
                as many of the target's vectors as they fill, with no target flag. The count is never \
                reduced, though single operations may stay scalar. The output is still right under a \
                compiler with no GNU vectors.",
            example: "#pragma hlo vectorize(i: 8)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| sized(call, MAX_COPIES, Edit::Vectorize),
        },
        Entry {
            names: &["pack"],
            forms: &["pack(B: k_tile)", "pack(B)"],
            description: "Copies what each iteration of that loop touches of the array into a contiguous buffer, in \
                the order of use, and back if it is written.",
            example: "\
#pragma hlo tile(j: 8, k: 32) pack(B: k_tile)
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];",
            read: pack,
        },
        Entry {
            names: &["promote"],
            forms: &["promote", "promote(C)", "promote(k)", "promote(C: k)"],
            description: "Keeps array elements that don't vary in the loop, the innermost by default, in scalars or \
                vectors across it.",
            example: "\
#pragma hlo promote
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i] += A[i][j] * b[j];",
            read: promote,
        },
        Entry {
            names: &["prefetch"],
            forms: &["prefetch", "prefetch(A)", "prefetch(A, 16)", "prefetch(j: A, 16)"],
            description: "Prefetches the array's accesses, or every array's, that many iterations ahead: 16 by \
                default, in the innermost loop.",
            example: "#pragma hlo prefetch(b, 16)\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: prefetch,
        },
        Entry {
            names: &["parallel"],
            forms: &["parallel", "parallel(i)"],
            description: "Proves that the loop's iterations are independent, and emits the OpenMP directive for it. \
                Compile with `-fopenmp` to get threads. The caller still sees `errno`.",
            example: "\
#pragma hlo parallel
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i] += A[i][j] * b[j];",
            read: |call| per_loop(call, Edit::Parallel),
        },
        Entry {
            names: &["hoist"],
            forms: &["hoist", "hoist(j)"],
            description: "Moves invariant expressions out of the loop and the loops in it.",
            example: "#pragma hlo hoist\nfor (int i = 0; i < n; i++) a[i] += s * s;",
            read: |call| per_loop(call, Shape::Hoist),
        },
        Entry {
            names: &["ivopts"],
            forms: &["ivopts", "ivopts(j)"],
            description: "Chooses induction variables by cost and register pressure, and rewrites addresses and the \
                exit test, in inner loops too.",
            example: "#pragma hlo ivopts\nfor (int i = 0; i < n; i++) a[3 * i] += b[3 * i];",
            read: |call| per_loop(call, Shape::Ivopts),
        },
        Entry {
            names: &["idiom"],
            forms: &["idiom", "idiom(j)"],
            description: "Replaces a nest that copies or fills by `memcpy`, `memmove` or `memset`; with \
                `reassociate`, a matrix multiply by `cblas_sgemm` or `cblas_dgemm`, which you then link (`-lopenblas`). It never does so inside that function \
                itself.",
            example: "#pragma hlo idiom\nfor (int i = 0; i < n; i++) a[i] = b[i];",
            read: |call| per_loop(call, Edit::Idiom),
        },
        Entry {
            names: &["auto"],
            forms: &["auto"],
            description: "Chooses the clauses for this nest, block or function. `--remarks` prints them as a \
                pragma.",
            example: "\
#pragma hlo auto
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];",
            read: |call| bare(call, ClauseKind::Auto),
        },
    ],
};
