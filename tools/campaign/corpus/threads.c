// Nests under, around and between OpenMP directives.
#include "corpus.h"
unsigned A[14][40], B[14][40], K;

void marked_outer(int n, int m) {
    int j, t, last = -1;
    unsigned s = 0;
#pragma omp parallel for private(j, t) reduction(+ : s) lastprivate(last)
    EACH_ROW {
        for (j = 0; j < m; j++) {
            t = A[i][j] % 7;
            B[i][j] += t;
            s += t * i;
        }
        last = j + i;
    }
    K += s + (n ? last : 0);
}

void no_defaults(int n, int m) {
    int w = 3;
#pragma omp parallel for default(none) shared(A, B, n, m) firstprivate(w)
    EACH_ROW {
        EACH_COLUMN
            A[i][j] += B[i][j] / w + n * m / 3;
        for (int k = 0; k < 3; k++)
            EACH_COLUMN
                B[i][j] += k % w + A[i][j];
    }
}

void shared_work(int n, int m) {
#pragma omp parallel
    {
        for (int r = 0; r < 3; r++) {
#pragma omp for
            EACH_ROW
                EACH_COLUMN
                    A[i][j] += B[n - 1 - i][j] + r;
#pragma omp for nowait
            EACH_ROW
                EACH_COLUMN
                    B[i][j] = A[n - 1 - i][j] * 3;
#pragma omp barrier
#pragma omp single
            EACH_ROW
                K += B[i][0];
        }
    }
}

void atomic_updates(int n, int m) {
    unsigned c = 0;
#pragma omp parallel for
    EACH_ROW
        EACH_COLUMN {
#pragma omp atomic
            A[0][j] += i * 7 + j / 3;
#pragma omp atomic update
            c++;
            unsigned o;
#pragma omp atomic capture
            {
                o = B[0][j];
                B[0][j] *= 3;
            }
#pragma omp atomic write
            B[1][j] = j * 5;
#pragma omp critical
            K += j * 9;
        }
    K += c;
}

void in_order(int n, int m) {
#pragma omp parallel for ordered schedule(dynamic, 1)
    EACH_ROW {
        EACH_COLUMN
            A[i][j]++;
#pragma omp ordered
        EACH_COLUMN
            K = K * 3 + A[i][j];
    }
}

void collapsed(int n, int m) {
    int i, j;
#pragma omp parallel for collapse(2)
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++)
            for (int k = 0; k < 5; k++)
                A[i][j] += k * i / 3 + n * m;
}

void in_sections(int n, int m) {
#pragma omp parallel sections
    {
        EACH_CELL
            A[i][j] += j;
#pragma omp section
        EACH_CELL
            B[i][j] += i;
    }
}

void in_tasks(int n, int m) {
#pragma omp parallel
#pragma omp single
    EACH_ROW {
        int t = i * 3;
#pragma omp task
        EACH_COLUMN
            A[i][j] += t * 5 + m / 3;
        t++;
#pragma omp task shared(B)
        B[i][0] += t * 5 + t * 5 * i;
    }
}

void marked_inner(int n, int m) {
    EACH_ROW {
        unsigned s = 0;
        int k = 0;
#pragma omp simd reduction(+ : s) linear(k : 1)
        EACH_COLUMN {
            s += A[i][k] * 3;
            k++;
        }
        B[i][0] = s + k;
#pragma GCC ivdep
        EACH_COLUMN
            A[i][j] += B[i][j];
#pragma GCC unroll 4
        EACH_COLUMN
            B[i][j] ^= i;
    }
}

void directive_reads_iterator(int n, int m) {
    EACH_ROW {
        int c = i + 1;
#pragma omp parallel for if (i & 1) schedule(static, c) num_threads(i % 2 + 1) firstprivate(i)
        EACH_COLUMN
            A[i][j] += c;
    }
}

void private_copies(int n, int m) {
    int t = 5, u[2][2] = {{1}}, x;
    EACH_ROW {
#pragma omp parallel for firstprivate(t, u) private(x) num_threads(1)
        EACH_COLUMN {
            x = j;
            t += x;
            u[0][1]++;
            A[i][j] += t * 3 + u[0][1];
        }
        K += t * 3 + u[0][1];
    }
}

void private_block(int n, int m) {
    int t = n, j = 7;
    unsigned *p = A[0];
    K += t * m + 1;
#pragma omp parallel private(t, j, p) num_threads(1)
    {
        t = 2;
        p = B[0];
        K += t * m + 1;
        for (j = 0; j < m; j++)
            p[j] += t * m + 1;
    }
    K += t * m + 1 + j;
    EACH_ROW {
#pragma omp parallel private(t) num_threads(1)
        {
            t = i;
            B[i][1] += t;
        }
        p[i] += t;
    }
}

void array_reduction(int n, int m) {
    unsigned h[2][4] = {{0}}, g[4] = {0};
#pragma omp parallel for reduction(+ : h, g[ : 4])
    EACH_ROW
        EACH_COLUMN {
            h[i & 1][j & 3] += j;
            g[2] += i;
        }
    K += h[1][2] + g[2];
}

void prefix_sums(int n, int m) {
    EACH_ROW {
        unsigned s = 0;
#pragma omp simd reduction(inscan, + : s)
        EACH_COLUMN {
            s += A[i][j] * 3;
#pragma omp scan inclusive(s)
            B[i][j] = s / 3;
        }
    }
}

void wavefront(int n, int m) {
    if (n < 2 || m < 2)
        return;
#pragma omp parallel for ordered(2)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            A[i][j] += A[i - 1][j] * 3 + A[i][j - 1] / 5;
#pragma omp ordered depend(source)
        }
}

void packing_changes(int n, int m) {
    EACH_CELL {
#pragma pack(push, 1)

        struct s {
            char c;
            int v;
        } a = {1, j};

#pragma pack(pop)

        struct t {
            char c;
            int v;
        } b = {1, i};

        A[i][j] += sizeof a * a.v + sizeof b * b.v;
    }
    K++;
#pragma pack(push, 2)

    struct u {
        char c;
        int v;
    } c;

#pragma pack(pop)
    K += sizeof c;
}

void packing_left_on(int n, int m) {
    EACH_CELL {
        struct s {
            char c;
            int v;
        } a = {1, j};

        A[i][j] += sizeof a * a.v;
#pragma pack(1)
    }
#pragma pack()
    EACH_CELL {
#pragma pack(push, 1)
        B[i][j]++;
    }
#pragma pack(pop)

    struct u {
        char c;
        int v;
    } c;

    K += sizeof c;
}

int main(void) {
    TRY_ON_ABK(marked_outer);
    TRY_ON_ABK(no_defaults);
    TRY_ON_ABK(shared_work);
    TRY_ON_ABK(atomic_updates);
    TRY_ON_ABK(in_order);
    TRY_ON_ABK(collapsed);
    TRY_ON_ABK(in_sections);
    TRY_ON_ABK(in_tasks);
    TRY_ON_ABK(marked_inner);
    TRY_ON_ABK(directive_reads_iterator);
    TRY_ON_ABK(private_copies);
    TRY_ON_ABK(private_block);
    TRY_ON_ABK(array_reduction);
    TRY_ON_ABK(prefix_sums);
    TRY_ON_ABK(wavefront);
    TRY_ON_ABK(packing_changes);
    TRY_ON_ABK(packing_left_on);
}
