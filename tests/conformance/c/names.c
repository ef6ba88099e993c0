// Names that Rust, the generated code or the C library have a use for, and C's scopes.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct c { int ptr, mem, self, Self, fn; } c;
struct Option { struct c Some; } None;
typedef struct { float f32; } i32;
union usize { int layout; unsigned bits_0 : 2; };
enum { Ok = 3, value, place };
static int old = 40, y1 = 2, index = 1;
int initialize_globals = 5, *startup = &initialize_globals + 0;

static int main_(int crate, int super) { return crate - super; }
static int counter(void) { static int old = 7; return old++; }
static int other_counter(void) { static int old; return old += 2; }
static double round(double x) { return x + 100; }
static int gen(int _) { int async = _, dyn = 2, first_case = 1; switch (async) { case 1: dyn += first_case; default: dyn++; } return dyn; }

int main(void) {
    c mem = {1, 2, 3, 4, 5};
    i32 u8 = {1.5f};
    union usize loop = {7};
    int Err = old++, values[2] = {0}, time = 6;
    extern int initialize_globals;
    struct tm date = {0};
    char text[32];

    None.Some = mem;
    values[index++ - 1] += value + place;
    { int old = 1; { int old = 2; Err += old; } Err += old; }
    { struct c { char other; } inner = {9}; typedef int mem; mem ptr = inner.other; Err += ptr; }
    { int main_(int, int); Err += main_(5, 2); }
    goto match;
match:
    counter(), other_counter();
    printf("%d %d %g %d %d %d\n", None.Some.self + None.Some.fn, Ok, u8.f32, loop.bits_0, Err, values[0]);
    printf("%d %d %d %g %d %d %s\n", counter(), other_counter(), old + y1 + time, round(1), gen(1), *startup + initialize_globals, __func__);

    errno = 0;
    strtol("99999999999999999999", NULL, 10);
    date.tm_year = 104, date.tm_mon = 7, date.tm_mday = 8;
    strftime(text, sizeof text, "%Y-%m-%d", &date);
    fprintf(stdout, "%d %s %d %d\n", errno == ERANGE, text, div(17, 5).rem, gmtime(&(time_t){86400})->tm_mday);
    return 0;
}
