/* An update of rank two, and two products:
 * B = A + u1 v1' + u2 v2', x = b B' y + z, w = a B x. */
#include "kernel.h"

enum { N = 800, STEPS = 15 };
static double A[N][N], B[N][N], u1[N], u2[N], v1[N], v2[N], w[N], x[N], y[N], z[N];

__attribute__((noinline)) static void kernel(void) {
    const double a = 1.5, b = 0.25;
#pragma hone tile(i: T_I1, j: T_J1) regtile(i: RT_I1) unroll(j: U_J1)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            B[i][j] = A[i][j] + u1[i] * v1[j] + u2[i] * v2[j];
#pragma hone tile(i: T_I2, j: T_J2) regtile(i: RT_I2) unroll(j: U_J2)
    for (int i = 0; i < N; i++) {
        x[i] = z[i];
        for (int j = 0; j < N; j++)
            x[i] += b * B[j][i] * y[j];
    }
#pragma hone tile(i: T_I3, j: T_J3) regtile(i: RT_I3) unroll(j: U_J3)
    for (int i = 0; i < N; i++) {
        w[i] = 0;
        for (int j = 0; j < N; j++)
            w[i] += a * B[i][j] * x[j];
    }
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    fill((double *)u1, sizeof u1 / sizeof(double));
    fill((double *)u2, sizeof u2 / sizeof(double));
    fill((double *)v1, sizeof v1 / sizeof(double));
    fill((double *)v2, sizeof v2 / sizeof(double));
    fill((double *)y, sizeof y / sizeof(double));
    fill((double *)z, sizeof z / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of w: %.17g\n", checksum((double *)w, sizeof w / sizeof(double)));
    return 0;
}
