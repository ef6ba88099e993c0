// The peers of additions.br. The decomposition is that of <brook/linalg.h>, step for step.
#include "peers.h"
#include "additions.h"

#define THREE(i) for (int i = 0; i < 3; i++)
#ifdef __CUDACC__
// A larger block has too few registers for a decomposition.
static const std::vector<dim3> SHORT_LINES = {32, 64, 128, 256};
#define ADD(to, value) atomicAdd(&(to), value)
#else
#define ADD(to, value) _Pragma("omp atomic") to += value
DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
#endif

struct Matrix { float at[3][3]; };
struct Particle { float position[3], velocity[3]; Matrix affine, deformation; };
struct alignas(16) Node { float at[4]; };

DEVICE Matrix identity() { return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; }
DEVICE Matrix transposed(Matrix m) { Matrix r; THREE(i) THREE(j) r.at[i][j] = m.at[j][i]; return r; }
DEVICE float dot(const float *a, const float *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
DEVICE Matrix times_transposed(Matrix a, Matrix b) { Matrix r; THREE(i) THREE(j) r.at[i][j] = dot(a.at[i], b.at[j]); return r; }
DEVICE float2 unit_vector(float x, float y) { float by = rsqrtf(x * x + y * y); return {x * by, y * by}; }

DEVICE float determinant(Matrix m) {
    float sum = 0;
    THREE(j) sum += m.at[0][j] * (m.at[1][(j + 1) % 3] * m.at[2][(j + 2) % 3] - m.at[1][(j + 2) % 3] * m.at[2][(j + 1) % 3]);
    return sum;
}

DEVICE void turn(Matrix &m, int p, int q, float2 by) {
    THREE(j) {
        float first = m.at[p][j], second = m.at[q][j];
        m.at[p][j] = by.x * first + by.y * second, m.at[q][j] = by.x * second - by.y * first;
    }
}

#define EACH_PAIR(...) THREE(pair) { int p = pair / 2, q = pair ? 2 : 1; __VA_ARGS__ }

DEVICE Matrix rotation_of(Matrix a) {
    float most = 1e-37f;
    THREE(i) THREE(j) most = fmaxf(most, fabsf(a.at[i][j]));
    Matrix b, u = identity(), v = identity();
    THREE(i) THREE(j) b.at[i][j] = a.at[j][i] / most;
    for (int sweep = 0; sweep < 4; sweep++)
        EACH_PAIR(
            float pq = dot(b.at[p], b.at[q]), gap = dot(b.at[p], b.at[p]) - dot(b.at[q], b.at[q]);
            float sum = fabsf(gap) + sqrtf(gap * gap + 4 * pq * pq);
            float2 by = unit_vector(1, sum > 1e-18f ? 2 * (gap < 0 ? -pq : pq) / sum : 0);
            turn(b, p, q, by), turn(v, p, q, by);)
    EACH_PAIR(
        float2 by = dot(b.at[p], b.at[p]) < dot(b.at[q], b.at[q]) ? float2{0, 1} : float2{1, 0};
        turn(b, p, q, by), turn(v, p, q, by);)
    b = transposed(b);
    EACH_PAIR(
        float x = b.at[p][p], y = b.at[q][p];
        float2 by = x * x + y * y > 1e-36f ? unit_vector(x, y) : float2{1, 0};
        turn(b, p, q, by), turn(u, p, q, by);)
    return times_transposed(transposed(u), transposed(v));
}

struct Stencil { int first[3]; float past[3]; Matrix weights; };

DEVICE Stencil stencil_at(const float *position, float cells) {
    Stencil s;
    THREE(j) {
        s.first[j] = position[j] * cells - 0.5f;
        float past = s.past[j] = position[j] * cells - s.first[j];
        s.weights.at[0][j] = 0.5f * (1.5f - past) * (1.5f - past);
        s.weights.at[1][j] = 0.75f - (past - 1) * (past - 1);
        s.weights.at[2][j] = 0.5f * (past - 0.5f) * (past - 0.5f);
    }
    return s;
}

#define EACH_NODE(s, ...) THREE(z) THREE(y) THREE(x) { \
    int node = ((s.first[2] + z) * cells + s.first[1] + y) * cells + s.first[0] + x; \
    float weight = s.weights.at[x][0] * s.weights.at[y][1] * s.weights.at[z][2], away[3] = {x - s.past[0], y - s.past[1], z - s.past[2]}; \
    __VA_ARGS__ }

