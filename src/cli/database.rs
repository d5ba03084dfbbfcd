//! Finds a file's compile command in `compile_commands.json`.

use super::output::io_error;
use crate::diagnostics::{Code, Diagnostic, Skip};
use serde_json::Value;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const NAME: &str = "compile_commands.json";

pub struct Entry {
    pub words: Vec<OsString>,
    pub directory: PathBuf,
    /// As the command spells it.
    pub file: PathBuf,
}

/// A database that the user names must have the file. One that is merely nearby needn't.
pub fn find(file: &Path, given: Option<&Path>) -> Result<Option<Entry>, Skip> {
    let real = file.canonicalize().unwrap_or_else(|_| file.into());
    let Some(given) = given else {
        let mut nearby = real.ancestors().flat_map(|folder| [folder.join(NAME), folder.join("build").join(NAME)]);
        return nearby.find(|path| path.is_file()).map_or(Ok(None), |database| look_up(&real, &database));
    };
    let database = if given.is_dir() { given.join(NAME) } else { given.into() };
    let missing =
        || Diagnostic::new(Code::BadOption, format!("`{}` has no entry for `{}`", database.display(), file.display()));
    look_up(&real, &database)?.ok_or_else(missing).map(Some)
}

fn look_up(file: &Path, database: &Path) -> Result<Option<Entry>, Skip> {
    let read = || -> std::io::Result<Vec<Value>> {
        Ok(serde_json::from_str(std::fs::read_to_string(database)?.trim_start_matches('\u{feff}'))?)
    };
    let entries = read().map_err(|error| io_error(format_args!("can't read `{}`", database.display()), &error))?;
    Ok(entries.iter().find_map(|entry| {
        let directory = database.parent()?.join(entry["directory"].as_str()?);
        let name = entry["file"].as_str()?;
        directory.join(name).canonicalize().ok().filter(|real| real == file)?;
        let words: Vec<OsString> = match entry["arguments"].as_array() {
            Some(words) => words.iter().filter_map(Value::as_str).map(OsString::from).collect(),
            None => shlex::split(entry["command"].as_str()?)?.into_iter().map(OsString::from).collect(),
        };
        (!words.is_empty()).then(|| Entry { words, directory, file: name.into() })
    }))
}
