// expect: applied
// Each clause and alias, with its default target and with a name. The REFERENCE build prints the expected orders.
#include "order.h"

static void run(int two, int three, int four)
{
#pragma hlo assume_independent interchange
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 10 01 11 02 12");

#pragma hlo assume_independent permute(k, i)
    UP(i, two) UP(j, two) UP(k, two) SEE3(, i, j, k);
    ORDER("000 100 010 110 001 101 011 111");

#pragma hlo assume_independent interchange(k, i, j)
    UP(i, two) UP(j, two) UP(k, two) SEE3(, i, j, k);
    ORDER("000 010 100 110 001 011 101 111");

#pragma hlo assume_independent interchange
    UP(i, two) { SEE1(a, i); UP(j, two) SEE2(b, i, j); SEE1(c, i); }
    ORDER("a0 a1 b00 b10 b01 b11 c0 c1");

#pragma hlo assume_independent reverse
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("10 11 12 00 01 02");

#pragma hlo assume_independent reverse(j)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("02 01 00 12 11 10");

#pragma hlo assume_independent reverse
    for (int i = 1; i < 2 * four; i += 3) SEE1(, i);
    ORDER("7 4 1");

#pragma hlo assume_independent tile(2, 2)
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 11 02 12 20 21 22");

#pragma hlo assume_independent tile(j: 2)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 01 02 10 11 12");

#pragma hlo assume_independent tile(j: 2, i: 2)
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 11 02 12 20 21 22");

#pragma hlo assume_independent tile reverse(i)
    UP(i, three * three) SEE1(, i);
    ORDER("7 6 5 4 3 2 1 0 8");

#pragma hlo assume_independent stripmine(2) reverse
    for (int i = three; i < 3 * four; i += 2) SEE1(, i);
    ORDER("11 7 9 3 5");

#pragma hlo assume_independent tile(2) reverse(i)
    for (int i = four; i >= 0; i--) SEE1(, i);
    ORDER("3 4 1 2 0");

#pragma hlo assume_independent tile(4) tile(i: 2) reverse(i_tile2)
    UP(i, 2 * four) SEE1(, i);
    ORDER("2 3 0 1 6 7 4 5");

#pragma hlo assume_independent fuse
    UP(i, three) SEE1(a, i);
    UP(j, three) SEE1(b, j);
    ORDER("a0 b0 a1 b1 a2 b2");

#pragma hlo assume_independent fuse
    for (int i = 1; i < three; i++) SEE1(a, i);
    UP(j, two) SEE1(b, j);
    ORDER("b0 a1 b1 a2");

#pragma hlo assume_independent fuse
    for (int i = 0; i < four; i += 2) SEE1(a, i);
    UP(j, three) SEE1(b, j);
    ORDER("a0 b0 b1 a2 b2");

#pragma hlo assume_independent fuse
    for (int i = two; i > 0; i--) SEE1(a, i);
    for (int j = three; j > 1; j--) SEE1(b, j);
    ORDER("b3 a2 b2 a1");

#pragma hlo assume_independent fuse(3)
    UP(i, three) SEE1(a, i);
    UP(j, three) SEE1(b, j);
    UP(k, two) SEE1(c, k);
    ORDER("a0 b0 c0 a1 b1 c1 a2 b2");

#pragma hlo assume_independent fuse
    {
        UP(i, two) SEE1(a, i);
        UP(j, two) SEE1(b, j);
        UP(k, two) SEE1(c, k);
    }
    ORDER("a0 b0 c0 a1 b1 c1");

#pragma hlo assume_independent fuse(j)
    UP(i, two) {
        UP(j, two) SEE2(a, i, j);
        UP(k, two) SEE2(b, i, k);
    }
    ORDER("a00 b00 a01 b01 a10 b10 a11 b11");

#pragma hlo assume_independent distribute
    UP(i, three) { SEE1(a, i); SEE1(b, i); }
    ORDER("a0 a1 a2 b0 b1 b2");

#pragma hlo assume_independent distribute(j)
    UP(i, two) UP(j, two) { SEE2(a, i, j); SEE2(b, i, j); }
    ORDER("a00 a01 b00 b01 a10 a11 b10 b11");

#pragma hlo assume_independent unroll_and_jam(2)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 10 01 11 02 12");

#pragma hlo assume_independent skew(j: i) interchange
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 02 11 20 12 21 22");

#pragma hlo assume_independent skew(j: -i) interchange
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("10 00 11 01 12 02");

#pragma hlo assume_independent shift(4) split(i < 5) reverse
    UP(i, four) SEE1(, i);
    ORDER("0 3 2 1");

#pragma hlo assume_independent bump(-two) split(i < 0) reverse
    UP(i, four) SEE1(, i);
    ORDER("1 0 3 2");

#pragma hlo assume_independent shift_to(0) split(i < 1) reverse
    for (int i = two; i <= four; i++) SEE1(, i);
    ORDER("2 4 3");

#pragma hlo assume_independent scale(4) split(i < 5) reverse
    UP(i, four) SEE1(, i);
    ORDER("1 0 3 2");

#pragma hlo assume_independent normalize split(i < 1) reverse
    for (int i = 9; i > two; i -= 3) SEE1(, i);
    ORDER("9 3 6");

#pragma hlo assume_independent nonsingular([[0,1],[1,0]])
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 10 01 11 02 12");

#pragma hlo assume_independent nonsingular([[1,1],[1,-1]])
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 02 11 12");

#pragma hlo assume_independent nonsingular([[1,0,0],[0,-1,4]]) split(j < 3) reverse(j)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("02 00 01 12 10 11");

#pragma hlo assume_independent schedule("S0[i,j] -> [j,i]")
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 10 01 11 02 12");

#pragma hlo assume_independent schedule("S0[i,j] -> [j,i]") reverse(c1)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("10 00 11 01 12 02");

#pragma hlo assume_independent schedule("S0[i,j] -> [i,-j]; S1[i] -> [i,-four]")
    UP(i, two) { UP(j, two) SEE2(a, i, j); SEE1(b, i); }
    ORDER("b0 a01 a00 b1 a11 a10");

#pragma hlo assume_independent split(i == 1) reverse
    UP(i, four) SEE1(, i);
    ORDER("0 1 3 2");

#pragma hlo assume_independent split(j < i) reverse(j)
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("02 01 00 10 12 11 21 20 22");

#pragma hlo assume_independent peel(2) reverse
    UP(i, four + 1) SEE1(, i);
    ORDER("0 1 4 3 2");

#pragma hlo assume_independent peel(-1) reverse
    UP(i, four) SEE1(, i);
    ORDER("2 1 0 3");

#pragma hlo assume_independent extend(-1, 4) tile(2) reverse
    UP(i, three) SEE1(, i);
    ORDER("1 2 0");

#pragma hlo assume_independent narrow tile(2) reverse
    UP(i, 2 * four) if (i >= 1 && i < four) SEE1(, i);
    ORDER("3 1 2");

#pragma hlo assume_independent coalesce reverse
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("12 11 10 02 01 00");

#pragma hlo assume_independent coalesce(2) reverse(i)
    UP(i, two) UP(j, two) UP(k, two) SEE3(, i, j, k);
    ORDER("110 111 100 101 010 011 000 001");
}

int main(void)
{
    run(2, 3, 4);
}
