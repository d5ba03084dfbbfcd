//! The types and values of numbers, characters and strings.

use crate::sema::constant;
use crate::source::Target;
use crate::syntax::{FloatType, IntType, Length, Rank, Sign, Type};

const CHAR: IntType = IntType { rank: Rank::Char, sign: Sign::Plain };

pub fn number(text: &str) -> (Type, Option<i128>) {
    let text = text.replace('\'', "").to_ascii_lowercase();
    let (radix, rest) = match text.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0b", rest)) => (2, rest),
        Some(("0o", rest)) => (8, rest),
        _ => (if text.starts_with('0') { 8 } else { 10 }, &*text),
    };
    let exponent = if radix == 16 { 'p' } else { 'e' };
    if rest.contains(['.', exponent]) {
        let tail = rest.split_once(exponent).map_or(rest, |(_, tail)| tail);
        let ty = match tail.trim_start_matches(|c: char| c.is_ascii_digit() || ".+-".contains(c)) {
            "" => FloatType::Double.into(),
            "f" => FloatType::Float.into(),
            "l" => FloatType::LongDouble.into(),
            _ => Type::other(),
        };
        return (ty, None);
    }
    let (digits, suffix) = rest.split_at(rest.find(|c: char| !c.is_digit(radix)).unwrap_or(rest.len()));
    let value = u64::from_str_radix(digits, radix).ok().map(i128::from);
    match value.and_then(|value| integer_type(value, suffix, radix == 10)) {
        Some(ty) => (ty.into(), value),
        None => (Type::other(), None),
    }
}

/// The first type that holds the value, of those that its base and suffix allow.
fn integer_type(value: i128, suffix: &str, is_decimal: bool) -> Option<IntType> {
    let without_u = suffix.strip_prefix('u').or_else(|| suffix.strip_suffix('u'));
    let ranks: &[Rank] = match without_u.unwrap_or(suffix) {
        // Whether it is `long` or `long long`, a constant too large for `int` has 64 bits.
        "" if Target::current().widths_guessed => &[Rank::Int, Rank::LongLong],
        "" => &[Rank::Int, Rank::Long, Rank::LongLong],
        "l" => &[Rank::Long, Rank::LongLong],
        "ll" => &[Rank::LongLong],
        _ => return None,
    };
    let is_allowed =
        |ty: &IntType| if without_u.is_some() { ty.is_unsigned() } else { !(is_decimal && ty.is_unsigned()) };
    let candidates = ranks.iter().flat_map(|&rank| [IntType::signed(rank), IntType::unsigned(rank)]);
    candidates.filter(is_allowed).find(|ty| value <= ty.range().1)
}

pub fn character(text: &[u8]) -> (Type, Option<i128>) {
    let (prefix, quoted) = text.split_at(text.iter().position(|&byte| byte == b'\'').unwrap_or(0));
    let code = quoted[1..].strip_suffix(b"'").and_then(character_code);
    match prefix {
        b"" => (Type::int(), code.filter(|code| *code < 256).and_then(|code| constant::convert(code, CHAR))),
        b"u8" => (IntType::unsigned(Rank::Char).into(), code.filter(|code| *code < 256)),
        b"u" => (IntType::unsigned(Rank::Short).into(), code.filter(|code| *code < 128)),
        // `wchar_t` and `char32_t` differ between targets.
        _ => (Type::other(), code.filter(|code| *code < 128)),
    }
}

/// The code of one ASCII character or one escape.
fn character_code(body: &[u8]) -> Option<i128> {
    let digits = |digits, radix| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let code = match body {
        [byte @ 0..128] | [b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => u32::from(*byte),
        [b'\\', b'x', hex @ ..] if hex.iter().all(u8::is_ascii_hexdigit) => digits(hex, 16)?,
        [b'\\', octal @ ..] if octal.len() <= 3 && octal.iter().all(u8::is_ascii_digit) => digits(octal, 8)?,
        [b'\\', b'e' | b'E'] => 27,
        [b'\\', letter] => 7 + b"abtnvfr".iter().position(|known| known == letter)? as u32,
        _ => return None,
    };
    Some(code.into())
}

/// The type of adjacent string literals. The elements of a wide or UTF-8 one depend on the target and the dialect.
pub fn string_type(parts: &[&[u8]]) -> Type {
    let is_plain = parts.iter().all(|part| matches!(part, [b'"' | b'R', ..]));
    if is_plain { CHAR.into() } else { Type::other() }.array_of(Length::Unknown)
}
