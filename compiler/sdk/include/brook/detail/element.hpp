// Tells the runtime how a C++ type lies in memory.
#ifndef BROOK_ELEMENT_HPP
#define BROOK_ELEMENT_HPP

#include "../VectorDataType.h"

namespace brook {

// The element type of a stream.
struct StreamType {
    uint32_t size;
    // A struct lists its scalars. Any other type is so many of one format.
    const brook_leaf *leaves;
    uint32_t count, format;
    // Whether only its size is known, since no .br file of the program uses it.
    bool isOpaque;
};

namespace detail {

// Generated code fills this in before any ordinary global is constructed.
template <class T> struct Struct { static StreamType type; };
template <class T> StreamType Struct<T>::type = {sizeof(T), 0, sizeof(T), BROOK_UCHAR, true};

template <class T> struct Element { static const StreamType *type() { return &Struct<T>::type; } };
template <class T> struct Element<const T> : Element<T> {};

template <class T, class Lane, int Format> struct Lanes {
    enum { format = Format };
    typedef Lane lane;
    static const StreamType *type() {
        static const StreamType known = {sizeof(T), 0, sizeof(T) / sizeof(Lane), Format, false};
        return &known;
    }
};

template <class Row, int Rows> struct Element<types::Matrix<Row, Rows> >
    : Lanes<types::Matrix<Row, Rows>, typename Element<Row>::lane, Element<Row>::format> {};

#define BROOK_ELEMENT(T, Lane, format) template <> struct Element<T> : Lanes<T, Lane, format> {};
#define BROOK_ELEMENTS(name, Lane, format) \
    BROOK_ELEMENT(Lane, Lane, format) BROOK_ELEMENT(name##2, Lane, format) \
    BROOK_ELEMENT(name##3, Lane, format) BROOK_ELEMENT(name##4, Lane, format)

BROOK_ELEMENTS(float, float, BROOK_FLOAT)
BROOK_ELEMENTS(double, double, BROOK_DOUBLE)
BROOK_ELEMENTS(int, int, BROOK_INT)
BROOK_ELEMENTS(uint, uint, BROOK_UINT)
BROOK_ELEMENTS(char, char, BROOK_CHAR)
BROOK_ELEMENTS(uchar, uchar, BROOK_UCHAR)
BROOK_ELEMENTS(short, short, BROOK_SHORT)
BROOK_ELEMENTS(ushort, ushort, BROOK_USHORT)
BROOK_ELEMENTS(fixed, types::fixed, BROOK_FIXED)
BROOK_ELEMENTS(shortfixed, types::shortfixed, BROOK_SHORTFIXED)
BROOK_ELEMENTS(types::half, types::half, BROOK_HALF)
BROOK_ELEMENTS(types::long, long long, BROOK_LONG)
BROOK_ELEMENTS(types::ulong, unsigned long long, BROOK_ULONG)
BROOK_ELEMENT(signed char, signed char, BROOK_CHAR)
BROOK_ELEMENT(long, long, (sizeof(long) == 8 ? BROOK_LONG : BROOK_INT))
BROOK_ELEMENT(unsigned long, unsigned long, (sizeof(long) == 8 ? BROOK_ULONG : BROOK_UINT))

// The type with one to four floats.
inline const StreamType *floats(uint32_t lanes) {
    return lanes == 1 ? Element<float>::type() : lanes == 2 ? Element<float2>::type() : lanes == 3 ? Element<float3>::type() : Element<float4>::type();
}

} // namespace detail

template <class T> const StreamType *getStreamType(T * = 0) { return detail::Element<T>::type(); }

} // namespace brook

#endif
