// Pragmas that cover the text after them, declare something, or name what a clause might rename.
#include "corpus.h"
unsigned A[14][40], B[14][40], K;
float X[14][40];

void contraction_off(int n, int m) {
#pragma STDC FP_CONTRACT OFF
    EACH_CELL {
#pragma STDC FP_CONTRACT OFF
        float t = X[i][j] * 3 + j / 3;
        X[i][j] = t * .3f + i * 5;
        A[i][j] += j * 7;
    }
    int z = K * 5;
    K += z;
}

void contraction_off_in_row(int n, int m) {
    EACH_ROW {
#pragma clang fp contract(off)
        EACH_COLUMN
            X[i][j] = X[i][j] * .3f + i * 5;
        EACH_COLUMN {
#pragma clang fp reassociate(off)
            A[i][j] += j * 7 + m / 3;
            B[i][j]++;
        }
    }
}

static float exact(float x, int k) {
#pragma STDC FP_CONTRACT OFF
    return x * .7f + k * 3;
}

#pragma pack(push, 1)

static int mix(int j) {
    struct {
        char c;
        int v;
    } s = {1, j};

    return sizeof s + s.v;
}

#pragma pack(pop)

void callee_has_pragmas(int n, int m) {
    EACH_CELL {
        X[i][j] = exact(X[i][j], j);
        A[i][j] += mix(j);
    }
}

void declaration_passes_packing(int n, int m) {
    K++;
#pragma pack(push, 1)
    K++;

    struct s {
        char c;
        int v;
    };

    struct {
        char c;
        int v;
    } once;

    K++;
#pragma pack(pop)
    K += sizeof(struct s);
    if (n) {
        once.c = 1;
        K += sizeof once;
    }
    EACH_CELL {
#pragma pack(push, 1)
        A[i][j]++;

        static struct {
            char c;
            int v;
        } z;

        B[i][j] += sizeof z + z.v++;
#pragma pack(pop)
    }
}

void declared_by_directive(int n, int m) {
    K++;
    static int own;
#pragma omp threadprivate(own)
#pragma omp declare reduction(mixed:unsigned : omp_out ^= omp_in) initializer(omp_priv = 0)
    unsigned s = 0, spare;
#pragma unused(spare)
    EACH_ROW {
#pragma omp parallel for reduction(mixed : s)
        EACH_COLUMN {
            own = j;
            s ^= own * 3 + A[i][j];
        }
    }
    K += s;
}

void directive_declares_in_body(int n, int m) {
    EACH_ROW {
        unsigned s = 0;
#pragma omp declare reduction(mixed:unsigned : omp_out ^= omp_in) initializer(omp_priv = 0)
        B[i][0]++;
#pragma omp simd reduction(mixed : s)
        EACH_COLUMN
            s ^= A[i][j];
        B[i][1] = s;
    }
}

void standalone_directives(int n, int m) {
#pragma omp parallel num_threads(2)
    EACH_CELL {
#pragma omp master
        A[i][j] += B[i][j] * 3;
        if (j == 2) {
#pragma omp barrier
        }
#pragma omp flush
        if (i > 50)
            continue;
#pragma omp single nowait
        B[13][39] = 0;
#pragma omp barrier
    }
}

void statement_under_directive(int n, int m) {
#pragma omp parallel num_threads(3)
    {
        int t = 5;
#pragma omp single
        K += n * 7 / 3, K *= 3, t = 5;
#pragma omp critical(named)
        for (int k = 0; k < 2; k++)
            K += t * 3;
#pragma omp barrier
#pragma omp master
        while (t--)
            K++;
#pragma omp barrier
#pragma omp single
        EACH_CELL
            A[i][j] += 2;
    }
}

void task_loops(int n, int m) {
    unsigned s = 0;
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskloop shared(s) num_tasks(1)
        EACH_ROW
            EACH_COLUMN
                s += A[i][j] / 3 + m / (n + 1);
        EACH_ROW {
#pragma omp task depend(inout : B[i][0]) depend(in : B[i ? i - 1 : 0][0])
            B[i][0] += B[i ? i - 1 : 0][0] * 3;
        }
#pragma omp taskwait
    }
    K += s;
}

void sections_of_statements(int n, int m) {
#pragma omp parallel sections
    {
        A[0][0] += n * 7 + n * 7 * m, A[0][1]++;
#pragma omp section
        A[1][0] += n * 7 / 3, A[1][1]++;
#pragma omp section
        A[2][0] += mix(m);
#pragma omp section
        for (int k = 0; k < m; k++)
            A[3][k]++;
    }
}

void simd_clauses(int n, int m) {
    int last = 0, k = 0;
    EACH_ROW {
        unsigned *p = B[i];

        enum { LEN = 4 };

        int step = 1 + (i & 1), q = 0;
#pragma omp simd safelen(LEN) aligned(p : 4) lastprivate(last) linear(q : step)
        for (int j = 0; j <= m; j++) {
            p[j] += q;
            last = j + i;
            q += step;
        }
        k += last + q;
    }
    K += k;
}

void hints_with_names(int n, int m) {
    EACH_ROW {
        enum { W = 4 };

#pragma clang loop vectorize_width(W)
        EACH_COLUMN
            A[i][j] += 3;
#pragma GCC unroll W
        EACH_COLUMN
            B[i][j] += 3;
    }
}

void warnings_in_body(int n, int m) {
    EACH_CELL {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused"
        int t = j, u;
        if (j & 1)
#pragma GCC diagnostic ignored "-Wshadow"
            A[i][j] += t;
#pragma GCC diagnostic pop
    }
}

// libgomp keeps its threads' memory.
const char *__asan_default_options(void) { return "detect_leaks=0"; }

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(13, 37); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(X)

int main(void) {
    TRY(contraction_off);
    TRY(contraction_off_in_row);
    TRY(callee_has_pragmas);
    TRY(declaration_passes_packing);
    TRY(declared_by_directive);
    TRY(directive_declares_in_body);
    TRY(standalone_directives);
    TRY(statement_under_directive);
    TRY(task_loops);
    TRY(sections_of_statements);
    TRY(simd_clauses);
    TRY(hints_with_names);
    TRY(warnings_in_body);
}
