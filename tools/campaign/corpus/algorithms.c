// Textbook algorithms that work in place, where nearly every other order is wrong.
#include "corpus.h"
unsigned A[14][40], B[14][40], K;
static double real[14][40], side[40];
static unsigned char bytes[600];

static void refill(void) {
    int at = 0;
more:
    A[at / 40][at % 40] = (K = K * 1103515245 + 12345) >> 20;
    real[at / 40][at % 40] = at / 40 == at % 40 ? 90 : (int)(K >> 28) - 7;
    bytes[at] = K >> 13;
    if (++at < 560)
        goto more;
}

void shortest_paths(int n, int m) {
    for (int k = 0; k < n; k++)
        EACH_ROW
            for (int j = 0; j < n; j++)
                if (A[i][k] + A[k][j] < A[i][j])
                    A[i][j] = A[i][k] + A[k][j], B[i][j] = k + m;
}

void elimination(int n, int m) {
    for (int k = 0; k < n && k < m; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            if (__builtin_fabs(real[i][k]) > __builtin_fabs(real[pivot][k]))
                pivot = i;
        EACH_COLUMN {
            double kept = real[k][j];
            real[k][j] = real[pivot][j];
            real[pivot][j] = kept;
        }
        for (int i = k + 1; i < n; i++)
            for (int j = m - 1; j >= k; j--)
                real[i][j] -= real[i][k] / real[k][k] * real[k][j];
    }
}

void substitution(int n, int m) {
    for (int i = n; i-- > 0;) {
        side[i] = m;
        for (int j = i + 1; j < n; j++)
            side[i] -= real[i][j] * side[j];
        side[i] /= real[i][i];
    }
}

void transposition(int n, int m) {
    EACH_ROW
        for (int j = 0; j < n && j < m; j++) {
            A[i][j] ^= A[j][i];
            A[j][i] ^= A[i][j];
            A[i][j] ^= A[j][i];
        }
}

void rotation(int n, int m) {
    for (int i = 0; i < n / 2; i++)
        for (int j = i; j < n - 1 - i; j++) {
            unsigned first = A[i][j];
            A[i][j] = A[n - 1 - j][i];
            A[n - 1 - j][i] = A[n - 1 - i][n - 1 - j];
            A[n - 1 - i][n - 1 - j] = A[j][n - 1 - i];
            A[j][n - 1 - i] = first + m;
        }
}

void sorting(int n, int m) {
    EACH_ROW
        for (int j = i & 1; j + 1 < m; j += 2) {
            unsigned low = A[0][j] < A[0][j + 1] ? A[0][j] : A[0][j + 1];
            A[0][j + 1] = A[0][j] < A[0][j + 1] ? A[0][j + 1] : A[0][j];
            A[0][j] = low;
        }
    for (int i = 1, j; i < m; i++) {
        unsigned key = A[1][i];
        for (j = i - 1; j >= 0 && A[1][j] > key; j--)
            A[1][j + 1] = A[1][j];
        A[1][j + 1] = key;
    }
}

void sieve(int n, int m) {
    for (int i = 2; i < n; i++)
        if (bytes[i] & 3)
            for (int j = i * i; j < n * m; j += i)
                bytes[j] = 0;
}

void knapsack(int n, int m) {
    EACH_ROW
        for (int j = m - 1; j >= i + 1; j--)
            B[0][j] = B[0][j - i - 1] + A[i][0] > B[0][j] ? B[0][j - i - 1] + A[i][0] : B[0][j];
    EACH_ROW
        for (int j = i; j < m; j++)
            B[1][j] += B[1][j - i] + 1;
}

void edit_distance(int n, int m) {
    unsigned diagonal = 0;
    EACH_ROW {
        diagonal = B[2][0], B[2][0] = i + 1;
        for (int j = 1; j <= m; j++) {
            unsigned above = B[2][j], best = diagonal + (bytes[i] % 4 != bytes[100 + j] % 4);
            if (above + 1 < best)
                best = above + 1;
            if (B[2][j - 1] + 1 < best)
                best = B[2][j - 1] + 1;
            B[2][j] = best, diagonal = above;
        }
    }
    K += diagonal;
}

