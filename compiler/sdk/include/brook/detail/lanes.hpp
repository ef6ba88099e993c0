// BrookGPU kept floats in textures, so a stream of float4 could stand for one of float, or the reverse.
// Here such a stream goes through a copy with the kernel's lanes, and a warning says so.
#ifndef BROOK_LANES_HPP
#define BROOK_LANES_HPP

#include "handle.hpp"

namespace brook {
namespace detail {

inline bool hasOtherLanes(const Handle *given, uint32_t lanes) {
    return lanes && Handle::rawOf(given) && !given->type->leaves && given->type->format == BROOK_FLOAT &&
           given->type->count <= 4 && given->type->count != lanes;
}

// Copies the lanes that both streams have, and keeps the rest.
inline Fault copyLanes(const Handle *from, const Handle *to) {
    const size_t count = from->getTotalSize(), fromLanes = from->type->count, toLanes = to->type->count;
    std::vector<float> source(count * fromLanes + 1), target(count * toLanes + 1);
    Fault found = Handle::write(from, &source[0]);
    if (!found.code) found = Handle::write(to, &target[0]);
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < fromLanes && lane < toLanes; lane++) target[i * toLanes + lane] = source[i * fromLanes + lane];
    return found.code ? found : Handle::read(to, &target[0]);
}

inline Handle *withLanes(const Handle *given, uint32_t lanes, Fault &found) {
    static int warnings;
    if (!__sync_fetch_and_or(&warnings, 1))
        fprintf(stderr, "brook: warning: a stream with %u lanes is given for one with %u, and is copied at each call\n", given->type->count, lanes);
    Handle *const copy = new Handle(floats(lanes));
    const brook_description shape = api().stream_describe(given->raw);
    Extents extents;
    for (size_t axis = 0; axis < shape.rank; axis++) extents.add(shape.extents[axis]);
    if (!found.code) found = copy->allocate(extents);
    if (!found.code) found = copyLanes(given, copy);
    return copy;
}

} // namespace detail
} // namespace brook

#endif
