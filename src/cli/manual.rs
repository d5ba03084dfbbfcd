//! `hlo-pp man` and `hlo-pp completions`, made from the same definitions as `--help`.

use super::options::Cli;
use super::output::{io_error, print};
use crate::diagnostics::Skip;
use crate::pragma::table;
use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io;

pub fn completions(shell: clap_complete::Shell) -> Result<(), Skip> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hlo-pp", &mut script);
    // The bash generator takes the hyphen in our name for a subcommand's in some places only.
    print(String::from_utf8_lossy(&script).replace("hlo__subcmd__pp", "hlo__pp"))
}

pub fn man() -> Result<(), Skip> {
    print(page().map_err(|error| io_error("can't make the man page", &error))?)
}

/// One page for everything, so that there is one file to install.
fn page() -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let main = Man::new(Cli::command());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_options_section(&mut page)?;
    let mut rest = Roff::new();
    rest.control("SH", ["COMMANDS"]);
    for command in Cli::command().get_subcommands() {
        let usage = command.clone().bin_name(format!("hlo-pp {}", command.get_name())).render_usage().to_string();
        let about = command.get_about().map_or_default(ToString::to_string);
        rest.control("TP", []).text([bold(usage.trim_start_matches("Usage: "))]).text([roman(about)]).control("RS", []);
        for argument in command.get_arguments() {
            let value =
                argument.get_value_names().map_or(argument.get_id().as_str().to_uppercase(), |names| names.join(" "));
            let name = match argument.get_long() {
                Some(long) if argument.get_action().takes_values() => format!("--{long} {value}"),
                Some(long) => format!("--{long}"),
                None => value,
            };
            let help = argument.get_help().map_or_default(ToString::to_string);
            rest.control("TP", []).text([bold(name)]).text([roman(help)]);
        }
        rest.control("RE", []);
    }
    for group in table::GROUPS {
        rest.control("SH", [group.title.to_uppercase().as_str()]).text([roman(group.introduction)]);
        for entry in group.entries {
            rest.control("TP", []).text([bold(entry.forms.join(", "))]).text([roman(entry.description)]);
        }
    }
    rest.control("SH", ["EXIT STATUS"]).text([roman(
        "0 on success, even if a pragma is skipped; 1 after an error, or a skip under --strict. \
         The launcher ends as its compiler does.",
    )]);
    page.extend(rest.to_roff().bytes());
    main.render_version_section(&mut page)?;
    Ok(page)
}
