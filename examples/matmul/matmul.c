/* A tiled matrix product, C = A * B, for square matrices of the size given.
 * It prints the time of the product alone, and a checksum of the result. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int smaller(int a, int b) { return a < b ? a : b; }

/* Adds rows k0 to k1 of B, weighted by a row of A, to columns j0 to j1 of a
 * row of C. Taking UNROLL rows at once saves loads and stores of C. */
static void update_row(int n, const double *restrict a, const double *restrict b,
                       double *restrict c, int k0, int k1, int j0, int j1) {
    int k = k0;
    for (; k + UNROLL <= k1; k += UNROLL)
        for (int j = j0; j < j1; j++) {
            double sum = c[j];
            for (int u = 0; u < UNROLL; u++)
                sum += a[k + u] * b[(k + u) * n + j];
            c[j] = sum;
        }
    for (; k < k1; k++)
        for (int j = j0; j < j1; j++)
            c[j] += a[k] * b[k * n + j];
}

static void multiply(int n, const double *a, const double *b, double *c) {
    for (int i0 = 0; i0 < n; i0 += TILE_I)
        for (int k0 = 0; k0 < n; k0 += TILE_K)
            for (int j0 = 0; j0 < n; j0 += TILE_J)
                for (int i = i0; i < smaller(i0 + TILE_I, n); i++)
                    update_row(n, a + i * n, b, c + i * n, k0, smaller(k0 + TILE_K, n),
                               j0, smaller(j0 + TILE_J, n));
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > 20000) {
        fprintf(stderr, "usage: matmul N, with N from 1 to 20000\n");
        return 2;
    }
    size_t cells = (size_t)n * n;
    double *a = malloc(3 * cells * sizeof *a);
    if (!a) {
        perror("matmul");
        return 1;
    }
    double *b = a + cells, *c = b + cells;
    /* Small integers keep every sum exact, in any order of addition. */
    for (size_t i = 0; i < cells; i++) {
        a[i] = i % 7;
        b[i] = i % 11;
        c[i] = 0;
    }

    double start = now();
    multiply(n, a, b, c);
    double seconds = now() - start;

    unsigned long long checksum = 0;
    for (size_t i = 0; i < cells; i++)
        checksum = checksum * 31 + (unsigned long long)c[i];
    printf("checksum: %llu\nkernel: %.6f\n", checksum, seconds);
    free(a);
    return 0;
}
