/* Reductions: the autocovariance of a signal at each of many lags. */
#include "suite.h"

enum { N = 30000, LAGS = 1600 };

static double signal[N + LAGS];

static void prepare(void) {
    for (int i = 1; i < N + LAGS; i++)
        signal[i] = 0.99 * signal[i - 1] + uniform() - 0.5;
}

static double kernel(void) {
    double energy = 0;
    for (int lag = 0; lag < LAGS; lag++) {
        double sum = 0;
        for (int i = 0; i < N; i++)
            sum += signal[i] * signal[i + lag];
        energy += (sum / N) * (sum / N);
    }
    return energy;
}
