/* Implicit steps of the heat equation in alternating directions. Each solves
 * (1 + 2r) u[j] - r u[j-1] - r u[j+1] = old u[j] along every row and then every
 * column, by elimination and back substitution. d holds the inverse pivots. */
#include "kernel.h"

enum { N = 600, STEPS = 12 };
static double U[N][N], d[N], r = 0.4;

__attribute__((noinline)) static void kernel(void) {
#pragma hone tile(i: T_I1, j: T_J1) regtile(i: RT_I1) unroll(j: U_J1)
    for (int i = 1; i < N - 1; i++) {
        for (int j = 1; j < N - 1; j++)
            U[i][j] = (U[i][j] + r * U[i][j - 1]) * d[j];
        for (int j = N - 2; j > 0; j--)
            U[i][j] += r * d[j] * U[i][j + 1];
    }
#pragma hone tile(i: T_I2, j: T_J2) regtile(i: RT_I2) unroll(j: U_J2)
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            U[i][j] = (U[i][j] + r * U[i - 1][j]) * d[i];
#pragma hone tile(i: T_I3, j: T_J3) regtile(i: RT_I3) unroll(j: U_J3)
    for (int i = N - 2; i > 0; i--)
        for (int j = 1; j < N - 1; j++)
            U[i][j] += r * d[i] * U[i + 1][j];
}

int main(void) {
    fill((double *)U, sizeof U / sizeof(double));
    for (int j = 1; j < N; j++)
        d[j] = 1 / (1 + 2 * r - r * r * d[j - 1]);
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of U: %.17g\n", checksum((double *)U, sizeof U / sizeof(double)));
    return 0;
}
