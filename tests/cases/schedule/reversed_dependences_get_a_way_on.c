// expect: skipped
void skips(int n, int m, double a[n][m], double b[n][m], double *restrict x, double *restrict y, double c[n][n][n])
{
#pragma hlo interchange
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m - 1; j++)
            a[i][j] = a[i - 1][j + 1] + 1;
#pragma hlo tile(8, 8, 8)
    for (int t = 0; t < n; t++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < m - 1; j++)
                a[i][j] = a[i - 1][j + 1] + a[i + 1][j + 1] + a[i][j - 1];
#pragma hlo tile(t: 8, i: 8)
    for (int t = 0; t < m; t++) {
        for (int i = 1; i < n - 1; i++)
            y[i] = x[i - 1] + x[i + 1];
        for (int i = 1; i < n - 1; i++)
            x[i] = y[i - 1] + y[i + 1];
    }
#pragma hlo fuse
    for (int i = 0; i < n; i++)
        x[i] = i;
    for (int i = 0; i < n - 2; i++)
        y[i] = x[i + 2];
#pragma hlo fuse unroll(2)
    for (int i = 0; i < n; i++)
        x[i] = i;
    for (int i = 0; i < n - 6; i++)
        y[i] = x[i + 6];
#pragma hlo vectorize(8)
    for (int i = 4; i < n; i++)
        x[i] = x[i - 4] * 2;
#pragma hlo vectorize(4)
    for (int i = 1; i < n; i++) {
        y[i] = x[i - 1];
        x[i] = i;
    }
#pragma hlo parallel
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] += a[i - 1][j];
#pragma hlo parallel(j)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++)
            a[i][j] = a[i - 1][j] + a[i][j - 1];
#pragma hlo unroll_and_jam(4)
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m - 5; j++)
            b[i][j] = b[i - 1][j + 5];
#pragma hlo interchange(k, j, i)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            for (int k = 0; k < n - 1; k++)
                c[i][j][k] = c[i][j - 1][n - 1 - k];
#pragma hlo reverse
    for (int i = 1; i < n; i++)
        x[i] += x[i - 1];
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        *y += x[i];
#pragma hlo distribute
    for (int i = 1; i < n; i++) {
        x[i] = y[i - 1];
        y[i] = x[i] + 1;
    }
}
