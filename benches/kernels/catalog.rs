//! Finds the kernels: a set is a directory, and a kernel is a C file in it.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::support::Fatal;

pub const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/kernels");
pub const GEMM: &str = "gemm";
const SETS: [&str; 5] = ["polybench", "hlo", "real", "unseen", GEMM];

pub struct Kernel {
    pub set: &'static str,
    pub name: String,
    pub source: PathBuf,
}

impl Kernel {
    /// A set's name wins over a kernel's: `gemm` is the set, and `polybench/gemm` the kernel.
    fn answers_to(&self, name: &str) -> bool {
        if SETS.contains(&name) { self.set == name } else { self.name == name || self.to_string() == name }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.set, self.name)
    }
}

/// The kernels with these names, or all if there are none, grouped by set.
pub fn select(names: &[String]) -> Result<Vec<Kernel>, Fatal> {
    let mut kernels = Vec::new();
    for set in SETS {
        let files: Vec<_> = fs::read_dir(Path::new(DIRECTORY).join(set))?.map_ok(|entry| entry.path()).try_collect()?;
        kernels.extend(files.into_iter().sorted().filter_map(|source| {
            let name = source.file_name()?.to_str()?.strip_suffix(".c")?.to_owned();
            Some(Kernel { set, name, source })
        }));
    }
    if let Some(unknown) = names.iter().find(|name| !kernels.iter().any(|kernel| kernel.answers_to(name))) {
        return Err(format!("no set or kernel is called `{unknown}`; there are {}", kernels.iter().join(", ")).into());
    }
    kernels.retain(|kernel| names.is_empty() || names.iter().any(|name| kernel.answers_to(name)));
    Ok(kernels)
}
