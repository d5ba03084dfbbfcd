// expect: skipped
int global;
enum colour { RED, GREEN };
#pragma hlo kdiv
void run(int *out, int n, int d, enum colour colour) {
    out[0] = n / d;
    for (int i = 0; i < n; i++)
        out[i] = i / global;
    out[1] = colour / 3;
    out[2] = n / sizeof(struct { int a; char b; });
}
