#ifndef __BRCC_TIME_H
#define __BRCC_TIME_H
#include <stddef.h>
#define CLOCKS_PER_SEC 1000000l
#define CLK_TCK CLOCKS_PER_SEC
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC_RAW 4
#define RUSAGE_SELF 0
#define timersub(a, b, d) \
    ((d)->tv_sec = (a)->tv_sec - (b)->tv_sec - ((a)->tv_usec < (b)->tv_usec), \
     (d)->tv_usec = ((a)->tv_usec - (b)->tv_usec + 1000000) % 1000000)
#ifdef __BRCC_MACOS__
#define CLOCK_MONOTONIC 6
#define CLOCK_PROCESS_CPUTIME_ID 12
typedef int suseconds_t;
#else
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
typedef long suseconds_t;
#endif
typedef long clock_t;
typedef long long time_t;
typedef int clockid_t;
struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    char *tm_zone;
};
struct timespec { time_t tv_sec; long tv_nsec; };
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timeb { time_t time; unsigned short millitm; short timezone, dstflag; };
struct timezone { int tz_minuteswest, tz_dsttime; };
struct rusage { struct timeval ru_utime, ru_stime; long ru_maxrss, ru_others[13]; };
#endif
