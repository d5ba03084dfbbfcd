//! `to_nac_types`, `from_nac_types`: C's arithmetic types to and from the names of `nac_types.h`.
//! ```c
//! #pragma hlo to_nac_types
//! { unsigned char a; long b; }
//! ```
//! becomes
//! ```c
//! { typedef unsigned char u8; u8 a; long b; }
//! ```
//! A name is used only for the very type that it stands for, never for another of the same width.

use super::signature::group_length;
use crate::diagnostics::Skip;
use crate::pragma::RestructureClause;
use crate::rewrite::tally::Tally;
use crate::sema::{Context, flow};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexSet;

const NAMES: [&str; 10] = ["u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64", "f32", "f64"];
const TYPE_WORDS: &str = "signed __signed __signed__ unsigned char short int long float double _Complex __complex __complex__ __int128 _BitInt";
/// What may stand between the words of one type.
const OTHER_WORDS: &str = "const __const __const__ volatile __volatile __volatile__ _Atomic static extern register auto \
    typedef inline __inline __inline__ _Noreturn _Thread_local __thread";
const GROUP_WORDS: &str = "__attribute__ __attribute _Alignas";

pub struct NacTypes<'a> {
    to_names: bool,
    cx: &'a Context<'a>,
    /// What the enclosing function declares under one of the names.
    locals: IndexSet<Symbol>,
    added: &'a [Symbol],
    missing: Vec<Symbol>,
    tally: Tally,
}

fn word_in<'p>(piece: &'p Piece, list: &str) -> Option<&'p str> {
    let Piece::Token(token) = piece else { return None };
    str::from_utf8(token).ok().filter(|word| list.split_whitespace().any(|listed| listed == *word))
}

/// The type that these words name, in any order.
fn named_by(words: &[&str]) -> Option<Type> {
    let count = |word: &str| words.iter().filter(|own| own.trim_matches('_') == word).count();
    let known = ["signed", "unsigned", "char", "short", "int", "long", "float", "double"];
    let rank = match (count("char"), count("short"), count("long")) {
        _ if known.map(count).iter().sum::<usize>() < words.len() => return None,
        _ if count("float") > 0 => return Some(FloatType::Float.into()),
        (.., longs) if count("double") > 0 => {
            return Some(if longs > 0 { FloatType::LongDouble } else { FloatType::Double }.into());
        }
        (1, ..) if words.len() == 1 => return Some(IntType { rank: Rank::Char, sign: Sign::Plain }.into()),
        (1, ..) => Rank::Char,
        (_, 1, _) => Rank::Short,
        (.., 0) => Rank::Int,
        (.., 1) => Rank::Long,
        _ => Rank::LongLong,
    };
    Some(if count("unsigned") > 0 { IntType::unsigned(rank) } else { IntType::signed(rank) }.into())
}

/// The type that `nac_types.h` gives this name.
fn usual_type(name: &str) -> Type {
    let signed = match &name[1..] {
        "32" if name == "f32" => return FloatType::Float.into(),
        "64" if name == "f64" => return FloatType::Double.into(),
        "64" => IntType::signed(Rank::LongLong),
        bits => IntType::with_bits(bits.parse().expect("a name ends in its width")),
    };
    if name.starts_with('u') { signed.to_unsigned() } else { signed }.into()
}

impl<'a> NacTypes<'a> {
    /// `added` are the typedefs that earlier clauses have put at file scope.
    pub fn new(clause: &RestructureClause, added: &'a [Symbol], cx: &'a Context<'a>) -> Self {
        let to_names = matches!(clause, RestructureClause::ToNacTypes);
        let mut locals = flow::declared_in(&cx.function.body);
        locals.extend(cx.function.parameters.iter().cloned());
        locals.retain(|local| NAMES.contains(&&*local.name));
        NacTypes { to_names, cx, added, locals, missing: Vec::new(), tally: Tally::default() }
    }

    /// The typedefs that what has been respelt needs, and the input lacks.
    pub fn typedefs(&self) -> Vec<Stmt> {
        let define = |typedef: &Symbol| {
            let specifiers =
                Verbatim::words("typedef").then_all(&TypeName::of(&typedef.ty).expect("it is arithmetic").text);
            c::declaration(specifiers, typedef, &Verbatim::default(), None)
        };
        self.missing.iter().map(define).collect()
    }

    pub fn finish(self) -> Result<(), Skip> {
        let wanted = if self.to_names {
            "arithmetic type spelt with C's keywords"
        } else {
            "use of a type name from `u8` to `f64`"
        };
        self.tally.finish(wanted, self.cx)
    }

    pub fn respell_in(&mut self, stmt: &mut Stmt) {
        stmt.edit(&mut |stmt| {
            let span = stmt.span;
            match &mut stmt.kind {
                StmtKind::Kept(_) => return false,
                // The typedefs that give the names their meaning stay as they are.
                StmtKind::Declaration(own) if own.declared().any(is_nac_typedef) => return false,
                StmtKind::Declaration(Declaration { specifiers, declarators }) => {
                    self.respell(specifiers, span);
                    declarators.iter_mut().for_each(|declarator| self.respell(&mut declarator.text, span));
                }
                StmtKind::Function(function) => self.respell(&mut function.head, span),
                _ => {}
            }
            stmt.map_own_exprs(&mut |expr| self.respelt(expr));
            true
        });
    }

