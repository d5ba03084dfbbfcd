//! Constructors for C, used as `c::add(a, b)`. The parser and every clause build through these, so typing is here once.

use super::*;
use crate::source::Span;
use std::rc::Rc;

impl Expr {
    /// For a literal, a `Query` or a `Special`, whose type doesn't follow from its operands.
    pub fn typed(kind: ExprKind, ty: Type, span: Span) -> Expr {
        let mut depth = 0;
        kind.for_each_child(&mut |child| {
            child.walk(&mut |node| {
                let Node::Expr(expr) = node else { return true };
                depth = depth.max(expr.depth);
                false
            });
        });
        Expr(Rc::new(ExprData { kind, ty, span, depth: depth + 1 }))
    }

    pub fn new(kind: ExprKind, span: Span) -> Expr {
        let ty = type_of(&kind).unwrap_or_else(Type::other);
        Expr::typed(kind, ty, span)
    }

    pub fn at(&self, span: Span) -> Expr {
        Expr(Rc::new(ExprData { kind: self.kind.clone(), ty: self.ty.clone(), span, depth: self.depth }))
    }

    /// This node with other operands.
    pub fn with_kind(&self, kind: ExprKind) -> Expr {
        let ty = type_of(&kind).unwrap_or_else(|| self.ty.clone());
        Expr::typed(kind, ty, self.span)
    }
}

fn type_of(kind: &ExprKind) -> Option<Type> {
    let element = |pointer: &Expr| pointer.ty.decayed().element().cloned();
    let known = match kind {
        ExprKind::Literal(_) | ExprKind::Query(_) | ExprKind::Special(_) => return None,
        ExprKind::Name(symbol) => Some(symbol.ty.clone()),
        ExprKind::Unary(op, operand) => match op {
            UnaryOp::Neg | UnaryOp::Plus | UnaryOp::BitNot => Some(operand.ty.promoted()),
            UnaryOp::Not => Some(Type::int()),
            UnaryOp::Deref => element(operand),
            UnaryOp::AddressOf => Some(operand.ty.pointer_to()),
            UnaryOp::Real | UnaryOp::Imag => None,
        },
        ExprKind::Step { target, .. } | ExprKind::Assign(_, target, _) => Some(target.ty.unqualified()),
        ExprKind::Binary(op, left, right) => Some(binary_type(*op, &left.ty, &right.ty)),
        ExprKind::Conditional(condition, then, otherwise) => {
            Some(conditional_type(then.as_ref().unwrap_or(condition), otherwise))
        }
        ExprKind::Cast(name, _) => Some(name.ty.unqualified()),
        ExprKind::CompoundLiteral(name, _) => Some(name.ty.clone()),
        ExprKind::Call(callee, _) => match element(callee).map(|function| function.kind) {
            Some(TypeKind::Function(result)) => Some(result.unqualified()),
            _ => None,
        },
        ExprKind::Index(base, index) => element(base).or_else(|| element(index)),
        ExprKind::Member { base, field, arrow } => {
            let record = if *arrow { element(base) } else { Some(base.ty.clone()) };
            record.and_then(|record| Some(record.as_record()?.field(field)?.0.qualified(record.qualifiers)))
        }
        ExprKind::Statements(block) => {
            Some(value_of(block.items()).map_or_else(Type::void, |(_, value)| value.ty.decayed()))
        }
    };
    Some(known.unwrap_or_else(Type::other))
}

pub fn binary_type(op: BinaryOp, left: &Type, right: &Type) -> Type {
    let (left_value, right_value) = (left.decayed(), right.decayed());
    let may_be_vector = left.kind == TypeKind::Other || right.kind == TypeKind::Other;
    match (op, left_value.is_pointer(), right_value.is_pointer()) {
        (BinaryOp::Comma, ..) => right_value,
        (BinaryOp::And | BinaryOp::Or, ..) => Type::int(),
        (BinaryOp::Sub, true, true) => IntType::ptrdiff().into(),
        (BinaryOp::Add | BinaryOp::Sub, true, _) => left_value,
        (BinaryOp::Add, _, true) => right_value,
        _ if may_be_vector => Type::other(),
        (BinaryOp::Shl | BinaryOp::Shr, ..) => left.promoted(),
        _ if op.is_comparison() => Type::int(),
        _ => left.common(right),
    }
}

