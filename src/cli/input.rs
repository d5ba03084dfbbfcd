//! Loads a command's input: preprocessed text as it is, and a C file through its compiler.

use super::compiler::CommandLine;
use super::database;
use super::output::io_error;
use super::session::Session;
use crate::diagnostics::{Code, Diagnostic, Origins, Skip};
use crate::source::Source;
use crate::source::directive::{self, split_word};
use crate::syntax::Unit;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::rc::Rc;

pub struct Input {
    pub source: Rc<Source>,
    /// Where the preprocessor ran, if not here.
    pub directory: PathBuf,
}

/// A file, and how to preprocess it.
#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A C file, or preprocessed C (`-` for standard input)
    pub file: PathBuf,
    /// Take the file's flags from this compile_commands.json, or from the one in this directory
    /// [default: the nearest one above the file, or in a `build` directory there]
    #[arg(short = 'p', long, value_name = "PATH", conflicts_with = "compiler")]
    compile_commands: Option<PathBuf>,
    /// The compiler and flags to preprocess with; flags alone go to $CC, or cc
    #[arg(last = true, value_name = "CC FLAGS")]
    compiler: Vec<OsString>,
}

impl Arguments {
    pub fn has_flags(&self) -> bool {
        self.compile_commands.is_some() || !self.compiler.is_empty()
    }

    pub fn load(&self, session: &Session) -> Result<Input, Skip> {
        let bytes = read(&self.file)?;
        let is_named_c = self.file.extension().is_some_and(|extension| extension == "c" || extension == "h");
        let is_c = (is_named_c && !starts_with_marker(&bytes)) || unprocessed_directive(&bytes).is_some();
        if !is_c || !self.file.is_file() {
            return Input::checked(bytes, &self.file);
        }
        let entry = self.compiler.is_empty().then(|| database::find(&self.file, self.compile_commands.as_deref()));
        let (words, directory, file) = match entry.transpose()?.flatten() {
            Some(entry) => (entry.words, entry.directory, entry.file),
            None => (self.compiler_words(), PathBuf::new(), self.file.clone()),
        };
        let mut command = CommandLine::parse(&words, &directory).preprocessor(&file);
        command.args(session.options.defines.iter().map(|define| format!("-D{define}")));
        command.args(["-dD", "-w"]).current_dir(Path::new(".").join(&directory)).stderr(Stdio::inherit());
        let name = command.get_program().display().to_string();
        let done = command.output().map_err(|error| io_error(format_args!("can't run `{name}`"), &error))?;
        if !done.status.success() {
            return Err(Diagnostic::new(Code::Io, format!("`{name}` could not preprocess `{}`", self.file.display()))
                .help("give its flags after `--`, as in `-- cc -Iinclude -DN=8`, or with `-p compile_commands.json`"));
        }
        Ok(Input { directory, ..Input::new(done.stdout)? })
    }

    fn compiler_words(&self) -> Vec<OsString> {
        if self.compiler.first().is_some_and(|first| !first.as_encoded_bytes().starts_with(b"-")) {
            return self.compiler.clone();
        }
        let default = std::env::var("CC").ok().and_then(|words| shlex::split(&words)).filter(|words| !words.is_empty());
        default
            .unwrap_or_else(|| vec!["cc".into()])
            .into_iter()
            .map(OsString::from)
            .chain(self.compiler.clone())
            .collect()
    }
}

impl Input {
    pub fn new(bytes: Vec<u8>) -> Result<Input, Skip> {
        if bytes.len() > Source::SIZE_LIMIT {
            let limit = Source::SIZE_LIMIT >> 20;
            return Err(Diagnostic::new(Code::Io, format!("the input is larger than the limit of {limit} MiB")));
        }
        Ok(Input { source: Rc::new(Source::new(bytes)), directory: PathBuf::new() })
    }

    pub fn preprocessed(path: &Path) -> Result<Input, Skip> {
        Input::checked(read(path)?, path)
    }

    fn checked(bytes: Vec<u8>, path: &Path) -> Result<Input, Skip> {
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
            return Err(Diagnostic::new(Code::NotPreprocessed, "the input is UTF-16, which no C preprocessor writes")
                .help("pipe the output of `cc -E` straight in, or convert the file to UTF-8"));
        }
        let Some(line) = unprocessed_directive(&bytes) else { return Input::new(bytes) };
        let name = if path == "-" { "x.c".into() } else { path.to_string_lossy() };
        let name = shlex::try_quote(&name).unwrap_or_default();
        let line = String::from_utf8_lossy(line);
        Err(Diagnostic::new(Code::NotPreprocessed, format!("the input is not preprocessed: it has `{line}`"))
            .help(format!("to filter it: `cc -E {name} | hlo-pp`"))
            .help(format!("to compile it: `hlo-pp cc cc -c {name}`"))
            .help(format!("to see what its pragmas do: `hlo-pp diff {name}`")))
    }

    pub fn origins(&self) -> Origins {
        Origins::new(self.source.clone(), &self.directory)
    }

    pub fn unit(&self) -> Unit {
        self.source.target().make_current();
        Unit::new(self.source.clone())
    }
}

/// Stops just past the size limit.
fn read(path: &Path) -> Result<Vec<u8>, Skip> {
    let limit = Source::SIZE_LIMIT as u64;
    let mut bytes = Vec::new();
    let read = if path == "-" {
        io::stdin().lock().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| match file.metadata()?.len() {
            length if length > limit => Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20))),
            _ => file.take(limit + 1).read_to_end(&mut bytes),
        })
    };
    read.map_err(|error| io_error(format_args!("can't read `{}`", path.display()), &error))?;
    Ok(bytes)
}

fn starts_with_marker(bytes: &[u8]) -> bool {
    matches!(bytes, [b'#', b' ', b'0'..=b'9', ..])
}

/// A line that a preprocessor would have consumed.
fn unprocessed_directive(bytes: &[u8]) -> Option<&[u8]> {
    if starts_with_marker(bytes) {
        return None;
    }
    // `-dD` keeps definitions, the compiler's own first.
    let keeps_definitions = memchr::memmem::find(bytes, b"#define __STDC").is_some();
    directive::lines(bytes).into_iter().map(|line| &bytes[line]).find(|line| {
        match split_word(line[1..].trim_ascii_start()).0 {
            b"include" | b"if" | b"ifdef" | b"ifndef" => true,
            b"define" => !keeps_definitions,
            _ => false,
        }
    })
}
