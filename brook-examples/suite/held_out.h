// The sizes that held_out.br and held_out.cu share. It follows suite.h.
#define SEISMIC_SIZES int h = PICK(2311, 811, 27), w = PICK(3067, 1153, 41), steps = PICK(30, 12, 6)
#define MEDIAN_SIZES int h = PICK(4003, 1009, 23), w = PICK(6011, 1511, 39)
#define ROTATE_SIZES int h = PICK(3001, 751, 25), w = PICK(4507, 1129, 37)
#define NEAREST_SIZES int queries = PICK(200003, 20011, 211), points = PICK(2503, 1259, 67)
#define FIR_SIZES int n = PICK(20000003, 2000003, 1013), taps = PICK(127, 127, 13)
#define COSINE_SIZES int rows = PICK(60013, 15013, 37), n = PICK(771, 771, 51)
