//! What is known of the compiler and the machine that the input was preprocessed for.

use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    Gcc,
    Clang,
    /// Has no GNU vectors, no `__int128` and few builtins.
    Tcc,
    /// The input has no line markers to tell by.
    Unknown,
}

/// The vector instructions that an x86 target is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum X86 {
    Sse2,
    Sse41,
    Avx2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub compiler: Compiler,
    pub int_bits: u32,
    pub long_bits: u32,
    pub pointer_bits: u32,
    /// Nothing in the input showed the widths, so code that relies on them must test them.
    pub widths_guessed: bool,
    pub char_signed: Option<bool>,
    /// The size of the widest vector register, where the compiler's macros show it.
    pub vector_bytes: Option<u32>,
    pub x86: Option<X86>,
}

thread_local! {
    // Every typed node depends on the widths, and one thread filters one input.
    static CURRENT: Cell<Target> = const { Cell::new(Target::GUESS) };
}

impl Target {
    pub const GUESS: Target = Target {
        compiler: Compiler::Unknown,
        int_bits: 32,
        long_bits: 64,
        pointer_bits: 64,
        widths_guessed: true,
        char_signed: None,
        vector_bytes: None,
        x86: None,
    };

    pub fn current() -> Target {
        CURRENT.get()
    }

    pub fn make_current(self) {
        CURRENT.set(self);
    }
}
