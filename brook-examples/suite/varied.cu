// The workloads of varied.br as plain CUDA, or as plain loops under OpenMP.
#include "peers.h"
#include "varied.h"

KERNEL product_atb(int m, int n, int depth, const float *a, const float *b, float *c) {
    EACH2(x, n, y, m) {
        float s = 0;
        for (int k = 0; k < depth; k++) s += a[k * m + y] * b[k * n + x];
        c[y * n + x] = s;
    }
}

static void gemm_atb(const char *name) {
    GEMM_ATB_SIZES;
    float *a = random_floats(1, m * depth, -1, 1), *b = random_floats(2, n * depth, -1, 1), *c = allocate<float>(m * n);
    BENCH(TILES, , LAUNCH(product_atb, n, m, 1, m, n, depth, a, b, c); touch(c))
    report(name, check(c, m * n));
}

KERNEL products(int batch, int n, const float *a, const float *b, float *c) {
    EACH3(x, n, y, n, z, batch) {
        float s = 0;
        for (int k = 0; k < n; k++) s += a[(z * n + y) * n + k] * b[(z * n + k) * n + x];
        c[(z * n + y) * n + x] = s;
    }
}

static void batched(const char *name) {
    BATCHED_SIZES;
    float *a = random_floats(1, batch * n * n, -1, 1), *b = random_floats(2, batch * n * n, -1, 1), *c = allocate<float>(batch * n * n);
    BENCH(TILES, , LAUNCH(products, n, n, batch, batch, n, a, b, c); touch(c))
    report(name, check(c, batch * n * n));
}

KERNEL conduct(int n, float rate, const float *g, float *r) {
    EACH3(x, n, y, n, z, n) {
        int i = (z * n + y) * n + x;
        float around = g[i - (x > 0)] + g[i + (x < n - 1)] + g[i - (y > 0) * n] + g[i + (y < n - 1) * n] + g[i - (z > 0) * n * n] + g[i + (z < n - 1) * n * n];
        r[i] = g[i] + rate * (around - 6 * g[i]);
    }
}

static void heat3d(const char *name) {
    HEAT3D_SIZES;
    float *start = floats(1, n * n * n, -1, 1), *a = allocate<float>(n * n * n), *b = allocate<float>(n * n * n);
    BENCH(TILES, copy(a, start, sizeof(float) * n * n * n),
          for (int s = 0; s < steps; s++) { LAUNCH(conduct, n, n, n, n, 0.1f, a, b); std::swap(a, b); } touch(a))
    report(name, check(a, n * n * n));
}

KERNEL relax(int n, const double *g, double *r) {
    EACH2(x, n, y, n) {
        int i = y * n + x;
        r[i] = x == 0 || y == 0 || x == n - 1 || y == n - 1 ? g[i] : 0.2 * (g[i] + g[i - 1] + g[i + 1] + g[i - n] + g[i + n]);
    }
}

static void jacobi(const char *name) {
    JACOBI_SIZES;
    double *start = doubles(1, n * n, -1, 1), *a = allocate<double>(n * n), *b = allocate<double>(n * n);
    BENCH(TILES, copy(a, start, sizeof(double) * n * n), for (int s = 0; s < steps; s++) { LAUNCH(relax, n, n, 1, n, a, b); std::swap(a, b); } touch(a))
    report(name, checksum_doubles(download(a, n * n), n * n));
}

DEVICE float relaxed(float f, float weight, float density, float along, float speed2) {
    return f + 1.2f * (weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * speed2) - f);
}

KERNEL stream_and_collide(int w, int h, const float *__restrict__ g, float *__restrict__ r) {
    EACH2(x, w, y, h) {
        int west = x == 0 ? w - 1 : x - 1, east = x == w - 1 ? 0 : x + 1, n = w * h;
        int row = y * w, south = (y == 0 ? h - 1 : y - 1) * w, north = (y == h - 1 ? 0 : y + 1) * w, i = row + x;
        float f0 = g[i], f1 = g[n + row + west], f2 = g[2 * n + south + x], f3 = g[3 * n + row + east], f4 = g[4 * n + north + x];
        float f5 = g[5 * n + south + west], f6 = g[6 * n + south + east], f7 = g[7 * n + north + east], f8 = g[8 * n + north + west];
        float density = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8;
        float u = (f1 + f5 + f8 - f3 - f6 - f7) / density, v = (f2 + f5 + f6 - f4 - f7 - f8) / density, speed2 = u * u + v * v;
        r[i] = relaxed(f0, 4.0f / 9, density, 0, speed2);
        r[n + i] = relaxed(f1, 1.0f / 9, density, u, speed2);
        r[2 * n + i] = relaxed(f2, 1.0f / 9, density, v, speed2);
        r[3 * n + i] = relaxed(f3, 1.0f / 9, density, -u, speed2);
        r[4 * n + i] = relaxed(f4, 1.0f / 9, density, -v, speed2);
        r[5 * n + i] = relaxed(f5, 1.0f / 36, density, u + v, speed2);
        r[6 * n + i] = relaxed(f6, 1.0f / 36, density, v - u, speed2);
        r[7 * n + i] = relaxed(f7, 1.0f / 36, density, -u - v, speed2);
        r[8 * n + i] = relaxed(f8, 1.0f / 36, density, u - v, speed2);
    }
}

