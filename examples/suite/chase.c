/* Pointer chasing: inserts random keys into an unbalanced search tree. */
#include "suite.h"

enum { N = 130000 };

typedef struct Node {
    struct Node *left, *right;
    uint32_t key;
} Node;
static Node nodes[N];

static void prepare(void) {
    for (int i = 0; i < N; i++)
        nodes[i].key = below(1 << 30);
}

static double kernel(void) {
    Node *root = NULL;
    long depths = 0;
    for (Node *node = nodes; node < nodes + N; node++) {
        Node **link = &root;
        for (; *link; depths++)
            link = node->key < (*link)->key ? &(*link)->left : &(*link)->right;
        *link = node;
    }
    return depths;
}
