// expect: applied
// A tag or an enumerator that an expression defines lasts until its block ends, and `struct tag;` hides an outer one.
#include "support.h"

struct box { int value; };

static int unboxed(int value)
{
    struct box own = {value};
    return own.value;
}

static int padded(int value)
{
    struct box { char bytes[3]; };
    return unboxed(value) + (int)sizeof(struct box);
}

static int total(int value)
{
#pragma hlo inline
    return padded(value);
}

int main(void)
{
    int sizes[8], sums[8];
#pragma hlo vectorize(4)
    for (int i = 0; i < 8; i++) {
        sizes[i] = (int)sizeof(struct own { char bytes[5]; }) + (int)(enum { ONE = 1 })i;
        sums[i] = (int)sizeof(struct own) + ONE + i;
    }
#pragma hlo sink_decls
    {
        struct box outer;
        int doubled;
        sums[0] = total(1000);
        {
            struct box;
            outer.value = sums[1];
            doubled = outer.value * 2;
            sums[2] = doubled;
        }
    }
    SHOW(sizes);
    SHOW(sums);
}
