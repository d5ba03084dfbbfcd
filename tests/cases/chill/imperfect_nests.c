// expect: applied
// CHiLL's triangular solver with its relations as a `schedule`, and its nest that shows how statements are numbered.
#include "support.h"

static double a[12][12], b[12], sum[12], c[4][12][12];

#define SOLVE(clauses)                                                                                                 \
    _Pragma(clauses) for (int i = 2; i <= n; i++) {                                                                    \
        sum[i] = 0;                                                                                                    \
        for (int j = 1; j <= i - 1; j++)                                                                               \
            sum[i] = sum[i] + a[j][i] * b[j];                                                                          \
        b[i] = b[i] - sum[i];                                                                                          \
    }                                                                                                                  \
    SHOW(b), SHOW(sum)

static void run(int n)
{
    FILL_ARRAY(double, a);
    FILL_ARRAY(double, b);
    SOLVE("hlo schedule(\"S0[i] -> [0,i,0,1,0]; S1[i,j] -> [0,i,1,j,0]; S2[i] -> [0,i,2,i-1,0]\")");
    // The aligned iteration spaces, and those interchanged.
    SOLVE("hlo schedule(\"S0[i] -> [i,1]; S1[i,j] -> [i,j]; S2[i] -> [i,i-1]\")");
    SOLVE("hlo schedule(\"S0[i] -> [i,1]; S1[i,j] -> [i,j]; S2[i] -> [i,i-1]\") interchange");
    SOLVE("hlo schedule(\"S0[i] -> [i,1]; S1[i,j] -> [i,j]; S2[i] -> [i,i-1]\") tile(4, 3)");

#pragma hlo distribute only(S2, S3) reverse(j)
    for (int i = 0; i < n; i++) {
        c[0][i][0] += b[i];
        for (int j = 0; j < n; j++) {
            c[1][i][j] += c[0][i][0];
            for (int k = 0; k < n; k++)
                c[2][i][j] += c[1][i][j] * b[k];
        }
        for (int j = 0; j < n; j++)
            c[3][i][j] += c[2][i][j];
    }
    SHOW(c);
}

int main(void)
{
    for (int n = -1; n < 12; n += 3)
        run(n);
}
