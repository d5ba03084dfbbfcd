//! The types and functions that compilers know without a declaration.

use crate::syntax::*;
use itertools::Itertools;
use std::rc::Rc;

/// These are keywords to some compilers and typedefs in the headers of others, so all are taken as typedef names.
pub fn type_named(name: &[u8]) -> Option<Type> {
    match name {
        b"bool" => Some(IntType::unsigned(Rank::Bool).into()),
        b"__int128_t" => Some(IntType::signed(Rank::Int128).into()),
        b"__uint128_t" => Some(IntType::unsigned(Rank::Int128).into()),
        b"__builtin_va_list"
        | b"__builtin_ms_va_list"
        | b"__builtin_sysv_va_list"
        | b"_Float16"
        | b"_Float32"
        | b"_Float64"
        | b"_Float128"
        | b"_Float32x"
        | b"_Float64x"
        | b"_Float128x"
        | b"__float80"
        | b"__float128"
        | b"__ibm128"
        | b"__ieee128"
        | b"__fp16"
        | b"__bf16"
        | b"__mfp8"
        | b"_Decimal32"
        | b"_Decimal64"
        | b"_Decimal128" => Some(Type::other()),
        _ => is_arm_vector(name).then(Type::other),
    }
}

/// `__Int8x8_t`, `__builtin_aarch64_simd_oi`, and those that a pragma in gcc's headers declares, such as `int8x8x2_t`.
fn is_arm_vector(name: &[u8]) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    let families =
        ["__Int", "__Uint", "__Float", "__Poly", "__Bfloat", "__SV", "__clang_sv", "__simd64_", "__simd128_"];
    let is_tuple = matches!(name, [.., b'0'..=b'9', b'x', b'2'..=b'4', b'_', b't']);
    let is_scalable = || starts(&["svint", "svuint", "svfloat", "svbfloat", "svbool"]);
    (name.ends_with(b"_t") && (is_tuple || starts(&families) || is_scalable()))
        || starts(&["__builtin_aarch64_simd_"]) && name.len() <= "__builtin_aarch64_simd_poly128".len()
}

/// The symbol for a name that nothing declares.
pub fn symbol(name: &str) -> Symbol {
    if let Some(ty) = type_named(name.as_bytes()) {
        return Symbol::fresh(name, ty, SymbolKind::Typedef);
    }
    let ty = match name {
        "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" => {
            let character = Type::from(IntType { rank: Rank::Char, sign: Sign::Plain });
            character.qualified(Qualifiers { constant: true, ..Qualifiers::default() }).array_of(Length::Unknown)
        }
        _ => {
            let result = name.strip_prefix("__builtin_").and_then(result_type);
            result.map_or_else(Type::other, |result| TypeKind::Function(Rc::new(result)).into())
        }
    };
    Symbol::fresh(name, ty, SymbolKind::Undeclared)
}

/// Each has an `f` form for `float` and an `l` form for `long double`.
const REAL_FUNCTIONS: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 \
    exp2 expm1 fabs fdim floor fma fmax fmin fmod huge_val hypot inf ldexp log log10 log1p log2 logb nan nans \
    nearbyint nextafter pow powi remainder rint round scalbn sin sinh sqrt tan tanh trunc";

/// The result of `__builtin_NAME`.
fn result_type(name: &str) -> Option<Type> {
    let is_real = |name: &str| REAL_FUNCTIONS.split_whitespace().contains(&name);
    let ty = match name {
        "expect" | "expect_with_probability" | "labs" | "lround" | "lroundf" | "lrint" | "lrintf" => {
            IntType::signed(Rank::Long).into()
        }
        "llabs" | "llround" | "llroundf" | "llrint" | "llrintf" => IntType::signed(Rank::LongLong).into(),
        "abs" | "constant_p" | "classify_type" | "fpclassify" | "isnan" | "isinf" | "isinf_sign" | "isfinite"
        | "isnormal" | "isgreater" | "isgreaterequal" | "isless" | "islessequal" | "islessgreater" | "isunordered"
        | "signbit" | "signbitf" | "signbitl" | "memcmp" | "strcmp" | "strncmp" => Type::int(),
        "add_overflow" | "sub_overflow" | "mul_overflow" => IntType::unsigned(Rank::Bool).into(),
        "bswap16" => IntType::unsigned(Rank::Short).into(),
        "bswap32" => IntType::with_bits(32).to_unsigned().into(),
        "bswap64" => IntType::wide().to_unsigned().into(),
        "strlen" | "object_size" | "dynamic_object_size" => IntType::size().into(),
        "alloca" | "malloc" | "calloc" | "memcpy" | "memmove" | "memset" | "assume_aligned" => {
            Type::void().pointer_to()
        }
        "prefetch" | "unreachable" | "trap" | "abort" | "free" | "assume" | "va_start" | "va_end" | "va_copy" => {
            Type::void()
        }
        _ if matches!(name.trim_end_matches('l'), "clz" | "ctz" | "clrsb" | "ffs" | "parity" | "popcount") => {
            Type::int()
        }
        _ if is_real(name) => FloatType::Double.into(),
        _ if name.strip_suffix('f').is_some_and(is_real) => FloatType::Float.into(),
        _ if name.strip_suffix('l').is_some_and(is_real) => FloatType::LongDouble.into(),
        _ => return None,
    };
    Some(ty)
}

/// The result of a builtin whose type follows its arguments: gcc's `<tgmath.h>` lists the functions, then the values.
pub fn generic_result(name: &str, arguments: &[Expr]) -> Option<Type> {
    if name != "__builtin_tgmath" {
        return None;
    }
    let result =
        |function: &Expr| if let TypeKind::Function(ty) = &function.ty.kind { Some(ty.kind.clone()) } else { None };
    let results: Vec<_> = arguments.iter().map_while(result).collect();
    let real = |value: &Expr| value.ty.as_float().or(value.ty.as_int().map(|_| FloatType::Double));
    let chosen = arguments[results.len()..].iter().map(real).all_equal_value().ok()??;
    let follows_argument =
        [FloatType::Float, FloatType::Double].iter().all(|ty| results.contains(&TypeKind::Float(*ty)));
    follows_argument.then(|| chosen.into())
}
