//! Vector code for each instruction set that this machine can run: the loops of `tests/cases/vector`, and seeded ones
//! that mix integer widths, which the vectoriser keeps in the narrowest lanes that it can prove enough.

use crate::support::{ROOT, clang, filter_and_run};
use fastrand::Rng;

/// The arrays of `lanes.h` that one loop uses. Only a loop with no wide ones gets narrow lanes.
const ARRAYS: [&[&str]; 5] = [
    &["u8", "v8"],
    &["s8", "t8", "u8", "c"],
    &["s8", "u8", "s16", "u16"],
    &["s8", "u16", "s32", "u32", "t32"],
    &["u8", "u32", "s64"],
];
const CONSTANTS: [&str; 12] = ["0", "1", "7", "127", "128", "255", "256", "(-1)", "(-128)", "65535", "3u", "5LL"];
const TYPES: [&str; 7] = ["int", "signed char", "unsigned char", "char", "short", "unsigned short", "unsigned"];

struct Generator {
    rng: Rng,
    arrays: &'static [&'static str],
    has_temporary: bool,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn expr(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.rng.u32(..8) {
                0 | 1 if self.has_temporary => "v".into(),
                2 | 3 => self.pick(&CONSTANTS).into(),
                _ => format!("in.{}[{}]", self.pick(self.arrays), self.pick(&["i", "i", "i", "63 - i", "i / 2", "3"])),
            };
        }
        let (a, b, order) = (self.expr(depth - 1), self.expr(depth / 2), self.pick(&["<", "<=", ">", ">="]));
        match self.rng.u32(..14) {
            0..4 => format!("({a} {} {b})", self.pick(&["+", "+", "-", "*", "&", "|", "^"])),
            4 => format!("({a} {} {})", self.pick(&[">>", "<<"]), self.pick(&["1", "7", "8", "15", "16"])),
            5 => format!("({a} {} ({b} & 7))", self.pick(&[">>", "<<"])),
            6 => format!("({a} {} {})", self.pick(&["/", "%"]), self.pick(&["2", "3", "255", "8u"])),
            7 => format!("({a} {} {b})", self.pick(&[order, "==", "&&", "||"])),
            8 | 9 => format!("(({}){a})", self.pick(&TYPES)),
            10 => format!("({}{a})", self.pick(&["-", "~", "!"])),
            11 => format!("abs((short){a} - (char){b})"),
            12 => format!("(({a} + {b} + 1) >> 1)"),
            _ => format!("({a} {order} {b} ? {a} : {b})"),
        }
    }

    fn body(&mut self) -> String {
        (self.arrays, self.has_temporary) = (ARRAYS[self.rng.usize(..ARRAYS.len())], false);
        let declaration = format!("{} v = {};", self.pick(&["int", "int", "int", "short", "unsigned"]), self.expr(1));
        self.has_temporary = true;
        let update = format!("if ({}) v {} {};", self.expr(1), self.pick(&["=", "+=", "*=", "|="]), self.expr(1));
        format!("{declaration} {update} out.{}[i] = v ^ {}", self.pick(self.arrays), self.expr(2))
    }
}

/// Compilers with their flags. `-dD` shows the filter the target; without it, the compiler picks the chunk.
fn targets() -> Vec<Vec<&'static str>> {
    let mut targets = vec![vec!["gcc", "-dD"]];
    if cfg!(target_arch = "x86_64") {
        targets.extend([vec!["gcc", "-dD", "-march=native"], vec!["gcc", "-march=native"]]);
    }
    targets.extend(clang().map(|clang| vec![clang, "-dD"]));
    targets
}

fn check(program: &str) {
    let folders = [format!("-I{ROOT}/tests/cases"), format!("-I{ROOT}/tests/cases/vector")];
    let flags = ["-fwrapv", "-ffp-contract=off", "-Wl,--no-as-needed", "-lm", &folders[0], &folders[1]];
    for target in targets() {
        let compiler = [&target[..], &flags].concat();
        let (_, expected) = filter_and_run(&[&compiler[..], &["-DREFERENCE"]].concat(), &[], program);
        let (code, actual) = filter_and_run(&compiler, &["--strict"], program);
        assert!(code.contains("_vector"), "nothing was vectorised");
        assert_eq!(actual, expected, "with {target:?}, in:\n{program}");
    }
}

#[test]
fn mixed_integer_widths_give_what_scalar_code_does() {
    let mut generator = Generator { rng: Rng::with_seed(5), arrays: ARRAYS[0], has_temporary: false };
    let loops: String = (0..40).map(|_| format!("LOOP({});\n", generator.body())).collect();
    check(&format!("#include \"lanes.h\"\nint main(void) {{\nprepare();\n{loops}}}\n"));
}

#[test]
fn the_cases_hold_on_each_instruction_set() {
    for entry in std::fs::read_dir(format!("{ROOT}/tests/cases/vector")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("c".as_ref()) {
            check(&std::fs::read_to_string(path).unwrap());
        }
    }
}
