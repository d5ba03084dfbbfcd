// expect: skipped
// The two have other widths, so this is no `memcpy`.
#include "support.h"

static enum __attribute__((packed)) { LOW, HIGH } narrow[16] = {HIGH, LOW, HIGH, HIGH};
static enum { OFF, ON } wide[16];

int main(void)
{
#pragma GCC diagnostic ignored "-Wenum-conversion"
#pragma hlo idiom
    for (int i = 0; i < 16; i++)
        wide[i] = narrow[i];
    SHOW(wide);
}
