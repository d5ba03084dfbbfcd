//! `hlo-pp cc COMPILER ARGS...`: the launcher.
//!
//! A command with no pragma in its sources is run as it is. Otherwise each annotated source is preprocessed, filtered,
//! and swapped in place for `TMP/N/NAME.i`, so that output names, link order and other inputs need no thought.

mod dependencies;
mod includes;
mod last_stage;

use super::compiler::{CommandLine, Language, Role};
use super::input::Input;
use super::output::io_error;
use super::session::Session;
use crate::diagnostics::Skip;
use crate::process::Supervisor;
use crate::source::{Compiler, Source};
use includes::{clear_text, flags_are_clear, prove_clear};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The compiler and its arguments, as in `gcc -O2 -c x.c` or `ccache gcc -c x.c`
    #[arg(required = true, trailing_var_arg = true, value_name = "COMPILER ARGS", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

/// A C source on the command line.
#[derive(Clone, Copy)]
struct CSource<'a> {
    /// Among the arguments.
    index: usize,
    path: &'a Path,
    is_preprocessed: bool,
}

struct Launch<'a> {
    line: &'a CommandLine,
    /// Standard input can be read only once, so a source that comes from it is kept here.
    spooled: Option<File>,
}

pub fn run(arguments: &Arguments, session: &mut Session) -> Result<(), Skip> {
    let line = CommandLine::parse(&arguments.command, Path::new(""));
    let sources = c_sources(&line);
    let spooled = sources.iter().any(CSource::is_stdin).then(spool).transpose();
    let launch =
        Launch { line: &line, spooled: spooled.map_err(|error| io_error("can't keep standard input", &error))? };
    let probes: Vec<_> = sources.iter().map(|source| launch.probe(source, session)).collect();
    let Some(&compiler) = probes.iter().flatten().next() else {
        let mut original = Command::new(&arguments.command[0]);
        let error = original.args(&arguments.command[1..]).stdin(launch.stdin()).exec();
        return Err(cannot_run(&original, &error, session));
    };
    let mut filtered = Vec::new();
    // tcc preprocesses again, so it can't be given the flags that a source left as it is would need.
    for (source, _) in sources.iter().zip(probes).filter(|(_, probe)| probe.is_some() || compiler == Compiler::Tcc) {
        let Some(input) = launch.preprocess(source, compiler, session)? else { return Ok(()) };
        filtered.push((*source, session.filter(&input)?.output));
    }
    session.flush();
    if !session.has_failed() {
        session.status = Some(launch.compile(filtered, compiler, session)?);
    }
    Ok(())
}

fn c_sources(line: &CommandLine) -> Vec<CSource<'_>> {
    if line.words_for(&[Role::NoCompilation]).next().is_some() {
        return Vec::new();
    }
    let sources = line.arguments.iter().enumerate().filter_map(|(index, argument)| {
        let is_preprocessed = argument.role == Role::Input(Language::PreprocessedC);
        let source = CSource { index, path: argument.words[0].as_ref(), is_preprocessed };
        (is_preprocessed || argument.role == Role::Input(Language::C)).then_some(source)
    });
    sources.collect()
}

impl CSource<'_> {
    fn is_stdin(&self) -> bool {
        self.path == "-" || self.path == "/dev/stdin"
    }
}

fn spool() -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut io::stdin().lock(), &mut file)?;
    Ok(file)
}

fn cannot_run(command: &Command, error: &io::Error, session: &mut Session) -> Skip {
    // As a shell would have it.
    session.status = Some(ExitStatus::from_raw(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 } << 8));
    io_error(format_args!("can't run `{}`", command.get_program().display()), error)
}

