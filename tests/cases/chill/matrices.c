// expect: applied
// Each of CHiLL's `nonsingular` matrices gives the order of the clause that it stands for. `assume_independent` is
// CHiLL's `remove_dep`. The REFERENCE build prints the expected orders.
#include "order.h"

#define NEST UP(i, n) UP(j, n) UP(k, n) SEE3(, i, j, k)
#define BOTH(matrix, clause, expected) _Pragma(matrix) NEST; ORDER(expected); _Pragma(clause) NEST; ORDER(expected)

#pragma hlo assume_independent
static void run(int n)
{
    BOTH("hlo nonsingular([[0,0,1],[1,0,0],[0,1,0]])", "hlo permute(k, i, j)", "000 010 100 110 001 011 101 111");
    BOTH("hlo nonsingular([[1,0,0],[0,-1,0],[0,0,1]])", "hlo reverse(j)", "010 011 000 001 110 111 100 101");
    // A skew or a shift alone keeps the order, so a later clause shows the new numbers.
    BOTH("hlo nonsingular([[1,0,0],[1,1,0],[0,0,1]]) interchange", "hlo skew(j: i) interchange",
         "000 001 010 011 100 101 110 111");
    BOTH("hlo nonsingular([[1,0,0,0],[0,1,0,4],[0,0,1,0]]) split(j < 5) reverse(j)",
         "hlo shift(j: 4) split(j < 5) reverse(j)", "000 001 010 011 100 101 110 111");
}

int main(void)
{
    run(2);
}
