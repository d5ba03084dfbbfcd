/* Runs each kernel of a batch and its untransformed twin on the same inputs, and compares all that they leave.
   The twin notes the addresses that it touches; under ASan the rest of each array is then off limits. */
#include <stddef.h>

/* Declared by hand, since the system may have no headers for a 32-bit target. */
int *__errno_location(void) __attribute__((const));
#define errno (*__errno_location())
int dprintf(int, const char *, ...), atoi(const char *), abs(int), memcmp(const void *, const void *, size_t);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
void _exit(int), __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((noreturn));
unsigned alarm(unsigned);
double sqrt(double), fabs(double), log(double), exp(double), floor(double);
double fmax(double, double), copysign(double, double);
float sqrtf(float), fabsf(float);
void __asan_poison_memory_region(const volatile void *, size_t) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *, size_t) __attribute__((weak));

enum { ROWS = 100, COLUMNS = 128, CELLS = ROWS * COLUMNS };
TA ga[ROWS][COLUMNS];
TB gb[ROWS][COLUMNS];
TC gc[ROWS][COLUMNS];
int order[COLUMNS];
TC shared;

#define STRUCTS(type) \
    typedef struct { type *data; int stride; } type##_view; \
    typedef struct { type x, y; } type##_pair;
STRUCTS(TA) STRUCTS(TB) STRUCTS(TC)

struct call {
    int n, m, p, lda, flag, base;
    TA *a, **a_rows;
    TB *b, **b_rows;
    TC *c, **c_rows, total;
};

struct kernel {
    void (*twin)(struct call *), (*transformed)(struct call *);
    int limit, may_overlap, takes_negative, takes_short_rows;
};
extern const struct kernel kernels[];

static unsigned long long trace;
static volatile unsigned port;

void emit(long long value);
void keep(double value);
static inline int clamp(int x, int n) { if (x >= n) x = n - 1; return x < 0 ? 0 : x; }
static inline double blend(double x, double y) { double half = x * 0.5; return half + y * 0.25; }
static inline unsigned mix(unsigned x, unsigned y) { return x * 3u + (y >> 1); }
static inline int rounded(double x) { return x > -99 && x < 99 ? (int)(x + 0.5) : 7; }
static inline long offset_of(long row, long column, int stride) { return row * stride + column; }
static inline TC least(TC x, TC y) { return x < y ? x : y; }
static inline TC_pair paired(TC x, TC y) { TC_pair both = {x, y}; return both; }
static inline void add_to(TC *sum, TC term) { *sum += term; }
static inline void halve(TC whole, TC *low, TC *high) { *low = whole / 2; *high = whole - *low; }
static inline void add_to_each(TC *to, int count, TC term) { while (count-- > 0) *to++ += term; }
static inline TC total_of(const TC *from, int count) { TC sum = 0; for (int k = 0; k < count; k++) sum += from[k]; return sum; }
static inline int first_above(const TC *from, int count, TC limit) { for (int k = 0; k < count; k++) if (from[k] > limit) return k; return -1; }
static inline void sort_two(TC *x, TC *y) { if (*y < *x) { TC first = *x; *x = *y; *y = first; } }

static char *const arrays[3] = {(char *)ga, (char *)gb, (char *)gc};
static const size_t sizes[3] = {sizeof ga, sizeof gb, sizeof gc};
static size_t lowest[3], highest[3];
static double initial[3][CELLS], expected[3][CELLS];

__attribute__((noinline)) void emit(long long value) { trace = trace * 1000003 + value; }

void keep(double value)
{
    long long bits = 0;
    if (value == value)
        memcpy(&bits, &value, sizeof bits);
    emit(bits);
}

static void *touch(size_t size, const void *address)
{
    for (int which = 0; which < 3; which++) {
        size_t at = (size_t)address - (size_t)arrays[which];
        if (at < sizes[which]) {
            lowest[which] = at < lowest[which] ? at : lowest[which];
            highest[which] = at + size > highest[which] ? at + size : highest[which];
            return (void *)address;
        }
    }
    _exit(3);
}

