// expect: applied
// Nothing shows the width of long, so the output tests it.
int printf(const char *, ...);
#pragma hlo kmul kdiv
static long mix(long x, unsigned u) { return x * 10 / 7 + u % 1000; }
int main(void) { return !printf("%ld %ld\n", mix(-123456, 4000000123u), mix(99, 5)); }
