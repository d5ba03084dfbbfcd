/* A tour of GNU C in which every construct shows in the output. With PLAIN it needs no header. */
#ifdef PLAIN
int printf(const char *, ...);
#define assert(holds) ((void)(holds))
#else
#include <assert.h>
#include <stdio.h>
#endif

typedef int word;
typedef struct cell { struct cell *next; word value : 5, : 0; union { long whole; char part[8]; }; } cell;
enum colour { RED, GREEN = RED + 4, BLUE, };
static int twice(int x) { return 2 * x; }
static int (*pick(int which))(int) { return which ? twice : 0; }
static int old(a, b) short b; int a; { return a - b; }
static int shadow(int word) { return (word) * -1; }

static int precedence(int a, int b, int c) {
    int *p = &a, r = a - (b - c) - -b + - -c;
    r += (a, b) * (a + b) / *p % (c | 1) << (a & 1);
    r ^= (a < b) == (b < c) ? a & b | c : (a = b) ? 1 : a ?: 2;
    r += (a ? b : c) ? !a == b : ~(a + b);
    (*p)++;
    return r + *p++ + sizeof(char) * (long)-c + sizeof -a + (a || b) && c ? r : -r;
}

static int statements(int n) {
    __label__ done;
    static void *const targets[] = { &&even, &&odd };
    int total = 0, i;
    for (i = 0; i < n; i++) {
        if (i > 1) { if (i & 1) total++; } else total += 100;
        switch (i) {
        case 0 ... 2: total += 3;
        case 3: if (n) { default: total ^= 8; }
        }
        do total--; while (0);
        while (total < 0);
        goto *targets[i & 1];
    even: total *= 2;
    odd: if (total > 900) goto done;
    }
done:
    return total + ({ int word = n; word * 2; }) + (word)-n;
}

int main(void) {
    cell first = { .value = -3, .part[1] = 2 }, *cells[2] = { [1] = &first };
    __typeof__(first.whole) wide __attribute__((aligned(16))) = (cell){ 0, 7 }.value;
    int n = 3, rows[n][2], (*row)[2] = rows;
    struct packed {
        char c;
        int i;
    } __attribute__((packed));
#pragma pack(push, 2)
    struct halved { char c; long l; };
#pragma pack(pop)
    assert(n == 3);
#ifndef __TINYC__
    if (n) <% cells<:0:> = &first; %>
#endif
    row[1][1] = '\n' + 0x1e + 'a';
    __asm__ volatile("" : "+r"(n) : : "memory");
#pragma hlo unroll(2)
    for (word i = 0; i < n; i++)
        printf("%d %d" " %s\n", precedence(i + 1, 5, i + 7), statements(i + 4), _Generic(wide, long: "long", default: "?"));
    printf("%d %d %d %d %ld\n", pick(1)(BLUE), old(9, 2), shadow(4), cells[1]->value + rows[1][1], wide);
    printf("%d %d %d\n", (int)sizeof(struct packed), (int)sizeof(struct halved), (int)sizeof rows);
    return 0;
}
