//! C's tokens, read from bytes. Line markers and comments are dropped; a byte that starts no token is a token too.

use super::BinaryOp;
use crate::source::Span;
use crate::source::directive::{self, Directive, is_word_byte};
use logos::Logos;
use std::borrow::Cow;

type Raw<'s> = logos::Lexer<'s, Kind>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\r\n\x0B\x0C]+|\xEF\xBB\xBF|\\\r?\n")]
pub enum Kind {
    #[regex(br"([a-zA-Z_$\x80-\xEE\xF0-\xFF]|\xEF[\x80-\xBA\xBC-\xBF]|\\[uU])([a-zA-Z0-9_$\x80-\xFF]|\\[uU])*")]
    Name,
    /// After a name, the parser is told whether it is a typedef name at that point.
    IsType,
    IsVariable,
    #[regex(br"\.?[0-9]([0-9a-zA-Z_.]|'[0-9a-zA-Z]|[eEpP][+-])*")]
    Number,
    #[regex(br"(L|u|U|u8)?'", |raw| raw.bump(directive::quoted_length(raw.remainder(), b'\'')))]
    Character,
    #[regex(br#"(L|u|U|u8)?""#, |raw| raw.bump(directive::quoted_length(raw.remainder(), b'"')))]
    #[regex(br#"(L|u|U|u8)?R""#, |raw| raw.bump(directive::raw_string_length(raw.remainder())))]
    String,
    #[regex(b"#|%:", rest_of_line)]
    #[regex(br#"_Pragma[ \t\r\n]*\([ \t\r\n]*L?"([^"\\\n]|\\[^\n])*"[ \t\r\n]*\)"#)]
    Pragma,
    #[token(b"//", rest_of_line)]
    #[token(b"/*", |raw| raw.bump(directive::comment_length(raw.remainder())))]
    Comment,
    Stray,

    /// A word that combines with others to name a type.
    #[regex(b"void|char|short|int|long|float|double|signed|unsigned|_Bool|__signed(__)?|__int128|__auto_type")]
    TypeWord,
    #[regex(b"const|volatile|__(const|volatile|restrict|complex)(__)?|_Complex|_Imaginary|__seg_[fg]s")]
    #[regex(b"_Nullable|_Nonnull|_Null_unspecified")]
    Qualifier,
    /// A storage class or a function specifier.
    #[regex(b"typedef|extern|static|auto|register|_Thread_local|__thread|__inline(__)?|_Noreturn")]
    Storage,
    #[regex(b"struct|union")]
    Record,
    #[token(b"enum")]
    Enum,
    #[regex(b"__typeof(_unqual)?(__)?")]
    Typeof,
    /// Only before a parenthesis; otherwise it is a qualifier.
    #[token(b"_Atomic")]
    Atomic,
    #[regex(b"_BitInt|_ExtInt")]
    BitInt,
    #[token(b"_Alignas")]
    Alignas,
    #[token(b"_Static_assert")]
    StaticAssert,
    #[regex(b"__attribute(__)?|__declspec")]
    Attribute,
    #[token(b"__extension__")]
    Extension,
    #[regex(b"__asm(__)?")]
    Asm,
    #[token(b"__label__")]
    LocalLabel,
    /// `sizeof` and the operators with its syntax.
    #[regex(b"sizeof|_Alignof|__alignof(__)?|_Countof")]
    Sizeof,
    #[token(b"_Generic")]
    Generic,
    /// A builtin that takes a value and then the type of its result.
    #[regex(b"__builtin_(va_arg|convertvector)")]
    Convert,
    #[token(b"__builtin_bit_cast")]
    BitCast,
    #[token(b"__builtin_offsetof")]
    Offsetof,
    #[token(b"__builtin_types_compatible_p")]
    TypesCompatible,
    #[token(b"__builtin_choose_expr")]
    Choose,
    #[regex(b"__real(__)?")]
    Real,
    #[regex(b"__imag(__)?")]
    Imag,
    /// A keyword in some dialects and a name in others. The lexer's caller sees one or the other.
    #[regex(b"asm|typeof(_unqual)?|inline|restrict|constexpr|thread_local|alignas|alignof|static_assert")]
    SoftKeyword,

