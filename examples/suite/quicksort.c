/* Sorting, with branches that cannot be predicted. */
#include "suite.h"

enum { N = 250000 };

static uint32_t keys[N];

static void prepare(void) {
    for (int i = 0; i < N; i++)
        keys[i] = below(1 << 30);
}

static void sort(int low, int high) {
    while (low < high) {
        uint32_t pivot = keys[(low + high) / 2];
        int i = low, j = high;
        while (i <= j) {
            while (keys[i] < pivot)
                i++;
            while (keys[j] > pivot)
                j--;
            if (i <= j) {
                uint32_t key = keys[i];
                keys[i++] = keys[j];
                keys[j--] = key;
            }
        }
        sort(low, j);
        low = i;
    }
}

static double kernel(void) {
    sort(0, N - 1);
    uint32_t hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + keys[i];
    return hash;
}
