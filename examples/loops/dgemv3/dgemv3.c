/* Three matrix-vector products in a chain: u = A x + b, v = B u + b, w = C v + b. */
#include "kernel.h"

enum { N = 600, STEPS = 40 };
static double A[N][N], B[N][N], C[N][N], b[N], u[N], v[N], w[N], x[N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone tile(i: T_I1, j: T_J1) regtile(i: RT_I1) unroll(j: U_J1)
    for (int i = 0; i < N; i++) {
        u[i] = b[i];
        for (int j = 0; j < N; j++)
            u[i] += A[i][j] * x[j];
    }
#pragma hone tile(i: T_I2, j: T_J2) regtile(i: RT_I2) unroll(j: U_J2)
    for (int i = 0; i < N; i++) {
        v[i] = b[i];
        for (int j = 0; j < N; j++)
            v[i] += B[i][j] * u[j];
    }
#pragma hone tile(i: T_I3, j: T_J3) regtile(i: RT_I3) unroll(j: U_J3)
    for (int i = 0; i < N; i++) {
        w[i] = b[i];
        for (int j = 0; j < N; j++)
            w[i] += C[i][j] * v[j];
    }
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    fill((double *)B, sizeof B / sizeof(double));
    fill((double *)C, sizeof C / sizeof(double));
    fill((double *)b, sizeof b / sizeof(double));
    fill((double *)x, sizeof x / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of w: %.17g\n", checksum((double *)w, sizeof w / sizeof(double)));
    return 0;
}
