/* The Hessian of a function on a grid, by central differences. */
#include "kernel.h"

enum { N = 600, STEPS = 50 };
static double F[N][N], Fxx[N][N], Fxy[N][N], Fyy[N][N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone tile2(i: T2_I, j: T2_J) tile(i: T1_I, j: T1_J) regtile(i: RT_I, j: RT_J) \
    jam(i: U_I) unroll(j: U_J)
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++) {
            Fxx[i][j] = F[i + 1][j] - 2 * F[i][j] + F[i - 1][j];
            Fyy[i][j] = F[i][j + 1] - 2 * F[i][j] + F[i][j - 1];
            Fxy[i][j] = (F[i + 1][j + 1] - F[i + 1][j - 1] - F[i - 1][j + 1] + F[i - 1][j - 1]) / 4;
        }
}

int main(void) {
    fill((double *)F, sizeof F / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of Fxx: %.17g\n", checksum((double *)Fxx, sizeof Fxx / sizeof(double)));
    printf("checksum of Fxy: %.17g\n", checksum((double *)Fxy, sizeof Fxy / sizeof(double)));
    printf("checksum of Fyy: %.17g\n", checksum((double *)Fyy, sizeof Fyy / sizeof(double)));
    return 0;
}
