//! Filters, builds and runs many kernels at once, and cuts a failing one down.

use crate::kernel::{Kernel, Types};
use crate::toolchain::{Toolchain, filter};
use hlo_pp::driver::Options;
use itertools::Itertools;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const HARNESS: &str = include_str!("harness.c");
/// The harness's first scenarios have separate arrays and ordinary sizes.
const ORDINARY_SCENARIOS: usize = 2;
/// The few nests with more new code than this would take most of the compilers' time.
const MAX_CODE_BYTES: usize = 100_000;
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

/// The outer error is the campaign's own; the inner one is a fault that it found.
pub type Attempt<T> = io::Result<Result<T, (Fault, String)>>;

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
    /// The CPU seconds that filtering may take, beyond one for each nest.
    patience: u32,
    /// Whether the filter searches for a way on after each refusal.
    suggests: bool,
}

impl Batch {
    pub fn new(
        toolchain: Toolchain,
        types: Types,
        flags: &[String],
        patience: u32,
        suggests: bool,
    ) -> io::Result<Batch> {
        let (folder, [a, b, c]) = (tempfile::tempdir()?, types.0);
        let (source, typedefs) =
            (folder.path().join("batch.c"), format!("typedef {a} TA;\ntypedef {b} TB;\ntypedef {c} TC;\n"));
        std::fs::write(&source, typedefs.clone() + HARNESS)?;
        Ok(Batch { toolchain, typedefs, prelude: toolchain.preprocess(&source, flags)?, folder, patience, suggests })
    }

    /// A failure to filter or to build is traced to its kernel by halving.
    pub fn judge(&self, kernels: &[Kernel]) -> io::Result<Vec<Verdict>> {
        match (self.judge_together(kernels)?, kernels.split_at(kernels.len() / 2)) {
            (Ok(verdicts), _) => Ok(verdicts),
            (Err((fault, _)), ([], [only])) if !self.is_valid(only, fault)? => Ok(vec![Verdict::Undefined]),
            (Err((fault, message)), ([], _)) => Ok(vec![Verdict::Failed(fault, message)]),
            (Err(_), (first, second)) => Ok([self.judge(first)?, self.judge(second)?].concat()),
        }
    }

