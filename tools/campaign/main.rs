//! The differential campaign: random nests under random clauses must behave as they did without them.
//! docs/testing.md has the method.

mod arrays;
mod batch;
mod clauses;
mod csmith;
mod dice;
mod headers;
mod kernel;
mod nests;
mod oracle;
mod patterns;
mod programs;
mod rewrites;
mod scatter;
mod statements;
mod toolchain;
mod values;

use batch::{Batch, Fault, Verdict};
use clap::Parser;
use dice::Dice;
use kernel::Kernel;
use programs::Program;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use toolchain::Toolchain;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checks hlo-pp on random programs, by running them with and without their pragmas.
#[derive(Parser)]
struct Campaign {
    /// Start no round after this long; there is always one.
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The seed of the first round; each further round takes the next.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The rounds take these in turn, by their seeds.
    #[arg(long, value_delimiter = ',', default_value = "gcc")]
    toolchains: Vec<Toolchain>,
    /// Use only the clauses that start with one of these words.
    #[arg(long, value_delimiter = ',')]
    clauses: Vec<String>,
    /// Nests in each round.
    #[arg(long, default_value_t = 120)]
    nests: usize,
    /// Take programs from csmith instead of generating nests.
    #[arg(long)]
    csmith: bool,
    /// Take these C programs in turn instead. Each must print its results, and need no other file.
    #[arg(long, num_args = 1.., value_name = "FILE", conflicts_with = "csmith")]
    programs: Vec<PathBuf>,
    /// With `--csmith` or `--programs`, try each expression and restructuring clause on each program.
    #[arg(long)]
    rewrites: bool,
    /// With `--csmith` or `--programs`, put pragmas on random statements.
    #[arg(long, conflicts_with = "rewrites")]
    scatter: bool,
    /// Print each nest that is refused with this code, or with `fallback`, each whose check fails on an ordinary call.
    #[arg(long, value_name = "CODE")]
    show: Option<String>,
    /// Where failing cases are written.
    #[arg(long, default_value = "target/campaign")]
    out: PathBuf,
    /// How many of a round's failures are cut down; the others are saved as they are.
    #[arg(long, default_value_t = 3)]
    reductions: usize,
    /// It is a fault if filtering takes more CPU seconds than this, plus one for each nest.
    #[arg(long, default_value_t = 20)]
    patience: u32,
    #[arg(long, hide = true)]
    probe: Option<PathBuf>,
    #[arg(long, hide = true)]
    suggest: bool,
}

#[derive(Default)]
struct Tally {
    nests: usize,
    transformed: usize,
    /// Of the transformed, those whose run-time check failed on some call, and on an ordinary one.
    fell_back: (usize, usize),
    enumerated: usize,
    undefined: usize,
    by_clause: BTreeMap<String, usize>,
    refusals: BTreeMap<String, usize>,
    faults: BTreeMap<Fault, usize>,
}

impl Tally {
    fn note_transformed(&mut self, clauses: &[String], count: usize) {
        self.transformed += count;
        for clause in clauses {
            *self.by_clause.entry(clause.split('(').next().unwrap_or_default().into()).or_default() += count;
        }
    }

    fn print(&self) {
        println!("{} nests or programs, {} nests transformed and compared", self.nests, self.transformed);
        println!(
            "run-time checks: {} nests fell back on some call, {} on an ordinary one",
            self.fell_back.0, self.fell_back.1
        );
        println!("{} verdicts checked by enumeration; {} originals were undefined", self.enumerated, self.undefined);
        println!("applied: {:?}\nrefused: {:?}\nfaults: {:?}", self.by_clause, self.refusals, self.faults);
    }
}

impl Campaign {
    fn run(&self) -> io::Result<Tally> {
        let (started, mut tally) = (Instant::now(), Tally::default());
        for seed in self.seed.. {
            let toolchain = self.toolchains[seed as usize % self.toolchains.len()];
            if self.csmith || !self.programs.is_empty() {
                self.program_round(toolchain, seed, &mut tally)
            } else {
                self.round(toolchain, seed, &mut tally)
            }?;
            if started.elapsed() >= Duration::from_secs(self.seconds) {
                println!("seeds {} to {seed}, in {} s", self.seed, started.elapsed().as_secs());
                break;
            }
        }
        Ok(tally)
    }

