// expect: skipped
// Neither can go ahead of the first loop, and both must outlive the second.
#include "support.h"

static int first[9], second[9];

int main(void)
{
    const int *kept;
#pragma hlo fuse
    for (int i = 0; i < 9; i++)
        first[i] = i;
    kept = (int[]){1, 2};
    for (int i = 0; i < 9; i++)
        second[i] = i;
    printf("%d\n", kept[1]);
#pragma hlo fuse
    for (int i = 0; i < 9; i++)
        first[i]++;
    const int last = first[8];
    for (int i = 0; i < 9; i++)
        second[i]++;
    printf("%d\n", last);
}
