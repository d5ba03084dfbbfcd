/* The main program of every kernel: `KERNEL [tiny|small|prime|pow2|large|NUMBER] [wall]`.
 * It prints `check VALUE TOLERANCE` for each result of the first call, then `seconds TIME` for the fastest call.
 * It is compiled apart from the kernels, so that every compiler's code is given the same data. */
#define _POSIX_C_SOURCE 200809L
#include "bench.h"
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Calls are timed in batches long enough to hide the clock's own cost, until the total has passed. */
#define BATCH_SECONDS 2e-4
#define TOTAL_SECONDS 2e-2
#define MAX_ARRAYS 16

enum element { F64, F32, INTEGER };

static struct array {
    enum element element;
    size_t bytes;
    void *data;
    void *initial; /* What a checked array held before the first call; null for the others. */
} arrays[MAX_ARRAYS];
static int array_count;

static const char *scale = "large";
static clockid_t clock_id = CLOCK_THREAD_CPUTIME_ID;

static void fail(const char *cause)
{
    fprintf(stderr, "%s\n", cause);
    exit(1);
}

static int is_prime(int n)
{
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0)
            return 0;
    return 1;
}

int size(int large)
{
    if (!strcmp(scale, "large"))
        return large;
    if (!strcmp(scale, "tiny"))
        return 8;
    if (!strcmp(scale, "small"))
        return large / 8 + 9;
    if (!strcmp(scale, "pow2"))
        return 1 << lround(log2(large));
    if (!strcmp(scale, "prime")) {
        while (!is_prime(large))
            large++;
        return large;
    }
    if (atoi(scale) < 8)
        fail("the size must be tiny, small, prime, pow2, large or a number from 8 up");
    return atoi(scale);
}

int fixed(int value)
{
    return value;
}

/* The high half of a linear congruential generator. */
static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 32;
}

static uint64_t noise = 1;

static double next_real(uint64_t *state)
{
    return next_random(state) / 2147483648.0 - 1;
}

static void *allocate(size_t bytes)
{
    void *data;
    if (posix_memalign(&data, 64, bytes))
        fail("out of memory");
    return data;
}

static void *new_array(enum element element, size_t bytes)
{
    if (array_count == MAX_ARRAYS)
        fail("too many arrays: raise MAX_ARRAYS");
    arrays[array_count] = (struct array){element, bytes, allocate(bytes), NULL};
    return arrays[array_count++].data;
}

void *random_f64(long count)
{
    double *data = new_array(F64, count * sizeof *data);
    for (long i = 0; i < count; i++)
        data[i] = next_real(&noise);
    return data;
}

void *random_f32(long count)
{
    float *data = new_array(F32, count * sizeof *data);
    for (long i = 0; i < count; i++)
        data[i] = next_real(&noise);
    return data;
}

void *random_bytes(long count)
{
    uint8_t *data = new_array(INTEGER, count);
    for (long i = 0; i < count; i++)
        data[i] = next_random(&noise) >> 24;
    return data;
}

void *random_i16(long count)
{
    return random_bytes(2 * count);
}

void *random_i32(long count, int limit)
{
    int32_t *data = new_array(INTEGER, count * sizeof *data);
    for (long i = 0; i < count; i++)
        data[i] = (uint64_t)next_random(&noise) * limit >> 32;
    return data;
}

void *dominant_f64(int n)
{
    double (*a)[n] = random_f64((long)n * n);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++)
            a[i][j] = a[j][i];
        a[i][i] = n;
    }
    return a;
}

void *checked(void *data)
{
    for (struct array *a = arrays; a < arrays + array_count; a++)
        if (a->data == data)
            a->initial = allocate(a->bytes);
    return data;
}

/* Integers must match exactly. Reals are summed with random weights, so that rounding errors grow no faster than
 * the array's 2-norm, while one wrong element among millions still shows. */
static void print_check(const struct array *a)
{
    if (a->element == INTEGER) {
        uint64_t hash = 0;
        for (size_t i = 0; i < a->bytes; i++)
            hash = (hash + ((uint8_t *)a->data)[i] + 1) * 0x9e3779b97f4a7c15u;
        printf("check %.0f 0\n", (double)(hash >> 12));
        return;
    }
    uint64_t weights = 2;
    double sum = 0, squares = 0;
    size_t count = a->bytes / (a->element == F64 ? sizeof(double) : sizeof(float));
    for (size_t i = 0; i < count; i++) {
        double value = a->element == F64 ? ((double *)a->data)[i] : ((float *)a->data)[i];
        double weight = next_real(&weights);
        sum += value * (weight + copysign(1, weight));
        squares += value * value;
    }
    if (!isfinite(sum))
        fail("a result is not finite");
    printf("check %.17g %.3g\n", sum, sqrt(squares) * (a->element == F64 ? 1e-9 : 5e-5));
}

static void save(const struct array *a)
{
    memcpy(a->initial, a->data, a->bytes);
}

static void restore(const struct array *a)
{
    memcpy(a->data, a->initial, a->bytes);
}

static void each_result(void (*action)(const struct array *))
{
    for (const struct array *a = arrays; a < arrays + array_count; a++)
        if (a->initial)
            action(a);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(clock_id, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* What the restoring between the calls of a batch adds to its time. */
static double restoring_seconds(long batch)
{
    double best = INFINITY;
    for (int trial = 0; trial < 5; trial++) {
        double start = now();
        for (long call = 1; call < batch; call++)
            each_result(restore);
        best = fmin(best, now() - start);
    }
    return best;
}

int timing(void)
{
    static long batches, batch = 1, calls_left;
    static double start, total, overhead, best = INFINITY;

    if (calls_left > 0) {
        calls_left--;
        each_result(restore);
        return 1;
    }
    if (batches == 0) {
        each_result(save);
    } else {
        double elapsed = now() - start;
        if (batches == 1)
            each_result(print_check);
        total += elapsed;
        if (elapsed < BATCH_SECONDS) {
            batch *= 2;
            overhead = restoring_seconds(batch);
        } else if (elapsed > overhead) {
            best = fmin(best, (elapsed - overhead) / batch);
        }
        if (total >= TOTAL_SECONDS && isfinite(best)) {
            printf("seconds %.6g\n", best);
            return 0;
        }
        each_result(restore);
    }
    batches++;
    calls_left = batch - 1;
    start = now();
    return 1;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        scale = argv[1];
    if (argc > 2 && !strcmp(argv[2], "wall"))
        clock_id = CLOCK_MONOTONIC;
    run();
    return 0;
}