static void lattice(const char *name) {
    LATTICE_SIZES;
    float *start = floats(1, 9 * h * w, 0.1, 0.12), *a = allocate<float>(9 * h * w), *b = allocate<float>(9 * h * w);
    BENCH(TILES, copy(a, start, sizeof(float) * 9 * h * w),
          for (int s = 0; s < steps; s++) { LAUNCH(stream_and_collide, w, h, 1, w, h, a, b); std::swap(a, b); } touch(a))
    report(name, check(a + 5 * h * w, h * w));
}

KERNEL blur_rows(int w, int h, int radius, const float *weights, const float *g, float *r) {
    EACH2(x, w, y, h) {
        float s = 0;
        for (int i = -radius; i <= radius; i++) s += weights[i + radius] * g[y * w + clamped(x + i, w)];
        r[y * w + x] = s;
    }
}

KERNEL blur_columns(int w, int h, int radius, const float *weights, const float *g, float *r) {
    EACH2(x, w, y, h) {
        float s = 0;
        for (int i = -radius; i <= radius; i++) s += weights[i + radius] * g[clamped(y + i, h) * w + x];
        r[y * w + x] = s;
    }
}

static void gaussian(const char *name) {
    GAUSSIAN_SIZES;
    float *weights = random_floats(2, 2 * radius + 1, 0, 0.2), *image = random_floats(1, h * w, -1, 1);
    float *between = allocate<float>(h * w), *r = allocate<float>(h * w);
    BENCH(TILES, , LAUNCH(blur_rows, w, h, 1, w, h, radius, weights, image, between);
          LAUNCH(blur_columns, w, h, 1, w, h, radius, weights, between, r); touch(r))
    report(name, check(r, h * w));
}

KERNEL box(int w, int h, int across, int down, const uchar4 *g, uchar4 *r) {
    EACH2(x, w, y, h) {
        int red = 2, green = 2, blue = 2, alpha = 2;
        for (int i = -2; i <= 2; i++) {
            uchar4 p = g[clamped(y + i * down, h) * w + clamped(x + i * across, w)];
            red += p.x, green += p.y, blue += p.z, alpha += p.w;
        }
        r[y * w + x] = {(uchar)(red / 5), (uchar)(green / 5), (uchar)(blue / 5), (uchar)(alpha / 5)};
    }
}

static void box_bytes(const char *name) {
    BOX_BYTES_SIZES;
    uchar4 *image = upload((uchar4 *)bytes(1, 4 * h * w, 0, 256), h * w), *between = allocate<uchar4>(h * w), *r = allocate<uchar4>(h * w);
    BENCH(TILES, , LAUNCH(box, w, h, 1, w, h, 1, 0, image, between); LAUNCH(box, w, h, 1, w, h, 0, 1, between, r); touch((uchar *)r))
    report(name, checksum_bytes((uchar *)download(r, h * w), 4 * h * w));
}

KERNEL normalise_rows(int rows, int n, const float *x, const float *gain, const float *bias, float *r) {
    EACH_ROW(row, rows) {
        float mean = 0, squares = 0;
        ALONG_ROW(i, n) mean += x[row * n + i];
        mean = block_sum(mean) / n;
        ALONG_ROW(i, n) squares += (x[row * n + i] - mean) * (x[row * n + i] - mean);
        float scale = rsqrtf(block_sum(squares) / n + 1e-5f);
        ALONG_ROW(i, n) r[row * n + i] = (x[row * n + i] - mean) * scale * gain[i] + bias[i];
    }
}

static void layer_norm(const char *name) {
    LAYER_NORM_SIZES;
    float *x = random_floats(1, rows * n, -1, 3), *gain = random_floats(2, n, 0.5, 1.5), *bias = random_floats(3, n, -1, 1), *r = allocate<float>(rows * n);
    BENCH(LINES, , LAUNCH_ROWS(normalise_rows, rows, rows, n, x, gain, bias, r); touch(r))
    report(name, check(r, rows * n));
}

// No length is negative, so a step changes neither its own row nor its own column, and can work in place.
KERNEL by_way_of(int n, int k, int *d) { EACH2(x, n, y, n) d[y * n + x] = min(d[y * n + x], d[y * n + k] + d[k * n + x]); }

static void all_pairs(const char *name) {
    ALL_PAIRS_SIZES;
    int *start = ints(1, n * n, 1, 100000), *d = allocate<int>(n * n);
    BENCH(TILES, copy(d, start, sizeof(int) * n * n), for (int k = 0; k < n; k++) LAUNCH(by_way_of, n, n, 1, n, k, d); touch(d))
    report(name, checksum_ints(download(d, n * n), n * n));
}

DEVICE float scene(float3 p) {
    float3 cell = {p.x - 4 * floorf(p.x / 4) - 2, p.y, p.z - 4 * floorf(p.z / 4) - 2};
    return min(sqrtf(dot(cell, cell)) - 1, p.y + 1);
}

