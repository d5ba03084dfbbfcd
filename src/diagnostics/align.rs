//! Matches the tokens of a preprocessed line with those of the user's line, since preprocessing keeps no columns.

use crate::source::directive::{comment_length, line_length, quoted_length, split_word};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::ops::Range;

/// Matching lines that differ takes quadratic time.
const MAX_TOKENS: usize = 2000;

/// Words, and every other character alone. Strings are split too, so that `_Pragma("hlo x")` matches its pragma.
pub fn tokens(text: &[u8], within: Range<usize>) -> Vec<Range<usize>> {
    let (mut tokens, mut at, mut literal_end) = (Vec::new(), within.start, 0);
    while at < within.end {
        let rest = &text[at..within.end];
        let in_code = at >= literal_end;
        at += match rest {
            [b'/', b'*', comment @ ..] if in_code => 2 + comment_length(comment),
            [b'/', b'/', ..] if in_code => line_length(rest),
            [blank, ..] if blank.is_ascii_whitespace() || *blank == b'\\' => 1,
            _ => {
                if in_code && matches!(rest[0], b'"' | b'\'') {
                    literal_end = at + 1 + quoted_length(&rest[1..], rest[0]);
                }
                let length = split_word(rest).0.len().max(1);
                tokens.push(at..at + length);
                length
            }
        };
    }
    tokens
}

/// For each preprocessed token, the bytes that it came from: itself, or the macro that made it.
pub struct Alignment(Vec<(Range<usize>, Range<usize>)>);

impl Alignment {
    /// `None` if macros can't explain the difference, as when the file has been edited since.
    pub fn new(
        (input, expanded): (&[u8], &[Range<usize>]),
        (file, written): (&[u8], &[Range<usize>]),
    ) -> Option<Alignment> {
        let old: Vec<_> = expanded.iter().map(|token| &input[token.clone()]).collect();
        let new: Vec<_> = written.iter().map(|token| &file[token.clone()]).collect();
        if let Some((_, first_change)) = old.iter().zip(&new).find(|(old, new)| old != new)
            && (!may_be_macro(first_change) || old.len().max(new.len()) > MAX_TOKENS)
        {
            return None;
        }
        let last = written.len().checked_sub(1)?;
        let mut pairs = Vec::new();
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (from, to) = (change.old_range(), change.new_range());
            for (index, token) in expanded[from].iter().enumerate() {
                let origin = match change {
                    DiffOp::Equal { .. } => written[to.start + index].clone(),
                    DiffOp::Replace { .. } => written[to.start].start..written[to.end - 1].end,
                    _ => written[to.start.saturating_sub(1).min(last)].clone(),
                };
                pairs.push((token.clone(), origin));
            }
        }
        Some(Alignment(pairs))
    }

    pub fn start(&self, offset: usize) -> Option<usize> {
        let (token, origin) = self.0.get(self.0.partition_point(|(token, _)| token.end <= offset))?;
        Some(if token.len() == origin.len() { origin.start + offset.saturating_sub(token.start) } else { origin.start })
    }

    pub fn end(&self, offset: usize) -> Option<usize> {
        let (token, origin) = self.0[..self.0.partition_point(|(token, _)| token.start < offset)].last()?;
        Some(if token.len() == origin.len() { origin.end - token.end.saturating_sub(offset) } else { origin.end })
    }
}

fn may_be_macro(token: &[u8]) -> bool {
    const KEYWORDS: &str = "for while do if else return int long char float double void struct";
    !split_word(token).0.is_empty()
        && !token[0].is_ascii_digit()
        && !KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == token)
}
