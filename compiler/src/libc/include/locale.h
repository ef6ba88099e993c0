#ifndef __BRCC_LOCALE_H
#define __BRCC_LOCALE_H
#include <stddef.h>
#if defined __BRCC_LINUX__
#define LC_ALL 6
#define LC_NUMERIC 1
#elif defined __BRCC_APPLE__ || defined __BRCC_WINDOWS__
#define LC_ALL 0
#define LC_NUMERIC 4
#endif
#endif
