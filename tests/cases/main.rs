//! Compiles, runs and compares each C program in `tests/cases/FOLDER/`, with and without the filter.
//!
//! A case prints its results. Its header lines say what to expect:
//!
//! | line | meaning |
//! |---|---|
//! | `// expect: applied` | every pragma is applied with no warning, and the program prints what the original does |
//! | `// expect: skipped` | the code stays as written; the warnings are kept as a snapshot |
//! | `// expect: error` | the status is 1 and the output doesn't compile; the errors are kept as a snapshot |
//! | `// flags: -std=c89` | more flags for the compiler |
//! | `// options: --remarks` | options for the filter |
//! | `// says: TEXT` | the diagnostics hold this text |
//! | `// fallback: allowed` | a run-time check may send the program to the original nest |
//!
//! The original is built with `-DREFERENCE`, so a case can spell out the order that it expects. `support.h` has
//! helpers. `cargo test --test cases NAME` runs some cases, `HLO_TEST_CC=clang` picks another compiler, and
//! `INSTA_UPDATE=always` records the snapshots, for you to read.

#[path = "../suite/support.rs"]
pub mod support;

use hlo_pp::source::directive::{self, Directive};
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};
use std::collections::HashSet;
use std::path::Path;
use std::process::Command;
use support::{HLO_PP, ROOT, Run, Scratch, compiler, run};

const BUILD: [&str; 5] = ["-O1", "-ffp-contract=off", "-Wall", "-Wextra", "-pedantic"];
const SANITIZE: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

fn main() -> std::process::ExitCode {
    let root = Path::new(ROOT).join("tests/cases");
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let files =
        entries(&root).flat_map(|folder| entries(&folder)).filter(|file| file.extension() == Some("c".as_ref()));
    let names = files.map(|file| file.strip_prefix(&root).unwrap().with_extension("").display().to_string());
    let trials = names.sorted().map(|name| {
        Trial::test(name.clone(), move || {
            check(name);
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

struct Case {
    name: String,
    text: String,
    scratch: Scratch,
}

fn check(name: String) {
    let text = std::fs::read(format!("{ROOT}/tests/cases/{name}.c")).unwrap();
    let case = Case { name, text: String::from_utf8_lossy(&text).into(), scratch: Scratch::new() };
    let input = case.preprocess(&[]);
    match case.header("expect").next() {
        Some("applied") => case.check_applied(&input),
        Some("skipped") => case.check_skipped(&input),
        Some("error") => case.check_error(&input),
        _ => panic!("a case needs `// expect: applied`, `skipped` or `error`"),
    }
}

impl Case {
    fn header(&self, key: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("// {key}:");
        self.text.lines().filter_map(move |line| line.strip_prefix(&prefix)).map(str::trim)
    }

    fn words(&self, key: &str) -> Vec<String> {
        self.header(key).flat_map(|line| shlex::split(line).expect("the header's quotes are closed")).collect()
    }

    fn cc(&self) -> Command {
        let mut command = Command::new(compiler());
        command.current_dir(format!("{ROOT}/tests/cases")).env("LC_ALL", "C").args(BUILD).args(SANITIZE);
        command.args(self.words("flags"));
        command
    }

    fn preprocess(&self, flags: &[&str]) -> Vec<u8> {
        run(self.cc().args(["-w", "-I.", "-E", &format!("{}.c", self.name)]).args(flags), b"").succeeds().stdout
    }

    fn filter(&self, input: &[u8], options: &[&str]) -> Run {
        let mut command = Command::new(HLO_PP);
        let filtered =
            run(command.current_dir(format!("{ROOT}/tests/cases")).args(options).args(self.words("options")), input);
        for text in self.header("says") {
            assert!(filtered.stderr.contains(text), "the diagnostics don't say {text:?}:\n{}", filtered.stderr);
        }
        filtered
    }

    /// The compiler's warnings, and the program's run.
    fn build_and_run(&self, name: &str, code: &[u8]) -> (String, Run) {
        let (source, program) = (self.scratch.path(format!("{name}.i")), self.scratch.path(name));
        std::fs::write(&source, code).unwrap();
        // Libraries among the flags come before the source.
        let built = run(self.cc().arg(source).arg("-o").arg(&program).args(self.words("flags")).arg("-lm"), b"");
        (built.succeeds().stderr, run(&mut self.scratch.command(program), b"").succeeds())
    }

    fn check_applied(&self, input: &[u8]) {
        let may_fall_back = self.header("fallback").any(|value| value == "allowed");
        let options: &[_] = if may_fall_back { &["--strict"] } else { &["--strict", "--report-fallback"] };
        let output = self.filter(input, options).succeeds().stdout;
        assert!(code_of(&output) != code_of(input), "the pragmas count as applied, but the code is unchanged");
        let reference = if self.text.contains("REFERENCE") { &self.preprocess(&["-DREFERENCE"]) } else { input };
        let (old_warnings, expected) = self.build_and_run("original", reference);
        let (new_warnings, actual) = self.build_and_run("filtered", &output);
        assert!(!expected.stdout.is_empty(), "the case prints nothing to compare");
        assert_eq!(actual.text(), expected.text(), "wrong code: the filtered program (left) prints something else");
        assert_eq!(actual.stderr, expected.stderr, "a run-time check failed, so the new nest never ran");
        assert!(warning_kinds(&new_warnings).is_subset(&warning_kinds(&old_warnings)), "new warnings:\n{new_warnings}");
    }

    fn check_skipped(&self, input: &[u8]) {
        let filtered = self.filter(input, &[]).succeeds();
        assert!(code_of(&filtered.stdout) == code_of(input), "a skipped nest must stay as written");
        assert_eq!(self.filter(input, &["--strict"]).status.code(), Some(1), "a skip is an error under --strict");
        self.snapshot(&filtered.stderr);
    }

    fn check_error(&self, input: &[u8]) {
        let filtered = self.filter(input, &[]);
        assert_eq!(filtered.status.code(), Some(1), "expected an error:\n{}", filtered.stderr);
        let compiled = run(self.cc().args(["-fsyntax-only", "-x", "cpp-output", "-"]), &filtered.stdout);
        assert!(!compiled.status.success(), "the output compiles, so a pipeline would hide the error");
        self.snapshot(&filtered.stderr);
    }

    /// Kept beside the case, as `NAME.snap`.
    fn snapshot(&self, diagnostics: &str) {
        let path = Path::new(ROOT).join("tests/cases").join(&self.name);
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(path.parent().unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(path.file_name().unwrap().to_str(), diagnostics));
    }
}

/// With no blanks, markers or pragmas of ours.
fn code_of(text: &[u8]) -> Vec<u8> {
    let mut code = text.to_vec();
    for line in directive::lines(text) {
        if !matches!(Directive::read(&text[line.clone()]), Directive::Pragma(rest) if !rest.starts_with(b"hlo")) {
            code[line].fill(b' ');
        }
    }
    code.retain(|byte| !byte.is_ascii_whitespace());
    code
}

/// The flag that names each warning, or else its text.
fn warning_kinds(stderr: &str) -> HashSet<&str> {
    stderr.lines().filter_map(|line| line.split_once("warning: ")?.1.rsplit(" [").next()).collect()
}
