//! From a pragma's text to its clauses, or to an error that says how to mend it.

use super::arguments::{Call, Value};
use super::lexer::{self, Scope, Token};
use super::{Clause, Defines, grammar, table};
use crate::diagnostics::{Code, Diagnostic, Skip, closest};
use crate::source::Span;
use crate::syntax::{Pragma, Unit};
use itertools::Itertools;
use lalrpop_util::ParseError;

/// The clauses of one of our pragmas, left to right.
pub fn parse(pragma: &Pragma, unit: &Unit, defines: &Defines) -> Result<Vec<Clause>, Skip> {
    // The escapes of a `_Pragma` string keep its text from standing in the input as it is.
    let start = memchr::memmem::rfind(&unit.source().bytes()[pragma.span.range()], &pragma.text);
    let start = start.filter(|_| !pragma.span.is_none()).map(|start| pragma.span.start + start as u32);
    let place =
        |part: Span| start.map_or(pragma.span, |start| Span { start: start + part.start, end: start + part.end });
    let scope = Scope { unit, defines, offset: pragma.span.start, symbols: pragma.symbols.clone() };
    clauses(lexer::tokens(&pragma.text, place, scope)?, pragma.span)
}

/// The clauses of `--apply`, which have no place in the input.
pub fn parse_option(text: &str, unit: &Unit, defines: &Defines) -> Result<Vec<Clause>, Skip> {
    let scope = Scope { unit, defines, offset: unit.source().bytes().len() as u32, symbols: Vec::new() };
    let parsed = lexer::tokens(text.as_bytes(), |_| Span::NONE, scope).and_then(|tokens| clauses(tokens, Span::NONE));
    parsed.map_err(|error| error.note(format!("in `--apply '{text}'`")))
}

fn clauses(tokens: Vec<(Token, Span)>, line: Span) -> Result<Vec<Clause>, Skip> {
    if tokens.is_empty() {
        return Err(Diagnostic::new(Code::MalformedPragma, "the pragma has no clause")
            .label(line, "")
            .help("add one, such as `unroll(4)` or `auto`; `hlo-pp explain` lists them"));
    }
    let located = tokens.into_iter().map(|(token, span)| (span.start as usize, token, span.end as usize));
    let calls = grammar::LineParser::new().parse(located).map_err(|error| syntax_error(error, line))?;
    calls.iter().map(read).flatten_ok().collect()
}

fn read(call: &Call) -> Result<Vec<Clause>, Skip> {
    let entry = table::find(&call.name.name).ok_or_else(|| unknown_clause(call))?;
    if let Some(hole) = call.arguments.iter().find(|argument| matches!(argument.value, Value::Hole)) {
        return Err(unchosen(format!("`{}` has a `?` in place of a size", call.name), hole.span));
    }
    let kinds = (entry.read)(call).map_err(|error| match error.helps.is_empty() {
        true => error.help(format!("write it as one of {}", entry.forms())),
        false => error,
    })?;
    Ok(kinds.into_iter().map(|kind| Clause { name: call.name.name.clone(), span: call.span, kind }).collect())
}

fn unchosen(message: String, span: Span) -> Skip {
    Diagnostic::new(Code::BadSize, message)
        .label(span, "still to be chosen")
        .help("write your choice, or let `hlo-pp tune FILE --build CMD --run CMD --write` measure the best one")
}

fn unknown_clause(call: &Call) -> Skip {
    let error = Diagnostic::new(Code::UnknownClause, format!("unknown clause `{}`", call.name));
    let error = error.label(call.name.span, "not a clause");
    let Some(name) = closest(&call.name.name, table::names()) else {
        return error.help("`hlo-pp explain` lists the clauses");
    };
    let error = error.help(format!("did you mean `{name}`?"));
    let mends = table::find(name).is_some_and(|entry| (entry.read)(call).is_ok());
    if mends { error.fix(call.name.span, name) } else { error }
}

fn syntax_error(error: ParseError<usize, Token, std::convert::Infallible>, line: Span) -> Skip {
    let (ParseError::UnrecognizedToken { token: (start, token, end), .. }
    | ParseError::ExtraToken { token: (start, token, end) }) = &error
    else {
        return Diagnostic::new(Code::MalformedPragma, "the pragma ends in the middle of a clause").label(line, "");
    };
    let expects = |terminal: &str| matches!(&error, ParseError::UnrecognizedToken { expected, .. } if expected.contains(&format!("\"{terminal}\"")));
    let found = match token {
        Token::Word(word) => format!("`{word}`"),
        Token::Operand(operand) => format!("`{operand}`"),
        Token::Cast(_) => "cast".into(),
        Token::Text(_) => "string".into(),
        Token::Punctuator(punctuator) => format!("`{punctuator}`"),
    };
    let (label, help) = match token {
        Token::Punctuator("?") => return unchosen("the pragma has a `?`".into(), Span::new(*start, *end)),
        _ if expects("operand") => ("expected a value", "arguments are parted by single commas: `tile(i: 32, j: 64)`"),
        _ if expects("word") => ("expected a name", "arguments go in parentheses after the clause's name: `unroll(4)`"),
        Token::Punctuator("(") | Token::Cast(_) => (
            "expected an operator, `,` or `)`",
            "an argument can't use `sizeof` or call a function or a macro; an enumerator can hold such a constant",
        ),
        _ => ("expected an operator, `,` or `)`", "arguments are parted by commas: `tile(i: 32, j: 64)`"),
    };
    Diagnostic::new(Code::MalformedPragma, format!("unexpected {found}"))
        .label(Span::new(*start, *end), label)
        .help(help)
}
