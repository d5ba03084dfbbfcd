//! Prints expressions and verbatim text, with the parentheses that C needs and those that `-Wparentheses` wants.

use super::{Origin, Printer};
use crate::source::directive::is_word_byte;
use crate::syntax::*;

/// A `({ })` with more statements than this is printed on several lines.
const SHORT_BLOCK: usize = 6;

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Comma,
    Assignment,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Cast,
    Unary,
    Postfix,
}

fn level_of(expr: &Expr) -> Level {
    match &expr.kind {
        ExprKind::Binary(op, ..) => op.syntax().1,
        ExprKind::Assign(..) => Level::Assignment,
        ExprKind::Conditional(..) => Level::Conditional,
        ExprKind::Cast(..) => Level::Cast,
        ExprKind::Literal(literal) if literal.text.starts_with(b"-") => Level::Unary,
        ExprKind::Unary(..) | ExprKind::Step { postfix: false, .. } | ExprKind::Query(_) => Level::Unary,
        _ => Level::Postfix,
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        self.syntax().0
    }

    fn syntax(self) -> (&'static str, Level) {
        use BinaryOp::*;
        match self {
            Mul => ("*", Level::Product),
            Div => ("/", Level::Product),
            Rem => ("%", Level::Product),
            Add => ("+", Level::Sum),
            Sub => ("-", Level::Sum),
            Shl => ("<<", Level::Shift),
            Shr => (">>", Level::Shift),
            Lt => ("<", Level::Order),
            Gt => (">", Level::Order),
            Le => ("<=", Level::Order),
            Ge => (">=", Level::Order),
            Eq => ("==", Level::Equality),
            Ne => ("!=", Level::Equality),
            BitAnd => ("&", Level::BitAnd),
            BitXor => ("^", Level::BitXor),
            BitOr => ("|", Level::BitOr),
            And => ("&&", Level::And),
            Or => ("||", Level::Or),
            Comma => (",", Level::Comma),
        }
    }
}

/// Whether compilers warn that an operand is easily misread under an operator of this level.
fn is_misleading(operand: &Expr, under: Level) -> bool {
    let level = level_of(operand);
    let is_binary = matches!(operand.kind, ExprKind::Binary(..));
    let is_negation = matches!(operand.kind, ExprKind::Unary(UnaryOp::Not, _));
    match under {
        Level::Or => level == Level::And,
        Level::BitOr | Level::BitXor | Level::BitAnd => is_negation || (is_binary && level != under),
        Level::Equality | Level::Order => is_negation || matches!(level, Level::Equality | Level::Order),
        Level::Shift => level == Level::Sum,
        Level::Conditional => is_binary && !matches!(level, Level::Or | Level::And | Level::Equality | Level::Order),
        _ => false,
    }
}

