/* The product y = A' (A x), as in the normal equations of least squares. */
#include "kernel.h"

enum { N = 1000, STEPS = 30 };
static double A[N][N], x[N], t[N], y[N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone unroll(j: U_CLEAR)
    for (int j = 0; j < N; j++)
        y[j] = 0;
#pragma hone tile2(i: T2_I, j: T2_J) tile(i: T1_I, j: T1_J) regtile(i: RT_I, j: RT_J) \
    jam(i: U_I) unroll(j: U_J)
    for (int i = 0; i < N; i++) {
        t[i] = 0;
        for (int j = 0; j < N; j++)
            t[i] += A[i][j] * x[j];
        for (int j = 0; j < N; j++)
            y[j] += A[i][j] * t[i];
    }
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    fill((double *)x, sizeof x / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of y: %.17g\n", checksum((double *)y, sizeof y / sizeof(double)));
    return 0;
}
