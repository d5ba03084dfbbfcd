/* Full-search motion estimation: the best of all displacements for each block. The reference frame has a border. */
#include "bench.h"
#include <limits.h>
#include <stdlib.h>

enum { BLOCK = 16, RANGE = 7, SPAN = 2 * RANGE + 1 };

KERNEL void fsme(int rows, int cols, unsigned char frame[RESTRICT rows * BLOCK][cols * BLOCK],
                 unsigned char reference[RESTRICT rows * BLOCK + 2 * RANGE][cols * BLOCK + 2 * RANGE],
                 int motion[RESTRICT rows][cols])
{
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            int best = INT_MAX;
            for (int dy = 0; dy < SPAN; dy++)
                for (int dx = 0; dx < SPAN; dx++) {
                    int cost = 0;
#pragma hlo unroll_and_jam(y: 8) vectorize(x: BLOCK)
                    for (int y = 0; y < BLOCK; y++)
                        for (int x = 0; x < BLOCK; x++)
                            cost += abs(frame[r * BLOCK + y][c * BLOCK + x] -
                                        reference[r * BLOCK + y + dy][c * BLOCK + x + dx]);
                    if (cost < best) {
                        best = cost;
                        motion[r][c] = dy * SPAN + dx;
                    }
                }
        }
}

void run(void)
{
    int rows = size(36), cols = size(44);
    void *frame = random_bytes(rows * BLOCK * cols * BLOCK);
    void *reference = random_bytes((rows * BLOCK + 2 * RANGE) * (cols * BLOCK + 2 * RANGE));
    void *motion = checked(random_i32(rows * cols, 1));
    while (timing())
        fsme(rows, cols, frame, reference, motion);
}
