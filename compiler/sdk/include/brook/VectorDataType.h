// The element types that C++ lacks.
#ifndef BROOK_VECTOR_DATA_TYPE_H
#define BROOK_VECTOR_DATA_TYPE_H

#include "api.h"

typedef unsigned int uint;
typedef unsigned char uchar;
typedef unsigned short ushort;

// The conversions also give v[i].
#define BROOK_AS_LANES(Lane) \
    operator Lane *() { return &x; } \
    operator const Lane *() const { return &x; }

#define BROOK_VECTORS(name, Lane) \
    struct name##2 { \
        Lane x, y; \
        name##2(Lane x_ = 0, Lane y_ = 0) : x(x_), y(y_) {} \
        BROOK_AS_LANES(Lane) \
    }; \
    struct name##3 { \
        Lane x, y, z; \
        name##3(Lane x_ = 0, Lane y_ = 0, Lane z_ = 0) : x(x_), y(y_), z(z_) {} \
        BROOK_AS_LANES(Lane) \
    }; \
    struct name##4 { \
        Lane x, y, z, w; \
        name##4(Lane x_ = 0, Lane y_ = 0, Lane z_ = 0, Lane w_ = 0) : x(x_), y(y_), z(z_), w(w_) {} \
        BROOK_AS_LANES(Lane) \
    };

namespace brook {

// These have common names, such as that of std::fixed, so they are global only where a .br file uses them.
namespace types {

template <class Bits> struct Normalised {
    Bits bits;
    Normalised(Bits bits_ = 0) : bits(bits_) {}
    operator Bits() const { return bits; }
};
typedef Normalised<uchar> fixed;
typedef Normalised<ushort> shortfixed;

struct half {
    uint16_t bits;
    half(float value = 0) : bits(brook_get_api(1)->half_from_float(value)) {}
    operator float() const { return brook_get_api(1)->half_to_float(bits); }
};

BROOK_VECTORS(half, half)
BROOK_VECTORS(long, int64_t)
BROOK_VECTORS(ulong, uint64_t)
BROOK_VECTORS(bool, bool)

template <class Row, int Rows> struct Matrix {
    Row rows[Rows];
    Row &operator[](int row) { return rows[row]; }
    const Row &operator[](int row) const { return rows[row]; }
};

} // namespace types
} // namespace brook

BROOK_VECTORS(float, float)
BROOK_VECTORS(double, double)
BROOK_VECTORS(int, int)
BROOK_VECTORS(uint, uint)
BROOK_VECTORS(char, char)
BROOK_VECTORS(uchar, uchar)
BROOK_VECTORS(short, short)
BROOK_VECTORS(ushort, ushort)
BROOK_VECTORS(fixed, uchar)
BROOK_VECTORS(shortfixed, ushort)

#endif
