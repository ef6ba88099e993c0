// Everything of both APIs, in the namespace brook.
#ifndef BROOK_BROOK_HPP
#define BROOK_BROOK_HPP

// Old programs rely on getting these.
#include <assert.h>
#include <float.h>
#include <iostream>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <vector>

#include "Device.h"
#include "KernelInterface.h"

#define BRTALIGNED __attribute__((aligned(16)))
#define BRTRESTRICT __restrict
#define BRTTLS __thread

namespace brook {

typedef long long int64;

// Chooses the back end of later streams, by a name that BRT_RUNTIME takes. As in BrookGPU, one that
// cannot start gives way to the usual one, with a message.
inline void initialize(const char *name, void * = 0) {
    const detail::Fault fault = detail::choose(name);
    if (fault.code) fprintf(stderr, "brook: %s\nbrook: the usual back end runs instead\n", fault.text.c_str());
    __atomic_store_n(&detail::processChoice(), detail::threadChoice().context, __ATOMIC_RELEASE);
}

inline void finish() {
    const brook_context *context;
    detail::findContext(context).exitIfAny();
    detail::fault(detail::api().context_finish(context), BR_ERROR_KERNEL).exitIfAny();
}

// Streams that still exist keep working.
inline void finalize() { initialize(0); }

inline const char **runtimeTargets() {
    static const char *names[] = {"cpu", "compute", "fragment", 0};
    return names;
}

inline int64 microseconds() {
    timeval now;
    gettimeofday(&now, 0);
    return int64(now.tv_sec) * 1000000 + now.tv_usec;
}

} // namespace brook

inline void *brmalloc(size_t size) { return malloc(size); }
inline void *brcalloc(size_t count, size_t size) { return calloc(count, size); }
inline void *brrealloc(void *memory, size_t size) { return realloc(memory, size); }
inline void brfree(void *memory) { free(memory); }
inline brook::int64 brmicroseconds() { return brook::microseconds(); }
inline const char **brruntimes() { return brook::runtimeTargets(); }

#endif
