//! Each expression and restructuring clause, under `--apply`, keeps the checksums of csmith's programs.

use crate::support::{HLO_PP, Scratch, has_tool, run};
use itertools::iproduct;
use std::collections::BTreeMap;

const CLAUSES: &str = "kmul kdiv divmod branchless horner estrin cse canon flatten to_for to_while to_do_while combine \
    decombine svect sdevect split_decls hoist_decls sink_decls remove_unused inline to_nac_types from_nac_types flow";
const CSMITH: &str =
    "--concise --no-argc --no-packed-struct --max-funcs 3 --max-block-depth 3 --max-expr-complexity 3 --max-array-len-per-dim 4";
const INCLUDE: &str = "#include \"csmith.h\"\n";

/// csmith calls functions for `*`, `/` and `%`. These macros use the operator itself where its right side is a constant.
fn with_operators(program: &str) -> String {
    let operators = [("mul", "(uint64_t)", "*"), ("div", "", "/"), ("mod", "", "%")];
    let macros = iproduct!(operators, [8, 16, 32, 64], [("", "s_s"), ("u", "u_u")]).map(
        |((name, widen, op), bits, (u, signs))| {
            let (ty, function) = (format!("({u}int{bits}_t)"), format!("safe_{name}_func_{u}int{bits}_t_{signs}"));
            let is_safe = format!("__builtin_constant_p(b) && {ty}(b) > 0");
            format!("#define {function}(a, b) {ty}({is_safe} ? {ty}({widen}{ty}(a) {op} {ty}(b)) : {function}(a, b))\n")
        },
    );
    program.replace(INCLUDE, &format!("{INCLUDE}{}", macros.collect::<String>()))
}

/// The clause, after one that makes sites of a kind that csmith doesn't write.
fn with_sites(clause: &str) -> String {
    let first = match clause {
        "to_for" => "to_while",
        "decombine" | "sdevect" => "combine",
        "from_nac_types" => "to_nac_types",
        _ => "",
    };
    format!("{first} {clause}")
}

/// `HLO_CSMITH=500` tries more programs, and `--nocapture` shows how many each clause changed.
#[test]
fn checksums_stay_the_same() {
    if !has_tool("csmith") || !has_tool("tcc") {
        return;
    }
    let wanted: usize = std::env::var("HLO_CSMITH").map_or(2, |count| count.parse().unwrap());
    let scratch = Scratch::new();
    let checksum = |code: &[u8]| {
        run(scratch.command("tcc").args(["-w", "-", "-o", "program", "-lm"]), code).succeeds();
        // Some of csmith's programs never end.
        let ran = run(scratch.command("timeout").args(["1", "./program"]), b"");
        ran.status.success().then(|| ran.text())
    };
    let programs = (1u32..).filter_map(|seed| {
        let program =
            run(scratch.command("csmith").args(CSMITH.split(' ')).args(["--seed", &seed.to_string()]), b"").succeeds();
        let code = run(
            scratch.command("tcc").args(["-E", "-w", "-I/usr/include/csmith", "-"]),
            with_operators(&program.text()).as_bytes(),
        )
        .succeeds()
        .stdout;
        Some((seed, checksum(&code)?, code))
    });
    let mut changed = BTreeMap::new();
    for (seed, expected, code) in programs.take(wanted) {
        for clause in CLAUSES.split_whitespace() {
            let output = run(scratch.command(HLO_PP).args(["--apply", &with_sites(clause)]), &code).succeeds().stdout;
            if output != code {
                *changed.entry(clause).or_insert(0) += 1;
                assert_eq!(
                    checksum(&output).as_ref(),
                    Some(&expected),
                    "wrong code from `{clause}` for the seed {seed}"
                );
            }
        }
    }
    println!("of {wanted} programs, each clause changed: {changed:?}");
    assert!(changed.len() > 10, "most clauses should find something to do: {changed:?}");
}
