/* Packing and alignment, as file headers and buffers for vector code use them. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(type, member) \
    printf(#type ": %zu %zu %zu\n", sizeof(type), __alignof__(type), offsetof(type, member))
#define MISALIGNMENT(variable, bytes) (int)((uintptr_t)&(variable) % (bytes))
#define PACKED(definition) _Pragma("pack(push, 1)") definition; _Pragma("pack(pop)")

#pragma pack(push, 1)
typedef struct { uint16_t magic; uint32_t size; uint16_t reserved[2]; uint32_t start; } Bitmap;
#pragma pack(push, wider, 2)
struct Two { char tag; double value; char end; };
#pragma pack(push)
#pragma pack(4)
struct Four { char tag; double value; };
#pragma pack(pop, wider)
struct One { char tag; long value; };
#pragma pack(pop)
struct Plain { char tag; long value; };
PACKED(struct Macro { char tag; int value; })

struct Flags { unsigned low : 3, high : 7; };
struct __attribute__((packed)) Record {
    char tag;
    int values[3];
    struct Flags flags;
    struct Plain plain;
    union { float real; uint32_t bits; };
    int (*function)(int);
    char *text;
};
typedef struct { char tag; unsigned a : 7, b : 30; short last; } __attribute__((__packed__)) Bits;
struct Member { char tag; int value __attribute__((packed)); short last; };
struct Both { char tag; int value; } __attribute__((packed, aligned(4)));
struct Wide { char tag; int value __attribute__((aligned(32))); _Alignas(double) char last; };
typedef struct __attribute__((aligned(2 * sizeof(struct Wide)))) { float x, y, z; } Line;
typedef float Lane __attribute__((aligned(16)));
struct Lanes { char tag; Lane value; };
struct Nested { char tag; Line line; } __attribute__((packed));
union __attribute__((packed)) Either { char bytes[5]; int value; };
enum __attribute__((packed)) Small { TINY, LARGEST = 255 };
typedef enum { BELOW = -200 } __attribute__((packed)) Signed;

static char before, table[3] __attribute__((aligned(4096))) = {1, 2, 3};
static struct Record constant = {'c', {1, 2, 3}, {1, 99}, {'p', 77}, {.real = 1}, abs, "text"};

static Bitmap larger(Bitmap header) { header.size += 1; return header; }
static struct Record copy_of(const struct Record *record) { return *record; }

int main(int argc, char **argv) {
    int one = argc > 0;
    unsigned char file[15] = {0, 'B', 'M', 0x36, 0x10, 0, 0, 1, 0, 2, 0, 54, 0, 0, 0};
    Bitmap *header = (Bitmap *)(file + 1), written = {0x4D42, 70, .start = 54};
    struct Record records[2] = {{0}}, *record = &records[1];
    static Bits bits = {'t', 100, 1 << 29, -2};
    float buffer[8] __attribute__((aligned(64))) = {1}, sized[one + 2] __attribute__((aligned(256)));
    _Alignas(128) int count = 3;
    static Lane lane = 2;
    Line lines[2], *heap = malloc(sizeof *heap);
    struct Nested nested = {'n', {1, 2, 3}};
    int i;

    SHOW(Bitmap, start); SHOW(struct Two, end); SHOW(struct Four, value); SHOW(struct One, value);
    SHOW(struct Plain, value); SHOW(struct Macro, value); SHOW(struct Record, text); SHOW(Bits, last);
    SHOW(struct Member, last); SHOW(struct Both, value); SHOW(struct Wide, last); SHOW(Line, z);
    SHOW(struct Lanes, value); SHOW(struct Nested, line); SHOW(union Either, value);
    printf("%zu %zu %zu %zu\n", sizeof(enum Small), sizeof(Signed), __alignof__(Lane), __alignof__(buffer));

    printf("%x %u %u %u\n", header->magic, larger(*header).size, header->reserved[one], header->start);
    memcpy(file, &written, sizeof written);
    for (i = 0; i < 14; i++) printf("%02x", file[i]);
    for (i = 0; i < (int)sizeof bits; i++) printf(" %02x", ((unsigned char *)&bits)[i]);

    *record = constant;
    for (i = 0; i < 3; i++) record->values[i] *= 10;
    i = records[one].values[one]++;
    i += ++record->flags.high + (record->plain.value -= 7);
    record->bits += 1 << 23;
    if (record->function && record->function == constant.function) i += record->function(-5);
    printf("\n%d %d %g %s %d\n", i, record->values[1], record->real, record->text + 1, copy_of(record).flags.high);
    printf("%d %d\n", (int)((char *)&records[1].plain - (char *)records), (int)((char *)&lines[1] - (char *)lines));

    heap->z = nested.line.z + lane;
    sized[1] = buffer[0] + count++ + table[2] + before;
    printf("%g %g %d\n", heap->z, sized[1], count);
    printf("%d %d %d ", MISALIGNMENT(table, 4096), MISALIGNMENT(buffer, 64), MISALIGNMENT(sized, 256));
    printf("%d %d %d\n", MISALIGNMENT(count, 128), MISALIGNMENT(lane, 16), MISALIGNMENT(lines, 128));
    free(heap);
    return 0;
}
