// expect: error
void errors(int n, int a[n][n])
{
#pragma hlo tile(i: 4) unroll(j_tile: 2)
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo coalesce reverse(j)
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo fuse reverse(j)
    for (int i = 0; i < n; i++) a[i][0] = 0;
    for (int j = 0; j < n; j++) a[j][1] = 0;
#pragma hlo only(S1) reverse
    for (int i = 0; i < n; i++) a[i][0] = 0;
#pragma hlo skew(j: k)
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo interchange(i, i)
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo schedule("S0[i,j] -> [i + j]")
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo schedule("S0[i,j] -> [j, i")
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo schedule("S3[i,j] -> [j, i]")
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma hlo schedule("S0[i,j] -> [j, i]") reverse(i)
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0;
}
