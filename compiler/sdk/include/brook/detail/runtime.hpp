// The runtime as both C++ APIs see it: its functions, its faults, and the context in use.
#ifndef BROOK_RUNTIME_HPP
#define BROOK_RUNTIME_HPP

#include "../ErrorCodes.h"
#include "../api.h"
#include <stdio.h>
#include <stdlib.h>
#include <string>

namespace brook {
namespace detail {

// What went wrong, if anything did.
struct Fault {
    BRerror code;
    std::string text;

    Fault() : code(BR_NO_ERROR) {}
    Fault(BRerror code_, const std::string &text_) : code(code_), text(text_) {}
    void print() const {
        fflush(stdout);
        fprintf(stderr, "brook: error: %s\n", text.c_str());
    }
    void exitIfAny() const {
        if (code) print(), exit(1);
    }
};

inline Fault invalid(const std::string &text) { return Fault(BR_ERROR_INVALID_PARAMATER, text); }

inline const brook_api &api() {
    static const brook_api *const found = brook_get_api(BROOK_API_VERSION);
    if (!found) invalid("the Brook library is older than the headers that this program was built with").exitIfAny();
    return *found;
}

// Frees the error. `usual` is its code, unless the arguments are to blame.
inline Fault fault(brook_error *error, BRerror usual) {
    if (!error) return Fault();
    const uint32_t kind = api().error_kind(error);
    const brook_bytes text = api().error_message(error);
    const Fault found(kind == BROOK_SHAPE || kind == BROOK_ARGUMENT ? BR_ERROR_INVALID_PARAMATER : usual,
                      std::string(static_cast<const char *>(text.items), text.count));
    api().error_free(error);
    return found;
}

// What `initialize` or `useDevices` has chosen. Null leaves it to BRT_RUNTIME.
struct Choice {
    const brook_context *context;
    bool isMade;
};

inline Choice &threadChoice() {
    static __thread Choice chosen;
    return chosen;
}

// It serves the threads that have made no choice of their own.
inline const brook_context *&processChoice() {
    static const brook_context *chosen;
    return chosen;
}

inline Fault choose(const char *name) {
    const brook_context *chosen = 0;
    const Fault found = name ? fault(api().context_shared(name, &chosen), BR_ERROR_NOT_SUPPORTED) : Fault();
    threadChoice().context = chosen, threadChoice().isMade = true;
    return found;
}

inline Fault findContext(const brook_context *&found) {
    found = threadChoice().isMade ? threadChoice().context : __atomic_load_n(&processChoice(), __ATOMIC_ACQUIRE);
    return found ? Fault() : fault(api().context_shared(0, &found), BR_ERROR_DECLARATION);
}

} // namespace detail
} // namespace brook

#endif
