//! Writes results whole or not at all, and says why when it can't.

use crate::diagnostics::{Code, Diagnostic, Skip};
use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub fn io_error(what: impl Display, error: &io::Error) -> Skip {
    Diagnostic::new(Code::Io, format!("{what}: {error}"))
}

pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Skip> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    written.map_err(|error| io_error("can't write to standard output", &error))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Skip> {
    if path == "-" || path == "/dev/stdout" {
        return print(bytes);
    }
    replace(path, bytes).map_err(|error| io_error(format_args!("can't write `{}`", path.display()), &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc");
    let is_dangling = old.is_none() && path.is_symlink();
    if is_descriptor || is_dangling || old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // Through a link, it is the file that is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut new = (tempfile::Builder::new().prefix(".hlo-pp").permissions(Permissions::from_mode(0o666)))
        .tempfile_in(path.parent().unwrap_or(&path))
        .map_err(|error| io::Error::from(error.kind()))?;
    if let Some(old) = old {
        // A rename would get round a file's being read-only.
        fs::File::options().append(true).open(&path)?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
