// expect: skipped
double fmin(double, double);
#pragma hlo branchless
double run(int *p, double a, double b, long double wide) {
    int first = *p++ < 3 ? *p++ : 3;
    return first + fmin(a, b) + (wide < 0 ? -wide : wide);
}
