/* The two products of a step of the biconjugate gradient method: q = A p and s = A' r. */
#include "kernel.h"

enum { N = 1000, STEPS = 50 };
static double A[N][N], p[N], q[N], r[N], s[N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone unroll(j: U_CLEAR)
    for (int j = 0; j < N; j++)
        s[j] = 0;
#pragma hone tile2(i: T2_I, j: T2_J) tile(i: T1_I, j: T1_J) regtile(i: RT_I, j: RT_J) \
    jam(i: U_I) unroll(j: U_J)
    for (int i = 0; i < N; i++) {
        q[i] = 0;
        for (int j = 0; j < N; j++) {
            q[i] += A[i][j] * p[j];
            s[j] += A[i][j] * r[i];
        }
    }
}

int main(void) {
    fill((double *)A, sizeof A / sizeof(double));
    fill((double *)p, sizeof p / sizeof(double));
    fill((double *)r, sizeof r / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of q: %.17g\n", checksum((double *)q, sizeof q / sizeof(double)));
    printf("checksum of s: %.17g\n", checksum((double *)s, sizeof s / sizeof(double)));
    return 0;
}
