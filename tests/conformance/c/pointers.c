// Pointers to data and to functions, arrays of run-time length, and functions that take "...".
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef double Unary(double);
typedef struct Command { const char *name; int (*run)(); } Command;

int negate(), twice(int);
static Command commands[] = {{"negate", negate}, {"twice", &twice}, {NULL, 0}};
int negate(n) int n; { return -n; }
int twice(int n) { return 2 * n; }
static double halve(double x) { return x / 2; }
static Unary *pick(int which) { return which ? halve : NULL; }
static int (*rows(void))[2] { static int table[2][2] = {{1, 2}, {3, 4}}; return table; }
static void farewell(void) { puts("at exit"); }

static double trace(int n, int m, double matrix[n][m]) {
    double total = 0;
    for (double (*row)[m] = matrix; row < matrix + n; row++) total += (*row)[row - matrix];
    return total + sizeof *matrix;
}

static long add_all(const char *kinds, ...) {
    va_list list, again;
    long total = 0;
    va_start(list, kinds);
    va_copy(again, list);
    for (; *kinds; kinds++)
        total += *kinds == 'i' ? va_arg(list, int) : *kinds == 'd' ? (long)va_arg(list, double) : (long)strlen(va_arg(list, char *));
    va_end(again);
    va_end(list);
    return total;
}

static void say(const char *format, ...) {
    char short_form[6];
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
    va_start(list, format);
    printf("(%d", vsnprintf(short_form, sizeof short_form, format, list));
    printf(" %s)\n", short_form);
    va_end(list);
}

int main(void) {
    int data[3][4], *flat = &data[0][0], *from_one = flat - 1, i = 0, n = 3;
    char text[] = "pointer", copy[8], *to = copy, *from = text;
    void *any = data;
    int (*print)(const char *, ...) = printf;
    size_t (*length)(const char *) = strlen;

    atexit(farewell);
    while (i < 12) { flat[i] = i * i; i++; }
    printf("flat %d %d %d %d\n", from_one[12], 2[data][1], *(&data[1][3] + 1), (int)(&data[3] - data));
    while ((*to++ = *from++));
    i = 0; flat[i++] += 5; flat[++i]--; *flat++ *= 2; flat -= 1;
    printf("steps %s %d %d %d\n", copy, i, flat[0], flat[2]);
    printf("casts %d %d %d\n", ((int *)any)[5], (int)((uintptr_t)(flat + 2) - (uintptr_t)any), *(int *)((char *)any + 12));
    printf("null %d %d %d\n", any != NULL, !any, (n ? NULL : flat) == 0);

    for (Command *command = commands; command->name; command++) print("%s %d\n", command->name, command->run(21));
    printf("functions %g %d %d %d %zu\n", (**pick(1))(3), !pick(0), pick(1) == halve, rows()[1][0], length("four"));
    any = (void *)twice;
    printf("through void %d\n", ((int (*)(int))any)(4));

    typedef double Row[n + 1];
    Row matrix[n];
    int cube[2][n][2];
    n = 100;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 4; x++) matrix[y][x] = cube[1][y][x % 2] = 10 * y + x;
    printf("variable %g %zu %zu %zu %d\n", trace(3, 4, matrix), sizeof(Row), sizeof cube, sizeof cube[0][0], cube[1][2][1]);

    printf("variadic %ld %ld\n", add_all(""), add_all("idsi", -1, 2.5f, "three", 'a'));
    say("%s|%5.2f|%*d|%-4c|%lld|%x%%|%.*s", "text", 2.5, 4, -7, 'c', 1ll << 40, 255u, 2, "cut");
    return 0;
}
