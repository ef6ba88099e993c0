// The plain CUDA kernels that the Brook kernels replace: the same loops, a thread for each element.

#define KERNEL extern "C" __global__ void
#define POSITION(n)                                \
    int x = blockIdx.x * blockDim.x + threadIdx.x; \
    int y = blockIdx.y * blockDim.y + threadIdx.y; \
    if (x >= n || y >= n) return

__device__ float clamped(const float *__restrict__ g, int n, int x, int y) {
    return g[min(max(y, 0), n - 1) * n + min(max(x, 0), n - 1)];
}

KERNEL saxpy(int n, float a, const float *__restrict__ u, const float *__restrict__ v, float *r) {
    POSITION(n);
    r[x] = a * u[x] + v[x];
}

KERNEL mandelbrot(int n, float scale, float *r) {
    POSITION(n);
    float cx = x * scale - 2.0f, cy = y * scale - 1.5f, zx = 0.0f, zy = 0.0f, steps = 0.0f;
    while (steps < 256.0f && zx * zx + zy * zy < 4.0f) {
        float next = zx * zx - zy * zy + cx;
        zy = 2.0f * zx * zy + cy;
        zx = next;
        steps += 1.0f;
    }
    r[y * n + x] = steps;
}

KERNEL edge(int n, const float *__restrict__ g, float *r) {
    POSITION(n);
    float around = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) around += clamped(g, n, x + dx, y + dy);
    r[y * n + x] = 9.0f * g[y * n + x] - around;
}

KERNEL blur(int n, const float *__restrict__ g, float *r) {
    POSITION(n);
    const float weight[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    float s = 0.0f;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) s += weight[dy + 2] * weight[dx + 2] * clamped(g, n, x + dx, y + dy);
    r[y * n + x] = s;
}

KERNEL sgemm(int n, const float *__restrict__ a, const float *__restrict__ b, float *c) {
    POSITION(n);
    float s = 0.0f;
    for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];
    c[y * n + x] = s;
}

KERNEL min_plus(int n, const float *__restrict__ a, const float *__restrict__ b, float *c) {
    POSITION(n);
    float best = 1e30f;
    for (int k = 0; k < n; k++) best = fminf(best, a[y * n + k] + b[k * n + x]);
    c[y * n + x] = best;
}

KERNEL nbody(int n, const float4 *__restrict__ bodies, float3 *pull) {
    POSITION(n);
    float4 me = bodies[x];
    float3 f = {0.0f, 0.0f, 0.0f};
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = {other.x - me.x, other.y - me.y, other.z - me.z};
        float inv = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
        float strength = other.w * inv * inv * inv;
        f = {f.x + d.x * strength, f.y + d.y * strength, f.z + d.z * strength};
    }
    pull[x] = f;
}