    fn respelt(&mut self, expr: &Expr) -> Expr {
        if matches!(expr.kind, ExprKind::Statements(_)) {
            return expr.clone();
        }
        let mut kind = expr.map_children(&mut |child| self.respelt(child)).kind.clone();
        if let ExprKind::Cast(TypeName { text, .. }, _)
        | ExprKind::CompoundLiteral(TypeName { text, .. }, _)
        | ExprKind::Query(text)
        | ExprKind::Special(text) = &mut kind
        {
            self.respell(text, expr.span);
        }
        Expr::typed(kind, expr.ty.clone(), expr.span)
    }

    fn respell(&mut self, text: &mut Verbatim, span: Span) {
        *text = if self.to_names { self.with_names(&text.0, span) } else { self.with_keywords(&text.0, span) };
    }

    fn with_keywords(&mut self, pieces: &[Piece], span: Span) -> Verbatim {
        let mut text = Verbatim::default();
        for piece in pieces {
            let keywords = match piece {
                Piece::Name(typedef) if is_nac_typedef(typedef) => {
                    let name = TypeName::of(&typedef.ty)
                        .filter(|name| name.ty.is_arithmetic() && name.ty == name.ty.unqualified());
                    self.tally.record(
                        span,
                        name.ok_or_else(|| format!("`{}` isn't a plain arithmetic type here", typedef.name)),
                    )
                }
                _ => None,
            };
            text.0.extend(keywords.map_or(vec![piece.clone()], |name| name.text.0));
        }
        text
    }

    fn with_names(&mut self, mut pieces: &[Piece], span: Span) -> Verbatim {
        let mut text = Verbatim::default();
        while let Some(first) = pieces.first() {
            if word_in(first, TYPE_WORDS).is_none() {
                let length = if word_in(first, GROUP_WORDS).is_some() { 1 + group_length(&pieces[1..]) } else { 1 };
                text.0.extend_from_slice(&pieces[..length]);
                pieces = &pieces[length..];
                continue;
            }
            let (mut words, mut others, mut length) = (Vec::new(), Vec::new(), 0);
            while let Some(piece) = pieces.get(length) {
                let group = word_in(piece, GROUP_WORDS).map(|_| group_length(&pieces[length + 1..]));
                match word_in(piece, TYPE_WORDS) {
                    Some(word) => words.push(word),
                    None if group.is_none() && word_in(piece, OTHER_WORDS).is_none() => break,
                    None => others.extend_from_slice(&pieces[length..=length + group.unwrap_or(0)]),
                }
                length += 1 + group.unwrap_or(0);
            }
            let typedef = self.name_for(&words);
            match self.tally.record(span, typedef) {
                Some(typedef) => text.0.extend([Piece::Name(typedef)].into_iter().chain(others)),
                None => text.0.extend_from_slice(&pieces[..length]),
            }
            pieces = &pieces[length..];
        }
        text
    }

    /// The input's own typedef for this type if it has one in scope, or else a new one.
    fn name_for(&mut self, words: &[&str]) -> Result<Symbol, String> {
        let spelling = words.join(" ");
        let nameless = || format!("no name from `u8` to `f64` stands for exactly `{spelling}`");
        let ty = named_by(words).ok_or_else(nameless)?;
        let declared = |name: &str| {
            self.locals.iter().find(|local| *local.name == *name).cloned().or_else(|| self.cx.unit.lookup(name))
        };
        let fits = |own: &Symbol| own.kind == SymbolKind::Typedef && own.ty == ty;
        let name =
            NAMES.into_iter().find(|name| declared(name).map_or_else(|| usual_type(name) == ty, |own| fits(&own)));
        let taken = || {
            NAMES
                .into_iter()
                .find(|name| usual_type(name) == ty)
                .map(|name| format!("`{name}` already means something else"))
        };
        let name = name.ok_or_else(|| taken().unwrap_or_else(nameless))?;
        if self.locals.iter().any(|local| *local.name == *name && !fits(local)) {
            return Err(format!("`{name}` already means something else"));
        }
        let earlier = self.cx.unit.lookup(name).filter(|own| fits(own) && own.span.start < self.cx.function.span.start);
        Ok(earlier
            .or_else(|| self.added.iter().chain(&self.missing).find(|typedef| *typedef.name == *name).cloned())
            .unwrap_or_else(|| {
                self.missing.push(Symbol::fresh(name, ty.clone(), SymbolKind::Typedef));
                self.missing[self.missing.len() - 1].clone()
            }))
    }
}

fn is_nac_typedef(symbol: &Symbol) -> bool {
    symbol.kind == SymbolKind::Typedef && NAMES.contains(&&*symbol.name)
}
