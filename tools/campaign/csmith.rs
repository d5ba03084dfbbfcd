//! Programs from csmith, with clauses applied to all their loops or functions.

use crate::batch::{Attempt, Fault};
use crate::toolchain::{Toolchain, filter};
use hlo_pp::driver::Options;
use std::io;
use std::process::Command;
use tempfile::TempDir;

const OPTIONS: &str = "--no-packed-struct --no-argc --concise";
const SIZE: &str = "--max-funcs 4 --max-block-depth 4 --max-expr-complexity 5";
/// The rewriting clauses build each program two dozen times.
const SMALL_SIZE: &str = "--max-funcs 3 --max-block-depth 3 --max-expr-complexity 3 --max-array-len-per-dim 4";

pub struct Program {
    toolchain: Toolchain,
    folder: TempDir,
    pub text: String,
    checksum: Vec<u8>,
}

impl Program {
    /// `None` if it doesn't finish quickly and cleanly as it is.
    pub fn generate(toolchain: Toolchain, seed: u64, for_rewrites: bool) -> io::Result<Option<Program>> {
        let folder = tempfile::tempdir()?;
        let mut csmith = Command::new("csmith");
        csmith.args(if for_rewrites { SMALL_SIZE } else { SIZE }.split(' '));
        csmith.args(OPTIONS.split(' ')).args(["-s", &seed.to_string(), "-o", "random.c"]).current_dir(folder.path());
        csmith.output().map_err(|cause| io::Error::other(format!("can't run `csmith`: {cause}")))?;
        if for_rewrites {
            let path = folder.path().join("random.c");
            std::fs::write(&path, crate::rewrites::with_operators(&std::fs::read_to_string(&path)?))?;
        }
        let text = toolchain
            .preprocess(&folder.path().join("random.c"), &["-isystem".into(), "/usr/include/csmith".into()])?;
        if toolchain.build(text.as_bytes(), folder.path())?.is_err() {
            return Ok(None);
        }
        let output = toolchain.run(folder.path(), 2, &[])?;
        Ok(output.status.success().then_some(Program { toolchain, folder, text, checksum: output.stdout }))
    }

    /// How many regions the clauses changed, or what went wrong.
    pub fn check(&self, clauses: &str, function: Option<&str>) -> Attempt<usize> {
        let options = Options { apply: Some(clauses.into()), function: function.map(Into::into), ..Options::default() };
        let filtered = match filter(&self.text, &options) {
            Ok(filtered) if filtered.changed_regions.is_empty() || filtered.refusals().next().is_some() => {
                return Ok(Ok(0));
            }
            Ok(filtered) => filtered,
            Err(message) => return Ok(Err((Fault::InternalError, message))),
        };
        if let Err(errors) = self.toolchain.build(&filtered.output, self.folder.path())? {
            return Ok(Err((Fault::DoesNotCompile, errors)));
        }
        let output = self.toolchain.run(self.folder.path(), 60, &[])?;
        let said = || format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
        Ok(if output.status.success() && output.stdout == self.checksum {
            Ok(filtered.changed_regions.len())
        } else {
            Err((Fault::WrongResult, said()))
        })
    }

    /// One function in which the clauses fail.
    pub fn culprit(&self, clauses: &str) -> io::Result<Option<String>> {
        let names: std::collections::BTreeSet<&str> = self
            .text
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| word.starts_with("func_"))
            .collect();
        for name in names.into_iter().chain(["main"]) {
            if self.check(clauses, Some(name))?.is_err() {
                return Ok(Some(name.into()));
            }
        }
        Ok(None)
    }
}

/// The clauses among these that name no loop, array or variable, which csmith's programs wouldn't have.
pub fn nameless(clauses: Vec<String>) -> String {
    let is_nameless = |clause: &String| {
        let arguments = clause.split_once('(').map_or("", |(_, arguments)| arguments);
        !arguments.replace("full", "").contains(char::is_alphabetic)
    };
    clauses.into_iter().filter(is_nameless).collect::<Vec<_>>().join(" ")
}
