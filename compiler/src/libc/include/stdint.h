#ifndef __BRCC_STDINT_H
#define __BRCC_STDINT_H
typedef signed char int8_t, int_least8_t;
typedef unsigned char uint8_t, uint_least8_t;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef int int32_t, int_least32_t;
typedef unsigned int uint32_t, uint_least32_t;
typedef long long int64_t, int_least64_t;
typedef unsigned long long uint64_t, uint_least64_t;
typedef int8_t int_fast8_t;
typedef uint8_t uint_fast8_t;
typedef long long int_fast16_t, int_fast32_t, int_fast64_t, intmax_t;
typedef unsigned long long uint_fast16_t, uint_fast32_t, uint_fast64_t, uintmax_t;
typedef __BRCC_SIZE__ intptr_t;
typedef unsigned __BRCC_SIZE__ uintptr_t;
#define INT8_MIN (-127 - 1)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT8_C(n) n
#define UINT8_C(n) n
#define INT16_MIN (-32767 - 1)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT16_C(n) n
#define UINT16_C(n) n
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295u
#define INT32_C(n) n
#define UINT32_C(n) n##u
#define INT64_MIN (-9223372036854775807ll - 1)
#define INT64_MAX 9223372036854775807ll
#define UINT64_MAX 18446744073709551615ull
#define INT64_C(n) n##ll
#define UINT64_C(n) n##ull
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#if __BRCC_SIZE_BYTES__ == 8
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#else
#define INTPTR_MAX INT32_MAX
#define UINTPTR_MAX UINT32_MAX
#endif
#define INTPTR_MIN (-INTPTR_MAX - 1)
#define PTRDIFF_MIN INTPTR_MIN
#define PTRDIFF_MAX INTPTR_MAX
#define SIZE_MAX UINTPTR_MAX
#endif
