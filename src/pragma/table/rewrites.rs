//! The table's expression and restructuring clauses.

use super::readers::{DEFAULT_SIZE, bare, one};
use super::{Entry, Group};
use crate::pragma::arguments::MAX_COPIES;
use crate::pragma::{ExpressionClause, RestructureClause};

pub const EXPRESSIONS: Group = Group {
    title: "Expression clauses",
    introduction: "These go on a statement, loop, block or function. They rewrite each site where that is valid, and \
        count as applied if there is one.",
    entries: &[
        Entry {
            names: &["kmul"],
            forms: &["kmul"],
            description: "Multiplies by an integer constant with shifts and adds.",
            example: "#pragma hlo kmul\nv[0] = n * 10;",
            read: |call| bare(call, ExpressionClause::Kmul),
        },
        Entry {
            names: &["kdiv"],
            forms: &["kdiv"],
            description: "Computes `/` and `%` by a constant with no divide. On a loop it also covers \
                loop-invariant divisors.",
            example: "#pragma hlo kdiv\nv[0] = n / 7;",
            read: |call| bare(call, ExpressionClause::Kdiv),
        },
        Entry {
            names: &["divmod"],
            forms: &["divmod"],
            description: "Applies algebraic identities of `/` and `%` where they are provably valid. Powers of two \
                become shifts and masks, with a sign correction where one is needed.",
            example: "#pragma hlo divmod\nfor (int i = 0; i < n; i++) v[i] = (4 * i + 1) / 4 + m % 8;",
            read: |call| bare(call, ExpressionClause::Divmod),
        },
        Entry {
            names: &["branchless"],
            forms: &["branchless"],
            description: "Computes abs, min and max with no branch: library calls, helpers with such a body, and \
                the `?:` that their macros expand to. It is bit-exact on floats.",
            example: "#pragma hlo branchless\nv[0] = n < m ? n : m;",
            read: |call| bare(call, ExpressionClause::Branchless),
        },
        Entry {
            names: &["horner"],
            forms: &["horner", "horner(x)"],
            description: "Evaluates polynomials in Horner's form, with the fewest multiplications. On floating \
                point, the clause is itself consent to reassociate them.",
            example: "#pragma hlo horner\na[0] = 1 + 2 * s + 3 * s * s;",
            read: |call| one(ExpressionClause::Horner(call.optional_name()?)),
        },
        Entry {
            names: &["estrin"],
            forms: &["estrin", "estrin(x)"],
            description: "Evaluates polynomials by Estrin's scheme, with short dependence chains. On floating \
                point, the clause is itself consent to reassociate them.",
            example: "#pragma hlo estrin\na[0] = 1 + 2 * s + 3 * s * s + 4 * s * s * s;",
            read: |call| one(ExpressionClause::Estrin(call.optional_name()?)),
        },
        Entry {
            names: &["cse"],
            forms: &["cse"],
            description: "Computes common subexpressions once.",
            example: "#pragma hlo cse\nv[0] = (n + m) * (n + m);",
            read: |call| bare(call, ExpressionClause::Cse),
        },
    ],
};

