// expect: skipped
// A selected lvalue, a pointer whose type isn't worked out, and a struct with a volatile member all count.
#include "support.h"

static int values[16], *shared = values;
static struct port { volatile int value; } ports[4], copies[4];

int main(void)
{
    __extension__ __auto_type loaded = __atomic_load_n(&shared, __ATOMIC_RELAXED);
    int count = 0;
    FILL_ARRAY(int, values);
#pragma hlo reverse
    for (int i = 1; i < 16; i++)
        _Generic(0, int: values[i]) = values[i - 1] + 1;
#pragma hlo reverse
    for (int i = 0; i < 16; i++) {
        values[i] += count;
        __builtin_choose_expr(1, count, 0)++;
    }
#pragma hlo reverse
    for (int i = 1; i < 16; i++)
        values[i] += loaded[i - 1];
#pragma hlo reverse
    for (int i = 0; i < 4; i++)
        copies[i] = ports[i];
    SHOW(values);
}
