// expect: skipped
int check(int);
double log(double), exp(double);

void skips(int n, int *a, int *b, const int *index, volatile int *port, double *restrict x, int **rows)
{
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        if (a[i]) break;
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        a[index[i]] = i;
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        a[i] = b[index[i]];
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        a[i] = check(i);
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        *port = i;
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        x[i] = log(x[i]);
#pragma hlo interchange
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma hlo split(i * i < n)
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma hlo coalesce
    for (int i = 0; i < n; i++) {
        a[i] = 0;
        for (int j = 0; j < n; j++)
            rows[i][j] = 0;
    }
#pragma hlo narrow
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma hlo pack(b)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[i] += b[index[j]];
#pragma hlo promote
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma hlo prefetch(c, 8)
    for (int i = 0; i < n; i++)
        a[i] = b[i];
#pragma hlo idiom
    for (int i = 0; i < n; i++)
        a[2 * i] = 0;
#pragma hlo unroll_and_jam(i: 64) unroll_and_jam(j: 64)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] = 0;
#pragma hlo interchange
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[i * n + j] = 0;
    if (n > 9) goto inside;
#pragma hlo reverse
    for (n = 0; n < 9; n++) {
    inside:
        a[n] = 0;
    }
#pragma hlo fuse
    for (int i = 0; i < n; i++)
        a[i] = 0;
    a[0] = 1;
}
