/* One long chain of bit operations: CRC-32, a bit at a time. */
#include "suite.h"

enum { N = 1 << 16, ROUNDS = 30 };

static uint8_t bytes[N];

static void prepare(void) {
    for (int i = 0; i < N; i++)
        bytes[i] = below(256);
}

static double kernel(void) {
    uint32_t crc = ~0u;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < N; i++) {
            crc ^= bytes[i];
            for (int bit = 0; bit < 8; bit++)
                crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320u : 0);
        }
    return ~crc;
}