    #[token(b"if")]
    If,
    #[token(b"else")]
    Else,
    #[token(b"switch")]
    Switch,
    #[token(b"case")]
    Case,
    #[token(b"default")]
    Default,
    #[token(b"while")]
    While,
    #[token(b"do")]
    Do,
    #[token(b"for")]
    For,
    #[token(b"goto")]
    Goto,
    #[token(b"break")]
    Break,
    #[token(b"continue")]
    Continue,
    #[token(b"return")]
    Return,

    #[token(b"(")]
    OpenParen,
    #[token(b")")]
    CloseParen,
    #[regex(br"\[|<:")]
    OpenBracket,
    #[regex(br"\]|:>")]
    CloseBracket,
    #[regex(br"\{|<%")]
    OpenBrace,
    #[regex(br"\}|%>")]
    CloseBrace,
    #[token(b";")]
    Semicolon,
    #[token(b",")]
    Comma,
    #[token(b":")]
    Colon,
    #[token(b"?")]
    Question,
    #[token(b".")]
    Dot,
    #[token(b"->")]
    Arrow,
    #[token(b"...")]
    Ellipsis,
    #[token(b"!")]
    Not,
    #[token(b"~")]
    Tilde,
    #[token(b"=")]
    Equals,
    #[token(b"*")]
    Star,
    #[token(b"+")]
    Plus,
    #[token(b"-")]
    Minus,
    #[token(b"&")]
    Ampersand,
    #[token(b"^")]
    Caret,
    #[token(b"|")]
    Bar,
    #[token(b"&&")]
    And,
    #[token(b"||")]
    Or,
    #[token(b"++", |_| BinaryOp::Add)]
    #[token(b"--", |_| BinaryOp::Sub)]
    Step(BinaryOp),
    #[token(b"/", |_| BinaryOp::Div)]
    #[token(b"%", |_| BinaryOp::Rem)]
    Divide(BinaryOp),
    #[token(b"<<", |_| BinaryOp::Shl)]
    #[token(b">>", |_| BinaryOp::Shr)]
    Shift(BinaryOp),
    #[token(b"<", |_| BinaryOp::Lt)]
    #[token(b">", |_| BinaryOp::Gt)]
    #[token(b"<=", |_| BinaryOp::Le)]
    #[token(b">=", |_| BinaryOp::Ge)]
    Order(BinaryOp),
    #[token(b"==", |_| BinaryOp::Eq)]
    #[token(b"!=", |_| BinaryOp::Ne)]
    Equality(BinaryOp),
    #[token(b"*=", |_| BinaryOp::Mul)]
    #[token(b"/=", |_| BinaryOp::Div)]
    #[token(b"%=", |_| BinaryOp::Rem)]
    #[token(b"+=", |_| BinaryOp::Add)]
    #[token(b"-=", |_| BinaryOp::Sub)]
    #[token(b"<<=", |_| BinaryOp::Shl)]
    #[token(b">>=", |_| BinaryOp::Shr)]
    #[token(b"&=", |_| BinaryOp::BitAnd)]
    #[token(b"^=", |_| BinaryOp::BitXor)]
    #[token(b"|=", |_| BinaryOp::BitOr)]
    Compound(BinaryOp),
}

fn rest_of_line(raw: &mut Raw) {
    raw.bump(directive::line_length(raw.remainder()));
}

impl Kind {
    pub fn opens(self) -> bool {
        matches!(self, Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace)
    }

