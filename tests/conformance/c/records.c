// The layout of structs, unions and bit-fields, and every form of initialiser.
#include <stddef.h>
#include <stdio.h>
#include <string.h>

struct Padded { char tag; double value; short tail; };
struct Flags { unsigned low : 3, : 2; int sign : 4; unsigned : 0; unsigned char mid; unsigned long long big : 40; _Bool on : 1; };
struct Gap { char a; int : 0; char b; int : 3; };
struct Shape { int kind; union { float radius; struct { short w, h; }; }; char name[6]; };
struct Packet { int length; char data[]; };
typedef union { unsigned word; unsigned char bytes[4]; struct { unsigned low : 16, high : 16; } halves; unsigned top : 5; } Word;
typedef struct { int x, y; } Point;
typedef struct { Point ends[2]; const char *label; } Line;
struct Ring { struct Ring *next; int value; };

static Line lines[] = {1, 2, 3, 4, "flat", {{{5, 6}}, "braced"}, [3].ends[1].y = 9, "last"};
static struct Flags preset = {5, -3, 200, 1ull << 39, 1};
static Word pattern = {.bytes = {1, 2}};
static int sparse[1000] = {[10] = 1, 2, [999] = 3}, *inside = &sparse[11], *whole = sparse;
static char words[][4] = {"ab", "abcd", {'x'}}, braced[] = {"hi"};
static unsigned char high[] = "\xff\0z";
static struct Ring ring = {&ring, 7};
static Point *origin = &(Point){8, 9};
static const double HALF_TURN = 3.14159265358979 * (1 << 1) / 2;

static Line make(int n) { Line line = {{{n, n + 1}, {n + 2}}, "made"}; return line; }
static struct Flags flags(void) { return preset; }
static int sum(const int *values, int n) { return n ? values[0] + sum(values + 1, n - 1) : 0; }

int main(void) {
    struct Flags f = {0}, *p = &f;
    struct Shape shape = {.w = 3, .h = 4, .name = "box", .kind = 1}, copy;
    struct Ring local = {&local, 8};
    Word word = {0x01020304};
    Point a = {1, 2}, b = a, pair[2] = {b, {.y = 5}};
    int scalar = {3}, grid[2][3] = {{1}, 2, 3}, i = 0;

    printf("sizes %zu %zu %zu %zu %zu %zu\n", sizeof(struct Padded), sizeof f, sizeof(struct Gap), sizeof shape, sizeof(struct Packet), sizeof word);
    printf("offsets %zu %zu %zu %zu\n", offsetof(struct Padded, tail), offsetof(struct Flags, mid), offsetof(struct Gap, b), offsetof(Line, ends[1].y));
    f.low = 9; f.sign = 7; f.sign++; p->big = -1; p->on = 4; f.low -= 2; p[i++].low++;
    printf("bits %d %d %llx %d %d\n", f.low, f.sign, (unsigned long long)f.big, f.on, f.low - 1 < 0);
    printf("stored %d %d %d\n", f.low = 13, flags().sign, preset.mid + preset.low + preset.on);
    printf("promoted %d", ~f.low-- < 0);
    printf(" %d", (f.low = 1) - 2 < 0);
    printf(" %d\n", -(f.low += 2) < 0);
    word.halves.high ^= 0xff00;
    printf("union %x %d %d %x\n", word.word, word.bytes[0], word.top, pattern.word);
    copy = shape; shape.name[0] = 'f';
    printf("shape %d %d %s %s\n", copy.kind, copy.w * copy.h, copy.name, shape.name);
    printf("lines %zu %d %s %d %d %d %s\n", sizeof lines / sizeof *lines, lines[0].ends[1].x, lines[1].label, lines[1].ends[1].y, !lines[2].label, lines[3].ends[1].y, lines[3].label);
    printf("sparse %d %d %d\n", *inside, whole[999], sum(sparse, 1000));
    printf("strings %zu %.4s %s %zu %d %c\n", sizeof words, words[1], words[2], sizeof braced, high[0], high[2]);
    printf("rings %d %d\n", ring.next->next->value, local.next->value);
    printf("values %d %d %s %d\n", make(4).ends[1].x, make(1).ends[i].x, make(0).label, (i ? a : pair[1]).y);
    printf("literals %d %d %d\n", sum((int[]){1, 2, 3}, 3), (Point){.y = 4}.y, origin->x);
    printf("rest %d %d %d %d %.3f\n", scalar, grid[1][0], grid[0][1], (b = pair[1]).y, HALF_TURN);
    return 0;
}
