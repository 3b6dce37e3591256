/* Pearson's correlation R between the N columns of X. Once each column has mean 0
 * and length 1, R is X' X, of which the upper triangle is computed. */
#include "kernel.h"
#include <math.h>

enum { N = 460 };
static double X[N][N], R[N][N], mean[N], length[N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone regtile(j: RT_J1) unroll(i: U_I1)
    for (int j = 0; j < N; j++) {
        for (int i = 0; i < N; i++)
            mean[j] += X[i][j] / N;
        for (int i = 0; i < N; i++)
            length[j] += (X[i][j] - mean[j]) * (X[i][j] - mean[j]);
        length[j] = sqrt(length[j]);
    }
#pragma hone unroll(j: U_J2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            X[i][j] = (X[i][j] - mean[j]) / length[j];
#pragma hone tile(i: T_I3, j: T_J3, k: T_K3) regtile(i: RT_I3, j: RT_J3) unroll(k: U_K3)
    for (int i = 0; i < N; i++)
        for (int j = i; j < N; j++)
            for (int k = 0; k < N; k++)
                R[i][j] += X[k][i] * X[k][j];
}

int main(void) {
    fill((double *)X, sizeof X / sizeof(double));
    double start = now();
    kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of R: %.17g\n", checksum((double *)R, sizeof R / sizeof(double)));
    return 0;
}
