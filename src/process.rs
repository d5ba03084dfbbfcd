//! Runs child processes so that an interrupt stops them, and leaves us time to clean up.

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use wait_timeout::ChildExt;

/// From its creation on, signals that would end the process are recorded and passed to the running child.
pub struct Supervisor(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    signal: Option<i32>,
    child: Option<Recipient>,
}

#[derive(Clone, Copy)]
enum Recipient {
    Process(Pid),
    Group(Pid),
}

impl Supervisor {
    pub fn new() -> io::Result<Supervisor> {
        let ignored = ignored_signals();
        let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
        let mut signals = Signals::new(fatal)?;
        let supervisor = Supervisor(Arc::default());
        let shared = Supervisor(supervisor.0.clone());
        std::thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                let mut state = shared.state();
                state.signal = Some(signal);
                // The child may have just ended.
                let _ = match state.child {
                    Some(Recipient::Process(id)) => {
                        kill_process(id, Signal::from_named_raw(signal).unwrap_or(Signal::TERM))
                    }
                    Some(Recipient::Group(id)) => kill_process_group(id, Signal::KILL),
                    None => Ok(()),
                };
            }
        })?;
        Ok(supervisor)
    }

    /// The status to end with, if a signal has come.
    pub fn interruption(&self) -> Option<ExitStatus> {
        self.state().signal.map(ExitStatus::from_raw)
    }

    pub fn run(&self, command: &mut Command) -> io::Result<ExitStatus> {
        let status = self.spawn(command, Recipient::Process)?.wait();
        self.state().child = None;
        status
    }

    /// Runs a command in a process group of its own, none of which outlives it. `None` if it passes the time limit.
    pub fn run_within(&self, command: &mut Command, limit: Option<Duration>) -> io::Result<Option<ExitStatus>> {
        let mut child = self.spawn(command.process_group(0), Recipient::Group)?;
        let status = match limit {
            Some(limit) => child.wait_timeout(limit),
            None => child.wait().map(Some),
        };
        // The group is usually empty by now.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        self.state().child = None;
        child.wait()?;
        status
    }

    fn spawn(&self, command: &mut Command, recipient: fn(Pid) -> Recipient) -> io::Result<Child> {
        let mut state = self.state();
        if state.signal.is_some() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let child = command.spawn()?;
        state.child = Some(recipient(Pid::from_child(&child)));
        Ok(child)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A mask, where the system shows one. Under `nohup`, a hang-up must stay ignored.
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok()).unwrap_or(0)
}
