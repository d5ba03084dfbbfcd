//! The benchmark's kernels and the examples are plain C: gcc builds them with no warning, and they run.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn c_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.extension() == Some(OsStr::new("c"))).collect();
    assert!(!files.is_empty(), "no C file in {}", directory.display());
    files
}

fn gcc(source: &Path, output: &Path) -> Command {
    let mut command = Command::new("gcc");
    command.args(["-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas"]).arg(source).arg("-o").arg(output);
    command
}

fn output_for(source: &Path, command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}: {}", source.display(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_kernel_prints_checksums_and_a_time() {
    let kernels = Path::new(ROOT).join("benches/kernels");
    let scratch = tempfile::tempdir().unwrap();
    let [runtime, program] = ["bench.o", "kernel"].map(|name| scratch.path().join(name));
    let runtime_source = kernels.join("bench.c");
    output_for(&runtime_source, gcc(&runtime_source, &runtime).arg("-c"));
    for source in ["polybench", "hlo", "real", "gemm"].into_iter().flat_map(|set| c_files(&kernels.join(set))) {
        output_for(&source, gcc(&source, &program).arg("-I").arg(&kernels).arg(&runtime).arg("-lm"));
        let printed = output_for(&source, Command::new(&program).arg("tiny"));
        assert!(printed.starts_with("check ") && printed.contains("\nseconds "), "{}: {printed}", source.display());
    }
}

#[test]
fn every_example_prints_a_checksum_and_a_time() {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("example");
    for source in c_files(&Path::new(ROOT).join("examples")) {
        output_for(&source, &mut gcc(&source, &program));
        let printed = output_for(&source, Command::new(&program).arg("8"));
        assert!(printed.starts_with("checksum ") && printed.contains("\ntime "), "{}: {printed}", source.display());
    }
}
