#ifndef __BRCC_TIME_H
#define __BRCC_TIME_H
#include <stddef.h>
#define CLK_TCK CLOCKS_PER_SEC
#define CLOCK_REALTIME 0
#define RUSAGE_SELF 0
#define timersub(a, b, d) \
    ((d)->tv_sec = (a)->tv_sec - (b)->tv_sec - ((a)->tv_usec < (b)->tv_usec), \
     (d)->tv_usec = ((a)->tv_usec - (b)->tv_usec + 1000000) % 1000000)
#if defined __BRCC_LINUX__
#define CLOCKS_PER_SEC 1000000l
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_MONOTONIC_RAW 4
#elif defined __BRCC_APPLE__
#define CLOCKS_PER_SEC 1000000l
#define CLOCK_MONOTONIC 6
#define CLOCK_PROCESS_CPUTIME_ID 12
#define CLOCK_MONOTONIC_RAW 4
#elif defined __BRCC_WINDOWS__
#define CLOCKS_PER_SEC 1000l
#define CLOCK_MONOTONIC 1
#define CLOCK_MONOTONIC_RAW 1
#endif
#ifdef __BRCC_APPLE__
typedef int suseconds_t;
#else
typedef __BRCC_LIBRARY_LONG__ suseconds_t;
#endif
#ifdef __BRCC_WINDOWS__
typedef long long time_t;
#else
typedef __BRCC_LIBRARY_LONG__ time_t;
#endif
typedef __BRCC_LIBRARY_LONG__ clock_t;
typedef int clockid_t;
struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
#ifndef __BRCC_WINDOWS__
    __BRCC_LIBRARY_LONG__ tm_gmtoff;
    char *tm_zone;
#endif
};
struct timespec { time_t tv_sec; __BRCC_LIBRARY_LONG__ tv_nsec; };
struct timeval { __BRCC_LIBRARY_LONG__ tv_sec; suseconds_t tv_usec; };
struct timeb { time_t time; unsigned short millitm; short timezone, dstflag; };
struct timezone { int tz_minuteswest, tz_dsttime; };
struct rusage { struct timeval ru_utime, ru_stime; __BRCC_LIBRARY_LONG__ ru_maxrss, ru_others[13]; };
#endif
