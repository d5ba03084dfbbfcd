// expect: applied
#include "support.h"
static int next(void) { static int calls; return ++calls * -41; }
int main(void) {
    int k = next();
#pragma hlo cse kdiv split_decls
    int a = next() / 7, b = (k + a) * (k + a), c = (k + a) % 9;
    printf("%d %d %d\n", a, b, c);
    return 0;
}