pub const RESTRUCTURING: Group = Group {
    title: "Restructuring clauses",
    introduction: "These go on a statement, block, function or declaration. They rewrite each site where that is \
        valid, and count as applied if there is one.",
    entries: &[
        Entry {
            names: &["canon"],
            forms: &["canon"],
            description: "Writes `i++`, `a += b` and their kin as plain assignments.",
            example: "#pragma hlo canon\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| bare(call, RestructureClause::Canon),
        },
        Entry {
            names: &["flatten"],
            forms: &["flatten", "flatten(A)"],
            description: "Makes multi-dimensional arrays one-dimensional: the declaration, the initializer and \
                every use in scope. A function's type never changes.",
            example: "#pragma hlo flatten\n{ int t[2][2] = {{1, 2}, {3, 4}}; v[0] = t[n][m]; }",
            read: |call| one(RestructureClause::Flatten(call.names()?)),
        },
        Entry {
            names: &["to_for"],
            forms: &["to_for"],
            description: "Converts `while` and `do` loops to `for` loops.",
            example: "#pragma hlo to_for\nwhile (n > 0) a[--n] = 0;",
            read: |call| bare(call, RestructureClause::ToFor),
        },
        Entry {
            names: &["to_while"],
            forms: &["to_while"],
            description: "Converts loops to `while` loops.",
            example: "#pragma hlo to_while\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| bare(call, RestructureClause::ToWhile),
        },
        Entry {
            names: &["to_do_while"],
            forms: &["to_do_while"],
            description: "Converts loops to `do` loops, under a test for the first iteration.",
            example: "#pragma hlo to_do_while\nfor (int i = 0; i < n; i++) a[i] += b[i];",
            read: |call| bare(call, RestructureClause::ToDoWhile),
        },
        Entry {
            names: &["combine"],
            forms: &["combine"],
            description: "Joins consecutive expression statements with commas.",
            example: "#pragma hlo combine\n{ n = 1; m = n; }",
            read: |call| bare(call, RestructureClause::Combine),
        },
        Entry {
            names: &["decombine"],
            forms: &["decombine"],
            description: "Parts a statement's comma expression into statements.",
            example: "#pragma hlo decombine\nn = 1, m = n;",
            read: |call| bare(call, RestructureClause::Decombine),
        },
        Entry {
            names: &["svect"],
            forms: &["svect", "svect(4)"],
            description: "Joins independent expression statements with commas, that many at a time: 8 by default.",
            example: "#pragma hlo svect(2)\n{ a[0] = 1; b[0] = 2; }",
            read: |call| {
                let size = call.at_most(1)?.first().map(|size| call.size(call.unlabelled(size)?, 1, MAX_COPIES));
                one(RestructureClause::Svect(size.unwrap_or(Ok(DEFAULT_SIZE))?))
            },
        },
        Entry {
            names: &["sdevect"],
            forms: &["sdevect"],
            description: "Parts the statements that `svect` joins.",
            example: "#pragma hlo sdevect\na[0] = 1, b[0] = 2;",
            read: |call| bare(call, RestructureClause::Sdevect),
        },
        Entry {
            names: &["split_decls"],
            forms: &["split_decls"],
            description: "Gives each declarator a declaration of its own.",
            example: "#pragma hlo split_decls\n{ int p = n, q = m; v[p] = q; }",
            read: |call| bare(call, RestructureClause::SplitDecls),
        },
        Entry {
            names: &["hoist_decls"],
            forms: &["hoist_decls"],
            description: "Moves declarations to the top of the scope. Initializers stay where they were, as \
                assignments.",
            example: "#pragma hlo hoist_decls\n{ n++; int p = n; v[p] = 0; }",
            read: |call| bare(call, RestructureClause::HoistDecls),
        },
        Entry {
            names: &["sink_decls"],
            forms: &["sink_decls"],
            description: "Moves each declaration to the narrowest scope that holds its uses.",
            example: "#pragma hlo sink_decls\n{ int p; if (n) { p = m; v[p] = 0; } }",
            read: |call| bare(call, RestructureClause::SinkDecls),
        },
        Entry {
            names: &["remove_unused"],
            forms: &["remove_unused"],
            description: "Drops the declarations of unused variables.",
            example: "#pragma hlo remove_unused\n{ int unused; n = 0; }",
            read: |call| bare(call, RestructureClause::RemoveUnused),
        },
        Entry {
            names: &["inline"],
            forms: &["inline(f)", "inline(f, g)"],
            description: "Expands calls of the function in place, as a hygienic macro would. A recursive function \
                is a skip.",
            example: "#pragma hlo inline(twice)\nv[0] = twice(n++);",
            read: |call| one(RestructureClause::Inline(call.names()?)),
        },
        Entry {
            names: &["to_nac_types"],
            forms: &["to_nac_types"],
            description: "Renames C's arithmetic types to `u8`...`s64`, `f32` and `f64`, and adds the typedefs that \
                are missing. A type with no identical name stays.",
            example: "#pragma hlo to_nac_types\n{ unsigned char p = n; v[p] = 0; }",
            read: |call| bare(call, RestructureClause::ToNacTypes),
        },
        Entry {
            names: &["from_nac_types"],
            forms: &["from_nac_types"],
            description: "Renames `u8`...`s64`, `f32` and `f64` to C's own type names.",
            example: "typedef unsigned char u8;\n#pragma hlo from_nac_types\n{ u8 p = n; v[p] = 0; }",
            read: |call| bare(call, RestructureClause::FromNacTypes),
        },
        Entry {
            names: &["flow"],
            forms: &["flow"],
            description: "Runs `canon`, `split_decls`, `to_for`, `normalize`, `narrow`, `coalesce` and `svect(8)`, \
                each where it applies.",
            example: "\
#pragma hlo flow
for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) B[j][i] = A[i][j];",
            read: |call| bare(call, RestructureClause::Flow),
        },
    ],
};
