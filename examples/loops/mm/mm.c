/* The matrix product C = A B. */
#include "kernel.h"

enum { N = 500 };
static double A[N][N], B[N][N], C[N][N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone order(ORDER) tile(i: T_I, j: T_J, k: T_K) regtile(i: RT_I, j: RT_J, k: RT_K) unroll(k: U_K)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                C[i][j] += A[i][k] * B[k][j];
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    fill((double *)B, sizeof B / sizeof(double));
    double start = now();
    kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of C: %.17g\n", checksum((double *)C, sizeof C / sizeof(double)));
    return 0;
}
