// expect: applied
// `last` becomes a variable of the loop's body, and `kmul` must leave its declaration in scope for the copy out.
static int a[40], b[20];
int printf(const char *, ...);

int main(void)
{
    int last = 2;
    for (int i = 0; i < 40; i++)
        a[i] = i;
#pragma hlo only(S0) kmul tile(3)
    for (int i = 0; i < 20; i++) {
        last = a[i] * 6;
        b[i] = a[i + 1];
    }
    printf("%d %d\n", last, b[19]);
}
