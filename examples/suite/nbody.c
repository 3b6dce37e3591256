/* Square roots and divisions: bodies of equal mass under softened gravity. */
#include "suite.h"

enum { N = 500, STEPS = 16 };

static double position[N][3], velocity[N][3];

static void prepare(void) {
    for (int i = 0; i < N; i++)
        for (int d = 0; d < 3; d++)
            position[i][d] = uniform();
}

static double square(const double v[3]) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

static double kernel(void) {
    const double dt = 1e-4, softening = 0.01;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                double apart[3];
                for (int d = 0; d < 3; d++)
                    apart[d] = position[j][d] - position[i][d];
                double r = sqrt(square(apart) + softening);
                for (int d = 0; d < 3; d++)
                    velocity[i][d] += dt * apart[d] / (r * r * r);
            }
        for (int i = 0; i < N; i++)
            for (int d = 0; d < 3; d++)
                position[i][d] += dt * velocity[i][d];
    }
    double energy = 0;
    for (int i = 0; i < N; i++)
        energy += square(velocity[i]) / 2;
    return energy;
}
