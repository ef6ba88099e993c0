// The stream classes of BrookGPU and of Brook+, and the functions that take either.
#ifndef BROOK_STREAM_HPP
#define BROOK_STREAM_HPP

#include "handle.hpp"
#include <algorithm>
#include <string.h>

namespace brook {

// BrookGPU's counted handle. Extents have the slowest axis first, and a fault ends the program.
class stream {
public:
    stream() : handle_(0) {}
    stream(const stream &other) : handle_(detail::Handle::retain(other.handle_)) {}
    stream(const StreamType *type, const Extents &extents) : handle_(new detail::Handle(type)) { handle_->allocate(extents).exitIfAny(); }
    // The extents end with -1.
    stream(const StreamType *type, int a, int b, int c = -1, int d = -1, int e = -1) : handle_(new detail::Handle(type)) {
        const int all[] = {a, b, c, d, e, -1};
        handle_->allocate(listed(all, 5)).exitIfAny();
    }
    template <class Extent> stream(const Extent *extents, int rank, const StreamType *type) : handle_(new detail::Handle(type)) {
        handle_->allocate(listed(extents, rank)).exitIfAny();
    }
    ~stream() { detail::Handle::release(handle_); }

    stream &operator=(stream other) {
        std::swap(handle_, other.handle_);
        return *this;
    }

    template <class T> static stream create(int n) { return stream(getStreamType<T>(), Extents(n)); }
    template <class T> static stream create(int height, int width) { return stream(getStreamType<T>(), Extents(height, width)); }

    void read(const void *memory) const { detail::Handle::read(handle_, memory).exitIfAny(); }
    void write(void *memory) const { detail::Handle::write(handle_, memory).exitIfAny(); }
    void swap(const stream &other) const { exchange(other).exitIfAny(); }

    stream domain(int low, int high) const { return strictView(Extents(low), Extents(high)); }
    stream domain(const int2 &low, const int2 &high) const { return strictView(corner(low), corner(high)); }
    stream domain(const int3 &low, const int3 &high) const { return strictView(corner(low), corner(high)); }
    stream domain(const int4 &low, const int4 &high) const { return strictView(corner(low), corner(high)); }

    detail::Handle *operator->() const {
        if (!handle_) detail::invalid("a stream is used before it is made").exitIfAny();
        return handle_;
    }

    // The rest is for the other headers.
    detail::Handle *handle() const { return handle_; }
    const brook_stream *raw() const { return detail::Handle::rawOf(handle_); }
    detail::Fault exchange(const stream &other) const { return detail::fault(detail::api().stream_swap(raw(), other.raw()), BR_ERROR_ASSIGN); }

protected:
    detail::Handle *handle_;

    explicit stream(detail::Handle *adopted) : handle_(adopted) {}

    template <class Extent> static Extents listed(const Extent *extents, int most) {
        Extents all;
        for (int axis = 0; extents && axis < most && extents[axis] != Extent(-1); axis++) all.add(extents[axis]);
        return all;
    }

    template <class Vector> static Extents corner(const Vector &lanes) {
        Extents all;
        for (size_t axis = 0; axis < sizeof lanes / sizeof lanes.x; axis++) all.add(static_cast<const int *>(lanes)[axis]);
        return all;
    }

private:
    stream strictView(const Extents &low, const Extents &high) const {
        const stream view(new detail::Handle((*this)->type, handle_));
        view->view(low, high).exitIfAny();
        return view;
    }
};

enum __BRTStreamType { __BRTNONE, __BRTFLOAT, __BRTFLOAT2, __BRTFLOAT3, __BRTFLOAT4 };

// A read-only stream of evenly spaced values.
class iter : public stream {
public:
    iter() {}
    iter(const StreamType *type, const Extents &extents, const float *start, const float *end) : stream(new detail::Handle(type)) {
        handle_->iterate(extents, start, end).exitIfAny();
    }

