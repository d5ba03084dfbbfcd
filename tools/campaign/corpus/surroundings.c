// Loops whose start or count shows only in the code around them, which an earlier clause may have changed.
#include "corpus.h"
unsigned A[14][40], B[14][40], K;

void set_twice(int n, int m) {
    int i = 5;
    for (i = 0; i < n; i++)
        A[i][1] += i + m;
    i = 1;
    for (i = n; i < 4; i++)
        A[i][2] += i;
    i = 2;
    for (i += n & 1; i < 7; i++)
        A[i][3] += i;
    K += i;
}

void set_just_before(int n, int m) {
    int i = 1;
    while (i < 6) {
        int j = 2;
        do
            A[i][j] += i * j + m;
        while (++j < 5);
        i++;
    }
    i = 3;
    for (; i < 8; i++)
        B[i][n] += i;
}

void inner_set_twice(int n, int m) {
    int j;
    EACH_ROW {
        j = 9;
        for (j = i & 1; j < 5; j++)
            A[i][j] += j + m;
        K += j;
    }
}

void bounded_by_outer(int n, int m) {
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < i; j++)
            A[i][j] += j + m;
    for (int i = 4; i > 0; i--)
        for (int j = i; j < 6; j++)
            B[i][j] += j + n;
}

void uncounted_inside(int n, int m) {
    for (int i = 1; i < 5; i++) {
        int j = 0;
        while (j < i && A[i][j] != 7)
            B[i][j++] += n + 1;
    }
    for (int i = 1; i < 5; i++)
        for (int j = 1; j <= i; j *= 2)
            A[i][j] += m;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++) {
            if (B[i][j] == 9)
                break;
            A[i][j + 8] += m;
        }
}

void bounded_by_test(int n, int m) {
    EACH_ROW
        if (i < 4)
            for (int j = 0; j <= i; j++)
                A[i][j] += m;
        else if (i == 5)
            for (int j = 0; j < i; j++)
                B[i][j] += m;
    int i = 4;
    while (i--)
        for (int j = 0; j < i; j++)
            B[i][j] += i;
}

void bounded_by_constant(int n, int m) {
    EACH_ROW {
        int width = 3, last = i % 4;
        for (int j = 0; j < width; j++)
            A[i][j] += m;
        for (int j = 0; j < last; j++)
            B[i][j] += m;
    }
}

int main(void) {
    TRY_ON_ABK(set_twice);
    TRY_ON_ABK(set_just_before);
    TRY_ON_ABK(inner_set_twice);
    TRY_ON_ABK(bounded_by_outer);
    TRY_ON_ABK(uncounted_inside);
    TRY_ON_ABK(bounded_by_test);
    TRY_ON_ABK(bounded_by_constant);
}
