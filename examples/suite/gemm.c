/* Dense linear algebra: repeated matrix products, C += A * B. */
#include "suite.h"

enum { N = 200, ROUNDS = 12 };

static double a[N][N], b[N][N], c[N][N];

static void prepare(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = uniform();
            b[i][j] = uniform();
        }
}

static double kernel(void) {
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < N; i++)
            for (int k = 0; k < N; k++)
                for (int j = 0; j < N; j++)
                    c[i][j] += a[i][k] * b[k][j];
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += c[i][j];
    return sum;
}
