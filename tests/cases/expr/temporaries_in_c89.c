/*
// expect: applied
// flags: -std=c89
*/
#include "support.h"
static int calls;
static int next(void) { return calls++ * 37 - 100; }

#pragma hlo kmul kdiv cse
static int run(int k) {
    int first = next() / 7, second = (first + k) * (first + k);
    switch (k) {
    case 0:
        return next() * 45;
    case 1:
    again:
        second += next() % 10 + (first ^ k) + (first ^ k);
        if (calls % 3)
            goto again;
    }
    while (next() / 9 < k)
        second++;
    return second;
}

int main(void) {
    int k;
    for (k = 0; k < 4; k++)
        printf("%d\n", run(k));
    return 0;
}
