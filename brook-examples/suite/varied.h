// The sizes and data that varied.br and varied.cu share. It follows suite.h.
#define GEMM_ATB_SIZES int m = PICK(1999, 701, 37), n = PICK(2051, 769, 41), depth = PICK(1501, 513, 23)
#define BATCHED_SIZES int batch = PICK(1021, 131, 5), n = PICK(96, 96, 13)
#define HEAT3D_SIZES int n = PICK(301, 131, 17), steps = PICK(20, 10, 4)
#define JACOBI_SIZES int n = PICK(2801, 1001, 45), steps = PICK(40, 20, 6)
#define LATTICE_SIZES int h = PICK(1021, 381, 19), w = PICK(2048, 768, 40), steps = PICK(20, 10, 4)
#define GAUSSIAN_SIZES int h = PICK(4321, 1081, 31), w = PICK(7680, 1920, 52), radius = 7
#define BOX_BYTES_SIZES int h = PICK(4321, 1081, 31), w = PICK(7680, 1920, 52)
#define LAYER_NORM_SIZES int rows = PICK(32771, 8191, 21), n = PICK(1000, 1000, 70)
#define ALL_PAIRS_SIZES int n = PICK(1500, 400, 29)
#define MARCH_SIZES int h = PICK(2160, 540, 30), w = PICK(3840, 960, 44)
#define OPTIONS_SIZES int n = PICK(30000001, 4000001, 1003)
#define CLUSTERS_SIZES int n = PICK(2000003, 200003, 1009), k = PICK(64, 64, 5), dimensions = 16
#define BOUNDS_SIZES int n = PICK(30000001, 4000001, 1003)
