//! The command line's shape. Its comments are the help text, the man page and the completions.

use super::{cc, explain, filter, funcs, input, scan, show, tune};
use crate::diagnostics::Format;
use crate::driver;
use crate::pragma::{Define, Defines};
use clap::{Args, ColorChoice, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  make CC=\"hlo-pp cc gcc\"                                   build a whole project
  cc -E x.c | hlo-pp | cc -x cpp-output -c -o x.o -         filter one file
  hlo-pp diff x.c -- cc -Iinclude                           see what the pragmas do
  hlo-pp explain tile                                       read about a clause";

/// Applies `#pragma hlo` loop transformations to preprocessed C, provably safely, or says why it can't
#[derive(Parser)]
#[command(name = "hlo-pp", version, after_help = EXAMPLES, args_override_self = true)]
#[command(override_usage = "hlo-pp [OPTIONS] [FILE] [-o OUT]\n       hlo-pp COMMAND [OPTIONS] ...")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub filter: filter::Arguments,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a compiler, filtering the sources that have pragmas: `make CC="hlo-pp cc gcc"`
    Cc(cc::Arguments),
    /// Print each annotated region before and after
    Diff(input::Arguments),
    /// Print each annotated nest's domains, dependences, schedules and new code, or draw them
    Show(show::Arguments),
    /// List the analysable regions of unannotated code, and pragmas worth trying
    Scan(scan::Arguments),
    /// Search `?` sizes and listed choices by measurement, and print the winning pragma
    Tune(tune::Arguments),
    /// Print a clause's manual entry or a diagnostic's long form
    Explain(explain::Arguments),
    /// Parse every declaration and function, and report what can't be read
    Parse(input::Arguments),
    /// List function definitions, or extract some
    Funcs(funcs::Arguments),
    /// Print the man page
    Man,
    /// Print a shell's completion script
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// The options that every command takes.
#[derive(Args, Default)]
#[command(next_help_heading = "Filter options")]
pub struct Shared {
    /// Make a skipped pragma an error
    #[arg(long, global = true)]
    pub strict: bool,
    /// Also report what was applied
    #[arg(long, global = true)]
    pub remarks: bool,
    /// Make the program say on stderr when a run-time check sends it to the original nest
    #[arg(long, global = true)]
    pub report_fallback: bool,
    /// Define a macro for pragma arguments
    #[arg(short = 'D', global = true, value_name = "NAME[=VALUE]")]
    pub defines: Vec<Define>,
    /// Act as if every loop nest or function outside system headers had this pragma
    #[arg(long, global = true, value_name = "CLAUSES")]
    pub apply: Option<String>,
    /// Confine --apply to one function
    #[arg(long, global = true, value_name = "NAME", requires = "apply")]
    pub function: Option<String>,
    /// The form of diagnostics, which go to stderr
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT")]
    pub message_format: Format,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_enum, default_value_t, value_name = "WHEN")]
    pub color: ColorChoice,
    #[command(flatten)]
    pub machine: crate::auto::Machine,
}

impl Shared {
    pub fn driver_options(&self) -> driver::Options {
        driver::Options {
            strict: self.strict,
            remarks: self.remarks,
            report_fallback: self.report_fallback,
            defines: Defines(self.defines.clone()),
            apply: self.apply.clone(),
            function: self.function.clone(),
            machine: self.machine,
            ..Default::default()
        }
    }
}
