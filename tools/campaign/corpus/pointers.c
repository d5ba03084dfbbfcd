// Pointers that overlap, move, or are themselves stored to.
#include "corpus.h"
#include <stdint.h>

unsigned A[14][14], B[14][14], K, a[400], b[400], *GP;

struct img {
    unsigned *d;
    int w, h;
    struct img *next;
    unsigned in[14];
} IM, IM2;

unsigned *T[14];

struct node {
    struct node *next;
    unsigned v[14];
} ND[14];

void store_hits_bound(int n, int m) {
    IM.d = (unsigned *)&IM.w;
    IM.w = m;
    IM.h = n;
    for (int i = 0; i < IM.h; i++)
        for (int j = 0; j < IM.w && j < 2; j++)
            IM.d[j] -= IM.d[j] > 1;
    K += IM.w * 9 + IM.h;
}

void global_base_moves(int n, int m) {
    GP = a;
    EACH_CELL {
        GP[j] += i + 1;
        if (j == 3)
            GP += 5;
    }
}

static void advance(void) { GP++; }

void callee_moves_base(int n, int m) {
    GP = a;
    EACH_CELL {
        *GP += i + j;
        advance();
    }
    K += GP - a;
}

void table_changes(int n, int m) {
    EACH_ROW
        T[i] = A[i];
    EACH_CELL {
        T[i][j] += j + 1;
        T[j % n] = T[i];
    }
}

void rows_overlap(int n, int m) {
    EACH_ROW
        T[i] = a + i / 2 * 3;
    EACH_CELL
        T[i][j] = T[i][j] * 3 + i;
    EACH_ROW
        T[i] = a + (n - i) * (m - 1) * (m > 0);
    EACH_CELL
        T[i][j] = T[i][j] * 5 + j;
}

void linked_rows(int n, int m) {
    EACH_ROW
        ND[i].next = i + 1 < n ? &ND[i + 1] : 0;
    for (struct node *p = n ? ND : 0; p; p = p->next)
        EACH_COLUMN {
            p->v[j] += j;
            if (p->next)
                p->next->v[m - 1 - j] ^= p->v[j];
        }
}

void base_by_pointer(int n, int m) {
    unsigned *p = a, **pp = &p;
    EACH_CELL {
        p[j] += i;
        *pp += j == 2;
    }
}

void temporary_by_pointer(int n, int m) {
    unsigned t = 1, *q = n > 5 ? &t : a;
    EACH_CELL {
        t = A[i][j] + 1;
        B[i][j] = *q;
    }
}

void address_in_integer(int n, int m) {
    unsigned s = 0;
    uintptr_t u = (uintptr_t)&s;
    EACH_CELL {
        s += j;
        A[i][j] = *(unsigned *)u;
    }
}

void pointer_into_owner(int n, int m) {
    struct img *p = &IM;
    p->d = p->in;
    EACH_CELL {
        p->in[j] += 1;
        p->d[j + 1] += p->in[j] * i;
    }
    SHOW(p->in);
}

void descriptor_copies(int n, int m) {
    struct img c = IM, d;
    c.d = a;
    EACH_CELL {
        d = c;
        d.d[j] += i;
        c.d = d.d + 1;
    }
}

void neighbours_share_data(int n, int m) {
    EACH_ROW
        a[i] = b[i] + 1;
    K += a[n / 2];
    EACH_ROW
        b[i] = a[n - 1 - i];
    EACH_ROW
        a[i] += b[i + 1];
    int k = n - 1;
    for (int i = 0; i < k; i++)
        b[i] ^= a[i + 1];
}

void neighbours_share_scalars(int n, int m) {
    unsigned s = 0, t = 0;
    EACH_ROW
        s += a[i];
    EACH_ROW
        b[i] += s;
    EACH_ROW
        t = a[i];
    EACH_ROW
        a[i] = t + i;
    int q;
    for (q = 0; q < n; q++)
        a[q]++;
    for (int i = 0; i < n; i++)
        b[i] += q;
}

void bound_changes_between(int n, int m) {
    int k = n;
    for (int i = 0; i < k; i++)
        a[i] += 2;
    for (int i = 0; i < k; i++) {
        b[i] += a[i];
        k -= i == 2;
    }
    for (int i = 0; i < k; i++)
        a[i] *= 3;
}

void bound_in_array(int n, int m) {
    a[0] = n;
    for (unsigned i = 1; i < a[0]; i++)
        b[i]++;
    for (unsigned i = 1; i < a[0]; i++)
        a[i - 1] = i == 1 ? 3 : b[i];
}

