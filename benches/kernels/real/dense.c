/* A fully connected layer with bias and ReLU, on a batch. Each output's weights are contiguous. */
#include "bench.h"

struct dense_layer {
    int inputs, outputs;
    const float *RESTRICT weights, *RESTRICT bias;
};

KERNEL void dense(const struct dense_layer *RESTRICT layer, const float *RESTRICT x, float *RESTRICT y, int batch)
{
#pragma hlo tile(o: NR32) interchange(o_tile, b) unroll_and_jam(b: MR) vectorize(o: NR32) pack(weights: o_tile)
    for (int b = 0; b < batch; b++)
        for (int o = 0; o < layer->outputs; o++) {
            const float *weights = layer->weights + o * layer->inputs;
            float sum = layer->bias[o];
            for (int i = 0; i < layer->inputs; i++)
                sum += weights[i] * x[b * layer->inputs + i];
            y[b * layer->outputs + o] = sum > 0.0f ? sum : 0.0f;
        }
}

void run(void)
{
    int batch = size(200), inputs = size(784), outputs = size(500);
    struct dense_layer layer = {.inputs = inputs, .outputs = outputs};
    layer.weights = random_f32(outputs * inputs);
    layer.bias = random_f32(outputs);
    float *x = random_f32(batch * inputs), *y = checked(random_f32(batch * outputs));
    while (timing())
        dense(&layer, x, y, batch);
}
