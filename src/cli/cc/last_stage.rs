//! The user's command again, with the filtered text in place of each annotated source.

use super::{CSource, dependencies};
use crate::cli::compiler::{CommandLine, Language, Role};
use crate::source::Compiler;
use crate::source::directive::{self, Directive};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

/// These excuse what comes from a macro or has a comment, and preprocessed text shows neither.
const GCC_WARNINGS: &str = "implicit-fallthrough unused-macros tautological-compare address logical-op \
    duplicated-branches misleading-indentation int-in-bool-context";
const CLANG_WARNINGS: &str = "unknown-warning-option unused-command-line-argument gnu-line-marker parentheses-equality \
    tautological-compare self-assign unused-macros unused-value constant-logical-operand string-compare unreachable-code \
    extra-semi-stmt empty-body comma misleading-indentation pointer-bool-conversion bitwise-op-parentheses \
    logical-op-parentheses array-compare";

pub fn command(
    line: &CommandLine,
    filtered: Vec<(CSource, Vec<u8>)>,
    compiler: Compiler,
    folder: &Path,
    mut stdin: Stdio,
) -> io::Result<Command> {
    let keeps_macros = compiler == Compiler::Gcc && line.has_flag("-g3 -ggdb3");
    // tcc records its input's path, and puts its folder before the names in markers. Standard input has neither.
    let is_piped = compiler == Compiler::Tcc && filtered.len() == 1 && !line.has_flag("-run");
    let mut object = None;
    let mut swaps = vec![None; line.arguments.len()];
    for (source, text) in filtered {
        let own_folder = folder.join(source.index.to_string());
        let path = own_folder.join(source.path.file_name().unwrap_or_default()).with_extension("i");
        fs::create_dir(own_folder)?;
        fs::write(&path, if keeps_macros { text } else { without_macros(&text) })?;
        if is_piped {
            stdin = fs::File::open(&path)?.into();
            object = (line.has_flag("-c") && !line.has_flag("-o*")).then(|| dependencies::target(line, source.path));
        }
        swaps[source.index] = Some(if is_piped { "-".into() } else { path.into() });
    }
    let mut words = arguments(line, &swaps);
    words.extend(object.into_iter().flat_map(|object| ["-o".into(), object.into()]));
    let warnings = match compiler {
        Compiler::Gcc => GCC_WARNINGS,
        Compiler::Clang => CLANG_WARNINGS,
        Compiler::Tcc | Compiler::Unknown => "",
    };
    words.extend(warnings.split_whitespace().map(|name| format!("-Wno-{name}").into()));
    let mut command = Command::new(&line.program[0]);
    command.args(&line.program[1..]).stdin(stdin);
    if line.has_response_file {
        // They may not fit on a command line.
        let path = folder.join("arguments");
        fs::write(&path, words.iter().flat_map(quoted).collect::<Vec<_>>())?;
        command.arg(OsString::from_iter(["@".as_ref(), path.as_os_str()]));
    } else {
        command.args(words);
    }
    Ok(command)
}

fn arguments(line: &CommandLine, swaps: &[Option<OsString>]) -> Vec<OsString> {
    let still_preprocesses = line.arguments.iter().zip(swaps).any(|(argument, swap)| {
        swap.is_none() && matches!(argument.role, Role::Input(Language::C | Language::OtherSource))
    });
    let by_extension = [OsString::from("-x"), "none".into()];
    // A `-x` sticks to all later inputs, so it is said again only where one needs it.
    let (mut asked, mut in_force) = (&by_extension[..], &by_extension[..]);
    let mut words = Vec::new();
    for (argument, swap) in line.arguments.iter().zip(swaps) {
        match argument.role {
            Role::Language => asked = &argument.words,
            Role::Preprocessing | Role::Dependencies if !still_preprocesses => {}
            Role::Input(_) => {
                let language = if swap.is_some() { &by_extension } else { asked };
                if std::mem::replace(&mut in_force, language) != language {
                    words.extend_from_slice(language);
                }
                words.push(swap.as_ref().unwrap_or(&argument.words[0]).clone());
            }
            _ => words.extend_from_slice(&argument.words),
        }
    }
    words
}

/// tcc and older clangs would apply `-dD`'s definitions a second time. Their lines stay, blank.
fn without_macros(text: &[u8]) -> Vec<u8> {
    directive::without(text, |line| matches!(line, Directive::Macro { .. }), b"\n")
}

fn quoted(word: &OsString) -> Vec<u8> {
    let escaped = word
        .as_bytes()
        .iter()
        .flat_map(|&byte| matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
    std::iter::once(b'"').chain(escaped).chain(*b"\"\n").collect()
}
