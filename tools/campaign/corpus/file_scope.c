// Declarations at file scope, and the ways in which the rest of the file depends on them.
#include "corpus.h"
#include <stddef.h>
extern unsigned table[][3];
unsigned *early = &table[1][2], (*early_row)[3] = table + 1;
unsigned table[4][3] = {{1, 2}, [2] = {3}, 4};
static unsigned tentative[2][5];
static unsigned tentative[2][5];
static const unsigned long table_size = sizeof table / sizeof table[0] + sizeof **table;
static unsigned char bytes[2][3] = {"ab", "cde"}, *second = bytes[1], other[2][2];
static __typeof__(table) like_table;
static __typeof__(table[0]) like_row;

enum { ROWS = sizeof tentative / sizeof *tentative };

struct holder {
    unsigned cells[2][2];
    unsigned (*rows)[5];
    long wide : 7;
} holder = {{{1}, {2}}, tentative, -3};

static void *self[2][2] = {{self, self[1]}, {&self[1][1], &self}};
static _Thread_local int own[2][3] = {{1}, {2}};
static _Alignas(32) short aligned[3][3];
static int renamed[2][2] __asm__("other_name") = {{5, 6}, {7, 8}};
extern int same[2][2] __attribute__((alias("other_name")));
static int started;

__attribute__((constructor)) static void start(void) { started = 7; }

static int only_in_size[9], only_in_pointer, *pointer = &only_in_pointer, never_used, *never_pointer = &never_used;

static int target(int x) { return x + 1; }

int by_alias(int) __attribute__((alias("target")));

static void finish(int *p) { started += *p; }

static struct unused_variable {
    int v;
} spare;

static enum { FIRST = 4, SECOND } spare_choice;

typedef unsigned long length, *length_pointer, lengths[2][2];
static lengths by_typedef = {{1, 2}, {3, 4}};
static long declared_first(long, unsigned char, float);

static int (*chooser(int which))(int) { return which ? target : by_alias; }
static int old_style(a, b)
short a;
float b;
{
    return a + b;
}

static unsigned row_sum(unsigned rows[][3], int i) { return rows[i][0] + rows[i][2] + sizeof rows[0]; }

static unsigned sized_sum(int n, int m, unsigned rows[n][m]) {
    unsigned s = 0;
    EACH_CELL
        s += rows[i][j] * (j + 1);
    m = 1;
    return s + rows[n - 1][0] + rows[1][1];
}

unsigned K;

void uses_arrays(int n, int m) {
    EACH_CELL {
        table[i & 3][j % 3] += j;
        tentative[i & 1][j % 5] += *early + early_row[1][0];
        like_table[i & 3][1]++;
        like_row[j % 3]++;
    }
    K += table_size + *second + ROWS + holder.rows[1][2] + holder.cells[1][0] + holder.wide + sizeof like_table +
         sizeof like_row + sizeof other;
    K += row_sum(table, 2) + sized_sum(4, 3, table) + (self[0][1] == &self[1][0]) +
         ((char *)self[1][0] - (char *)self) + by_typedef[1][0];
}

void redeclares(int n, int m) {
    int tentative = 2;
    {
        extern unsigned table[4][3];
        EACH_CELL
            table[j & 3][i % 3] ^= tentative;
    }
    EACH_CELL {
        own[i & 1][j % 3]++;
        aligned[i % 3][j % 3] += own[1][0];
        renamed[i & 1][j & 1] = same[0][1] % 99 + 1;
    }
    K += __alignof__(aligned) + aligned[1][1] + renamed[1][1];
}

void uses_the_rest(int n, int m) {
    int last __attribute__((cleanup(finish))) = n;
    struct unused_variable v = {SECOND};
    length_pointer p = by_typedef[1];
    K += started + sizeof only_in_size + ++*pointer + chooser(n)(m) + v.v + p[1] + declared_first(-n, 300, 1.5) +
         old_style(70000, 2.5);
}

static long declared_first(long a, unsigned char b, float c) { return a * 2 + b + c * 2; }

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(13, 37); \
    SHOW(table); \
    SHOW(tentative); \
    SHOW(K)

int main(void) {
    TRY(uses_arrays);
    TRY(redeclares);
    TRY(uses_the_rest);
}
