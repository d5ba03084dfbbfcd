// expect: skipped
void skips(int n, double *restrict a, double *restrict b, const int *restrict index)
{
#pragma hlo pack(a: i)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[j] += a[index[j]];
#pragma hlo promote(a: j)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i] += a[j];
#pragma hlo promote(b: j)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (index[j]) b[i] += 1;
#pragma hlo unroll(2)
    for (int i = 0; i < ((int[]){4, 8})[n]; i++)
        a[i] = 0;
#pragma hlo unroll(2)
    for (int i = 0; i < n; i++) {
        static double sums[sizeof i];
        a[i] = sums[0] += a[i];
    }
}
