//! Times C kernels under hlo-pp and its peers: `cargo bench --bench kernels -- --help`.

mod catalog;
mod compile;
mod config;
mod gemm;
mod measure;
mod outcome;
mod plot;
mod speedups;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum, builder::PossibleValuesParser, value_parser};
use itertools::Itertools;

use compile::Workshop;
use support::Fatal;

/// Builds each kernel with hlo-pp and with its peers, checks the results, and prints Markdown tables of speed-ups.
///
/// The exit status is 1 if code from hlo-pp gives a wrong result, crashes or doesn't compile.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench kernels --")]
struct Options {
    /// Sets (polybench, hlo, real, unseen, gemm) or kernels (lu, real/fir, polybench/gemm) [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The configurations to run beside the baseline, which is gcc, or OpenBLAS in the gemm set [default: all]
    #[arg(long, value_delimiter = ',', value_name = "CONFIG,...", value_parser = PossibleValuesParser::new(config::names()))]
    only: Vec<String>,
    /// How to scale the problem sizes
    #[arg(long, value_enum, default_value_t = Size::Large)]
    size: Size,
    /// The matrix sizes of the gemm set, in place of those that --size gives
    #[arg(long, value_delimiter = ',', value_name = "N,...", value_parser = value_parser!(u32).range(8..=20_000))]
    gemm_sizes: Vec<u32>,
    /// Take the best of this many interleaved runs
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Don't run a build again once its runs have taken this long
    #[arg(long, default_value = "0.5", value_name = "SECONDS", value_parser = seconds)]
    budget: Duration,
    /// Give up on a build that takes longer than this
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    compile_limit: Duration,
    /// The hlo-pp to measure
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_hlo-pp"), hide_default_value = true)]
    filter: PathBuf,
    /// Also draw the speed-ups, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Passed by `cargo bench`, but not by `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Size {
    /// Every size is 8
    Tiny,
    /// About an eighth of large, for a quick check of the results
    Small,
    /// The next prime after each large size
    Prime,
    /// The power of two nearest to each large size
    Pow2,
    /// PolyBench's LARGE, and typical sizes in the other sets
    Large,
}

impl Size {
    /// The word for this size, here and on a kernel's command line.
    fn name(self) -> String {
        self.to_possible_value().expect("no size is hidden").get_name().to_owned()
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse::<f64>().map_err(|error| error.to_string())?;
    Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string())
}

/// Returns whether all the code from hlo-pp was sound.
fn benchmark(options: &Options) -> Result<bool, Fatal> {
    let kernels = catalog::select(&options.names)?;
    let mut workshop = Workshop::new(options)?;
    let configs = workshop.available(config::general(), &options.only);
    if configs.first().is_none_or(|baseline| !baseline.is_baseline()) {
        return Err("the benchmark needs gcc".into());
    }
    let mut sets = Vec::new();
    let mut sound = true;
    for (set, members) in &kernels.iter().chunk_by(|kernel| kernel.set) {
        if set == catalog::GEMM {
            for kernel in members {
                sound &= gemm::benchmark(kernel, &configs, &mut workshop, options)?;
            }
        } else {
            let speedups = speedups::Set::measure(set, members, &configs, &workshop, options)?;
            speedups.print(options.size);
            sound &= speedups.is_sound();
            sets.push(speedups);
        }
    }
    if let Some(path) = &options.plot {
        if sets.is_empty() {
            return Err("--plot draws the polybench, hlo and real sets: select a kernel from one of them".into());
        }
        std::fs::write(path, plot::svg(&sets)).map_err(|error| format!("can't write {}: {error}", path.display()))?;
    }
    Ok(sound)
}

fn main() -> ExitCode {
    if !std::env::args_os().any(|argument| argument == "--bench") {
        eprintln!("run this with `cargo bench --bench kernels`");
        return ExitCode::SUCCESS;
    }
    match benchmark(&Options::parse()) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!("error: some code from hlo-pp was wrong, crashed or didn't compile"),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
