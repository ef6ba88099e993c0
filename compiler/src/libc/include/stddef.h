#ifndef __BRCC_STDDEF_H
#define __BRCC_STDDEF_H
#ifndef NULL
#define NULL ((void *)0)
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
typedef __BRCC_SIZE__ ptrdiff_t;
#ifdef __BRCC_WINDOWS__
typedef unsigned short wchar_t;
#else
typedef int wchar_t;
#endif
#endif
