//! Finds and reads the lines that the preprocessor leaves behind: line markers, `-dD` macros and pragmas.

use memchr::{memchr, memmem};
use std::ops::Range;

#[derive(Debug, PartialEq, Eq)]
pub enum Directive<'s> {
    /// `# 12 "file" 3` or `#line 12 "file"`, which numbers the next line. The name is still escaped.
    Marker {
        line: u32,
        file: Option<&'s [u8]>,
        system: bool,
    },
    /// With its body if it is object-like; `#undef` and function-like macros have none.
    Macro {
        name: &'s [u8],
        body: Option<&'s [u8]>,
    },
    /// What follows `#pragma`.
    Pragma(&'s [u8]),
    Other,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The leading word or number, and what follows it.
pub fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(text.len()))
}

impl<'s> Directive<'s> {
    /// Reads a line that starts with `#` or `%:`.
    pub fn read(line: &'s [u8]) -> Directive<'s> {
        let text = line.strip_prefix(b"#").or_else(|| line.strip_prefix(b"%:")).unwrap_or(line).trim_ascii();
        let (word, rest) = split_word(text);
        let rest = rest.trim_ascii_start();
        match word {
            b"pragma" => Directive::Pragma(rest),
            b"define" | b"undef" => {
                let (name, body) = split_word(rest);
                let is_object_like = word == b"define" && !body.starts_with(b"(");
                Directive::Macro { name, body: is_object_like.then(|| body.trim_ascii()) }
            }
            b"line" => Directive::marker(rest).unwrap_or(Directive::Other),
            _ => Directive::marker(text).unwrap_or(Directive::Other),
        }
    }

    fn marker(text: &'s [u8]) -> Option<Directive<'s>> {
        let (number, rest) = split_word(text);
        let line = str::from_utf8(number).ok()?.parse().ok()?;
        let Some(quoted) = rest.trim_ascii_start().strip_prefix(b"\"") else {
            return Some(Directive::Marker { line, file: None, system: false });
        };
        // tcc doesn't escape quotes, so the name ends at the last one.
        let (file, flags) = quoted.split_at(memchr::memrchr(b'"', quoted)?);
        Some(Directive::Marker { line, file: Some(file), system: flags.contains(&b'3') })
    }
}

/// A file name as gcc or clang escaped it in a marker.
pub fn unescape(mut name: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(name.len());
    loop {
        let (byte, rest) = match name {
            [] => return bytes,
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                (((a - b'0') << 6) | ((b - b'0') << 3) | (c - b'0'), rest)
            }
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', byte @ (b'\\' | b'"'), rest @ ..] | [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        name = rest;
    }
}

/// The length of the rest of a line, without its line ending.
pub fn line_length(text: &[u8]) -> usize {
    let length = memchr(b'\n', text).unwrap_or(text.len());
    length - usize::from(text[..length].ends_with(b"\r"))
}

/// The length of what follows a comment's `/*`. Like the other unclosed things, it runs as far as it can.
pub fn comment_length(text: &[u8]) -> usize {
    memmem::find(text, b"*/").map_or(text.len(), |end| end + 2)
}

/// The length of what follows a literal's opening quote.
pub fn quoted_length(text: &[u8], quote: u8) -> usize {
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\n' => return at,
            b'\\' => at += 2,
            _ if byte == quote => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

/// The length of what follows `R"`: a raw string if it opens like one, otherwise a plain string.
pub fn raw_string_length(text: &[u8]) -> usize {
    const LONGEST_DELIMITER: usize = 16;
    match text.iter().take(LONGEST_DELIMITER + 1).position(|byte| b"() \\\t\n\"".contains(byte)) {
        Some(open) if text[open] == b'(' => {
            let closing = [b")", &text[..open], b"\""].concat();
            memmem::find(text, &closing).map_or(text.len(), |end| end + closing.len())
        }
        _ => quoted_length(text, b'"'),
    }
}

/// Every directive line, without its line ending. Raw strings and comments may hold text that only looks like one.
pub fn lines(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(gap) = bytes[at..].iter().position(|byte| matches!(byte, b'#' | b'%' | b'"' | b'\'' | b'/')) {
        let start = at + gap;
        let word_before = || {
            let before = &bytes[at..start];
            &before[before.iter().rposition(|&byte| !is_word_byte(byte)).map_or(0, |last| last + 1)..]
        };
        let length = match &bytes[start..] {
            line @ ([b'#', ..] | [b'%', b':', ..]) => {
                let length = line_length(line);
                found.push(start..start + length);
                length
            }
            [b'"', rest @ ..] if matches!(word_before(), b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
                1 + raw_string_length(rest)
            }
            // A digit separator, as in `1'000'000`.
            [b'\'', rest @ ..] if word_before().first().is_some_and(u8::is_ascii_digit) => {
                1 + rest.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'\'').count()
            }
            [quote @ (b'"' | b'\''), rest @ ..] => 1 + quoted_length(rest, *quote),
            [b'/', b'*', rest @ ..] => 2 + comment_length(rest),
            line @ [b'/', b'/', ..] => line_length(line),
            _ => 1,
        };
        at = start + length;
    }
    found
}

/// The text with `replacement` for each directive line that is `unwanted`, and for its newline.
pub fn without(bytes: &[u8], unwanted: impl Fn(Directive) -> bool, replacement: &[u8]) -> Vec<u8> {
    let (mut text, mut from) = (Vec::with_capacity(bytes.len()), 0);
    for line in lines(bytes).into_iter().filter(|line| unwanted(Directive::read(&bytes[line.clone()]))) {
        text.extend_from_slice(&bytes[from..line.start]);
        text.extend_from_slice(replacement);
        from = memchr(b'\n', &bytes[line.end..]).map_or(bytes.len(), |gap| line.end + gap + 1);
    }
    text.extend_from_slice(&bytes[from..]);
    text
}
