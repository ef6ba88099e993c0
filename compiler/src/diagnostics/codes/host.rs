//! Codes 02xx and 03xx: declarations, types and host code.

codes! {}
