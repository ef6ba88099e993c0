// What generated code calls kernels with.
#ifndef BROOK_KERNEL_INTERFACE_H
#define BROOK_KERNEL_INTERFACE_H

#include "detail/lanes.hpp"
#include "detail/stream.hpp"

// A function that is defined in a header's way, and is still there for another file to link with.
#define BROOK_EXPORTED inline __attribute__((used))
// A function that runs before the constructors of ordinary globals.
#define BROOK_EARLY __attribute__((constructor(101)))

namespace brook {
namespace detail {

// A stream of either class, as an argument.
struct Operand {
    Handle *handle;
    // Whether Brook+'s rule for faults applies.
    bool isTyped;

    Operand(const stream &given) : handle(given.handle()), isTyped(false) {}
    template <class T> Operand(const Stream<T> &given) : handle(given.handle()), isTyped(true) {}

protected:
    Operand() : handle(0), isTyped(true) {}
};

// The argument for a gather array with extents, which may be host memory too.
struct Array : Operand {
    const void *memory;
    bool isHosts;

    Array(const stream &given) : Operand(given), memory(0), isHosts(false) {}
    template <class T> Array(const Stream<T> &given) : Operand(given), memory(0), isHosts(false) {}

protected:
    Array(const void *given) : memory(given), isHosts(true) {}
};

// Host memory is copied as it is, so it must have the parameter's element type.
template <class T> struct ArrayOf : Array {
    ArrayOf(const stream &given) : Array(given) {}
    template <class Other> ArrayOf(const Stream<Other> &given) : Array(given) {}
    ArrayOf(const T *given) : Array(given) {}
    template <size_t X> ArrayOf(const T (*given)[X]) : Array(given) {}
    template <size_t Y, size_t X> ArrayOf(const T (*given)[Y][X]) : Array(given) {}
    template <size_t Z, size_t Y, size_t X> ArrayOf(const T (*given)[Z][Y][X]) : Array(given) {}
};

// The base of the object that stands for a kernel.
template <class Self> struct Kernel {
    // These hold for this thread's next call.
    static void domainOffset(const uint4 &corner) { reverse(corner, nextDomain().offset); }
    static void domainSize(const uint4 &size) { reverse(size, nextDomain().size), nextDomain().has_size = true; }

protected:
    static brook_domain takeDomain() {
        const brook_domain taken = nextDomain();
        return nextDomain() = brook_domain(), taken;
    }

private:
    static brook_domain &nextDomain() {
        static __thread brook_domain next;
        return next;
    }
    static void reverse(const uint4 &lanes, uint32_t *to) { to[0] = lanes.w, to[1] = lanes.z, to[2] = lanes.y, to[3] = lanes.x; }
};

// The kernels that a file carries as IR. They last as long as the process.
class Module {
public:
    Module(const char *bytes, size_t count) : module(0) {
        const brook_bytes list = {bytes, count};
        fault(api().module_new(list, &module), BR_ERROR_KERNEL).exitIfAny();
    }
    const brook_kernel *kernel(const char *name, size_t number) const {
        const brook_kernel *found = 0;
        fault(api().module_kernel(module, name, number, &found), BR_ERROR_KERNEL).exitIfAny();
        return found;
    }

private:
    const brook_module *module;
};

// Collects the arguments of one call.
template <int Count> class Call {
public:
    Call() : count(0), isTyped(false), memory(0), size(0) {}
    ~Call() {
        for (int i = 0; i < count; i++) Handle::release(copies[i]);
    }

    template <class T> void constant(const T &value) {
        const brook_bytes bytes = {&value, sizeof value};
        add(BROOK_CONSTANT, 0).as.constant = bytes;
    }
    // `lanes` is how many floats the parameter has, if it is a scalar or a vector of them.
    void input(const Operand &given, uint32_t lanes = 0) { addStream(given, 0, lanes); }
    void output(const Operand &given, uint32_t lanes = 0) { addStream(given, given.handle, lanes); }
    void array(const Array &given, size_t bytes, const int64_t *extents, size_t rank) {
        if (!given.isHosts) return input(given);
        brook_argument &added = add(BROOK_ARRAY, 0);
        added.as.array.bytes.items = given.memory, added.as.array.bytes.count = bytes;
        added.as.array.extents.items = extents, added.as.array.extents.count = rank;
    }
    template <class T> void result(T &value) { add(BROOK_RESULT, 0), memory = &value, size = sizeof value; }

    // Overloads that differ only in their streams' types are tried in turn.
    void run(const brook_kernel *const *kernels, size_t choices, const brook_domain &domain) {
        if (found.code) return report();
        const brook_arguments all = {arguments, Count};
        brook_error *error = 0;
        do {
            if (error) api().error_free(error);
            error = memory ? api().kernel_reduce(*kernels, all, memory, size) : api().kernel_call(*kernels, all, domain);
        } while (error && (kernels++, --choices) && api().error_kind(error) == BROOK_ARGUMENT);
        if (error) found = fault(error, BR_ERROR_KERNEL);
        for (int i = 0; i < Count && !found.code; i++)
            if (copies[i] && outputs[i]) found = copyLanes(copies[i], outputs[i]);
        if (found.code) report();
    }

private:
    brook_argument arguments[Count];
    Handle *outputs[Count], *streams[Count], *copies[Count];
    Fault found;
    int count;
    bool isTyped;
    void *memory;
    size_t size;

    brook_argument &add(uint32_t kind, Handle *output) {
        outputs[count] = output, streams[count] = copies[count] = 0, arguments[count].kind = kind;
        return arguments[count++];
    }
    void addStream(const Operand &given, Handle *output, uint32_t lanes) {
        Handle *const copy = hasOtherLanes(given.handle, lanes) ? withLanes(given.handle, lanes, found) : 0;
        add(BROOK_STREAM, output).as.stream = Handle::rawOf(copy ? copy : given.handle);
        streams[count - 1] = given.handle, copies[count - 1] = copy, isTyped |= given.isTyped;
    }
    // A reduction to a variable has no output to flag, so it flags its input.
    void report() const {
        if (!isTyped) found.exitIfAny();
        found.print();
        for (int i = 0; i < Count; i++)
            if (Handle *flagged = memory ? streams[i] : outputs[i]) flagged->flag(found);
    }
};

// The last argument of streamScatterOp or streamGatherOp.
struct Operation {
    brook_combine combine;
    explicit Operation(uint32_t kind, const brook_kernel *function = 0) { combine.kind = kind, combine.function = function; }
};

inline void finishIndirect(brook_error *error, const Operand &target) {
    const Fault found = fault(error, BR_ERROR_KERNEL);
    if (!target.isTyped || !target.handle) found.exitIfAny();
    if (found.code) found.print(), target.handle->flag(found);
}

} // namespace detail
} // namespace brook

