/* The matrix product C = A * B, where A is rows x inner and B is inner x cols. */
#include "variants.h"

static int rows, inner, cols;
static Array a, b, product;

SHARED(
    static inline float entry(global const float *a, global const float *b, int inner, int cols, int r, int c) {
        float sum = 0;
        for (int k = 0; k < inner; k++)
            sum += a[r * inner + k] * b[k * cols + c];
        return sum;
    }
)

KERNELS(
    kernel void multiply(global const float *a, global const float *b, global float *product, int inner, int cols) {
        int r = get_global_id(1), c = get_global_id(0);
        if (c < cols)
            product[r * cols + c] = entry(a, b, inner, cols, r, c);
    }
)

static void multiply_row(int r) {
    for (int c = 0; c < cols; c++)
        product.host[r * cols + c] = entry(a.host, b.host, inner, cols, r, c);
}

static void serial(void) {
    for (int r = 0; r < rows; r++)
        multiply_row(r);
}

static void openmp(void) {
#pragma omp parallel for
    for (int r = 0; r < rows; r++)
        multiply_row(r);
}

static void opencl(void) {
    upload(&a);
    upload(&b);
    LAUNCH(multiply, rows, cols, ARRAY(a), ARRAY(b), ARRAY(product), VALUE(inner), VALUE(cols));
    download(&product);
}

int main(int argc, char **argv) {
    if (argc != 5)
        fail("usage: product serial|openmp|opencl ROWS INNER COLS");
    rows = parse_size(argv[2]);
    inner = parse_size(argv[3]);
    cols = parse_size(argv[4]);
    a = scrambled(rows, inner);
    b = scrambled(inner, cols);
    product = zeros(rows, cols);
    measure(parse_device(argv[1]), &product);
}
