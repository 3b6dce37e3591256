/* What a program with serial, OpenMP and OpenCL variants needs besides its
 * mathematics: arguments, arrays, timing and a checksum. Include it first. */
#define _POSIX_C_SOURCE 200809L
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SIZE = 16384, MIN_RUNS = 3, MAX_RUNS = 25 };

/* Repeats stop once they have taken this long. */
static const double enough_seconds = 0.001;

static _Noreturn void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

/* A matrix by rows. Its twin on the OpenCL device is made when first needed. */
typedef struct {
    float *host;
    size_t count;
    void *twin;
} Array;

static Array zeros(int rows, int cols) {
    Array a = {.count = (size_t)rows * cols};
    if (!(a.host = calloc(a.count, sizeof *a.host)))
        fail("no memory for %d x %d numbers", rows, cols);
    return a;
}

/* Whole numbers from 1 to 8, the same in every run. */
static Array scrambled(int rows, int cols) {
    static unsigned state = 1;
    Array a = zeros(rows, cols);
    for (size_t i = 0; i < a.count; i++) {
        state = state * 1664525 + 1013904223;
        a.host[i] = 1 + (state >> 29);
    }
    return a;
}

static int parse_size(const char *text) {
    char *end;
    long size = strtol(text, &end, 10);
    if (*end || size < 1 || size > MAX_SIZE)
        fail("a size is a whole number from 1 to %d, not \"%s\"", MAX_SIZE, text);
    return size;
}

/* A variant computes the result and leaves its inputs as they were. */
typedef void Variant(void);
static Variant serial, openmp, opencl;

static Variant *parse_device(const char *name) {
    if (!strcmp(name, "serial"))
        return serial;
    if (!strcmp(name, "openmp"))
        return openmp;
    if (!strcmp(name, "opencl"))
        return opencl;
    fail("a device is serial, openmp or opencl, not \"%s\"", name);
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Prints the median time of a few runs, and a checksum of their result. The
 * first run does not count: it starts threads, maps pages and compiles kernels. */
static void measure(Variant *variant, const Array *result) {
    variant();
    double seconds[MAX_RUNS], total = 0;
    int runs = 0;
    while (runs < MIN_RUNS || (runs < MAX_RUNS && total < enough_seconds)) {
        double start = now();
        variant();
        total += seconds[runs++] = now() - start;
    }
    qsort(seconds, runs, sizeof *seconds, ascending);

    /* Squares and weights tell apart results that only move a quantity around. */
    double checksum = 0;
    for (size_t i = 0; i < result->count; i++)
        checksum += (1.0 + i % 7) * result->host[i] * result->host[i];
    printf("checksum: %.9e\nkernel: %.3e\n", checksum, seconds[runs / 2]);
}

#include "opencl.h"
