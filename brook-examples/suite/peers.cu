// The suite's workloads as plain CUDA, or as plain loops under OpenMP.
#include "peers.h"

// ---- dense.br

static void overhead(const char *name) {
    float *a = random_floats(1, 1, 1, 2);
    BENCH(LINES, , touch(a))
    report(name, check(a, 1));
}

KERNEL transposed(int h, int w, const float *a, float *r) { EACH2(x, h, y, w) r[y * h + x] = a[x * w + y]; }

static void transpose(const char *name) {
    TRANSPOSE_SIZES;
    float *a = random_floats(1, h * w, -1, 1), *r = allocate<float>(h * w);
    BENCH(TILES, , LAUNCH(transposed, h, w, 1, h, w, a, r); touch(r))
    report(name, check(r, h * w));
}

KERNEL product_abt(int m, int n, int depth, const float *a, const float *b, float *c) {
    EACH2(x, n, y, m) {
        float s = 0;
        for (int k = 0; k < depth; k++) s += a[y * depth + k] * b[x * depth + k];
        c[y * n + x] = s;
    }
}

static void gemm_abt(const char *name) {
    GEMM_ABT_SIZES;
    float *a = random_floats(1, m * depth, -1, 1), *b = random_floats(2, n * depth, -1, 1), *c = allocate<float>(m * n);
    BENCH(TILES, , LAUNCH(product_abt, n, m, 1, m, n, depth, a, b, c); touch(c))
    report(name, check(c, m * n));
}

KERNEL row_dot(int n, const float *a, const float *x, float *y) {
    EACH1(i, n) {
        float s = 0;
        for (int j = 0; j < n; j++) s += a[i * n + j] * x[j];
        y[i] = s;
    }
}

static void mvt_rows(const char *name) {
    MVT_SIZES;
    float *a = random_floats(1, n * n, -1, 1), *x = random_floats(2, n, -1, 1), *y = allocate<float>(n);
    BENCH(LINES, , LAUNCH(row_dot, n, 1, 1, n, a, x, y); touch(y))
    report(name, check(y, n));
}

KERNEL convolve(int batch, int channels, int filters, int n, const float *image, const float *weights, float *r) {
    EACH3(x, n, y, n, z, batch * filters) {
        int picture = z / filters, filter = z % filters;
        float s = 0;
        for (int c = 0; c < channels; c++)
            for (int j = 0; j < 3; j++)
                for (int i = 0; i < 3; i++)
                    s += image[((picture * channels + c) * (n + 2) + y + j) * (n + 2) + x + i] * weights[((filter * channels + c) * 3 + j) * 3 + i];
        r[(z * n + y) * n + x] = s;
    }
}

static void conv2d(const char *name) {
    CONV2D_SIZES;
    float *image = random_floats(1, batch * channels * (n + 2) * (n + 2), -1, 1), *weights = random_floats(2, filters * channels * 9, -1, 1);
    float *r = allocate<float>(batch * filters * n * n);
    BENCH(TILES, , LAUNCH(convolve, n, n, batch * filters, batch, channels, filters, n, image, weights, r); touch(r))
    report(name, check(r, batch * filters * n * n));
}

// Softmax and layer norm give each row a block, as textbooks do.
KERNEL softmax_rows(int rows, int n, const float *x, float *y) {
    EACH_ROW(row, rows) {
        float top = -INFINITY, total = 0;
        ALONG_ROW(i, n) top = max(top, x[row * n + i]);
        top = block_max(top);
        ALONG_ROW(i, n) total += expf(x[row * n + i] - top);
        total = block_sum(total);
        ALONG_ROW(i, n) y[row * n + i] = expf(x[row * n + i] - top) / total;
    }
}

static void softmax(const char *name) {
    SOFTMAX_SIZES;
    float *x = random_floats(1, rows * n, -4, 4), *y = allocate<float>(rows * n);
    BENCH(LINES, , LAUNCH_ROWS(softmax_rows, rows, rows, n, x, y); touch(y))
    report(name, check(y, rows * n));
}

// ---- grids.br

