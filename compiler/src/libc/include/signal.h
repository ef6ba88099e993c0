#ifndef __BRCC_SIGNAL_H
#define __BRCC_SIGNAL_H
#define SIGINT 2
#define SIGILL 4
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15
#ifdef __BRCC_WINDOWS__
#define SIGABRT 22
#else
#define SIGABRT 6
#define SIGALRM 14
#endif
#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int))-1)
typedef int sig_atomic_t;
#endif
