// expect: error
void clear(int n, int a[][64]) {
#pragma hlo tile(?, 8)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 64; j++)
            a[i][j] = 0;
}
