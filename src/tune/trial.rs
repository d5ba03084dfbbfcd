//! What `tune` and the filter inside the user's build tell each other, through files in a temporary folder.

use super::space;
use crate::diagnostics::{Diagnostic, Origins, Severity};
use crate::source::{Source, Span};
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// The tuned file's real path.
const SUBJECT: &str = "subject";
/// The clauses for each tuned pragma, by its key; `null` asks for a build with no pragmas at all.
const PLAN: &str = "plan";
/// The filter's input, and where it ran. They are kept from the build with no pragmas.
const INPUT: &str = "input";
const DIRECTORY: &str = "directory";
/// Shows that the filter ran. It holds the reason if a tuned pragma wasn't applied.
const RECEIPT: &str = "receipt";

pub type Plan = Option<HashMap<String, String>>;

pub struct Trial {
    pub folder: PathBuf,
}

impl Trial {
    pub const VARIABLE: &str = "HLO_PP_TRIAL";

    pub fn from_environment() -> Option<Trial> {
        std::env::var_os(Trial::VARIABLE).map(|folder| Trial { folder: folder.into() })
    }

    pub fn announce(&self, subject: &Path, plan: &Plan) -> io::Result<()> {
        fs::write(self.folder.join(SUBJECT), subject.canonicalize()?.into_os_string().into_vec())?;
        fs::write(self.folder.join(PLAN), serde_json::to_vec(plan)?)?;
        fs::remove_file(self.folder.join(RECEIPT)).or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => Ok(()),
            _ => Err(error),
        })
    }

    pub fn receipt(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(RECEIPT)).ok()
    }

    pub fn captured_input(&self) -> io::Result<(Vec<u8>, PathBuf)> {
        Ok((fs::read(self.folder.join(INPUT))?, self.read_path(DIRECTORY)?))
    }

    fn read_path(&self, name: &str) -> io::Result<PathBuf> {
        Ok(OsString::from_vec(fs::read(self.folder.join(name))?).into())
    }

    /// The input with this trial's pragmas, and their spans in it. `None` if the tuned file has no part in the input.
    pub fn rewrite(&self, source: &Source, origins: &Origins) -> io::Result<Option<(Vec<u8>, Vec<Span>)>> {
        let (subject, bytes) = (self.read_path(SUBJECT)?, source.bytes());
        let is_subject = |name: &[u8]| origins.path(name).canonicalize().is_ok_and(|path| path == subject);
        if !origins.user_files().any(|name| is_subject(name)) && fs::read(&subject)? != bytes {
            return Ok(None);
        }
        let plan: Plan = serde_json::from_slice(&fs::read(self.folder.join(PLAN))?)?;
        if plan.is_none() {
            // Parallel jobs may each include a tuned header.
            let copy = tempfile::NamedTempFile::new_in(&self.folder)?;
            fs::write(&copy, bytes)?;
            copy.persist(self.folder.join(INPUT))?;
            fs::write(self.folder.join(DIRECTORY), std::env::current_dir()?.into_os_string().into_vec())?;
        }
        let (mut text, mut spans, mut from) = (Vec::new(), Vec::new(), 0);
        for line in space::lines(source) {
            let Some(clauses) = plan.as_ref().map_or(Some(""), |plan| plan.get(&line.key).map(String::as_str)) else {
                continue;
            };
            text.extend(&bytes[from..line.whole.start as usize]);
            let start = text.len();
            if !clauses.is_empty() {
                text.extend(format!("#pragma hlo {clauses}").bytes());
            }
            spans.push(Span::new(start, text.len()));
            from = line.whole.end as usize;
        }
        text.extend(&bytes[from..]);
        Ok(Some((text, spans)))
    }

    pub fn acknowledge(&self, tuned: &[Span], diagnostics: &[Diagnostic]) -> io::Result<()> {
        let is_about_tuned = |diagnostic: &&Diagnostic| {
            diagnostic.labels.iter().any(|(span, _)| tuned.iter().any(|pragma| pragma.contains(*span)))
        };
        let refusal =
            diagnostics.iter().filter(is_about_tuned).find(|diagnostic| diagnostic.severity > Severity::Remark);
        let mut receipt = fs::File::options().create(true).append(true).open(self.folder.join(RECEIPT))?;
        io::Write::write_all(&mut receipt, refusal.map_or("", |refusal| &refusal.message).as_bytes())
    }
}