KERNEL to_grid(int n, int cells, float dt, const Particle *particles, Node *grid) {
    EACH1(nth, n) {
        Particle p = particles[nth];
        Matrix strain = rotation_of(p.deformation), affine;
        THREE(i) THREE(j) strain.at[i][j] = p.deformation.at[i][j] - strain.at[i][j];
        Matrix shear = times_transposed(strain, p.deformation);
        float volume = determinant(p.deformation);
        THREE(i) THREE(j) affine.at[i][j] = p.affine.at[i][j] / cells - 4 * dt * cells * (24 * shear.at[i][j] + (i == j ? 12 * volume * (volume - 1) : 0));
        Stencil s = stencil_at(p.position, cells);
        EACH_NODE(s, THREE(i) { ADD(grid[node].at[i], weight * (p.velocity[i] + dot(affine.at[i], away))); } ADD(grid[node].at[3], weight);)
    }
}

KERNEL on_grid(int cells, float dt, Node *grid, float *velocity) {
    EACH1(nth, cells * cells * cells) {
        Node node = grid[nth];
        int at[3] = {nth % cells, nth / cells % cells, nth / cells / cells};
        THREE(i) {
            float v = node.at[3] > 0 ? node.at[i] / node.at[3] - (i == 1 ? 9.8f * dt : 0) : 0;
            velocity[3 * nth + i] = (at[i] < 3 && v < 0) || (at[i] >= cells - 3 && v > 0) ? 0 : v;
        }
        grid[nth] = {};
    }
}

KERNEL to_particles(int n, int cells, float dt, const float *velocity, Particle *particles) {
    EACH1(nth, n) {
        Particle p = particles[nth];
        Stencil s = stencil_at(p.position, cells);
        p.affine = {};
        THREE(i) p.velocity[i] = 0;
        EACH_NODE(s, THREE(i) {
            float share = weight * velocity[3 * node + i];
            p.velocity[i] += share;
            THREE(j) p.affine.at[i][j] += share * (4 * cells * away[j]);
        })
        Matrix change = times_transposed(p.affine, transposed(p.deformation));
        THREE(i) p.position[i] += dt * p.velocity[i];
        THREE(i) THREE(j) p.deformation.at[i][j] += dt * change.at[i][j];
        particles[nth] = p;
    }
}

static void material_points_step(const char *name) {
    MATERIAL_SIZES;
    int nodes = cells * cells * cells;
    Particle *start = (Particle *)material_points(n), *particles = allocate<Particle>(n);
    Node *grid = allocate<Node>(nodes);
    float *velocity = allocate<float>(3 * nodes), *found = (float *)hold(sizeof(float) * 3 * n);
    fill(grid, 0, sizeof(Node) * nodes);
    BENCH(SHORT_LINES, copy(particles, start, sizeof(Particle) * n),
        LAUNCH(to_grid, n, 1, 1, n, cells, dt, particles, grid); LAUNCH(on_grid, nodes, 1, 1, cells, dt, grid, velocity);
        LAUNCH(to_particles, n, 1, 1, n, cells, 0, velocity, particles); touch((float *)particles))
    Particle *end = download(particles, n);
    for (int i = 0; i < 3 * n; i++) found[i] = end[i / 3].velocity[i % 3];
    report(name, checksum_floats(found, 3 * n));
}

KERNEL count(int n, int bins, const int *values, int *counts) {
    EACH_ADDING(i, n, counts[:bins]) atomicAdd(&counts[values[i]], 1);
}

static void histogram(const char *name) {
    HISTOGRAM_SIZES;
    int *values = upload(crowded_values(n, bins), n), *counts = allocate<int>(bins);
    BENCH(LINES, , fill(counts, 0, sizeof(int) * bins); LAUNCH(count, n, 1, 1, n, bins, values, counts); touch(counts))
    report(name, checksum_ints(download(counts, bins), bins));
}

KERNEL mix_blocks(int n, int blocks, unsigned key_x, unsigned key_y, int *mixed) {
    EACH1(i, n) {
        int r = 0;
        for (int block = 0; block < blocks; block++) {
            unsigned x = block, y = 0, z = i, w = 0;
            for (unsigned turn = 0; turn < 10; turn++) {
                unsigned high_x = __umulhi(x, 0xD2511F53u), high_z = __umulhi(z, 0xCD9E8D57u), low_x = x * 0xD2511F53u;
                x = high_z ^ y ^ (key_x + turn * 0x9E3779B9u), y = z * 0xCD9E8D57u;
                z = high_x ^ w ^ (key_y + turn * 0xBB67AE85u), w = low_x;
            }
            r ^= x ^ y ^ z ^ w;
        }
        mixed[i] = r;
    }
}

static void philox_blocks(const char *name) {
    PHILOX_SIZES;
    int *mixed = allocate<int>(n);
    BENCH(LINES, , LAUNCH(mix_blocks, n, 1, 1, n, blocks, 7, 9, mixed); touch(mixed))
    report(name, checksum_ints(download(mixed, n), n));
}

int main(int argc, char **argv) {
    set_up(argc, argv);
    PEER(material_points_step) PEER(histogram) PEER(philox_blocks)
}
