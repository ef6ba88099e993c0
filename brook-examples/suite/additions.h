// The sizes and data of the workloads in additions.br and additions.cu.
#define MATERIAL_SIZES int n = PICK(1000003, 100003, 2003), cells = PICK(128, 64, 16); float dt = 0.08f / cells
#define HISTOGRAM_SIZES int n = PICK(1 << 26, 1 << 24, 5003), bins = 256
#define PHILOX_SIZES int n = PICK(1 << 24, 1 << 20, 1009), blocks = 16
#define FLOATS_IN_PARTICLE 24

// A squashed block that fills an eighth of the cube, in no order.
static float *material_points(int n) {
    float *v = floats(1, FLOATS_IN_PARTICLE * n, -0.1, 0.1);
    for (float *p = v; p < v + FLOATS_IN_PARTICLE * n; p += FLOATS_IN_PARTICLE)
        for (int axis = 0; axis < 3; axis++) p[axis] = 0.5f + 2.5f * p[axis], p[15 + 4 * axis] += 1;
    return v;
}

// A bell, so that most values meet in a few bins.
static int *crowded_values(int n, int bins) {
    int *v = (int *)hold(sizeof(int) * n);
    for (int i = 0; i < n; i++) v[i] = (int)(bins * (unit(1, i) + unit(2, i) + unit(3, i)) / 3);
    return v;
}
