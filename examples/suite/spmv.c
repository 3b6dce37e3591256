/* Sparse linear algebra: x = A * x over and over, with A in compressed rows. */
#include "suite.h"

enum { N = 20000, WIDEST = 16, ROUNDS = 80 };

static int first[N + 1], column[N * WIDEST];
static double value[N * WIDEST], vectors[2][N];

/* Rows sum to about 1, so x neither vanishes nor overflows. */
static void prepare(void) {
    for (int i = 0; i < N; i++) {
        int width = 1 + below(WIDEST);
        first[i + 1] = first[i] + width;
        for (int k = first[i]; k < first[i + 1]; k++) {
            column[k] = below(N);
            value[k] = (0.5 + uniform()) / width;
        }
        vectors[0][i] = uniform();
    }
}

static double kernel(void) {
    for (int round = 0; round < ROUNDS; round++) {
        const double *x = vectors[round % 2];
        for (int i = 0; i < N; i++) {
            double sum = 0;
            for (int k = first[i]; k < first[i + 1]; k++)
                sum += value[k] * x[column[k]];
            vectors[(round + 1) % 2][i] = sum;
        }
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += vectors[ROUNDS % 2][i];
    return sum;
}
