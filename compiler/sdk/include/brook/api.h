/* The C interface of the Brook runtime. It is valid C99 and C++98.
 *
 * Every function may be called from any thread. One that can fail gives a null pointer, or else an error
 * that the caller frees. A null handle is an error. Any other pointer must be valid, and an enum must have
 * one of its listed values. */
#ifndef BROOK_API_H
#define BROOK_API_H

#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

#define BROOK_API_VERSION 1

typedef struct brook_context brook_context; /* A device with its queue of work. */
typedef struct brook_stream brook_stream;   /* A stream, an iterator, or a view of either. */
typedef struct brook_module brook_module;   /* The kernels of a .br file. */
typedef struct brook_kernel brook_kernel;   /* A kernel or a reduce function. It lasts as long as its module. */
typedef struct brook_error brook_error;

/* The kinds of error are those of the Rust API. */
enum {
    BROOK_OK, BROOK_SHAPE, BROOK_ARGUMENT, BROOK_UNAVAILABLE, BROOK_LIMIT, BROOK_OUT_OF_MEMORY,
    BROOK_ASSERTION, BROOK_LOOP_LIMIT, BROOK_DEVICE, BROOK_INTERNAL
};

/* How a scalar is stored. */
enum {
    BROOK_FLOAT, BROOK_DOUBLE, BROOK_INT, BROOK_UINT, BROOK_CHAR, BROOK_UCHAR, BROOK_SHORT, BROOK_USHORT,
    BROOK_FIXED, BROOK_SHORTFIXED, BROOK_LONG, BROOK_ULONG, BROOK_HALF
};

/* One scalar of an element. */
typedef struct { uint32_t offset, format; } brook_leaf;

/* Lists, whose items stay the caller's. */
typedef struct { const void *items; size_t count; } brook_bytes;
typedef struct { const int64_t *items; size_t count; } brook_integers;
typedef struct { const float *items; size_t count; } brook_floats;
typedef struct { const brook_leaf *items; size_t count; } brook_leaves;

/* Extents are listed with the slowest axis first. */
typedef struct { size_t rank, extents[4], element_size; } brook_description;

/* The part of its domain that a call runs over. The last of each four is along x. Zeros mean all of it. */
typedef struct { uint32_t offset[4], size[4]; bool has_size; } brook_domain;

/* What is passed for one parameter. BROOK_RESULT stands for the target of kernel_reduce. */
enum { BROOK_CONSTANT, BROOK_STREAM, BROOK_ARRAY, BROOK_RESULT };
typedef struct {
    uint32_t kind;
    union {
        brook_bytes constant;
        const brook_stream *stream;
        struct { brook_bytes bytes; brook_integers extents; } array; /* Host memory as a gather array. */
    } as;
} brook_argument;
typedef struct { const brook_argument *items; size_t count; } brook_arguments;

/* How an indirect operation combines two elements. Only BROOK_FUNCTION takes a reduce function. */
enum { BROOK_ASSIGN, BROOK_ADD, BROOK_MULTIPLY, BROOK_FUNCTION };
typedef struct { uint32_t kind; const brook_kernel *function; } brook_combine;

/* Takes text, a piece at a time. */
typedef struct { void (*write)(void *state, brook_bytes text); void *state; } brook_writer;

typedef struct {
    uint32_t (*error_kind)(const brook_error *);
    /* UTF-8, with no zero at its end. It lasts as long as the error. */
    brook_bytes (*error_message)(const brook_error *);
    void (*error_free)(brook_error *);

    /* The name is one that BRT_RUNTIME takes. With a null one, that variable decides.
     * A shared context lasts as long as the process. A new one lasts until it and its streams are freed. */
    brook_error *(*context_shared)(const char *name, const brook_context **found);
    brook_error *(*context_new)(const char *name, const brook_context **made);
    void (*context_free)(const brook_context *);
    /* Waits for every call so far. Results never need it; timings do. */
    brook_error *(*context_finish)(const brook_context *);

    /* A new stream holds zeros, and has one holder. */
    brook_error *(*stream_new)(const brook_context *, uint32_t element_size, brook_leaves, brook_integers extents, const brook_stream **made);
    brook_error *(*stream_iterator)(const brook_context *, brook_integers extents, brook_floats start, brook_floats end, const brook_stream **made);
    /* The corners have x first, and the high one lies outside the view. */
    brook_error *(*stream_view)(const brook_stream *, brook_integers low, brook_integers high, const brook_stream **made);
    void (*stream_retain)(const brook_stream *);
    void (*stream_release)(const brook_stream *);
    brook_description (*stream_describe)(const brook_stream *);
    /* These two take exactly the stream's bytes, and are complete when they return. */
    brook_error *(*stream_upload)(const brook_stream *, brook_bytes);
    brook_error *(*stream_download)(const brook_stream *, void *bytes, size_t count);
    brook_error *(*stream_copy)(const brook_stream *to, const brook_stream *from);
    brook_error *(*stream_swap)(const brook_stream *, const brook_stream *);
    /* These three do what streamPrint, streamScatterOp and streamGatherOp do. */
    brook_error *(*stream_print)(const brook_stream *, bool in_braces, brook_writer);
    brook_error *(*stream_scatter_op)(const brook_stream *, const brook_stream *index, const brook_stream *source, brook_combine);
    brook_error *(*stream_gather_op)(const brook_stream *, const brook_stream *index, const brook_stream *source, brook_combine);

    /* The bytes are those that `brcc-rs emit --target module` writes. */
    brook_error *(*module_new)(brook_bytes, const brook_module **made);
    void (*module_free)(const brook_module *);
    /* The kernels of one name are numbered from 0, in the order of the source. */
    brook_error *(*module_kernel)(const brook_module *, const char *name, size_t number, const brook_kernel **found);
    /* Calls a kernel, or reduces into a stream. */
    brook_error *(*kernel_call)(const brook_kernel *, brook_arguments, brook_domain);
    /* Reduces to one element. */
    brook_error *(*kernel_reduce)(const brook_kernel *, brook_arguments, void *result, size_t size);

    uint16_t (*half_from_float)(float);
    float (*half_to_float)(uint16_t);
    /* Writes what printf would, for a list with 8 bytes for each argument. */
    void (*format)(const char *format, const int64_t *list, brook_writer);

    /* The elements that this process holds, and copies of exactly those. Without MPI they are all of them. */
    brook_error *(*stream_part)(const brook_stream *, size_t *first, size_t *count);
    brook_error *(*stream_upload_part)(const brook_stream *, brook_bytes);
    brook_error *(*stream_download_part)(const brook_stream *, void *bytes, size_t count);
} brook_api;

/* Takes BROOK_API_VERSION. It gives a null pointer if the library is older than this header. */
const brook_api *brook_get_api(uint32_t version);

#ifdef __cplusplus
}
#endif
#endif
