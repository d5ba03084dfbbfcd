//! The compilers and targets that the results run on, and the filter between their two stages.

use hlo_pp::diagnostics::{Code, Diagnostic, Severity};
use hlo_pp::driver::{self, Options};
use hlo_pp::source::{Source, Span};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Command, Output};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Toolchain {
    Gcc,
    /// gcc -O2 for this machine's vectors, with no sanitizer.
    Native,
    Clang,
    M32,
    /// Run by qemu, where only UBSan works.
    Aarch64,
    /// Quick, and has no sanitizer.
    Tcc,
}

impl Toolchain {
    pub fn command_line(self) -> String {
        const SANITIZED: &str = "-fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all";
        // Checks by calls compile much faster than inline ones.
        const BY_CALLS: &str = "--param=asan-instrumentation-with-call-threshold=0";
        // With the check of bounds, gcc 12 itself miscompiles `a[i] -= c ? a[i] : b[i]`.
        const NO_BOUNDS: &str = "-fno-sanitize=bounds";
        // gcc 12 makes a `memcpy` of a loop that copies from a struct of the other byte order.
        const NO_MEMCPY: &str = "-fno-tree-loop-distribute-patterns";
        let own = match self {
            Toolchain::Gcc => format!("gcc -fopenmp {SANITIZED} {BY_CALLS} {NO_BOUNDS}"),
            Toolchain::Native => format!("gcc -fopenmp -O2 -march=native -fno-strict-aliasing -fwrapv {NO_MEMCPY}"),
            Toolchain::Clang => format!("{} {SANITIZED}", std::env::var("CLANG").as_deref().unwrap_or("clang")),
            Toolchain::M32 => format!("gcc -m32 -msse2 -mfpmath=sse {SANITIZED} {BY_CALLS} {NO_BOUNDS}"),
            Toolchain::Tcc => "tcc".into(),
            Toolchain::Aarch64 => {
                format!(
                    "aarch64-linux-gnu-gcc -static -fsanitize=undefined -fsanitize-undefined-trap-on-error {NO_BOUNDS}"
                )
            }
        };
        own + " -w -ffp-contract=off"
    }

    fn compiler(self) -> Command {
        let line = self.command_line();
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().expect("a command line starts with its program"));
        command.args(words);
        command
    }

    pub fn preprocess(self, source: &Path, flags: &[String]) -> io::Result<String> {
        let output = self.compiler().arg("-E").args(flags).arg(source).output().map_err(|cause| self.missing(cause))?;
        match output.status.success() {
            true => Ok(String::from_utf8_lossy_owned(output.stdout)),
            false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr))),
        }
    }

    fn missing(self, cause: io::Error) -> io::Error {
        io::Error::other(format!("can't run `{}`: {cause}", self.command_line()))
    }

    /// Builds `folder/program` from preprocessed text, or gives the compiler's errors.
    pub fn build(self, text: &[u8], folder: &Path) -> io::Result<Result<(), String>> {
        std::fs::write(folder.join("program.i"), text)?;
        let output = self.compiler().args(["program.i", "-o", "program", "-lm"]).current_dir(folder).output()?;
        Ok(output.status.success().ok_or_else(|| String::from_utf8_lossy_owned(output.stderr)))
    }

    pub fn run(self, folder: &Path, seconds: u32, arguments: &[String]) -> io::Result<Output> {
        let mut command = Command::new("timeout");
        command.arg(seconds.to_string()).args((self == Toolchain::Aarch64).then_some("qemu-aarch64"));
        command.arg(folder.join("program")).args(arguments);
        command
            .envs([("OMP_NUM_THREADS", "3"), ("OMP_WAIT_POLICY", "passive"), ("ASAN_OPTIONS", "symbolize=0")])
            .output()
    }
}

pub struct Filtered {
    pub output: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each with the bytes of its new code.
    pub changed_regions: Vec<(Span, usize)>,
}

impl Filtered {
    /// The reasons for which something wasn't applied.
    pub fn refusals(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity > Severity::Remark)
    }
}

/// Fails with the message of a panic or of an internal error.
pub fn filter(text: &str, options: &Options) -> Result<Filtered, String> {
    let run = || driver::filter(Rc::new(Source::new(text.into())), options);
    let outcome = catch_unwind(AssertUnwindSafe(run)).map_err(|_| "the filter panicked")?;
    match outcome.diagnostics.iter().find(|diagnostic| diagnostic.code == Code::InternalError) {
        Some(internal) => Err(format!("{} {}", internal.message, internal.notes.join(" "))),
        None => Ok(Filtered {
            output: outcome.output,
            diagnostics: outcome.diagnostics,
            changed_regions: outcome.regions.iter().map(|(span, code)| (*span, code.len())).collect(),
        }),
    }
}
