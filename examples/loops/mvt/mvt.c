/* Products with a matrix and with its transpose: u += A x and v += A' y. */
#include "kernel.h"

enum { N = 1000, STEPS = 35 };
static double A[N][N], u[N], v[N], x[N], y[N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone tile2(i: T2_I, j: T2_J) tile(i: T1_I, j: T1_J) regtile(i: RT_I, j: RT_J) \
    jam(i: U_I) unroll(j: U_J)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            u[i] += A[i][j] * x[j];
            v[i] += A[j][i] * y[j];
        }
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    fill((double *)x, sizeof x / sizeof(double));
    fill((double *)y, sizeof y / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of u: %.17g\n", checksum((double *)u, sizeof u / sizeof(double)));
    printf("checksum of v: %.17g\n", checksum((double *)v, sizeof v / sizeof(double)));
    return 0;
}