KERNEL trace(int w, int h, float *shade) {
    EACH2(x, w, y, h) {
        float3 ray = normalize({x - 0.5f * w, y - 0.9f * h, (float)h}), eye = {0, 3, 0};
        float travelled = 0;
        for (int turn = 0; turn < 96; turn++) {
            float gap = scene(eye + travelled * ray);
            travelled += gap;
            if (gap < 1e-4f || travelled > 40) break;
        }
        shade[y * w + x] = expf(-0.3f * travelled);
    }
}

static void march(const char *name) {
    MARCH_SIZES;
    float *r = allocate<float>(h * w);
    BENCH(TILES, , LAUNCH(trace, w, h, 1, w, h, r); touch(r))
    report(name, check(r, h * w));
}

DEVICE float normal_below(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float tail = 0.39894228f * expf(-0.5f * d * d) * k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    return d > 0 ? 1 - tail : tail;
}

KERNEL black_scholes(int n, float rate, float volatility, const float *price, const float *strike, const float *years, float *call, float *put) {
    EACH1(i, n) {
        float spread = volatility * sqrtf(years[i]), discounted = strike[i] * expf(-rate * years[i]), now = price[i];
        float d = (logf(now / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
        float value = now * normal_below(d) - discounted * normal_below(d - spread);
        call[i] = value;
        put[i] = value - now + discounted;
    }
}

static void options(const char *name) {
    OPTIONS_SIZES;
    float *price = random_floats(1, n, 5, 30), *strike = random_floats(2, n, 1, 100), *years = random_floats(3, n, 0.25, 10);
    float *call = allocate<float>(n), *put = allocate<float>(n);
    BENCH(LINES, , LAUNCH(black_scholes, n, 1, 1, n, 0.02f, 0.3f, price, strike, years, call, put); touch(call))
    report(name, check(call, n) + check(put, n));
}

KERNEL nearest_centre(int n, int k, int dimensions, const float *points, const float *centres, int *nearest, float *least) {
    EACH1(i, n) {
        float best = 1e30f;
        int found = 0;
        for (int c = 0; c < k; c++) {
            float square = 0;
            for (int j = 0; j < dimensions; j++) {
                float gap = points[i * dimensions + j] - centres[c * dimensions + j];
                square += gap * gap;
            }
            if (square < best) { best = square; found = c; }
        }
        nearest[i] = found;
        least[i] = best;
    }
}

static void clusters(const char *name) {
    CLUSTERS_SIZES;
    float *points = random_floats(1, n * dimensions, 0, 1), *centres = random_floats(2, k * dimensions, 0, 1), *least = allocate<float>(n);
    int *nearest = allocate<int>(n);
    BENCH(LINES, , LAUNCH(nearest_centre, n, 1, 1, n, k, dimensions, points, centres, nearest, least); touch(nearest))
    report(name, check(least, n));
}

struct Box { float3 low, high; };

DEVICE Box joined(Box a, Box b) {
    return {{min(a.low.x, b.low.x), min(a.low.y, b.low.y), min(a.low.z, b.low.z)},
            {max(a.high.x, b.high.x), max(a.high.y, b.high.y), max(a.high.z, b.high.z)}};
}

// Each block, or each core, encloses a stretch of the points, and one more pass joins the stretches.
#define STRETCHES 1024
#ifdef __CUDACC__
DEVICE Box block_box(Box b) { return block_reduce(b, [](Box a, Box b) { return joined(a, b); }); }
#else
DEVICE Box block_box(Box b) { return b; }
#endif

KERNEL enclose_points(int n, const float3 *points, Box *boxes) {
    EACH_ROW(stretch, STRETCHES) {
        int length = (n + STRETCHES - 1) / STRETCHES, first = stretch * length, count = min(length, n - first);
        Box all = {points[0], points[0]};
        ALONG_ROW(i, count) all = joined(all, {points[first + i], points[first + i]});
        boxes[stretch] = block_box(all);
    }
}

KERNEL enclose_boxes(const Box *boxes, Box *result) {
    Box all = boxes[0];
    ALONG_ROW(i, STRETCHES) all = joined(all, boxes[i]);
    *result = block_box(all);
}

static void bounds(const char *name) {
    BOUNDS_SIZES;
    float3 *points = (float3 *)random_floats(1, 3 * n, -1, 2);
    Box *boxes = allocate<Box>(STRETCHES), *result = allocate<Box>(1), all;
    BENCH(LINES, , LAUNCH_ROWS(enclose_points, STRETCHES, n, points, boxes); LAUNCH_ROWS(enclose_boxes, 1, boxes, result); copy(&all, result, sizeof all))
    report(name, all.high.x - all.low.x + all.high.y - all.low.y + all.high.z - all.low.z);
}

int main(int argc, char **argv) {
    set_up(argc, argv);
    PEER(gemm_atb) PEER(batched) PEER(heat3d) PEER(jacobi) PEER(lattice) PEER(gaussian) PEER(box_bytes)
    PEER(layer_norm) PEER(all_pairs) PEER(march) PEER(options) PEER(clusters) PEER(bounds)
}
