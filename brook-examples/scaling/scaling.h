/* What the Brook program and its peer share. Each is run as `PROGRAM WORKLOAD ROWS`. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The elements in a row of a grid, and the side of a plane of a volume. */
#define WIDTH 2048
#define SIDE 256
#define STEPS 96
#define ROUNDS 4

/* Prints the milliseconds of a step in the best round, a checksum, and this process's peak memory in MiB. */
static void report(double seconds, double checksum) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.5f %.9g %.1f\n", 1000 * seconds / STEPS, checksum, usage.ru_maxrss / 1024.0);
}
