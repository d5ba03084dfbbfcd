//! Runs a kernel's builds in interleaved rounds, checks them against the first, and keeps each one's best time.

use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::Options;
use crate::compile::{Build, Program};
use crate::outcome::{Failure, Outcome, Timing};
use crate::support::{Fatal, limited, run};

const BASELINE_LIMIT: Duration = Duration::from_secs(600);
/// Added to each limit, so that a busy machine doesn't end short runs.
const GRACE: Duration = Duration::from_secs(3);

/// A checksum of one result array, and how far rounding may move it.
struct Check {
    value: f64,
    tolerance: f64,
}

/// The baseline's first run.
struct Reference {
    checks: Vec<Check>,
    limit: Duration,
}

struct Trial<'a> {
    label: &'a str,
    program: &'a Program,
    spent: Duration,
    best: Outcome,
}

/// An outcome for each build. The first is the baseline: a run that takes `patience` times as long is ended.
pub fn measure(builds: &[&Build], size: &str, patience: u32, options: &Options) -> Result<Vec<Outcome>, Fatal> {
    let no_baseline = || format!("{}: the baseline must build and run", builds[0].label);
    builds[0].programs[0].as_ref().map_err(|_| no_baseline())?;

    let mut trials = IndexMap::new();
    for build in builds {
        for program in build.programs.iter().flatten() {
            let best = Ok(Timing { seconds: f64::INFINITY, fell_back: false });
            let trial = Trial { label: &build.label, program, spent: Duration::ZERO, best };
            trials.entry(program.identity).or_insert(trial);
        }
    }
    let mut reference = None;
    for _ in 0..options.rounds {
        for trial in trials.values_mut().filter(|trial| trial.spent <= options.budget) {
            let Ok(best) = trial.best else { continue };
            let outcome = trial.run_once(size, patience, &mut reference)?;
            trial.best = outcome.map(|timing| Timing { seconds: timing.seconds.min(best.seconds), ..timing });
            reference.as_ref().ok_or_else(no_baseline)?;
        }
    }
    trials[0].best.map_err(|_| no_baseline())?;

    let best_variant = |build: &&Build| {
        let outcomes = build.programs.iter().map(|made| trials[&made.as_ref().map_err(|&why| why)?.identity].best);
        let seconds = |outcome: &Outcome| outcome.map_or(f64::INFINITY, |timing| timing.seconds);
        outcomes.min_by(|a, b| seconds(a).total_cmp(&seconds(b))).expect("a configuration has a variant")
    };
    Ok(builds.iter().map(best_variant).collect())
}

impl Trial<'_> {
    /// The first run to succeed becomes the reference.
    fn run_once(&mut self, size: &str, patience: u32, reference: &mut Option<Reference>) -> Result<Outcome, Fatal> {
        let Program { path, variant, .. } = self.program;
        let mut command = limited(path, reference.as_ref().map_or(BASELINE_LIMIT, |reference| reference.limit));
        command.arg(size).args(variant.is_parallel().then_some("wall")).envs(variant.environment.iter().copied());
        let finished = run(&mut command)?;
        if self.spent.is_zero() && !finished.stderr.is_empty() {
            eprint!("{}: {}", self.label, finished.stderr);
        }
        self.spent += finished.wall;
        if finished.timed_out() {
            return Ok(Err(Failure::Slow));
        }
        let Some((checks, seconds)) = parse(&finished.stdout).filter(|_| finished.status.success()) else {
            eprintln!("{}: `{} {size}` ended with {}", self.label, path.display(), finished.status);
            return Ok(Err(Failure::Crash));
        };
        match reference {
            None => *reference = Some(Reference { checks, limit: finished.wall * patience + GRACE }),
            Some(reference) if !agree(&reference.checks, &checks) => {
                let [found, expected] = [&checks, &reference.checks].map(|all| all.iter().map(|c| c.value).join(", "));
                eprintln!("{}: the checksums are {found}, not {expected}", self.label);
                return Ok(Err(Failure::Wrong));
            }
            Some(_) => {}
        }
        // A kernel that succeeds writes nothing else on stderr than the reports of --report-fallback.
        Ok(Ok(Timing { seconds, fell_back: !finished.stderr.is_empty() }))
    }
}

fn agree(expected: &[Check], found: &[Check]) -> bool {
    expected.len() == found.len() && expected.iter().zip(found).all(|(a, b)| (a.value - b.value).abs() <= a.tolerance)
}

/// Reads the output of bench.c: one or more checks, then the time.
fn parse(output: &str) -> Option<(Vec<Check>, f64)> {
    let (checks, time) = output.trim_end().rsplit_once('\n')?;
    let check = |line: &str| {
        let (value, tolerance) = line.strip_prefix("check ")?.split_once(' ')?;
        Some(Check { value: value.parse().ok()?, tolerance: tolerance.parse().ok()? })
    };
    Some((checks.lines().map(check).collect::<Option<_>>()?, time.strip_prefix("seconds ")?.parse().ok()?))
}
