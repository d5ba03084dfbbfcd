//! An item's tokens, with brackets matched. Attributes and pragmas are among them, but hidden from the grammar.

use super::{DEPTH_LIMIT, too_deep};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::source::Span;
use crate::syntax::Item;
use crate::syntax::lexer::{Kind, Lexer, Token};
use std::ops::Range;

pub struct Tokens<'s> {
    bytes: &'s [u8],
    entries: Vec<Entry>,
}

struct Entry {
    token: Token,
    /// The index of the matching bracket if this opens one, otherwise its own.
    last: u32,
    is_hidden: bool,
    /// How many brackets of a hidden construct are open here.
    attribute_depth: u16,
}

impl<'s> Tokens<'s> {
    pub fn whole(bytes: &'s [u8], span: Span) -> Result<Tokens<'s>, Skip> {
        Tokens::new(bytes, Lexer::within(bytes, span))
    }

    /// Without initializers, and with an empty body.
    pub fn head(bytes: &'s [u8], item: &Item) -> Result<Tokens<'s>, Skip> {
        let span = Span { start: item.span.start, end: item.body.unwrap_or(item.span.end) };
        let (mut depth, mut in_initializer) = (0, false);
        let head = Lexer::within(bytes, span).filter(|token| {
            depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
            if depth == 0 && matches!(token.kind, Kind::Equals | Kind::Comma | Kind::Semicolon) {
                in_initializer = token.kind == Kind::Equals;
            }
            !in_initializer && token.kind != Kind::Pragma
        });
        let empty = Span { start: span.end, ..span };
        let body = item.body.map(|_| [Kind::OpenBrace, Kind::CloseBrace].map(|kind| Token { kind, span: empty }));
        Tokens::new(bytes, head.chain(body.into_iter().flatten()))
    }

    fn new(bytes: &'s [u8], tokens: impl Iterator<Item = Token>) -> Result<Tokens<'s>, Skip> {
        let entry =
            |(at, token): (usize, Token)| Entry { token, last: at as u32, is_hidden: false, attribute_depth: 0 };
        let mut tokens = Tokens { bytes, entries: tokens.enumerate().map(entry).collect() };
        tokens.match_brackets()?;
        let mut at = 0;
        while at < tokens.len() {
            let end = tokens.end_of_hidden(at);
            let mut depth = 0;
            for entry in &mut tokens.entries[at..end] {
                depth = depth + u16::from(entry.token.kind.opens()) - u16::from(entry.token.kind.closes());
                (entry.is_hidden, entry.attribute_depth) = (true, depth);
            }
            at = end.max(at + 1);
        }
        Ok(tokens)
    }

    /// Also checks that names are UTF-8.
    fn match_brackets(&mut self) -> Result<(), Skip> {
        let mut open = Vec::new();
        for at in 0..self.len() {
            let Token { kind, span } = self.entries[at].token;
            if kind.opens() {
                open.push(at);
                if open.len() > DEPTH_LIMIT as usize {
                    return Err(too_deep(span));
                }
            } else if kind.closes() {
                let opener = open.pop().ok_or_else(|| self.fault(at, "closes nothing"))?;
                if !matches!((self.text(opener), self.text(at)), (b"(", b")") | (b"[", b"]") | (b"{", b"}")) {
                    let mismatch = self.fault(opener, &format!("is closed by `{}`", self.spelling(at)));
                    return Err(mismatch.label(span, "this doesn't match it"));
                }
                self.entries[opener].last = at as u32;
            } else if kind == Kind::Name && self.spelling(at).is_empty() {
                return Err(self.fault(at, "is a name that is not UTF-8"));
            }
        }
        open.pop().map_or(Ok(()), |opener| Err(self.fault(opener, "is never closed")))
    }

    fn fault(&self, at: usize, complaint: &str) -> Skip {
        let message = format!("`{}` {complaint}", String::from_utf8_lossy(self.text(at)));
        Diagnostic::new(Code::SyntaxError, message).label(self.span(at..at + 1), "here")
    }

    /// The end of the construct at `at`, if the grammar is not to see it; otherwise `at`.
    fn end_of_hidden(&self, at: usize) -> usize {
        match (self.kind(at), self.kind(at + 1)) {
            (Kind::Pragma | Kind::Extension, _) => at + 1,
            (Kind::Attribute, Kind::OpenParen) => self.after(at + 1),
            (Kind::OpenBracket, Kind::OpenBracket) => self.after(at),
            (Kind::Colon, Kind::TypeWord | Kind::Name) if self.follows_enum_tag(at) => {
                // The underlying type in `enum e : long {`, which the grammar couldn't tell from a bit-field's width.
                let end = (at + 1..).find(|&at| !matches!(self.kind(at), Kind::TypeWord | Kind::Name)).unwrap_or(at);
                if self.kind(end) == Kind::OpenBrace || self.kind(at + 1) == Kind::TypeWord { end } else { at }
            }
            _ => at,
        }
    }

    fn follows_enum_tag(&self, at: usize) -> bool {
        let mut before = self.visible(0..at).rev().map(|at| self.kind(at));
        matches!((before.next(), before.next()), (Some(Kind::Enum), _) | (Some(Kind::Name), Some(Kind::Enum)))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.entries.get(at).map_or(Kind::Stray, |entry| entry.token.kind)
    }

    pub fn is_hidden(&self, at: usize) -> bool {
        self.entries.get(at).is_some_and(|entry| entry.is_hidden)
    }

    /// Two at an attribute's name, and more among its arguments.
    pub fn attribute_depth(&self, at: usize) -> u16 {
        self.entries[at].attribute_depth
    }

    /// With digraphs in their usual spelling.
    pub fn text(&self, at: usize) -> &'s [u8] {
        match self.kind(at) {
            Kind::OpenBracket => b"[",
            Kind::CloseBracket => b"]",
            Kind::OpenBrace => b"{",
            Kind::CloseBrace => b"}",
            _ => &self.bytes[self.span(at..at + 1).range()],
        }
    }

    /// The text of a token that is not a string or a character.
    pub fn spelling(&self, at: usize) -> &'s str {
        str::from_utf8(self.text(at)).unwrap_or_default()
    }

    pub fn span(&self, tokens: Range<usize>) -> Span {
        match self.entries.get(tokens) {
            Some([only]) => only.token.span,
            Some([first, .., last]) => first.token.span.to(last.token.span),
            _ => Span::NONE,
        }
    }

    /// The index after this token or, if it opens a bracket, after the whole group.
    pub fn after(&self, at: usize) -> usize {
        self.entries[at].last as usize + 1
    }

    pub fn visible(&self, tokens: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        tokens.filter(|&at| !self.is_hidden(at))
    }

    /// The tokens that are in no group but a hidden one, and the brackets that open the others.
    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let next = move |&at: &usize| Some(if self.is_hidden(at) { at + 1 } else { self.after(at) });
        let within = move |at: &usize| *at < tokens.end;
        std::iter::successors(Some(tokens.start).filter(within), move |at| next(at).filter(within))
    }

    /// Widened over the attributes on either side.
    pub fn with_attributes(&self, Range { mut start, mut end }: Range<usize>) -> Range<usize> {
        let is_attribute = |at: usize| self.is_hidden(at) && self.kind(at) != Kind::Pragma;
        while start > 0 && is_attribute(start - 1) {
            start -= 1;
        }
        while is_attribute(end) {
            end += 1;
        }
        start..end
    }
}
