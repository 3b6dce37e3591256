/* Hashing: counts words in a table with linear probing. */
#include "suite.h"

enum { WORDS = 40000, LETTERS = 12, SLOTS = 1 << 16, LOOKUPS = 550000 };

static char words[WORDS][LETTERS + 1];
static struct {
    const char *word;
    uint32_t count;
} table[SLOTS];

static void prepare(void) {
    for (int w = 0; w < WORDS; w++)
        for (int i = below(LETTERS); i >= 0; i--)
            words[w][i] = 'a' + below(26);
}

/* FNV-1a. */
static uint32_t hash(const char *word) {
    uint32_t h = 2166136261u;
    while (*word)
        h = (h ^ *word++) * 16777619u;
    return h;
}

static int equal(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static double kernel(void) {
    double sum = 0;
    for (int i = 0; i < LOOKUPS; i++) {
        const char *word = words[below(WORDS)];
        uint32_t slot = hash(word) % SLOTS;
        while (table[slot].word && !equal(table[slot].word, word))
            slot = (slot + 1) % SLOTS;
        table[slot].word = word;
        sum += ++table[slot].count;
    }
    return sum;
}
