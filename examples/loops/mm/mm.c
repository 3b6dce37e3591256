/* The matrix product C = A B. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>

enum { N = 500 };
static double A[N][N], B[N][N], C[N][N];

__attribute__((noinline)) static void kernel(void) {
#pragma hone order(ORDER) tile(i: T_I, j: T_J, k: T_K) regtile(i: RT_I, j: RT_J, k: RT_K) unroll(k: U_K)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                C[i][j] += A[i][k] * B[k][j];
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
    fill((double *)B, sizeof B / sizeof(double));
    double start = now();
    kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of C: %.17g\n", checksum((double *)C, sizeof C / sizeof(double)));
    return 0;
}
