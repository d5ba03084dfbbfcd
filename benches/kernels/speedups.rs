//! Measures a set of kernels, and prints its table of speed-ups over gcc.

use std::time::Duration;

use itertools::{Itertools, chain};

use crate::catalog::Kernel;
use crate::compile::Workshop;
use crate::config::{AUTO, Config, HLO};
use crate::measure::measure;
use crate::outcome::{Failure, Outcome, PATIENCE, cell};
use crate::support::{Fatal, geometric_mean, print_table, readable};
use crate::{Options, Size};

pub struct Set<'a> {
    pub name: &'a str,
    /// The columns; the first is the baseline.
    pub configs: &'a [Config],
    pub rows: Vec<Row>,
}

pub struct Row {
    pub kernel: String,
    pub outcomes: Vec<Outcome>,
    filter_times: Vec<Option<Duration>>,
}

impl Row {
    fn baseline_seconds(&self) -> f64 {
        self.outcomes[0].ok().expect("`measure` fails without a baseline").seconds
    }

    /// With no usable build one would use the baseline's, so a failure counts as 1. A run that was ended gets the
    /// most that it could have reached.
    pub fn speedup(&self, column: usize) -> f64 {
        match self.outcomes[column] {
            Ok(timing) => self.baseline_seconds() / timing.seconds,
            Err(Failure::Slow) => 1.0 / f64::from(PATIENCE),
            Err(_) => 1.0,
        }
    }
}

impl<'a> Set<'a> {
    pub fn measure<'k>(
        name: &'a str,
        kernels: impl Iterator<Item = &'k Kernel>,
        configs: &'a [Config],
        workshop: &Workshop,
        options: &Options,
    ) -> Result<Self, Fatal> {
        let row = |kernel: &Kernel| -> Result<Row, Fatal> {
            eprintln!("{kernel}");
            let build = |config| workshop.build(&kernel.to_string(), kernel, config);
            let builds: Vec<_> = configs.iter().map(build).try_collect()?;
            Ok(Row {
                kernel: kernel.name.clone(),
                outcomes: measure(&builds.iter().collect_vec(), &options.size.name(), PATIENCE, options)?,
                filter_times: builds.iter().map(|build| build.filter_time).collect(),
            })
        };
        Ok(Set { name, configs, rows: kernels.map(row).try_collect()? })
    }

    pub fn is_sound(&self) -> bool {
        let mut cells = self.rows.iter().flat_map(|row| self.configs.iter().zip(&row.outcomes));
        cells.all(|(config, outcome)| config.is_peer() || !outcome.is_err_and(Failure::is_fault))
    }

    pub fn mean(&self, figure: impl Fn(&Row) -> f64) -> f64 {
        geometric_mean(&self.rows.iter().map(figure).collect_vec())
    }

    /// The name and speed-up of the fastest peer, which may be gcc itself.
    fn best_peer(&self, row: &Row) -> (&'static str, f64) {
        let peers = self.configs.iter().positions(Config::is_peer).filter(|&column| row.outcomes[column].is_ok());
        // Of equals, `max_by` takes the last.
        let speedups = peers.rev().map(|column| (self.configs[column].name, row.speedup(column)));
        speedups.max_by(|a, b| a.1.total_cmp(&b.1)).expect("the baseline is a peer")
    }

    pub fn print(&self, size: Size) {
        let ratio = |value: f64| format!("{value:.2}");
        let mut columns = vec![
            self.column("kernel", |row| row.kernel.clone(), "**geomean**".into()),
            self.column("gcc time", |row| readable(row.baseline_seconds()), String::new()),
        ];
        for (index, config) in self.configs.iter().enumerate().skip(1) {
            let speedup = |row: &Row| cell(row.outcomes[index], |_| ratio(row.speedup(index)));
            columns.push(self.column(config.name, speedup, ratio(self.mean(|row| row.speedup(index)))));
        }
        let headline = self.configs.iter().enumerate().filter(|(_, config)| [HLO, AUTO].contains(&config.name));
        if self.configs[1..].iter().any(Config::is_peer) {
            let best = |row: &Row| {
                let (name, speedup) = self.best_peer(row);
                format!("{name} {}", ratio(speedup))
            };
            columns.push(self.column("best peer", best, ratio(self.mean(|row| self.best_peer(row).1))));
            for (index, config) in headline.clone() {
                let lead = |row: &Row| row.speedup(index) / self.best_peer(row).1;
                let header = format!("{} / best", config.name);
                columns.push(self.column(&header, |row| ratio(lead(row)), ratio(self.mean(lead))));
            }
        }
        for (index, config) in headline {
            let seconds = |row: &Row| row.filter_times[index].expect("hlo-pp ran").as_secs_f64();
            let header = format!("{} filter", config.name);
            columns.push(self.column(&header, |row| readable(seconds(row)), readable(self.mean(seconds))));
        }
        let lines = (0..columns[0].len()).map(|line| columns.iter().map(|column| column[line].clone()).collect());
        print_table(&format!("{}, {} sizes: speed-up over gcc", self.name, size.name()), &lines.collect_vec());
    }

    fn column(&self, header: &str, text: impl Fn(&Row) -> String, footer: String) -> Vec<String> {
        chain!([header.to_owned()], self.rows.iter().map(text), [footer]).collect()
    }
}
