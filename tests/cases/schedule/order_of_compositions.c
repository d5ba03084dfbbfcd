// expect: applied
// What names and default targets mean after other clauses. The REFERENCE build prints the expected orders.
#include "order.h"

static void run(int two, int three, int four)
{
#pragma hlo assume_independent unroll(2) reverse
    UP(i, four) SEE1(, i);
    ORDER("2 3 0 1");

#pragma hlo assume_independent reverse unroll(2)
    UP(i, four + 1) SEE1(, i);
    ORDER("4 3 2 1 0");

#pragma hlo assume_independent unroll(2) tile(2) reverse
    UP(i, 2 * four) SEE1(, i);
    ORDER("4 5 6 7 0 1 2 3");

#pragma hlo assume_independent unroll(j: 2) interchange
    UP(i, two) UP(j, four) SEE2(, i, j);
    ORDER("00 01 10 11 02 03 12 13");

#pragma hlo assume_independent unroll_and_jam(2) reverse
    UP(i, four) UP(j, two) SEE2(, i, j);
    ORDER("20 30 21 31 00 10 01 11");

#pragma hlo assume_independent unroll(j: full) reverse
    UP(i, two) UP(j, 2) SEE2(, i, j);
    ORDER("10 11 00 01");

#pragma hlo assume_independent coalesce tile(4) reverse(i)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("10 02 01 00 12 11");

#pragma hlo assume_independent coalesce split(i < 2) reverse
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("01 00 12 11 10 02");

#pragma hlo assume_independent coalesce peel(1) reverse
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 12 11 10 02 01");

#pragma hlo assume_independent interchange coalesce reverse(j)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("12 02 11 01 10 00");

#pragma hlo assume_independent interchange reverse
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("02 12 01 11 00 10");

#pragma hlo assume_independent reverse
#pragma hlo interchange
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("02 12 01 11 00 10");

#pragma hlo assume_independent reverse, reverse(j), reverse
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("02 01 00 12 11 10");

#pragma hlo assume_independent reverse tile(2) reverse(i)
    UP(i, four + 1) SEE1(, i);
    ORDER("3 4 1 2 0");

#pragma hlo assume_independent tile(2, 2) interchange
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 11 20 21 02 12 22");

#pragma hlo assume_independent tile(j: 2) interchange(j_tile, i)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 11 02 12");

#pragma hlo assume_independent tile(2) peel(1) reverse
    UP(i, 2 * three) SEE1(, i);
    ORDER("0 1 4 5 2 3");

#pragma hlo assume_independent tile(3) peel(i: 1) reverse(i)
    UP(i, 2 * three) SEE1(, i);
    ORDER("0 2 1 3 5 4");

#pragma hlo assume_independent tile(2) split(i_tile < 1) reverse
    UP(i, 2 * three) SEE1(, i);
    ORDER("0 1 4 5 2 3");

#pragma hlo assume_independent peel(j: -1) reverse(j)
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("01 00 02 11 10 12");

#pragma hlo assume_independent peel(1) interchange
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("00 01 02 10 20 11 21 12 22");

#pragma hlo assume_independent split(j < 1) interchange
    UP(i, two) UP(j, three) SEE2(, i, j);
    ORDER("00 10 01 11 02 12");

#pragma hlo assume_independent specialize(two == 2) tile(2, 2)
    UP(i, three) UP(j, three) SEE2(, i, j);
    ORDER("00 01 10 11 02 12 20 21 22");

#pragma hlo assume_independent specialize(two == 3) reverse
    UP(i, three) SEE1(, i);
    ORDER("0 1 2");

#pragma hlo assume_independent unswitch tile(2) reverse
    UP(i, four) { if (two > 1) SEE1(a, i); else SEE1(b, i); }
    ORDER("a2 a3 a0 a1");

#pragma hlo assume_independent fuse reverse(i)
    UP(i, three) SEE1(a, i);
    UP(j, three) SEE1(b, j);
    ORDER("a2 b2 a1 b1 a0 b0");

#pragma hlo assume_independent fuse only(S1) shift(1)
    UP(i, three) SEE1(a, i);
    UP(j, three) SEE1(b, j);
    ORDER("a0 a1 b0 a2 b1 b2");

#pragma hlo assume_independent fuse distribute reverse
    UP(i, three) SEE1(a, i);
    UP(j, three) SEE1(b, j);
    ORDER("a2 a1 a0 b2 b1 b0");

#pragma hlo assume_independent fuse
    UP(i, three) SEE1(a, i);
#pragma hlo shift(-1)
    UP(j, three) SEE1(b, j);
    ORDER("b0 a0 b1 a1 b2 a2");

#pragma hlo assume_independent fuse
    UP(i, two) SEE1(a, i);
#pragma hlo fuse
    UP(j, two) SEE1(b, j);
    UP(k, two) SEE1(c, k);
    ORDER("a0 b0 c0 a1 b1 c1");

#pragma hlo assume_independent fuse fuse(j) fuse(k)
    UP(i, 1) UP(j, two) UP(k, two) SEE3(a, i, j, k);
    UP(i, 1) UP(j, two) UP(k, two) SEE3(b, i, j, k);
    ORDER("a000 b000 a001 b001 a010 b010 a011 b011");

#pragma hlo assume_independent fuse interchange
    UP(i, two) UP(j, two) SEE2(a, i, j);
    UP(i, two) SEE1(b, i);
    ORDER("a00 a10 a01 a11 b0 b1");

#pragma hlo assume_independent distribute fuse
    UP(i, three) { SEE1(a, i); SEE1(b, i); }
    ORDER("a0 b0 a1 b1 a2 b2");

#pragma hlo assume_independent distribute only(S1) reverse
    UP(i, three) { SEE1(a, i); SEE1(b, i); }
    ORDER("a0 a1 a2 b2 b1 b0");

#pragma hlo assume_independent only(S0) shift(1)
    UP(i, three) { SEE1(a, i); SEE1(b, i); }
    ORDER("b0 a0 b1 a1 b2 a2");

#pragma hlo assume_independent reverse(i)
#pragma hlo distribute only(S0) reverse
    UP(i, three) { SEE1(a, i); SEE1(b, i); }
    ORDER("a0 a1 a2 b2 b1 b0");

#pragma hlo assume_independent distribute only(last) reverse
    UP(i, two) {
        SEE1(a, i);
#pragma hlo id(last)
        SEE1(b, i);
    }
    ORDER("a0 a1 b1 b0");

#pragma hlo assume_independent id(rows) tile(rows: 2) reverse(rows_tile)
    UP(i, four) SEE1(, i);
    ORDER("2 3 0 1");

#pragma hlo assume_independent interchange(columns, i)
    UP(i, two)
#pragma hlo id(columns) reverse
        UP(j, two) SEE2(, i, j);
    ORDER("01 11 00 10");

#pragma hlo assume_independent reverse(j)
    UP(i, 1) {
        UP(j, two) SEE2(a, i, j);
        UP(k, two) SEE2(b, i, k);
        UP(j, two) SEE2(c, i, j);
    }
    ORDER("a01 a00 b00 b01 c01 c00");

#pragma hlo assume_independent reverse
    {
        UP(i, two) SEE1(a, i);
        if (two) UP(j, two) UP(k, 1) SEE1(b, j);
    }
    ORDER("a1 a0 b1 b0");

#pragma hlo assume_independent kmul reverse kdiv
    UP(i, two * 2) SEE1(, i * 7 / 3);
    ORDER("7 4 2 0");

#pragma hlo assume_independent to_for reverse
    {
        int i = 0;
        while (i < three) { SEE1(, i); i++; }
    }
    ORDER("2 1 0");

#pragma hlo assume_independent distribute interchange
    UP(i, two) UP(j, two) { SEE2(a, i, j); SEE2(b, i, j); }
    ORDER("a00 a10 a01 a11 b00 b10 b01 b11");

#pragma hlo assume_independent split(i < 1) interchange
    UP(i, three) UP(j, two) SEE2(, i, j);
    ORDER("00 01 10 20 11 21");

#pragma hlo assume_independent schedule("S0[i] -> [i + 1]; S1[j] -> [j]")
    {
        UP(i, two) SEE1(a, i);
        UP(j, two) SEE1(b, j);
    }
    ORDER("b0 a0 b1 a1");

#pragma hlo assume_independent coalesce fuse
    UP(i, two) UP(j, two) SEE2(a, i, j);
    UP(j, four) SEE1(b, j);
    ORDER("a00 b0 a01 b1 a10 b2 a11 b3");

#pragma hlo assume_independent shift(4) specialize(two == 2) split(i < 5) reverse
    UP(i, three) SEE1(, i);
    ORDER("0 2 1");
}

int main(void)
{
    run(2, 3, 4);
}
