/* Heat on a plate with insulated edges, by explicit steps of
 *     dT/dt = conduction * laplacian(T) + heating * power - cooling * T,
 * where T is the temperature above that of the air. */
#include "variants.h"

enum { STEPS = 4 };

static int rows, cols;
static Array start, power, plates[2];

SHARED(
    static inline float heated(global const float *t, global const float *power, int rows, int cols, int r, int c) {
        const float conduction = 0.2f, heating = 0.1f, cooling = 0.05f;
        int i = r * cols + c;
        float around = t[r > 0 ? i - cols : i] + t[r < rows - 1 ? i + cols : i] +
                       t[c > 0 ? i - 1 : i] + t[c < cols - 1 ? i + 1 : i];
        return t[i] + conduction * (around - 4 * t[i]) + heating * power[i] - cooling * t[i];
    }
)

KERNELS(
    kernel void heat(global const float *t, global const float *power, global float *next, int rows, int cols) {
        int r = get_global_id(1), c = get_global_id(0);
        if (c < cols)
            next[r * cols + c] = heated(t, power, rows, cols, r, c);
    }
)

/* Steps write to the two plates in turn. */
static Array *after(int steps) { return steps ? &plates[steps % 2] : &start; }

static void heat_row(int step, int r) {
    const float *t = after(step)->host;
    float *next = after(step + 1)->host;
    for (int c = 0; c < cols; c++)
        next[r * cols + c] = heated(t, power.host, rows, cols, r, c);
}

static void serial(void) {
    for (int step = 0; step < STEPS; step++)
        for (int r = 0; r < rows; r++)
            heat_row(step, r);
}

static void openmp(void) {
#pragma omp parallel
    for (int step = 0; step < STEPS; step++) {
#pragma omp for
        for (int r = 0; r < rows; r++)
            heat_row(step, r);
    }
}

static void opencl(void) {
    upload(&start);
    upload(&power);
    for (int step = 0; step < STEPS; step++)
        LAUNCH(heat, rows, cols, ARRAY(*after(step)), ARRAY(power), ARRAY(*after(step + 1)), VALUE(rows), VALUE(cols));
    download(after(STEPS));
}

int main(int argc, char **argv) {
    if (argc != 4)
        fail("usage: heat serial|openmp|opencl ROWS COLS");
    rows = parse_size(argv[2]);
    cols = parse_size(argv[3]);
    start = scrambled(rows, cols);
    power = scrambled(rows, cols);
    plates[0] = zeros(rows, cols);
    plates[1] = zeros(rows, cols);
    measure(parse_device(argv[1]), after(STEPS));
}
