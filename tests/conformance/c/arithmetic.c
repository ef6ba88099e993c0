// Conversions, promotions, literals and operators, where C and Rust differ.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define TIMES_10(x) x x x x x x x x x x

enum Level { LOW = -2, MIDDLE, HIGH = 1 << 4, TOP = HIGH | 3 };

static int calls;
static int next(void) { return ++calls; }

int main(void) {
    signed char tiny = 127;
    unsigned char byte = 200;
    short half = -32768;
    unsigned short word = 65535;
    unsigned whole = 0;
    long long wide = -1;
    uint64_t hash = 14695981039346656037ull;
    float real = 16777216.0f;
    double huge = 3e9;
    bool flag = 0.25;
    int n = 5, m;

    tiny++, half--, word += 2, whole--;
    printf("wrap %d %d %d %u %d\n", tiny, half, word, whole, byte + byte);
    byte <<= 1; byte /= -2; word += 65534.5; tiny *= 1.5f == 1.5;
    printf("compound %d %d %d\n", byte, word, tiny);
    printf("signs %d %d %d %d\n", -1 < 1u, -1L < 1u, wide < 1u, wide < 1ull);
    printf("shifts %d %u %lld %d %u\n", -16 >> 2, ~0u >> 28, 1ll << 62, byte << 20, 1u << n << 26);
    printf("divide %d %d %d %d %u\n", -7 / 2, 7 / -2, -7 % 3, 7 % -3, -7 / 2u);
    printf("negate %u %d %d %llu\n", -whole, - -n, ~byte, -(unsigned long long)n);
    printf("literals %zu %zu %zu %zu %zu\n", sizeof 2147483647, sizeof 2147483648, sizeof 0x80000000, sizeof 'a', sizeof(n < 2));
    printf("limits %d %lld %lu %d\n", INT_MIN, LLONG_MIN, ULONG_MAX, -2147483647 - 1 == INT_MIN);
    printf("characters %d %d %d %d\n", '\377', '\x41', '\0', '\'');
    for (const char *c = "hash me"; *c; c++) hash = (hash ^ (unsigned char)*c) * 1099511628211ull;
    printf("hash %llx\n", (unsigned long long)hash);

    real += 1;
    printf("floats %.1f %.10f %g %g %g\n", real, 0.1f + 0.2, 1e-40f * 1.0, FLT_MAX, DBL_MIN);
    printf("casts %u %d %d %lld %g\n", (unsigned)huge, (int)-2.9, (char)65.9, (long long)-huge, (double)3000000000u);
    printf("special %d %d %d %g %g\n", isnan(NAN) != 0, isinf(-HUGE_VAL) != 0, NAN == NAN, -0.0, 1 / -INFINITY);
    printf("long double %.3Lf %Lg\n", (long double)n / 4, sqrtl(2.25L));
    real = 1.5f; real++; --real; real /= 2;
    printf("step %g %d\n", real, !real + !!real * 2);

    flag += 1; m = flag; flag--;
    printf("bool %d %d %g %d\n", m, flag, flag + 0.5, (bool)&n + (bool)256);
    printf("enum %d %d %d %d\n", LOW, MIDDLE, TOP, (enum Level)3 + 1);
    printf("choose %g %u %d\n", n ? 1 : 2.5, n < 0 ? 1u : -1, n > 9 ? 1 : n > 4 ? 2 : 3);
    m = (next(), next(), n) && !next() || next();
    printf("logic %d %d\n", m, calls);
    n > 0 || next(); n > 0 && next(); n ? (void)next() : (void)0; (void)n;
    m = n = byte = 300;
    printf("chain %d %d %d\n", m, n, calls);
    printf("precedence %d %d %d %d\n", 1 & 2 == 2, (1 | 2) < 3, 2 + 3 << 1, n - (m - 1) - (2 - 1));
    printf("grouping %d %d %d %d\n", 10 * (n / 5) + m % (n % 9), n / (m / 4), n << (m >> 5), (n == m) == (m < 3));
    printf("long chains %d %d\n", TIMES_10(TIMES_10(TIMES_10(TIMES_10(+ n)))), 1 TIMES_10(TIMES_10(&& next() < 60)));
    printf("calls %d\n", calls);
    printf("compare casts %d %d\n", (long)n < 50, ((unsigned)n << 2) < (unsigned)m);
    return 0;
}
