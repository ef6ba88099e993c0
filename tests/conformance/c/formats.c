/* A format means the same through a va_list as it does to printf itself. */
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

static void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

int main(void) {
    long count = -1;
    signed char small[2] = {-1, -1};
    long double third = 1.0L / 4, read;

    say("[%*d] [%-*d] [%0*d] [%.*f] [%.*f]\n", 4, 1, 4, 2, -4, 3, 2, 0.125, -1, 0.5);
    say("%hhd %hu %ld %llx %zu %c %5.2s 100%%\n", 257, 65537, LONG_MIN, 1ULL << 40, sizeof count, 'c', "text");
#if LONG_MAX > INT_MAX /* This leaves out Windows, whose library refuses both. */
    say("%2$s %1$d %2$s %3$*1$d\n", 3, "two", 7);
    say("abc%ln%hhn\n", &count, small);
#endif
    sscanf("12%0.75", "%*d%%%Lf", &read);
    printf("%ld %d %d %*.*Lf %Lg 5%%Lf\n", count, small[0], small[1], 6, 2, third, read);
    return 0;
}
