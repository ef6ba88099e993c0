// Files share types, globals and functions, and keep their statics and their own structs apart.
#include <stdio.h>

typedef struct { int width, height; } Margin;
#include "shapes.h"

typedef struct Local Local;
struct Local { char letter; Local *next; };
static int helper(void) { return 1; }
static int scale = 10;
int total_area();

int main(void) {
    Size size = {2, 3};
    struct Local local = {'m'};
    Node *list = push_node(push_node(NULL, size), (Size){4, 5});
    printf("%d %d %d %d\n", area(list->size), total_area(list), made, primes[2]);
    printf("%d %d %c %d\n", helper() * scale, reveal(hide(6)), local.letter, POINTS);
    return 0;
}
