// expect: skipped
#pragma hlo divmod
int run(int a, int x, int b, signed char small, signed char other) {
    return (a * x + b) % x + (small * 5 + other) / 5 + b / 7;
}
