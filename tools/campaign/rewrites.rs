//! The expression and restructuring clauses on csmith's programs, which have few sites for some of them unless helped.

use itertools::iproduct;

const CLAUSES: &str = "kmul kdiv divmod branchless horner estrin cse canon flatten to_for to_while to_do_while combine \
    decombine svect sdevect split_decls hoist_decls sink_decls remove_unused inline to_nac_types from_nac_types flow";
const INCLUDE: &str = "#include \"csmith.h\"\n";

/// Each clause, after one that makes its sites where csmith writes none.
pub fn sequences() -> Vec<Vec<String>> {
    let maker = |clause| match clause {
        "to_for" => Some("to_while"),
        "decombine" | "sdevect" => Some("combine"),
        "from_nac_types" => Some("to_nac_types"),
        "hoist_decls" => Some("cse"),
        _ => None,
    };
    let with_sites = |clause| maker(clause).into_iter().chain([clause]).map(String::from).collect();
    CLAUSES.split_whitespace().map(with_sites).collect()
}

/// csmith guards its arithmetic with functions. These macros put operators in the program itself: `*`, `/` and `%`
/// where the right side is a constant, a polynomial of each sum, and a minimum of each difference.
pub fn with_operators(program: &str) -> String {
    let by_constant = |op: &str| format!("__builtin_constant_p(b) && (T)(b) > 0 ? (T)({op} (T)(b)) : F(a, b)");
    let bodies = [
        ("mul", by_constant("(uint64_t)(T)(a) *")),
        ("div", by_constant("(T)(a) /")),
        ("mod", by_constant("(T)(a) %")),
        ("add", "({ uint64_t x_ = F(a, b); 3 * x_ * x_ * x_ - x_ * x_ + x_; })".into()),
        ("sub", "({ T x_ = F(a, b); x_ < 100 ? x_ : 100; })".into()),
    ];
    let macros =
        iproduct!(bodies, [8, 16, 32, 64], [("", "s_s"), ("u", "u_u")]).map(|((name, body), bits, (u, signs))| {
            let (ty, function) = (format!("{u}int{bits}_t"), format!("safe_{name}_func_{u}int{bits}_t_{signs}"));
            format!("#define {function}(a, b) (({ty})({}))\n", body.replace('T', &ty).replace('F', &function))
        });
    program.replace(INCLUDE, &format!("{INCLUDE}{}", macros.collect::<String>()))
}
