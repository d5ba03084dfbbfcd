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

/* The calling thread's errno, with no header. */
static __inline__ int *hlo_errno(void)
{
    extern int *errno_location_for_hlo(void) __asm__("__errno_location");
    return errno_location_for_hlo();
}

/* Sets errno, and gives what it was. */
static __inline__ int hlo_swap_errno(int value)
{
    volatile int *location = hlo_errno();
    int old = *location;
    *location = value;
    return old;
}

/* Writes the message to stderr, unless *said shows that it has been. */
static __inline__ void hlo_say_once(int *said, const char *message, unsigned long length)
{
    extern long write_for_hlo(int, const void *, unsigned long) __asm__("write");
    int saved = *hlo_errno();
    if (!*said && write_for_hlo(2, message, length)) *said = 1;
    *hlo_errno() = saved;
}

/* Whether BLAS takes a matrix with these rows, columns and elements from one row to the next, or its transpose. */
static __inline__ int hlo_suits_blas(int is_transposed, long long rows, long long columns, long long stride)
{
    return rows <= 0x7fffffff && columns <= 0x7fffffff && stride <= 0x7fffffff &&
           stride >= (is_transposed ? rows : columns);
}

/* c += scale * a * b in row-major order, where c is m by n and a is m by k. Gives 0 and does nothing if BLAS doesn't
   take the shapes, or if scale is 0, for which it would drop infinities. errno stays as it was. */
static __inline__ int hlo_dgemm(int a_turned, int b_turned, long long m, long long n, long long k, double scale,
                                const double *a, long long lda, const double *b, long long ldb, double *c, long long ldc)
{
    extern void dgemm_for_hlo(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                              double *, int) __asm__("cblas_dgemm");
    int saved = *hlo_errno();
    if (!hlo_suits_blas(a_turned, m, k, lda) || !hlo_suits_blas(b_turned, k, n, ldb) || !hlo_suits_blas(0, m, n, ldc) ||
        !(scale < 0 || scale > 0))
        return 0;
    dgemm_for_hlo(101, 111 + a_turned, 111 + b_turned, (int)m, (int)n, (int)k, scale, a, (int)lda, b, (int)ldb, 1, c,
                  (int)ldc);
    *hlo_errno() = saved;
    return 1;
}

/* As hlo_dgemm, for floats. */
static __inline__ int hlo_sgemm(int a_turned, int b_turned, long long m, long long n, long long k, float scale,
                                const float *a, long long lda, const float *b, long long ldb, float *c, long long ldc)
{
    extern void sgemm_for_hlo(int, int, int, int, int, int, float, const float *, int, const float *, int, float,
                              float *, int) __asm__("cblas_sgemm");
    int saved = *hlo_errno();
    if (!hlo_suits_blas(a_turned, m, k, lda) || !hlo_suits_blas(b_turned, k, n, ldb) || !hlo_suits_blas(0, m, n, ldc) ||
        !(scale < 0 || scale > 0))
        return 0;
    sgemm_for_hlo(101, 111 + a_turned, 111 + b_turned, (int)m, (int)n, (int)k, scale, a, (int)lda, b, (int)ldb, 1, c,
                  (int)ldc);
    *hlo_errno() = saved;
    return 1;
}

/* a * b, or 2^62 if its magnitude would pass 2^56. */
static __inline__ long long hlo_product(long long a, long long b)
{
    unsigned long long x = a < 0 ? 0ULL - a : 0ULL + a, y = b < 0 ? 0ULL - b : 0ULL + b;
    return (x | y) >> 28 == 0 || y == 0 || x <= (1ULL << 56) / y ? a * b : 1LL << 62;
}

/* Whether a * b is small enough for bounds and subscripts to be computed from it with no overflow. */
static __inline__ int hlo_is_small_product(long long a, long long b)
{
    long long product = hlo_product(a, b);
    return product >= -(1LL << 40) && product <= 1LL << 40;
}

/* Memory aligned to 64 bytes for hlo_release, or a null pointer. errno stays as it was. */
static __inline__ void *hlo_allocate(long long bytes)
{
    int saved = *hlo_errno();
    unsigned char *block = bytes < 0x7fffff00 ? (unsigned char *)__builtin_malloc(bytes + 64) : 0;
    unsigned char offset = 64 - (__typeof__(sizeof 0))block % 64;
    *hlo_errno() = saved;
    if (!block) return 0;
    block[offset - 1] = offset;
    return block + offset;
}

