//! Times each expression clause: `cargo bench --bench expressions`.
//!
//! Every kernel of `kernels.c` is built with and without its pragma, and both builds must print the same checksum.

#[path = "../support/mod.rs"]
pub mod support;

use std::path::Path;
use std::process::Command;
use support::{Fatal, print_table, stdout_of};

const COMPILERS: [&[&str]; 3] = [&["tcc"], &["gcc", "-O3"], &["gcc", "-O3", "-march=native"]];
const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/expressions/kernels.c");
/// The two builds take turns, and the best time of each counts.
const ROUNDS: usize = 5;

struct Timing {
    kernel: String,
    nanoseconds: f64,
    checksum: String,
}

fn main() -> Result<(), Fatal> {
    let folder = tempfile::tempdir()?;
    let mut rows = vec![vec!["kernel".to_string()]];
    for compiler in COMPILERS {
        rows[0].push(compiler.join(" "));
        for (index, (plain, filtered)) in compare(compiler, folder.path())?.into_iter().enumerate() {
            if plain.checksum != filtered.checksum {
                return Err(format!("{} gives another result under {}", plain.kernel, compiler[0]).into());
            }
            rows.resize(rows.len().max(index + 2), vec![plain.kernel]);
            let (before, after) = (plain.nanoseconds, filtered.nanoseconds);
            rows[index + 1].push(format!("{before:.2} → {after:.2} ({:.2}x)", before / after));
        }
    }
    print_table("Nanoseconds for each element, without and with the clause", &rows);
    Ok(())
}

fn compare(compiler: &[&str], folder: &Path) -> Result<Vec<(Timing, Timing)>, Fatal> {
    let command = |program: &str, flags: &[&str]| {
        let mut command = Command::new(program);
        command.current_dir(folder).args(flags);
        command
    };
    let cc = || command(compiler[0], &compiler[1..]);
    stdout_of(cc().args(["-E", KERNELS, "-o", "plain.c"]))?;
    stdout_of(&mut command(env!("CARGO_BIN_EXE_hlo-pp"), &["--strict", "plain.c", "-o", "filtered.c"]))?;
    let mut best: [Vec<Timing>; 2] = Default::default();
    for name in ["plain", "filtered"] {
        stdout_of(cc().args(["-w", &format!("{name}.c"), "-o", name]))?;
    }
    for _ in 0..ROUNDS {
        for (name, best) in ["plain", "filtered"].into_iter().zip(&mut best) {
            let mut timings = timings(&folder.join(name))?;
            for (timing, earlier) in timings.iter_mut().zip(&*best) {
                timing.nanoseconds = timing.nanoseconds.min(earlier.nanoseconds);
            }
            *best = timings;
        }
    }
    let [plain, filtered] = best;
    Ok(plain.into_iter().zip(filtered).collect())
}

fn timings(program: &Path) -> Result<Vec<Timing>, Fatal> {
    let read = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [kernel, time, checksum] => {
            Ok(Timing { kernel: kernel.into(), nanoseconds: time.parse()?, checksum: checksum.into() })
        }
        _ => Err(format!("can't read the line {line:?}").into()),
    };
    stdout_of(&mut Command::new(program))?.lines().map(read).collect()
}
