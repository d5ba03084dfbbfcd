// expect: applied
// A nested function is a declaration, so a clause on it must not put it in a block of its own.
#include "support.h"

int main(void)
{
    int values[4] = {1, 2, 3, 4};
#pragma hlo to_while
    int scaled(int value)
    {
        for (int k = 0; k < 3; k++)
            value += value;
        return value;
    }
    for (int i = 0; i < 4; i++)
        values[i] = scaled(values[i]);
    SHOW(values);
}
