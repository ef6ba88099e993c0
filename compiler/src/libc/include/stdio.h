#ifndef __BRCC_STDIO_H
#define __BRCC_STDIO_H
#include <stddef.h>
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#ifdef __BRCC_WINDOWS__
#define _IOLBF 0x40
#define _IONBF 4
#define BUFSIZ 512
#define FILENAME_MAX 260
#define FOPEN_MAX 20
#else
#define _IOLBF 1
#define _IONBF 2
#endif
#if defined __BRCC_LINUX__
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#elif defined __BRCC_APPLE__
#define BUFSIZ 1024
#define FILENAME_MAX 1024
#define FOPEN_MAX 20
#endif
#define L_tmpnam 1024
typedef struct __fpos { long long position, state; } fpos_t;
#endif
