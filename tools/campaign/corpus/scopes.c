// Compound literals, statement expressions and declarations, whose meaning depends on where they stand.
#include "corpus.h"
#include <stdint.h>
#include <math.h>
#include <errno.h>

unsigned A[12][12], B[12][12];
int K;

struct P {
    int x, y;
    int v[2];
};

const int *kept;

static int keep(const int *p) {
    kept = p;
    return 1;
}

static int sum(const struct P *p) { return p->x + p->y; }

static struct P make_point(int a) { return (struct P){a, a * 2, {a, 7}}; }

void labelled_value(int n, int m) {
    EACH_CELL {
        A[i][j] = ({
            __label__ o;
            int r = j * 3;
            if (j & 1)
                goto o;
            r = i + 1;
        o:
            r++ * 5 / 3;
        });
    }
}

void blanks_after_value(int n, int m) {
    EACH_CELL {
        A[i][j] = ({
            int r = j * 3;
            r += i;
            r * 7 / 3;
            ;
        });
        B[i][j] = ({
            K++;
#pragma GCC diagnostic push
            K++;
#pragma GCC diagnostic pop
        });
    }
}

void literal_in_comma(int n, int m) {
    EACH_CELL {
        int *p;
        p = (int[]){i, j}, A[i][j] = p[0];
        B[i][j] = p[1];
    }
}

void address_of_literal(int n, int m) {
    EACH_CELL {
        struct P *p = &(struct P){i, j};
        A[i][j] = p->x;
        p->y++;
        B[i][j] = p->y;
    }
}

void literal_kept_by_callee(int n, int m) {
    EACH_CELL {
        int *p = (struct P){i, j, {j, i}}.v;
        A[i][j] = p[1];
        keep((int[]){i + j});
        B[i][j] = *kept;
    }
}

void literal_in_header(int n, int m) {
    for (int i = 0, *p = (int[]){1, 2, 3}; i < n; i++)
        for (int j = 0; j < m; j++) {
            A[i][j] += p[j % 3];
            B[i][j] = p[0]++;
        }
}

void literal_in_condition(int n, int m) {
    for (int i = 0; i < n; i++) {
        int *p;
        if ((p = (int[]){i, 2})[0] & 1)
            for (int j = 0; j < m; j++) {
                A[i][j] += p[j & 1];
                B[i][j] = p[1];
            }
    }
}

void literals_used_at_once(int n, int m) {
    EACH_CELL {
        A[i][j] = sum(&(struct P){i, j}) + make_point(j).v[i & 1];
        B[i][j] = ((int *[]){(int[]){i}, (int[]){j}})[j & 1][0];
    }
}

void errno_by_local(int n, int m) {
    int *e = &errno;
    EACH_CELL {
        *e = 0;
        B[i][j] = log(j - i) > 0;
        A[i][j] = *e;
    }
}

static void read_status(int n, int m, int *e) {
    EACH_CELL {
        B[i][j] = sqrt(j - i) > 1;
        A[i][j] = *e;
    }
}

void errno_by_parameter(int n, int m) {
    errno = 0;
    read_status(n, m, &errno);
    read_status(n, m, &K);
}

void errno_by_choice(int n, int m) {
    EACH_CELL {
        int *e = j & 1 ? &errno : &K;
        *e = 5;
        B[i][j] = sqrt(j - i) > 0;
        A[i][j] = *e;
    }
}

void assignment_as_value(int n, int m) {
    EACH_CELL {
        A[i][j] = ({
            unsigned t = B[i][j];
            if (0)
                t++;
            t = t * 9;
        });
        B[i][j] = ({ K++; }) + ({ A[i][j] *= 10; });
    }
}

void jumps_from_expression(int n, int m) {
    EACH_CELL {
        A[i][j] = ({
            int s = 0;
            for (int k = 0; k < j; k++) {
                if (k == 5)
                    break;
                s += k * i;
            }
            s;
        });
        ({
            if (j == 3)
                continue;
        });
        B[i][j]++;
    }
}

void void_expressions(int n, int m) {
    EACH_CELL {
        j & 1 ? ({
            A[i][j]++;
            if (0)
                K++;
        })
              : (void)0;
        B[i][j] = ({
                      (void)K;
                      j;
                  }) +
                  ({
                      int a = i, b = a + 1;
                      a = b * 4, b = a / 3;
                  });
    }
}

void struct_values(int n, int m) {
    EACH_CELL {
        struct P q = ({
            struct P t = {i, j};
            t.x *= 3;
            t;
        });
        A[i][j] = q.x + q.y + ({ q; }).x;
        B[i][j] = *({
            unsigned *r = A[i];
            r + j;
        });
    }
}

void twice_labelled_value(int n, int m) {
    EACH_CELL {
        A[i][j] = ({
            switch (j) {
            case 1:
                K++;
            }
        a:
        b:
            K = K % 7 + i;
        });
    }
}

void expressions_in_header(int n, int m) {
    for (int i = ({
             int z = 0;
             z;
         });
         ({ i < n; }); ({ i++; }))
        for(int j=0;j<({ int q=m; q; });j+=({1;}))
            A[i][j] += i * j;
}

void inferred_types(int n, int m) {
    EACH_CELL {
        __auto_type t = A[i][j] * 2u;
        __typeof__(t + 0.5) h = t / 4.0;
        __typeof__(A[i]) *row = &B[i];
        (*row)[j] = sizeof h + (h > 3) + sizeof *row;
        _Static_assert(sizeof t == 4, "");
        A[i][j] = t % 1000 + __alignof__(h);
    }
}

void local_types(int n, int m) {
    EACH_CELL {
        enum { Z = 3, Y };

        struct Q {
            char c[Y];
        } q = {{i, j}};
        typedef struct Q T;
        T r = q;
        A[i][j] = r.c[0] + r.c[1] * Z + sizeof(T);
        extern int K;
        B[i][j] = K;
    }
}

void initializers(int n, int m) {
    EACH_CELL {
        int v[4] = {[1] = K++, [3] = j};
        char s[] = "hello";
        s[j % 5] = i;
        register int r = v[1] + v[2];
        A[i][j] = r + s[1] + v[0];
        const int c = j;
        B[i][j] = c + sizeof __func__ + __func__[1];
    }
}

void late_initialization(int n, int m) {
    EACH_CELL {
        int x;
        if (j > 0 || i >= 0)
            x = j;
        A[i][j] = x;
        int z[2];
        z[j & 1] = i;
        B[i][j] = z[j & 1];
    }
}

void aligned_locals(int n, int m) {
    EACH_CELL {
        _Alignas(64) int x = i;
        int y __attribute__((aligned(32))) = j;
        A[i][j] = ((uintptr_t)&x & 63) + ((uintptr_t)&y & 31) + x + y;
        B[i][j] = __alignof__(y) + (&x != &y);
    }
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K)

int main(void) {
    TRY(labelled_value);
    TRY(blanks_after_value);
    TRY(literal_in_comma);
    TRY(address_of_literal);
    TRY(literal_kept_by_callee);
    TRY(literal_in_header);
    TRY(literal_in_condition);
    TRY(literals_used_at_once);
    TRY(errno_by_local);
    TRY(errno_by_parameter);
    TRY(errno_by_choice);
    TRY(assignment_as_value);
    TRY(jumps_from_expression);
    TRY(void_expressions);
    TRY(struct_values);
    TRY(twice_labelled_value);
    TRY(expressions_in_header);
    TRY(inferred_types);
    TRY(local_types);
    TRY(initializers);
    TRY(late_initialization);
    TRY(aligned_locals);
}
