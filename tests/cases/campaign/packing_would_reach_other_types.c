// expect: skipped
// `#pragma pack` holds for the text after it, so copies and moves change which structs it covers.
#include "support.h"

#pragma pack(push, 1)
static int packed_size(void)
{
    struct { char c; int v; } own = {1, 2};
    return sizeof own + own.v;
}
#pragma pack(pop)

int main(void)
{
    int sizes[4];
#pragma hlo unroll(2)
    for (int i = 0; i < 4; i++) {
        struct { char c; int v; } own = {1, i};
        sizes[i] = sizeof own + own.v;
#pragma pack(1)
    }
#pragma pack()
#pragma hlo hoist_decls
    {
        sizes[0]++;
#pragma pack(push, 1)
        sizes[1]++;
        struct pair { char c; int v; };
#pragma pack(pop)
        sizes[2] += sizeof(struct pair);
    }
#pragma hlo inline(packed_size)
    sizes[3] += packed_size();
    SHOW(sizes);
}
