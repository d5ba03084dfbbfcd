// expect: applied
// No plain pointer may point at its elements, which are misaligned.
#include "support.h"

static struct __attribute__((packed)) record { char kind; int values[40], copy[40]; } record;

static void update(struct record *to, int count)
{
#pragma hlo ivopts
    for (int i = 0; i < count; i++)
        to->values[i] = i * i;
#pragma hlo vectorize(8)
    for (int i = 0; i < count; i++)
        to->values[i] += to->values[i] > 9 ? i : 1;
#pragma hlo idiom
    for (int i = 0; i < count; i++)
        to->copy[i] = to->values[i];
#pragma hlo prefetch(values, 4) pack(copy: i)
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            to->copy[j] += to->values[j];
}

int main(void)
{
    update(&record, 37);
    SHOW(record);
}
