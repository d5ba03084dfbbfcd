//! The `hlo-pp` binary.

fn main() -> std::process::ExitCode {
    hlo_pp::cli::main()
}
