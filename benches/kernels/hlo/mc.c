/* Motion compensation: predicts each block from a displaced one. The reference frame has a border. */
#include "bench.h"

enum { BLOCK = 16, RANGE = 7, SPAN = 2 * RANGE + 1 };

KERNEL void mc(int rows, int cols, unsigned char frame[RESTRICT rows * BLOCK][cols * BLOCK],
               unsigned char reference[RESTRICT rows * BLOCK + 2 * RANGE][cols * BLOCK + 2 * RANGE],
               int motion[RESTRICT rows][cols])
{
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            int dy = motion[r][c] / SPAN, dx = motion[r][c] % SPAN;
#pragma hlo unroll(x: full)
            for (int y = 0; y < BLOCK; y++)
                for (int x = 0; x < BLOCK; x++)
                    frame[r * BLOCK + y][c * BLOCK + x] = reference[r * BLOCK + y + dy][c * BLOCK + x + dx];
        }
}

void run(void)
{
    int rows = size(68), cols = size(120);
    void *frame = checked(random_bytes(rows * BLOCK * cols * BLOCK));
    void *reference = random_bytes((rows * BLOCK + 2 * RANGE) * (cols * BLOCK + 2 * RANGE));
    void *motion = random_i32(rows * cols, SPAN * SPAN);
    while (timing())
        mc(rows, cols, frame, reference, motion);
}
