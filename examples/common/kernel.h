/* What a loop kernel needs besides its mathematics: data, a clock and a checksum.
 * Include it first. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>

static inline void fill(double *values, size_t count) {
    static unsigned state = 1;
    for (size_t i = 0; i < count; i++)
        values[i] = (state = state * 1664525 + 1013904223) / 4294967296.0;
}

/* The weights make the sum depend on where each value is. */
static inline double checksum(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * (1 + i % 13);
    return sum;
}

static inline double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}