    fn judge_together(&self, kernels: &[Kernel]) -> Attempt<Vec<Verdict>> {
        let (mut text, mut starts) = (self.prelude.clone(), Vec::new());
        for (index, kernel) in kernels.iter().enumerate() {
            starts.push(text.len());
            text += &kernel.annotated(index);
        }
        let (mut output, findings) = match self.filtered(&text, kernels.len())? {
            Ok(filtered) => filtered,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut refusals = vec![Some(("unchanged", "the code is as it was")); kernels.len()];
        for line in findings.lines() {
            let (offset, finding) = line.split_once(' ').unwrap_or((line, ""));
            let offset: usize = offset.parse().map_err(io::Error::other)?;
            refusals[starts.partition_point(|start| *start <= offset).saturating_sub(1)] = finding.split_once(' ');
        }
        let early = kernels.iter().zip(refusals).map(|(kernel, refusal)| early_verdict(kernel, refusal)).collect_vec();
        let applied = kernels.iter().enumerate().filter(|(index, _)| early[*index].is_none()).collect_vec();
        let mut run = Vec::new();
        if !applied.is_empty() {
            output.extend(twins_and_table(&applied).bytes());
            if let Err(errors) = self.toolchain.build(&output, self.folder.path())? {
                return Ok(Err((Fault::DoesNotCompile, errors)));
            }
            run = self.execute(applied.len())?;
        }
        let mut run = run.into_iter();
        Ok(Ok(early.into_iter().filter_map(|early| early.or_else(|| run.next())).collect()))
    }

    /// The output, and what [`probe`] found. The filter runs in a process of its own, since it may hang or abort.
    fn filtered(&self, text: &str, nests: usize) -> Attempt<(Vec<u8>, String)> {
        let path = self.folder.path().join("batch.i");
        std::fs::write(&path, text)?;
        // A test's executable isn't the campaign's command.
        let findings = if cfg!(test) {
            probe(&path, self.suggests)?
        } else {
            let (mut command, seconds) = (Command::new("sh"), self.patience as usize + nests);
            command.args(["-c", r#"ulimit -c 0; ulimit -S -t "$0"; exec "$@""#, &seconds.to_string()]);
            command.arg(std::env::current_exe()?).arg("--probe").arg(&path).args(self.suggests.then_some("--suggest"));
            let output = command.output()?;
            match output.status.signal() {
                None if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
                Some(SIGXCPU) => return Ok(Err((Fault::TooSlow, format!("over {seconds} s")))),
                _ => Err(format!("{} {}", output.status, String::from_utf8_lossy(&output.stderr))),
            }
        };
        Ok(match findings {
            Ok(findings) => Ok((std::fs::read(&path)?, findings)),
            Err(message) => Err((Fault::InternalError, message)),
        })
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
                Some(Verdict::Failed(same, said)) if same == fault => {
                    (kernel, message, has_shrunk) = (smaller, said, true);
                }
                _ => at += 1,
            }
        }
        Ok((kernel, message))
    }

    /// A kernel may fail to compile as it is, above all once a declaration is cut out.
    fn is_valid(&self, kernel: &Kernel, fault: Fault) -> io::Result<bool> {
        let unfiltered =
            || self.toolchain.build((self.prelude.clone() + &program(kernel)).as_bytes(), self.folder.path());
        Ok(fault != Fault::DoesNotCompile || unfiltered()?.is_ok())
    }

    /// A whole C program that fails once filtered.
    pub fn case(&self, kernel: &Kernel) -> String {
        format!("/* Build with: {} */\n{}{HARNESS}\n{}", self.toolchain.command_line(), self.typedefs, program(kernel))
    }
}

/// The verdict, if filtering alone settles it. A refusal is a code and a message.
fn early_verdict(kernel: &Kernel, refusal: Option<(&str, &str)>) -> Option<Verdict> {
    match (refusal, kernel.is_legal) {
        (Some((_, message)), Some(true)) => Some(Verdict::Failed(Fault::FalseRefusal, message.into())),
        (Some((code, _)), _) => Some(Verdict::Refused(code.into())),
        (None, Some(false)) => Some(Verdict::Failed(Fault::IllegalAccepted, "a dependence is reversed".into())),
        (None, _) => None,
    }
}

fn twins_and_table(kernels: &[(usize, &Kernel)]) -> String {
    let rows: String = kernels.iter().map(|(index, kernel)| kernel.table_row(*index)).collect();
    let twins = kernels.iter().map(|(index, kernel)| kernel.twin_and_entries(*index));
    twins.chain([format!("const struct kernel kernels[] = {{\n{rows}{{0}}}};\n")]).collect()
}

fn program(kernel: &Kernel) -> String {
    kernel.annotated(0) + &twins_and_table(&[(0, kernel)])
}

/// Filters the file in place, or fails with an internal error. Gives a line with the offset of each changed region, and
/// then one with the offset, code and message of each refusal.
pub fn probe(path: &Path, suggests: bool) -> io::Result<Result<String, String>> {
    let options = Options { report_fallback: true, suggests_nothing: !suggests, ..Options::default() };
    let filtered = match filter(&std::fs::read_to_string(path)?, &options) {
        Ok(filtered) => filtered,
        Err(message) => return Ok(Err(message)),
    };
    let changes = filtered.changed_regions.iter().map(|(span, bytes)| match *bytes > MAX_CODE_BYTES {
        true => format!("{} too-long-to-build {bytes} bytes\n", span.start),
        false => format!("{}\n", span.start),
    });
    let refusals = filtered.refusals().filter_map(|refusal| {
        let offset = refusal.labels.iter().map(|(span, _)| span).find(|span| !span.is_none())?.start;
        Some(format!("{offset} {} {}\n", refusal.code.name(), refusal.message.replace('\n', " ")))
    });
    let findings = changes.chain(refusals).collect();
    // An unknown loop name is an error, which would stop the other kernels from compiling.
    let lines = filtered.output.split_inclusive(|&byte| byte == b'\n');
    std::fs::write(path, lines.filter(|line| !line.starts_with(b"_Static_assert(0")).collect_vec().concat())?;
    Ok(Ok(findings))
}
