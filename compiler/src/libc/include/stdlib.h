#ifndef __BRCC_STDLIB_H
#define __BRCC_STDLIB_H
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#ifdef __BRCC_WINDOWS__
#define RAND_MAX 32767
#else
#define RAND_MAX 2147483647
#endif
typedef struct __div { int quot, rem; } div_t;
typedef struct __ldiv { __BRCC_LIBRARY_LONG__ quot, rem; } ldiv_t;
#endif
