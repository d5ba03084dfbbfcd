//! `hlo-pp [FILE] [-o OUT]`: the filter. Empty input compiles, so a failure must leave output that doesn't.

use super::input::Input;
use super::output;
use super::session::Session;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::emit;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Preprocessed C; `-` or nothing for standard input
    file: Option<PathBuf>,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, session: &mut Session) -> Result<(), Skip> {
    if arguments.file.is_none() && io::stdin().is_terminal() {
        return Err(Diagnostic::new(Code::BadOption, "no input")
            .help("pipe preprocessed C in, as in `cc -E x.c | hlo-pp`, or see `hlo-pp --help`"));
    }
    let input = Input::preprocessed(arguments.file.as_deref().unwrap_or("-".as_ref()))?;
    if session.has_work(&input) {
        output::write(arguments.destination(), &session.filter(&input)?.output)
    } else {
        output::write(arguments.destination(), input.source.bytes())
    }
}

impl Arguments {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.output.is_some()
    }

    fn destination(&self) -> &Path {
        self.output.as_deref().unwrap_or("-".as_ref())
    }

    /// What a command line that doesn't parse still shows of where the output should go.
    pub fn salvage(words: &[OsString]) -> Arguments {
        let output = words.iter().enumerate().find_map(|(index, word)| match word.as_bytes() {
            b"-o" | b"--output" => Some((index + 1, words.get(index + 1)?.as_os_str())),
            word => Some((index, OsStr::from_bytes(word.strip_prefix(b"--output=").or(word.strip_prefix(b"-o"))?))),
        });
        let Some((index, output)) = output else { return Arguments { file: None, output: None } };
        let mut others = words[..index].iter().chain(&words[index + 1..]);
        let file = others.find(|other| is_same_file(other.as_ref(), output.as_ref()));
        Arguments { file: file.map(PathBuf::from), output: Some(output.into()) }
    }

    /// Writes what no compiler accepts, but never over the input.
    pub fn poison(&self, message: &str) {
        let is_in_place = self.file.as_ref().is_some_and(|file| is_same_file(file, self.destination()));
        let is_terminal = self.output.is_none() && io::stdout().is_terminal();
        if !is_in_place && !is_terminal {
            // The failure being reported may be that the output can't be written.
            let _ = output::write(self.destination(), &emit::poison(message));
        }
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}
