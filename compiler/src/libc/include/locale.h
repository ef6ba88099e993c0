#ifndef __BRCC_LOCALE_H
#define __BRCC_LOCALE_H
#include <stddef.h>
#ifdef __BRCC_MACOS__
#define LC_ALL 0
#define LC_NUMERIC 4
#else
#define LC_ALL 6
#define LC_NUMERIC 1
#endif
#endif
