/* Triangular loops of dot products: the factor L of A = L * transpose(L), in place. */
#include "suite.h"

enum { N = 600 };

static double a[N][N];

/* A dominant diagonal makes the matrix positive definite. */
static void prepare(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            a[i][j] = i == j ? N : uniform();
}

static double kernel(void) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++) {
            double rest = a[i][j];
            for (int k = 0; k < j; k++)
                rest -= a[i][k] * a[j][k];
            a[i][j] = i == j ? sqrt(rest) : rest / a[j][j];
            sum += a[i][j];
        }
    return sum;
}
