// The workloads of held_out.br as plain CUDA, or as plain loops under OpenMP.
#include "peers.h"
#include "held_out.h"

KERNEL propagate(int w, int h, const float *g, const float *speed, float *other) {
    EACH2(x, w, y, h) {
        int i = y * w + x;
        const float *row = g + y * w, *column = g + x;
        float near = row[max(x - 1, 0)] + row[min(x + 1, w - 1)] + column[max(y - 1, 0) * w] + column[min(y + 1, h - 1) * w];
        float far = row[max(x - 2, 0)] + row[min(x + 2, w - 1)] + column[max(y - 2, 0) * w] + column[min(y + 2, h - 1) * w];
        other[i] = 2 * g[i] - other[i] + speed[i] * (near * (4.0f / 3) - far * (1.0f / 12) - 5 * g[i]);
    }
}

static void seismic(const char *name) {
    SEISMIC_SIZES;
    float *start = floats(1, h * w, -1, 1), *a = allocate<float>(h * w), *b = allocate<float>(h * w);
    float *speed = random_floats(2, h * w, 0.05, 0.25);
    BENCH(TILES, copy(a, start, sizeof(float) * h * w); copy(b, start, sizeof(float) * h * w),
          for (int s = 0; s < steps; s++) { LAUNCH(propagate, w, h, 1, w, h, a, speed, b); std::swap(a, b); } touch(a))
    report(name, check(a, h * w));
}

KERNEL middle_of_nine(int w, int h, const uchar *g, uchar *r) {
    EACH2(x, w, y, h) {
        int v[9];
        for (int i = 0; i < 9; i++) v[i] = g[clamped(y + i / 3 - 1, h) * w + clamped(x + i % 3 - 1, w)];
        for (int i = 0; i < 5; i++)
            for (int j = i + 1; j < 9; j++) {
                int low = min(v[i], v[j]);
                v[j] = max(v[i], v[j]);
                v[i] = low;
            }
        r[y * w + x] = v[4];
    }
}

static void median(const char *name) {
    MEDIAN_SIZES;
    uchar *image = upload(bytes(1, h * w, 0, 256), h * w), *r = allocate<uchar>(h * w);
    BENCH(TILES, , LAUNCH(middle_of_nine, w, h, 1, w, h, image, r); touch(r))
    report(name, checksum_bytes(download(r, h * w), h * w));
}

DEVICE float4 between(float4 a, float4 b, float t) {
    return {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t};
}

KERNEL turn(int w, int h, float cosine, float sine, const float4 *g, float4 *r) {
    EACH2(column, w, row, h) {
        float dx = column - w / 2, dy = row - h / 2;
        float u = w / 2 + cosine * dx - sine * dy, v = h / 2 + sine * dx + cosine * dy;
        int x = (int)floorf(u), y = (int)floorf(v), west = clamped(x, w), east = clamped(x + 1, w);
        const float4 *below = g + clamped(y, h) * w, *above = g + clamped(y + 1, h) * w;
        r[row * w + column] = between(between(below[west], below[east], u - x), between(above[west], above[east], u - x), v - y);
    }
}

static void rotate(const char *name) {
    ROTATE_SIZES;
    float4 *image = (float4 *)random_floats(1, 4 * h * w, 0, 1), *r = allocate<float4>(h * w);
    BENCH(TILES, , LAUNCH(turn, w, h, 1, w, h, 0.9375f, 0.34375f, image, r); touch((float *)r))
    report(name, check((float *)r, 4 * h * w));
}

KERNEL four_nearest(int queries, int count, const float3 *points, const float3 *asked, float *r) {
    EACH1(q, queries) {
        float3 query = asked[q];
        float best[4] = {1e30f, 1e30f, 1e30f, 1e30f};
        for (int i = 0; i < count; i++) {
            float3 gap = points[i] + -1.0f * query;
            float square = dot(gap, gap);
            if (square >= best[3]) continue;
            int place = 3;
            for (; place > 0 && best[place - 1] > square; place--) best[place] = best[place - 1];
            best[place] = square;
        }
        r[q] = (sqrtf(best[0]) + sqrtf(best[1]) + sqrtf(best[2]) + sqrtf(best[3])) / 4;
    }
}

static void nearest(const char *name) {
    NEAREST_SIZES;
    float3 *cloud = (float3 *)random_floats(1, 3 * points, -1, 1), *asked = (float3 *)random_floats(2, 3 * queries, -1, 1);
    float *r = allocate<float>(queries);
    BENCH(LINES, , LAUNCH(four_nearest, queries, 1, 1, queries, points, cloud, asked, r); touch(r))
    report(name, check(r, queries));
}

KERNEL convolve(int n, int taps, const float *weights, const float *signal, float *r) {
    EACH1(i, n) {
        float s = 0;
        for (int k = 0; k < taps; k++) s += weights[k] * signal[max(i - k, 0)];
        r[i] = s;
    }
}

static void fir(const char *name) {
    FIR_SIZES;
    float *weights = random_floats(1, taps, -1, 1), *signal = random_floats(2, n, -1, 1), *r = allocate<float>(n);
    BENCH(LINES, , LAUNCH(convolve, n, 1, 1, n, taps, weights, signal, r); touch(r))
    report(name, check(r, n));
}

KERNEL cosines(int rows, int n, const float *a, const float *b, float *r) {
    EACH_ROW(row, rows) {
        float ab = 0, aa = 0, bb = 0;
        ALONG_ROW(i, n) {
            float x = a[row * n + i], y = b[row * n + i];
            ab += x * y, aa += x * x, bb += y * y;
        }
        r[row] = block_sum(ab) * rsqrtf(block_sum(aa) * block_sum(bb));
    }
}

static void cosine(const char *name) {
    COSINE_SIZES;
    float *a = random_floats(1, rows * n, -1, 2), *b = random_floats(2, rows * n, -1, 2), *r = allocate<float>(rows);
    BENCH(LINES, , LAUNCH_ROWS(cosines, rows, rows, n, a, b, r); touch(r))
    report(name, check(r, rows));
}

int main(int argc, char **argv) {
    set_up(argc, argv);
    PEER(seismic) PEER(median) PEER(rotate)
    PEER(nearest) PEER(fir) PEER(cosine)
}
