/* For cases that spell out the order of their iterations. Their loops call `see` under `assume_independent`. */
#include <stdio.h>
#include <string.h>

static char seen[512];

/* Notes a tag and up to three numbers, as in "a12". */
static void see(const char *tag, int first, int second, int third) {
    char *end = seen + strlen(seen);
    end += sprintf(end, "%s%s%d", *seen ? " " : "", tag, first);
    if (second != -99) end += sprintf(end, "%d", second);
    if (third != -99) sprintf(end, "%d", third);
}
#define SEE1(tag, i) see(#tag, i, -99, -99)
#define SEE2(tag, i, j) see(#tag, i, j, -99)
#define SEE3(tag, i, j, k) see(#tag, i, j, k)

#ifdef REFERENCE
#define ORDER(expected) (printf("%d: %s\n", __LINE__, expected), *seen = 0)
#else
#define ORDER(expected) (printf("%d: %s\n", __LINE__, seen), *seen = 0)
#endif

#define UP(i, n) for (int i = 0; i < (n); i++)
