/* The factorisation A = L U in place, by Gaussian elimination. A dominant diagonal
 * makes pivoting needless. */
#include "kernel.h"

enum { N = 550 };
static double A[N][N];

__attribute__((noinline)) static void kernel(void) {
    for (int k = 0; k < N; k++) {
#pragma hone unroll(i: U_SCALE)
        for (int i = k + 1; i < N; i++)
            A[i][k] /= A[k][k];
#pragma hone tile2(i: T2_I, j: T2_J) tile(i: T1_I, j: T1_J) regtile(i: RT_I, j: RT_J) \
    jam(i: U_I) unroll(j: U_J)
        for (int i = k + 1; i < N; i++)
            for (int j = k + 1; j < N; j++)
                A[i][j] -= A[i][k] * A[k][j];
    }
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    for (int i = 0; i < N; i++)
        A[i][i] += N;
    double start = now();
    kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of A: %.17g\n", checksum((double *)A, sizeof A / sizeof(double)));
    return 0;
}
