// expect: applied
// A load, a division or an unset variable is tested only if the loop would have tested it.
#include <stdio.h>

struct options {
    int mode;
};

static unsigned mix(int n, int m, const struct options *options, int divisor)
{
    unsigned h = 1;
    int late;
    if (n > 0)
        late = n % 2;
#pragma hlo unswitch
    for (int i = 0; i < n; i++) {
        h += late ? 3 : i;
        if (divisor && 12 / divisor > 3)
            h ^= 0x55;
        for (int j = 0; j < m; j++)
            switch (options->mode) {
            case 0:
                h *= 3;
                __attribute__((fallthrough));
            case 1 ... 2:
                if (j == 1)
                    break;
                h += j;
                break;
            case 3:
                continue;
            default:
                h *= 7;
            }
    }
    return h;
}

int main(void)
{
    printf("%x %x\n", mix(0, 4, NULL, 0), mix(3, 0, NULL, 0));
    for (int mode = 0; mode < 5; mode++)
        printf("%x\n", mix(2 + mode, 3, &(struct options){mode}, mode));
}
