//! Codes 02xx and 03xx: declarations, types and host code.

codes! {
    /// A name is used that nothing declares.
    ///
    /// ```brook
    /// int main() { int count = 3; return cuont; }
    /// ```
    ///
    /// Correct the spelling, or declare the name. The C library's functions need no header, but its
    /// macros and types do.
    ///
    /// ```brook
    /// int main() { int count = 3; return count; }
    /// ```
    UNDECLARED = "E0201";

    /// One name is given two meanings in one scope, or two source files disagree about it.
    ///
    /// ```brook
    /// int size = 4;
    /// float size = 2.5f;
    /// ```
    ///
    /// Rename one of them, or make each `static` if they belong to different files.
    ///
    /// ```brook
    /// int size = 4;
    /// float scale = 2.5f;
    /// ```
    REDEFINED = "E0202";

    /// A type cannot exist, or cannot be used here because its size is not known.
    ///
    /// ```brook
    /// struct Node;
    /// struct Node first;
    /// ```
    ///
    /// Define the struct before a variable of it, or declare a pointer to it.
    ///
    /// ```brook
    /// struct Node { int value; };
    /// struct Node first;
    /// ```
    INVALID_TYPE = "E0203";

    /// A value is needed at compile time, but is known only when the program runs.
    ///
    /// ```brook
    /// int size = 4;
    /// float table[size];
    /// ```
    ///
    /// Write `const int size = 4;`, or use an enumerator or a macro.
    ///
    /// ```brook
    /// const int size = 4;
    /// float table[size];
    /// ```
    NOT_CONSTANT = "E0204";

    /// One of Brook's words stands where it has no meaning.
    ///
    /// ```brook
    /// void twice(float a, out float r) { r = 2 * a; }
    /// ```
    ///
    /// Here `kernel` is missing before `void`. A host function gives results through pointers.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = 2 * a; }
    /// ```
    MISPLACED_SPECIFIER = "E0205";

    /// The first value of a variable does not fit its type.
    ///
    /// ```brook
    /// int pair[2] = {1, 2, 3};
    /// ```
    ///
    /// Drop the extra values, or leave the length out.
    ///
    /// ```brook
    /// int numbers[] = {1, 2, 3};
    /// ```
    INVALID_INITIALIZER = "E0206";

    /// A type is past one of the compiler's limits: 2 GiB for a variable, 64 levels of pointers,
    /// arrays and functions, 32 bits for an enumerator.
    ///
    /// ```brook
    /// float samples[1000000000];
    /// ```
    ///
    /// Get large arrays from `malloc`.
    ///
    /// ```brook
    /// int main() { float *samples = malloc(1000000000 * sizeof(float)); }
    /// ```
    TOO_LARGE = "E0207";

    /// A stream, or a kernel's parameter, has a type that devices cannot store.
    ///
    /// ```brook
    /// bool flags<16>;
    /// ```
    ///
    /// Elements are `float`, `double`, integers of up to 32 bits, `fixed`, vectors of these, and
    /// structs of these and of arrays. For flags, use `int` or `uchar`.
    ///
    /// ```brook
    /// uchar flags<16>;
    /// ```
    ELEMENT_TYPE = "E0208";

    /// A stream or an iterator is declared wrongly.
    ///
    /// ```brook
    /// float values<3> = {1, 2, 3};
    /// ```
    ///
    /// A stream has one to four extents and no initialiser: fill it with `streamRead`. An iterator is
    /// declared as `iter float s<100> = iter(0.0f, 1.0f);`.
    ///
    /// ```brook
    /// int main() { float data[3] = {1, 2, 3}, values<3>; streamRead(values, data); }
    /// ```
    STREAM_DECLARATION = "E0209";

    /// A kernel's parameter is of no kind that Brook has.
    ///
    /// ```brook
    /// kernel void twice(float *a, out float r<>) { r = 0; }
    /// ```
    ///
    /// Write `float a` for a constant, `float a<>` for an input, `float a[]` for a gather array, and
    /// `out float r<>` for an output. The kernel runs once for each element, so it needs no pointers.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = 2 * a; }
    /// ```
    KERNEL_PARAMETER = "E0210";

    /// A reduce function needs one input stream and one `reduce` parameter, of one type.
    ///
    /// ```brook
    /// reduce void total(float4 a<>, reduce float r<>) { r += a.x; }
    /// ```
    ///
    /// Partial results are combined by the same body as elements, so their types must agree. Extract
    /// `a.x` with a kernel, and reduce that stream.
    ///
    /// ```brook
    /// kernel void first_lane(float4 a<>, out float r<>) { r = a.x; }
    /// reduce void total(float a<>, reduce float r<>) { r += a; }
    /// ```
    REDUCE_PARAMETERS = "E0211";

    /// A value in host code has a type that cannot be used here.
    ///
    /// ```brook
    /// int main() { float ratio = "half"; }
    /// ```
    ///
    /// The message gives the type that was found and what was expected.
    ///
    /// ```brook
    /// int main() { float ratio = 0.5f; }
    /// ```
    TYPE_MISMATCH = "E0301";

    /// Host code assigns to, or takes the address of, something that is not a variable that may change.
    ///
    /// ```brook
    /// int main() { const int limit = 3; limit = 4; }
    /// ```
    ///
    /// Drop the `const`, or assign to another variable. Copy arrays with `memcpy`.
    ///
    /// ```brook
    /// int main() { int limit = 3; limit = 4; }
    /// ```
    NOT_ASSIGNABLE = "E0302";

    /// A struct, union or vector has no member of this name.
    ///
    /// ```brook
    /// int main() { float2 p = {1, 2}; return p.z; }
    /// ```
    ///
    /// Use a member that the type has; through a pointer, write `->`.
    ///
    /// ```brook
    /// int main() { float2 p = {1, 2}; return p.y; }
    /// ```
    NO_SUCH_MEMBER = "E0303";

    /// A call has more or fewer arguments than there are parameters.
    ///
    /// ```brook
    /// kernel void copy(float a<>, out float r<>) { r = a; }
    /// int main() { float s<4>; copy(s); }
    /// ```
    ///
    /// Give one argument for each parameter, outputs included.
    ///
    /// ```brook
    /// kernel void copy(float a<>, out float r<>) { r = a; }
    /// int main() { float s<4>, t<4>; copy(s, t); }
    /// ```
    ARGUMENT_COUNT = "E0304";

    /// A `break`, `continue`, `case` or `goto` has nothing that it could refer to.
    ///
    /// ```brook
    /// int main() { goto done; }
    /// ```
    ///
    /// Write the label in the same function, or move the statement into its loop or `switch`.
    ///
    /// ```brook
    /// int main() { goto done; done: return 0; }
    /// ```
    STRAY_JUMP = "E0305";

    /// Host code indexes a stream, whose elements are on the device.
    ///
    /// ```brook
    /// int main() { float s<4>; float first = s[0]; }
    /// ```
    ///
    /// Copy the stream into an array with `streamWrite(s, array)`, and index the array.
    ///
    /// ```brook
    /// int main() { float s<4>, data[4]; streamWrite(s, data); float first = data[0]; }
    /// ```
    STREAM_ELEMENT_ACCESS = "E0306";

    /// Host code calls a kernel that it cannot: one that returns a value, has no output, or has no body.
    ///
    /// ```brook
    /// kernel float twice(float a<>) { return 2 * a; }
    /// int main() { float s<4>; twice(s); }
    /// ```
    ///
    /// A kernel that the host calls is `void` and has an `out`, `vout` or `reduce` parameter.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = 2 * a; }
    /// int main() { float s<4>, t<4>; twice(s, t); }
    /// ```
    KERNEL_CALL = "E0307";

    /// An argument of a kernel or of a stream function is of the wrong kind or element type.
    ///
    /// ```brook
    /// int main() { float data[4], s<4>; streamWrite(data, s); }
    /// ```
    ///
    /// The stream always comes first: `streamWrite(s, data)`. A kernel takes streams of exactly the
    /// element types that it declares.
    ///
    /// ```brook
    /// int main() { float data[4], s<4>; streamWrite(s, data); }
    /// ```
    STREAM_ARGUMENT = "E0308";

    /// The target of a reduction does not cut its input into equal blocks.
    ///
    /// ```brook
    /// reduce void sum(float a<>, reduce float r<>) { r += a; }
    /// int main() { float grid<100, 200>, rows<100>; sum(grid, rows); }
    /// ```
    ///
    /// The target has the input's axes, and each of its extents divides the input's: `<100, 1>` sums
    /// each row, and `<1, 200>` each column.
    ///
    /// ```brook
    /// reduce void sum(float a<>, reduce float r<>) { r += a; }
    /// int main() { float grid<100, 200>, rows<100, 1>; sum(grid, rows); }
    /// ```
    REDUCTION_SHAPE = "E0309";

    /// Host code uses something that has a meaning only for one element of a kernel's domain.
    ///
    /// ```brook
    /// int main() { float s<4>; float4 place = indexof(s); }
    /// ```
    ///
    /// Move the code into a kernel. For the extents of a stream, use `streamSize`.
    ///
    /// ```brook
    /// int main() { float s<4>; float4 extents = streamSize(s); }
    /// ```
    KERNEL_ONLY = "E0310";

    /// The code is valid C, but has no counterpart in stable Rust. Attributes such as `cleanup` and
    /// `vector_size`, and labels inside a statement expression, are refused with this code too.
    ///
    /// ```brook
    /// void note(const char *format, ...) { }
    /// void (*logger)(const char *, ...) = note;
    /// ```
    ///
    /// A function of the program's own that takes `...` can be called but not pointed to, and takes
    /// only numbers and pointers. Point to a function that takes a `va_list`.
    ///
    /// ```brook
    /// #include <stdarg.h>
    /// void note(const char *format, va_list arguments) { }
    /// void (*logger)(const char *, va_list) = note;
    /// ```
    UNSUPPORTED_C = "E0311";

    /// The condition of a `_Static_assert` is false.
    ///
    /// ```brook
    /// struct Header { char tag; int size; };
    /// _Static_assert(sizeof(struct Header) == 5, "a header has 5 bytes");
    /// ```
    ///
    /// Correct the condition, or what it tests.
    ///
    /// ```brook
    /// struct __attribute__((packed)) Header { char tag; int size; };
    /// _Static_assert(sizeof(struct Header) == 5, "a header has 5 bytes");
    /// ```
    STATIC_ASSERTION = "E0312";

    /// An input is resized to an output's shape, and neither extent divides the other.
    ///
    /// ```brook
    /// kernel void copy(float a<>, out float r<>) { r = a; }
    /// int main() { float a<100>, r<64>; copy(a, r); }
    /// ```
    ///
    /// Position `i` of `n` reads element `i * m / n` of `m`, which is seldom what was meant. Give the
    /// streams one shape, or pass a view: `a.domain(0, 64)`.
    ///
    /// ```brook
    /// kernel void copy(float a<>, out float r<>) { r = a; }
    /// int main() { float a<100>, r<64>; copy(a.domain(0, 64), r); }
    /// ```
    UNEVEN_RESIZE = "W0301";

    /// A reduction's result depends on how the device groups the elements.
    ///
    /// ```brook
    /// reduce void squares(float a<>, reduce float r<>) { r += a * a; }
    /// int main() { float s<8>, total; squares(s, total); }
    /// ```
    ///
    /// The body also combines partial results, which here would be squared again. Square the elements
    /// in a kernel, and then sum them.
    ///
    /// ```brook
    /// kernel void square(float a<>, out float r<>) { r = a * a; }
    /// reduce void sum(float a<>, reduce float r<>) { r += a; }
    /// int main() { float s<8>, t<8>, total; square(s, t); sum(t, total); }
    /// ```
    NOT_ASSOCIATIVE = "W0302";

    /// A pointer is converted to another kind of pointer, or to or from an integer, with no cast.
    ///
    /// ```brook
    /// int main() { float x = 1; int *p = &x; }
    /// ```
    ///
    /// Correct the type, or write a cast if the bytes are meant to be read another way.
    ///
    /// ```brook
    /// int main() { float x = 1; float *p = &x; }
    /// ```
    POINTER_MISMATCH = "W0303";

    /// `streamRead` or `streamWrite` is given an array that is smaller than the stream.
    ///
    /// ```brook
    /// int main() { float data[4], s<8>; streamRead(s, data); }
    /// ```
    ///
    /// The call would stop the program with an error. Enlarge the array, or copy a view:
    /// `streamRead(s.domain(0, 4), data)`.
    ///
    /// ```brook
    /// int main() { float data[8], s<8>; streamRead(s, data); }
    /// ```
    MEMORY_TOO_SMALL = "W0304";

    /// Host code converts a vector to another width, which drops lanes or adds zeros.
    ///
    /// ```brook
    /// int main() { float4 v = {1, 2, 3, 4}; float2 w = v; }
    /// ```
    ///
    /// Name the lanes, as in `v.xy` or `float4(w, 0, 0)`.
    ///
    /// ```brook
    /// int main() { float4 v = {1, 2, 3, 4}; float2 w = v.xy; }
    /// ```
    HOST_LANES = "W0305";

    /// The literal format of a `printf`, a `scanf` or one of their kin does not match its arguments.
    ///
    /// ```brook
    /// int main() { float x = 1.5f; printf("%d\n", x); }
    /// ```
    ///
    /// Host code does not convert an argument to suit its conversion, so what is printed or stored
    /// is garbage. Change the conversion, or cast the argument.
    ///
    /// ```brook
    /// int main() { float x = 1.5f; printf("%g %d\n", x, (int)x); }
    /// ```
    FORMAT_MISMATCH = "W0306";
}
