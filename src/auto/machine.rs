//! The processor that `auto` plans for. It is never probed, so one input gives one output everywhere.

use crate::source::Target;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Options for `auto`")]
pub struct Machine {
    /// The size of a vector register [default: what the compiler's macros show, or 32]
    #[arg(long, global = true, value_name = "BYTES", value_parser = vector_size)]
    vector_bytes: Option<u32>,
    /// The number of vector registers [default: 32 if they hold 64 bytes, or else 16]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(8..=64))]
    vector_registers: Option<u32>,
    /// The size of the first-level data cache
    #[arg(long, global = true, value_name = "KIB", default_value_t = Machine::default().l1_cache)]
    #[arg(value_parser = clap::value_parser!(u32).range(4..=1024))]
    l1_cache: u32,
    /// The size of the second-level cache
    #[arg(long, global = true, value_name = "KIB", default_value_t = Machine::default().l2_cache)]
    #[arg(value_parser = clap::value_parser!(u32).range(32..=65536))]
    l2_cache: u32,
}

fn vector_size(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|bytes| [16, 32, 64].contains(bytes)).ok_or("expected 16, 32 or 64")
}

impl Default for Machine {
    fn default() -> Machine {
        Machine { vector_bytes: None, vector_registers: None, l1_cache: 32, l2_cache: 512 }
    }
}

impl Machine {
    pub fn vector_bytes(&self) -> u32 {
        self.vector_bytes.or(Target::current().vector_bytes).unwrap_or(32)
    }

    pub fn registers(&self) -> u32 {
        self.vector_registers.unwrap_or(if self.vector_bytes() >= 64 { 32 } else { 16 })
    }

    /// Register blocks that leave room for their operands, as rows by vectors, largest first.
    pub fn blocks(&self) -> [(u32, u32); 3] {
        if self.registers() >= 32 { [(8, 3), (4, 4), (4, 2)] } else { [(6, 2), (4, 2), (4, 1)] }
    }

    /// In bytes, nearest first.
    pub fn caches(&self) -> [u32; 2] {
        [self.l1_cache << 10, self.l2_cache << 10]
    }

    /// How many elements of this size a vector holds.
    pub fn lanes(&self, bytes: u32) -> u32 {
        (self.vector_bytes() / bytes).max(1)
    }
}
