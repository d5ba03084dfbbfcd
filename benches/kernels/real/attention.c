/* Scaled dot-product attention scores, for each head */
#include "bench.h"
#include <math.h>

KERNEL void attention(float *RESTRICT scores, const float *RESTRICT queries, const float *RESTRICT keys, int heads,
                      int tokens, int head_size)
{
    float scale = 1.0f / sqrtf((float)head_size);
#pragma hlo unroll_and_jam(i: MR) vectorize(j: NR32) pack(keys: h)
    for (int h = 0; h < heads; h++)
        for (int i = 0; i < tokens; i++) {
            const float *q = queries + (h * tokens + i) * head_size;
            for (int j = 0; j < tokens; j++) {
                const float *k = keys + (h * tokens + j) * head_size;
                float dot = 0.0f;
                for (int d = 0; d < head_size; d++)
                    dot += q[d] * k[d];
                scores[(h * tokens + i) * tokens + j] = dot * scale;
            }
        }
}

void run(void)
{
    int heads = size(12), tokens = size(300), head_size = size(64);
    float *scores = checked(random_f32(heads * tokens * tokens));
    float *queries = random_f32(heads * tokens * head_size), *keys = random_f32(heads * tokens * head_size);
    while (timing())
        attention(scores, queries, keys, heads, tokens, head_size);
}