KERNEL step_ey(int n, float source, const float *hz, float *ey) {
    EACH2(x, n, y, n) {
        int i = y * n + x;
        ey[i] = y == 0 ? source : ey[i] - 0.5f * (hz[i] - hz[i - n]);
    }
}

KERNEL step_ex(int n, const float *hz, float *ex) {
    EACH2(x, n, y, n) {
        int i = y * n + x;
        if (x > 0) ex[i] -= 0.5f * (hz[i] - hz[i - 1]);
    }
}

KERNEL step_hz(int n, const float *ex, const float *ey, float *hz) {
    EACH2(x, n - 1, y, n - 1) {
        int i = y * n + x;
        hz[i] -= 0.7f * (ex[i + 1] - ex[i] + ey[i + n] - ey[i]);
    }
}

static void fdtd2d(const char *name) {
    FDTD2D_SIZES;
    float *start = floats(1, 3 * n * n, -1, 1), *ex = allocate<float>(3 * n * n), *ey = ex + n * n, *hz = ey + n * n;
    BENCH(TILES, copy(ex, start, sizeof(float) * 3 * n * n),
          for (int s = 0; s < steps; s++) {
              LAUNCH(step_ey, n, n, 1, n, s % 8 - 3.5f, hz, ey);
              LAUNCH(step_ex, n, n, 1, n, hz, ex);
              LAUNCH(step_hz, n, n, 1, n, ex, ey, hz);
          }
          touch(hz))
    report(name, check(hz, n * n));
}

KERNEL generation(int n, const uchar *g, uchar *r) {
    EACH2(x, n, y, n) {
        int west = x == 0 ? n - 1 : x - 1, east = x == n - 1 ? 0 : x + 1, south = y == 0 ? n - 1 : y - 1, north = y == n - 1 ? 0 : y + 1;
        int around = g[south * n + west] + g[south * n + x] + g[south * n + east] + g[y * n + west] + g[y * n + east]
                     + g[north * n + west] + g[north * n + x] + g[north * n + east];
        r[y * n + x] = around == 3 || (around == 2 && g[y * n + x]);
    }
}

static void life(const char *name) {
    LIFE_SIZES;
    uchar *start = bytes(1, n * n, 0, 1.5), *a = allocate<uchar>(n * n), *b = allocate<uchar>(n * n);
    BENCH(TILES, copy(a, start, n * n), for (int s = 0; s < steps; s++) { LAUNCH(generation, n, n, 1, n, a, b); std::swap(a, b); } touch(a))
    report(name, checksum_bytes(download(a, n * n), n * n));
}

KERNEL sweep(int n, const float *g, const float *source, float *r) {
    EACH2(x, n, y, n) {
        int i = y * n + x;
        r[i] = (g[x > 0 ? i - 1 : i] + g[x < n - 1 ? i + 1 : i] + g[y > 0 ? i - n : i] + g[y < n - 1 ? i + n : i] + source[i]) / 4.125f;
    }
}

#ifdef __CUDACC__
KERNEL largest_gap_kernel(int count, const float *a, const float *b, float *most) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float gap = block_max(i < count ? fabsf(a[i] - b[i]) : 0);
    if (threadIdx.x == 0) atomicMax((int *)most, __float_as_int(gap));
}

static float largest_gap(int count, const float *a, const float *b, float *scratch) {
    float most;
    fill(scratch, 0, sizeof most);
    largest_gap_kernel<<<(count + 255) / 256, 256>>>(count, a, b, scratch);
    copy(&most, scratch, sizeof most);
    return most;
}
#else
static float largest_gap(int count, const float *a, const float *b, float *) {
    float most = 0;
    #pragma omp parallel for reduction(max : most)
    for (int i = 0; i < count; i++) most = max(most, fabsf(a[i] - b[i]));
    return most;
}
#endif

static void solver(const char *name) {
    SOLVER_SIZES;
    float *source = random_floats(1, n * n, -1, 2), *a = allocate<float>(n * n), *b = allocate<float>(n * n), *scratch = allocate<float>(1);
    int sweeps;
    BENCH(TILES, , fill(a, 0, sizeof(float) * n * n); sweeps = 0;
          do { LAUNCH(sweep, n, n, 1, n, a, source, b); std::swap(a, b); sweeps++; } while (largest_gap(n * n, a, b, scratch) > 1e-4f))
    printf("# sweeps %s %d\n", name, sweeps);
    report(name, check(a, n * n));
}

