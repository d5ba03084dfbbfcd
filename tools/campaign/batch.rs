//! Filters, builds and runs many kernels at once, and cuts a failing one down.

use crate::kernel::{Kernel, Types};
use crate::toolchain::{Toolchain, filter};
use hlo_pp::driver::Options;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const HARNESS: &str = include_str!("harness.c");
/// The harness's first scenarios have separate arrays and ordinary sizes.
const ORDINARY_SCENARIOS: usize = 2;
const SIGXCPU: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    WrongResult,
    DoesNotCompile,
    InternalError,
    TooSlow,
    FalseRefusal,
    IllegalAccepted,
}

#[derive(Clone)]
pub enum Verdict {
    /// With the name of the diagnostic's code.
    Refused(String),
    /// The untransformed twin itself was undefined, so the nest shows nothing.
    Undefined,
    /// With the first scenario in which the run-time check failed, if it did.
    Agrees(Option<usize>),
    Failed(Fault, String),
}

impl Verdict {
    pub fn fell_back_on_ordinary_call(&self) -> bool {
        matches!(self, Verdict::Agrees(Some(scenario)) if *scenario < ORDINARY_SCENARIOS)
    }
}

pub struct Batch {
    toolchain: Toolchain,
    typedefs: String,
    /// The harness, preprocessed. Kernels use no macro, so they are just appended.
    prelude: String,
    folder: TempDir,
    /// The CPU seconds that one nest may take to filter.
    patience: u32,
}

impl Batch {
    pub fn new(toolchain: Toolchain, types: Types, patience: u32) -> io::Result<Batch> {
        let (folder, [a, b, c]) = (tempfile::tempdir()?, types.0);
        let (source, typedefs) =
            (folder.path().join("batch.c"), format!("typedef {a} TA;\ntypedef {b} TB;\ntypedef {c} TC;\n"));
        std::fs::write(&source, typedefs.clone() + HARNESS)?;
        Ok(Batch { toolchain, typedefs, prelude: toolchain.preprocess(&source, &[])?, folder, patience })
    }

    pub fn judge(&self, kernels: &[Kernel]) -> io::Result<Vec<Verdict>> {
        let early = kernels.iter().map(|kernel| self.early_verdict(kernel)).collect::<io::Result<Vec<_>>>()?;
        let applied: Vec<&Kernel> =
            kernels.iter().zip(&early).filter(|(_, early)| early.is_none()).map(|(kernel, _)| kernel).collect();
        let mut run = self.run(&applied)?.into_iter();
        Ok(early.into_iter().filter_map(|early| early.or_else(|| run.next())).collect())
    }

