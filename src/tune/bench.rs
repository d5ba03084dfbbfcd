//! Builds, runs, checks and times one variant of the user's program.

use super::trial::{Plan, Trial};
use crate::process::Supervisor;
use itertools::Itertools;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

/// A variant that is this many times slower than the original is taken to hang.
const PATIENCE: u32 = 10;
const LEAST_RUN_LIMIT: Duration = Duration::from_secs(2);
const LEAST_BUILD_LIMIT: Duration = Duration::from_secs(120);
const MAX_OUTPUT: u64 = 1 << 28;

pub struct Commands {
    pub file: PathBuf,
    pub build: String,
    pub run: String,
    pub timeout: Option<Duration>,
    /// Starts the line on which the program prints its own time.
    pub time_prefix: Option<String>,
}

pub enum Failure {
    /// The variant is no good, and why.
    Rejected(String),
    /// The filter never saw the file.
    NotFiltered,
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Io(error)
    }
}

pub struct Bench<'a> {
    commands: Commands,
    supervisor: &'a Supervisor,
    pub trial: Trial,
    /// The build goes by modification times, as `make` does.
    touches: bool,
    build_limit: Option<Duration>,
    run_limit: Option<Duration>,
    /// The original's output. A line that varies from run to run is `None`.
    expected: Vec<Option<Vec<u8>>>,
}

/// The lines that a run printed, and its time in seconds.
type Sample = (Vec<Vec<u8>>, f64);

impl<'a> Bench<'a> {
    pub fn new(commands: Commands, supervisor: &'a Supervisor, trial: Trial) -> Bench<'a> {
        let run_limit = commands.timeout;
        Bench { commands, supervisor, trial, touches: false, build_limit: None, run_limit, expected: Vec::new() }
    }

    pub fn build_original(&mut self) -> Result<(), Failure> {
        let started = Instant::now();
        self.build(&None)?;
        self.build_limit = Some((started.elapsed() * PATIENCE).max(LEAST_BUILD_LIMIT));
        Ok(())
    }

    /// Sets what the variants must print and how long they may take. Gives its time, and how many of its lines vary.
    pub fn run_original(&mut self, runs: usize) -> Result<(f64, usize), Failure> {
        let started = Instant::now();
        let samples: Vec<_> = (0..runs).map(|_| self.sample()).try_collect()?;
        self.run_limit = self.run_limit.or(Some((started.elapsed() / runs as u32 * PATIENCE).max(LEAST_RUN_LIMIT)));
        let steady =
            |index| samples.iter().map(|(lines, _)| lines.get(index)).all_equal_value().ok().flatten().cloned();
        self.expected = (0..samples[0].0.len()).map(steady).collect();
        let varying = self.expected.iter().filter(|line| line.is_none()).count();
        Ok((samples.iter().map(|(_, seconds)| *seconds).fold(f64::INFINITY, f64::min), varying))
    }

    pub fn build(&mut self, plan: &Plan) -> Result<(), Failure> {
        self.trial.announce(&self.commands.file, plan)?;
        self.outdate()?;
        let built = self.shell("the build", &self.commands.build, self.build_limit);
        match self.trial.receipt() {
            Some(refusal) if !refusal.is_empty() => Err(Failure::Rejected(refusal)),
            Some(_) => built.map(drop),
            None if self.touches => built.and(Err(Failure::NotFiltered)),
            None => {
                built?;
                self.touches = true;
                self.build(plan)
            }
        }
    }

    /// Makes a build that goes by modification times compile the file again.
    pub fn outdate(&self) -> io::Result<()> {
        if self.touches { File::open(&self.commands.file)?.set_modified(SystemTime::now()) } else { Ok(()) }
    }

    /// The least time of up to `runs` runs, since noise only ever adds. It stops once that is clearly above `rival`.
    pub fn time(&self, runs: usize, rival: f64) -> Result<f64, Failure> {
        let mut least = f64::INFINITY;
        for done in 1..=runs {
            let (lines, seconds) = self.sample()?;
            let differs = |(line, expected): (&Vec<u8>, &Option<Vec<u8>>)| {
                expected.as_ref().is_some_and(|expected| expected != line)
            };
            let shorter = (lines.len() != self.expected.len()).then(|| lines.len().min(self.expected.len()));
            if let Some(index) = lines.iter().zip(&self.expected).position(differs).or(shorter) {
                return Err(Failure::Rejected(format!(
                    "its output differs from the original's, at line {}",
                    index + 1
                )));
            }
            least = least.min(seconds);
            // The more runs agree, the less room is left for bad luck.
            if least > rival * (1.0 + 0.5 / (done * done) as f64) {
                break;
            }
        }
        Ok(least)
    }

    fn sample(&self) -> Result<Sample, Failure> {
        let (output, elapsed) = self.shell("the run", &self.commands.run, self.run_limit)?;
        let lines = output.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec);
        let Some(prefix) = &self.commands.time_prefix else { return Ok((lines.collect(), elapsed.as_secs_f64())) };
        let (times, lines): (Vec<_>, _) = lines.partition(|line| line.starts_with(prefix.as_bytes()));
        let number = |line: &Vec<u8>| {
            let text = String::from_utf8_lossy(&line[prefix.len()..]);
            text.split_whitespace().next()?.trim_end_matches(char::is_alphabetic).parse::<f64>().ok()
        };
        let seconds = times.iter().map(number).sum::<Option<f64>>().filter(|seconds| *seconds > 0.0);
        Ok((
            lines,
            seconds.ok_or_else(|| Failure::Rejected(format!("the run printed no time above 0 after `{prefix}`")))?,
        ))
    }

    fn shell(&self, what: &str, script: &str, limit: Option<Duration>) -> Result<(Vec<u8>, Duration), Failure> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = Command::new("sh");
        command.args(["-c", script]).env(Trial::VARIABLE, &self.trial.folder);
        // What a killed compiler leaves behind goes with our own folder.
        command.env("TMPDIR", &self.trial.folder);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let started = Instant::now();
        let status = self.supervisor.run_within(&mut command, limit)?;
        let elapsed = started.elapsed();
        match status {
            _ if self.supervisor.interruption().is_some() => Err(Failure::Io(io::ErrorKind::Interrupted.into())),
            Some(status) if status.success() => Ok((contents(stdout)?, elapsed)),
            Some(status) => {
                let errors = String::from_utf8_lossy_owned(contents(stderr)?);
                let cause = errors.lines().find(|line| line.contains("error")).or(errors.lines().next());
                Err(Failure::Rejected(format!(
                    "{what} failed ({status}){}",
                    cause.map_or(String::new(), |cause| format!(": {cause}"))
                )))
            }
            None => Err(Failure::Rejected(format!("{what} was stopped after {elapsed:.1?}"))),
        }
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT).read_to_end(&mut bytes).map(|_| bytes)
}
