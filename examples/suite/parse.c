/* Branchy parsing: evaluates a long formula by recursive descent, modulo 2^32. */
#include "suite.h"

enum { LENGTH = 200000, DEEPEST = 20, ROUNDS = 20 };

/* The slack holds the last operand, and the brackets that are then open. */
static char text[LENGTH + 2 * DEEPEST + 16];
static const char *at;

static void prepare(void) {
    char *end = text;
    int depth = 0;
    while (end < text + LENGTH) {
        for (; depth < DEEPEST && below(4) == 0; depth++)
            *end++ = '(';
        for (int digits = below(5); digits >= 0; digits--)
            *end++ = '0' + below(10);
        for (; depth > 0 && below(3) == 0; depth--)
            *end++ = ')';
        *end++ = "+-*"[below(3)];
    }
    *end++ = '1';
    memset(end, ')', depth);
}

static uint32_t sum(void);

static uint32_t factor(void) {
    uint32_t value = 0;
    if (*at == '(') {
        at++;
        value = sum();
        at++;
    } else {
        while (*at >= '0' && *at <= '9')
            value = value * 10 + (*at++ - '0');
    }
    return value;
}

static uint32_t term(void) {
    uint32_t value = factor();
    while (*at == '*') {
        at++;
        value *= factor();
    }
    return value;
}

static uint32_t sum(void) {
    uint32_t value = term();
    while (*at == '+' || *at == '-')
        value += *at++ == '+' ? term() : -term();
    return value;
}

static double kernel(void) {
    uint32_t hash = 0;
    for (int round = 0; round < ROUNDS; round++) {
        at = text;
        hash = hash * 31 + sum();
    }
    return hash;
}
