// Types and builtins of one compiler or the other.
#include "corpus.h"
#include <stdint.h>
#include <stddef.h>

unsigned A[14][40], B[14][40], K;
#ifdef __clang__
typedef float v4 __attribute__((ext_vector_type(4)));
v4 V[40];

enum small : unsigned char { s0, s1 } SM[40];

unsigned _BitInt(5) BI[40];

void special_members(int n, int m) {
    EACH_CELL {
        V[j].xy += i;
        V[j].z = V[j].x;
        V[i].w += V[j].y;
        A[i][j] = V[j].wz.x;
    }
}

void small_enumerations(int n, int m) {
    EACH_CELL {
        SM[j] += 100;
        A[i][j] = SM[j];
        BI[j] += 7;
        B[i][j] = BI[j] * BI[j];
    }
    for (unsigned _BitInt(4) i = 0; i < n; i++)
        for (enum small j = 0; j < m; j++)
            A[i][j] += i + i;
}

void own_builtins(int n, int m) {
    EACH_CELL {
        __fp16 h = j / 3.f;
        A[i][j] = h * 1000;
        B[i][j] = __builtin_elementwise_max(i, j) + __builtin_rotateleft32(i, j);
        __builtin_assume(j < 40);
        __builtin_nontemporal_store(K++, &B[0][j]);
    }
}
#else
struct __attribute__((scalar_storage_order("big-endian"))) big_endian {
    unsigned v[40];
    unsigned short s;
} BE[14];

void special_members(int n, int m) {
    EACH_CELL {
        BE[i].v[j] += j + 1;
        BE[i].s += j;
    }
    EACH_CELL
        A[i][j] = BE[i].v[j];
    EACH_CELL
        BE[i].v[j] = B[i][j];
    SHOW(BE);
}

enum __attribute__((packed)) small { s0, s1 } SM[40];

void small_enumerations(int n, int m) {
    EACH_CELL {
        SM[j] += 100;
        A[i][j] = SM[j];
    }
    for (enum small i = 0; i < n; i++)
        for (enum small j = 250; j != (unsigned char)(250 + m); j++)
            A[i][(j + 6) & 255] += j;
}

void own_builtins(int n, int m) {
    EACH_CELL {
        __builtin_clear_padding(&A[i][j]);
        B[i][j] = __builtin_add_overflow_p(i, j, (char)0) + __builtin_object_size(&A[i][j], 1) * 0 +
                  __builtin_classify_type(K++);
    }
}
#endif
typedef int w16 __attribute__((mode(HI)));
typedef unsigned __attribute__((vector_size(8))) v2;

enum big { b0 = 0x100000000, b1 };

enum neg { n0 = -5, n1 = 0x7fffffff };

void modes(int n, int m) {
    EACH_CELL {
        w16 t = j * 3000;
        t += 30000;
        A[i][j] = t;
        int __attribute__((mode(QI))) q = j * 20;
        B[i][j] = q;
        __attribute__((mode(DI))) unsigned z = j;
        K += (z << 40) >> 38;
    }
}

void local_vectors(int n, int m) {
    EACH_CELL {
        v2 t = {i, j};
        t += t;
        t[0]++;
        A[i][j] = t[0] * t[1];
        B[i][j] = (unsigned long long)t >> 30;
        unsigned u __attribute__((vector_size(16))) = {1, 2, 3, j};
        u *= u;
        K += u[3];
    }
}

void wide_enumerations(int n, int m) {
    EACH_CELL {
        A[i][j] = (b1 + j) / 3 + (n0 - j) / 2 + (b0 > -1);
        enum big e = j;
        B[i][j] = (e - 40) / 7;
        enum neg g = j;
        K += (g - 40) / 7;
    }
}

void type_queries(int n, int m) {
    EACH_CELL {
        __typeof__(A[0][0] + 1L) t = -j;
        __typeof__((char)1) c = j * 9;
        __typeof__(c + c) d = c * 9;
        __auto_type s = (short)(j * 999);
        s *= 99;
        A[i][j] = t / 3 + c + d + s;
        B[i][j] = _Generic(c + c, int: 1, char: 2) + _Generic(i, int: 3, long: 4) + sizeof(i + j) +
                  __builtin_types_compatible_p(__typeof__(j), int);
    }
}

void atomic_builtins(int n, int m) {
    EACH_CELL {
        __atomic_fetch_add(&A[0][j], i, 0);
        B[i][j] = __sync_fetch_and_add(&K, 1) + A[0][j];
        unsigned e = j;
        __atomic_compare_exchange_n(&A[1][j], &e, i, 0, 0, 0);
        B[i][j] += e;
    }
}

static _Thread_local unsigned TL[40];

static __attribute__((const)) int hundred_over(int x) { return 100 / x; }

static __attribute__((pure)) unsigned second_row(int j) { return A[1][j]; }

void declared_pure(int n, int m) {
    EACH_CELL {
        TL[j] += i;
        if (n > 7)
            B[i][j] = hundred_over(n - 7);
        A[i][j] = second_row(j + 1) + second_row(3) + TL[j];
    }
}

void unsigned_wrap(int n, int m) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = i - 1; j + 1 < m; j++)
            A[i][j + 1] += j;
    for (unsigned i = n; i--;)
        for (uint8_t j = m; j--;)
            B[i][(uint8_t)(j + 250) % 40] += i;
    for (int i = 0; i < n; i++)
        for (int j = 0; (unsigned)(j - i) >= m && j < 30; j++)
            A[i][j]++;
}

int main(void) {
    TRY_ON_ABK(special_members);
    TRY_ON_ABK(small_enumerations);
    TRY_ON_ABK(own_builtins);
    TRY_ON_ABK(modes);
    TRY_ON_ABK(local_vectors);
    TRY_ON_ABK(wide_enumerations);
    TRY_ON_ABK(type_queries);
    TRY_ON_ABK(atomic_builtins);
    TRY_ON_ABK(declared_pure);
    TRY_ON_ABK(unsigned_wrap);
}
