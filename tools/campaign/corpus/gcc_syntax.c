// Syntax that is easy to misread or misprint, and names that new code would want. Only gcc builds it.
#include "corpus.h"

unsigned A[14][14], B[14][14], K;
typedef int T;
typedef unsigned U;

void nested_function_writes(int n, int m) {
    int t = 0;
    void up(int k) { t += k; }
    EACH_CELL {
        up(j);
        A[i][j] = t * m + t * m;
    }
}

void nested_function_reads(int n, int m) {
    int i, j;
    unsigned g(void) { return i * 20 + j; }
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++)
            A[i][j] += g();
}

void nested_function_in_body(int n, int m) {
    EACH_CELL {
        unsigned h(int k) { return k * i + j; }
        A[i][j] = h(2);
    }
    EACH_ROW {
        unsigned h(int k) { return k * i; }
        EACH_COLUMN
            B[i][j] += h(j);
    }
}

void nested_function_jumps(int n, int m) {
    __label__ out;
    void bail(int k) {
        if (k == 17)
            goto out;
    }
    EACH_CELL {
        A[i][j]++;
        bail(i * 5 + j);
        B[i][j]++;
    }
    K++;
out:;
}

void nested_function_shrinks_bound(int n, int m) {
    void sh(void) { m -= m > 4; }
    EACH_CELL {
        A[i][j]++;
        if (j == 1)
            sh();
    }
}

void shadowed_typedefs(int n, int m) {
    EACH_CELL {
        T T = j;
        A[i][j] = T * i;
        {
            U U = sizeof(U) + i, V = U * 2;
            B[i][j] = V;
        }
    }
}

void several_declarators(int n, int m) {
    EACH_CELL {
        int x = i;
        {
            int y = x, x = j, z = x + y;
            A[i][j] = z * x;
        }
        int w = K++, unused = K++, arr[2] = {w, x}, *p = arr + 1, f(int);
        B[i][j] = *p + w;
    }
}

void asm_goto(int n, int m) {
    EACH_CELL {
        asm goto("testl %0,%0; jz %l1" ::"r"(j & 1) : "cc" : sk);
        A[i][j]++;
    sk:
        B[i][j] += A[i][j];
    }
}

void asm_operands(int n, int m) {
    EACH_CELL {
        register int r asm("ebx") = j;
        int o;
        asm volatile("leal 1(%%rbx),%0" : "=r"(o) : "r"(r));
        A[i][j] = o;
        asm volatile("" ::: "memory");
        unsigned *p = &B[i][j];
        asm volatile("incl (%0)" ::"r"(p) : "memory");
        B[j][i] += *p;
    }
}

void declarations_in_switch(int n, int m) {
    EACH_CELL {
        switch (j & 3) {
            int t;
        case 0:
            t = i;
            A[i][j] = t;
        case 1:
            t = j;
            B[i][j] = t;
            break;
        default: {
            static int s = 4;
            A[i][j] = s++;
        }
        }
    }
}

void dangling_else(int n, int m) {
    EACH_CELL {
        if (j & 1)
            if (i & 1)
                A[i][j]++;
            else
                B[i][j]++;
        if (i & 2) {
            if (j & 2)
                A[i][j] += 3;
        } else
            B[i][j] += 5;
        if (j > 2)
            do
                A[i][j] += 2;
            while (0);
        else
            for (;;) {
                K++;
                break;
            }
    }
}

void attributes(int n, int m) {
    EACH_CELL {
        [[maybe_unused]] int t = j;
        switch (t) {
        case 1:
            A[i][j]++;
            [[fallthrough]];
        case 2:
            B[i][j]++;
            __attribute__((fallthrough));
        default:;
        }
    lab:
        __attribute__((unused));
    }
}

void shadowed_tags(int n, int m) {
    EACH_CELL {
        struct s {
            int a;
        } x = {j};

        {
            struct s {
                char c[3];
            } y;

            A[i][j] = sizeof y + sizeof(struct s);
        }
        B[i][j] = sizeof(struct s) * x.a + sizeof(struct t { int q[5]; });
        struct t z;
        K += sizeof z;
    }
}

void array_in_header(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0, k[1] = {2}; j < m; j++)
            A[i][j] += k[0];
}

void names_of_new_variables(int n, int m) {
    int c0 = 1, c1 = 2, i_tile = 3, j_1 = 4, is_safe = 5, hlo_min = 6, lane = 7, t1 = 8;
    EACH_CELL
        A[i][j] += c0 + c1 * i_tile + j_1 * is_safe + hlo_min * lane + t1;
}

void names_of_library_functions(int n, int m) {
    int memcpy = 2, memset = 3, memmove = 4, size_t = 5, malloc = 6, free = 7;
    EACH_CELL
        A[i][j] = B[i][j];
    EACH_CELL
        B[i][j] = 0;
    EACH_CELL
        A[j][i] += memcpy + memset + memmove + size_t + malloc + free + B[j][i];
}

void adjacent_operators(int n, int m) {
    EACH_CELL {
        A[i][j] = - -j + + +i - -1;
        B[i][j] = i - - -j + +(+i) & ~(j, i) ^ (i ? j : i ? 1 : 2) + sizeof(j) * 2 + sizeof(int){1};
        K = (K++, K) << (i < j) << 1 >> (1 + 1);
        int *p = &j;
        K += j / *(p + 0 * j ? &m : &m) + 0x1e + 1;
    }
}

void other_number_types(int n, int m) {
    EACH_CELL {
        _Decimal64 d = j;
        d /= 10;
        A[i][j] = d * 30;
        _Float16 h = i;
        h /= 3;
        B[i][j] = h * 999;
        __float128 q = j;
        K += q / 3 * 100;
        _Float32 f = i;
        K += f / 7 * 50;
        _Complex int z = i + j * 1i;
        K += __imag__(z * z);
    }
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K)

int main(void) {
    TRY(nested_function_writes);
    TRY(nested_function_reads);
    TRY(nested_function_in_body);
    TRY(nested_function_jumps);
    TRY(nested_function_shrinks_bound);
    TRY(shadowed_typedefs);
    TRY(several_declarators);
    TRY(asm_goto);
    TRY(asm_operands);
    TRY(declarations_in_switch);
    TRY(dangling_else);
    TRY(attributes);
    TRY(shadowed_tags);
    TRY(array_in_header);
    TRY(names_of_new_variables);
    TRY(names_of_library_functions);
    TRY(adjacent_operators);
    TRY(other_number_types);
}
