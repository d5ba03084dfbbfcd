// expect: applied
// flags: -fopenmp
// Each thread has its own temporaries, and loops and atomic updates keep the form that OpenMP needs.
#include "support.h"
static int a[4000], b[4000];

#pragma hlo kmul kdiv cse canon
static int work(int n, int d) {
    int total = 1, sum = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum) num_threads(2)
    for (int i = 0; i < n / 100; i++)
        for (int j = 0; j < n / 40; j += 1)
            sum += b[i * 100 + j] = a[i * 100 + j] * 45 / d + a[i * 100 + j] % 7;
#pragma omp parallel num_threads(2)
#pragma omp atomic
    total *= 3;
#pragma omp parallel for default(none) shared(a, b, n, d) num_threads(2)
    for (int i = 0; i < n; i++)
        a[i] = b[i] / d;
    return total + sum;
}

int main(void) {
    FILL_ARRAY(int, a);
    printf("%d\n", work(4000, -3));
    SHOW(a), SHOW(b);
    return 0;
}
