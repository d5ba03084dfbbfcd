// expect: skipped
#include "support.h"

int main(void) {
    int steps = 0;
#pragma hlo auto
    for (int value = 27; value != 1; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    SHOW(steps);
    return 0;
}
