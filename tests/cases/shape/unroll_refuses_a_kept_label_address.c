// expect: skipped
// says: middle
// The address taken in one iteration is used in the next, where it would lead into the wrong copy.
#include <stdio.h>

int main(void)
{
    void *resume = 0;
#pragma hlo unroll(2)
    for (int i = 0; i < 4; i++) {
        if (resume)
            goto *resume;
        resume = &&later;
        puts("first");
    later:
        printf("%d\n", i);
    }
}
