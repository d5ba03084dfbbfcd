/* Gravitational accelerations, summed over all pairs */
#include "bench.h"
#include <math.h>

struct body {
    float x, y, z, mass;
};

struct vec3 {
    float x, y, z;
};

KERNEL void nbody(struct vec3 *RESTRICT accel, const struct body *RESTRICT bodies, int n, float softening)
{
#pragma hlo vectorize(i: 2 * LANES32) promote
    for (int i = 0; i < n; i++) {
        float ax = 0.0f, ay = 0.0f, az = 0.0f;
        for (int j = 0; j < n; j++) {
            float dx = bodies[j].x - bodies[i].x;
            float dy = bodies[j].y - bodies[i].y;
            float dz = bodies[j].z - bodies[i].z;
            float r2 = dx * dx + dy * dy + dz * dz + softening;
            float pull = bodies[j].mass / (r2 * sqrtf(r2));
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        accel[i].x = ax;
        accel[i].y = ay;
        accel[i].z = az;
    }
}

void run(void)
{
    int n = size(3000);
    struct vec3 *accel = checked(random_f32(3 * n));
    struct body *bodies = random_f32(4 * n);
    for (int i = 0; i < n; i++)
        bodies[i].mass += 1.5f;
    while (timing())
        nbody(accel, bodies, n, 0.01f);
}
