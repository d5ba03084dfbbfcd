//! What a call may do, from its callee's name, attributes, promises or definition.

use super::Context;
use crate::syntax::build as c;
use crate::syntax::*;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Callee {
    /// Reads only its arguments.
    Pure {
        errno: Errno,
    },
    /// Reads memory, and changes nothing.
    Reads,
    Defined(Rc<Function>),
    NoReturn,
    Unknown,
}

/// The values that code may store in `errno`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Errno {
    #[default]
    Untouched,
    Domain,
    Range,
    Either,
}

impl Errno {
    pub fn join(self, other: Errno) -> Errno {
        match (self, other) {
            (Errno::Untouched, only) | (only, Errno::Untouched) => only,
            _ if self == other => self,
            _ => Errno::Either,
        }
    }

    /// Whether `errno` ends up the same whichever runs first.
    pub fn commutes_with(self, other: Errno) -> bool {
        self == Errno::Untouched || other == Errno::Untouched || self.join(other) != Errno::Either
    }
}

/// libm's functions of numbers alone: their `double` names, how many arguments they take, and what glibc may set.
const MATH: &[(&str, usize, Errno)] = &[
    ("fabs floor ceil trunc round roundeven rint nearbyint cbrt tanh atan asinh erf logb", 1, Errno::Untouched),
    ("fmin fmax copysign", 2, Errno::Untouched),
    ("fma", 3, Errno::Untouched),
    ("sqrt sin cos tan asin acos acosh", 1, Errno::Domain),
    ("fmod remainder", 2, Errno::Domain),
    ("exp exp2 exp10 expm1 sinh cosh erfc", 1, Errno::Range),
    ("atan2 hypot fdim ldexp scalbn scalbln nextafter", 2, Errno::Range),
    ("log log2 log10 log1p atanh tgamma", 1, Errno::Either),
    ("pow", 2, Errno::Either),
];
const MATH_TO_INTEGER: &str = "lrint llrint lround llround";
const INTEGER: &str = "abs labs llabs imaxabs";
const LOCATIONS: &str = "__errno_location __error __errno __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc";
const PURE_BUILTINS: &str = "expect expect_with_probability constant_p assume_aligned prefetch shuffle shufflevector \
    clz clzl clzll ctz ctzl ctzll clrsb clrsbl clrsbll ffs ffsl ffsll popcount popcountl popcountll parity parityl \
    parityll bswap16 bswap32 bswap64 inf inff infl huge_val huge_valf huge_vall nan nanf nanl isnan isinf isinf_sign \
    isfinite isnormal fpclassify signbit signbitf signbitl isgreater isgreaterequal isless islessequal islessgreater \
    isunordered classify_type object_size";
const READERS: &str = "strlen strnlen strcmp strncmp strchr strrchr strstr strspn strcspn strpbrk memcmp memchr \
    tolower toupper isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit";
const NO_RETURN: &str = "abort exit _Exit _exit quick_exit longjmp";
const ASSERTION_FAILURES: &str = "__assert_fail __assert_rtn __assert_func __assert __assert2";

pub(super) fn is_listed(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}

pub fn sets_rounding(function: &str) -> bool {
    is_listed("fesetround fesetenv feupdateenv fesetmode _mm_setcsr __builtin_ia32_ldmxcsr", function)
}

/// The function that a call names directly.
pub fn called_symbol(call: &Expr) -> Option<&Symbol> {
    let ExprKind::Call(callee, _) = &call.kind else { return None };
    callee.as_symbol().filter(|symbol| !symbol.is_variable())
}

/// The name, without `__builtin_`, of a function that this file calls and leaves to the library or the compiler.
pub fn library_name<'e>(call: &'e Expr, cx: &Context) -> Option<&'e str> {
    let symbol = called_symbol(call)?;
    if let Some(builtin) = symbol.name.strip_prefix("__builtin_") {
        return Some(builtin);
    }
    let is_own = || symbol.attributes.aliased || cx.unit.definition(symbol).is_some();
    let is_library = symbol.kind == SymbolKind::Function && (symbol.attributes.system || !is_own());
    (is_library && prototype_fits(&symbol.name, call)).then_some(&*symbol.name)
}

/// A libm function's type, argument count and `errno`.
fn math(name: &str) -> Option<(FloatType, usize, Errno)> {
    let precisions = [("", FloatType::Double), ("f", FloatType::Float), ("l", FloatType::LongDouble)];
    precisions.into_iter().find_map(|(suffix, ty)| {
        let stem = name.strip_suffix(suffix)?;
        MATH.iter().find(|(names, ..)| is_listed(names, stem)).map(|&(_, count, errno)| (ty, count, errno))
    })
}

fn is_integer_function(name: &str) -> bool {
    is_listed(INTEGER, name) || is_listed(MATH_TO_INTEGER, name.strip_suffix(['f', 'l']).unwrap_or(name))
}

