/* Jacobi's iteration for Laplace's equation on a square: a point becomes the mean
 * of its four neighbours. A step goes from U to V and back. */
#include "kernel.h"

enum { N = 700, STEPS = 40 };
static double U[N][N], V[N][N];

__attribute__((noinline)) static void kernel(void) {
    for (int half = 0; half < 2; half++) {
        double (*from)[N] = half ? V : U, (*to)[N] = half ? U : V;
#pragma hone tile2(i: T2_I, j: T2_J) tile(i: T1_I, j: T1_J) regtile(i: RT_I, j: RT_J) \
    jam(i: U_I) unroll(j: U_J)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
    }
}

int main(void) {
    fill((double *)U, sizeof U / sizeof(double));
    fill((double *)V, sizeof V / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of U: %.17g\n", checksum((double *)U, sizeof U / sizeof(double)));
    return 0;
}
