//! `hlo-pp tune`: searches a file's `?` sizes and listed choices by measurement, and prints the winning pragmas.

use super::input::{self, Input};
use super::output::{self, io_error, print};
use super::session::Session;
use crate::diagnostics::{Code, Diagnostic, Place, Skip};
use crate::process::Supervisor;
use crate::tune::{Bench, Commands, Failure, Point, Search, Space, Trial};
use itertools::Itertools;
use std::io::Write;
use std::time::{Duration, Instant};

/// The fastest few are measured again at the end, since the luckiest run isn't always the best variant's.
const FINALISTS: usize = 3;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// The shell command that builds the program, through hlo-pp
    #[arg(long, value_name = "CMD")]
    build: String,
    /// The shell command to time; every variant must print the same
    #[arg(long, value_name = "CMD")]
    run: String,
    /// A number of trials, or a time such as 90s or 5m
    #[arg(long, default_value = "60", value_parser = budget)]
    budget: Budget,
    /// The most runs of a promising variant
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Stop a run after this long [default: 10 times the original's time]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// Take the time from the output line that starts with this, instead of timing the whole run
    #[arg(long, value_name = "TEXT")]
    time_prefix: Option<String>,
    /// Also try these clauses in place of `auto`; may be repeated
    #[arg(long = "try", value_name = "CLAUSES")]
    candidates: Vec<String>,
    /// Put the winning choices in the file
    #[arg(long)]
    write: bool,
}

#[derive(Clone, Copy)]
enum Budget {
    Trials(usize),
    Time(Duration),
}

fn budget(text: &str) -> Result<Budget, String> {
    match text.parse() {
        Ok(0) => Err("give at least one trial".into()),
        Ok(trials) => Ok(Budget::Trials(trials)),
        Err(_) => duration(text).map(Budget::Time),
    }
}

fn duration(text: &str) -> Result<Duration, String> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds =
        units.iter().find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds));
    let seconds = seconds.filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a time such as 90s or 5m".into())
}

pub fn run(arguments: &Arguments, session: &mut Session) -> Result<(), Skip> {
    let supervisor = Supervisor::new().map_err(|error| io_error("can't handle signals", &error))?;
    let folder = tempfile::Builder::new().prefix("hlo-pp").tempdir();
    let folder = folder.map_err(|error| io_error("can't make a temporary folder", &error))?;
    let commands = Commands {
        file: arguments.input.file.clone(),
        build: arguments.build.clone(),
        run: arguments.run.clone(),
        timeout: arguments.timeout,
        time_prefix: arguments.time_prefix.clone(),
    };
    let mut bench = Bench::new(commands, &supervisor, Trial { folder: folder.path().into() });
    let result = tune(arguments, &mut bench, session);
    session.status = supervisor.interruption();
    if session.status.is_some() { Ok(()) } else { result }
}

