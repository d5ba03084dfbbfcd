//! A clause as written, and the ways in which the table reads its arguments.

use super::{Named, On};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::constant::int_value;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Node, SymbolKind};
use itertools::Itertools;

/// The largest size that is only a number in the output.
pub const MAX_SIZE: u32 = i32::MAX as u32;
/// The largest size that makes as many copies of some code.
pub const MAX_COPIES: u32 = 4096;

/// `name(arguments)`
pub struct Call {
    pub name: Named,
    pub span: Span,
    pub arguments: Vec<Argument>,
}

/// `label: value`
pub struct Argument {
    pub label: Option<Expr>,
    pub value: Value,
    /// Of the value.
    pub span: Span,
}

pub enum Value {
    Expr(Expr),
    Text(String),
    Matrix(Vec<Vec<Expr>>),
    /// `?` or `?{a, b}`, which `hlo-pp tune` fills in.
    Hole,
}

impl Call {
    pub fn malformed(&self, span: Span, message: impl AsRef<str>, label: &str) -> Skip {
        Diagnostic::new(Code::MalformedPragma, format!("`{}` {}", self.name.name, message.as_ref())).label(span, label)
    }

    pub fn at_most(&self, count: usize) -> Result<&[Argument], Skip> {
        let Some(extra) = self.arguments.get(count) else { return Ok(&self.arguments) };
        let message = match count {
            0 => "takes no arguments".to_string(),
            1 => "takes one argument".to_string(),
            _ => format!("takes at most {count} arguments"),
        };
        Err(self.malformed(extra.span, message, "unexpected"))
    }

    /// Only the first argument may name a loop.
    pub fn exactly<const N: usize>(&self, what: &str) -> Result<(On, &[Argument; N]), Skip> {
        let arguments: &[Argument; N] = (self.at_most(N)?.try_into())
            .map_err(|_| self.malformed(self.span, format!("needs {what}"), "an argument is missing"))?;
        arguments[1..].iter().try_for_each(|argument| self.unlabelled(argument).map(drop))?;
        Ok((self.label(&arguments[0])?, arguments))
    }