static struct call scenario(const struct kernel *kernel, int number)
{
    static TA *a_rows[ROWS];
    static TB *b_rows[ROWS];
    static TC *c_rows[ROWS];
    const int most = kernel->limit;
    const int counts[][3] = {
        {most, most - 1, most - 2}, {most - 3, most, 5}, {8, 8, 8}, {0, 3, 2}, {1, 1, 1}, {5, 0, 3}, {2, 7, 0},
        {-1, 4, -2}, {most - 1, most, 6}, {7, 9, 4}, {9, 6, 7}, {6, 8, 9}, {most, 7, 3}, {4, 3, 2},
    };
    const int *count = counts[number], bases[] = {0, -7, 2147483647 - 2 * most - 8, -2147483647 + 4};
    struct call call = {count[0], count[1], count[2], 2 * most + 8, number % 3, bases[number < 2 ? number : number % 4],
                        (TA *)ga + 8, a_rows, (TB *)gb + 8, b_rows, (TC *)gc + 8, c_rows};
    if (number == 7 && !kernel->takes_negative)
        call.n = 3, call.p = 1;
    if (number == 8 && kernel->takes_short_rows)
        call.lda = 3;
    if (number > 8 && kernel->may_overlap) {
        const int shifts[] = {0, 1, -1, 2 * most + 8, 3};
        call.a = (TA *)call.c + shifts[number - 9];
        if (number % 2 == 0)
            call.b = (TB *)call.c + 2;
    }
    for (int row = 0; row < ROWS; row++) {
        int place = (number == 13 && kernel->may_overlap ? row / 2 : row * 7 % 99) * call.lda;
        a_rows[row] = call.a + place, b_rows[row] = call.b + place, c_rows[row] = call.c + place;
    }
    return call;
}

static void run(void (*function)(struct call *), struct call call)
{
    shared = trace = port = errno = 0;
    function(&call);
    emit(errno), emit(port), emit(call.n), emit(call.m), keep(call.total), keep(shared);
}

/* NaNs are equal whatever their payload. */
#define SAME(type, array, which)                                                              \
    if (memcmp(array, expected[which], sizeof array))                                         \
        for (int at = 0; at < CELLS; at++) {                                                  \
            type x = ((type *)array)[at], y = ((type *)expected[which])[at];                  \
            if (memcmp(&x, &y, sizeof x) && (x == x || y == y))                               \
                return 0;                                                                     \
        }

static int agrees(const struct kernel *kernel, int index, int number)
{
    struct call call = scenario(kernel, number);
    for (int which = 0; which < 3; which++) {
        memcpy(arrays[which], initial[which], sizes[which]);
        lowest[which] = sizes[which], highest[which] = 0;
    }
    dprintf(2, "@twin %d %d\n", index, number);
    run(kernel->twin, call);
    unsigned long long expected_trace = trace;
    for (int which = 0; which < 3; which++) {
        memcpy(expected[which], arrays[which], sizes[which]);
        memcpy(arrays[which], initial[which], sizes[which]);
        if (__asan_poison_memory_region) {
            __asan_poison_memory_region(arrays[which], lowest[which]);
            __asan_poison_memory_region(arrays[which] + highest[which], sizes[which] - highest[which]);
        }
    }
    dprintf(2, "@transformed %d %d\n", index, number);
    run(kernel->transformed, call);
    for (int which = 0; which < 3 && __asan_unpoison_memory_region; which++)
        __asan_unpoison_memory_region(arrays[which], sizes[which]);
    SAME(TA, ga, 0) SAME(TB, gb, 1) SAME(TC, gc, 2)
    return trace == expected_trace;
}

/* The argument is the first kernel to run. */
int main(int count, char **arguments)
{
    unsigned state = 1;
    for (int at = 0; at < CELLS; at++) {
        double values[3];
        for (int which = 0; which < 3; which++)
            values[which] = (int)((state = state * 1664525u + 1013904223u) >> 16) % 61 - 20;
        ((TA *)initial[0])[at] = (TA)0.5 ? (TA)(values[0] / 7) : (TA)(int)values[0];
        ((TB *)initial[1])[at] = (TB)0.5 ? (TB)(values[1] / 9) : (TB)(int)values[1];
        ((TC *)initial[2])[at] = (TC)0.5 ? (TC)(values[2] / 3) : (TC)(int)values[2];
        order[at % COLUMNS] = (state >> 8) % 11;
    }
    for (int index = count > 1 ? atoi(arguments[1]) : 0; kernels[index].twin; index++) {
        alarm(20);
        for (int number = 0; number < 14; number++)
            if (!agrees(&kernels[index], index, number)) {
                dprintf(2, "the results differ\n");
                _exit(1);
            }
    }
    return 0;
}