    // The extents, -1, the lanes of the start, those of the end, and -1.
    iter(__BRTStreamType lanes, double a, double b, double c, double d, double e = -1, double f = -1, double g = -1,
         double h = -1, double i = -1, double j = -1, double k = -1, double l = -1, double m = -1, double = -1) {
        const double given[] = {a, b, c, d, e, f, g, h, i, j, k, l, m};
        Extents extents;
        float ends[8];
        int rank = 0;
        for (; rank < 4 && given[rank] >= 0; rank++) extents.add(static_cast<int64_t>(given[rank]));
        if (lanes == __BRTNONE || given[rank] >= 0) detail::invalid("an iterator takes up to four extents of one to four floats").exitIfAny();
        for (int lane = 0; lane < 2 * lanes; lane++) ends[lane] = static_cast<float>(given[rank + 1 + lane]);
        *this = iter(detail::floats(lanes), extents, ends, ends + lanes);
    }
};

// Brook+'s counted handle. Extents have the fastest axis first. A fault is printed and flagged, and the
// program goes on.
template <class T> class Stream : public stream {
public:
    Stream() {}
    Stream(const stream &other) : stream(other) {}
    Stream(const Extents &extents) : stream(new detail::Handle(getStreamType<T>())) { note(handle_->allocate(extents)); }
    Stream(unsigned short rank, const unsigned int *extents) : stream(new detail::Handle(getStreamType<T>())) {
        Extents all;
        for (int axis = rank; extents && axis > 0; axis--) all.add(extents[axis - 1]);
        note(extents ? handle_->allocate(all) : detail::invalid("the extents of a stream are a null pointer"));
    }

    // A copy is complete when it returns, so "async" and "nocopy" change nothing.
    void read(const void *memory, const char * = 0) const { note(detail::Handle::read(handle_, memory)); }
    void write(void *memory, const char * = 0) const { note(detail::Handle::write(handle_, memory)); }
    bool isSync() const { return true; }

    void finish() const {
        const brook_context *context;
        if (!detail::findContext(context).code) note(detail::fault(detail::api().context_finish(context), BR_ERROR_KERNEL));
    }

    void assign(const Stream &source) const {
        const brook_description to = detail::api().stream_describe(raw()), from = detail::api().stream_describe(source.raw());
        if (memcmp(&to, &from, sizeof to)) return note(detail::invalid("assign takes a stream of the same shape"));
        note(detail::fault(detail::api().stream_copy(raw(), source.raw()), BR_ERROR_ASSIGN));
    }

    Stream domain(int low, int high) const { return view(Extents(low), Extents(high)); }
    Stream domain(const int2 &low, const int2 &high) const { return view(corner(low), corner(high)); }
    Stream domain(const int3 &low, const int3 &high) const { return view(corner(low), corner(high)); }
    Stream domain(const int4 &low, const int4 &high) const { return view(corner(low), corner(high)); }
    Stream domain(const unsigned int *low, const unsigned int *high) const {
        Extents from, to;
        for (size_t axis = 0; low && high && axis < detail::api().stream_describe(raw()).rank; axis++) from.add(low[axis]), to.add(high[axis]);
        return view(from, to, low && high);
    }

    // Each gives what has been flagged since it was last asked.
    BRerror error() const { return handle_ ? handle_->takeCode() : BR_ERROR_INVALID_PARAMATER; }
    const char *errorLog() const { return handle_ ? handle_->takeLog() : ""; }

    void note(const detail::Fault &fault) const {
        if (fault.code) fault.print();
        if (fault.code && handle_) handle_->flag(fault);
    }

private:
    Stream view(const Extents &low, const Extents &high, bool hasCorners = true) const {
        Stream part;
        part.handle_ = new detail::Handle(getStreamType<T>(), handle_);
        const detail::Fault fault = hasCorners ? part->view(low, high) : detail::invalid("the corner of a domain is a null pointer");
        if (fault.code) note(fault), part->flag(fault);
        return part;
    }
};

// What `iter T s<...> = iter(start, end)` becomes.
template <class T> iter iterate(const Extents &extents, const T &start, const T &end) {
    return iter(getStreamType<T>(), extents, reinterpret_cast<const float *>(&start), reinterpret_cast<const float *>(&end));
}

namespace detail {

inline void writeToStandardOutput(void *, brook_bytes text) { fwrite(text.items, 1, text.count, stdout); }

inline Fault print(const stream &from) {
    const StreamType &type = *from->type;
    const brook_writer writer = {writeToStandardOutput, 0};
    if (type.isOpaque) return invalid("streamPrint does not know the members of a struct that no .br file uses");
    return fault(api().stream_print(from.raw(), type.leaves || type.count > 1, writer), BR_ERROR_WRITE);
}

} // namespace detail
} // namespace brook

inline void streamRead(const brook::stream &to, const void *memory) { to.read(memory); }
inline void streamWrite(const brook::stream &from, void *memory) { from.write(memory); }
inline void streamSwap(const brook::stream &a, const brook::stream &b) { a.swap(b); }
inline void streamPrint(const brook::stream &from, bool = false) { brook::detail::print(from).exitIfAny(); }

template <class T> void streamRead(const brook::Stream<T> &to, const void *memory) { to.read(memory); }
template <class T> void streamWrite(const brook::Stream<T> &from, void *memory) { from.write(memory); }
template <class T> void streamSwap(const brook::Stream<T> &a, const brook::Stream<T> &b) { a.note(a.exchange(b)); }
template <class T> void streamPrint(const brook::Stream<T> &from, bool = false) { from.note(brook::detail::print(from)); }

inline float4 streamSize(const brook::stream &of) {
    const brook_description now = brook::detail::api().stream_describe(of.raw());
    float4 size;
    for (size_t axis = 0; axis < now.rank; axis++) static_cast<float *>(size)[axis] = static_cast<float>(now.extents[now.rank - 1 - axis]);
    return size;
}

#endif
