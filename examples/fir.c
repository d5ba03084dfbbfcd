/* A compiler can't vectorise this inner loop, because that would reorder a floating-point sum.
 * Vectorising the outer loop computes 32 outputs at once, and each sum keeps its order. */
#include "example.h"

enum { TAPS = 127 };

void fir(int count, int taps, double *out, const double *in, const double *coeffs)
{
#pragma hlo vectorize(n: 32)
    for (int n = 0; n < count; n++) {
        double sum = 0;
        for (int k = 0; k < taps; k++)
            sum += coeffs[k] * in[n + k];
        out[n] = sum;
    }
}

int main(int argc, char **argv)
{
    int count = size_argument(argc, argv, 2000000);
    double *out = new_array(count), *in = new_array((size_t)count + TAPS), *coeffs = new_array(TAPS);
    clock_t start = clock();
    fir(count, TAPS, out, in, coeffs);
    report(start, out, count);
    free(out);
    free(in);
    free(coeffs);
    return 0;
}
