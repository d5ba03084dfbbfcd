//! A pragma's text as tokens for the grammar: macros expanded, names resolved and brackets balanced.

use super::Defines;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::source::Span;
use crate::source::directive::is_word_byte;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::{Expr, IntType, Name, Rank, Symbol, SymbolKind, Type, TypeName, Unit, build as c, literal};

/// After macro expansion. It bounds the depth of expressions too.
const MAX_TOKENS: usize = 2000;

const PUNCTUATORS: [&str; 31] = [
    "(", ")", "[", "]", "{", "}", ",", ":", "?", ".", "->", "||", "&&", "|", "^", "&", "==", "!=", "<", ">", "<=",
    ">=", "<<", ">>", "+", "-", "*", "/", "%", "!", "~",
];

#[derive(Clone, Debug)]
pub enum Token {
    /// A clause's or a field's name.
    Word(Name),
    /// A literal, or any other name.
    Operand(Expr),
    /// `(type)`
    Cast(TypeName),
    Text(String),
    Punctuator(&'static str),
}

#[derive(Clone, Copy)]
struct Lexeme<'a> {
    kind: Kind,
    text: &'a [u8],
    span: Span,
}

/// What the names in a pragma can mean.
pub struct Scope<'a> {
    pub unit: &'a Unit,
    pub defines: &'a Defines,
    /// Where the pragma stands in the input.
    pub offset: u32,
    pub symbols: Vec<Symbol>,
}

/// `place` gives the span in the input of a range of `text`.
pub fn tokens(text: &[u8], place: impl Fn(Span) -> Span, mut scope: Scope) -> Result<Vec<(Token, Span)>, Skip> {
    let written: Vec<_> = lexemes(text, place).take(MAX_TOKENS + 1).collect();
    check_brackets(&written)?;
    let mut expansion = Expansion { scope: &scope, done: Vec::new(), active: Vec::new(), steps: 0 };
    let mut depth = 0;
    for (index, &lexeme) in written.iter().enumerate() {
        let is_label = written.get(index + 1).is_some_and(|next| next.text == b":")
            && written[..index].last().is_some_and(|previous| matches!(previous.text, b"(" | b","));
        expansion.push(lexeme, depth > 0 && !is_label)?;
        depth += depth_change(&lexeme);
    }
    let expanded = expansion.done;
    let (mut tokens, mut rest, mut depth) = (Vec::new(), &expanded[..], 0);
    while let [first, ..] = rest {
        let is_field = matches!(tokens.last(), Some((Token::Punctuator("." | "->"), _)));
        let (token, length) = match scope.cast(rest).filter(|_| depth > 0) {
            Some((name, length)) => (Token::Cast(name), length),
            None => (scope.token(first, depth == 0 || is_field)?, 1),
        };
        depth += rest[..length].iter().map(depth_change).sum::<i32>();
        tokens.push((token, first.span.to(rest[length - 1].span)));
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// C's tokens, with its keywords as plain names: `inline` and `auto` are clauses.
fn lexemes(text: &[u8], place: impl Fn(Span) -> Span) -> impl Iterator<Item = Lexeme<'_>> {
    // C's lexer would drop the rest of the line, as a directive.
    let hash = memchr::memchr(b'#', text).map(|at| (Kind::Stray, Span::new(at, at + 1)));
    Lexer::new(text).map(|token| (token.kind, token.span)).chain(hash).map(move |(kind, span)| {
        let text = &text[span.range()];
        let is_keyword = kind != Kind::Number && text.iter().copied().all(is_word_byte);
        Lexeme { kind: if is_keyword { Kind::Name } else { kind }, text, span: place(span) }
    })
}

fn depth_change(lexeme: &Lexeme) -> i32 {
    i32::from(lexeme.text == b"(") - i32::from(lexeme.text == b")")
}

fn check_brackets(lexemes: &[Lexeme]) -> Result<(), Skip> {
    if let Some(last) = lexemes.get(MAX_TOKENS) {
        return Err(too_long(last.span));
    }
    let closer = |opener: &Lexeme| match opener.text {
        b"(" => ")",
        b"[" => "]",
        _ => "}",
    };
    let mut open = Vec::new();
    for lexeme in lexemes {
        match (lexeme.text, open.last()) {
            (b"(" | b"[" | b"{", _) => open.push(*lexeme),
            (text, Some(opener)) if text == closer(opener).as_bytes() => drop(open.pop()),
            ([bracket @ (b')' | b']' | b'}')], None) => {
                return Err(Diagnostic::new(Code::MalformedPragma, format!("unmatched `{}`", *bracket as char))
                    .label(lexeme.span, "closes nothing")
                    .help("remove it"));
            }
            (b")" | b"]" | b"}", _) => break,
            _ => {}
        }
    }
    let Some(opener) = open.last() else { return Ok(()) };
    Err(Diagnostic::new(Code::MalformedPragma, format!("unclosed `{}`", opener.text[0] as char))
        .label(opener.span, "never closed")
        .help(format!("add the missing `{}`", closer(opener))))
}

fn too_long(span: Span) -> Skip {
    Diagnostic::new(Code::MalformedPragma, format!("the pragma has more than {MAX_TOKENS} tokens, macros included"))
        .label(span, "the limit is reached here")
        .help("spread the clauses over several lines")
}

struct Expansion<'a, 's> {
    scope: &'s Scope<'a>,
    done: Vec<Lexeme<'a>>,
    /// As in C, a macro isn't expanded inside itself.
    active: Vec<&'a [u8]>,
    /// Counts macros too, since they may expand to nothing.
    steps: usize,
}

impl<'a> Expansion<'a, '_> {
    fn push(&mut self, lexeme: Lexeme<'a>, expand: bool) -> Result<(), Skip> {
        self.steps += 1;
        if self.steps > MAX_TOKENS {
            return Err(too_long(lexeme.span));
        }
        let expand = expand && lexeme.kind == Kind::Name && !self.active.contains(&lexeme.text);
        let Some(body) = expand.then(|| self.scope.macro_body(lexeme.text)).flatten() else {
            self.done.push(lexeme);
            return Ok(());
        };
        self.active.push(lexeme.text);
        lexemes(body, |_| lexeme.span).try_for_each(|part| self.push(part, true))?;
        self.active.pop();
        Ok(())
    }
}