    fn kernel(&self, dice: &Dice, types: kernel::Types) -> Kernel {
        if self.clauses.is_empty() && types.are_same() && dice.percent(15) {
            return oracle::kernel(dice);
        }
        let (mut kernel, depth) = nests::kernel(dice, types);
        kernel.clauses = clauses::sequence(dice, depth, &self.clauses);
        if depth > 1 && dice.percent(12) {
            kernel.annotate_inner_loop(&clauses::nameless(clauses::sequence(dice, depth - 1, &self.clauses)).join(" "));
        }
        // Integer sums are exact in any order.
        if (0..3).all(|array| !types.is_float(array)) && dice.percent(5) {
            kernel.clauses.insert(0, "reassociate".into());
        }
        if dice.percent(8) {
            let promise = dice.pick(&["flag >= 0 && flag < 3", "n < 46 && m <= 45 && p > -3", "lda > 2"]);
            kernel.clauses.insert(0, format!("assume({promise})"));
        }
        let first_values = kernel.first_values();
        if !first_values.is_empty() && dice.percent(20) {
            kernel.clauses.insert(0, format!("assume({})", first_values.join(" && ")));
        }
        if dice.percent(8) {
            kernel.clauses.insert(0, "assume_noalias".into());
            (kernel.may_overlap, kernel.takes_short_rows) = (false, false);
        }
        kernel
    }

    fn round(&self, toolchain: Toolchain, seed: u64, tally: &mut Tally) -> io::Result<()> {
        let dice = Dice::new(seed);
        let types = nests::types(&dice);
        let kernels: Vec<Kernel> = (0..self.nests).map(|_| self.kernel(&dice, types)).collect();
        let batch = Batch::new(toolchain, types, &macro_flags(&dice), self.patience, dice.percent(10))?;
        let mut failures = 0;
        for (index, (verdict, kernel)) in batch.judge(&kernels)?.into_iter().zip(kernels).enumerate() {
            tally.nests += 1;
            tally.enumerated += usize::from(kernel.is_legal.is_some());
            let topic = if let Verdict::Refused(code) = &verdict {
                Some(&**code)
            } else {
                verdict.fell_back_on_ordinary_call().then_some("fallback")
            };
            if topic.is_some() && topic == self.show.as_deref() {
                println!("{}", kernel.alone());
            }
            match verdict {
                Verdict::Refused(code) => *tally.refusals.entry(code).or_default() += 1,
                Verdict::Undefined => tally.undefined += 1,
                Verdict::Agrees(fallback) => {
                    tally.note_transformed(&kernel.clauses, 1);
                    tally.fell_back.0 += usize::from(fallback.is_some());
                    tally.fell_back.1 += usize::from(verdict.fell_back_on_ordinary_call());
                }
                Verdict::Failed(fault, message) => {
                    failures += 1;
                    let (kernel, message) = if failures <= self.reductions {
                        batch.reduce(kernel, fault, message)?
                    } else {
                        (kernel, message)
                    };
                    self.report(tally, fault, &format!("{seed}-{index}.c"), &batch.case(&kernel), &message)?;
                    println!("{}", if failures <= self.reductions { kernel.alone() } else { kernel.clauses.join(" ") });
                }
            }
        }
        Ok(())
    }

    fn program_round(&self, toolchain: Toolchain, seed: u64, tally: &mut Tally) -> io::Result<()> {
        let dice = Dice::new(seed);
        let program = match &self.programs[..] {
            [] => csmith::program(toolchain, seed, self.rewrites)?,
            files => Program::load(toolchain, &files[seed as usize % files.len()], &macro_flags(&dice))?,
        };
        let Some(program) = program else {
            tally.undefined += 1;
            return Ok(());
        };
        tally.nests += 1;
        if self.scatter {
            return self.scatter_round(&program, &dice, seed, tally);
        }
        // csmith's loops have other names than ours.
        let usable = |clauses| if self.csmith { clauses::nameless(clauses) } else { clauses };
        let sequences = (0..60).map(|_| usable(clauses::sequence(&dice, 2, &self.clauses)));
        let sequences = sequences.filter(|clauses| !clauses.is_empty()).take(6);
        let sequences = if self.rewrites { rewrites::sequences() } else { sequences.collect() };
        for (index, sequence) in sequences.into_iter().enumerate() {
            let clauses = sequence.join(" ");
            match program.check(&clauses, None)? {
                Ok(regions) => tally.note_transformed(&sequence, regions),
                Err((fault, message)) => {
                    self.report(tally, fault, &format!("program-{seed}-{index}.i"), &program.text, &message)?;
                    let function = program.culprit(&clauses)?.map(|name| format!(" --function {name}"));
                    println!(
                        "--apply '{clauses}'{}, built with {}\n",
                        function.unwrap_or_default(),
                        toolchain.command_line()
                    );
                }
            }
        }
        Ok(())
    }

