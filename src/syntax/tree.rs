//! The C tree. Every name is resolved and every expression typed; implicit conversions and parentheses have no node.

use super::{Name, Symbol, Type};
use crate::source::Span;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

/// Immutable and cheap to clone. Two expressions are equal if they are the same code, wherever they stand.
#[derive(Clone, Debug)]
pub struct Expr(pub(super) Rc<ExprData>);

#[derive(Debug)]
pub struct ExprData {
    pub kind: ExprKind,
    /// As an lvalue: with qualifiers, and before arrays decay.
    pub ty: Type,
    pub span: Span,
    /// The height of this tree, which the parser limits so that walks can recurse.
    pub depth: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    Literal(Literal),
    Name(Symbol),
    Unary(UnaryOp, Expr),
    /// `++` (`op` is `Add`) or `--` (`Sub`).
    Step {
        op: BinaryOp,
        postfix: bool,
        target: Expr,
    },
    Binary(BinaryOp, Expr, Expr),
    /// `=`, or a compound assignment with its operator.
    Assign(Option<BinaryOp>, Expr, Expr),
    /// The middle operand is absent in GNU's `a ?: b`.
    Conditional(Expr, Option<Expr>, Expr),
    Cast(TypeName, Expr),
    Call(Expr, Vec<Expr>),
    Index(Expr, Expr),
    Member {
        base: Expr,
        field: Name,
        arrow: bool,
    },
    /// `({ ... })`, holding a block.
    Statements(Box<Stmt>),
    CompoundLiteral(TypeName, Box<Initializer>),
    /// `sizeof`, `_Alignof`, `offsetof`, `&&label` and their kin, which evaluate nothing but the sizes of VLAs.
    Query(Verbatim),
    /// `_Generic`, `va_arg` and other builtins that take a type. It may evaluate or assign any expression in it.
    Special(Verbatim),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// As written; adjacent strings are joined by a space.
    pub text: Rc<[u8]>,
    /// For an integer or character constant whose value doesn't depend on the target.
    pub value: Option<i128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Plus,
    Not,
    BitNot,
    Deref,
    AddressOf,
    Real,
    Imag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    Lt,
    Gt,
    Le,
    Ge,
    Eq,
    Ne,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

/// Tokens that are printed back as they came, attributes included, with holes for what a rewrite may change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Verbatim(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Token(Rc<[u8]>),
    /// A typedef name, a label, an enumerator being declared, or a declarator's name.
    Name(Symbol),
    /// An array size, a `typeof` or `sizeof` operand, an `asm` operand...
    Expr(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeName {
    pub ty: Type,
    pub text: Verbatim,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    Expr(Expr),
    List(Vec<(Vec<Designator>, Initializer)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Designator {
    Field(Name),
    /// `[first]` or `[first ... last]`.
    Index(Expr, Option<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    /// All of a `_Static_assert` or `__label__` declaration but its semicolon.
    pub specifiers: Verbatim,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declarator {
    pub symbol: Symbol,
    /// Holds `symbol` as a [`Piece::Name`].
    pub text: Verbatim,
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Without its pragmas.
    pub span: Span,
    /// The pragma lines above it, top first.
    pub pragmas: Vec<Pragma>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StmtKind {
    /// `;`
    Empty,
    /// No code: carries the pragmas that end a block.
    Nothing,
    Expr(Expr),
    Declaration(Declaration),
    Block(Vec<Stmt>),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    Switch(Expr, Box<Stmt>),
    Loop(Box<Loop>),
    /// A label before a declaration or a closing brace labels an `Empty`.
    Labelled(Label, Box<Stmt>),
    Goto(Symbol),
    ComputedGoto(Expr),
    Break,
    Continue,
    Return(Option<Expr>),
    /// `asm`, or an attribute statement such as `__attribute__((fallthrough))`, without its semicolon.
    Verbatim(Verbatim),
    /// A nested function.
    Function(Box<Function>),
    /// A fallback or a general copy: it runs like any statement, but later clauses leave it alone.
    Kept(Box<Stmt>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Named(Symbol),
    /// `case first:` or `case first ... last:`.
    Case(Expr, Option<Expr>),
    Default,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub form: LoopForm,
    /// An expression statement or a declaration.
    pub init: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
    pub naming: Naming,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopForm {
    For,
    While,
    DoWhile,
}

/// What clauses call a loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Naming {
    /// As the user wrote it: by its iterator.
    Iterator,
    /// As a clause made it.
    Given(Vec<Name>),
    /// A remainder, a copy loop or a loop over lanes, which no clause acts on.
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pragma {
    /// What follows `#pragma`, or `#pragma hlo` in ours; or a statement's `musttail` or OpenMP attribute.
    pub text: Rc<[u8]>,
    /// The whole line without its newline, or the `_Pragma(...)` tokens.
    pub span: Span,
    pub ours: bool,
    /// What the names in it mean at that place, for those that are declared.
    pub symbols: Vec<Symbol>,
}

impl fmt::Display for Pragma {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tool = if self.ours { "hlo " } else { "" };
        write!(out, "#pragma {tool}{}", String::from_utf8_lossy(&self.text).trim())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub symbol: Symbol,
    /// Everything before the body's brace.
    pub head: Verbatim,
    pub parameters: Vec<Symbol>,
    /// Whether calls convert their arguments: it has a prototype with no `...`.
    pub prototyped: bool,
    pub body: Stmt,
    pub span: Span,
}

impl Deref for Expr {
    type Target = ExprData;
    fn deref(&self) -> &ExprData {
        &self.0
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.kind == other.kind
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

impl Expr {
    pub fn as_symbol(&self) -> Option<&Symbol> {
        if let ExprKind::Name(symbol) = &self.kind { Some(symbol) } else { None }
    }

    /// Whether it calls a builtin that looks at how its arguments are written, and may not evaluate them.
    pub fn inspects_arguments(&self) -> bool {
        let ExprKind::Call(callee, _) = &self.kind else { return false };
        let inspectors =
            ["constant_p", "object_size", "dynamic_object_size", "classify_type", "assume", "tgmath", "va_start"];
        let builtin = callee.as_symbol().and_then(|symbol| symbol.name.strip_prefix("__builtin_"));
        builtin.is_some_and(|name| inspectors.contains(&name))
    }

    /// The operands of a chain of `,`, `&&` or `||`.
    pub fn chain(&self, op: BinaryOp) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Binary(own, left, right) if *own == op => [left.chain(op), right.chain(op)].concat(),
            _ => vec![self],
        }
    }
}

impl Stmt {
    pub fn as_loop(&self) -> Option<&Loop> {
        if let StmtKind::Loop(looped) = &self.kind { Some(looped) } else { None }
    }

    /// A block's statements, or this one alone.
    pub fn items(&self) -> &[Stmt] {
        match &self.kind {
            StmtKind::Block(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// An empty statement, or pragmas alone.
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, StmtKind::Nothing | StmtKind::Empty)
    }

    pub fn at(self, span: Span) -> Stmt {
        Stmt { span, ..self }
    }
}

impl From<StmtKind> for Stmt {
    fn from(kind: StmtKind) -> Stmt {
        Stmt { kind, span: Span::NONE, pragmas: Vec::new() }
    }
}

/// The smallest span that holds all of the statements.
pub fn span_of(items: &[Stmt]) -> Span {
    items.iter().fold(Span::NONE, |span, item| span.to(item.span))
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Lt | Gt | Le | Ge | Eq | Ne)
    }

    /// The comparison that gives the same answer with its operands swapped.
    pub fn mirrored(self) -> BinaryOp {
        use BinaryOp::*;
        match self {
            Lt => Gt,
            Gt => Lt,
            Le => Ge,
            Ge => Le,
            other => other,
        }
    }
}

impl Piece {
    pub fn token(text: &str) -> Piece {
        Piece::Token(text.as_bytes().into())
    }
}

impl Verbatim {
    /// Tokens from space-separated text.
    pub fn words(text: &str) -> Verbatim {
        Verbatim(text.split_whitespace().map(Piece::token).collect())
    }

    pub fn then(mut self, text: &str) -> Verbatim {
        self.0.extend(Verbatim::words(text).0);
        self
    }

    pub fn then_expr(mut self, expr: Expr) -> Verbatim {
        self.0.push(Piece::Expr(expr));
        self
    }

    pub fn then_name(mut self, symbol: &Symbol) -> Verbatim {
        self.0.push(Piece::Name(symbol.clone()));
        self
    }

    pub fn then_all(mut self, more: &Verbatim) -> Verbatim {
        self.0.extend(more.0.iter().cloned());
        self
    }

    /// Whether it is an `_Alignof`, whose answer for a variable depends on more than the variable's type.
    pub fn asks_alignment(&self) -> bool {
        ["_Alignof", "__alignof__", "__alignof", "alignof"].iter().any(|word| self.has_token(word))
    }

    pub fn has_token(&self, text: &str) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Token(token) if **token == *text.as_bytes()))
    }
}

impl Pragma {
    pub fn generated(text: &str) -> Pragma {
        Pragma { text: text.as_bytes().into(), span: Span::NONE, ours: false, symbols: Vec::new() }
    }
}

/// The item that gives a `({ })` its value: the last, empty statements and pragmas aside.
pub fn value_of(items: &[Stmt]) -> Option<(usize, &Expr)> {
    let at = items.iter().rposition(|item| !item.is_blank())?;
    if let StmtKind::Expr(value) = &items[at].kind { Some((at, value)) } else { None }
}
