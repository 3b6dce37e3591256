/* Speckle reducing anisotropic diffusion, which smooths an ultrasound image I
 * but not across its edges, by explicit steps of dI/dt = div(k grad I), where
 *     k   = 1 / (1 + (q^2 - q0^2) / (q0^2 (1 + q0^2))), at most 1,
 *     q^2 = (|grad I / I|^2 / 2 - (laplacian I / I)^2 / 16) / (1 + laplacian I / 4I)^2,
 * and q0, the scale of the speckle, decays with each step. */
#include "variants.h"

enum { STEPS = 2 };

static int rows, cols;
static Array start, conductance, images[2];

SHARED(
    static inline float conducts(global const float *image, int rows, int cols, int step, int r, int c) {
        int i = r * cols + c;
        float here = image[i], q0 = 0.5f / (1 + step), speckle = q0 * q0;
        float north = image[r > 0 ? i - cols : i] - here, south = image[r < rows - 1 ? i + cols : i] - here;
        float west = image[c > 0 ? i - 1 : i] - here, east = image[c < cols - 1 ? i + 1 : i] - here;
        float gradient = (north * north + south * south + west * west + east * east) / (here * here);
        float laplacian = (north + south + west + east) / here, mean = 1 + laplacian / 4;
        float variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
        float k = 1 / (1 + (variation - speckle) / (speckle * (1 + speckle)));
        return k < 1 ? k : 1;
    }

    /* The flow between two pixels has the conductance of the later one. */
    static inline float diffused(global const float *image, global const float *k, int rows, int cols, int r, int c) {
        const float dt = 0.125f;
        int i = r * cols + c, south = r < rows - 1 ? i + cols : i, east = c < cols - 1 ? i + 1 : i;
        float here = image[i];
        return here + dt * (k[i] * (image[r > 0 ? i - cols : i] - here) + k[south] * (image[south] - here) +
                            k[i] * (image[c > 0 ? i - 1 : i] - here) + k[east] * (image[east] - here));
    }
)

KERNELS(
    kernel void conduct(global const float *image, global float *k, int rows, int cols, int step) {
        int r = get_global_id(1), c = get_global_id(0);
        if (c < cols)
            k[r * cols + c] = conducts(image, rows, cols, step, r, c);
    }

    kernel void diffuse(global const float *image, global const float *k, global float *next, int rows, int cols) {
        int r = get_global_id(1), c = get_global_id(0);
        if (c < cols)
            next[r * cols + c] = diffused(image, k, rows, cols, r, c);
    }
)

/* Steps write to the two images in turn. */
static Array *after(int steps) { return steps ? &images[steps % 2] : &start; }

static void conduct_row(int step, int r) {
    const float *image = after(step)->host;
    for (int c = 0; c < cols; c++)
        conductance.host[r * cols + c] = conducts(image, rows, cols, step, r, c);
}

static void diffuse_row(int step, int r) {
    const float *image = after(step)->host;
    float *next = after(step + 1)->host;
    for (int c = 0; c < cols; c++)
        next[r * cols + c] = diffused(image, conductance.host, rows, cols, r, c);
}

static void serial(void) {
    for (int step = 0; step < STEPS; step++) {
        for (int r = 0; r < rows; r++)
            conduct_row(step, r);
        for (int r = 0; r < rows; r++)
            diffuse_row(step, r);
    }
}

static void openmp(void) {
#pragma omp parallel
    for (int step = 0; step < STEPS; step++) {
#pragma omp for
        for (int r = 0; r < rows; r++)
            conduct_row(step, r);
#pragma omp for
        for (int r = 0; r < rows; r++)
            diffuse_row(step, r);
    }
}

static void opencl(void) {
    upload(&start);
    for (int step = 0; step < STEPS; step++) {
        LAUNCH(conduct, rows, cols, ARRAY(*after(step)), ARRAY(conductance), VALUE(rows), VALUE(cols), VALUE(step));
        LAUNCH(diffuse, rows, cols, ARRAY(*after(step)), ARRAY(conductance), ARRAY(*after(step + 1)), VALUE(rows), VALUE(cols));
    }
    download(after(STEPS));
}

int main(int argc, char **argv) {
    if (argc != 4)
        fail("usage: srad serial|openmp|opencl ROWS COLS");
    rows = parse_size(argv[2]);
    cols = parse_size(argv[3]);
    start = scrambled(rows, cols);
    conductance = zeros(rows, cols);
    images[0] = zeros(rows, cols);
    images[1] = zeros(rows, cols);
    measure(parse_device(argv[1]), after(STEPS));
}