/* Frees what hlo_allocate gave. errno stays as it was. */
static __inline__ void hlo_release(void *memory)
{
    int saved = *hlo_errno();
    if (memory) __builtin_free((unsigned char *)memory - ((unsigned char *)memory)[-1]);
    *hlo_errno() = saved;
}

/* The size bytes from start, in which elements of width bytes lie up to count[k] times stride[k] bytes along each of
   rank axes. The size is 0 if there are none, and negative if it is too large to work with. */
typedef struct { unsigned long long start; long long size, width, stride[8], count[8]; int rank; const void *table; } hlo_extent;

/* Makes an extent of one element. */
static __inline__ void hlo_cover(hlo_extent *extent, unsigned long long address, long long bytes)
{
    extent->start = address;
    extent->size = extent->width = bytes;
    extent->rank = 0;
    extent->table = 0;
}

/* Moves an extent by unit * stride bytes, times each number from low to high. */
static __inline__ void hlo_sweep(hlo_extent *extent, long long unit, long long stride, long long low, long long high)
{
    long long step = hlo_product(unit, stride), from = hlo_product(step, low), to = hlo_product(step, high);
    if (extent->size < 0 || extent->rank == 8 || from == 1LL << 62 || to == 1LL << 62) {
        extent->size = -1;
        return;
    }
    extent->start += hlo_min(from, to);
    extent->size += hlo_max(from, to) - hlo_min(from, to);
    extent->stride[extent->rank] = from == to ? 0 : step < 0 ? -step : step;
    /* A zero stride keeps its count, since it makes different subscripts name one element. */
    extent->count[extent->rank++] = (long long)((unsigned long long)high - (unsigned long long)low);
}

/* How many bytes of each period an extent can touch, counting from its start. */
static __inline__ long long hlo_share_of_period(const hlo_extent *extent, long long period)
{
    long long width = extent->width;
    int k;
    for (k = 0; k < extent->rank; k++)
        if (extent->stride[k] % period) width += extent->stride[k] * extent->count[k];
    return width;
}

/* Whether two extents keep to their own parts of one of a's strides, as sub-matrices and channels do. */
static __inline__ int hlo_interleave(const hlo_extent *a, const hlo_extent *b)
{
    int k;
    for (k = 0; k < a->rank; k++) {
        long long period = a->stride[k], gap;
        if (period == 0) continue;
        gap = (long long)(b->start - a->start) % period;
        gap += gap < 0 ? period : 0;
        if (gap >= hlo_share_of_period(a, period) && gap + hlo_share_of_period(b, period) <= period) return 1;
    }
    return 0;
}

/* Whether no byte is in both extents. */
static __inline__ int hlo_are_apart(const hlo_extent *a, const hlo_extent *b)
{
    if (a->size == 0 || b->size == 0) return 1;
    if (a->size < 0 || b->size < 0) return 0;
    if (b->start - a->start >= 0ULL + a->size && a->start - b->start >= 0ULL + b->size) return 1;
    return hlo_interleave(a, b) || hlo_interleave(b, a);
}

/* Whether an extent, as a range of numbers, lies between low and high. */
static __inline__ int hlo_is_within(const hlo_extent *range, long long low, long long high)
{
    long long first = (long long)range->start;
    return range->size == 0 || (range->size > 0 && first >= low && first + range->size - 1 <= high);
}

/* Whether each stride of an extent steps over all that the shorter ones span, so that no element is reached twice. */
static __inline__ int hlo_is_nested(const hlo_extent *extent)
{
    int k, other;
    for (k = 0; k < extent->rank; k++) {
        long long spanned = 0;
        for (other = 0; other < extent->rank; other++)
            if (other != k && extent->stride[other] <= extent->stride[k])
                spanned += extent->stride[other] * extent->count[other];
        if (extent->count[k] && extent->stride[k] <= spanned) return 0;
    }
    return extent->size >= 0;
}

/* Where a row's elements start, and the addresses of the pointers that lead to it. */
typedef struct { unsigned long long start, slot, outer_slot; } hlo_row;

