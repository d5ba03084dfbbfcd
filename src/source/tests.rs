//! Line markers, macros and target detection, on each compiler's forms.

use super::*;

fn source(text: &str) -> Source {
    Source::new(text.into())
}

/// Where the `@` is.
fn place(text: &str) -> (String, u32, bool) {
    let Location { file, line, system } = source(text).locate(text.find('@').unwrap() as u32);
    (String::from_utf8(file.to_vec()).unwrap(), line, system)
}

#[test]
fn markers_number_the_lines_after_them() {
    for (text, file, line, system) in [
        ("a\nb @", "<stdin>", 2, false),
        ("# 7 \"a.h\" 1 3 4\r\n\r\n@", "a.h", 8, true),
        ("# 7 \"3.c\"\n#line 20\n@", "3.c", 20, false),
        ("#line 5 \"caf\\303\\251 \\\"\\\\.c\"\n@", "café \"\\.c", 5, false),
        ("# 1 \"<command line>\" 1\n# 2 \"/usr/include/a\\n\".h\"\n@", "/usr/include/a\\n\".h", 2, true),
        ("# 1 \"a.c\"\nR\"x(\n# 9 \"b.c\"\n)x\" '\"' 1'0 /*\n# 9 \"c.c\"\n*/ @", "a.c", 5, false),
    ] {
        assert_eq!(place(text), (file.into(), line, system), "{text}");
    }
}

#[test]
fn a_macro_is_known_between_its_definition_and_its_end() {
    let text = "#define N 4\n#define F(x) x\n@\n#undef N\n";
    let (source, inside) = (source(text), text.find('@').unwrap() as u32);
    assert_eq!([0, inside, u32::MAX].map(|offset| source.macro_at("N", offset)), [None, Some(&b"4"[..]), None]);
    assert_eq!(source.macro_at("F", inside), None);
}

#[test]
fn the_quick_search_finds_both_forms_of_pragma_and_not_file_names() {
    assert!(source("#  pragma \thlo unroll").may_have_pragmas());
    assert!(source("_Pragma ( \" hlo unroll\")").may_have_pragmas());
    assert!(!source("# 1 \"hlo.c\"\nint hlo;\n#pragma once").may_have_pragmas());
}

#[test]
fn widths_come_from_macros_then_from_system_typedefs() {
    let header = |size, int64| {
        format!("# 1 \"a.h\" 3\ntypedef {size} size_t;\ntypedef int __int32_t;\ntypedef {int64} __int64_t;")
    };
    let macros = "#define __SIZEOF_INT__ 2\n#define __SIZEOF_LONG__ 4\n#define __SIZEOF_POINTER__ 2\n";
    for (text, expected) in [
        (header("long unsigned int", "signed long int"), Some((32, 64, 64))),
        (header("unsigned int", "long long"), Some((32, 32, 32))),
        (header("unsigned long long", "long long"), Some((32, 32, 64))),
        (header("unsigned long", "long long"), None),
        (header("unsigned long", "long").replace(" 3\n", "\n"), None),
        (format!("{macros}{}", header("unsigned long", "long")), Some((16, 32, 16))),
    ] {
        let Target { int_bits, long_bits, pointer_bits, widths_guessed, .. } = source(&text).target();
        assert_eq!((!widths_guessed).then_some((int_bits, long_bits, pointer_bits)), expected, "{text}");
    }
    let narrow = source("# 1 \"stddef.h\" 3\ntypedef unsigned int size_t;").target();
    assert!(narrow.widths_guessed && narrow.pointer_bits == 32);
}

#[test]
fn the_compiler_shows_in_its_first_markers_and_the_machine_in_its_macros() {
    let compiler = |files: &[&str]| {
        source(&files.iter().map(|file| format!("# 1 \"{file}\"\n")).collect::<String>()).target().compiler
    };
    assert_eq!(compiler(&["a.c", "<built-in>", "<command-line>"]), Compiler::Gcc);
    assert_eq!(compiler(&["a.c", "<built-in>", "<command line>"]), Compiler::Clang);
    assert_eq!(compiler(&["a.c", "<command line>"]), Compiler::Tcc);
    assert_eq!(compiler(&[]), Compiler::Unknown);
    let target = source("#define __CHAR_BIT__ 8\n#define __SSE2__ 1\n#define __AVX__ 1\n").target();
    assert_eq!((target.char_signed, target.vector_bytes), (Some(true), Some(32)));
}
