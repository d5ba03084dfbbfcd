/* The squared distance from every point to every centroid */
#include "bench.h"

KERNEL void kmeans(float *RESTRICT distances, const float *RESTRICT points, const float *RESTRICT centroids, int count,
                   int clusters, int dims)
{
#pragma hlo tile(p: 8 * MC, c: NR32) unroll_and_jam(p: MR) vectorize(c: NR32) pack(centroids: c_tile)
    for (int p = 0; p < count; p++)
        for (int c = 0; c < clusters; c++) {
            float sum = 0.0f;
            for (int d = 0; d < dims; d++) {
                float diff = points[p * dims + d] - centroids[c * dims + d];
                sum += diff * diff;
            }
            distances[p * clusters + c] = sum;
        }
}

void run(void)
{
    int count = size(10000), clusters = size(100), dims = size(50);
    float *distances = checked(random_f32(count * clusters));
    float *points = random_f32(count * dims), *centroids = random_f32(clusters * dims);
    while (timing())
        kmeans(distances, points, centroids, count, clusters, dims);
}
