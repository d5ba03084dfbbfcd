// expect: applied
// The copies share one object, which needs a local type and a local enumerator.
#include <stdio.h>

int main(void)
{
    int calls = 100;
#pragma hlo unroll(3)
    for (int i = 0; i < 7; i++) {
        printf("%d ", calls);
        enum { START = 5 };
        struct tally { int count; };
        typedef struct tally tally;
        static tally calls = {START};
        printf("%d\n", calls.count += i);
    }
}
