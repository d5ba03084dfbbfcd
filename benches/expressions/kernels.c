/* One loop for each expression clause. Prints each one's name, best time for an element, and checksum. */
#include <stdio.h>
#include <time.h>

enum { N = 4096, SERIES = 8, CALLS = 16, SAMPLES = 12 };

/* Calls take turns over several series, so that the branch predictor can't learn the data. */
static int inputs[SERIES * CALLS][N], output[N];

static void invariant_unsigned(const int *restrict in, int *restrict out, int d) {
#pragma hlo kdiv
    for (int i = 0; i < N; i++)
        out[i] = (unsigned)in[i] / (unsigned)d;
}

static void invariant_signed(const int *restrict in, int *restrict out, int d) {
#pragma hlo kdiv
    for (int i = 0; i < N; i++)
        out[i] = in[i] / d;
}

static void invariant_remainder(const int *restrict in, int *restrict out, int d) {
#pragma hlo kdiv
    for (int i = 0; i < N; i++)
        out[i] = (unsigned)in[i] % (unsigned)d;
}

static void constant_divisor(const int *restrict in, int *restrict out, int d) {
#pragma hlo kdiv
    for (int i = 0; i < N; i++)
        out[i] = in[i] / 7 + in[i] % 10;
}

static void constant_factor(const int *restrict in, int *restrict out, int d) {
#pragma hlo kmul
    for (int i = 0; i < N; i++)
        out[i] = (in[i] >> 8) * 45 + i * 10;
}

static void identities(const int *restrict in, int *restrict out, int d) {
#pragma hlo divmod
    for (int i = 0; i < N / 8; i++)
        for (int j = 0; j < 8; j++)
            out[i * 8 + j] = in[(i * 12 + j) / 12] / 4 + (i * 12 + j) % 12;
}

static void extremes(const int *restrict in, int *restrict out, int d) {
#pragma hlo branchless
    for (int i = 0; i < N; i++) {
        int x = in[i], y = in[i ^ 1];
        out[i] = (x < y ? x : y) ^ (x < 0 ? -x : x);
    }
}

/* Every step is exact in a double, so each order gives the same bits. */
#define POLYNOMIAL(x) (1 + 2*x + 3*x*x - 4*x*x*x + 5*x*x*x*x - 6*x*x*x*x*x + 7*x*x*x*x*x*x + 8*x*x*x*x*x*x*x)

static void by_horner(const int *restrict in, int *restrict out, int d) {
#pragma hlo horner
    for (int i = 0; i < N; i++) {
        double x = in[i] & 7;
        out[i] = POLYNOMIAL(x);
    }
}

static void by_estrin(const int *restrict in, int *restrict out, int d) {
#pragma hlo estrin
    for (int i = 0; i < N; i++) {
        double x = in[i] & 7;
        out[i] = POLYNOMIAL(x);
    }
}

static void repeats(const int *restrict in, int *restrict out, int d) {
#pragma hlo cse
    for (int i = 0; i < N; i++)
        out[i] = ((in[i] >> 20) / d + i) * ((in[i] >> 20) / d + i) - ((in[i] >> 20) / d ^ d);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

/* The compiler sees neither which kernel is called nor with what divisor. */
static void measure(const char *name, void (*volatile kernel)(const int *, int *, int)) {
    double best = 1e30;
    unsigned checksum = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = now(), taken;
        for (int call = 0; call < CALLS; call++)
            kernel(inputs[sample % SERIES * CALLS + call], output, 1000 + call);
        taken = (now() - start) / (CALLS * N);
        best = taken < best ? taken : best;
        for (int i = 0; i < N; i++)
            checksum = checksum * 31 + output[i];
    }
    printf("%s\t%f\t%08x\n", name, best, checksum);
}

int main(void) {
    unsigned long long state = 1;
    for (int series = 0; series < SERIES * CALLS; series++)
        for (int i = 0; i < N; i++) {
            state = state * 6364136223846793005ULL + 1442695040888963407ULL;
            inputs[series][i] = (int)(state >> 32) | 1;
        }
    measure("kdiv, `unsigned / d`", invariant_unsigned);
    measure("kdiv, `int / d`", invariant_signed);
    measure("kdiv, `unsigned % d`", invariant_remainder);
    measure("kdiv, constants", constant_divisor);
    measure("kmul", constant_factor);
    measure("divmod", identities);
    measure("branchless", extremes);
    measure("horner", by_horner);
    measure("estrin", by_estrin);
    measure("cse", repeats);
    return 0;
}
