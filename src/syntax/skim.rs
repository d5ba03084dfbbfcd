//! Cuts the input into file-scope items by matching brackets, and notes what each declares. Nothing is parsed, so
//! syntax that the grammar lacks costs only the item that holds it.

use super::Item;
use super::lexer::{Kind, Lexer, Token, is_layout_pragma, our_clauses, pragma_text};
use super::parse::builtin;
use crate::source::directive::split_word;
use crate::source::{Source, Span};
use std::collections::{HashMap, HashSet};
use std::iter::Peekable;

#[derive(Default)]
pub struct Outline {
    pub items: Vec<Item>,
    pub names: HashMap<Box<[u8]>, Declared>,
    /// The item that defines each tag.
    pub tags: HashMap<Box<[u8]>, usize>,
    /// The names in `#pragma weak` and `#pragma redefine_extname`.
    pub aliased: HashSet<Box<str>>,
    /// The names in `#pragma omp threadprivate`, at any scope.
    pub thread_private: HashSet<Box<str>>,
    /// gcc's `scalar_storage_order` occurs, as an attribute or a pragma.
    pub sets_byte_order: bool,
    /// `#pragma pack` or one of its kin occurs.
    pub packs_structs: bool,
    /// Our pragmas after the last item.
    pub trailing_pragmas: Vec<Span>,
}

/// Where an ordinary name is declared.
pub struct Declared {
    /// The offset of the name in its first declaration.
    pub offset: u32,
    pub is_typedef: bool,
    pub items: Vec<usize>,
}

pub fn skim(source: &Source) -> Outline {
    let bytes = source.bytes();
    let mut skimmer = Skimmer {
        bytes,
        tokens: Lexer::new(bytes).peekable(),
        outline: Outline::default(),
        pragmas: Vec::new(),
        first_bound_pragma: None,
        end: 0,
    };
    while let Some(first) = skimmer.peek_token() {
        let lead = skimmer.first_bound_pragma.unwrap_or(first.span.start);
        let body = skimmer.item();
        skimmer.first_bound_pragma = None;
        skimmer.outline.items.push(Item {
            span: Span { start: first.span.start, end: skimmer.end },
            pragmas: std::mem::take(&mut skimmer.pragmas),
            is_function: body.is_some(),
            // The first token may come from a system macro, as `bool` does.
            is_system: source.locate(skimmer.end - 1).system,
            lead,
            body,
        });
    }
    let sets_byte_order = memchr::memmem::find(bytes, b"scalar_storage_order").is_some();
    Outline { sets_byte_order, trailing_pragmas: skimmer.pragmas, ..skimmer.outline }
}

struct Skimmer<'s> {
    bytes: &'s [u8],
    tokens: Peekable<Lexer<'s>>,
    outline: Outline,
    /// Ours, since the last item.
    pragmas: Vec<Span>,
    /// Where the pragmas start that must stay directly above the next item.
    first_bound_pragma: Option<u32>,
    /// The end of the last token taken.
    end: u32,
}

impl<'s> Skimmer<'s> {
    /// Takes one item, and gives the offset of its body if it is a function.
    fn item(&mut self) -> Option<u32> {
        let (mut has_type, mut is_typedef, mut has_name, mut is_old_style) = (false, false, false, false);
        loop {
            let token = self.next()?;
            match token.kind {
                Kind::Semicolon | Kind::CloseBrace => return None,
                Kind::OpenBrace => {
                    self.skip_group();
                    return Some(token.span.start);
                }
                Kind::Attribute | Kind::Alignas | Kind::Asm | Kind::StaticAssert => self.skip_arguments(),
                Kind::Name
                | Kind::TypeWord
                | Kind::Qualifier
                | Kind::Storage
                | Kind::Record
                | Kind::Enum
                | Kind::Typeof
                    if is_old_style =>
                {
                    return self.old_style_rest();
                }
                Kind::Storage => is_typedef |= self.text(token) == b"typedef",
                Kind::TypeWord => has_type = true,
                Kind::Typeof | Kind::Atomic | Kind::BitInt => {
                    has_type = true;
                    self.skip_arguments();
                }
                Kind::Record | Kind::Enum => {
                    has_type = true;
                    self.tagged_type(token.kind);
                }
                Kind::Name if !has_type && self.is_type(token) => has_type = true,
                Kind::Name => {
                    (has_type, has_name) = (true, true);
                    self.declare(token, is_typedef);
                }
                Kind::OpenParen if has_name => is_old_style |= self.parameters_are_names(),
                Kind::OpenBracket => self.skip_group(),
                Kind::Equals => self.skip_until(|kind| matches!(kind, Kind::Comma | Kind::Semicolon)),
                Kind::Comma => (has_name, is_old_style) = (false, false),
                _ => {}
            }
        }
    }

    /// Takes a parameter list, after its parenthesis.
    fn parameters_are_names(&mut self) -> bool {
        let mut has_name = false;
        while let Some(token) = self.peek_token() {
            match token.kind {
                Kind::Name if !self.is_type(token) => has_name = true,
                Kind::Comma => {}
                _ => break,
            }
            self.next();
        }
        let only_names = has_name && self.peek() == Some(Kind::CloseParen);
        self.skip_group();
        only_names
    }