fn progress(line: String) {
    // Losing the progress is no reason to lose the result.
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn tune(arguments: &Arguments, bench: &mut Bench, session: &Session) -> Result<(), Skip> {
    let started = Instant::now();
    let fatal = |failure| arguments.fatal(failure);
    bench.build_original().map_err(fatal)?;
    let input = if arguments.input.has_flags() {
        arguments.input.load(session)?
    } else {
        let (bytes, directory) = bench.trial.captured_input().map_err(|error| fatal(error.into()))?;
        Input { directory, ..Input::new(bytes)? }
    };
    let (unit, options) = (input.unit(), session.options.driver_options());
    let plans = |pragma, wanted| crate::driver::survey::alternatives(&unit, &options, pragma, wanted);
    let space = Space::new(&input.source, &plans, &arguments.candidates);
    if space.knobs.is_empty() {
        return Err(Diagnostic::new(
            Code::BadOption,
            format!("`{}` has nothing to tune", arguments.input.file.display()),
        )
        .help("write `?` for a size, as in `tile(?, ?)`, or list choices, as in `unroll(?{2, 4, 8})`"));
    }
    let places = arguments.write.then(|| editable_places(&space, &input)).transpose()?;
    let (original, varying) = bench.run_original(usize::from(arguments.repeats).max(2)).map_err(fatal)?;
    progress(format!("with no pragmas: {original:.4} s"));
    if varying > 0 {
        progress(format!("output lines that vary from run to run, and so are not compared: {varying}"));
    }
    let mut tuner = Tuner { arguments, bench, input: &input, space: &space, original, best: None, trials: 0 };
    let searched = tuner.search(started);
    let Some((winner, seconds)) = tuner.best.take() else {
        return searched.and(Err(Diagnostic::new(Code::NoVariant, "every variant was rejected")));
    };
    for line in &space.pragmas {
        let place = input.origins().place(line.clauses);
        let (name, clauses) = (place.file.display_name(), space.clauses_at(&winner, line, &input.source));
        print(format!("{name}:{}:\n#pragma hlo {clauses}\n", place.start().line))?;
    }
    let (speed_up, trials) = (original / seconds, tuner.trials);
    print(format!("speed-up: {speed_up:.2}x over no pragmas ({original:.4} s to {seconds:.4} s, {trials} trials)\n"))?;
    searched?;
    bench.outdate().map_err(|error| fatal(error.into()))?;
    places.map_or(Ok(()), |places| write_choices(&places, &space, &winner, &input))
}

impl Arguments {
    fn fatal(&self, failure: Failure) -> Skip {
        let file = self.input.file.display();
        match failure {
            Failure::Rejected(reason) => Diagnostic::new(Code::NoVariant, format!("with no pragmas, {reason}")),
            Failure::NotFiltered => Diagnostic::new(
                Code::NoVariant,
                format!("the build didn't pass a pragma of `{file}` through hlo-pp"),
            )
            .help(format!(
                "build with the launcher, as in `--build 'hlo-pp cc gcc -O2 {file}'`, and with no cache in front of it"
            )),
            Failure::Io(error) => io_error(format_args!("can't tune `{file}`"), &error),
        }
    }
}

struct Tuner<'a, 'b> {
    arguments: &'a Arguments,
    bench: &'a mut Bench<'b>,
    input: &'a Input,
    space: &'a Space,
    /// Seconds with no pragmas.
    original: f64,
    best: Option<(Point, f64)>,
    trials: usize,
}

impl Tuner<'_, '_> {
    fn search(&mut self, started: Instant) -> Result<(), Skip> {
        let repeats = usize::from(self.arguments.repeats);
        let mut search = Search::new(self.space);
        let budget = self.arguments.budget;
        let has_room = |done: usize, more: usize| match budget {
            Budget::Trials(most) => done + more <= most,
            Budget::Time(limit) => done == 0 || started.elapsed().mul_f64((done + more) as f64 / done as f64) <= limit,
        };
        // A small budget is better spent on new points.
        let reserved = |done: usize| if done >= 3 * FINALISTS { FINALISTS } else { 0 };
        while let Some(point) = search.next_point().filter(|_| has_room(self.trials, 1 + reserved(self.trials))) {
            let rival = self.best.as_ref().map_or(f64::INFINITY, |(_, seconds)| *seconds);
            let seconds = self.measure(&point, repeats, rival)?;
            search.record(point, seconds);
            self.best = search.ranking().first().map(|&(point, seconds)| (point.clone(), seconds));
        }
        let finalists =
            search.ranking().into_iter().take(FINALISTS).map(|(point, seconds)| (point.clone(), seconds)).collect_vec();
        if finalists.len() > 1 && has_room(self.trials, finalists.len()) {
            progress("measuring the fastest again".into());
            for (point, before) in finalists.into_iter().rev() {
                let again = self.measure(&point, 2 * repeats, f64::INFINITY)?;
                search.record(point, again.map(|again| again.min(before)));
            }
            self.best = search.ranking().first().map(|&(point, seconds)| (point.clone(), seconds));
        }
        Ok(())
    }

    /// `None` if the variant is rejected.
    fn measure(&mut self, point: &Point, runs: usize, rival: f64) -> Result<Option<f64>, Skip> {
        let lines = self.space.pragmas.iter();
        let plan =
            lines.map(|line| (line.key.clone(), self.space.clauses_at(point, line, &self.input.source))).collect_vec();
        let variant = plan.iter().map(|(_, clauses)| clauses).join(" | ");
        let result = self.bench.build(&Some(plan.into_iter().collect())).and_then(|()| self.bench.time(runs, rival));
        let (seconds, verdict) = match result {
            Ok(seconds) => (Some(seconds), format!("{seconds:.4} s, {:.2}x", self.original / seconds)),
            Err(Failure::Rejected(reason)) => (None, format!("rejected: {reason}")),
            Err(failure) => return Err(self.arguments.fatal(failure)),
        };
        self.trials += 1;
        progress(format!("[{}] {variant}: {verdict}", self.trials));
        Ok(seconds)
    }
}

/// Where each knob stands in the user's files. It is settled before the search, so that no search is wasted.
fn editable_places(space: &Space, input: &Input) -> Result<Vec<Place>, Skip> {
    let mut origins = input.origins();
    let places = space.knobs.iter().map(|knob| {
        origins.editable_place(knob.span).ok_or_else(|| {
            let place = origins.place(knob.span);
            let at = format!("{}:{}", place.file.display_name(), place.start().line);
            Diagnostic::new(Code::BadOption, format!("`--write` can't find the text of the choice at {at}"))
                .help("if a macro's body holds it, leave out `--write` and copy the result there yourself")
        })
    });
    places.collect()
}

fn write_choices(places: &[Place], space: &Space, winner: &Point, input: &Input) -> Result<(), Skip> {
    let edits = places.iter().zip(space.edits(winner)).into_group_map_by(|(place, _)| place.file.name.clone());
    for (name, edits) in edits {
        let (path, mut text) = (input.origins().path(&name), edits[0].0.file.text.bytes.clone());
        if std::fs::read(&path).ok().is_none_or(|now| now != text) {
            return Err(Diagnostic::new(
                Code::Io,
                format!("`{}` changed during tuning, so it is left alone", path.display()),
            ));
        }
        let edits = edits.into_iter().unique_by(|(place, _)| place.range.start);
        for (place, (_, choice)) in edits.sorted_by_key(|(place, _)| place.range.start).rev() {
            text.splice(place.range.clone(), choice.bytes());
        }
        output::write(&path, &text)?;
    }
    Ok(())
}
