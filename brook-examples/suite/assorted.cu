// The workloads of assorted.br as plain CUDA, or as plain loops under OpenMP.
#include "peers.h"
#include "assorted.h"

DEVICE float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
DEVICE float between(float a, float b, float t) { return a + (b - a) * t; }

KERNEL react(int w, int h, float feed, float decay, const float2 *g, float2 *r) {
    EACH2(x, w, y, h) {
        int west = max(x - 1, 0), east = min(x + 1, w - 1), south = max(y - 1, 0) * w, north = min(y + 1, h - 1) * w;
        float2 here = g[y * w + x];
        float2 sides = g[y * w + west] + g[y * w + east] + g[south + x] + g[north + x];
        float2 corners = g[south + west] + g[south + east] + g[north + west] + g[north + east];
        float2 spread = {0.2f * sides.x + 0.05f * corners.x - here.x, 0.2f * sides.y + 0.05f * corners.y - here.y};
        float reaction = here.x * here.y * here.y;
        r[y * w + x] = {here.x + 0.8f * spread.x - reaction + feed * (1 - here.x), here.y + 0.4f * spread.y + reaction - (feed + decay) * here.y};
    }
}

static void gray_scott(const char *name) {
    GRAY_SCOTT_SIZES;
    float *start = floats(1, 2 * h * w, 0, 0.6);
    float2 *a = allocate<float2>(h * w), *b = allocate<float2>(h * w);
    BENCH(TILES, copy(a, start, sizeof(float2) * h * w),
          for (int s = 0; s < steps; s++) { LAUNCH(react, w, h, 1, w, h, 0.055f, 0.062f, a, b); std::swap(a, b); } touch((float *)a))
    report(name, check((float *)a, 2 * h * w));
}

KERNEL best_shift(int w, int h, int shifts, const uchar *left, const uchar *right, uchar *r) {
    EACH2(x, w, y, h) {
        int best = 0, least = 1 << 30;
        for (int shift = 0; shift < shifts; shift++) {
            int cost = 0;
            for (int j = -2; j <= 2; j++)
                for (int i = -2; i <= 2; i++) {
                    int row = clamped(y + j, h) * w;
                    cost += abs(left[row + clamped(x + i, w)] - right[row + clamped(x + i - shift, w)]);
                }
            if (cost < least) { least = cost; best = shift; }
        }
        r[y * w + x] = best;
    }
}

static void stereo(const char *name) {
    STEREO_SIZES;
    uchar *left = upload(bytes(1, h * w, 0, 256), h * w), *right = upload(bytes(2, h * w, 0, 256), h * w), *r = allocate<uchar>(h * w);
    BENCH(TILES, , LAUNCH(best_shift, w, h, 1, w, h, shifts, left, right, r); touch(r))
    report(name, checksum_bytes(download(r, h * w), h * w));
}

// The detector is wider than the picture's diagonal, so no ray needs a clamp.
KERNEL sum_rays(int n, int views, int bins, const float2 *directions, const float *sinogram, float *r) {
    EACH2(column, n, row, n) {
        float centre = 0.5f * (n - 1), middle_bin = 0.5f * (bins - 1), x = column - centre, y = row - centre, s = 0;
        for (int view = 0; view < views; view++) {
            float place = x * directions[view].x + y * directions[view].y + middle_bin;
            int bin = (int)place;
            s += between(sinogram[view * bins + bin], sinogram[view * bins + bin + 1], place - bin);
        }
        r[row * n + column] = s / views;
    }
}

static void backproject(const char *name) {
    BACKPROJECT_SIZES;
    float2 *directions = upload((float2 *)view_directions(views), views);
    float *sinogram = random_floats(1, views * bins, 0, 1), *r = allocate<float>(n * n);
    BENCH(TILES, , LAUNCH(sum_rays, n, n, 1, n, views, bins, directions, sinogram, r); touch(r))
    report(name, check(r, n * n));
}