fn prototype_fits(name: &str, call: &Expr) -> bool {
    let ExprKind::Call(_, arguments) = &call.kind else { return false };
    let takes_numbers =
        |count| arguments.len() == count && arguments.iter().all(|argument| argument.ty.element().is_none());
    match math(name) {
        Some((ty, count, _)) => call.ty.as_float() == Some(ty) && takes_numbers(count),
        None if is_integer_function(name) => call.ty.as_int().is_some() && takes_numbers(1),
        None if is_listed(READERS, name) => call.ty.as_int().is_some() || call.ty.is_pointer(),
        None => true,
    }
}

/// What a function of the library does, if it is one that we know.
pub(super) fn known_callee(call: &Expr, cx: &Context) -> Option<Callee> {
    let name = library_name(call, cx)?;
    let is_builtin = called_symbol(call)?.name.len() > name.len();
    if let Some((.., errno)) = math(name) {
        Some(Callee::Pure { errno })
    } else if is_integer_function(name) || is_listed(LOCATIONS, name) || is_builtin && is_listed(PURE_BUILTINS, name) {
        Some(Callee::Pure { errno: Errno::Untouched })
    } else if is_listed(NO_RETURN, name) || is_builtin && is_listed("trap unreachable", name) {
        Some(Callee::NoReturn)
    } else {
        is_listed(READERS, name).then_some(Callee::Reads)
    }
}

pub fn callee(call: &Expr, cx: &Context) -> Callee {
    const PURE: Callee = Callee::Pure { errno: Errno::Untouched };
    let ExprKind::Call(function, arguments) = &call.kind else { return Callee::Unknown };
    if let Some(known) = known_callee(call, cx) {
        let is_promised = called_symbol(call).is_some_and(|symbol| cx.promises.is_pure(&symbol.name));
        return if is_promised && matches!(known, Callee::Pure { .. }) { PURE } else { known };
    }
    let Some(symbol) = called_symbol(call) else {
        return if pointer_name(function).is_some_and(|name| cx.promises.is_pure(name)) {
            PURE
        } else {
            Callee::Unknown
        };
    };
    if symbol.kind == SymbolKind::Helper {
        let on_numbers = call.ty.is_arithmetic() && arguments.iter().all(|argument| argument.ty.element().is_none());
        if on_numbers && !symbol.name.contains("errno") { PURE } else { Callee::Unknown }
    } else if symbol.attributes.no_return {
        Callee::NoReturn
    } else if symbol.attributes.is_const || cx.promises.is_pure(&symbol.name) {
        PURE
    } else if symbol.attributes.is_pure {
        Callee::Reads
    } else {
        cx.unit.definition(symbol).map_or(Callee::Unknown, Callee::Defined)
    }
}

/// What a promise would call a pointer: `f` in `f`, `*f`, `ops->f` and `f[i]`.
pub fn pointer_name(pointer: &Expr) -> Option<&str> {
    match &pointer.kind {
        ExprKind::Name(symbol) => Some(&symbol.name),
        ExprKind::Member { field, .. } => Some(field),
        ExprKind::Unary(UnaryOp::Deref, inner) | ExprKind::Index(inner, _) => pointer_name(inner),
        _ => None,
    }
}

/// Whether this is what the macro `errno` expands to.
pub fn is_errno(expr: &Expr) -> bool {
    let ExprKind::Unary(UnaryOp::Deref, call) = &expr.kind else { return false };
    called_symbol(call).is_some_and(|symbol| is_listed("__errno_location __error __errno", &symbol.name))
}

/// The condition of what the macro `assert` expands to.
pub fn as_assertion(stmt: &Stmt) -> Option<Expr> {
    let fails = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(call) if is_assertion_failure(call));
    match &stmt.kind {
        StmtKind::Expr(expr) => asserted(expr),
        StmtKind::Block(items) if items.len() == 1 => as_assertion(&items[0]),
        StmtKind::If(holds, then, Some(otherwise)) if then.kind == StmtKind::Empty && fails(otherwise) => {
            Some(holds.clone())
        }
        _ => None,
    }
}

fn asserted(expr: &Expr) -> Option<Expr> {
    fn is_nothing(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Cast(_, operand) => is_nothing(operand),
            kind => matches!(kind, ExprKind::Literal(_) | ExprKind::Query(_)),
        }
    }
    match &expr.kind {
        ExprKind::Cast(_, operand) => asserted(operand),
        ExprKind::Statements(block) => as_assertion(block),
        ExprKind::Binary(BinaryOp::Comma, first, rest) if is_nothing(first) => asserted(rest),
        ExprKind::Binary(BinaryOp::Or, holds, failure) if is_assertion_failure(failure) => Some(holds.clone()),
        ExprKind::Conditional(holds, Some(then), failure) if is_nothing(then) && is_assertion_failure(failure) => {
            Some(holds.clone())
        }
        ExprKind::Conditional(fails, Some(failure), rest) if is_nothing(rest) && is_assertion_failure(failure) => {
            Some(c::not(fails.clone()))
        }
        _ => None,
    }
}

pub fn is_assertion_failure(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Comma, call, _) => is_assertion_failure(call),
        _ => called_symbol(expr).is_some_and(|symbol| is_listed(ASSERTION_FAILURES, &symbol.name)),
    }
}
