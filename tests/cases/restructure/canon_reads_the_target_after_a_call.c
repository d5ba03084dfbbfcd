// expect: applied
#include "support.h"
enum level { LOW, HIGH };
static int total = 1;
static int bump(void) { return total *= 10; }

#pragma hlo canon
int main(void) {
    enum level level = LOW;
    double _Complex z = 1;
    char text[] = "abc", *p = text;
    total += bump();
    level++;
    volatile int port = 2;
    total += port++;
    port <<= bump() > 0;
    total += port;
    z *= 2;
    for (int i = 0; *p; i++)
        *p++ -= 32 - i;
    total -= p - text > 2 ? total / 2 : 0;
    printf("%d %d %g %s\n", total, level, (double)z, text);
    return 0;
}