// A thread adds up one column of a band of rows, since a thread for each column would leave the device idle.
#define BAND 64
#ifdef __CUDACC__
#define ADD_UP_COLUMNS(totals, term) EACH2(column, columns, band, (rows + BAND - 1) / BAND) { \
    float s = 0; \
    for (int row = band * BAND; row < min(band * BAND + BAND, rows); row++) s += term; \
    atomicAdd(&totals[column], s); }
#else
#define ADD_UP_COLUMNS(totals, term) EACH_ADDING(row, rows, totals[:columns]) \
    for (int column = 0; column < columns; column++) totals[column] += term;
#endif

DEVICE float squared(float x) { return x * x; }

KERNEL column_totals(int rows, int columns, const float *x, float *totals) { ADD_UP_COLUMNS(totals, x[row * columns + column]) }

KERNEL column_squares(int rows, int columns, float share, const float *x, const float *totals, float *squares) {
    ADD_UP_COLUMNS(squares, squared(x[row * columns + column] - totals[column] * share))
}

KERNEL z_score(int rows, int columns, float share, const float *x, const float *totals, const float *squares, float *r) {
#ifdef __CUDACC__
    // There are more rows than a grid may have along its second axis.
    int column = (blockIdx.x * blockDim.x + threadIdx.x) % columns;
    EACH1(i, rows * columns) r[i] = (x[i] - totals[column] * share) * rsqrtf(squares[column] * share + 1e-5f);
#else
    EACH2(column, columns, row, rows)
        r[row * columns + column] = (x[row * columns + column] - totals[column] * share) * rsqrtf(squares[column] * share + 1e-5f);
#endif
}

static void standardise(const char *name) {
    STANDARDISE_SIZES;
    float *x = random_floats(1, rows * columns, -1, 3), *r = allocate<float>(rows * columns), share = 1.0f / rows;
    float *totals = allocate<float>(2 * columns), *squares = totals + columns;
    BENCH(LINES, , fill(totals, 0, sizeof(float) * 2 * columns);
          LAUNCH(column_totals, columns, (rows + BAND - 1) / BAND, 1, rows, columns, x, totals);
          LAUNCH(column_squares, columns, (rows + BAND - 1) / BAND, 1, rows, columns, share, x, totals, squares);
          LAUNCH(z_score, rows * columns, 1, 1, rows, columns, share, x, totals, squares, r);
          touch(r))
    report(name, check(r, rows * columns));
}

KERNEL extend_paths(int w, const int *energy, const int *above, int *r) {
    EACH1(x, w) r[x] = energy[x] + min(above[x], min(above[max(x - 1, 0)], above[min(x + 1, w - 1)]));
}

static void seams(const char *name) {
    SEAMS_SIZES;
    int *energy = upload(ints(1, h * w, 0, 1000), h * w), *a = allocate<int>(w), *b = allocate<int>(w);
    BENCH(LINES, , fill(a, 0, sizeof(int) * w);
          for (int row = 0; row < h; row++) { LAUNCH(extend_paths, w, 1, 1, w, energy + row * w, a, b); std::swap(a, b); } touch(a))
    report(name, checksum_ints(download(a, w), w));
}

KERNEL interpolate(int n, int knots, const float *places, const float *values, const float *xs, float *r) {
    EACH1(i, n) {
        float x = xs[i];
        int low = 0, high = knots - 1;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (places[middle] > x) high = middle;
            else low = middle;
        }
        r[i] = between(values[low], values[high], (x - places[low]) / (places[high] - places[low]));
    }
}

static void lookup(const char *name) {
    LOOKUP_SIZES;
    float *places = upload(knot_places(knots), knots), *values = random_floats(1, knots, -1, 1);
    float *x = random_floats(2, n, 0, knots - 1), *r = allocate<float>(n);
    BENCH(LINES, , LAUNCH(interpolate, n, 1, 1, n, knots, places, values, x, r); touch(r))
    report(name, check(r, n));
}

int main(int argc, char **argv) {
    set_up(argc, argv);
    PEER(gray_scott) PEER(stereo) PEER(backproject)
    PEER(standardise) PEER(seams) PEER(lookup)
}
