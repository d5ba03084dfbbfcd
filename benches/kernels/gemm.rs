//! The gemm set: one nest in float and double at several sizes, in GFLOP/s beside OpenBLAS.

use std::process::Command;

use itertools::{Itertools, chain};

use crate::catalog::Kernel;
use crate::compile::Workshop;
use crate::config::{self, Config};
use crate::measure::measure;
use crate::outcome::{Failure, cell};
use crate::support::{Fatal, print_table, readable, stdout_of};
use crate::{Options, Size};

/// More than in the other sets, because the baseline is so much faster than a plain nest.
const PATIENCE: u32 = 10;

fn sizes(options: &Options) -> &[u32] {
    match options.size {
        _ if !options.gemm_sizes.is_empty() => &options.gemm_sizes,
        Size::Tiny => &[8],
        Size::Small => &[67, 149],
        Size::Pow2 => &[512, 1024, 2048],
        Size::Prime | Size::Large => &[503, 769, 1097, 2003, 2999],
    }
}

fn openblas(workshop: &Workshop) -> Result<Config, Fatal> {
    let flags = stdout_of(Command::new("pkg-config").args(["--cflags", "--libs", "openblas"]))?;
    let cores = [("__AVX512BW__", "SkylakeX"), ("__AVX2__", "Haswell")];
    let widest = cores.into_iter().find(|(feature, _)| workshop.cpu_has(feature)).map(|(_, core)| core);
    Ok(config::openblas(widest).with_flags(&flags.split_whitespace().collect_vec()))
}

/// Prints a table for each type, and returns whether all the code from hlo-pp was sound.
pub fn benchmark(
    kernel: &Kernel,
    general: &[Config],
    workshop: &mut Workshop,
    options: &Options,
) -> Result<bool, Fatal> {
    let Ok(baseline) = openblas(workshop).inspect_err(|cause| eprintln!("leaving out the gemm set: {cause}")) else {
        return Ok(true);
    };
    let gemm_only = workshop.available(config::gemm_only(), &options.only);
    let configs = chain!([&baseline], general, &gemm_only).collect_vec();
    let double = table("double", &[], kernel, &configs, workshop, options)?;
    let float = table("float", &["-DSINGLE"], kernel, &configs, workshop, options)?;
    Ok(double && float)
}

fn table(
    element: &str,
    flags: &[&str],
    kernel: &Kernel,
    configs: &[&Config],
    workshop: &Workshop,
    options: &Options,
) -> Result<bool, Fatal> {
    let subject = format!("{kernel}/{element}");
    let build = |&config: &&Config| workshop.build(&subject, kernel, &config.clone().with_flags(flags));
    let builds: Vec<_> = configs.iter().map(build).try_collect()?;
    let mut header = vec!["configuration".to_owned()];
    let mut rows = configs.iter().map(|config| vec![config.name.to_owned()]).collect_vec();
    let mut sound = true;
    for &n in sizes(options) {
        eprintln!("{subject} {n}");
        header.push(format!("n = {n}"));
        let entrants = configs.iter().positions(|config| n <= config.largest_gemm).collect_vec();
        let outcomes =
            measure(&entrants.iter().map(|&row| &builds[row]).collect_vec(), &n.to_string(), PATIENCE, options)?;
        let openblas = outcomes[0].ok().expect("`measure` fails without a baseline").seconds;
        let gigaflops = 2e-9 * f64::from(n).powi(3);
        let figure = |seconds: f64| format!("{:.1} ({:.0}%)", gigaflops / seconds, 100.0 * openblas / seconds);
        for (row, outcome) in entrants.into_iter().zip(outcomes) {
            sound &= configs[row].is_peer() || !outcome.is_err_and(Failure::is_fault);
            rows[row].push(cell(outcome, figure));
        }
        rows.iter_mut().for_each(|row| row.resize(header.len(), String::new()));
    }
    header.push("filter".to_owned());
    for (row, build) in rows.iter_mut().zip(&builds) {
        row.push(build.filter_time.map_or_default(|time| readable(time.as_secs_f64())));
    }
    rows.insert(0, header);
    print_table(&format!("{} in {element}: GFLOP/s (share of one-thread OpenBLAS)", kernel.name), &rows);
    Ok(sound)
}