    /// Takes the parameter declarations and the body of an old-style definition.
    fn old_style_rest(&mut self) -> Option<u32> {
        let mut previous = Kind::Name;
        loop {
            let token = self.next()?;
            if token.kind == Kind::OpenBrace {
                self.skip_group();
                if matches!(previous, Kind::Semicolon | Kind::CloseParen) {
                    return Some(token.span.start);
                }
            }
            previous = token.kind;
        }
    }

    /// Takes what follows `struct`, `union` or `enum`. The tags and enumerators inside it have file scope too.
    fn tagged_type(&mut self, keyword: Kind) {
        let mut depth = usize::from(self.opens_members(keyword));
        while depth > 0 {
            match self.next().map(|token| token.kind) {
                Some(keyword @ (Kind::Record | Kind::Enum)) => depth += usize::from(self.opens_members(keyword)),
                Some(Kind::OpenBrace) => depth += 1,
                Some(Kind::CloseBrace) => depth -= 1,
                Some(_) => {}
                None => return,
            }
        }
    }

    /// Takes a tag, and then an enumeration's whole list or a record's opening brace.
    fn opens_members(&mut self, keyword: Kind) -> bool {
        while let Some(token) = self.take(Kind::Attribute).or_else(|| self.take(Kind::OpenBracket)) {
            if token.kind == Kind::Attribute { self.skip_arguments() } else { self.skip_group() }
        }
        let tag = self.take(Kind::Name);
        if keyword == Kind::Enum && self.take(Kind::Colon).is_some() {
            while self.take(Kind::TypeWord).or_else(|| self.take(Kind::Name)).is_some() {}
        }
        if self.take(Kind::OpenBrace).is_none() {
            return false;
        }
        if keyword == Kind::Record {
            if let Some(tag) = tag {
                self.outline.tags.entry(self.text(tag).into()).or_insert(self.outline.items.len());
            }
            return true;
        }
        while let Some(name) = self.take(Kind::Name) {
            self.declare(name, false);
            self.skip_until(|kind| matches!(kind, Kind::Comma | Kind::CloseBrace));
            self.take(Kind::Comma);
        }
        self.skip_group();
        false
    }

    fn declare(&mut self, name: Token, is_typedef: bool) {
        let first = Declared { offset: name.span.start, is_typedef, items: Vec::new() };
        let items = &mut self.outline.names.entry(self.text(name).into()).or_insert(first).items;
        if items.last() != Some(&self.outline.items.len()) {
            items.push(self.outline.items.len());
        }
    }

    fn is_type(&self, name: Token) -> bool {
        let name = self.text(name);
        self.outline.names.get(name).map_or_else(|| builtin::type_named(name).is_some(), |name| name.is_typedef)
    }

    fn skip_arguments(&mut self) {
        if self.take(Kind::OpenParen).is_some() {
            self.skip_group();
        }
    }

    /// Takes the rest of a bracketed group.
    fn skip_group(&mut self) {
        let mut depth = 1usize;
        while depth > 0
            && let Some(token) = self.next()
        {
            depth = depth + usize::from(token.kind.opens()) - usize::from(token.kind.closes());
        }
    }

    fn skip_until(&mut self, is_end: impl Fn(Kind) -> bool) {
        while let Some(kind) = self.peek().filter(|kind| !is_end(*kind)) {
            self.next();
            if kind.opens() {
                self.skip_group();
            }
        }
    }

    fn text(&self, token: Token) -> &'s [u8] {
        &self.bytes[token.span.range()]
    }

    fn take(&mut self, kind: Kind) -> Option<Token> {
        if self.peek()? == kind { self.next() } else { None }
    }

    fn peek(&mut self) -> Option<Kind> {
        self.peek_token().map(|token| token.kind)
    }

    fn peek_token(&mut self) -> Option<Token> {
        while let Some(pragma) = self.tokens.next_if(|token| token.kind == Kind::Pragma) {
            self.note_pragma(pragma);
        }
        self.tokens.peek().copied()
    }

    fn next(&mut self) -> Option<Token> {
        loop {
            let token = self.tokens.next()?;
            if token.kind != Kind::Pragma {
                self.end = token.span.end;
                return Some(token);
            }
            self.note_pragma(token);
        }
    }

    fn note_pragma(&mut self, pragma: Token) {
        let text = pragma_text(self.text(pragma)).unwrap_or_default();
        let (family, rest) = split_word(&text);
        if our_clauses(&text).is_some() {
            self.pragmas.push(pragma.span);
        }
        if let (b"omp", (b"threadprivate", names)) = (family, split_word(rest.trim_ascii_start())) {
            self.outline.thread_private.extend(Lexer::new(names).names().map(Box::from));
        }
        match family {
            b"weak" | b"redefine_extname" => self.outline.aliased.extend(Lexer::new(rest).names().map(Box::from)),
            _ if is_layout_pragma(family) => self.outline.packs_structs = true,
            b"hlo" | b"omp" | b"acc" => self.first_bound_pragma = self.first_bound_pragma.or(Some(pragma.span.start)),
            _ => {}
        }
    }
}