void copies_and_fills(int n, int m) {
    EACH_ROW
        a[i + 1] = a[i];
    EACH_ROW
        b[i] = b[i + 1];
    EACH_ROW
        a[i] = a[3];
    EACH_ROW((char *)b)
        [i] = ((char *)a)[i];
    EACH_ROW
        a[i] = 0x01010101;
    EACH_ROW
        b[n - i] = b[n - 1 - i];
    EACH_CELL
        A[i][j] = A[0][j];
    EACH_CELL
        B[i][j] = -1;
    EACH_ROW
        b[i] = K;
}

void overlapping_walks(int n, int m) {
    unsigned *p = a + 1, *q = a;
    int k = n;
    while (k--)
        *p++ = *q++;
    K += p - q + k;
    p = b;
    EACH_ROW
        *p++ = *b;
    K += p - b;
}

void data_subscripts(int n, int m) {
    EACH_CELL {
        a[b[j] % 7] += i;
        b[a[i] % 9] ^= j;
    }
    EACH_CELL {
        A[B[i][j] % 14][j]++;
    }
    EACH_CELL
        a[(i * j) % 11] = i - j;
    EACH_CELL
        a[i ^ j] += a[i | j];
    EACH_CELL
        a[i * i + j] += a[i * j];
}

void chosen_places(int n, int m) {
    EACH_CELL {
        unsigned *p = i > j ? &A[i][j] : &A[j][i];
        *p += *p * 2 + i;
        (j & 1 ? a : b)[i] += j;
        *(i & 1 ? &K : &B[0][0]) += A[i][j];
    }
}

void sized_rows(int n, int m) {
    unsigned(*M)[m + 1] = (void *)a;
    int w = m;
    m = m / 2;
    EACH_CELL
        M[i][j] += M[i + 1][j + 1] + 1;
    typedef unsigned R[w + 2];
    w = 1;
    R *N = (R *)b;
    EACH_CELL
        N[i][j] += N[i][j + 1] + sizeof *N;
}

void negative_strides(int n, int m) {
    int s = m - 4;
    EACH_CELL
        a[200 + i * s + j] = a[200 + i * s + j] * 3 + i;
    s = -m;
    EACH_CELL
        b[200 + i * s + j] += b[200 + j * s + i];
    EACH_CELL
        a[200 + i * m - j * n] += j + a[200];
}

void other_element_types(int n, int m) {
    char *c = (char *)A;
    EACH_CELL {
        A[i][j] += c[i * 56 + j];
        c[j] = i;
    }
    unsigned long long *w = (void *)B;
    EACH_CELL {
        w[j] += B[0][j + 1];
    }
}

void scratch_rows(int n, int m) {
    EACH_ROW {
        unsigned t[14] = {0};
        EACH_COLUMN
            t[j] = A[i][j] + t[j ? j - 1 : 5];
        EACH_COLUMN
            B[i][j] = t[m - j];
    }
    unsigned u[14] = {0};
    EACH_ROW {
        EACH_COLUMN
            if (A[i][j] & 1)
                u[j] = i;
        EACH_COLUMN
            B[i][j] += u[j];
    }
}

void last_values(int n, int m) {
    unsigned t = 0;
    EACH_CELL {
        if (A[i][j] & 2)
            t = A[i][j];
        B[i][j] += 1;
    }
    K += t;
    unsigned *last = 0;
    EACH_CELL {
        last = &A[i][j];
        ++*last;
    }
    if (last)
        ++*last;
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(a); \
    SHOW(b); \
    SHOW(ND[3].v)

int main(void) {
    for (int i = 0; i < 400; i++)
        a[i] = i * 7, b[i] = i * i;
    TRY(store_hits_bound);
    TRY(global_base_moves);
    TRY(callee_moves_base);
    TRY(table_changes);
    TRY(rows_overlap);
    TRY(linked_rows);
    TRY(base_by_pointer);
    TRY(temporary_by_pointer);
    TRY(address_in_integer);
    TRY(pointer_into_owner);
    TRY(descriptor_copies);
    TRY(neighbours_share_data);
    TRY(neighbours_share_scalars);
    TRY(bound_changes_between);
    TRY(bound_in_array);
    TRY(copies_and_fills);
    TRY(overlapping_walks);
    TRY(data_subscripts);
    TRY(chosen_places);
    TRY(sized_rows);
    TRY(negative_strides);
    TRY(other_element_types);
    TRY(scratch_rows);
    TRY(last_values);
}
