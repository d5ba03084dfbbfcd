//! What the benchmarks share: running and timing a command under a limit, and printing figures.

use std::error::Error;
use std::ffi::OsStr;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use itertools::Itertools;

pub type Fatal = Box<dyn Error>;

/// The status of `timeout` when it had to end its command.
const TIMED_OUT: i32 = 124;

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    pub wall: Duration,
}

impl Finished {
    pub fn timed_out(&self) -> bool {
        self.status.code() == Some(TIMED_OUT)
    }
}

/// A command that is ended after `limit`, together with its children, such as a compiler's back end.
pub fn limited(program: impl AsRef<OsStr>, limit: Duration) -> Command {
    let mut command = Command::new("timeout");
    command.arg(format!("{:.3}", limit.as_secs_f64())).arg(program);
    command
}

/// Runs a command to its end. Only a failure to start it is an error.
pub fn run(command: &mut Command) -> Result<Finished, Fatal> {
    let start = Instant::now();
    let output = command.output().map_err(|error| format!("can't run {}: {error}", command.get_program().display()))?;
    Ok(Finished {
        wall: start.elapsed(),
        status: output.status,
        stdout: String::from_utf8_lossy_owned(output.stdout),
        stderr: String::from_utf8_lossy_owned(output.stderr),
    })
}

/// The output of a command that must succeed.
pub fn stdout_of(command: &mut Command) -> Result<String, Fatal> {
    let finished = run(command)?;
    if !finished.status.success() {
        return Err(format!("{} failed: {}", command.get_program().display(), finished.stderr.trim_end()).into());
    }
    Ok(finished.stdout)
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// A time in the unit that suits it.
pub fn readable(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, size) = units.into_iter().find(|&(_, size)| seconds >= size).unwrap_or(("ns", 1e-9));
    let value = seconds / size;
    format!("{value:.*} {unit}", if value < 10.0 { 2 } else { 0 })
}

/// Prints a Markdown table that also lines up as text. The first row is the header; the first column is flush left.
pub fn print_table(title: &str, rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let rule = widths.iter().enumerate().map(|(column, &width)| match column {
        0 => "-".repeat(width),
        _ => format!("{:->width$}", ":"),
    });
    println!("\n### {title}\n");
    for row in [&rows[0], &rule.collect()].into_iter().chain(&rows[1..]) {
        let mut cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
            0 => format!("{cell:<width$}"),
            _ => format!("{cell:>width$}"),
        });
        println!("| {} |", cells.join(" | "));
    }
}
