//! `kmul`, `kdiv` and `divmod` against the compiler's own operators: on every 8- and 16-bit value, and on the edges and
//! seeded samples of 32 and 64 bits.

use crate::support::{filter_and_run, is_installed};
use fastrand::Rng;
use itertools::Itertools;

/// Each operand's type, the type of the operation, and the operand's bits.
const TYPES: [(&str, &str, u32); 8] = [
    ("signed char", "int", 8),
    ("unsigned char", "int", 8),
    ("short", "int", 16),
    ("unsigned short", "int", 16),
    ("int", "int", 32),
    ("unsigned", "unsigned", 32),
    ("long long", "long long", 64),
    ("unsigned long long", "unsigned long long", 64),
];

/// `sample` gives every value of up to 16 bits, and beyond that the neighbours of edges and of multiples of `k`.
const HARNESS: &str = r#"
#include <stdio.h>
typedef unsigned long long u64;
static u64 state = 1, checks;
static u64 sample(long n, int bits, u64 k) {
    u64 top = ~0ULL >> (64 - bits), size = (k & top) > top / 2 && n & 64 ? -k & top : k & top;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    if (bits <= 16) return n;
    if (!size) size = 1;
    {
        u64 random = (state ^ state >> 29) & top;
        u64 near[8] = { 0, top / 2, size, top / size * size, (top / 2 + 1) / size * size, random / size * size, random, random >> (n / 128 % bits) };
        u64 value = near[n % 8] + n / 8 % 4 - 2;
        return n & 32 ? -value : value;
    }
}
#define CHECK(T, R, bits, value, op, got) for (long n = 0; n < (bits <= 16 ? 1L << bits % 32 : 2048); n++) { \
    volatile R k = value; T x = sample(n, bits, k); \
    if (*#op != '*' && (R)-1 < 0 && k == -1 && x && (R)x == (R)-(u64)x) continue; \
    R expected = *#op == '*' ? (R)((u64)(R)x * k) : x op k; \
    if (checks++, got != expected) return printf("wrong: (" #T ")%lld " #op " %lld\n", (long long)x, (long long)k), 0; }
"#;

fn constants(bits: u32, rng: &mut Rng) -> Vec<i128> {
    let edges = [2, bits / 2, bits - 1, bits].map(|power| [-1, 0, 1].map(|near| (1i128 << power) + near));
    let samples = (0..12).map(|_| i128::from(rng.u64(..) >> rng.u32(64 - bits..62)) + 1);
    let positive = [1, 2, 6, 7, 10, 14, 19, 45, 641].into_iter().chain(edges.into_iter().flatten()).chain(samples);
    let positive = if bits == 8 { (1..=257).collect_vec() } else { positive.collect() };
    let negative = positive.iter().step_by(2).map(|value| -value).chain([-(1 << (bits - 1))]);
    positive.iter().copied().chain(negative).filter(|value| *value as u64 != 0).collect()
}

/// A program that checks each of `ops` by many constants, and which have the clause as their only rewrite.
fn by_constants(clause: &str, ops: &[&str], is_wanted: fn(i128) -> bool) -> String {
    let mut rng = Rng::with_seed(7);
    let (mut functions, mut checks) = (String::new(), String::new());
    for (index, (ty, result, bits)) in TYPES.into_iter().enumerate() {
        let values = constants(bits, &mut rng).into_iter().filter(|value| is_wanted(*value));
        let values = values.filter(|value| bits != 32 || *value as u32 != 0);
        let values = values.map(|value| format!("({result}){}ULL", value as u64)).collect_vec();
        for (number, op) in ops.iter().enumerate() {
            let name = format!("rewritten_{index}_{number}");
            let cases =
                values.iter().enumerate().map(|(at, value)| format!("case {at}: return x {op} {value};\n")).join("");
            functions += &format!(
                "#pragma hlo {clause}\nstatic {result} {name}(int at, {ty} x) {{ switch (at) {{\n{cases}}} return 0; }}\n"
            );
            checks += &format!(
                "{{ static const {result} all[] = {{ {} }}; for (int at = 0; at < {}; at++) CHECK({ty}, {result}, {bits}, all[at], {op}, {name}(at, x)) }}\n",
                values.join(", "),
                values.len()
            );
        }
    }
    format!("{HARNESS}{functions}int main(void) {{\n{checks}printf(\"right: %llu\\n\", checks); }}")
}

fn by_invariants() -> String {
    let (mut functions, mut checks) = (String::new(), String::new());
    for (index, (ty, result, bits)) in TYPES.into_iter().enumerate() {
        for (number, op) in ["/", "%"].into_iter().enumerate() {
            let name = format!("rewritten_{index}_{number}");
            functions += &format!(
                "#pragma hlo kdiv\nstatic {result} {name}({ty} x, {ty} d) {{ for (;;) return x {op} d; return 0; }}\n"
            );
            let count = if bits == 16 {
                3
            } else if bits == 8 {
                256
            } else {
                96
            };
            checks += &format!(
                "for (int at = 0; at < {count}; at++) {{ {ty} d = sample(at * 21845 % 65536, {bits}, 1ULL << at % {bits});
                 if (d) CHECK({ty}, {result}, {bits}, d, {op}, {name}(x, d)) }}\n"
            );
        }
    }
    format!("{HARNESS}{functions}int main(void) {{\n{checks}printf(\"right: %llu\\n\", checks); }}")
}

/// Checks the results, and that the rewritten functions have none of `gone` left. tcc has no 128-bit type.
fn check(program: &str, gone: &[&str]) {
    let compilers = [&["gcc", "-fsanitize=undefined", "-fno-sanitize-recover=all"][..], &["tcc"]];
    for compiler in compilers.into_iter().filter(|compiler| is_installed(compiler[0])) {
        let (code, printed) = filter_and_run(compiler, &["--strict"], program);
        assert!(printed.starts_with("right: "), "{}: {printed}", compiler[0]);
        let rewritten = &code[code.find("rewritten_0_0").unwrap()..code.rfind("int main").unwrap()];
        let mut lines = rewritten.lines().filter(|line| line.contains("return") && !line.starts_with('#'));
        assert_eq!(lines.find(|line| gone.iter().any(|op| line.contains(op))), None);
    }
}

#[test]
fn kmul_is_exact() {
    check(&by_constants("kmul", &["*"], |_| true), &["*"]);
}

#[test]
fn kdiv_by_a_constant_is_exact() {
    check(&by_constants("kdiv", &["/", "%"], |_| true), &["/", "%"]);
}

#[test]
fn kdiv_by_an_invariant_is_exact() {
    check(&by_invariants(), &["/", "%"]);
}

#[test]
fn divmod_by_a_power_of_two_is_exact() {
    check(&by_constants("divmod", &["/", "%"], |value| value > 0 && value.count_ones() == 1), &["/", "%", "*"]);
}
