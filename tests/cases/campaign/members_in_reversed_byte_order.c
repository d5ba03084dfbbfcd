// expect: skipped
// flags: -w
// Copying the bytes of such a member would not copy its value.
#include "support.h"

static struct __attribute__((scalar_storage_order("big-endian"))) {
    unsigned words[16];
} packet;

int main(void)
{
    unsigned out[16];
#pragma hlo vectorize
    for (int i = 0; i < 16; i++)
        packet.words[i] += i;
#pragma hlo idiom
    for (int i = 0; i < 16; i++)
        out[i] = packet.words[i];
    SHOW(out);
}
