/* Peaceman-Rachford steps of the heat equation: a tridiagonal solve down each column, then along each row */
#include "bench.h"

KERNEL void adi(int steps, int n, double u[RESTRICT n][n], double v[RESTRICT n][n], double p[RESTRICT n][n],
                double q[RESTRICT n][n])
{
    double ry = (double)n * n / steps, rx = 2 * ry;
    double side_x = -rx / 2, centre_x = 1 + rx, side_y = -ry / 2, centre_y = 1 + ry;
#pragma hlo unroll_and_jam(i: 8)
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++) {
            v[0][i] = 1;
            p[i][0] = 0;
            q[i][0] = v[0][i];
            for (int j = 1; j < n - 1; j++) {
                p[i][j] = -side_x / (side_x * p[i][j - 1] + centre_x);
                q[i][j] = (-side_y * u[j][i - 1] + (1 + 2 * side_y) * u[j][i] - side_y * u[j][i + 1] -
                           side_x * q[i][j - 1]) / (side_x * p[i][j - 1] + centre_x);
            }
            v[n - 1][i] = 1;
            for (int j = n - 2; j >= 1; j--)
                v[j][i] = p[i][j] * v[j + 1][i] + q[i][j];
        }
        for (int i = 1; i < n - 1; i++) {
            u[i][0] = 1;
            p[i][0] = 0;
            q[i][0] = u[i][0];
            for (int j = 1; j < n - 1; j++) {
                p[i][j] = -side_y / (side_y * p[i][j - 1] + centre_y);
                q[i][j] = (-side_x * v[i - 1][j] + (1 + 2 * side_x) * v[i][j] - side_x * v[i + 1][j] -
                           side_y * q[i][j - 1]) / (side_y * p[i][j - 1] + centre_y);
            }
            u[i][n - 1] = 1;
            for (int j = n - 2; j >= 1; j--)
                u[i][j] = p[i][j] * u[i][j + 1] + q[i][j];
        }
    }
}

void run(void)
{
    int steps = size(100), n = size(1000);
    void *u = checked(random_f64(n * n)), *v = random_f64(n * n), *p = random_f64(n * n), *q = random_f64(n * n);
    while (timing())
        adi(steps, n, u, v, p, q);
}
