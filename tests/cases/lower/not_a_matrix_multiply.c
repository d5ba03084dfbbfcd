// expect: skipped
#define LOOPS for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++)

void skips(int n, double a[n][n], double b[n][n], double c[n][n], double **rows)
{
#pragma hlo idiom
    LOOPS c[i][j] += a[i][k] * b[k][j];
#pragma hlo reassociate idiom
    LOOPS c[i][j] += c[i][k] * b[k][j];
#pragma hlo reassociate idiom
    LOOPS if (k <= i) c[i][j] += a[i][k] * b[k][j];
#pragma hlo reassociate idiom
    LOOPS c[i][j] += a[i][k] * b[i][j];
#pragma hlo reassociate idiom
    LOOPS c[i][j] += rows[i][k] * b[k][j];
}

void cblas_dgemm(int n, double a[n][n], double b[n][n], double c[n][n])
{
#pragma hlo reassociate idiom
    LOOPS c[i][j] += a[i][k] * b[k][j];
}
