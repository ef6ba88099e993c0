// The peers' side of the harness. Under nvcc, a kernel has a thread for each element, in the fastest of several block shapes.
// Compiled as C++ with -fopenmp, the same bodies become plain loops whose outer axes are shared among the cores.
#include "suite.h"
#include <utility>
#include <vector>

typedef unsigned char uchar;

#ifdef __CUDACC__

#define KERNEL __global__ void
#define DEVICE __device__ inline
#define TABLE __constant__
#define EACH1(i, n) int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < (n))
#define EACH2(i, w, j, h) int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y; if (i < (w) && j < (h))
#define EACH3(i, w, j, h, k, d) int k = blockIdx.z; EACH2(i, w, j, h)
#define LAUNCH(kernel, w, h, d, ...) kernel<<<dim3(((w) + block.x - 1) / block.x, ((h) + block.y - 1) / block.y, d), block>>>(__VA_ARGS__)
#define LAUNCH_ROWS(kernel, rows, ...) kernel<<<rows, block>>>(__VA_ARGS__)

static dim3 block;
static const std::vector<dim3> LINES = {32, 64, 128, 256, 512, 1024};
static const std::vector<dim3> TILES = {{256, 1}, {128, 2}, {64, 4}, {32, 4}, {32, 8}, {32, 16}, {16, 16}, {8, 8}, {8, 32}, {4, 32}};
static std::vector<void *> allocations;

static void must(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    exit(1);
}

static void wait_for_device() { must(cudaGetLastError()); must(cudaDeviceSynchronize()); }
static void copy(void *to, const void *from, size_t bytes) { must(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); }
static void fill(void *to, int byte, size_t bytes) { must(cudaMemsetAsync(to, byte, bytes)); }
static void free_all() { for (void *p : std::exchange(allocations, {})) must(cudaFree(p)); }

template <class T> static T *allocate(size_t count) {
    must(cudaMalloc(&allocations.emplace_back(), sizeof(T) * count));
    return (T *)allocations.back();
}

template <class T> __global__ void touch_kernel(const T *g, float *sink) { sink[0] = g[0]; }
static float *sink;
template <class T> static void touch(const T *g) { touch_kernel<<<1, 1>>>(g, sink); }

#define BENCH(shapes, reset, ...) { \
    auto run = [&] { __VA_ARGS__; }; \
    double best_time = 1e30; \
    dim3 best_shape; \
    reset; \
    for (dim3 shape : shapes) { \
        block = shape; \
        MEASURE(milliseconds, 2, 3, run()) \
        if (milliseconds < best_time) best_time = milliseconds, best_shape = shape; \
    } \
    block = best_shape; \
    printf("# block %s %dx%d\n", name, block.x, block.y); \
    MEASURE(milliseconds, 3, 7, run()) \
    reset; \
    run(); }

// The textbook's tree in shared memory. Every thread of the block gets the result.
template <class T, class Combine> DEVICE T block_reduce(T value, Combine combine) {
    __shared__ T cells[1024];
    cells[threadIdx.x] = value;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) cells[threadIdx.x] = combine(cells[threadIdx.x], cells[threadIdx.x + half]);
        __syncthreads();
    }
    value = cells[0];
    __syncthreads();
    return value;
}
DEVICE float block_sum(float v) { return block_reduce(v, [](float a, float b) { return a + b; }); }
DEVICE float block_max(float v) { return block_reduce(v, [](float a, float b) { return fmaxf(a, b); }); }

#define EACH_ROW(row, rows) size_t row = blockIdx.x;
#define ALONG_ROW(i, n) for (int i = threadIdx.x; i < (n); i += blockDim.x)

#else

#include <algorithm>
using std::max, std::min;
struct float2 { float x, y; };
struct float3 { float x, y, z; };
struct float4 { float x, y, z, w; };
struct uchar4 { uchar x, y, z, w; };

#define KERNEL static void
#define DEVICE static inline
#define TABLE static const
#define EACH1(x, w) _Pragma("omp parallel for") for (int x = 0; x < (w); x++)
#define EACH2(x, w, y, h) _Pragma("omp parallel for") for (int y = 0; y < (h); y++) for (int x = 0; x < (w); x++)
#define EACH3(x, w, y, h, z, d) _Pragma("omp parallel for collapse(2)") for (int z = 0; z < (d); z++) for (int y = 0; y < (h); y++) for (int x = 0; x < (w); x++)
#define EACH_ROW(row, rows) _Pragma("omp parallel for") for (size_t row = 0; row < (size_t)(rows); row++)
#define ALONG_ROW(i, n) for (int i = 0; i < (n); i++)
#define LAUNCH(kernel, w, h, d, ...) kernel(__VA_ARGS__)
#define LAUNCH_ROWS(kernel, rows, ...) kernel(__VA_ARGS__)
#define BENCH(shapes, reset, ...) { auto run = [&] { __VA_ARGS__; }; reset; run(); MEASURE(milliseconds, 3, 7, run()) reset; run(); }

static void wait_for_device() {}
static void copy(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }
static void fill(void *to, int byte, size_t bytes) { memset(to, byte, bytes); }
static void free_all() {}
template <class T> static T *allocate(size_t count) { return (T *)hold(sizeof(T) * count); }
template <class T> static void touch(const T *g) { asm volatile("" : : "r"(g) : "memory"); }
DEVICE float block_sum(float v) { return v; }
DEVICE float block_max(float v) { return v; }
DEVICE float rsqrtf(float x) { return 1 / sqrtf(x); }

#endif

template <class T> static T *upload(const T *from, size_t count) {
    T *to = allocate<T>(count);
    copy(to, from, sizeof(T) * count);
    return to;
}

template <class T> static T *download(const T *from, size_t count) {
    T *to = (T *)hold(sizeof(T) * count);
    copy(to, from, sizeof(T) * count);
    return to;
}

static float *random_floats(unsigned seed, int count, double low, double high) { return upload(floats(seed, count, low, high), count); }
static double check(const float *v, int count) { return checksum_floats(download(v, count), count); }

DEVICE int clamped(int i, int n) { return min(max(i, 0), n - 1); }
DEVICE float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
DEVICE float3 operator*(float s, float3 a) { return {s * a.x, s * a.y, s * a.z}; }
DEVICE float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
DEVICE float3 normalize(float3 a) { return rsqrtf(dot(a, a)) * a; }

#ifdef __CUDACC__
#define EACH_ADDING(i, n, ...) EACH1(i, n)
#else
// Each core adds into its own copy of the listed arrays.
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define EACH_ADDING(i, n, ...) PRAGMA(omp parallel for reduction(+ : __VA_ARGS__)) for (int i = 0; i < (n); i++)
template <class T> DEVICE void atomicAdd(T *to, T value) { *to += value; }
#endif

static void set_up(int argc, char **argv) {
    read_arguments(argc, argv);
#ifdef __CUDACC__
    must(cudaMalloc(&sink, sizeof *sink));
#endif
}

#define PEER(workload) RUN(workload) free_all();
