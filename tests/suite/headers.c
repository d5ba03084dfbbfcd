/* Prints each check of lib-macros/ that fails. */
#include "macros.h"
#include "nac_types.h"
#include <stdio.h>
#include <string.h>

#define CHECK(holds) ((holds) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #holds))

static int calls;
static int next(int value) { return calls++, value; }
static int same(double a, double b) { return memcmp(&a, &b, sizeof a) == 0; }

int main(void) {
    const int least = -2147483647 - 1;
    double zero = 0, minus_zero = zero * -1, nan = zero / zero;
    u64 d, top = ~(u64)0;

    CHECK(SHL(next(1) + 2, next(1) + 1) == 12 && SHR(next(8) | 4, next(2)) == 3 && AND(next(6) | 1, next(3)) == 3);
    CHECK(HLO_MIN(next(-1), next(1)) == -1 && HLO_MAX(next(-1), next(1)) == 1 && HLO_ABS(next(-5)) == 5);
    CHECK(calls == 11);
    CHECK(HLO_MIN(HLO_MAX(300, 0), 255) == 255 && HLO_MIN(-1, 1U) == 1 && HLO_MAX((s64)-1, 1) == 1);
    CHECK(HLO_ABS(least) == least && HLO_ABS((s8)-128) == 128 && HLO_ABS(0) == 0 && HLO_ABS(top) == top);

    CHECK(hlo_mulhi_u64(top, top) == top - 1 && hlo_mulhi_u64(top, 2) == 1 && hlo_mulhi_u64(top >> 32, top >> 32) == 0);
    CHECK(hlo_ceil_log2(0) == 0 && hlo_ceil_log2(1) == 0 && hlo_ceil_log2(top) == 64 && hlo_reciprocal(0, 0, 32) == 1);
    for (d = 2; d < 0x80000000UL; d += d / 3 + 1) {
        int n = hlo_ceil_log2(d);
        CHECK((u64)1 << n >= d && (u64)1 << (n - 1) < d);
        CHECK(hlo_reciprocal(d, n, 32) == ((u64)1 << (32 + n)) / d + 1 - ((u64)1 << 32));
    }
    CHECK(hlo_reciprocal(top, 64, 64) == 2 && hlo_reciprocal(3, 2, 64) == top / 3 + 1);

    CHECK(same(hlo_select_f64(1, minus_zero, nan), minus_zero) && same(hlo_select_f64(0, 1, nan), nan));
    CHECK(same(hlo_select_f32(1, minus_zero, 2), minus_zero) && hlo_select_f32(0, 1, 2) == 2);
    CHECK(same(hlo_abs_f64(minus_zero), 0) && hlo_abs_f64(-2) == 2 && hlo_abs_f32(-3) == 3 && hlo_abs_f32(3) == 3);

    CHECK(sizeof(u8) + sizeof(s8) == 2 && sizeof(u16) + sizeof(s16) == 4 && sizeof(u32) + sizeof(s32) + sizeof(f32) == 12);
    CHECK(sizeof(u64) + sizeof(s64) + sizeof(f64) == 24);
    return 0;
}
