//! Codes 01xx: reading, preprocessing and parsing.

codes! {
    /// The text does not follow the grammar of C with Brook's additions.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2 }
    /// ```
    ///
    /// The message says what could have come next: here, a `;`.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2; }
    /// ```
    SYNTAX = "E0101";

    /// A comment, a string, a `{`, an `#if` or the arguments of a macro are never closed.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2; } /* doubles it
    /// ```
    ///
    /// Add what is missing: here, `*/`. A string must end on the line where it starts.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2; } /* doubles it */
    /// ```
    UNCLOSED = "E0102";

    /// A character that has no meaning in C stands outside comments and strings.
    ///
    /// ```brook
    /// kernel void less(float a<>, out float r<>) { r = a − 1; }
    /// ```
    ///
    /// Code copied from a document often has curly quotes, long dashes or spaces that do not
    /// break. Type the character again.
    ///
    /// ```brook
    /// kernel void less(float a<>, out float r<>) { r = a - 1; }
    /// ```
    STRAY_CHARACTER = "E0103";

    /// A number, character or string is not written as C requires.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2f; }
    /// ```
    ///
    /// A float needs a point or an exponent before its suffix: `2.0f`.
    ///
    /// ```brook
    /// kernel void twice(float a<>, out float r<>) { r = a * 2.0f; }
    /// ```
    BAD_LITERAL = "E0104";

    /// The words before a declared name contradict each other.
    ///
    /// ```brook
    /// unsigned float total;
    /// ```
    ///
    /// Only integers are signed or unsigned. Keep the words that you mean.
    ///
    /// ```brook
    /// float total;
    /// ```
    BAD_SPECIFIERS = "E0105";

    /// Host code uses a part of C++.
    ///
    /// ```brook
    /// void bump(int &count) { count++; }
    /// ```
    ///
    /// Host code is C, with only the few C++ habits that old Brook programs rely on. With
    /// `--host c++`, the system's C++ compiler takes it instead. Otherwise write it in C, here with a
    /// pointer.
    ///
    /// ```brook
    /// void bump(int *count) { ++*count; }
    /// ```
    CPP_FEATURE = "E0106";

    /// A file that is named in an `#include`, or given to the compiler, cannot be read.
    ///
    /// ```brook
    /// #include "maths.h"
    /// ```
    ///
    /// A name in quotes is sought beside the file that includes it, then among the built-in
    /// headers, then in each folder given with `-I`. Correct the name, or add its folder.
    ///
    /// ```brook
    /// #include "math.h"
    /// ```
    UNREADABLE_FILE = "E0107";

    /// A line that starts with `#` is not a directive, or lacks a part.
    ///
    /// ```brook
    /// #defin SIZE 16
    /// ```
    ///
    /// The directives are those of C99; this one is spelt `#define`.
    ///
    /// ```brook
    /// #define SIZE 16
    /// ```
    BAD_DIRECTIVE = "E0108";

    /// The preprocessor reached an `#error`.
    ///
    /// ```brook
    /// #ifndef TILE
    /// #error TILE must be defined
    /// #endif
    /// ```
    ///
    /// The text is the program's own. Meet the condition around it: here, with `-D TILE=8` or a `#define`.
    ///
    /// ```brook
    /// #define TILE 8
    /// #ifndef TILE
    /// #error TILE must be defined
    /// #endif
    /// ```
    ERROR_DIRECTIVE = "E0109";

    /// A macro is given more or fewer arguments than it has parameters.
    ///
    /// ```brook
    /// #define LIST(items) items
    /// int pair[] = LIST({1, 2});
    /// ```
    ///
    /// Every comma outside parentheses separates two arguments, even in braces or angle brackets.
    /// Put parentheses around the argument, or give the macro `...`.
    ///
    /// ```brook
    /// #define LIST(...) __VA_ARGS__
    /// int pair[] = LIST({1, 2});
    /// ```
    MACRO_ARGUMENTS = "E0110";

    /// The source passes one of the compiler's limits on size or depth.
    ///
    /// ```brook
    /// #include __FILE__
    /// ```
    ///
    /// The limits lie far above real programs, so the usual cause is a header that includes itself
    /// or a macro that multiplies without end. Give such a header `#pragma once` or a guard.
    ///
    /// ```brook
    /// #ifndef GUARD
    /// #define GUARD
    /// #include __FILE__
    /// #endif
    /// ```
    SOURCE_LIMIT = "E0111";

    /// A header in angle brackets is neither built in nor on the `-I` path, and is left out.
    ///
    /// ```brook
    /// #include <windows.h>
    /// ```
    ///
    /// The kernels of the file still compile. If host code needs a function from the header,
    /// declare that function yourself; otherwise remove the line.
    ///
    /// ```brook
    /// extern void Sleep(unsigned milliseconds);
    /// ```
    UNKNOWN_HEADER = "W0101";

    /// A number that starts with `0` is octal, and ends at its first 8 or 9.
    ///
    /// ```brook
    /// const int month = 09;
    /// ```
    ///
    /// As in BrookGPU, this is 0. Write `9`.
    ///
    /// ```brook
    /// const int month = 9;
    /// ```
    OCTAL_DIGIT = "W0102";

    /// A macro is defined again with another body, which counts from there on.
    ///
    /// ```brook
    /// #define SIZE 16
    /// #define SIZE 32
    /// ```
    ///
    /// Write `#undef SIZE` first if that is meant, or `#ifndef SIZE` around a default.
    ///
    /// ```brook
    /// #define SIZE 16
    /// #undef SIZE
    /// #define SIZE 32
    /// ```
    MACRO_REDEFINED = "W0103";

    /// The preprocessor reached a `#warning`.
    ///
    /// ```brook
    /// #warning this path is slow
    /// ```
    ///
    /// The text is the program's own. Remove the line, or meet the condition around it.
    ///
    /// ```brook
    /// #ifdef SLOW
    /// #warning this path is slow
    /// #endif
    /// ```
    WARNING_DIRECTIVE = "W0104";

    /// A `packed` attribute stands where it changes nothing, or a `#pragma pack` cannot be read.
    /// gcc passes over these too.
    ///
    /// ```brook
    /// typedef struct { char tag; int size; } Header __attribute__((packed));
    /// ```
    ///
    /// `packed` goes after `struct`, after the closing brace, or on a member.
    ///
    /// ```brook
    /// typedef struct { char tag; int size; } __attribute__((packed)) Header;
    /// ```
    NO_EFFECT = "W0105";
}
