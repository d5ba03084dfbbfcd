// expect: skipped
#pragma hlo svect
void run(int *a, int *b, int i, int j) {
    a[i] = 1;
    a[j] = 2;
    b[0] = 3;
}