impl Printer<'_> {
    pub(super) fn full_expr(&mut self, expr: &Expr) {
        self.operand(expr, Level::Comma);
    }

    pub(super) fn condition(&mut self, expr: &Expr) {
        self.parenthesized_if(matches!(expr.kind, ExprKind::Assign(..)), expr);
    }

    pub(super) fn operand(&mut self, expr: &Expr, at_least: Level) {
        self.parenthesized_if(level_of(expr) < at_least, expr);
    }

    fn parenthesized_if(&mut self, is_needed: bool, expr: &Expr) {
        self.write(if is_needed { "(" } else { "" });
        self.bare(expr);
        self.write(if is_needed { ")" } else { "" });
    }

    fn bare(&mut self, expr: &Expr) {
        if expr.span.is_none() {
            self.line.kept = None;
        }
        match &expr.kind {
            ExprKind::Literal(literal) => self.write(&literal.text),
            ExprKind::Name(symbol) => self.name(symbol),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Step { op, postfix: true, target } => {
                self.operand(target, Level::Postfix);
                self.write(op.symbol().repeat(2));
            }
            ExprKind::Step { op, postfix: false, target } => {
                self.write(op.symbol().repeat(2));
                self.operand(target, Level::Unary);
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::Assign(op, target, value) => {
                self.operand(target, Level::Unary);
                self.write([" ", op.map_or("", BinaryOp::symbol), "= "].concat());
                self.operand(value, Level::Assignment);
            }
            ExprKind::Conditional(test, then, otherwise) => self.conditional(test, then.as_ref(), otherwise),
            ExprKind::Cast(name, operand) => {
                self.type_name(name);
                self.operand(operand, Level::Cast);
            }
            ExprKind::Call(callee, arguments) => {
                self.operand(callee, Level::Postfix);
                self.write("(");
                self.list(arguments, |printer, argument| printer.operand(argument, Level::Assignment));
                self.write(")");
            }
            ExprKind::Index(base, index) => {
                self.operand(base, Level::Postfix);
                self.write("[");
                self.operand(index, Level::Assignment);
                self.write("]");
            }
            ExprKind::Member { base, field, arrow } => {
                // A dot would continue a number.
                self.parenthesized_if(
                    level_of(base) < Level::Postfix || matches!(base.kind, ExprKind::Literal(_)),
                    base,
                );
                self.write([if *arrow { "->" } else { "." }, field].concat());
            }
            ExprKind::Statements(block) => self.statement_expression(block),
            ExprKind::CompoundLiteral(name, initializer) => {
                self.type_name(name);
                self.initializer(initializer);
            }
            ExprKind::Query(text) | ExprKind::Special(text) => self.pieces(&text.0),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr) {
        self.write(match op {
            UnaryOp::Neg => "-",
            UnaryOp::Plus => "+",
            UnaryOp::Not => "!",
            UnaryOp::BitNot => "~",
            UnaryOp::Deref => "*",
            UnaryOp::AddressOf => "&",
            UnaryOp::Real => "__real__ ",
            UnaryOp::Imag => "__imag__ ",
        });
        // `- -x` must not read as `--x`.
        let may_merge = matches!(op, UnaryOp::Neg | UnaryOp::Plus | UnaryOp::AddressOf)
            && level_of(operand) == Level::Unary
            && !matches!(operand.kind, ExprKind::Unary(UnaryOp::Deref, _));
        self.parenthesized_if(may_merge || level_of(operand) < Level::Cast, operand);
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) {
        let (symbol, level) = op.syntax();
        self.parenthesized_if(level_of(left) < level || is_misleading(left, level), left);
        self.write(if op == BinaryOp::Comma { "" } else { " " });
        self.write(symbol);
        if level <= Level::And {
            self.space_or_break()
        } else {
            self.write(" ")
        }
        self.parenthesized_if(level_of(right) <= level || is_misleading(right, level), right);
    }

    fn conditional(&mut self, test: &Expr, then: Option<&Expr>, otherwise: &Expr) {
        self.parenthesized_if(level_of(test) < Level::Or || is_misleading(test, Level::Conditional), test);
        self.write(" ?");
        if let Some(then) = then {
            self.write(" ");
            self.operand(then, Level::Or);
            self.write(" ");
        }
        self.write(": ");
        self.operand(otherwise, Level::Conditional);
    }

    fn statement_expression(&mut self, block: &Stmt) {
        let mut count = 0;
        let is_long = Node::Stmt(block).any_stmt(|stmt| {
            count += 1;
            count > SHORT_BLOCK || !stmt.pragmas.is_empty()
        });
        let was_inline = self.is_inline;
        self.is_inline |= !is_long;
        self.write("(");
        self.braced(block.items());
        self.write(")");
        self.is_inline = was_inline;
        if self.line.origin == Origin::Punctuation {
            self.line.origin = Origin::Generated;
        }
    }

    fn list<T>(&mut self, items: &[T], print: impl Fn(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.write(",");
                self.space_or_break();
            }
            print(self, item);
        }
    }

    pub(super) fn initializer(&mut self, initializer: &Initializer) {
        match initializer {
            Initializer::Expr(value) => self.operand(value, Level::Assignment),
            Initializer::List(items) => {
                self.write("{");
                self.list(items, |printer, (designators, item)| {
                    designators.iter().for_each(|designator| printer.designator(designator));
                    printer.write(if designators.is_empty() { "" } else { " = " });
                    printer.initializer(item);
                });
                self.write("}");
            }
        }
    }

    fn designator(&mut self, designator: &Designator) {
        match designator {
            Designator::Field(field) => self.write([".", field].concat()),
            Designator::Index(first, last) => {
                self.write("[");
                self.range(first, last.as_ref());
                self.write("]");
            }
        }
    }

    pub(super) fn range(&mut self, first: &Expr, last: Option<&Expr>) {
        self.operand(first, Level::Conditional);
        if let Some(last) = last {
            self.write(" ... ");
            self.operand(last, Level::Conditional);
        }
    }

    fn type_name(&mut self, name: &TypeName) {
        self.write("(");
        self.pieces(&name.text.0);
        self.write(")");
    }

    pub(super) fn pieces(&mut self, pieces: &[Piece]) {
        for (at, piece) in pieces.iter().enumerate() {
            let previous = at.checked_sub(1).map(|previous| &pieces[previous]);
            if previous.is_some_and(|previous| is_spaced(previous, piece)) && !self.line.text.is_empty() {
                self.write(" ");
            }
            match piece {
                Piece::Token(pragma) if pragma.starts_with(b"#") => self.directive(pragma, Origin::Generated),
                Piece::Token(token) => self.write(token),
                Piece::Name(symbol) => self.name(symbol),
                Piece::Expr(expr) => {
                    let is_delimited = previous.is_none_or(|piece| is_one_of(piece, "( [ , : ="))
                        && pieces.get(at + 1).is_none_or(|piece| is_one_of(piece, ") ] } , ; __attribute__"));
                    self.operand(expr, if is_delimited { Level::Conditional } else { Level::Postfix });
                }
            }
        }
    }
}

fn is_one_of(piece: &Piece, tokens: &str) -> bool {
    matches!(piece, Piece::Token(token) if tokens.split(' ').any(|one| one.as_bytes() == &**token))
}

pub(super) fn is_spaced(left: &Piece, right: &Piece) -> bool {
    let is_operator_word = |word: &[u8]| {
        is_word_byte(word[0])
            && !is_one_of(left, "void char short int long float double signed unsigned const volatile")
    };
    match left {
        _ if is_one_of(left, "( [ . -> && *") || is_one_of(right, ") ] , ; . ->") => false,
        _ if is_one_of(right, "[") => is_one_of(left, ", : ; {"),
        _ if is_one_of(right, ":") => !is_one_of(left, ":"),
        _ if !is_one_of(right, "(") => true,
        Piece::Token(token) => !is_one_of(left, ")") && !is_operator_word(token),
        Piece::Name(symbol) => symbol.kind == SymbolKind::Typedef,
        Piece::Expr(_) => false,
    }
}
