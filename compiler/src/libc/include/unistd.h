#ifndef __BRCC_UNISTD_H
#define __BRCC_UNISTD_H
#include <stddef.h>
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#if defined __BRCC_LINUX__
#define O_APPEND 0x400
#define O_CREAT 0x40
#define O_TRUNC 0x200
#elif defined __BRCC_APPLE__
#define O_APPEND 0x8
#define O_CREAT 0x200
#define O_TRUNC 0x400
#elif defined __BRCC_WINDOWS__
#define O_APPEND 0x8
#define O_CREAT 0x100
#define O_TRUNC 0x200
#define O_BINARY 0x8000
#endif
#define no_argument 0
#define required_argument 1
#define optional_argument 2
typedef __BRCC_SIZE__ ssize_t;
typedef __BRCC_LIBRARY_LONG__ off_t;
typedef int pid_t;
typedef unsigned useconds_t, u_int, u_int32_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned long long ulong, u_long, u_int64_t;
struct option { const char *name; int has_arg, *flag, val; };
#endif
