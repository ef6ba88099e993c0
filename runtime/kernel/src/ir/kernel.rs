//! A kernel: an element function, and the parameters that a call binds.

use super::{Expr, Function, Layout, Location, ParamId, Stmt, SubroutineId, Ty};
use serde::{Deserialize, Serialize};

/// Heads the encoded form, so that code from another release is refused rather than misread.
/// It goes up whenever the IR changes, which a test sees to.
pub const FORMAT: u32 = 3;

/// The role of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// One value for the whole call.
    Constant,
    /// A stream or iterator, resized to the domain.
    Input,
    /// A stream that gets one element from each run.
    Output,
    /// A read-only array with this many axes.
    Gather(u8),
    /// An array with this many axes, read and written anywhere.
    Scatter(u8),
    /// A variable output, with the most pushes that an element may make.
    Pushed(Option<u32>),
    /// The `reduce` parameter: it holds earlier elements, and the one input later ones.
    Accumulator,
}

/// A parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// The user's name.
    pub name: String,
    /// Its role.
    pub kind: Kind,
    /// Its element type.
    pub layout: Layout,
}

/// A parameter that the source does not list. A call makes its argument from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Implied {
    /// An input: the stream of an `inout` output, as it is before the call.
    Contents(ParamId),
    /// A constant `int4`: the extents of a stream, or those that an array sees in it.
    Extents(ParamId),
    /// The same for the domain.
    DomainExtents,
}

/// A `printf` or a failed `assert`.
///
/// A kernel with messages has one more parameter, the last: an unbounded variable
/// output of `uint`. To print, it pushes the message's index and then the bits of each argument,
/// an `int`, `uint` or `float` as the conversion asks. A `double` is pushed as three `float`s
/// whose sum it is, and its conversion is marked with `l`. A 64-bit integer is pushed as its low word
/// and its high word, and is marked with `ll`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// A C format with numeric conversions only, or the text of the assertion.
    pub text: Vec<u8>,
    /// How many words follow the index.
    pub words: u32,
    /// Whether the call fails.
    pub is_assertion: bool,
    /// Where it is.
    pub location: Location,
}

/// A function of its arguments, which may read tables and the kernel's gather arrays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subroutine {
    /// The name of the sub-kernel that it was made from.
    pub name: String,
    /// The types of its arguments.
    pub params: Vec<Ty>,
    /// Its body.
    pub function: Function,
}

impl Subroutine {
    /// The types of what it returns.
    pub fn results(&self) -> Vec<Ty> {
        let Some(Stmt::Return(values)) = self.function.body.last() else { return Vec::new() };
        values.iter().map(|&value| self.function[value].ty).collect()
    }
}

/// A kernel or reduce function that the host can call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// The user's name.
    pub name: String,
    /// The source files that locations refer to.
    pub files: Vec<String>,
    /// Where it is defined.
    pub location: Location,
    /// Its parameters, in the user's order, and then the implied ones.
    pub params: Vec<Param>,
    /// What each of those stands for.
    pub implied: Vec<Implied>,
    /// Its `GroupSize`, `.x` first. Groups tile the domain from its corner. Where one overhangs,
    /// the missing elements run at the nearest position inside, and all their writes are dropped.
    pub group: Option<[u32; 3]>,
    /// What it may print.
    pub messages: Vec<Message>,
    /// Its body.
    pub function: Function,
    /// What it calls, directly or not.
    pub subroutines: Vec<Subroutine>,
}

impl Kernel {
    /// The subroutines with their ids.
    pub fn each_subroutine(&self) -> impl Iterator<Item = (SubroutineId, &Subroutine)> {
        (0..).map(SubroutineId).zip(&self.subroutines)
    }

    /// The functions of its subroutines, and then its own.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.subroutines.iter().map(|it| &it.function).chain([&self.function])
    }

    /// The same kernel with other code.
    pub fn with_code(&self, function: Function, subroutines: Vec<Subroutine>) -> Kernel {
        Kernel {
            name: self.name.clone(),
            files: self.files.clone(),
            params: self.params.clone(),
            implied: self.implied.clone(),
            messages: self.messages.clone(),
            function,
            subroutines,
            ..*self
        }
    }

    /// How many parameters the source lists, and so how many arguments a call is given.
    pub fn arity(&self) -> usize {
        self.params.len() - self.implied.len() - usize::from(!self.messages.is_empty())
    }

    /// The parameters with their ids.
    pub fn each_param(&self) -> impl Iterator<Item = (ParamId, &Param)> {
        (0..).map(ParamId).zip(&self.params)
    }

    /// The first parameter of a kind.
    pub fn find(&self, kind: Kind) -> Option<ParamId> {
        self.each_param().find(|(_, param)| param.kind == kind).map(|(id, _)| id)
    }

    /// Whether it reads any element of a parameter.
    pub fn reads(&self, id: ParamId) -> bool {
        let is_read = |stmt: &Stmt| matches!(*stmt, Stmt::Let(_, Expr::Param(param, _) | Expr::Element { param, .. }) if param == id);
        self.functions().any(|function| function.any(is_read))
    }

    /// Whether this is a reduce function.
    pub fn is_reduction(&self) -> bool {
        self.find(Kind::Accumulator).is_some()
    }

    /// `file:line`, for a message.
    pub fn place(&self, location: Location) -> String {
        match self.files.get(location.file as usize) {
            Some(file) => format!("{file}:{}", location.line),
            None => "the runtime".to_owned(),
        }
    }

    /// The form that generated Rust carries.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(&(FORMAT, self)).expect("writing to a vector cannot fail")
    }

    /// The form in which C and C++ carry the kernels of a file.
    pub fn encode_all(kernels: &[&Kernel]) -> Vec<u8> {
        postcard::to_allocvec(&(FORMAT, kernels)).expect("writing to a vector cannot fail")
    }

    /// Reads and verifies what [`Kernel::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Kernel, String> {
        decode::<Kernel>(bytes).and_then(|kernel| kernel.verify().map(|()| kernel))
    }

    /// Likewise for [`Kernel::encode_all`].
    pub fn decode_all(bytes: &[u8]) -> Result<Vec<Kernel>, String> {
        let kernels: Vec<Kernel> = decode(bytes)?;
        kernels.iter().try_for_each(Kernel::verify).map(|()| kernels)
    }
}

fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let damaged = |error| format!("the kernel's code is damaged: {error}");
    let (format, rest) = postcard::take_from_bytes::<u32>(bytes).map_err(damaged)?;
    if format != FORMAT {
        return Err(format!(
            "another release of brcc-rs compiled it, to version {format} of the IR, and this runtime reads version {FORMAT}: compile the .br file again"
        ));
    }
    postcard::from_bytes(rest).map_err(damaged)
}

impl std::ops::Index<ParamId> for Kernel {
    type Output = Param;
    fn index(&self, id: ParamId) -> &Param {
        &self.params[id.index()]
    }
}

impl std::ops::Index<SubroutineId> for Kernel {
    type Output = Subroutine;
    fn index(&self, id: SubroutineId) -> &Subroutine {
        &self.subroutines[id.index()]
    }
}
