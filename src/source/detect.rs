//! Works out the target from what the preprocessor left in the input.

use super::directive::Directive;
use super::{Compiler, Source, Target, X86};
use memchr::memmem;

/// Each compiler opens its output with markers for pseudo-files of its own.
pub fn compiler<'s>(directives: impl Iterator<Item = Directive<'s>>) -> Compiler {
    let files = directives.filter_map(|line| if let Directive::Marker { file, .. } = line { file } else { None });
    let mut has_built_in = false;
    for file in files.take(8) {
        match file {
            b"<built-in>" => has_built_in = true,
            b"<command-line>" => return Compiler::Gcc,
            b"<command line>" => return if has_built_in { Compiler::Clang } else { Compiler::Tcc },
            _ => {}
        }
    }
    // Under `-dD`, gcc repeats this marker for each of its macros.
    if has_built_in { Compiler::Gcc } else { Compiler::Unknown }
}

pub fn is_system_path(file: &[u8]) -> bool {
    ["/usr/include/", "/usr/lib/", "/usr/local/include/", "/usr/local/lib/"]
        .iter()
        .any(|folder| file.starts_with(folder.as_bytes()))
}

pub fn target(source: &Source, compiler: Compiler) -> Target {
    let value = |name| source.macro_at(name, u32::MAX);
    let defined = |name| value(name).is_some();
    let bits = |name| match value(name)? {
        b"2" => Some(16),
        b"4" => Some(32),
        b"8" => Some(64),
        _ => None,
    };
    let by_macro = [("__TINYC__", Compiler::Tcc), ("__clang__", Compiler::Clang), ("__GNUC__", Compiler::Gcc)];
    let compiler = by_macro.into_iter().find(|(name, _)| defined(name)).map_or(compiler, |(_, compiler)| compiler);
    let vectors = [("__AVX512F__", 64), ("__AVX__", 32), ("__SSE2__", 16), ("__ARM_NEON", 16), ("__ALTIVEC__", 16)];
    let mut target = Target {
        compiler,
        char_signed: defined("__CHAR_BIT__").then(|| !defined("__CHAR_UNSIGNED__")),
        vector_bytes: vectors.into_iter().find(|(name, _)| defined(name)).map(|(_, bytes)| bytes),
        ..Target::GUESS
    };
    let from_macros = || Some((bits("__SIZEOF_INT__")?, bits("__SIZEOF_LONG__")?, bits("__SIZEOF_POINTER__")?));
    if let Some(widths) = from_macros().or_else(|| widths_from_typedefs(source)) {
        (target.int_bits, target.long_bits, target.pointer_bits) = widths;
        target.widths_guessed = false;
    } else if longs_in_typedef(source, "size_t") == Some(0) {
        // Still a guess, but LP64 would be a wrong one.
        (target.long_bits, target.pointer_bits) = (32, 32);
    }
    let levels = [("__AVX2__", X86::Avx2), ("__SSE4_1__", X86::Sse41), ("__SSE2__", X86::Sse2)];
    let is_x86_64 = || !target.widths_guessed && target.pointer_bits == 64 && has_x86_64_headers(source);
    target.x86 = match defined("__CHAR_BIT__") {
        true => levels.into_iter().find(|(name, _)| defined(name)).map(|(_, level)| level),
        false => is_x86_64().then_some(X86::Sse2),
    };
    target
}

/// Whether a line marker names a header of the C library's port to x86-64, all of whose processors have SSE2.
fn has_x86_64_headers(source: &Source) -> bool {
    memmem::find(source.bytes(), b"\n# 1 \"/usr/include/x86_64-linux-gnu/").is_some()
}

/// The widths of `int`, `long` and pointers, where a system header's typedefs settle them.
fn widths_from_typedefs(source: &Source) -> Option<(u32, u32, u32)> {
    let longs = |names: &[&str]| names.iter().find_map(|name| longs_in_typedef(source, name));
    let size = longs(&["size_t", "ptrdiff_t", "intptr_t", "__intptr_t"])?;
    match (size, longs(&["__int64_t", "int64_t"]), || longs(&["__int32_t", "int32_t"])) {
        // `size_t` is `unsigned long` on wasm32 too.
        (1, Some(1), _) => Some((32, 64, 64)),
        (2, ..) => Some((32, 32, 64)),
        // A 16-bit machine has the same `size_t`.
        (0, _, int32) if int32() == Some(0) => Some((32, 32, 32)),
        _ => None,
    }
}

/// How many times `long` occurs in a system header's `typedef unsigned long name;` or the like.
fn longs_in_typedef(source: &Source, name: &str) -> Option<usize> {
    let bytes = source.bytes();
    memmem::find_iter(bytes, &format!(" {name};")).take(16).find_map(|end| {
        let line = str::from_utf8(&bytes[source.line_start(end as u32) as usize..end]).ok()?;
        let words: Vec<_> = line.rsplit_once("typedef ")?.1.split_whitespace().collect();
        let is_plain = words.iter().all(|word| matches!(*word, "signed" | "unsigned" | "long" | "int"));
        (is_plain && source.locate(end as u32).system).then(|| words.iter().filter(|word| **word == "long").count())
    })
}
