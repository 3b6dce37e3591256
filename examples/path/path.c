/* The cheapest way down a grid of tolls to each cell of its last row. A path
 * starts anywhere at the top and moves at most one column in each row:
 *     cost(r, c) = toll(r, c) + min(cost(r-1, c-1), cost(r-1, c), cost(r-1, c+1)).
 * Each row needs the one above, so only the columns are parallel. */
#include "variants.h"

static int rows, cols;
static Array tolls, start, costs[2];

SHARED(
    static inline float cheapest(global const float *above, global const float *tolls, int cols, int r, int c) {
        float left = above[c > 0 ? c - 1 : c], right = above[c < cols - 1 ? c + 1 : c];
        float side = left < right ? left : right;
        return tolls[r * cols + c] + (side < above[c] ? side : above[c]);
    }
)

KERNELS(
    kernel void descend(global const float *above, global const float *tolls, global float *cost, int cols, int r) {
        int c = get_global_id(0);
        if (c < cols)
            cost[c] = cheapest(above, tolls, cols, r, c);
    }
)

/* Rows write to the two arrays of costs in turn. */
static Array *above(int r) { return r ? &costs[r % 2] : &start; }

static void serial(void) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            above(r + 1)->host[c] = cheapest(above(r)->host, tolls.host, cols, r, c);
}

static void openmp(void) {
#pragma omp parallel
    for (int r = 0; r < rows; r++) {
#pragma omp for
        for (int c = 0; c < cols; c++)
            above(r + 1)->host[c] = cheapest(above(r)->host, tolls.host, cols, r, c);
    }
}

static void opencl(void) {
    upload(&tolls);
    upload(&start);
    for (int r = 0; r < rows; r++)
        LAUNCH(descend, 1, cols, ARRAY(*above(r)), ARRAY(tolls), ARRAY(*above(r + 1)), VALUE(cols), VALUE(r));
    download(above(rows));
}

int main(int argc, char **argv) {
    if (argc != 4)
        fail("usage: path serial|openmp|opencl ROWS COLS");
    rows = parse_size(argv[2]);
    cols = parse_size(argv[3]);
    tolls = scrambled(rows, cols);
    start = zeros(1, cols);
    costs[0] = zeros(1, cols);
    costs[1] = zeros(1, cols);
    measure(parse_device(argv[1]), above(rows));
}