#define STREAM_SCATTER_ASSIGN ::brook::detail::Operation(BROOK_ASSIGN)
#define STREAM_SCATTER_ADD ::brook::detail::Operation(BROOK_ADD)
#define STREAM_SCATTER_MUL ::brook::detail::Operation(BROOK_MULTIPLY)
#define STREAM_GATHER_FETCH STREAM_SCATTER_ASSIGN
#define STREAM_GATHER_INC STREAM_SCATTER_ADD
#define STREAM_SCATTER_FLOAT_ADD STREAM_SCATTER_ADD
#define STREAM_SCATTER_INTEGER_ADD STREAM_SCATTER_ADD
#define STREAM_SCATTER_FLOAT_MUL STREAM_SCATTER_MUL
#define STREAM_SCATTER_INTEGER_MUL STREAM_SCATTER_MUL
#define STREAM_GATHER_FLOAT_INC STREAM_GATHER_INC
#define STREAM_GATHER_INTEGER_INC STREAM_GATHER_INC

inline void streamScatterOp(const brook::detail::Operand &to, const brook::stream &index, const brook::stream &source, const brook::detail::Operation &op) {
    using namespace brook::detail;
    finishIndirect(api().stream_scatter_op(Handle::rawOf(to.handle), index.raw(), source.raw(), op.combine), to);
}

inline void streamGatherOp(const brook::detail::Operand &to, const brook::stream &index, const brook::stream &source, const brook::detail::Operation &op) {
    using namespace brook::detail;
    finishIndirect(api().stream_gather_op(Handle::rawOf(to.handle), index.raw(), source.raw(), op.combine), to);
}

#endif
