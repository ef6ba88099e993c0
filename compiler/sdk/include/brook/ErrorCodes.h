// What Stream<T>::error() gives.
#ifndef BROOK_ERROR_CODES_H
#define BROOK_ERROR_CODES_H

namespace brook {

enum BRerror {
    BR_NO_ERROR,
    BR_ERROR_DECLARATION,
    BR_ERROR_READ,
    BR_ERROR_WRITE,
    BR_ERROR_KERNEL,
    BR_ERROR_DOMAIN,
    BR_ERROR_ASSIGN,
    BR_ERROR_INVALID_PARAMATER, // Programs spell it so.
    BR_ERROR_NOT_SUPPORTED,
    BR_ERROR_WARNING
};

} // namespace brook

#endif
