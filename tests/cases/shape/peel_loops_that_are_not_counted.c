// expect: applied
// The first iterations of a list walk and a do-while, and the last of loops that may wrap or stop early.
#include <stdio.h>

struct node {
    int value;
    struct node *next;
};

static void peeled(const struct node *node, unsigned n, int stride)
{
    unsigned h = 1, u;
    int i = 0;
#pragma hlo peel(2)
    for (; node; node = node->next) {
        if (node->value == 3)
            continue;
        if (node->value == 1)
            break;
        h = h * 33 + node->value;
    }
#pragma hlo peel(2)
    do
        h = h * 33 + i;
    while (++i < (int)n);
#pragma hlo peel(-2)
    for (u = 0; u < n; u += 2) {
        if (u == 6)
            break;
        h = h * 33 + u;
    }
#pragma hlo peel(-1)
    for (int k = 0; k <= (int)n; k += stride)
        h = h * 33 + k;
#pragma hlo peel(-2)
    while (n--)
        h = h * 33 + n;
    printf("%x %d %u %u %d\n", h, i, u, n, node ? node->value : -1);
}

int main(void)
{
    struct node nodes[10];
    for (int n = 0; n < 10; n++) {
        nodes[n] = (struct node){n, n ? &nodes[n - 1] : NULL};
        peeled(&nodes[n], n, 1 + n % 3);
    }
}