fn conditional_type(then: &Expr, otherwise: &Expr) -> Type {
    fn is_null(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Cast(name, operand) => name.ty == Type::void().pointer_to() && is_null(operand),
            ExprKind::Literal(literal) => literal.value == Some(0),
            _ => false,
        }
    }
    let (a, b) = (then.ty.decayed(), otherwise.ty.decayed());
    match (&a.kind, &b.kind) {
        (TypeKind::Pointer(_), _) if is_null(otherwise) => a,
        (_, TypeKind::Pointer(_)) if is_null(then) => b,
        (TypeKind::Pointer(x), TypeKind::Pointer(y)) if x.kind == y.kind => x.qualified(y.qualifiers).pointer_to(),
        (TypeKind::Void, _) | (_, TypeKind::Void) => Type::void(),
        (TypeKind::Record(_), _) => a,
        _ => a.common(&b),
    }
}

impl TypeName {
    /// The name of an arithmetic type, `void`, or a pointer to one; other types go through [`TypeName::of_value`].
    pub fn of(ty: &Type) -> Option<TypeName> {
        let mut text = match &ty.kind {
            TypeKind::Void => Verbatim::words("void"),
            TypeKind::Int(int) => Verbatim::words(int.spelling()),
            TypeKind::Float(float) => Verbatim::words(float.spelling()),
            TypeKind::Pointer(element) => TypeName::of(element)?.text.then("*"),
            _ => return None,
        };
        if ty.qualifiers.constant {
            text = if ty.is_pointer() { text.then("const") } else { Verbatim::words("const").then_all(&text) };
        }
        (!ty.qualifiers.volatile).then(|| TypeName { ty: ty.clone(), text })
    }

    /// The type of the value of `expr`, which is no bit-field. It is evaluated only if it is variably modified.
    pub fn of_value(expr: &Expr) -> TypeName {
        let ty = expr.ty.decayed();
        TypeName::of(&ty).unwrap_or_else(|| {
            let value = if ty == expr.ty { expr.clone() } else { comma(discard(int(0)), expr.clone()) };
            TypeName { ty, text: Verbatim::words("__typeof__ (").then_expr(value).then(")") }
        })
    }

    pub fn of_typedef(typedef: &Symbol) -> TypeName {
        TypeName { ty: typedef.ty.clone(), text: Verbatim::default().then_name(typedef) }
    }

    pub fn pointer(&self) -> TypeName {
        TypeName { ty: self.ty.pointer_to(), text: self.text.clone().then("*") }
    }
}

impl From<IntType> for TypeName {
    fn from(ty: IntType) -> TypeName {
        TypeName { ty: ty.into(), text: Verbatim::words(ty.spelling()) }
    }
}

impl From<FloatType> for TypeName {
    fn from(ty: FloatType) -> TypeName {
        TypeName { ty: ty.into(), text: Verbatim::words(ty.spelling()) }
    }
}

fn node(kind: ExprKind) -> Expr {
    Expr::new(kind, Span::NONE)
}

pub fn literal(text: &[u8], ty: Type, value: Option<i128>) -> Expr {
    Expr::typed(ExprKind::Literal(Literal { text: text.into(), value }), ty, Span::NONE)
}

/// An `int` constant, or a `long long` one if it needs that.
pub fn int(value: i64) -> Expr {
    let fits = i128::from(value.unsigned_abs()) <= IntType::INT.range().1;
    int_of(value.into(), if fits { IntType::INT } else { IntType::signed(Rank::LongLong) })
}

/// A constant of exactly this type, which holds the value.
pub fn int_of(value: i128, ty: IntType) -> Expr {
    let suffix = match ty.rank {
        Rank::Int => "",
        Rank::Long => "L",
        Rank::LongLong => "LL",
        _ => {
            return cast(
                ty,
                i64::try_from(value).map_or_else(|_| int_of(value, IntType::unsigned(Rank::LongLong)), int),
            );
        }
    };
    if value >= 0 {
        let sign = if ty.is_unsigned() { "U" } else { "" };
        literal(format!("{value}{sign}{suffix}").as_bytes(), ty.into(), Some(value))
    } else if value == ty.range().0 {
        // The magnitude of the least value has no literal of the type.
        sub(int_of(value + 1, ty), int(1))
    } else {
        neg(int_of(-value, ty))
    }
}

