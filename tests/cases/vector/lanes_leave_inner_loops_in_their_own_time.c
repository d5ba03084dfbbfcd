// expect: applied
#include "lanes.h"

int main(void) {
    int total = 0;
    prepare();
    LOOP(double re = 0, im = 0; int k = 0;
         while (k < 40 && re * re + im * im <= 4) {
             double next = re * re - im * im + in.d[i] / 2000;
             im = 2 * re * im + 0.3, re = next, k++;
         }
         out.s32[i] = k; out.d[i] = re);
    LOOP(unsigned v = in.u8[i] + 1, steps = 0;
         for (;; steps++) {
             if (v % 2) {
                 if (v == 1) break;
                 v = 3 * v + 1;
             } else
                 v /= 2;
         }
         out.u32[i] = steps);
    LOOP(int v = in.u16[i], digits = 0; do digits++, v /= 10; while (v); out.u8[i] = digits);
    LOOP(int a = in.u8[i], b = in.v8[i]; while (b) { int r = a % b; a = b; b = r; } out.s16[i] = a);
    LOOP(int v = in.u8[i], n = 0;
         if (in.s8[i] > 0)
             while (v > 0) {
                 for (int w = v; w & 3; w >>= 1) n++;
                 v = v * 2 / 3;
             }
         out.s32[i] = n);
    LOOP(int v = in.u8[i]; while (v < 900) { if ((v += v / 2 + 1) % 7 == 0) break; } out.s32[i] = v);
    LOOP(for (unsigned v = in.u32[i]; v; v &= v - 1) total++);
    LOOP(for (int v = in.u8[i]; v; v /= 2) out.s32[i] ^= v);
    printf("%d\n", total);
    return 0;
}
