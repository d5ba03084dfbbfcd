//! What can come of one kernel in one configuration.

use std::fmt;

/// A run is ended when it has taken this many times as long as the baseline's.
pub const PATIENCE: u32 = 3;

pub type Outcome = Result<Timing, Failure>;

#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    /// A run-time check sent some nest to its original code.
    pub fell_back: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    /// hlo-pp declined a pragma.
    Skip,
    Build,
    BuildLimit,
    Crash,
    Slow,
    Wrong,
}

impl Failure {
    /// Whether this is a bug in the tool, rather than a missed chance.
    pub fn is_fault(self) -> bool {
        matches!(self, Failure::Build | Failure::Crash | Failure::Wrong)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Failure::Skip => "skip",
            Failure::Build => "ERROR",
            Failure::BuildLimit => "no build",
            Failure::Crash => "CRASH",
            Failure::Slow => "slow",
            Failure::Wrong => "WRONG",
        })
    }
}

/// A table cell: the figure made from the time, or why there is none.
pub fn cell(outcome: Outcome, figure: impl Fn(f64) -> String) -> String {
    match outcome {
        Ok(Timing { seconds, fell_back: false }) => figure(seconds),
        Ok(Timing { seconds, fell_back: true }) => format!("fallback {}", figure(seconds)),
        Err(failure) => failure.to_string(),
    }
}
