/* The harness of the suite. Each program includes it first, and defines prepare
 * and kernel. Preparing is kept cheap, since counters cover the whole process. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Makes the input. */
static void prepare(void);

/* Does the work that is timed, and returns a checksum of its result. */
static double kernel(void);

/* Returns the next of a fixed sequence of numbers from 0 to limit - 1. */
static inline uint32_t below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 32) * limit >> 32;
}

/* Returns the next of a fixed sequence of numbers from 0 up to 1. */
static inline double uniform(void) { return below(1 << 30) / (double)(1 << 30); }

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

int main(void) {
    /* Inlined here, the kernel could be moved past the clock, or compiled as cold code. */
    double (*volatile run)(void) = kernel;
    prepare();
    double start = now();
    double checksum = run();
    double seconds = now() - start;
    /* A whole checksum prints as an integer, which hone compares exactly. */
    printf("checksum: %.15g\nkernel: %.6f\n", checksum, seconds);
}
