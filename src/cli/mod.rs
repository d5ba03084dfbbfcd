//! The command line: one file per command. Whatever goes wrong ends in a diagnostic and a failing status.

mod cc;
pub mod compiler;
mod database;
mod diff;
mod explain;
mod filter;
mod funcs;
mod input;
mod manual;
mod options;
mod output;
mod parse;
mod scan;
mod session;
mod show;
mod tune;

use crate::diagnostics::{Code, Diagnostic, Skip};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use options::{Cli, Command};
use session::Session;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Mutex;

/// Walks of the tree recurse, to a depth that the parser limits.
const STACK_BYTES: usize = 256 << 20;

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

pub fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(error) => return bad_command_line(&error, &words[1..]),
    };
    record_panics();
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
        match worker.spawn_scoped(scope, || conclude(&cli, |session| dispatch(&cli, session))) {
            Ok(worker) => worker.join().unwrap_or(ExitCode::FAILURE),
            Err(error) => conclude(&cli, |_| Err(output::io_error("can't reserve a stack", &error))),
        }
    })
}

fn dispatch(cli: &Cli, session: &mut Session) -> Result<(), Skip> {
    match &cli.command {
        None => filter::run(&cli.filter, session),
        Some(_) if cli.filter.is_given() => {
            Err(Diagnostic::new(Code::BadOption, "a command takes its file and its arguments after its name"))
        }
        Some(Command::Cc(arguments)) => cc::run(arguments, session),
        Some(Command::Diff(arguments)) => diff::run(arguments, session),
        Some(Command::Show(arguments)) => show::run(arguments, session),
        Some(Command::Scan(arguments)) => scan::run(arguments, session),
        Some(Command::Tune(arguments)) => tune::run(arguments, session),
        Some(Command::Man) => manual::man(),
        Some(Command::Completions { shell }) => manual::completions(*shell),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Parse(arguments)) => parse::run(arguments, session),
        Some(Command::Funcs(arguments)) => funcs::run(arguments, session),
    }
}

/// Runs a command, and reports how it went.
fn conclude(cli: &Cli, command: impl FnOnce(&mut Session) -> Result<(), Skip>) -> ExitCode {
    let mut session = Session::new(&cli.shared);
    let result = panic::catch_unwind(AssertUnwindSafe(|| command(&mut session))).unwrap_or_else(|_| {
        let cause = LAST_PANIC.lock().map_or_default(|cause| cause.clone());
        Err(Diagnostic::new(Code::InternalError, cause).help("this is a bug: please report it, with the input"))
    });
    if let Err(failure) = result {
        if cli.command.is_none() {
            cli.filter.poison(&failure.message);
        }
        session.report.add(*failure);
    }
    session.finish()
}

/// A panic becomes a diagnostic, in the format asked for.
fn record_panics() {
    let print_backtrace = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if let Ok(mut cause) = LAST_PANIC.lock() {
            *cause = panic.to_string().replace('\n', " ");
        }
        if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
            print_backtrace(panic);
        }
    }));
}

fn bad_command_line(error: &clap::Error, words: &[OsString]) -> ExitCode {
    let printed = error.print();
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) && printed.is_ok() {
        return ExitCode::SUCCESS;
    }
    if words.first().is_none_or(|first| Cli::command().find_subcommand(first).is_none()) {
        let message = error.to_string();
        let cause = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
        filter::Arguments::salvage(words).poison(cause);
    }
    ExitCode::FAILURE
}
