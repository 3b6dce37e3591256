/* Nests as people write them. The output must not change when they are transformed. */
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 23
#define REAL(x) x##f
#define MIN(a, b) ((a) < (b) ? (a) : (b))

static double A[N][N], B[N][N], x[N], cube[N * N * N];
static int limit, counter;
struct point { float x, y; };

static void show(const char *name) {
    double sum = 0;
    for (int i = 0; i < N * N * N; i++)
        sum += (A[i % N][i / N % N] + 2 * B[i % N][i / N % N] + x[i % N] + cube[i]) * (i % 29);
    printf("%s %a\n", name, sum);
}

static void accumulate(size_t n, const double *a, const double *b, double *c) {
#pragma hone tile(i: 8, j: 5) regtile(i: 2, j: 3) unroll(k: 2)
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j != n; j++) {
            double sum = 0; // one for each jammed copy
            for (size_t k = 0; k < n; k++)
                sum += a[i * n + k] *
                       b[k * n + j];
            c[i * n + j] = sum * REAL(0.01);
        }
}

static void sweep(int n, int m, double *u) {
    int i = -1, j = -2, k = -3;
#pragma hone order(k, i, j) tile(i: 3, k: 4) \
    regtile(j: 2) /* with a comment */
    for (i = 1; i < n; i++)
        for (j = 1; j <= m; j++)
            for (k = 1; k < MIN(n, m); k++) {
                const int at = (i * (m + 2) + j) * n + k;
                u[(i * (m + 2) + j) * n + k] = at + u[((i - 1) * (m + 2) + j) * n + k - 1] / 3;
            }
    printf("%d %d %d\n", i, j, k);
}

static void shift(int n, double *to, const double *from) {
#pragma hone regtile(i: 4)
    for (int i = 0; i < n; i++)
        to[i] += from[i] + from[0];
}

/* The pointer may reach the bound, or the loop's variable. */
static void overwrite(int *cell) {
    limit = 9;
#pragma hone unroll(counter: 4)
    for (counter = 0; counter < limit; counter++)
        *cell = 12 - counter, x[counter] += 1;
}

static void local_bound(void) {
    int n = 9, *cell = &(n);
#pragma hone unroll(i: 4)
    for (int i = 0; i < n; i++)
        *cell = 2, x[i] += 1;
}

static void wrapping(unsigned n) {
#pragma hone jam(i: 2)
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = i - 1; j < n; j++)
            A[i][j] += 1;
}

static void sparse(const int *starts, const int *columns, const double *values, double *restrict y) {
    for (int row = 0; row < 2; row++)
#pragma hone unroll(k: 3)
        for (int k = starts[row]; k < starts[row + 1]; k++)
            y[row] += values[k] * x[columns[k]];
}

static void factorise(int n) {
    for (int i = 0; i < n; i++)
#pragma hone tile(j: 4, k: 4) regtile(j: 2, k: 3)
        for (int j = i; j < n; j++)
            for (int k = 0; k < i; k++)
                A[i][j] -= A[i][k] * A[k][j] / 99;
}

static void threads(int n) {
    int i, j;
#pragma omp parallel num_threads(2) default(none) shared(A, B, n) private(j)
    {
#pragma omp for schedule(dynamic)
#pragma hone tile(i: 4, j: 8) regtile(i: 2)
        for (i = 0; i < n; i++)
            for (j = 0; j <= i; j++)
                B[i][j] += A[j][i];
#pragma omp for
        for (i = 0; i < n; i++)
#pragma hone regtile(j: 3)
            for (j = 1; j < n; j++)
                B[i][j] += B[i][j - 1];
    }
}

static void branches(int n, struct point *p) {
    if (n > 0)
#pragma hone regtile(i: 2, j: 2)
        for (int i = 0; i < n; i++)
            for (int j = n - 1; j >= 0; j--) {
                if ((i + j) % 3 == 0)
                    continue;
                switch (j % 2) {
                case 0: p[i].x += fabs(A[i][j]); break;
                default: p[i].y -= isnan(A[i][j]) ? 0 : sizeof j;
                }
            }
    else
        abort();
#pragma hone regtile(i: 3)
    for (int i = 0; i < n; i++) {
        p[i].x *= 2;
        p[i].x += 1;
        { struct point copy = p[i]; x[i] = copy.x + copy.y; }
    }
#pragma hone unroll(i: 2)
    for (int64_t i = 0; i < 3; i++) {
        assert(i < n);
        printf("%d %s %d\n", (int)i, __func__, __LINE__);
    }
}

int main(void) {
    for (int i = 0; i < N * N; i++)
        A[i / N][i % N] = 1.0 / (i % 17 + 1), B[i / N][i % N] = sqrt(i), x[i % N] = i;
    accumulate(N, A[0], B[0], cube), show("accumulate");
    accumulate(N, cube, B[0], cube + 5), show("accumulate in place");
    sweep(9, 6, cube), sweep(9, 0, cube), sweep(0, 3, cube), show("sweep");
    shift(N, cube, x), shift(N - 1, x + 1, x), shift(N, x, x), shift(0, NULL, NULL), show("shift");
    int other;
    overwrite(&other), overwrite(&limit), overwrite(&counter), local_bound(), show("overwrite");
    wrapping(7), show("wrapping");
    int starts[] = {0, 4, 11}, columns[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5};
    sparse(starts, columns, B[3], cube), show("sparse");
    factorise(N), show("factorise");
    threads(N), show("threads");
    struct point points[N] = {{0}};
    branches(N, points), show("branches");
    printf("%d %d\n", counter, __LINE__);
    return 0;
}
