//! Builds a kernel in a configuration. Peers' programs are cached by content; hlo-pp's are always made afresh.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::Options;
use crate::catalog::{self, Kernel};
use crate::config::{COMMON_FLAGS, Config, Pragmas, Variant};
use crate::outcome::Failure;
use crate::support::{Fatal, limited, run, stdout_of};

const SCRATCH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/kernels");

/// A kernel in one configuration: a program for each variant.
pub struct Build {
    pub label: String,
    pub programs: Vec<Result<Program, Failure>>,
    pub filter_time: Option<Duration>,
}

#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    pub variant: Variant,
    /// The same for programs with the same bytes and environment, which need be timed only once.
    pub identity: u64,
}

pub struct Workshop<'a> {
    options: &'a Options,
    /// The object file of bench.c, and a hash of it.
    runtime: (PathBuf, u64),
    /// Each compiler's predefined macros, which tell its version and the CPU's features.
    macros: HashMap<&'static str, String>,
}

impl<'a> Workshop<'a> {
    pub fn new(options: &'a Options) -> Result<Self, Fatal> {
        fs::create_dir_all(SCRATCH)?;
        let object = Path::new(SCRATCH).join("bench.o");
        let source = Path::new(catalog::DIRECTORY).join("bench.c");
        stdout_of(Command::new("gcc").args(["-O2", "-c"]).arg(source).arg("-o").arg(&object))?;
        let content = hash(fs::read(&object)?);
        Ok(Workshop { options, runtime: (object, content), macros: HashMap::new() })
    }

    /// Those that were asked for, and whose compiler and flags work on this machine.
    pub fn available(&mut self, mut configs: Vec<Config>, only: &[String]) -> Vec<Config> {
        configs.retain(|config| config.is_baseline() || only.is_empty() || only.iter().any(|name| name == config.name));
        configs.retain(|config| {
            self.probe(config).inspect_err(|cause| eprintln!("leaving out {}: {cause}", config.name)).is_ok()
        });
        configs
    }

    fn probe(&mut self, config: &Config) -> Result<(), Fatal> {
        let on_empty_file = |arguments: &[&str], flags: &[String]| {
            let mut command = Command::new(config.compiler);
            stdout_of(command.args(COMMON_FLAGS).args(flags).args(arguments).args(["-x", "c", "/dev/null"]))
        };
        self.macros.insert(config.compiler, on_empty_file(&["-E", "-dM"], &[])?);
        on_empty_file(&["-S", "-o", "-"], &config.variants[0].flags).map(drop)
    }

    pub fn cpu_has(&self, feature_macro: &str) -> bool {
        self.macros["gcc"].contains(feature_macro)
    }

    /// `subject` names the build in messages, and its directory, where hlo-pp's output is kept for reading.
    pub fn build(&self, subject: &str, kernel: &Kernel, config: &Config) -> Result<Build, Fatal> {
        let directory = Path::new(SCRATCH).join(subject).join(config.name);
        fs::create_dir_all(&directory)?;
        let label = format!("{subject}, {}", config.name);
        let mut build = Build { label, programs: Vec::new(), filter_time: None };
        for variant in &config.variants {
            let job = Job { workshop: self, kernel, config, variant, directory: &directory, label: &build.label };
            let made = if config.is_peer() { job.cached()? } else { job.filtered(&mut build.filter_time)? };
            build.programs.push(match made {
                Ok(path) => {
                    let identity = hash((fs::read(&path)?, &variant.environment));
                    Ok(Program { path, variant: variant.clone(), identity })
                }
                Err(failure) => Err(failure),
            });
        }
        Ok(build)
    }
}

/// The making of one program.
struct Job<'a> {
    workshop: &'a Workshop<'a>,
    kernel: &'a Kernel,
    config: &'a Config,
    variant: &'a Variant,
    directory: &'a Path,
    label: &'a str,
}

/// The program's path. The outer error stops the benchmark; the inner one goes in its table.
type Made = Result<Result<PathBuf, Failure>, Fatal>;

impl Job<'_> {
    fn compiler(&self, input: &Path) -> Command {
        let mut command = limited(self.config.compiler, self.workshop.options.compile_limit);
        command.args(COMMON_FLAGS).arg("-w").arg("-I").arg(catalog::DIRECTORY).arg(input).args(&self.variant.flags);
        command
    }

    fn link(&self, input: &Path, program: PathBuf) -> Made {
        // An interrupted build must not leave half a program in the cache.
        let partial = program.with_extension("partial");
        let finished = run(self.compiler(input).arg(&self.workshop.runtime.0).args(["-lm", "-o"]).arg(&partial))?;
        if finished.timed_out() {
            return Ok(Err(Failure::BuildLimit));
        }
        if !finished.status.success() {
            eprintln!("{}: the compiler failed\n{}", self.label, finished.stderr);
            return Ok(Err(Failure::Build));
        }
        fs::rename(partial, &program)?;
        Ok(Ok(program))
    }

    /// The key leaves out pragmas and the macros that only they use, so tuning those rebuilds no peer.
    fn cached(&self) -> Made {
        let Workshop { options, runtime, macros } = self.workshop;
        let text = stdout_of(self.compiler(&self.kernel.source).args(["-E", "-P"]))?;
        let code: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_pragma(line)).collect();
        let key = hash((code, COMMON_FLAGS, &self.variant.flags, &macros[self.config.compiler], runtime.1));
        let program = self.directory.join(format!("{key:016x}"));
        let gave_up = program.with_extension(format!("over-{}ms", options.compile_limit.as_millis()));
        if program.exists() {
            return Ok(Ok(program));
        }
        if gave_up.exists() {
            return Ok(Err(Failure::BuildLimit));
        }
        let made = self.link(&self.kernel.source, program)?;
        if made == Err(Failure::BuildLimit) {
            fs::write(gave_up, "")?;
        }
        Ok(made)
    }

    fn filtered(&self, filter_time: &mut Option<Duration>) -> Made {
        let options = self.workshop.options;
        let [input, output] = ["input.i", "output.i"].map(|name| self.directory.join(name));
        let mut source = self.kernel.source.clone();
        if self.config.pragmas == Pragmas::Auto {
            source = self.directory.join("auto.c");
            fs::write(&source, with_auto(&fs::read_to_string(&self.kernel.source)?))?;
        }
        stdout_of(self.compiler(&source).args(["-E", "-dD", "-o"]).arg(&input))?;

        let filter = |flags: &[&str]| {
            run(limited(&options.filter, options.compile_limit).args(flags).arg(&input).arg("-o").arg(&output))
        };
        let finished = filter(&["--strict", "--report-fallback"])?;
        *filter_time = Some(finished.wall);
        if finished.timed_out() {
            return Ok(Err(Failure::BuildLimit));
        }
        if !finished.status.success() {
            eprintln!("{}:\n{}", self.label, finished.stderr);
            // Without --strict, only an error fails.
            return Ok(Err(if filter(&[])?.status.success() { Failure::Skip } else { Failure::Build }));
        }
        self.link(&output, self.directory.join("program"))
    }
}

fn is_pragma(line: &str) -> bool {
    line.trim_start().starts_with("#pragma hlo")
}

/// The source with no pragma of its own, and `auto` on the kernel function.
fn with_auto(source: &str) -> String {
    let mut result = String::new();
    let mut pragma_continues = false;
    for line in source.lines() {
        if pragma_continues || is_pragma(line) {
            pragma_continues = line.ends_with('\\');
            continue;
        }
        if line.starts_with("KERNEL") {
            result += "#pragma hlo auto\n";
        }
        result.extend([line, "\n"]);
    }
    result
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
