/* Each nest of the corpus runs over `n` rows and `m` columns. No system header is included, since one program
   defines library functions of its own. */
int printf(const char *, ...);

#define EACH_ROW for (int i = 0; i < n; i++)
#define EACH_COLUMN for (int j = 0; j < m; j++)
#define EACH_CELL EACH_ROW EACH_COLUMN
#define AT_SMALL_SIZES(nest) nest(7, 9), nest(0, 3), nest(3, 0), nest(1, 1)

/* Prints a hash. It has no loop, so that no clause changes it. */
static void show_bytes(const void *data, unsigned long size) {
    const unsigned char *next = data;
    unsigned hash = 1;
more:
    if (size--) {
        hash = hash * 31 + *next++;
        goto more;
    }
    printf("%x\n", hash);
}

#define SHOW(object) show_bytes(&(object), sizeof(object))

/* For the programs whose whole state is `A`, `B` and `K`. */
#define TRY_ON_ABK(nest) AT_SMALL_SIZES(nest), nest(13, 37), SHOW(A), SHOW(B), SHOW(K)
