//! The words that the language itself provides, and what to say of each.

use crate::check::kernel::intrinsics;
use crate::parse::terminal::LANE_TYPES;
use crate::syntax::Scalar;

/// A built-in name.
pub struct Word {
    pub name: String,
    pub usage: String,
    pub doc: &'static str,
    pub is_function: bool,
}

/// Each row is a name, its use and its meaning.
type Table = [(&'static str, &'static str, &'static str)];

const KEYWORDS: &Table = &[
    (
        "kernel",
        "kernel void f(float a<>, out float r<>)",
        "A function that runs once for each element of its output streams.",
    ),
    (
        "reduce",
        "reduce void f(float a<>, reduce float r<>)",
        "An associative function that combines the elements of a stream, and its result.",
    ),
    ("out", "out float r<>", "An output stream, or with `[]` a scatter array."),
    ("inout", "inout float w<>", "An output that starts with the value of its stream."),
    (
        "precise",
        "precise kernel void f(...)",
        "Rounds each `+ - * /` and `sqrt` as IEEE says, so that every back end gives the same bits.",
    ),
    (
        "template",
        "template <typename T, int N>",
        "Makes the kernel after it one for any such types and numbers.",
    ),
    ("typename", "template <typename T>", "A parameter of a template that is a type."),
    (
        "operator",
        "kernel Complex operator*(Complex a, Complex b)",
        "Defines an operator for a struct.",
    ),
    (
        "vout",
        "vout[4] float v<>",
        "An output to which each element can `push` values, up to the bound.",
    ),
    (
        "iter",
        "iter float s<100> = iter(low, high)",
        "A stream of evenly spaced values that takes no storage.",
    ),
    ("shared", "shared float tile[64]", "An array that the elements of a group share."),
    ("discard", "discard;", "Leaves this element's outputs as they were before the call."),
    (
        "indexof",
        "float4 indexof(stream)",
        "The current element's position in the stream; `.x` is the last axis.",
    ),
    ("Attribute", "Attribute[GroupSize(64)]", "Runs the kernel after it in groups of this size."),
];

const HOST_FUNCTIONS: &Table = &[
    ("streamRead", "streamRead(stream, memory)", "Copies host memory into the stream."),
    ("streamWrite", "streamWrite(stream, memory)", "Copies the stream out to host memory."),
    (
        "streamPart",
        "uint2 streamPart(stream)",
        "The first element that this process holds, and how many it holds.",
    ),
    (
        "streamReadPart",
        "streamReadPart(stream, memory)",
        "Copies host memory into this process's part of the stream.",
    ),
    (
        "streamWritePart",
        "streamWritePart(stream, memory)",
        "Copies this process's part of the stream out to host memory.",
    ),
    (
        "streamSwap",
        "streamSwap(a, b)",
        "Exchanges the storage and shapes of two streams, without copying.",
    ),
    ("streamSize", "float4 streamSize(stream)", "The stream's extents; `.x` is the last axis."),
    (
        "streamPrint",
        "streamPrint(stream)",
        "Prints the elements, a line for each run of the last axis.",
    ),
    (
        "streamScatterOp",
        "streamScatterOp(destination, index, source, op)",
        "Combines `source[i]` into `destination[index[i]]`.",
    ),
    (
        "streamGatherOp",
        "streamGatherOp(destination, index, source, op)",
        "Sets `destination[i]` to `source[index[i]]`, then applies `op` to that element.",
    ),
];

const STREAM_METHODS: &Table =
    &[("domain", "stream.domain(low, high)", "A view of a half-open box of the stream.")];

const KERNEL_METHODS: &Table = &[
    (
        "domainOffset",
        "f.domainOffset(uint4 offset)",
        "Where the domain of the kernel's next call starts.",
    ),
    ("domainSize", "f.domainSize(uint4 size)", "The size of the domain of the kernel's next call."),
];

const C_KEYWORDS: &str = "break case const continue default do else enum extern false for goto if inline long \
                          return signed sizeof static struct switch true typedef union unsigned void while";

fn words(table: &'static Table, is_function: bool) -> impl Iterator<Item = Word> {
    table.iter().map(move |&(name, usage, doc)| Word {
        name: name.into(),
        usage: usage.into(),
        doc,
        is_function,
    })
}

fn plain(name: String) -> Word {
    Word { name, usage: String::new(), doc: "", is_function: false }
}

fn intrinsic(row: &intrinsics::Intrinsic) -> Word {
    Word { name: row.name.into(), usage: row.signature(), doc: row.doc, is_function: true }
}

/// Every word that can start an expression, a statement or a declaration.
pub fn all() -> impl Iterator<Item = Word> {
    let types =
        LANE_TYPES.iter().flat_map(|&(_, lane)| (1..=4).map(move |width| type_name(lane, width)));
    let shapes = (2..=4).flat_map(|rows| (2..=4).map(move |columns| format!("{rows}x{columns}")));
    let types = types
        .chain(shapes.flat_map(|shape| ["float", "double"].map(|lane| format!("{lane}{shape}"))));
    let library =
        crate::libc::function_names().map(|name| Word { is_function: true, ..plain(name.into()) });
    words(KEYWORDS, false)
        .chain(words(HOST_FUNCTIONS, true))
        .chain(intrinsics::ALL.iter().map(intrinsic))
        .chain(types.chain(C_KEYWORDS.split(' ').map(str::to_owned)).map(plain))
        .chain(library)
}

/// The word `name`, if there is something to say of it.
pub fn find(name: &str) -> Option<Word> {
    let described = all().find(|word| word.name == name && !word.doc.is_empty());
    described.or_else(|| intrinsics::find(name).map(intrinsic))
}

/// What can follow the `.` after a kernel's name, or else after a stream.
pub fn methods(of_kernel: bool) -> impl Iterator<Item = Word> {
    words(if of_kernel { KERNEL_METHODS } else { STREAM_METHODS }, true)
}

/// Brook's name for `width` lanes.
pub fn type_name(lane: Scalar, width: u8) -> String {
    let lane = LANE_TYPES.iter().find(|&&(_, each)| each == lane).map_or("long", |(name, _)| name);
    if width == 1 { lane.to_owned() } else { format!("{lane}{width}") }
}

#[cfg(test)]
#[test]
fn every_stream_function_is_described() {
    for (name, parameters) in crate::check::host::stream::STREAM_FUNCTIONS {
        assert!(find(name).unwrap().usage.ends_with(&format!("{name}({parameters})")));
    }
}
