//! Runs the filter and the tools around it.

use std::ffi::OsStr;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use wait_timeout::ChildExt;

pub const HLO_PP: &str = env!("CARGO_BIN_EXE_hlo-pp");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A finished command.
pub struct Run {
    pub command: String,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into()
    }

    #[track_caller]
    pub fn fails_saying(self, text: &str) -> Run {
        assert!(!self.status.success(), "{} succeeded", self.command);
        self.says(text)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.stderr.contains(text), "{} doesn't say {text:?}:\n{}", self.command, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert!(self.status.success(), "{} ended with {}:\n{}", self.command, self.status, self.stderr);
        self
    }
}

pub fn run(command: &mut Command, stdin: &[u8]) -> Run {
    // Files can't fill up and block, as pipes do.
    let [mut input, output, errors] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    input.write_all(stdin).and_then(|()| input.rewind()).unwrap();
    command.stdin(input).stdout(output.try_clone().unwrap()).stderr(errors.try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("can't run {command:?}: {error}"));
    let status = child.wait_timeout(TIME_LIMIT).unwrap();
    if status.is_none() {
        child.kill().unwrap();
    }
    child.wait().unwrap();
    let status = status.unwrap_or_else(|| panic!("{command:?} ran past {TIME_LIMIT:?}"));
    let [stdout, stderr] = [output, errors].map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        bytes
    });
    Run { command: format!("{command:?}"), status, stdout, stderr: String::from_utf8_lossy_owned(stderr) }
}

/// The compiler that the cases are built with.
pub fn compiler() -> String {
    std::env::var("HLO_TEST_CC").unwrap_or_else(|_| "gcc".into())
}

/// Says so if not, for a test that then has nothing to do.
pub fn is_installed(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_found = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    if !is_found {
        eprintln!("{tool} is not installed, so it is not tested");
    }
    is_found
}

pub fn clang() -> Option<&'static str> {
    ["clang", "clang-22", "clang-19"].into_iter().find(|name| is_installed(name))
}

/// gcc, and the other compilers that are installed.
pub fn compilers() -> Vec<&'static str> {
    ["gcc"].into_iter().chain(clang()).chain(is_installed("tcc").then_some("tcc")).collect()
}

/// A directory that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch::new()
    }
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, contents)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8_lossy_owned(std::fs::read(self.path(name)).unwrap())
    }

    pub fn sh(&self, script: &str) -> Run {
        run(self.command("sh").args(["-c", script]), b"")
    }

    /// To run there, with `hlo-pp` on the path.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = Path::new(HLO_PP).parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", std::env::join_paths(folders).unwrap());
        command
    }
}

/// Preprocesses, filters, compiles and runs a program. Returns the filter's output, and what the program prints.
pub fn filter_and_run(compiler: &[&str], options: &[&str], program: &str) -> (String, String) {
    let scratch = Scratch::new();
    let cc = |arguments: &[&str], input| {
        run(scratch.command(compiler[0]).args(&compiler[1..]).args(arguments), input).succeeds()
    };
    let input = cc(&["-w", "-E", "-"], program.as_bytes()).stdout;
    let output = run(scratch.command(HLO_PP).args(options), &input).succeeds();
    cc(&["-w", "-xc", "-", "-o", "program"], &output.stdout);
    (output.text(), run(&mut scratch.command(scratch.path("program")), b"").succeeds().text())
}
