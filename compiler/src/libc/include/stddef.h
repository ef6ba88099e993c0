#ifndef __BRCC_STDDEF_H
#define __BRCC_STDDEF_H
#ifndef NULL
#define NULL ((void *)0)
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
typedef long long ptrdiff_t;
typedef int wchar_t;
#endif
