/* Irregular memory access: breadth-first searches of a random graph. */
#include "suite.h"

enum { N = 100000, DEGREE = 4, SEARCHES = 10 };

static int edges[N][DEGREE], hops[N], queue[N];

static void prepare(void) {
    for (int v = 0; v < N; v++)
        for (int e = 0; e < DEGREE; e++)
            edges[v][e] = below(N);
}

static double kernel(void) {
    long total = 0;
    for (int source = 0; source < SEARCHES; source++) {
        memset(hops, -1, sizeof hops);
        hops[source] = 0;
        queue[0] = source;
        for (int head = 0, tail = 1; head < tail; head++) {
            int v = queue[head];
            total += hops[v];
            for (int e = 0; e < DEGREE; e++)
                if (hops[edges[v][e]] < 0) {
                    hops[edges[v][e]] = hops[v] + 1;
                    queue[tail++] = edges[v][e];
                }
        }
    }
    return total;
}
