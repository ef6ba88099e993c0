/* Unless it is turned off, assert is built in, for kernels too. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#endif
#define static_assert _Static_assert