/* Restores the order of a heap of rows below the given one. */
static __inline__ void hlo_sift_rows(hlo_row *rows, long long at, long long count)
{
    hlo_row moved = rows[at];
    long long child;
    for (; (child = 2 * at + 1) < count; rows[at] = rows[child], at = child) {
        child += child + 1 < count && rows[child + 1].start > rows[child].start;
        if (rows[child].start <= moved.start) break;
    }
    rows[at] = moved;
}

/* Makes an extent stand for itself in each row that a table points to. */
static __inline__ void hlo_in_rows(hlo_extent *extent, const hlo_extent *table)
{
    extent->table = table;
    if (extent->size && table->size < 0) extent->size = -1;
}

/* How many pointers a table with one moving axis has; 1 for no table. */
static __inline__ long long hlo_count_slots(const hlo_extent *table)
{
    long long count = 1;
    int k;
    for (k = 0; table && k < table->rank; k++) count += table->stride[k] ? table->count[k] : 0;
    return count;
}

/* How many rows an extent is in. */
static __inline__ long long hlo_count_rows(const hlo_extent *extent)
{
    const hlo_extent *table = (const hlo_extent *)extent->table;
    return table ? hlo_product(hlo_count_slots(table), hlo_count_slots((const hlo_extent *)table->table)) : 1;
}

/* Goes from where a table starts to where one of its pointers leads. */
static __inline__ void hlo_follow(hlo_row *row, const hlo_extent *table, long long at, long long count)
{
    long long step = count > 1 ? (table->size - table->width) / (count - 1) : 0;
    __typeof__(sizeof 0) address, slot = row->start + table->start + at * step;
    __builtin_memcpy(&address, (const void *)slot, sizeof address);
    row->start = address;
    row->outer_slot = row->slot;
    row->slot = slot;
}

/* Lists an extent's rows by address, sorting only if they are out of order. */
static __inline__ void hlo_list_rows(hlo_row *rows, long long count, const hlo_extent *extent)
{
    const hlo_extent *table = (const hlo_extent *)extent->table, *outer = table ? (const hlo_extent *)table->table : 0;
    long long at, slots = hlo_count_slots(table);
    int is_sorted = 1;
    for (at = 0; at < count; at++) {
        rows[at].start = rows[at].slot = rows[at].outer_slot = 0;
        if (outer) hlo_follow(rows + at, outer, at / slots, count / slots);
        if (table) hlo_follow(rows + at, table, outer ? at % slots : at, slots);
        rows[at].start += extent->start;
        is_sorted &= at == 0 || rows[at - 1].start <= rows[at].start;
    }
    if (is_sorted) return;
    for (at = count / 2; at-- > 0;) hlo_sift_rows(rows, at, count);
    for (at = count; --at > 0;) {
        hlo_row greatest = rows[0];
        rows[0] = rows[at];
        hlo_sift_rows(rows, 0, at);
        rows[at] = greatest;
    }
}

/* Whether each row of one extent is apart from each row of another. With may_share, a row may meet itself. */
static __inline__ int hlo_rows_are_apart(const hlo_extent *a, const hlo_extent *b, int may_share)
{
    long long a_count = hlo_count_rows(a), b_count = hlo_count_rows(b), i, j, first = 0;
    hlo_row few[64], *rows = few, *others;
    int are_apart = 1;
    if (a->size == 0 || b->size == 0) return 1;
    if (a->size < 0 || b->size < 0 || a_count == 1LL << 62 || b_count == 1LL << 62) return 0;
    if (a_count + b_count > 64) rows = (hlo_row *)hlo_allocate(hlo_product(a_count + b_count, sizeof *rows));
    if (!rows) return 0;
    others = rows + a_count;
    hlo_list_rows(rows, a_count, a);
    hlo_list_rows(others, b_count, b);
    for (i = 0; i < a_count && are_apart; i++) {
        while (first < b_count && others[first].start + b->size <= rows[i].start) first++;
        for (j = first; j < b_count && are_apart && others[j].start < rows[i].start + a->size; j++)
            are_apart = may_share && others[j].slot == rows[i].slot && others[j].outer_slot == rows[i].outer_slot;
    }
    if (rows != few) hlo_release(rows);
    return are_apart;
}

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
