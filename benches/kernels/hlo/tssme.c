/* Three-step search motion estimation: nine candidates at each of the steps 4, 2 and 1. The reference has a border. */
#include "bench.h"
#include <limits.h>
#include <stdlib.h>

enum { BLOCK = 16, RANGE = 7, SPAN = 2 * RANGE + 1 };

KERNEL void tssme(int rows, int cols, unsigned char frame[RESTRICT rows * BLOCK][cols * BLOCK],
                  unsigned char reference[RESTRICT rows * BLOCK + 2 * RANGE][cols * BLOCK + 2 * RANGE],
                  int motion[RESTRICT rows][cols])
{
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            int best = INT_MAX, best_y = RANGE, best_x = RANGE;
            for (int step = 4; step > 0; step /= 2) {
                int centre_y = best_y, centre_x = best_x;
                for (int dy = centre_y - step; dy <= centre_y + step; dy += step)
                    for (int dx = centre_x - step; dx <= centre_x + step; dx += step) {
                        int cost = 0;
#pragma hlo unroll_and_jam(y: BLOCK) vectorize(x: BLOCK)
                        for (int y = 0; y < BLOCK; y++)
                            for (int x = 0; x < BLOCK; x++)
                                cost += abs(frame[r * BLOCK + y][c * BLOCK + x] -
                                            reference[r * BLOCK + y + dy][c * BLOCK + x + dx]);
                        if (cost < best) {
                            best = cost;
                            best_y = dy;
                            best_x = dx;
                        }
                    }
            }
            motion[r][c] = best_y * SPAN + best_x;
        }
}

void run(void)
{
    int rows = size(68), cols = size(120);
    void *frame = random_bytes(rows * BLOCK * cols * BLOCK);
    void *reference = random_bytes((rows * BLOCK + 2 * RANGE) * (cols * BLOCK + 2 * RANGE));
    void *motion = checked(random_i32(rows * cols, 1));
    while (timing())
        tssme(rows, cols, frame, reference, motion);
}
