/* The loops of scaling.br in C, with the halo exchange written by hand. The interior is computed while it travels. */

#include <math.h>
#include <mpi.h>
#include "scaling.h"

/* This process has `own` of the `rows` rows, from `first` on. An array has a row of halo at each end. */
static int rank, processes, rows, first, own;
static long row_length;
static float *arrays[4];

typedef void Rows(const float *restrict from, float *restrict to, int start, int end);

static void fill(float *u, int width) {
    for (int row = 0; row < own; row++)
        for (int line = 0; line < row_length / width; line++) {
            int offset = width == row_length ? (first + row) * 13 : line * 13 + (first + row) * 29;
            for (int x = 0; x < width; x++) u[row * row_length + line * width + x] = (x * 7 + offset) % 101 * 0.01f;
        }
}

static double over_all(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

static double total_of(const float *u) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (long i = 0; i < own * row_length; i++) total += u[i];
    return over_all(total);
}

static void step_with_halos(Rows *compute, float *from, float *to) {
    int before = rank > 0 ? rank - 1 : MPI_PROC_NULL, after = rank + 1 < processes ? rank + 1 : MPI_PROC_NULL;
    float *last = from + (own - 1) * row_length;
    MPI_Request requests[4];
    MPI_Irecv(from - row_length, row_length, MPI_FLOAT, before, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(last + row_length, row_length, MPI_FLOAT, after, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(from, row_length, MPI_FLOAT, before, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(last, row_length, MPI_FLOAT, after, 0, MPI_COMM_WORLD, &requests[3]);
    compute(from, to, 1, own - 1);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    compute(from, to, 0, 1);
    compute(from, to, own - 1, own);
}

static int is_end(int row) { return first + row == 0 || first + row == rows - 1; }

static void heat2d(const float *restrict from, float *restrict to, int start, int end) {
    for (long y = start; y < end; y++) {
        const float *u = from + y * WIDTH;
        float *next = to + y * WIDTH;
        if (is_end(y)) {
            memcpy(next, u, sizeof(float[WIDTH]));
            continue;
        }
        for (int x = 1; x < WIDTH - 1; x++) next[x] = 0.2f * (u[x] + u[x - 1] + u[x + 1] + u[x - WIDTH] + u[x + WIDTH]);
        next[0] = u[0], next[WIDTH - 1] = u[WIDTH - 1];
    }
}

static void heat3d(const float *restrict from, float *restrict to, int start, int end) {
    for (long z = start; z < end; z++)
        for (int y = 0; y < SIDE; y++) {
            const float *u = from + (z * SIDE + y) * SIDE;
            float *next = to + (z * SIDE + y) * SIDE;
            if (is_end(z) || y == 0 || y == SIDE - 1) {
                memcpy(next, u, sizeof(float[SIDE]));
                continue;
            }
            for (int x = 1; x < SIDE - 1; x++)
                next[x] = 0.25f * u[x] + 0.125f * (u[x - 1] + u[x + 1] + u[x - SIDE] + u[x + SIDE] + u[x - SIDE * SIDE] + u[x + SIDE * SIDE]);
            next[0] = u[0], next[SIDE - 1] = u[SIDE - 1];
        }
}

static double p_dot_q;

static void apply(const float *restrict from, float *restrict to, int start, int end) {
    for (long y = start; y < end; y++) {
        const float *p = from + y * WIDTH;
        const float *above = first + y > 0 ? p - WIDTH : p, *below = first + y < rows - 1 ? p + WIDTH : p;
        float *q = to + y * WIDTH, products = 0;
        for (int x = 1; x < WIDTH - 1; x++) q[x] = 4.01f * p[x] - (p[x - 1] + p[x + 1] + above[x] + below[x]);
        q[0] = 4.01f * p[0] - (p[0] + p[1] + above[0] + below[0]);
        q[WIDTH - 1] = 4.01f * p[WIDTH - 1] - (p[WIDTH - 2] + p[WIDTH - 1] + above[WIDTH - 1] + below[WIDTH - 1]);
#pragma omp simd reduction(+ : products)
        for (int x = 0; x < WIDTH; x++) products += p[x] * q[x];
        p_dot_q += products;
    }
}

/* Moves x and r along, and gives the new residual. */
static float advance(float alpha, float *restrict x, float *restrict r, const float *p, const float *q) {
    double residual = 0;
    for (long y = 0; y < own; y++) {
        float squares = 0;
#pragma omp simd reduction(+ : squares)
        for (long i = y * WIDTH; i < (y + 1) * WIDTH; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            squares += r[i] * r[i];
        }
        residual += squares;
    }
    return over_all(residual);
}

static double conjugate_gradients(void) {
    float *x = arrays[0], *r = arrays[1], *p = arrays[2], *q = arrays[3];
    memset(x, 0, own * sizeof(float[WIDTH]));
    fill(r, WIDTH);
    fill(p, WIDTH);
    float residual = advance(0, x, r, p, p);
    for (int step = 0; step < STEPS; step++) {
        p_dot_q = 0;
        step_with_halos(apply, p, q);
        float earlier = residual;
        residual = advance(residual / over_all(p_dot_q), x, r, p, q);
        float beta = residual / earlier;
        for (long i = 0; i < (long)own * WIDTH; i++) p[i] = beta * p[i] + r[i];
    }
    return total_of(x);
}

static double diffuse(Rows *compute, int width) {
    fill(arrays[0], width);
    for (int step = 0; step < STEPS; step++) step_with_halos(compute, arrays[step % 2], arrays[1 - step % 2]);
    return total_of(arrays[STEPS % 2]);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    int is_2d = !strcmp(arguments[1], "heat2d"), is_3d = !strcmp(arguments[1], "heat3d");
    rows = atoi(arguments[2]), row_length = is_3d ? SIDE * SIDE : WIDTH;
    first = (long)rank * rows / processes, own = (long)(rank + 1) * rows / processes - first;
    /* Arrays at one offset in their pages would compete for the same sets of the cache. */
    for (int nth = 0; nth < 4; nth++)
        arrays[nth] = (float *)aligned_alloc(64, (own + 3) * row_length * sizeof(float)) + row_length + 272 * nth;

    double best = 1e30, checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = MPI_Wtime();
        checksum = is_2d ? diffuse(heat2d, WIDTH) : is_3d ? diffuse(heat3d, SIDE) : conjugate_gradients();
        best = fmin(best, MPI_Wtime() - start);
    }
    if (rank == 0) report(best, checksum);
    return MPI_Finalize();
}
