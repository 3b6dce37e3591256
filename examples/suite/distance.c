/* Dynamic programming: the edit distance between two strands of DNA. */
#include "suite.h"

enum { N = 2800 };

static char a[N], b[N];
static int rows[2][N + 1];

static void prepare(void) {
    for (int i = 0; i < N; i++) {
        a[i] = "ACGT"[below(4)];
        b[i] = "ACGT"[below(4)];
        rows[0][i + 1] = i + 1;
    }
}

static int smaller(int x, int y) { return x < y ? x : y; }

static double kernel(void) {
    for (int i = 1; i <= N; i++) {
        int *above = rows[(i - 1) % 2], *row = rows[i % 2];
        row[0] = i;
        for (int j = 1; j <= N; j++)
            row[j] = smaller(above[j - 1] + (a[i - 1] != b[j - 1]), smaller(above[j], row[j - 1]) + 1);
    }
    return rows[N % 2][N];
}
