/* A stencil in three dimensions: each cell becomes the mean of itself and its six neighbours. */
#include "suite.h"

enum { N = 48, ROUNDS = 120 };

typedef double Cube[N][N][N];
static Cube even, odd;

static void prepare(void) {
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            for (int k = 1; k < N - 1; k++)
                even[i][j][k] = uniform();
}

static void relax(Cube from, Cube to) {
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            for (int k = 1; k < N - 1; k++)
                to[i][j][k] = (from[i][j][k] + from[i - 1][j][k] + from[i + 1][j][k] + from[i][j - 1][k] +
                               from[i][j + 1][k] + from[i][j][k - 1] + from[i][j][k + 1]) / 7;
}

static double kernel(void) {
    for (int round = 0; round < ROUNDS; round++) {
        relax(even, odd);
        relax(odd, even);
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                sum += even[i][j][k];
    return sum;
}
