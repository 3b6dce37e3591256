/* Strided butterflies: Fourier transforms of radix 2, by decimation in frequency. */
#include "suite.h"

enum { N = 1 << 13, ROUNDS = 200 };

static double re[N], im[N], cosine[N / 2], sine[N / 2];

static void prepare(void) {
    for (int i = 0; i < N; i++)
        re[i] = uniform() - 0.5;
    for (int i = 0; i < N / 2; i++) {
        cosine[i] = cos(2 * acos(-1) * i / N);
        sine[i] = -sin(2 * acos(-1) * i / N);
    }
}

/* Leaves the spectrum in bit-reversed order, scaled to keep its energy. */
static void transform(void) {
    const double scale = sqrt(0.5);
    for (int half = N / 2, stride = 1; half > 0; half /= 2, stride *= 2)
        for (int block = 0; block < N; block += 2 * half)
            for (int k = 0; k < half; k++) {
                int i = block + k, j = i + half;
                double x = scale * (re[i] - re[j]), y = scale * (im[i] - im[j]);
                re[i] = scale * (re[i] + re[j]);
                im[i] = scale * (im[i] + im[j]);
                re[j] = x * cosine[k * stride] - y * sine[k * stride];
                im[j] = x * sine[k * stride] + y * cosine[k * stride];
            }
}

static double kernel(void) {
    for (int round = 0; round < ROUNDS; round++)
        transform();
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += i * fabs(re[i]);
    return sum;
}