/// A string literal that holds exactly these bytes.
pub fn string(bytes: &[u8]) -> Expr {
    let escaped = bytes.iter().map(|&byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b'\n' => "\\n".into(),
        b' '..=b'~' => (byte as char).into(),
        _ => format!("\\{byte:03o}"),
    });
    let ty =
        Type::from(IntType { rank: Rank::Char, sign: Sign::Plain }).array_of(Length::Fixed(bytes.len() as u64 + 1));
    literal(format!("\"{}\"", escaped.collect::<String>()).as_bytes(), ty, None)
}

pub fn name(symbol: &Symbol) -> Expr {
    node(ExprKind::Name(symbol.clone()))
}

pub fn unary(op: UnaryOp, operand: Expr) -> Expr {
    node(ExprKind::Unary(op, operand))
}

pub fn neg(operand: Expr) -> Expr {
    unary(UnaryOp::Neg, operand)
}

pub fn not(operand: Expr) -> Expr {
    unary(UnaryOp::Not, operand)
}

pub fn deref(pointer: Expr) -> Expr {
    unary(UnaryOp::Deref, pointer)
}

pub fn address_of(place: Expr) -> Expr {
    unary(UnaryOp::AddressOf, place)
}

pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    node(ExprKind::Binary(op, left, right))
}

macro_rules! binary_constructors {
    ($($name:ident $op:ident)*) => {$(
        pub fn $name(left: Expr, right: Expr) -> Expr {
            binary(BinaryOp::$op, left, right)
        }
    )*};
}

binary_constructors! {
    add Add sub Sub mul Mul div Div rem Rem shl Shl shr Shr lt Lt le Le gt Gt ge Ge eq Eq ne Ne
    bit_and BitAnd bit_or BitOr bit_xor BitXor and And or Or comma Comma
}

pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    conditions.into_iter().reduce(and).unwrap_or_else(|| int(1))
}

pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    conditions.into_iter().reduce(or).unwrap_or_else(|| int(0))
}

pub fn assign(target: Expr, value: Expr) -> Expr {
    node(ExprKind::Assign(None, target, value))
}

pub fn compound(op: BinaryOp, target: Expr, value: Expr) -> Expr {
    node(ExprKind::Assign(Some(op), target, value))
}

/// `target++`, `target -= 4` and the like.
pub fn advance(target: Expr, by: i64) -> Expr {
    let op = if by < 0 { BinaryOp::Sub } else { BinaryOp::Add };
    if by.abs() == 1 { node(ExprKind::Step { op, postfix: true, target }) } else { compound(op, target, int(by.abs())) }
}

pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    node(ExprKind::Conditional(condition, Some(then), otherwise))
}

pub fn cast(name: impl Into<TypeName>, operand: Expr) -> Expr {
    node(ExprKind::Cast(name.into(), operand))
}

/// A cast, unless the operand has that type already.
pub fn convert(name: impl Into<TypeName>, operand: Expr) -> Expr {
    let name = name.into();
    if name.ty.kind == operand.ty.kind && name.ty.kind != TypeKind::Other { operand } else { cast(name, operand) }
}

/// `(void)operand`
pub fn discard(operand: Expr) -> Expr {
    cast(TypeName { ty: Type::void(), text: Verbatim::words("void") }, operand)
}

pub fn call(callee: Expr, arguments: Vec<Expr>) -> Expr {
    node(ExprKind::Call(callee, arguments))
}

fn call_by_name(kind: SymbolKind, function: &str, result: Type, arguments: Vec<Expr>) -> Expr {
    call(name(&Symbol::fresh(function, TypeKind::Function(Rc::new(result)).into(), kind)), arguments)
}