    pub fn closes(self) -> bool {
        matches!(self, Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

pub struct Lexer<'s> {
    raw: Raw<'s>,
}

impl<'s> Lexer<'s> {
    pub fn new(bytes: &'s [u8]) -> Lexer<'s> {
        Lexer { raw: Kind::lexer(bytes) }
    }

    /// The tokens of a part of `bytes`, with spans in the whole.
    pub fn within(bytes: &'s [u8], span: Span) -> Lexer<'s> {
        let mut lexer = Lexer::new(&bytes[..span.end as usize]);
        lexer.raw.bump(span.start as usize);
        lexer
    }

    /// The spelling of each name.
    pub fn names(mut self) -> impl Iterator<Item = &'s str> {
        let bytes = self.raw.source();
        std::iter::from_fn(move || self.find(|token| token.kind == Kind::Name))
            .filter_map(|token| str::from_utf8(&bytes[token.span.range()]).ok())
    }

    /// The first byte of the next token.
    fn next_byte(&self) -> u8 {
        let mut rest = self.raw.remainder().trim_ascii_start();
        while rest.starts_with(b"#") {
            rest = rest[directive::line_length(rest)..].trim_ascii_start();
        }
        rest.first().copied().unwrap_or(b';')
    }

    /// A soft keyword is a keyword where its neighbours allow that.
    fn soft_keyword(&self) -> Kind {
        let before = self.raw.source()[..self.raw.span().start].trim_ascii_end();
        let follows = |endings: &[&str]| endings.iter().any(|ending| before.ends_with(ending.as_bytes()));
        let next = self.next_byte();
        match (self.raw.slice(), next) {
            _ if follows(&[".", "->"]) => Kind::Name,
            (b"typeof" | b"typeof_unqual", b'(') => Kind::Typeof,
            (b"alignas", b'(') => Kind::Alignas,
            (b"alignof", b'(') => Kind::Sizeof,
            (b"static_assert", b'(') => Kind::StaticAssert,
            (b"asm", _) if next == b'(' || is_word_byte(next) => Kind::Asm,
            (b"inline" | b"constexpr" | b"thread_local", _) if is_word_byte(next) => Kind::Storage,
            (b"inline", b'(' | b'*') if follows(&["asm", "__", "volatile", "void", "char"]) => Kind::Storage,
            (b"restrict", _) if is_word_byte(next) => Kind::Qualifier,
            (b"restrict", b'*' | b'(' | b')' | b',' | b'[' | b']')
                if follows(&["*", "[", "const", "volatile", "static"]) =>
            {
                Kind::Qualifier
            }
            _ => Kind::Name,
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            let kind = match self.raw.next()?.unwrap_or(Kind::Stray) {
                Kind::Comment => continue,
                Kind::Pragma if pragma_text(self.raw.slice()).is_none() => continue,
                Kind::SoftKeyword => self.soft_keyword(),
                Kind::Atomic if self.next_byte() != b'(' => Kind::Qualifier,
                kind => kind,
            };
            let range = self.raw.span();
            let length = if kind == Kind::Pragma { self.raw.slice().trim_ascii_end().len() } else { range.len() };
            return Some(Token { kind, span: Span::new(range.start, range.start + length) });
        }
    }
}

/// What follows `#pragma`, or the string of a `_Pragma` without its escapes. Other directives give `None`.
pub fn pragma_text(token: &[u8]) -> Option<Cow<'_, [u8]>> {
    if !token.starts_with(b"_") {
        return if let Directive::Pragma(text) = Directive::read(token) { Some(text.into()) } else { None };
    }
    let mut quoted = token.get(memchr::memchr(b'"', token)? + 1..memchr::memrchr(b'"', token)?)?.trim_ascii();
    let mut text = Vec::new();
    while let [b'\\', byte @ (b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] = quoted {
        text.push(*byte);
        quoted = rest;
    }
    Some(text.into())
}

/// Whether a pragma with this first word changes the layout of the structs that are defined after it.
pub fn is_layout_pragma(word: &[u8]) -> bool {
    matches!(word, b"pack" | b"ms_struct" | b"options" | b"scalar_storage_order")
}

/// What follows `hlo` in a pragma's text, if it is one of ours.
pub fn our_clauses(text: &[u8]) -> Option<&[u8]> {
    let (word, clauses) = directive::split_word(text);
    (word == b"hlo").then(|| clauses.trim_ascii_start())
}
