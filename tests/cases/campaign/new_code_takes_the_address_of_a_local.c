// expect: applied
// Vector stores, `memset` and walking pointers reach a local array whose address the user never took.
#include "support.h"

static float stored_by_vectors(const float *in, float scale)
{
    float row[16] = {0}, total = 0;
#pragma hlo vectorize(j: 8) hoist(i)
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 16; j++)
            row[j] = in[i * 16 + j];
        total += row[3] * (scale * scale);
    }
    return total;
}

static int cleared_by_memset(int x)
{
    int row[16], first, second;
    row[2] = x;
#pragma hlo idiom cse
    {
        first = row[2] * (x + 1);
        for (int j = 0; j < 16; j++)
            row[j] = 0;
        second = row[2] * (x + 1);
    }
    return first - second;
}

static int stored_by_a_pointer(int x)
{
    int row[16] = {0}, total = 0;
#pragma hlo ivopts hoist
    for (int j = 0; j < 16; j++) {
        row[j] = j + x * x;
        total += row[5];
    }
    return total;
}

static void halve(int whole, int *half) { *half = whole / 2; }

static void lent_to_a_helper(int *values)
{
    int half;
#pragma hlo unroll_and_jam(2) combine vectorize(i: 4)
    for (int i = 0; i < 64; i++) {
        halve(values[i], &half);
        values[i] += half;
    }
}

int main(void)
{
    float in[64];
    int values[64];
    FILL_ARRAY(float, in);
    FILL_ARRAY(int, values);
    lent_to_a_helper(values);
    SHOW(values);
    printf("%a %d %d\n", stored_by_vectors(in, 3), cleared_by_memset(7), stored_by_a_pointer(2));
}
