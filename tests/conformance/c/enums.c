/* An enum with no negative value is unsigned, and an enumerator is an int if it fits one. */
#include <stdio.h>

enum Kind { A, B, C, D };
typedef enum { DOWN = -2, LEVEL = 0, UP } Slope;
enum Flag { LOW = 1, HIGH = 0x80000000, NEXT };
struct Token { enum Kind kind : 2; Slope slope : 2; enum Kind whole; unsigned long wide : 32; };

static enum Kind before(enum Kind kind) { return kind - 1; }

static const char *name(enum Flag flag) {
    switch (flag) {
    case LOW: return "low";
    case HIGH: return "high";
    default: return "other";
    }
}

int main(void) {
    enum Kind kind = A, kinds[2] = {B, -1}, *last = &kinds[1];
    Slope slope = LEVEL;
    struct Token token = {D, DOWN, A, 0};

    printf("%d %d %d %d\n", token.kind, token.slope, token.kind == D, token.kind - 4 < 0);
    printf("%d %d %d %d\n", kind - 1 < 0, slope - 1 < 0, A - 1 < 0, token.whole > -1);
    printf("%ld %.0f %u %u\n", (long)*last, (double)before(kind), (kind - 2) / 2, ~kind >> 28);
    printf("%ld %u %d %u\n", (long)HIGH, HIGH >> 31, HIGH > LOW, NEXT);
    printf("%s %s %s\n", name(LOW), name(HIGH), name(NEXT));
    token.kind++;
    kind--;
    printf("%d %d %zu %zu\n", token.kind, kind > D, sizeof kind, sizeof HIGH);
    printf("%lu\n", (unsigned long)(token.wide - 1));
    return 0;
}
