// Loop headers and iterators that look counted, and may not be.
#include "corpus.h"
#include <stdint.h>
#include <limits.h>

unsigned A[14][14], B[14][14], K;
int G, H, N;
volatile int VI;
#define UPDATE A[i][j] = A[i][j] * 3 + B[j][i] + 1

void global_iterators(int n, int m) {
    for (G = 0; G < n; G++)
        for (H = 0; H < m; H++)
            A[G][H] += G * H;
    K += G * 20 + H;
}

static unsigned position(void) { return G * 9 + H; }

void callee_reads_iterators(int n, int m) {
    for (G = 0; G < n; G++)
        for (H = 0; H < m; H++)
            A[G][H] += position();
    K += G * 20 + H;
}

void pointer_to_iterator(int n, int m) {
    int i, j = 0, *p = &j;
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            A[i][j] += *p;
        }
    K += *p;
}

void member_iterators(int n, int m) {
    struct {
        int i, j;
    } s = {0};

    for (s.i = 0; s.i < n; s.i++)
        for (s.j = 0; s.j < m; s.j++)
            A[s.i][s.j] += s.j;
    K += s.i + s.j;
}

void element_iterators(int n, int m) {
    int x[2] = {0};
    for (x[0] = 0; x[0] < n; x[0]++)
        for (x[1] = 0; x[1] < m; x[1]++)
            A[x[0]][x[1]] += x[n & 1];
    K += x[1];
}

void inner_start_carries_over(int n, int m) {
    int i = 0, j = 0;
    for (; i < n; i++)
        for (; j < m; j++)
            UPDATE;
    K += i + j;
}

void steps_in_tests(int n, int m) {
    int i = -1, j;
    while (++i < n) {
        j = m;
        while (j--)
            UPDATE;
        K += j;
    }
    K += i;
}

void do_while(int n, int m) {
    int i = 0, j;
    do {
        j = 0;
        do {
            if (j == 2)
                continue;
            UPDATE;
        } while (++j < m);
    } while (i++ < n);
    K += i * j;
}

void bound_shrinks(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            UPDATE;
            m -= m > 8;
        }
    K += m;
}

void effects_in_tests(int n, int m) {
    for (int i = 0; i < n--; i++)
        for (int j = 0; K++, j < m; j++)
            UPDATE;
    K += n;
}

void geometric_steps(int n, int m) {
    for (int i = 0; i * i < n; i++)
        for (int j = 1; j < m; j *= 2)
            UPDATE;
    for (int i = n; i > 0; i /= 2)
        for (int j = m; j; j &= j - 1)
            UPDATE;
}

void two_iterators(int n, int m) {
    for (int i = 0, k = n; i < k; i++, k--)
        for (int j = m; j >= i; j -= 3) {
            UPDATE;
            B[k][j]++;
        }
}

void roundabout_tests(int n, int m) {
    for (int i = 0; !(i >= n); i = 1 + i)
        for (int j = 0; m - j > 0; j -= -1)
            UPDATE;
    for (int i = n; i-- > 0;)
        for (int j = 0; (j < m) == 1; ++j)
            UPDATE;
}

void chosen_bounds(int n, int m) {
    for (int i = 0; i < n || i < 2; i++)
        for (int j = 0; j < (i & 1 ? m : 3); j++)
            UPDATE;
}

void unsigned_tests(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = -1; j < (unsigned)m; j++)
            UPDATE;
    for (int i = 0; i < n; i++)
        for (unsigned j = m - 1; j < m; j--)
            UPDATE;
}

void duffs_device(int n, int m) {
    for (int i = 0; i < n; i++) {
        int j = 0;
        switch (m & 3)
            do {
            case 0:
                UPDATE;
                j++;
            case 3:
                UPDATE;
            case 2:
            case 1:
                j++;
            } while (j < m);
    }
}

void jump_out_of_inner(int n, int m) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            if (j > i)
                goto next_row;
            UPDATE;
        }
        K++;
    next_row:;
    }
}

void jump_into_inner(int n, int m) {
    for (int i = 0; i < n; i++) {
        int j = 0;
        if (i & 1)
            goto in;
        for (; j < m; j++) {
            K++;
        in:
            UPDATE;
        }
    }
}

void volatile_iterators(int n, int m) {
    for (VI = 0; VI < n; VI++)
        for (volatile int j = 0; j < m; j++)
            A[VI][j]++;
}

void converted_steps(int n, int m) {
    for (_Bool b = n > 1, o = 1; o; o = b, b = 0)
        for (int i = 0; i < n; i++)
            for (short j = 0; j < m; j += 1.5)
                UPDATE;
}

void bound_by_pointer(int n, int m) {
    N = n;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < m; j++) {
            UPDATE;
            int *q = j == 4 ? &N : &G;
            *q -= *q > 5;
        }
}

void pointers_meet(int n, int m) {
    for (unsigned(*r)[14] = A + n; r-- > A;)
        for (unsigned *p = *r, *e = p + m; p != e;) {
            *p += p - *r;
            p++;
            *--e ^= 1;
            if (p >= e)
                break;
        }
}

void ends_of_long_long(int n, int m) {
    for (long long i = LLONG_MAX - n; i < LLONG_MAX; i++)
        for (unsigned long long j = -1ull - m; j != -1ull; j++)
            A[LLONG_MAX - i][~j] += i + j;
}

void ends_of_int(int n, int m) {
    for (int i = INT_MIN + n; i > INT_MIN; i--)
        for (int j = INT_MAX - m; j <= INT_MAX - 1; j++)
            A[i - INT_MIN][INT_MAX - j] += (unsigned)i - j;
}

void carried_choice(int n, int m) {
    int t = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            t = j > i ? j : t;
            A[i][j] = t;
        }
        if (i == 3)
            t = -1;
    }
    K += t;
}

void conditional_induction(int n, int m) {
    int k = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            if (j & 1)
                k++;
            (&A[0][0])[k % 14] += j;
            if (i > j)
                k += 2;
        }
    K += k;
}

void work_in_steps(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            ;
    for (int i = 0; i < n; K += i++)
        for (int j = 0; j < m; UPDATE, j++)
            if (j == 1)
                continue;
}

void byte_pointers(int n, int m) {
    for (char *p = 0, *e = (char *)(uintptr_t)n; p != e; p = (char *)((uintptr_t)p + 1))
        for (void *v = A[(uintptr_t)p]; v < (void *)(A[(uintptr_t)p] + m); v += 4)
            ++*(unsigned *)v;
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K)

int main(void) {
    TRY(global_iterators);
    TRY(callee_reads_iterators);
    TRY(pointer_to_iterator);
    TRY(member_iterators);
    TRY(element_iterators);
    TRY(inner_start_carries_over);
    TRY(steps_in_tests);
    TRY(do_while);
    TRY(bound_shrinks);
    TRY(effects_in_tests);
    TRY(geometric_steps);
    TRY(two_iterators);
    TRY(roundabout_tests);
    TRY(chosen_bounds);
    TRY(unsigned_tests);
    TRY(duffs_device);
    TRY(jump_out_of_inner);
    TRY(jump_into_inner);
    TRY(volatile_iterators);
    TRY(converted_steps);
    TRY(bound_by_pointer);
    TRY(pointers_meet);
    TRY(ends_of_long_long);
    TRY(ends_of_int);
    TRY(carried_choice);
    TRY(conditional_induction);
    TRY(work_in_steps);
    TRY(byte_pointers);
}
