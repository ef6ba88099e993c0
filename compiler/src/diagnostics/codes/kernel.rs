//! Codes 04xx and 05xx: kernels.

codes! {}