/// A call of a function of `macros.h`.
pub fn helper(function: &str, result: impl Into<Type>, arguments: Vec<Expr>) -> Expr {
    call_by_name(SymbolKind::Helper, function, result.into(), arguments)
}

pub fn builtin(function: &str, result: impl Into<Type>, arguments: Vec<Expr>) -> Expr {
    call_by_name(SymbolKind::Undeclared, function, result.into(), arguments)
}

pub fn index(base: Expr, index: Expr) -> Expr {
    node(ExprKind::Index(base, index))
}

pub fn member(base: Expr, field: &Name, arrow: bool) -> Expr {
    node(ExprKind::Member { base, field: field.clone(), arrow })
}

pub fn query(text: Verbatim, ty: impl Into<Type>) -> Expr {
    Expr::typed(ExprKind::Query(text), ty.into(), Span::NONE)
}

pub fn size_of(operand: Expr) -> Expr {
    query(Verbatim::words("sizeof (").then_expr(operand).then(")"), IntType::size())
}

pub fn size_of_type(name: &TypeName) -> Expr {
    query(Verbatim::words("sizeof (").then_all(&name.text).then(")"), IntType::size())
}

/// `({ items; value; })`
pub fn errno() -> Expr {
    deref(helper("hlo_errno", Type::int().pointer_to(), Vec::new()))
}

pub fn statements(mut items: Vec<Stmt>, value: Expr) -> Expr {
    items.push(stmt(value));
    node(ExprKind::Statements(Box::new(block(items))))
}

pub fn stmt(expr: Expr) -> Stmt {
    StmtKind::Expr(expr).into()
}

pub fn set(target: Expr, value: Expr) -> Stmt {
    stmt(assign(target, value))
}

pub fn block(items: Vec<Stmt>) -> Stmt {
    StmtKind::Block(items).into()
}

/// One statement for all of these: a block, unless there is just one and it declares nothing.
pub fn sequence(items: Vec<Stmt>) -> Stmt {
    match <[Stmt; 1]>::try_from(items) {
        Ok([only]) if !matches!(only.kind, StmtKind::Declaration(_)) => only,
        Ok(declaration) => block(declaration.into()),
        Err(items) => block(items),
    }
}

pub fn if_then(condition: Expr, then: Stmt) -> Stmt {
    StmtKind::If(condition, Box::new(then), None).into()
}

pub fn if_else(condition: Expr, then: Stmt, otherwise: Stmt) -> Stmt {
    StmtKind::If(condition, Box::new(then), Some(Box::new(otherwise))).into()
}

/// The printer moves a declaration in `init` to a block around the loop, for C89.
pub fn for_loop(init: Option<Stmt>, condition: Option<Expr>, step: Option<Expr>, body: Stmt, naming: Naming) -> Stmt {
    StmtKind::Loop(Box::new(Loop { form: LoopForm::For, init, condition, step, body, naming })).into()
}

pub fn labelled(label: &Symbol, inner: Stmt) -> Stmt {
    StmtKind::Labelled(Label::Named(label.clone()), Box::new(inner)).into()
}

pub fn kept(inner: Stmt) -> Stmt {
    StmtKind::Kept(Box::new(inner)).into()
}

/// `specifiers symbol suffix = initializer;`
pub fn declaration(specifiers: Verbatim, symbol: &Symbol, suffix: &Verbatim, initializer: Option<Initializer>) -> Stmt {
    let text = Verbatim::default().then_name(symbol).then_all(suffix);
    let declarators = vec![Declarator { symbol: symbol.clone(), text, initializer }];
    StmtKind::Declaration(Declaration { specifiers, declarators }).into()
}

pub fn declare(name: &TypeName, symbol: &Symbol, value: Option<Expr>) -> Stmt {
    declaration(name.text.clone(), symbol, &Verbatim::default(), value.map(Initializer::Expr))
}

/// A new variable that holds `value`, and its declaration.
pub fn temporary(hint: &str, value: Expr) -> (Symbol, Stmt) {
    let ty = TypeName::of_value(&value);
    let symbol = Symbol::local(hint, ty.ty.clone());
    let declaration = declare(&ty, &symbol, Some(value));
    (symbol, declaration)
}
