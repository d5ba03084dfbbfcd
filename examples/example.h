/* What the examples share: the size argument, test data, and the report. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int size_argument(int argc, char **argv, int otherwise)
{
    int n = argc > 1 ? atoi(argv[1]) : otherwise;
    if (n <= 0) {
        fprintf(stderr, "usage: %s [SIZE], where SIZE is a positive number\n", argv[0]);
        exit(2);
    }
    return n;
}

/* An array of repeatable values in [0, 1]. */
static void *new_array(size_t count)
{
    double *array = calloc(count, sizeof *array);
    if (!array) {
        perror("calloc");
        exit(1);
    }
    for (size_t i = 0; i < count; i++)
        array[i] = rand() / (double)RAND_MAX;
    return array;
}

static void report(clock_t start, const void *result, size_t count)
{
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC, checksum = 0;
    const double *values = result;
    for (size_t i = 0; i < count; i++)
        checksum += values[i] * (double)(1 + i % 13);
    printf("checksum %.17g\ntime %.4f s\n", checksum, seconds);
}
