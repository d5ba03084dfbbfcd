//! The parser, the printer and the emitter together: on real compilers' output, on damaged input, and at the limits.

mod reprint;

use crate::support::is_installed;
use crate::support::{Scratch, run};
use reprint::reprint;
use std::process::Command;

const DIALECT: &[u8] = include_bytes!("dialect.c");

fn on_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

fn preprocess(compiler: &str, flags: &[&str], program: &[u8]) -> Vec<u8> {
    run(Command::new(compiler).args(flags).args(["-E", "-"]), program).succeeds().stdout
}

fn output_of(compiler: &str, preprocessed: &[u8]) -> String {
    let scratch = Scratch::new();
    std::fs::write(scratch.path("program.i"), preprocessed).unwrap();
    run(scratch.command(compiler).args(["-w", "program.i", "-o", "program"]), b"").succeeds();
    run(&mut Command::new(scratch.path("program")), b"").succeeds().text()
}

#[test]
fn a_reprinted_program_behaves_the_same() {
    for (compiler, flags) in [("gcc", &[][..]), ("gcc", &["-P"]), ("gcc", &["-C", "-dD"]), ("clang", &[]), ("tcc", &[])]
    {
        if is_installed(compiler) {
            let input = preprocess(compiler, flags, DIALECT);
            let (printed, errors) = reprint(&input);
            assert_eq!(errors, [""; 0], "{compiler} {flags:?}");
            assert_eq!(output_of(compiler, &printed), output_of(compiler, &input), "{compiler} {flags:?}");
        }
    }
}

#[test]
fn system_headers_parse_and_compile_when_reprinted() {
    let names = "assert ctype dirent dlfcn errno fcntl fenv inttypes locale math netdb pthread setjmp signal stdarg \
        stdio stdlib string sys/mman sys/socket sys/stat sys/wait termios time unistd wchar";
    let mut program: String = names.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    program += "#ifndef __TINYC__\n#include <complex.h>\n#include <stdatomic.h>\n#include <tgmath.h>\n";
    program += "#ifdef __SSE2__\n#include <emmintrin.h>\n#endif\n#endif\n";
    for compiler in ["gcc", "clang", "tcc"].into_iter().filter(|compiler| is_installed(compiler)) {
        let (printed, errors) = reprint(&preprocess(compiler, &["-O2", "-D_GNU_SOURCE"], program.as_bytes()));
        assert_eq!(errors, [""; 0], "{compiler}");
        let scratch = Scratch::new();
        std::fs::write(scratch.path("headers.i"), printed).unwrap();
        run(scratch.command(compiler).args(["-c", "headers.i"]), b"").succeeds();
    }
}

#[test]
fn damaged_input_never_panics_and_what_parses_still_parses_when_reprinted() {
    let program = [b"#define PLAIN\n", DIALECT].concat();
    let seed = preprocess("gcc", &[], &program);
    let words: Vec<_> = seed.split_inclusive(|byte| !byte.is_ascii_alphanumeric()).collect();
    let extras: [&[u8]; 8] =
        [b"\n#pragma hlo x\n", b"\n# 7 \"", b"R\"(", b"/*", b"\xff", b"'", b"\r\n", b"__attribute__"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut intact = 0;
    for _ in 0..400 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..damaged.len());
            match random.u8(..8) {
                0 => damaged.truncate(at + 1),
                1 => damaged.insert(at, extras[random.usize(..extras.len())]),
                2..5 => damaged[at] = b"",
                _ => damaged[at] = words[random.usize(..words.len())],
            }
        }
        let (printed, errors) = reprint(&damaged.concat());
        if errors.is_empty() {
            intact += 1;
            assert_eq!(reprint(&printed).1, errors, "{}", String::from_utf8_lossy(&printed));
        }
    }
    assert!(intact > 20, "too few mutants reached the printer");
}

/// Functions that nest `depth` deep, each in its own way.
fn deep_functions(depth: usize) -> Vec<String> {
    let nest = |open: &str, middle: &str, close: &str| [&open.repeat(depth), middle, &close.repeat(depth)].concat();
    let bodies = [
        nest("x + ", "x", ""),
        nest("- ", "x", ""),
        nest("x ? x : ", "x", ""),
        nest("f(", "x", ")"),
        nest("if (x) x++; else ", "x++", ""),
        nest("while (x) ", "x++", ""),
        nest("{", "x++;", "}"),
        format!("int a = {}", nest("{", "0", "}")),
    ];
    bodies.map(|body| format!("int f(int x) {{ {body}; }}")).into()
}

#[test]
fn long_chains_are_parsed_and_printed() {
    on_large_stack(|| {
        for function in deep_functions(24_000) {
            assert_eq!(reprint(function.as_bytes()).1, [""; 0], "{}", &function[..40]);
        }
    });
}

#[test]
fn code_past_the_depth_limit_passes_through_with_an_error() {
    on_large_stack(|| {
        for function in deep_functions(30_000) {
            let (printed, errors) = reprint(function.as_bytes());
            assert_eq!(errors, ["this code nests more than 25000 levels deep"], "{}", &function[..40]);
            assert!(printed == function.as_bytes());
        }
    });
}

#[test]
fn long_chains_of_typedefs_and_records_keep_their_types() {
    on_large_stack(|| {
        let link = |n| format!("typedef t{n} t{0}; struct s{0} {{ struct s{n} inner, *next; }};", n + 1);
        let chain: String = (0..3000).map(link).collect();
        let program = format!("typedef short t0; struct s0 {{ int x; }}; {chain} t3000 last; struct s3000 outer;");
        let unit = reprint::unit(program.as_bytes());
        let mut ty = unit.lookup("outer").unwrap().ty.clone();
        for _ in 0..3000 {
            ty = ty.as_record().unwrap().field("inner").unwrap().0;
        }
        assert!(ty.as_record().unwrap().field("x").is_some());
        assert_eq!(unit.lookup("last").unwrap().ty.size(), Some(2));
    });
}