    pub fn unlabelled<'a>(&self, argument: &'a Argument) -> Result<&'a Argument, Skip> {
        match &argument.label {
            Some(label) => Err(self.malformed(label.span, "takes no `name:` here", "unexpected")),
            None => Ok(argument),
        }
    }

    pub fn label(&self, argument: &Argument) -> Result<On, Skip> {
        let named = |label: &Expr| {
            name_of(label).ok_or_else(|| self.malformed(label.span, "needs a loop's name before `:`", "not a name"))
        };
        argument.label.as_ref().map(named).transpose()
    }

    pub fn expr<'a>(&self, argument: &'a Argument) -> Result<&'a Expr, Skip> {
        match &argument.value {
            Value::Expr(expr) => Ok(expr),
            _ => Err(self.malformed(argument.span, "needs an expression here", "not an expression")),
        }
    }

    /// The one argument of `split(j: j < 5)` and its kin.
    pub fn loop_and_expr(&self, what: &str) -> Result<(On, Expr), Skip> {
        let (on, [argument]) = self.exactly(what)?;
        Ok((on, self.expr(argument)?.clone()))
    }

    pub fn name(&self, argument: &Argument) -> Result<Named, Skip> {
        name_of(self.expr(argument)?).ok_or_else(|| self.malformed(argument.span, "needs a name here", "not a name"))
    }

    /// A list of distinct names.
    pub fn names(&self) -> Result<Vec<Named>, Skip> {
        let names: Vec<_> = self.arguments.iter().map(|each| self.name(self.unlabelled(each)?)).try_collect()?;
        self.distinct(&names)?;
        Ok(names)
    }

    pub fn some_names(&self, what: &str) -> Result<Vec<Named>, Skip> {
        if self.arguments.is_empty() {
            return Err(self.malformed(self.span, format!("needs {what}"), "an argument is missing"));
        }
        self.names()
    }

    pub fn optional_name(&self) -> Result<Option<Named>, Skip> {
        self.at_most(1)?;
        Ok(self.names()?.pop())
    }

    pub fn distinct<'a>(&self, names: impl IntoIterator<Item = &'a Named>) -> Result<(), Skip> {
        match names.into_iter().duplicates_by(|named| named.name.clone()).next() {
            Some(again) => Err(self.malformed(again.span, format!("names `{}` twice", again.name), "again here")),
            None => Ok(()),
        }
    }

    /// An array goes by the expression that reaches it: `a` or `image->pixels`.
    pub fn array(&self, expr: &Expr) -> Result<Named, Skip> {
        let is_member = matches!(expr.kind, ExprKind::Member { .. });
        name_of(expr)
            .or_else(|| is_member.then(|| Named { name: expr.to_string().into(), span: expr.span }))
            .ok_or_else(|| self.malformed(expr.span, "needs an array's name here", "not a name"))
    }

    pub fn arrays(&self) -> Result<Vec<Named>, Skip> {
        self.arguments.iter().map(|each| self.array(self.expr(self.unlabelled(each)?)?)).collect()
    }

    /// `A` or `A: k`
    pub fn array_and_loop(&self, argument: &Argument) -> Result<(Named, On), Skip> {
        Ok(match &argument.label {
            Some(array) => (self.array(array)?, Some(self.name(argument)?)),
            None => (self.array(self.expr(argument)?)?, None),
        })
    }

    /// Each named loop, or else the default one.
    pub fn loops(&self) -> Result<Vec<On>, Skip> {
        let names = self.names()?;
        Ok(if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() })
    }

    /// `4`, `j` or `j: 4`. A bare name that isn't a constant is a loop's.
    pub fn loop_and_size<'a>(&self, argument: &'a Argument) -> Result<(On, Option<&'a Argument>), Skip> {
        Ok(match argument.bare_name() {
            Some(name) if argument.label.is_none() && !argument.is_full() => (Some(name), None),
            _ => (self.label(argument)?, Some(argument)),
        })
    }

    /// One entry per loop, for `unroll`, `unroll(4)`, `unroll(j)` and `unroll(i: 2, j: 4)`.
    pub fn sized_loops(&self) -> Result<Vec<(On, Option<&Argument>)>, Skip> {
        let entries: Vec<_> = self.arguments.iter().map(|each| self.loop_and_size(each)).try_collect()?;
        match &entries[..] {
            [] => Ok(vec![(None, None)]),
            [_] => Ok(entries),
            [(Some(named), None), (None, Some(size))] => {
                let Value::Expr(size) = &size.value else { return Err(self.malformed(size.span, "needs a size", "")) };
                Err(self
                    .malformed(self.span, "needs `:` between a loop and its size", "")
                    .fix(self.span, format!("{}({named}: {size})", self.name)))
            }
            _ => match entries.iter().find_map(|(on, size)| size.filter(|_| on.is_none())) {
                Some(size) => {
                    Err(self.malformed(size.span, "needs a loop's name for each of several sizes", "no name"))
                }
                None => Ok(entries),
            },
        }
    }

    pub fn integer(&self, expr: &Expr) -> Result<i128, Skip> {
        int_value(expr).ok_or_else(|| not_constant(&self.name, expr))
    }

    pub fn size(&self, argument: &Argument, least: u32, most: u32) -> Result<u32, Skip> {
        let value = self.integer(self.expr(argument)?)?;
        u32::try_from(value).ok().filter(|size| (least..=most).contains(size)).ok_or_else(|| {
            let problem = if value < least.into() { "too small" } else { "too large" };
            Diagnostic::new(Code::BadSize, format!("{value} is {problem} a size for `{}`", self.name.name))
                .label(argument.span, format!("must be from {least} to {most}"))
        })
    }

    /// Like [`Call::sized_loops`], with the sizes evaluated.
    pub fn sizes(&self, least: u32, most: u32) -> Result<Vec<(On, Option<u32>)>, Skip> {
        let evaluate = |size: Option<&Argument>| size.map(|size| self.size(size, least, most)).transpose();
        self.sized_loops()?.into_iter().map(|(on, size)| Ok((on, evaluate(size)?))).collect()
    }
}

impl Argument {
    /// The value, if it is one identifier and no enumerator.
    pub fn bare_name(&self) -> Option<Named> {
        let Value::Expr(expr) = &self.value else { return None };
        name_of(expr).filter(|_| !matches!(expr.as_symbol().map(|symbol| symbol.kind), Some(SymbolKind::Enumerator(_))))
    }

    pub fn is_full(&self) -> bool {
        self.bare_name().is_some_and(|named| &*named.name == "full")
    }
}

fn name_of(expr: &Expr) -> Option<Named> {
    expr.as_symbol().map(|symbol| Named { name: symbol.name.clone(), span: expr.span })
}

/// The way on for a name that may be a macro which the preprocessor has left in a pragma.
pub fn macro_help(name: &str) -> String {
    format!(
        "compilers don't expand macros in this pragma: if `{name}` is one, build with `hlo-pp cc`, \
         preprocess with `cc -E -dD`, or pass `-D {name}=VALUE` to hlo-pp"
    )
}

pub fn not_constant(clause: &Named, expr: &Expr) -> Skip {
    let error = Diagnostic::new(Code::BadSize, format!("`{}` needs an integer constant, not `{expr}`", clause.name));
    let culprit = Node::Expr(expr).find(|node| match node {
        Node::Expr(part) => {
            part.as_symbol().filter(|_| int_value(part).is_none()).map(|symbol| (part.span, symbol.clone()))
        }
        _ => None,
    });
    match culprit {
        Some((span, symbol)) if symbol.kind == SymbolKind::Undeclared => {
            error.label(span, format!("`{}` has no known value", symbol.name)).help(macro_help(&symbol.name))
        }
        Some((span, symbol)) => error
            .label(span, format!("the value of `{}` isn't known when compiling", symbol.name))
            .help("use a literal, an enumerator or a macro"),
        None => error.label(expr.span, "has no integer value that is the same on every target"),
    }
}
