/* A store to one member of a union is seen through the others, however the member is reached.
   Each result feeds a branch, which is where an optimiser would use a stale value. */
#include <stdio.h>
#include <string.h>

#define SHOW(condition) if (condition) puts("yes: " #condition); else puts("no: " #condition)

typedef union {
    unsigned word;
    int number;
    float real;
    unsigned char bytes[4];
    struct { unsigned short low, high; } halves;
    struct { unsigned fraction : 23, exponent : 8, sign : 1; } bits;
} Word;

struct Value { int tag; union { long whole; double real; Word words[2]; void *address; }; };

Word global = {.real = 2.0f};

static void set_real(Word *word, float real) { word->real = real; }
static Word made(int number) { Word word; word.word = 0; word.number = number; return word; }
static int is_changed(Word word) { word.word = 0; word.halves.high = 1; return word.word ? 1 : 0; }

int main(void) {
    Word a, row[2], start = {.halves = {.high = 3}};
    const Word fixed = {.real = 1.0f};
    struct Value value;
    union { Word inner; unsigned long wide; } outer;
    int i = 1;

    a.word = 0; a.number = 5; SHOW(a.word == 0);
    a.word = 0; a.halves.high = 1; SHOW(a.word == 0);
    a.halves.low = 0; a.word = 7; SHOW(a.halves.low == 0);
    a.word = 0; a.bytes[i] |= 2; SHOW(a.word == 0);
    a.word = 0; a.number += 3; SHOW(a.word == 0);
    a.word = 0; a.number++; SHOW(a.word == 0);
    a.word = 0; i = a.number = 1; SHOW(a.word == 0);
    a.word = 0; a.bits.exponent = 127; SHOW(a.real == 1.0f);
    a.word = 0; set_real(&a, 1.5f); SHOW(a.word == 0);
    a.word = 0; memset(a.bytes, 1, 2); SHOW(a.word == 0);
    row[1].word = 0; row[1].real = 2; SHOW(row[1].word == 0);
    value.whole = 0; value.real = 1; SHOW(value.whole == 0);
    value.whole = 0; value.words[1].number = 1; SHOW(value.whole == 0);
    value.whole = 0; value.address = &a; SHOW(value.whole == 0);
    outer.wide = 0; outer.inner.halves.low = 9; SHOW(outer.wide == 0);
    outer.wide = 0; outer.inner = made(4); SHOW(outer.wide == 0);
    SHOW(made(3).word == 0);
    SHOW(is_changed(a));
    printf("%x %x %x %u %d\n", start.word, fixed.word, global.word, made(-1).bits.sign, made(258).bytes[1]);
    return 0;
}
