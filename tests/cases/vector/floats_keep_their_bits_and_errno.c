// expect: applied
#include "lanes.h"

int main(void) {
    float zero = -(float)(next_random() < 0);
    prepare();
    LOOP(out.f[i] = sqrtf(in.f[i]));
    LOOP(out.f[i] = in.f[i] >= 0 ? sqrtf(in.f[i]) : zero);
    LOOP(out.d[i] = sqrt(fabs(in.d[i])) + sqrt(in.u8[i]));
    LOOP(if (in.d[i] > 0 || i == 40) out.d[i] = sqrt(-fabs(in.d[i])));
    LOOP(out.f[i] = in.f[i] < in.g[i] ? in.f[i] : in.g[i]);
    LOOP(out.f[i] = in.f[i] < in.g[i] ? in.g[i] : in.f[i]);
    LOOP(out.f[i] = in.f[i] >= in.g[i] ? in.f[i] : in.g[i]);
    LOOP(float v = in.f[i]; if (v < 0) v = 0; if (v > 6) v = 6; out.f[i] = v);
    LOOP(out.f[i] = fminf(in.f[i], in.g[i]) + 1; out.d[i] = fmax(in.d[i], in.f[i]));
    LOOP(out.f[i] = floorf(in.f[i]) * truncf(in.g[i]); out.d[i] = copysign(ceil(in.d[i]), in.s8[i]));
    LOOP(out.f[i] = in.f[i] * 0.1 + in.u32[i]; out.d[i] = (float)in.d[i] + in.s64[i]);
    LOOP(out.u8[i] = in.f[i] > 0 && in.f[i] < 255 ? (unsigned char)in.f[i] : !in.g[i]);
    LOOP(out.s16[i] = (short)in.d[i]; out.s64[i] = (long long)(in.d[i] * 1e9));
    LOOP(int v = in.s32[i] * 4099; if (in.f[i] > 200) v = in.f[i]; out.s32[i] = v);
    return 0;
}
