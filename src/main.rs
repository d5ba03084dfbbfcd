//! The `hlo-pp` binary.

/// It also stands in for `malloc`, in which isl and GMP would otherwise spend a fifth of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hlo_pp::cli::main()
}
