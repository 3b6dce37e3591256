/* The factorisation A = L U in place, by Gaussian elimination. A dominant diagonal
 * makes pivoting needless. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>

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

static void fill(double *values, size_t count) {
    static unsigned state = 1;
    for (size_t i = 0; i < count; i++)
        values[i] = (state = state * 1664525 + 1013904223) / 4294967296.0;
}

/* The weights make the sum depend on where each value is. */
static double checksum(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * (1 + i % 13);
    return sum;
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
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