void alternating_rows(int n, int m) {
    EACH_ROW
        for (int j = 1; j < m; j++)
            A[i & 1][j] = A[~i & 1][j - 1] + 3 * A[(i + 1) % 2][j + 1];
    EACH_ROW
        for (int j = 1; j < m; j++)
            B[i % 3][j] = B[(i + 2) % 3][j] * 2 - B[(i + 1) % 3][j - 1] + i;
}

void interval_costs(int n, int m) {
    for (int length = 2; length <= n; length++)
        for (int i = 0; i <= n - length; i++) {
            int j = i + length - 1;
            B[i][j] = -1;
            for (int k = i; k < j; k++) {
                unsigned cost = B[i][k] + B[k + 1][j] + A[0][i] * A[0][k + 1] + m;
                if (cost < B[i][j])
                    B[i][j] = cost;
            }
        }
}

void butterflies(int n, int m) {
    for (int half = 1; 2 * half <= m; half *= 2)
        for (int i = 0; i + 2 * half <= m; i += 2 * half)
            for (int j = i; j < i + half; j++) {
                unsigned sum = A[n][j] + A[n][j + half];
                A[n][j + half] = A[n][j] - A[n][j + half];
                A[n][j] = sum;
            }
    EACH_CELL
        B[0][j ^ 1] += B[0][j | 2] * 3 + (i << 1);
}

void packed_triangle(int n, int m) {
    int at = 0;
    EACH_ROW
        for (int j = 0; j <= i; j++, at++)
            bytes[at] += bytes[j * (j + 1) / 2 + j] + bytes[i * (i - 1) / 2 + j] + m;
    K += at;
}

void long_product(int n, int m) {
    EACH_ROW {
        unsigned long long carry = 0;
        EACH_COLUMN {
            carry += (unsigned long long)A[0][i] * A[1][j] * 4099 + bytes[i + j];
            bytes[i + j] = carry;
            carry >>= 8;
        }
        bytes[i + m] = carry;
    }
}

void borders(int n, int m) {
    EACH_CELL
        for (int d = -1; d <= 1; d++)
            B[i][j] += A[i + d < 0 ? 0 : i + d >= n ? n - 1 : i + d][(j + d + m) % m];
    EACH_CELL
        A[i][j] += A[(i + 1) % n][j ? j - 1 : m - 1];
}

void red_and_black(int n, int m) {
    for (int colour = 0; colour < 2; colour++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1 + (i + colour) % 2; j < m - 1; j += 2)
                real[i][j] = (real[i - 1][j] + real[i + 1][j] + real[i][j - 1] + real[i][j + 1]) * 0.3;
}

void resampling(int n, int m) {
    EACH_CELL
        A[i / 2][j / 2] += A[i][j] * 3;
    for (int i = n - 1; i >= 0; i--)
        for (int j = m - 1; j >= 0; j--)
            B[i][j] = B[i >> 1][j >> 1] + j;
    EACH_CELL
        bytes[(i * m + j) >> 3] ^= (A[i][j] & 1) << ((i * m + j) & 7);
}

void counting_sort(int n, int m) {
    unsigned starts[9] = {0};
    EACH_CELL
        starts[A[i][j] % 8 + 1]++;
    for (int i = 1; i < 9; i++)
        starts[i] += starts[i - 1];
    EACH_CELL
        bytes[starts[A[i][j] % 8]++] = i + j;
}

void error_diffusion(int n, int m) {
    for (int i = 0; i + 1 < n; i++)
        for (int j = 1; j < m; j++) {
            double error = real[i][j] - (real[i][j] > 0 ? 8 : -8);
            real[i][j] -= error;
            real[i][j + 1] += error * 7 / 16;
            real[i + 1][j - 1] += error * 3 / 16;
            real[i + 1][j] += error * 5 / 16;
        }
}

#define TRY(nest) refill(), TRY_ON_ABK(nest), SHOW(real), SHOW(side), SHOW(bytes)

int main(void) {
    TRY(shortest_paths);
    TRY(elimination);
    TRY(substitution);
    TRY(transposition);
    TRY(rotation);
    TRY(sorting);
    TRY(sieve);
    TRY(knapsack);
    TRY(edit_distance);
    TRY(alternating_rows);
    TRY(interval_costs);
    TRY(butterflies);
    TRY(packed_triangle);
    TRY(long_product);
    TRY(borders);
    TRY(red_and_black);
    TRY(resampling);
    TRY(counting_sort);
    TRY(error_diffusion);
}
