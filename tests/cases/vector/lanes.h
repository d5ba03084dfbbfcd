/* Each `LOOP` is one vectorised loop over the arrays below, which start from the same values each time. */
#include "support.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = 67 };

static struct {
    char c[N];
    signed char s8[N], t8[N];
    unsigned char u8[N], v8[N];
    short s16[N], t16[N];
    unsigned short u16[N];
    int s32[N], t32[N];
    unsigned u32[N];
    long long s64[N];
    float f[N], g[N];
    double d[N];
} in, out;

/* Noise, with each type's extremes, zeros of both signs, and NaNs among it. */
static void prepare(void) {
    static const int ends[] = {0, 1, -1, 127, -128, 255, 32767, -32768, 65535};
    static const float special[] = {0.0f, -0.0f, NAN, 2.5f, -2.5f, 0.5f};
    for (size_t at = 0; at < sizeof in; at++)
        ((unsigned char *)&in)[at] = (unsigned char)next_random();
    for (int i = 0; i < N; i++) {
        int end = ends[next_random() % 9];
        in.s32[i] = in.s32[i] / 65536 * 3, in.t32[i] %= 100, in.s64[i] /= 4;
        if (i % 3 == 0)
            in.s8[i] = (signed char)end, in.u8[i] = (unsigned char)end, in.s16[i] = in.t16[i] = (short)end;
        in.f[i] = i % 4 ? (float)(next_random() - 16000) / 77 : special[next_random() % 6];
        in.g[i] = i % 2 ? (float)(next_random() - 16000) / 77 : special[next_random() % 6];
        in.d[i] = (next_random() - 16000) / 7.0;
    }
}

static void report(int line) {
    int error = errno;
    for (int i = 0; i < N; i++) {
        out.f[i] = isnan(out.f[i]) ? 1e9f : out.f[i];
        out.d[i] = isnan(out.d[i]) ? 1e9 : out.d[i];
    }
    printf("%d: %08lx %d\n", line, hash(&out, sizeof out), error);
    memset(&out, 1, sizeof out);
    errno = 0;
}

#ifdef REFERENCE
#define VECTORIZE
#else
#define VECTORIZE _Pragma("hlo vectorize(i: 32)")
#endif

#define LOOP_OVER(header, ...) VECTORIZE for header { __VA_ARGS__; } report(__LINE__)
#define LOOP(...) LOOP_OVER((int i = 0; i < 64; i++), __VA_ARGS__)
