// Brook+'s choice of device. There is one of each type: "cal" is the one that BRT_RUNTIME chooses.
#ifndef BROOK_DEVICE_H
#define BROOK_DEVICE_H

#include "detail/runtime.hpp"
#include <string.h>

namespace brook {

struct Device {
    const char *type_, *runtime_;
    const char *getType() const { return type_; }
};

inline Device *getDevices(const char *type, unsigned int *count) {
    static Device all[] = {{"cal", 0}, {"cpu", "cpu"}};
    const bool isCpu = type && !strcmp(type, "cpu");
    const unsigned int found = !type || !strcmp(type, "all") ? 2 : isCpu || !strcmp(type, "cal");
    if (count) *count = found;
    return found ? all + isCpu : 0;
}

// This thread's later streams live on the first of the devices. It gives the one that was in use.
inline Device *useDevices(Device *devices, unsigned int count, unsigned int *oldCount) {
    static __thread const Device *inUse;
    Device *const old = getDevices(inUse ? inUse->type_ : "cal", oldCount);
    if (devices && count) detail::choose((inUse = getDevices(devices->type_, 0))->runtime_).exitIfAny();
    return old;
}

} // namespace brook

#endif