    fn scatter_round(&self, program: &Program, dice: &Dice, seed: u64, tally: &mut Tally) -> io::Result<()> {
        let placed = scatter::pragmas(program, dice, &self.clauses);
        match scatter::check(program, &placed)? {
            Ok(regions) => tally.note_transformed(&[], regions),
            Err((fault, message)) => {
                let few = scatter::reduce(program, placed)?;
                let (text, _) = scatter::annotated(&program.text, &few);
                self.report(tally, fault, &format!("program-{seed}.i"), &text, &message)?;
                few.iter().for_each(|pragma| println!("#pragma hlo {}", pragma.clauses.join(" ")));
            }
        }
        Ok(())
    }

    fn report(&self, tally: &mut Tally, fault: Fault, name: &str, case: &str, message: &str) -> io::Result<()> {
        *tally.faults.entry(fault).or_default() += 1;
        let path = self.out.join(name);
        std::fs::create_dir_all(&self.out)?;
        std::fs::write(&path, case)?;
        println!("{fault:?} in {}: {}", path.display(), message.lines().take(4).collect::<Vec<_>>().join("\n"));
        Ok(())
    }

    fn finish(self) -> io::Result<Tally> {
        on_deep_stack(move || self.run()).inspect(Tally::print)
    }
}

/// With the compiler's macros the filter knows the target, and emits other vector code.
fn macro_flags(dice: &Dice) -> Vec<String> {
    Vec::from_iter(dice.percent(50).then(|| "-dD".to_owned()))
}

/// As deep as the filter's own command gives it.
fn on_deep_stack<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<T> {
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(work)?;
    thread.join().map_err(|_| io::Error::other("the campaign panicked"))?
}

fn main() -> io::Result<ExitCode> {
    let campaign = Campaign::parse();
    if let Some(path) = campaign.probe {
        print!("{}", on_deep_stack(move || batch::probe(&path, campaign.suggest))?.map_err(io::Error::other)?);
        return Ok(ExitCode::SUCCESS);
    }
    let tally = campaign.finish()?;
    if tally.transformed == 0 && tally.faults.is_empty() {
        eprintln!("nothing was compared: no program ran cleanly as written, or no clause applied");
        return Ok(ExitCode::FAILURE);
    }
    Ok(if tally.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[test]
fn random_nests_behave_as_they_did_without_their_pragmas() {
    for seed in ["1", "2"] {
        let tally =
            Campaign::parse_from(["campaign", "--seconds", "0", "--nests", "80", "--seed", seed]).finish().unwrap();
        assert_eq!(tally.faults, BTreeMap::new());
        assert!(tally.transformed >= 15, "only {} nests were transformed", tally.transformed);
    }
}

// Some of the programs hold x86 assembly.
#[cfg(target_arch = "x86_64")]
#[test]
fn the_corpus_behaves_as_it_did_without_clauses() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tools/campaign/corpus")).unwrap();
    let files = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("c".as_ref()));
    for path in files {
        let check = move || {
            let program = Program::load(Toolchain::Gcc, &path, &[])?;
            let program = program.unwrap_or_else(|| panic!("{path:?} fails as written"));
            let outcome = program.check("reverse(i) unroll(j: 2)", None)?;
            std::assert_matches!(outcome, Ok(1..), "{path:?}");
            Ok(())
        };
        on_deep_stack(check).unwrap();
    }
}

#[test]
fn the_corpus_behaves_as_it_did_without_scattered_pragmas() {
    let file = |name| format!("{}/tools/campaign/corpus/{name}.c", env!("CARGO_MANIFEST_DIR"));
    for name in ["neighbours", "places", "file_scope"] {
        let arguments = ["campaign", "--seconds", "0", "--scatter", "--programs", &file(name)];
        let tally = Campaign::parse_from(arguments).finish().unwrap();
        assert_eq!(tally.faults, BTreeMap::new());
        assert!(tally.transformed > 0, "no pragma applied in {name}.c");
    }
}
