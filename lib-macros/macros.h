/* The helpers that hlo-pp's output calls, and those of the original hlo. Each evaluates its arguments once.
   The filter copies in the functions that it uses, so its output needs no #include; the header also works alone.
   For that, each function stands between blank lines, after one comment, and uses no macro. */
#ifndef HLO_MACROS_H
#define HLO_MACROS_H

/* Shifts and masks. SHL and SHR are C's own, so give them an unsigned operand for a logical shift. */
#define SHL(x, n) ((x) << (n))
#define SHR(x, n) ((x) >> (n))
#define AND(x, mask) ((x) & (mask))

/* Minimum, maximum and absolute value of any integer types, with no branch, in the type that C's operators give.
   The absolute value of a type's least value is that value. */
#define HLO_MIN(a, b) HLO_CHOOSE_(a, <, b, __COUNTER__)
#define HLO_MAX(a, b) HLO_CHOOSE_(a, >, b, __COUNTER__)
#define HLO_ABS(x) HLO_ABS_(x, __COUNTER__)
#define HLO_CHOOSE_(a, op, b, n) HLO_CHOOSE_AS_(a, op, b, HLO_NAME_(first, n), HLO_NAME_(second, n))
#define HLO_ABS_(x, n) HLO_ABS_AS_(x, HLO_NAME_(value, n), HLO_NAME_(mask, n))
#define HLO_NAME_(stem, n) stem##_##n##_
#define HLO_CHOOSE_AS_(a, op, b, x, y) \
    (__extension__({ __typeof__((a) + (b)) x = (a), y = (b); y ^ ((x ^ y) & -(__typeof__(x))(x op y)); }))
#define HLO_ABS_AS_(a, x, mask) \
    (__extension__({ __typeof__((a) + 0) x = (a), mask = -(__typeof__(x))(x < 1); \
                     (__typeof__(x))((x ^ mask) + 0ULL - mask); }))

/* The smaller of a and b. */
static __inline__ long long hlo_min(long long a, long long b) { return a < b ? a : b; }

/* The larger of a and b. */
static __inline__ long long hlo_max(long long a, long long b) { return a > b ? a : b; }

/* a / b rounded down, for b > 0. */
static __inline__ long long hlo_floor_div(long long a, long long b) { return a / b - (a % b < 0); }

/* a / b rounded up, for b > 0. */
static __inline__ long long hlo_ceil_div(long long a, long long b) { return a / b + (a % b > 0); }

/* The upper 64 bits of a 128-bit product, for compilers with no 128-bit type. */
static __inline__ unsigned long long hlo_mulhi_u64(unsigned long long a, unsigned long long b)
{
    unsigned long long a_low = a & 0xffffffffULL, a_high = a >> 32, b_low = b & 0xffffffffULL, b_high = b >> 32;
    unsigned long long first = a_high * b_low + (a_low * b_low >> 32);
    unsigned long long second = a_low * b_high + (first & 0xffffffffULL);
    return a_high * b_high + (first >> 32) + (second >> 32);
}

/* The least n with d <= 2^n. */
static __inline__ int hlo_ceil_log2(unsigned long long d)
{
    unsigned long long rest = d - (d != 0);
    int n = 0, step;
    for (step = 32; step; step >>= 1)
        if (rest >> step) {
            rest >>= step;
            n += step;
        }
    return n + (int)rest;
}

/* floor(2^(width + n) / d) + 1 - 2^width, where n is the least with d <= 2^n and d has at most width bits.
   It is found by long division, so it needs no divider, and it doesn't trap when d is 0. */
static __inline__ unsigned long long hlo_reciprocal(unsigned long long d, int n, int width)
{
    unsigned long long remainder = (n < 64 ? 1ULL << n : 0) - d, quotient = 0;
    if (d == 0)
        return 1;
    while (width--) {
        unsigned long long goes = remainder >= d - remainder;
        remainder = remainder + remainder - (d & -goes);
        quotient = quotient + quotient + goes;
    }
    return quotient + 1;
}

/* first if chosen is 1, and second if it is 0, bit for bit. It needs an int as wide as a float. */
static __inline__ float hlo_select_f32(int chosen, float first, float second)
{
    union { float value; unsigned bits; } a, b;
    a.value = first;
    b.value = second;
    b.bits ^= (a.bits ^ b.bits) & -(unsigned)chosen;
    return b.value;
}

/* first if chosen is 1, and second if it is 0, bit for bit. */
static __inline__ double hlo_select_f64(int chosen, double first, double second)
{
    union { double value; unsigned long long bits; } a, b;
    a.value = first;
    b.value = second;
    b.bits ^= (a.bits ^ b.bits) & -(unsigned long long)chosen;
    return b.value;
}

/* x with its sign bit clear. It needs an int as wide as a float. */
static __inline__ float hlo_abs_f32(float x)
{
    union { float value; unsigned bits; } a;
    a.value = x;
    a.bits &= ~0U >> 1;
    return a.value;
}

/* x with its sign bit clear. */
static __inline__ double hlo_abs_f64(double x)
{
    union { double value; unsigned long long bits; } a;
    a.value = x;
    a.bits &= ~0ULL >> 1;
    return a.value;
}

#endif
