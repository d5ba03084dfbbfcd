// What stays refused: the warning names the construct, and the promise or the edit that gets it through.
// expect: skipped
// says: check it in a loop of its own
// says: assume_noalias
// says: assume_pure(logf)
#include <assert.h>
#include <math.h>

void checked(float *out, const float *in, int n) {
#pragma hlo vectorize
    for (int i = 0; i < n; i++) {
        assert(in[i] >= 0);
        out[i] = in[i] * 2;
    }
}

void gather(float *out, const float *table, const int *index, int n) {
#pragma hlo vectorize
    for (int i = 0; i < n; i++) out[i] = table[index[i]];
}

void logarithms(float *out, const float *in, int n) {
#pragma hlo interchange
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) out[j * n + i] = logf(in[i * n + j]);
}

void differences(int *out, const int *in, int n) {
    int previous = 0;
#pragma hlo vectorize
    for (int i = 0; i < n; i++) {
        out[i] = in[i] - previous;
        previous = in[i];
    }
}

void searching(int *out, const int *in, int n) {
#pragma hlo vectorize
    for (int i = 0; i < n; i++)
        for (;;)
            if (++out[i] > in[i]) break;
}
