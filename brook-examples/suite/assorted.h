// The sizes and data that assorted.br and assorted.cu share. It follows suite.h.
#define GRAY_SCOTT_SIZES int h = PICK(1531, 767, 29), w = PICK(2053, 1021, 43), steps = PICK(50, 20, 6)
#define STEREO_SIZES int h = PICK(1081, 271, 19), w = PICK(1923, 481, 45), shifts = PICK(48, 48, 9)
#define BACKPROJECT_SIZES int n = PICK(1531, 509, 31), views = PICK(361, 181, 13), bins = n * 3 / 2
#define STANDARDISE_SIZES int rows = PICK(100003, 25013, 203), columns = PICK(389, 389, 21)
#define SEAMS_SIZES int h = PICK(541, 541, 23), w = PICK(7683, 7683, 77)
#define LOOKUP_SIZES int n = PICK(12000017, 1000003, 1013), knots = PICK(100003, 100003, 57)

// The cosine and the sine of each view, over half a turn.
static float *view_directions(int views) {
    float *v = (float *)hold(sizeof(float) * 2 * views);
    for (int i = 0; i < views; i++) {
        v[2 * i] = (float)cos(3.141592653589793 * i / views);
        v[2 * i + 1] = (float)sin(3.141592653589793 * i / views);
    }
    return v;
}

// They rise unevenly from 0 to about their count.
static float *knot_places(int count) {
    float *v = (float *)hold(sizeof(float) * count);
    for (int i = 1; i < count; i++) v[i] = (float)(i + 0.75 * unit(7, i));
    return v;
}
