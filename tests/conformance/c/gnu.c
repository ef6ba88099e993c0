/* GNU C's extensions, as the macros of Linux programs use them. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX(a, b) ({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })
#define SWAP(a, b) ({ __typeof__(a) kept = (a); (a) = (b); (b) = kept; })
#define TRY(value) ({ int status = (value); if (status < 0) return status; status; })
#define OR_GOTO(value, label) __extension__({ int status = (value); if (!status) goto label; status; })
#define container_of(pointer, type, member) ({ \
    const __typeof__(((type *)0)->member) *inner = (pointer); \
    (type *)((char *)inner - offsetof(type, member)); })
#define likely(x) __builtin_expect(!!(x), 1)
#define UNUSED __attribute__((unused))

struct Node { double key; int link; };
__extension__ typedef __typeof__(sizeof 0) Size;
enum __attribute__((deprecated)) Old { OLDEST __attribute__((deprecated)) = 2 };
_Static_assert(sizeof(Size) == 8, "a size has 64 bits");

void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2), __cold__));
__attribute__((noinline)) static int twice(int x) { return 2 * x; }
static __inline__ int __attribute__((always_inline)) first(const int *__restrict p, int n UNUSED) { return *p; }
static void *__attribute__((malloc)) fresh(UNUSED Size size) { return calloc(size, 1); }
static __typeof__(twice) *chosen = twice;
static const signed char digits[256] = {[0 ... 255] = -1, ['0' ... '8'] = 1, 2};
static struct Node nodes[] = {[0 ... 2] = {0.5, 1}, [2 ... 3].link = 4};

static int checked(int a, int b) { return TRY(a) + TRY(b); }

static int forwards(int n) {
    int total = OR_GOTO(n, none);
    total += twice(OR_GOTO(n - 1, one));
    return total;
one: UNUSED;
    return -1;
none:
    return -2;
}

static int backwards(void) {
    int tries = 0;
again:
    tries++;
    return 10 * OR_GOTO(tries > 2, again) + tries;
}

static int into_a_loop(int n) {
    int i = 0, total = 0;
    total += OR_GOTO(n, inside);
    for (; i < 3; i++) {
        total += ({ int step = 10; if (i == 1) continue; step; });
    inside:
        total++;
    }
    return total;
}

static const char *class_of(int c) {
    switch (c) {
    case 'a' ... 'z': case 'A' ... 'Z': return "letter";
    case -3 ... -1: c = 0; __attribute__((fallthrough));
    case '0' ... '9': return c ? "digit" : "negative";
    default: return "other";
    }
}

int main(void) {
    int n = 4, total = 0, row[3] = {1, 2, 3}, i;
    struct Node node = {2.5, 7}, other = {1, 1};
    __typeof__(row) copy = {4};
    __typeof__(int *) p = row, q = row + 2;
    __typeof__(n < 2) truth = 5;
    int outer = ({ int inner = 3; inner * inner; });

    i = MAX(n++, 2);
    printf("%d %d %g %d\n", i, n, MAX(1, MAX(2.5, n)), outer);
    SWAP(node, other);
    SWAP(p, q);
    printf("%g %d %zu %d\n", container_of(&other.link, struct Node, link)->key, *p, sizeof copy, truth);
    printf("%d %d %d\n", checked(1, 2), checked(-3, 2), checked(1, -4));
    printf("%d %d %d %d\n", forwards(0), forwards(1), forwards(5), backwards());
    printf("%d %d\n", into_a_loop(0), into_a_loop(1));
    for (i = 0; i < 10; i++) total += ({ if (i % 2) continue; if (i > 6) break; i; });
    while (({ int left = 0; for (i = 0; i < 5; i++) { if (i == n) break; left++; } left; }) > 2) n--;
    if (({ total > 5; })) ({ total++; (void)0; });
    printf("%d %d %zu\n", total, n, sizeof(({ (char)1; })));
    printf("%d\n", ({ int r; switch (n) { case 2: r = 20; break; default: r = 0; } r; }) + 1);
    printf("%s %s %s %s\n", class_of('q'), class_of('7'), class_of(-2), class_of('+'));
    i = n++ ?: 9;
    printf("%d %d %s %d\n", i, n, (char *)0 ?: "none", 0b101);
    printf("%d %d %d %d\n", likely(n) ? chosen(n) : 0, first(row, 3), *(char *)fresh(1), OLDEST);
    printf("%d %d %d %d ", __builtin_popcount(0xF0F), __builtin_clz(n), __builtin_ctzll(1ULL << 40), __builtin_clzl(1));
    printf("%d %d %d ", __builtin_ffs(0), __builtin_ffs(-8), __builtin_parity(7));
    printf("%x %x %g\n", __builtin_bswap16(0x1234), __builtin_bswap32(0x12345678), __builtin_sqrt(n + 1));
    printf("%d %d %d %d ", digits['/'], digits['5'], digits['9'], digits[255]);
    printf("%g %d %d ", nodes[2].key, nodes[2].link, nodes[3].link);
    printf("%d %d %g\n", __builtin_constant_p(2 * 3), __builtin_constant_p(n++), -__builtin_inf());
    if (n > 100) __builtin_unreachable();
    return 0;
}
