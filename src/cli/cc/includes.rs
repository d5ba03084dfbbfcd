//! Shows that a source has no pragma without preprocessing it, which is all that most files of a build cost.
//!
//! A pragma needs the word `hlo` in the flags, the source or a header. Where we know the compiler's search path, every
//! `#include` is followed, whatever `#if` it is under and to every folder that has the name. That reads more headers
//! than the compiler would, but in a fraction of the time that it takes to start.

use crate::cli::compiler::{CommandLine, Role};
use crate::source::directive::{is_word_byte, split_word};
use memchr::memmem;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// These change the search for headers in ways that only the compiler knows.
const OTHER_SEARCHES: &str = "--sysroot* -isysroot* -target --target* -iprefix* -iwith* -imulti* -B* -specs* --specs* -F* \
    -Wp,-I* -Wp,-i* -Xpreprocessor -Xclang -include-pch --include* --config* --gcc-* -ivfsoverlay* -fmodules* -I- -I=* -I$*";
const MAX_HEADERS: usize = 2000;

pub fn lacks_our_word(text: &[u8]) -> bool {
    let joins_word = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|&byte| is_word_byte(byte));
    memmem::find_iter(text, b"hlo").all(|at| joins_word(at.checked_sub(1)) || joins_word(Some(at + 3)))
}

/// The text of a regular file that lacks the word.
pub fn clear_text(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| std::fs::read(path).ok())?.filter(|text| lacks_our_word(text))
}

pub fn flags_are_clear(line: &CommandLine) -> bool {
    line.words_for(&[Role::Preprocessing]).all(|word| lacks_our_word(word.as_bytes()))
}

/// `None` unless it is certain that the source and all that it could include lack the word.
pub fn prove_clear(line: &CommandLine, source: &Path) -> Option<()> {
    let folders = search_path(line)?;
    let (mut pending, mut names, mut files) = (vec![source.to_path_buf()], HashSet::new(), HashSet::new());
    let mut include = |name: &OsStr, beside: Option<&Path>, pending: &mut Vec<PathBuf>| {
        let folders = if names.insert(name.to_owned()) { &folders[..] } else { &[] };
        for path in beside.into_iter().chain(folders.iter().map(PathBuf::as_path)).map(|folder| folder.join(name)) {
            if files.insert(path.clone()) && path.exists() && !path.is_dir() {
                pending.push(path);
            }
        }
    };
    for name in line.values("-include").chain(line.values("-imacros")) {
        include(name, Some(Path::new("")), &mut pending);
    }
    let (mut texts, mut computed) = (Vec::new(), Vec::new());
    while let Some(file) = pending.pop() {
        let text = clear_text(&file).filter(|_| texts.len() < MAX_HEADERS)?;
        for operand in operands(&text) {
            let (close, beside) = match operand.first()? {
                b'"' => (b'"', file.parent()),
                b'<' => (b'>', None),
                b'/' | b'\\' => return None,
                // A macro, or else prose in a comment.
                _ => {
                    computed.extend(Some(split_word(operand).0.to_vec()).filter(|name| !name.is_empty()));
                    continue;
                }
            };
            let name = OsStr::from_bytes(&operand[1..][..memchr::memchr2(close, b'\n', &operand[1..])?]);
            if name.as_bytes().contains(&b'\\') {
                return None;
            }
            include(name, beside, &mut pending);
        }
        texts.push(text);
    }
    // `#ifdef USER_H` and `#include USER_H` include nothing if nothing defines the macro.
    let is_in_flags =
        |name: &[u8]| line.words_for(&[Role::Preprocessing]).any(|word| memmem::find(word.as_bytes(), name).is_some());
    computed.iter().all(|name| !is_in_flags(name) && !texts.iter().any(|text| may_define(text, name))).then_some(())
}

fn may_define(text: &[u8], name: &[u8]) -> bool {
    let leads = ["define", "*/", "\\"];
    memmem::find_iter(text, name)
        .any(|at| leads.iter().any(|lead| text[..at].trim_ascii_end().ends_with(lead.as_bytes())))
}

/// The rest of the text after each `#include`, `#include_next` and `#import`.
fn operands(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    memmem::find_iter(text, b"include").chain(memmem::find_iter(text, b"import")).filter_map(|at| {
        let before = text[..at].trim_ascii_end();
        // A comment or a backslash may stand between the `#` and its word.
        let may_be_directive = ["#", "%:", "??=", "*/", "\\"].iter().any(|end| before.ends_with(end.as_bytes()));
        let (word, rest) = split_word(&text[at..]);
        (may_be_directive && matches!(word, b"include" | b"include_next" | b"import")).then(|| rest.trim_ascii_start())
    })
}

fn search_path(line: &CommandLine) -> Option<Vec<PathBuf>> {
    let mut folders = default_folders(line).filter(|_| !line.has_flag(OTHER_SEARCHES))?;
    folders.extend(
        ["-I", "-iquote", "-isystem", "-idirafter"].iter().flat_map(|flag| line.values(flag)).map(PathBuf::from),
    );
    for list in ["CPATH", "C_INCLUDE_PATH"].iter().filter_map(std::env::var_os) {
        folders.extend(std::env::split_paths(&list));
    }
    Some(folders)
}

/// Where a Linux distribution's own gcc or clang finds libraries' headers. A script may add others.
fn default_folders(line: &CommandLine) -> Option<Vec<PathBuf>> {
    let [name] = line.compiler() else { return None };
    let found = match name.as_bytes().contains(&b'/') {
        true => PathBuf::from(name),
        false => std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())?,
    };
    let real = found.canonicalize().ok()?;
    let mut magic = [0; 4];
    std::io::Read::read_exact(&mut std::fs::File::open(&real).ok()?, &mut magic).ok()?;
    let real = real.to_str().filter(|_| magic == *b"\x7fELF")?;
    let name = real.strip_prefix("/usr/bin/").or_else(|| real.strip_prefix("/usr/lib/llvm")?.rsplit('/').next())?;
    let native = format!("{}-linux-gnu", std::env::consts::ARCH);
    let is_native =
        ["gcc", "clang"].iter().any(|kind| name.trim_start_matches(&format!("{native}-")).starts_with(kind));
    let folders = ["/usr/local/include", "/usr/include"].map(Path::new);
    is_native.then(|| folders.iter().flat_map(|folder| [folder.to_path_buf(), folder.join(&native)]).collect())
}
