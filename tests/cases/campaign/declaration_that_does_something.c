// expect: applied
// Each variable could go, if not for what its declaration does.
#include "support.h"

struct box { int value; };
static int cells[20], log_of_calls;

static void closed(struct box *box) { log_of_calls = log_of_calls * 3 + box->value; }
static int filled(int *target) { return *target = ++log_of_calls; }

static void sized(int n)
{
#pragma hlo flow
    for (int j = 0; j < n; j++) {
        int scratch[j == 1 ? n = 7 : 1];
        scratch[0] = n * 3;
        cells[j] += scratch[0];
    }
}

static void pointer_to_rows(int k)
{
#pragma hlo flow
    for (int j = 0; j < 4; j++) {
        __typeof__(int[k++ + 9]) *rows;
        cells[j] += k;
    }
}

static void cleaned_up(void)
{
#pragma hlo flow
    for (int j = 0; j < 4; j++) {
        __attribute__((cleanup(closed))) struct box box;
        box.value = j;
        cells[j] += box.value;
    }
}

#pragma hlo remove_unused
static void initialized_by_itself(void)
{
    int spare, own = filled(&own);
}

int main(void)
{
    sized(4), pointer_to_rows(2), cleaned_up(), initialized_by_itself();
    SHOW(cells), SHOW(log_of_calls);
}
