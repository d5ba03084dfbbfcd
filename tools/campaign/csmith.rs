//! Random programs from csmith.

use crate::programs::Program;
use crate::toolchain::Toolchain;
use std::io;
use std::process::Command;

const OPTIONS: &str = "--no-packed-struct --no-argc --concise";
const SIZE: &str = "--max-funcs 4 --max-block-depth 4 --max-expr-complexity 5";
/// The rewriting clauses build each program two dozen times.
const SMALL_SIZE: &str = "--max-funcs 3 --max-block-depth 3 --max-expr-complexity 3 --max-array-len-per-dim 4";

pub fn program(toolchain: Toolchain, seed: u64, for_rewrites: bool) -> io::Result<Option<Program>> {
    let folder = tempfile::tempdir()?;
    let (mut csmith, path) = (Command::new("csmith"), folder.path().join("random.c"));
    csmith.args(if for_rewrites { SMALL_SIZE } else { SIZE }.split(' '));
    csmith.args(OPTIONS.split(' ')).args(["-s", &seed.to_string(), "-o"]).arg(&path).current_dir(folder.path());
    csmith.output().map_err(|cause| io::Error::other(format!("can't run `csmith`: {cause}")))?;
    if for_rewrites {
        std::fs::write(&path, crate::rewrites::with_operators(&std::fs::read_to_string(&path)?))?;
    }
    Program::load(toolchain, &path, &["-isystem".into(), "/usr/include/csmith".into()])
}