    /// The verdict, if filtering alone settles it. The filter runs in a process of its own, since it may hang or abort.
    fn early_verdict(&self, kernel: &Kernel) -> io::Result<Option<Verdict>> {
        let path = self.folder.path().join("alone.i");
        std::fs::write(&path, self.prelude.clone() + &kernel.alone())?;
        // A test's executable isn't the campaign's command.
        let answer = if cfg!(test) {
            probe(&path)?
        } else {
            let mut command = Command::new("sh");
            command.args(["-c", r#"ulimit -c 0; ulimit -S -t "$0"; exec "$@""#, &self.patience.to_string()]);
            let output = command.arg(std::env::current_exe()?).arg("--probe").arg(&path).output()?;
            match output.status.signal() {
                None if output.status.success() => String::from_utf8_lossy(&output.stdout).into(),
                Some(SIGXCPU) => return Ok(Some(Verdict::Failed(Fault::TooSlow, format!("over {} s", self.patience)))),
                _ => format!("internal-error {}", output.status),
            }
        };
        Ok(match (answer.split_once(' '), kernel.is_legal) {
            (Some(("internal-error", message)), _) => Some(Verdict::Failed(Fault::InternalError, message.into())),
            (Some((_, message)), Some(true)) => Some(Verdict::Failed(Fault::FalseRefusal, message.into())),
            (Some((code, _)), _) => Some(Verdict::Refused(code.into())),
            (None, Some(false)) => Some(Verdict::Failed(Fault::IllegalAccepted, "a dependence is reversed".into())),
            (None, _) => None,
        })
    }

    fn run(&self, kernels: &[&Kernel]) -> io::Result<Vec<Verdict>> {
        if kernels.is_empty() {
            return Ok(Vec::new());
        }
        let options = Options { report_fallback: true, ..Options::default() };
        let failure = match filter(&(self.prelude.clone() + &program(kernels)), &options) {
            Ok(filtered) => self
                .toolchain
                .build(&filtered.output, self.folder.path())?
                .err()
                .map(|errors| (Fault::DoesNotCompile, errors)),
            Err(message) => Some((Fault::InternalError, message)),
        };
        match (failure, kernels.split_at(kernels.len() / 2)) {
            (None, _) => self.execute(kernels.len()),
            (Some((fault, message)), ([], _)) => Ok(vec![Verdict::Failed(fault, message)]),
            (Some(_), (first, second)) => Ok([self.run(first)?, self.run(second)?].concat()),
        }
    }

    /// The program stops at a failure, and is started again after it.
    fn execute(&self, count: usize) -> io::Result<Vec<Verdict>> {
        let (mut verdicts, mut next) = (vec![Verdict::Agrees(None); count], 0);
        while next < count {
            let output = self.toolchain.run(self.folder.path(), 600, &[next.to_string()])?;
            let (mut is_twin, mut scenario, mut said) = (false, 0, String::new());
            for line in String::from_utf8_lossy(&output.stderr).lines() {
                match line.split(' ').collect::<Vec<_>>()[..] {
                    [phase @ ("@twin" | "@transformed"), kernel, number] => {
                        (next, scenario) =
                            (kernel.parse().map_err(io::Error::other)?, number.parse().map_err(io::Error::other)?);
                        (is_twin, said) = (phase == "@twin", String::new());
                    }
                    _ if line.contains("hlo-pp") && matches!(verdicts[next], Verdict::Agrees(None)) => {
                        verdicts[next] = Verdict::Agrees(Some(scenario));
                    }
                    _ => said.extend(line.chars().take(200).chain(['\n'])),
                }
            }
            if !output.status.success() {
                let message = format!("in scenario {scenario}, {}: {said}", output.status);
                verdicts[next] =
                    if is_twin { Verdict::Undefined } else { Verdict::Failed(Fault::WrongResult, message) };
            }
            next += 1;
        }
        Ok(verdicts)
    }

    /// A kernel with the same fault from which nothing more can be taken, and what was said of it.
    pub fn reduce(&self, mut kernel: Kernel, fault: Fault, mut message: String) -> io::Result<(Kernel, String)> {
        let (mut at, mut has_shrunk) = (0, false);
        while kernel.is_legal.is_none() && fault != Fault::TooSlow {
            let Some(smaller) = kernel.smaller().into_iter().nth(at) else {
                if !std::mem::take(&mut has_shrunk) {
                    break;
                }
                at = 0;
                continue;
            };
            match self.judge(std::slice::from_ref(&smaller))?.pop() {
                Some(Verdict::Failed(same, said)) if same == fault && self.is_valid(&smaller, fault)? => {
                    (kernel, message, has_shrunk) = (smaller, said, true);
                }
                _ => at += 1,
            }
        }
        Ok((kernel, message))
    }

    /// Cutting a declaration out makes any kernel fail to compile.
    fn is_valid(&self, kernel: &Kernel, fault: Fault) -> io::Result<bool> {
        let unfiltered =
            || self.toolchain.build((self.prelude.clone() + &program(&[kernel])).as_bytes(), self.folder.path());
        Ok(fault != Fault::DoesNotCompile || unfiltered()?.is_ok())
    }

    /// A whole C program that fails once filtered.
    pub fn case(&self, kernel: &Kernel) -> String {
        format!(
            "/* Build with: {} */\n{}{HARNESS}\n{}",
            self.toolchain.command_line(),
            self.typedefs,
            program(&[kernel])
        )
    }
}

fn program(kernels: &[&Kernel]) -> String {
    let functions = kernels.iter().enumerate().map(|(index, kernel)| kernel.with_twin(index));
    let rows: String = kernels.iter().enumerate().map(|(index, kernel)| kernel.table_row(index)).collect();
    functions.chain([format!("const struct kernel kernels[] = {{\n{rows}{{0}}}};\n")]).collect()
}

/// Nothing if the file's pragma is applied; otherwise a code and its message.
pub fn probe(path: &Path) -> io::Result<String> {
    Ok(match filter(&std::fs::read_to_string(path)?, &Options::default()) {
        Err(message) => format!("internal-error {message}"),
        Ok(filtered) => match filtered.refusal() {
            Some(refusal) => format!("{} {}", refusal.code.name(), refusal.message),
            None if filtered.changed_regions == 0 => "unchanged the code is as it was".into(),
            None => String::new(),
        },
    })
}
