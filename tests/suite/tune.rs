//! `hlo-pp tune`, on a mock program whose time follows from how often its loop was unrolled.

use crate::support::{Scratch, is_installed};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

const BUILD: &str = "gcc -E x.c | hlo-pp > x.i";
/// `unroll(n)` makes n + 1 copies of the body, one for the remainder. The first line varies from run to run.
const PROGRAM: &str = "\
copies=$(grep -c 'step *(i' x.i)
echo process $$
case $copies in
    3) exit 1;;
    4) echo other;;
    6) exec sleep 100;;
esac
echo result
echo seconds 0.$((10 - copies))
";

fn project(clauses: &str) -> (Scratch, String) {
    let scratch = Scratch::new();
    let source = format!(
        "void step(long);\r\nvoid f(int n) {{\r\n#pragma hlo  {clauses} /* é */\r\nfor (int i = 0; i < n; i++) step(i); }}\r\n"
    );
    scratch.write("x.c", &source);
    scratch.write("program", PROGRAM);
    (scratch, source)
}

fn tune(build: &str, options: &str) -> String {
    format!("hlo-pp tune x.c --build '{build}' --run 'sh program' --time-prefix seconds --timeout 2s {options}")
}

#[test]
fn variants_that_fail_hang_or_differ_lose_to_the_fastest_sound_one() {
    let (scratch, source) = project("unroll(?{2, 3, 4, 5, 0})");
    let run = scratch.sh(&tune(BUILD, "")).succeeds();
    let run = run.says("unroll(2): rejected: the run failed").says("unroll(3): rejected: its output differs");
    let run = run.says("unroll(5): rejected: the run was stopped").says("unroll(0): rejected: 0 is too small");
    assert!(run.text().starts_with("x.c:3:\n#pragma hlo unroll(4)\nspeed-up: 1.80x"), "{}", run.text());
    assert_eq!(scratch.read("x.c"), source);
}

#[test]
fn write_changes_only_the_choices_even_under_make() {
    let (scratch, source) = project("?{unroll(4), reverse, unroll(6)}");
    scratch.write("Makefile", format!("x.i: x.c\n\t{BUILD}\n"));
    scratch
        .sh(&tune(if is_installed("make") { "make" } else { BUILD }, "--write"))
        .succeeds()
        .says("reverse: rejected");
    assert_eq!(scratch.read("x.c"), source.replace("?{unroll(4), reverse, unroll(6)}", "unroll(6)"));
}

#[test]
fn a_setup_that_cannot_work_is_named() {
    let (scratch, _) = project("unroll(?)");
    scratch.sh(&tune("gcc -E x.c > x.i", "")).fails_saying("didn't pass a pragma of `x.c` through hlo-pp");
    scratch.sh(&tune("false", "")).fails_saying("with no pragmas, the build failed");
    project("unroll(4)").0.sh(&tune(BUILD, "")).fails_saying("nothing to tune");
    project("unroll(?{2, 3})").0.sh(&tune(BUILD, "")).fails_saying("every variant was rejected");
}

#[test]
fn an_interrupt_prints_the_best_so_far_and_writes_nothing() {
    let (scratch, source) = project("unroll(?{4, 5})");
    let mut command = scratch.command("hlo-pp");
    command.args([
        "tune",
        "x.c",
        "--write",
        "--build",
        BUILD,
        "--run",
        "sh program",
        "--time-prefix=seconds",
        "--timeout=1m",
    ]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("[1] unroll(4)")));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(Signal::TERM.as_raw()));
    assert!(String::from_utf8_lossy(&ended.stdout).contains("#pragma hlo unroll(4)"));
    assert_eq!(scratch.read("x.c"), source);
}
