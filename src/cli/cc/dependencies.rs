//! Dependency files. Compiling preprocessed text writes none, so the preprocessing stage writes the one that the
//! whole command would have.

use crate::cli::compiler::{CommandLine, Role, response_words};
use crate::cli::input::Input;
use crate::cli::output;
use crate::diagnostics::Skip;
use crate::source::Compiler;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The user's flags, with the file and the target that `-E` would otherwise get wrong.
pub fn flags(line: &CommandLine, source: &Path, compiler: Compiler) -> Vec<OsString> {
    if compiler == Compiler::Tcc {
        return Vec::new();
    }
    let mut flags: Vec<_> = line.words_for(&[Role::Dependencies]).cloned().collect();
    let is_asked_of_driver = line.has_flag("-MD -MMD");
    if is_asked_of_driver && !line.has_flag("-MF*") {
        flags.extend(["-MF".into(), file(line, source).into()]);
    }
    let targets_output = is_asked_of_driver || (compiler == Compiler::Clang && line.has_flag("-Wp,-MD,* -Wp,-MMD,*"));
    if targets_output && !line.has_flag("-MT* -MQ*") {
        flags.extend(["-MQ".into(), target(line, source).into()]);
    }
    flags
}

/// tcc writes no dependencies under `-E`.
pub fn write_for_tcc(line: &CommandLine, source: &Path, input: &Input) -> Result<(), Skip> {
    if !line.has_flag("-MD -MMD") {
        return Ok(());
    }
    let mut rule = [&escaped(target(line, source).as_os_str().as_bytes())[..], b":"].concat();
    for name in input.origins().user_files() {
        rule.extend([b" \\\n  ", &escaped(name)[..]].concat());
    }
    rule.push(b'\n');
    output::write(&file(line, source), &rule)
}

/// Those of the one rule that `-M` prints. A name with a quote or a `$` comes out wrong, and so as no file.
pub fn prerequisites(rule: &[u8]) -> Vec<OsString> {
    response_words(rule).into_iter().skip(1).filter(|word| word != "\n").collect()
}

fn escaped(name: &[u8]) -> Vec<u8> {
    let escape = |&byte: &u8| match byte {
        b' ' | b'#' => vec![b'\\', byte],
        b'$' => vec![b'$', byte],
        _ => vec![byte],
    };
    name.iter().flat_map(escape).collect()
}

pub fn target(line: &CommandLine, source: &Path) -> PathBuf {
    let named = line.value("-o").or(line.value("--output")).map(PathBuf::from);
    named.unwrap_or_else(|| Path::new(source.file_name().unwrap_or_default()).with_extension("o"))
}

fn file(line: &CommandLine, source: &Path) -> PathBuf {
    line.value("-MF").map_or_else(|| target(line, source).with_extension("d"), PathBuf::from)
}