impl<'a> Scope<'a> {
    fn macro_body(&self, name: &[u8]) -> Option<&'a [u8]> {
        let name = std::str::from_utf8(name).ok()?;
        self.defines.get(name).or_else(|| self.unit.source().macro_at(name, self.offset))
    }

    fn token(&mut self, lexeme: &Lexeme, is_word: bool) -> Result<Token, Skip> {
        let text = String::from_utf8_lossy(lexeme.text);
        let constant = |(ty, value): (Type, _)| {
            ty.is_arithmetic().then(|| Token::Operand(c::literal(lexeme.text, ty, value).at(lexeme.span)))
        };
        let token = match lexeme.kind {
            Kind::Name if is_word => Some(Token::Word(text.as_ref().into())),
            Kind::Name => Some(Token::Operand(c::name(&self.resolve(&text)).at(lexeme.span))),
            Kind::Number => constant(literal::number(&text)),
            Kind::Character => constant(literal::character(lexeme.text)),
            Kind::String => {
                text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).map(|text| Token::Text(text.into()))
            }
            _ => PUNCTUATORS.into_iter().find(|punctuator| *punctuator == text).map(Token::Punctuator),
        };
        token.ok_or_else(|| {
            let error = Diagnostic::new(Code::MalformedPragma, format!("unexpected `{}`", text.escape_debug()));
            let error = error.label(lexeme.span, "can't be read");
            match text.as_ref() {
                "=" => error.help("a loop's size follows a colon, as in `unroll(j: 4)`; a comparison is `==`"),
                ";" => error.help("clauses are parted by spaces or commas, and a pragma ends with its line"),
                _ => error.help("arguments are names, integers and C expressions over them"),
            }
        })
    }

    /// A name that only a `-D` option brings in isn't among the pragma's symbols. A local may hide a variable of the file
    /// with that name, so only the file's constants and types are taken.
    fn declared(&self, name: &str) -> Option<Symbol> {
        self.symbols.iter().find(|symbol| *symbol.name == *name).cloned().or_else(|| {
            self.unit
                .lookup(name)
                .filter(|symbol| matches!(symbol.kind, SymbolKind::Enumerator(_) | SymbolKind::Typedef))
        })
    }

    fn resolve(&mut self, name: &str) -> Symbol {
        self.declared(name).unwrap_or_else(|| {
            let symbol = Symbol::fresh(name, Type::int(), SymbolKind::Undeclared);
            self.symbols.push(symbol.clone());
            symbol
        })
    }

    /// The cast to an integer type or a typedef that `lexemes` start with, and its length.
    fn cast(&self, lexemes: &[Lexeme]) -> Option<(TypeName, usize)> {
        let words = lexemes.get(1..).filter(|_| lexemes[0].text == b"(")?;
        let count = words.iter().position(|word| word.kind != Kind::Name)?;
        if count == 0 || words[count].text != b")" {
            return None;
        }
        let words: Vec<_> = words[..count].iter().map(|word| String::from_utf8_lossy(word.text)).collect();
        let name = match words.iter().filter(|word| *word != "int").map(AsRef::as_ref).collect::<Vec<_>>()[..] {
            ["unsigned", ref rest @ ..] => IntType::unsigned(rank(rest)?).into(),
            ["signed", ref rest @ ..] => IntType::signed(rank(rest)?).into(),
            ref rest @ ([] | ["short" | "long", ..]) => IntType::signed(rank(rest)?).into(),
            [name] => TypeName::of_typedef(&self.declared(name).filter(|symbol| symbol.kind == SymbolKind::Typedef)?),
            _ => return None,
        };
        Some((name, count + 2))
    }
}

fn rank(words: &[&str]) -> Option<Rank> {
    match words {
        ["char"] => Some(Rank::Char),
        ["short"] => Some(Rank::Short),
        [] => Some(Rank::Int),
        ["long"] => Some(Rank::Long),
        ["long", "long"] => Some(Rank::LongLong),
        _ => None,
    }
}
