/* Recursion and calls: counts the ways to place queens so that none attacks another. */
#include "suite.h"

enum { N = 11 };

static int placed[N];

static void prepare(void) {}

static int attacks(int row, int column, int other) {
    int across = placed[other] - column, down = row - other;
    return across == 0 || across == down || across == -down;
}

static int safe(int row, int column, int other) {
    return other == row || (!attacks(row, column, other) && safe(row, column, other + 1));
}

static int ways(int row) {
    if (row == N)
        return 1;
    int count = 0;
    for (int column = 0; column < N; column++)
        if (safe(row, column, 0)) {
            placed[row] = column;
            count += ways(row + 1);
        }
    return count;
}

static double kernel(void) { return ways(0); }
