// expect: applied
// The value that the guard loads is named after a member, and here two of those have one name.
#include "support.h"

struct buffer { int *data; };
struct image { struct buffer *data; };

static void brighten(struct image *image, int n)
{
#pragma hlo vectorize(4)
    for (int i = 0; i < n; i++)
        image->data->data[i] += 1;
}

int main(void)
{
    int pixels[11] = {0};
    struct buffer buffer = {pixels};
    struct image image = {&buffer};
    brighten(&image, 11);
    SHOW(pixels);
}
