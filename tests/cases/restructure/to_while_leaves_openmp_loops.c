// expect: skipped
#pragma hlo to_while
void clear(int a[8][8]) {
#pragma omp parallel for collapse(2)
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            a[i][j] = 0;
}
