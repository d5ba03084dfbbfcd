/* Motion search: the sum of absolute differences of a block at every position in a window */
#include "bench.h"
#include <stdint.h>
#include <stdlib.h>

KERNEL void sad(uint32_t *RESTRICT costs, const uint8_t *RESTRICT block, int block_stride,
                const uint8_t *RESTRICT window, int window_stride, int block_size, int range)
{
#pragma hlo vectorize(dx: 4 * LANES32)
    for (int dy = 0; dy < range; dy++)
        for (int dx = 0; dx < range; dx++) {
            const uint8_t *cur = block, *ref = window + dy * window_stride + dx;
            uint32_t sum = 0;
            for (int y = 0; y < block_size; y++) {
                for (int x = 0; x < block_size; x++)
                    sum += abs(cur[x] - ref[x]);
                cur += block_stride;
                ref += window_stride;
            }
            costs[dy * range + dx] = sum;
        }
}

void run(void)
{
    int block_size = fixed(8), range = size(128), stride = range + 64;
    uint32_t *costs = checked(random_i32(range * range, 1));
    uint8_t *block = random_bytes(block_size * stride), *window = random_bytes((range + block_size) * stride);
    while (timing())
        sad(costs, block, stride, window, stride, block_size, range);
}
