// What the copies of a stream share, and the operations on it. Each gives its fault to the caller,
// since the two APIs have different rules for one.
#ifndef BROOK_HANDLE_HPP
#define BROOK_HANDLE_HPP

#include "element.hpp"
#include "runtime.hpp"
#include <vector>

namespace brook {

// The extents of a stream, the slowest axis first.
class Extents {
public:
    Extents() : rank(0) {}
    explicit Extents(int64_t a) : rank(0) { add(a); }
    Extents(int64_t a, int64_t b) : rank(0) { add(a).add(b); }
    Extents(int64_t a, int64_t b, int64_t c) : rank(0) { add(a).add(b).add(c); }
    Extents(int64_t a, int64_t b, int64_t c, int64_t d) : rank(0) { add(a).add(b).add(c).add(d); }

    // A fifth is kept so that the runtime can refuse it.
    Extents &add(int64_t extent) {
        if (rank < 5) items[rank++] = extent;
        return *this;
    }
    brook_integers list() const {
        const brook_integers all = {items, rank};
        return all;
    }

private:
    int64_t items[5];
    size_t rank;
};

namespace detail {

class Handle {
public:
    // Null if the stream could not be made.
    const brook_stream *raw;
    const StreamType *type;

    explicit Handle(const StreamType *type_, Handle *parent_ = 0) : raw(0), type(type_), holders(1), lock(0), parent(retain(parent_)) {}

    static Handle *retain(Handle *handle) {
        if (handle) __sync_add_and_fetch(&handle->holders, 1);
        return handle;
    }
    static void release(Handle *handle) {
        if (handle && __sync_sub_and_fetch(&handle->holders, 1) == 0) delete handle;
    }
    static const brook_stream *rawOf(const Handle *handle) { return handle ? handle->raw : 0; }

    Fault allocate(const Extents &extents) {
        const brook_context *context;
        const Fault missing = findContext(context);
        if (missing.code) return missing;
        std::vector<brook_leaf> leaves(type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            const brook_leaf lane = {i * (type->size / type->count), type->format};
            leaves[i] = type->leaves ? type->leaves[i] : lane;
        }
        const brook_leaves list = {&leaves[0], leaves.size()};
        return fault(api().stream_new(context, type->size, list, extents.list(), &raw), BR_ERROR_DECLARATION);
    }

    Fault iterate(const Extents &extents, const float *start, const float *end) {
        const brook_context *context;
        const Fault missing = findContext(context);
        const brook_floats from = {start, type->count}, to = {end, type->count};
        return missing.code ? missing : fault(api().stream_iterator(context, extents.list(), from, to, &raw), BR_ERROR_DECLARATION);
    }

    // Makes this a view of its parent. The corners have x first.
    Fault view(const Extents &low, const Extents &high) {
        return fault(api().stream_view(rawOf(parent), low.list(), high.list(), &raw), BR_ERROR_DOMAIN);
    }

    static Fault read(const Handle *to, const void *memory) {
        const brook_bytes bytes = {memory, sizeOf(to)};
        const Fault missing = check(to, memory, "streamRead");
        return missing.code ? missing : fault(api().stream_upload(to->raw, bytes), BR_ERROR_READ);
    }

    static Fault write(const Handle *from, void *memory) {
        const Fault missing = check(from, memory, "streamWrite");
        return missing.code ? missing : fault(api().stream_download(from->raw, memory, sizeOf(from)), BR_ERROR_WRITE);
    }

    // Notes a fault for Brook+'s error(). A view notes it in the stream that it is part of.
    void flag(const Fault &found) {
        if (raw && parent) return parent->flag(found);
        const Guard guard(lock);
        if (!flagged.code) flagged.code = found.code;
        flagged.text += found.text + "\n";
    }

    // A stream that could not be made keeps its code.
    BRerror takeCode() {
        if (raw && parent) return parent->takeCode();
        const Guard guard(lock);
        const BRerror code = flagged.code;
        if (raw) flagged.code = BR_NO_ERROR;
        return code;
    }

    const char *takeLog() {
        if (raw && parent) return parent->takeLog();
        const Guard guard(lock);
        shownLog.swap(flagged.text);
        flagged.text.clear();
        return shownLog.c_str();
    }

    // BrookGPU's questions, which `stream` passes on with `->`.
    unsigned int getDimension() const { return static_cast<unsigned int>(api().stream_describe(raw).rank); }
    unsigned int getElementSize() const { return type->size; }
    unsigned int getTotalSize() const { return static_cast<unsigned int>(sizeOf(this) / type->size); }
    const unsigned int *getExtents() {
        const brook_description now = api().stream_describe(raw);
        const Guard guard(lock);
        for (int axis = 0; axis < 4; axis++) shownExtents[axis] = static_cast<unsigned int>(now.extents[axis]);
        return shownExtents;
    }

private:
    // C++98 has no mutex, and nothing is held for long.
    struct Guard {
        int &word;
        explicit Guard(int &word_) : word(word_) {
            while (__sync_lock_test_and_set(&word, 1)) {}
        }
        ~Guard() { __sync_lock_release(&word); }
    };

    int holders, lock;
    Handle *parent;
    Fault flagged;
    std::string shownLog;
    unsigned int shownExtents[4];

    ~Handle() {
        api().stream_release(raw);
        release(parent);
    }

    static size_t sizeOf(const Handle *handle) {
        const brook_description now = api().stream_describe(rawOf(handle));
        return now.element_size * now.extents[0] * now.extents[1] * now.extents[2] * now.extents[3];
    }

    static Fault check(const Handle *handle, const void *memory, const char *function) {
        if (!rawOf(handle)) return invalid(std::string(function) + " is given a stream that was never made");
        return memory || !sizeOf(handle) ? Fault() : invalid(std::string(function) + " is given a null pointer");
    }
};

} // namespace detail
} // namespace brook

#endif
