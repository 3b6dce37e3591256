/* Narrow integers and short inner loops: a 5 x 5 binomial blur of an 8-bit image. */
#include "suite.h"

enum { N = 400, WIDTH = 5, ROUNDS = 45 };

typedef uint8_t Image[N][N];
static Image even, odd;

static void prepare(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            even[i][j] = odd[i][j] = below(256);
}

static void blur(Image from, Image to) {
    static const int weights[WIDTH] = {1, 4, 6, 4, 1};
    for (int i = 0; i + WIDTH <= N; i++)
        for (int j = 0; j + WIDTH <= N; j++) {
            int sum = 0;
            for (int y = 0; y < WIDTH; y++)
                for (int x = 0; x < WIDTH; x++)
                    sum += weights[y] * weights[x] * from[i + y][j + x];
            to[i + WIDTH / 2][j + WIDTH / 2] = (sum + 128) / 256;
        }
}

static double kernel(void) {
    for (int round = 0; round < ROUNDS; round++) {
        blur(even, odd);
        blur(odd, even);
    }
    uint32_t hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + even[i][j];
    return hash;
}