// ---- pointwise.br

KERNEL smooth_within_edges(int w, int h, int radius, float by_place, float by_value, const float *g, float *r) {
    EACH2(x, w, y, h) {
        float centre = g[y * w + x], s = 0, total = 0;
        for (int j = -radius; j <= radius; j++)
            for (int i = -radius; i <= radius; i++) {
                float v = g[clamped(y + j, h) * w + clamped(x + i, w)];
                float weight = expf(-by_place * (i * i + j * j) - by_value * (v - centre) * (v - centre));
                s += weight * v;
                total += weight;
            }
        r[y * w + x] = s / total;
    }
}

static void bilateral(const char *name) {
    BILATERAL_SIZES;
    float *image = random_floats(1, h * w, -1, 1), *r = allocate<float>(h * w);
    BENCH(TILES, , LAUNCH(smooth_within_edges, w, h, 1, w, h, radius, 0.05f, 4.0f, image, r); touch(r))
    report(name, check(r, h * w));
}

DEVICE float uniform(unsigned x) {
    SCRAMBLE(x);
    return ((x >> 9) + 0.5f) / 8388608.0f;
}

DEVICE float asian_payoff(int path, int steps, float drift, float shock) {
    unsigned counter = 2 * steps * path;
    float price = 100, total = 0;
    for (int s = 0; s < steps; s++) {
        float z = sqrtf(-2 * logf(uniform(counter))) * cosf(6.2831853f * (uniform(counter + 1) - 0.5f));
        counter += 2;
        price *= expf(drift + shock * z);
        total += price;
    }
    return max(total / steps - 100, 0.0f);
}

KERNEL sum_payoffs(int paths, int steps, float drift, float shock, float *total) {
#ifdef __CUDACC__
    int path = blockIdx.x * blockDim.x + threadIdx.x;
    float s = block_sum(path < paths ? asian_payoff(path, steps, drift, shock) : 0);
    if (threadIdx.x == 0) atomicAdd(total, s);
#else
    #pragma omp parallel for reduction(+ : total[:1])
    for (int path = 0; path < paths; path++) *total += asian_payoff(path, steps, drift, shock);
#endif
}

static void monte_carlo(const char *name) {
    MONTE_CARLO_SIZES;
    float *cell = allocate<float>(1), total;
    BENCH(LINES, , fill(cell, 0, sizeof total); LAUNCH(sum_payoffs, paths, 1, 1, paths, steps, 0.0003f, 0.025f, cell); copy(&total, cell, sizeof total))
    report(name, total / paths);
}

TABLE unsigned round_constants[64] = SHA_ROUND_CONSTANTS;

DEVICE unsigned rotate(unsigned x, int by) { return x >> by | x << (32 - by); }

KERNEL try_nonce(int n, unsigned target, const int *header, unsigned *found) {
    EACH1(nonce, n) {
        unsigned w[64];
        for (int i = 0; i < 11; i++) w[i] = header[i];
        w[11] = nonce; w[12] = 0x80000000u; w[13] = 0; w[14] = 0; w[15] = 384;
        for (int i = 16; i < 64; i++)
            w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] + (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
        unsigned a = 0x6a09e667u, b = 0xbb67ae85u, c = 0x3c6ef372u, d = 0xa54ff53au, e = 0x510e527fu, f = 0x9b05688cu, g = 0x1f83d9abu, h = 0x5be0cd19u;
        for (int i = 0; i < 64; i++) {
            unsigned t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + round_constants[i] + w[i];
            unsigned t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
            h = g; g = f; f = e; e = d + t1; d = c; c = b; b = a; a = t1 + t2;
        }
        if (a + 0x6a09e667u < target) {
#ifdef __CUDACC__
            atomicMin(found, nonce);
#else
            #pragma omp critical
            *found = min(*found, (unsigned)nonce);
#endif
        }
    }
}

