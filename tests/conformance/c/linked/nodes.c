#include <stdlib.h>
#include "shapes.h"

struct Hidden { int secret; };
typedef struct Local Local;
struct Local { double a; Local *next; };
static int helper(void);
static int scale = 100;
int made, primes[] = {2, 3, 5};

Node *push_node(Node *list, Size size) {
    Node *node = malloc(sizeof *node);
    *node = (Node){size, list};
    made++;
    return node;
}

int total_area(Node *list) { return list ? area(list->size) + total_area(list->next) : 0; }

struct Hidden *hide(int secret) {
    static struct Hidden only;
    only.secret = secret * helper() * scale;
    return &only;
}

int reveal(const struct Hidden *hidden) {
    Local last = {16}, first = {1, &last};
    return hidden->secret + first.next->a;
}

int helper(void) { return 2; }
