// expect: applied
// The input's own names are used, a later one doesn't clash, and no type becomes another of its width.
#include "support.h"
typedef long s64;
#define KIND(x) _Generic((x), long: 1, long long: 2, unsigned char: 3, default: 4)

#pragma hlo to_nac_types
static unsigned short first(long a, long long b) {
    unsigned const char c = 200;
    static long unsigned long int d = 5;
    struct { signed f : 3; } bits = { -2 };
    printf("%d %d %d %d %d\n", KIND(a), KIND(b), KIND(+c), KIND(d), bits.f);
    return (unsigned short)-1;
}

typedef unsigned char u8;

#pragma hlo to_nac_types
static unsigned short second(unsigned char x) { return x + 1; }

#pragma hlo from_nac_types
static s64 third(const u8 *p) { return (s64)*p * sizeof(u8[3]); }

int main(void) {
    u8 byte = 7;
    int value = first(1, 2);
    printf("%d %d %ld\n", value, second(255), third(&byte));
    return 0;
}