static void sha256(const char *name) {
    SHA256_SIZES;
    int *header = upload(ints(1, 11, 0, 1 << 30), 11);
    unsigned *found = allocate<unsigned>(1), nonce;
    BENCH(LINES, , fill(found, 0xff, sizeof nonce); LAUNCH(try_nonce, n, 1, 1, n, target, header, found); copy(&nonce, found, sizeof nonce))
    report(name, nonce);
}

// ---- irregular.br

KERNEL sparse_row(int n, const int *starts, const int *columns, const float *values, const float *x, float *y) {
    EACH1(row, n) {
        float s = 0;
        for (int j = starts[row]; j < starts[row + 1]; j++) s += values[j] * x[columns[j]];
        y[row] = s;
    }
}

static void spmv(const char *name) {
    SPMV_SIZES;
    int *first = sparse_starts(n), entries = first[n], *starts = upload(first, n + 1), *columns = upload(sparse_columns(n, first), entries);
    float *values = random_floats(4, entries, -1, 1), *x = random_floats(5, n, -1, 1), *y = allocate<float>(n);
    BENCH(LINES, , LAUNCH(sparse_row, n, 1, 1, n, starts, columns, values, x, y); touch(y))
    report(name, check(y, n));
}

KERNEL spread_mass(int n, int side, const float3 *particles, float *grid) {
    EACH_ADDING(i, n, grid[:side * side]) {
        float3 p = particles[i];
        float x = p.x * (side - 1), y = p.y * (side - 1), u = x - floorf(x), v = y - floorf(y);
        int cell = (int)y * side + (int)x;
        atomicAdd(&grid[cell], p.z * (1 - u) * (1 - v));
        atomicAdd(&grid[cell + 1], p.z * u * (1 - v));
        atomicAdd(&grid[cell + side], p.z * (1 - u) * v);
        atomicAdd(&grid[cell + side + 1], p.z * u * v);
    }
}

static void deposit(const char *name) {
    DEPOSIT_SIZES;
    float3 *particles = (float3 *)random_floats(1, 3 * n, 0, 0.999);
    float *grid = allocate<float>(side * side);
    BENCH(LINES, , fill(grid, 0, sizeof(float) * side * side); LAUNCH(spread_mass, n, 1, 1, n, side, particles, grid); touch(grid))
    report(name, check(grid, side * side));
}

KERNEL pair_forces(int n, const float4 *all, const int *counts, const int *lists, float3 *forces) {
    EACH1(i, n) {
        float4 atom = all[i];
        float3 force = {0, 0, 0};
        for (int slot = 0; slot < counts[i]; slot++) {
            float4 other = all[lists[slot * n + i]];
            float3 gap = {atom.x - other.x, atom.y - other.y, atom.z - other.z};
            float square = dot(gap, gap);
            if (square < 6.25f) {
                float inverse2 = 1 / square, inverse6 = inverse2 * inverse2 * inverse2;
                force = force + inverse2 * inverse6 * (48 * inverse6 - 24) * gap;
            }
        }
        forces[i] = force;
    }
}

static void lennard_jones(const char *name) {
    LENNARD_JONES_SIZES;
    int *found = (int *)hold(sizeof(int) * n), *lists = upload(neighbour_lists(side, found), NEIGHBOURS * n), *counts = upload(found, n);
    float4 *places = upload((float4 *)atoms(side), n);
    float3 *forces = allocate<float3>(n);
    BENCH(LINES, , LAUNCH(pair_forces, n, 1, 1, n, places, counts, lists, forces); touch((float *)forces))
    report(name, check((float *)forces, 3 * n));
}

int main(int argc, char **argv) {
    set_up(argc, argv);
    PEER(overhead) PEER(transpose) PEER(gemm_abt) PEER(mvt_rows)
    PEER(conv2d) PEER(softmax)
    PEER(fdtd2d) PEER(life) PEER(solver)
    PEER(bilateral) PEER(monte_carlo) PEER(sha256)
    PEER(spmv) PEER(deposit) PEER(lennard_jones)
}
