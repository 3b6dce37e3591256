/* Jacobi's iteration for Laplace's equation on a square: a point becomes the mean
 * of its four neighbours. A step goes from U to V and back. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>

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
    fill((double *)U, sizeof U / sizeof(double));
    fill((double *)V, sizeof V / sizeof(double));
    double start = now();
    for (int step = 0; step < STEPS; step++)
        kernel();
    printf("kernel: %.6f\n", now() - start);
    printf("checksum of U: %.17g\n", checksum((double *)U, sizeof U / sizeof(double)));
    return 0;
}
