//! Seeded programs made of what the expression clauses look for: linear forms under divisions, polynomials, choices and
//! repeats, among assignments, conditions, loops and jumps that make and break what is known of them.

use crate::support::filter_and_run;
use fastrand::Rng;

const VARIABLES: [&str; 10] = ["a", "b", "u", "w", "c", "s", "i", "j", "g", "p[1]"];
const CONSTANTS: [&str; 14] = ["1", "2", "3", "4", "5", "6", "8", "12", "255", "-4", "-6", "16u", "10LL", "1073741824"];

struct Generator {
    rng: Rng,
    /// Expressions to write again.
    written: Vec<String>,
    labels: usize,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn expr(&mut self, depth: u32) -> String {
        let (x, k, m) = (self.pick(&VARIABLES), self.pick(&CONSTANTS), self.pick(&CONSTANTS));
        if depth == 0 {
            return if self.rng.u32(..5) == 0 { k } else { x }.into();
        }
        let (e, f) = (self.expr(depth - 1), self.expr(depth / 2));
        let (divide, order) = (self.pick(&["/", "%"]), self.pick(&["<", "<=", ">", ">="]));
        let text = match self.rng.u32(..14) {
            0 | 1 => format!("(({e} * {k} + {f}) {divide} {k})"),
            2 => format!("(({k} * {e} - {m} * {x} + {f}) {divide} {m})"),
            3 => format!("({x} > 0 ? ({e} * {x} + {f}) {divide} {x} : {f})"),
            4 => format!("({e} {divide} {k} {divide} {m})"),
            5 => format!("({e} {} {f})", self.pick(&["+", "-", "*", "&", "|", "^", "&&", "||"])),
            6 => format!("({e} {} {})", self.pick(&["&", ">>", "%"]), self.pick(&["3", "7", "15"])),
            7 => format!("({e} {order} {f} ? {e} : {f})"),
            8 => format!("({e} {order} 0 ? -{e} : {e})").replace("--", "- -"),
            9 => format!("({k} * {x} * {x} * {x} - {e} * {x} * {x} + {x} * {m} - {f})"),
            10 => format!("(({}){e})", self.pick(&["unsigned char", "short", "unsigned", "long long", "char"])),
            11 => format!("({x} {order} {k} ? {e} : {x} {divide} 4)"),
            _ => self.rng.choice(self.written.iter().rev().take(6).collect::<Vec<_>>()).cloned().unwrap_or(e),
        };
        if text.len() < 150 {
            self.written.push(text.clone());
        }
        text
    }

    fn condition(&mut self) -> String {
        let (x, y, k) = (self.pick(&VARIABLES), self.pick(&VARIABLES), self.pick(&CONSTANTS));
        match self.rng.u32(..4) {
            0 => format!("{x} >= 0 && {x} < {k}"),
            1 => format!("{x} >= 0 && {x} < {y} && {y} <= 100"),
            2 => format!("!({x} < 0 || {y} > {k})"),
            _ => format!("{x} {} {}", self.pick(&["<", ">", "<=", ">=", "==", "!="]), self.expr(0)),
        }
    }

    /// Loops count in the first of `counters`.
    fn statement(&mut self, depth: u32, counters: &[&str]) -> String {
        let block =
            |own: &mut Self, counters: &[&str]| (0..3).map(|_| own.statement(depth - 1, counters)).collect::<String>();
        match (self.rng.u32(..if depth == 0 { 5 } else { 10 }), counters) {
            (0, _) => {
                format!("{} = {};\n", self.pick(&["a", "b", "u", "w", "c", "s", "g", "*p", "p[1]"]), self.expr(1))
            }
            (1, _) => format!(
                "{} {} {};\n",
                self.pick(&["a", "u", "c", "s", "g"]),
                self.pick(&["*=", "/=", "%=", "-="]),
                self.pick(&CONSTANTS)
            ),
            (5 | 6, _) => format!(
                "if ({}) {{ {} }} else {{ {} }}\n",
                self.condition(),
                block(self, counters),
                block(self, counters)
            ),
            (7 | 8, [i, inner @ ..]) => {
                let header = self.pick(&["# = 0; # < 5; #++", "# = 4; # > -3; # -= 2", "# = -2; # <= 3; # = # + 1"]);
                format!("for ({}) {{ {} }}\n", header.replace('#', i), block(self, inner))
            }
            (9, _) => {
                self.labels += 1;
                let (label, jumps, guard) = (self.labels, self.condition(), self.condition());
                format!("if ({jumps}) goto l{label}; if ({guard}) {{ l{label}: {} }}\n", block(self, counters))
            }
            _ => format!("add({});\n", self.expr(2)),
        }
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), written: Vec::new(), labels: 0 };
    let body: String = (0..40)
        .map(|_| {
            format!(
                "a = in[0], b = in[1], u = in[2], w = in[3], c = in[4], s = in[0]; {}",
                generator.statement(2, &["i", "j"])
            )
        })
        .collect();
    format!(
        r#"#include <stdio.h>
static unsigned long long sum;
static int g, cells[2];
static void add(long long value) {{ sum = (sum ^ sum >> 31) * 1000003 + value; }}
static void run(const long long *in, int *p) {{ int a, b, i = 0, j = 1; unsigned u; long long w; unsigned char c; short s;
{body} }}
int main(void) {{
    static const long long values[] = {{ 0, 1, 2, 3, 5, 7, 11, 99, 255, -1, -2, -7, 2147483647, -2147483647 - 1, 1LL << 62 }};
    for (int n = 0; n < 2000; n++) {{
        long long in[5];
        for (int k = 0; k < 5; k++) add(n), in[k] = values[(sum >> 20) % 15];
        run(in, cells);
    }}
    printf("%llx\n", sum);
}}"#
    )
}

/// `HLO_SEEDS=200` tries more programs.
#[test]
fn every_expression_clause_keeps_the_results() {
    let compiler = ["gcc", "-fwrapv", "-fsanitize=undefined", "-fno-sanitize-recover=all"];
    for seed in 0..std::env::var("HLO_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let program = program(seed);
        let (original, expected) = filter_and_run(&compiler, &[], &program);
        for clauses in ["divmod", "kdiv kmul", "branchless horner", "estrin canon", "cse", "cse divmod kdiv branchless"]
        {
            let (code, printed) = filter_and_run(&compiler, &["--apply", clauses, "--function", "run"], &program);
            assert!(code != original, "`{clauses}` changed nothing for the seed {seed}");
            assert_eq!(printed, expected, "wrong code from `{clauses}` for the seed {seed}");
        }
    }
}