impl Launch<'_> {
    fn rewound(&self) -> Option<File> {
        let mut file = self.spooled.as_ref()?.try_clone().ok()?;
        file.rewind().ok().map(|()| file)
    }

    fn stdin(&self) -> Stdio {
        self.rewound().map_or_else(Stdio::inherit, Stdio::from)
    }

    fn read(&self, source: &CSource) -> io::Result<Vec<u8>> {
        let Some(mut file) = self.rewound().filter(|_| source.is_stdin()) else { return std::fs::read(source.path) };
        let mut bytes = Vec::new();
        io::copy(&mut file, &mut bytes).map(|_| bytes)
    }

    /// The compiler, if the source has work for the filter. Headers and macros hold pragmas too, so only the
    /// preprocessor can tell. Whatever fails here is left for the compiler to report.
    fn probe(&self, source: &CSource, session: &Session) -> Option<Compiler> {
        if !source.is_stdin() && source.path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
            // A pipe can't be read twice.
            return Some(Compiler::Unknown);
        }
        let quietly = |flags: &[&str]| {
            let mut command = self.line.preprocessor(source.path);
            command.arg("-w").args(flags).env_remove("DEPENDENCIES_OUTPUT").env_remove("SUNPRO_DEPENDENCIES");
            command.stdin(self.stdin()).stderr(Stdio::null()).output().ok()
        };
        let text = if source.is_preprocessed {
            self.read(source).ok()?
        } else if session.options.apply.is_none() && self.is_clear(source, || quietly(&["-M", "-MT", "x"])) {
            return None;
        } else {
            quietly(&[])?.stdout
        };
        let text = Source::new(text);
        let names_function = |name: &String| memchr::memmem::find(text.bytes(), name.as_bytes()).is_some();
        let is_applied =
            session.options.apply.is_some() && session.options.function.as_ref().is_none_or(names_function);
        (is_applied || text.may_have_pragmas()).then(|| text.target().compiler)
    }

    /// Whether the word `hlo` is nowhere in the flags, the source or its headers. If we can't find the headers, the
    /// compiler lists them in a third less time than it takes to preprocess.
    fn is_clear(&self, source: &CSource, list_headers: impl FnOnce() -> Option<Output>) -> bool {
        let lists_clear_files = |rule: Output| {
            let files = dependencies::prerequisites(&rule.stdout);
            rule.status.success() && !files.is_empty() && files.iter().all(|file| clear_text(file.as_ref()).is_some())
        };
        !source.is_stdin()
            && flags_are_clear(self.line)
            && (prove_clear(self.line, source.path).is_some()
                || (clear_text(source.path).is_some() && list_headers().is_some_and(lists_clear_files)))
    }

    /// With its macros, which pragmas use and which describe the target. `None` if the preprocessor fails.
    fn preprocess(&self, source: &CSource, compiler: Compiler, session: &mut Session) -> Result<Option<Input>, Skip> {
        if source.is_preprocessed {
            let unreadable = |error| io_error(format_args!("can't read `{}`", source.path.display()), &error);
            return Input::new(self.read(source).map_err(unreadable)?).map(Some);
        }
        let mut command = self.line.preprocessor(source.path);
        // The preprocessor can't see that a pragma uses a macro.
        command.args(["-dD", "-Wno-unused-macros"]).args(dependencies::flags(self.line, source.path, compiler));
        if compiler == Compiler::Clang {
            command.args(["-Wno-unused-command-line-argument", "-Wno-#pragma-messages"]);
        }
        let done = command.stdin(self.stdin()).stderr(Stdio::inherit()).output();
        let done = done.map_err(|error| cannot_run(&command, &error, session))?;
        if !done.status.success() {
            session.status = Some(done.status);
            return Ok(None);
        }
        let input = Input::new(done.stdout)?;
        if compiler == Compiler::Tcc {
            dependencies::write_for_tcc(self.line, source.path, &input)?;
        }
        Ok(Some(input))
    }

    /// The only stage with temporary files, so the only one that has to outlive a signal.
    fn compile(
        &self,
        filtered: Vec<(CSource, Vec<u8>)>,
        compiler: Compiler,
        session: &mut Session,
    ) -> Result<ExitStatus, Skip> {
        let supervisor = Supervisor::new().map_err(|error| io_error("can't handle signals", &error))?;
        let no_space = |error| io_error("can't write a temporary file", &error);
        let folder = tempfile::Builder::new().prefix("hlo-pp").tempdir().map_err(no_space)?;
        let mut command =
            last_stage::command(self.line, filtered, compiler, folder.path(), self.stdin()).map_err(no_space)?;
        let status = supervisor.run(&mut command);
        supervisor.interruption().map_or(status, Ok).map_err(|error| cannot_run(&command, &error, session))
    }
}
