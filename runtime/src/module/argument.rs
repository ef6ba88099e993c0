//! The arguments of a loaded kernel, which are checked when it is called.

use super::{ByteStream, Parameter, ParameterKind};
use crate::error::fail;
use crate::raw_stream::{Argument, RawStream};
use crate::{Element, Result, Shape, Stream};
use brook_kernel::ir::{Format, Layout};
use smallvec::SmallVec;
use std::any::type_name;

/// Makes the arguments of a loaded [`Kernel`](crate::module::Kernel), each an [`Arg`].
///
/// A constant is a value, a stream is a `&Stream`, and a gather array with declared extents may be a
/// slice.
#[macro_export]
macro_rules! args {
    ($($argument:expr),* $(,)?) => {
        [$($crate::module::Arg::from($argument)),*]
    };
}

/// One argument of a loaded kernel. [`args!`] makes a list of them.
#[derive(Clone)]
pub struct Arg<'a> {
    value: Value<'a>,
    /// Of its type in Rust, or in Brook if it has none there.
    type_name: &'a str,
}

#[derive(Clone)]
enum Value<'a> {
    Constant(SmallVec<[u8; 32]>, Layout),
    Bytes(&'a [u8]),
    Stream(&'a RawStream),
    Array(&'a [u8], Layout),
}

impl<'a> Arg<'a> {
    /// A constant as its bytes, for a struct that has no Rust type.
    pub fn bytes(bytes: &'a [u8]) -> Arg<'a> {
        Arg { value: Value::Bytes(bytes), type_name: "" }
    }

    /// What the engine takes for it, if it suits a parameter.
    pub(super) fn bind(&self, parameter: &Parameter) -> Result<Argument<'_>> {
        let (wanted, is_constant) =
            (&*parameter.element.layout, parameter.kind == ParameterKind::Constant);
        Ok(match &self.value {
            Value::Constant(bytes, layout) if is_constant && layout == wanted => {
                Argument::Constant(bytes)
            }
            Value::Bytes(bytes) if is_constant => {
                if bytes.len() != wanted.size as usize {
                    fail!(
                        Argument,
                        "`{parameter}` takes {} bytes, but is given {self}",
                        wanted.size
                    );
                }
                Argument::Constant(bytes)
            }
            Value::Stream(stream) if !is_constant && *stream.layout() == *wanted => {
                Argument::Stream(stream)
            }
            Value::Array(bytes, layout)
                if layout == wanted
                    && let Some(extents) = declared_extents(parameter) =>
            {
                let (shape, len) = (Shape::new(&extents)?, bytes.len() / layout.size as usize);
                if len != shape.len() {
                    fail!(
                        Shape,
                        "`{parameter}` has {} elements, but the slice has {len}",
                        shape.len()
                    );
                }
                Argument::Array(bytes, shape)
            }
            _ => {
                let form = if is_constant { "a value" } else { "a stream" };
                fail!(
                    Argument,
                    "`{parameter}` takes {form} of `{}`, but is given {self}",
                    parameter.element
                )
            }
        })
    }
}

fn declared_extents(parameter: &Parameter) -> Option<Vec<usize>> {
    let extents = parameter.extents.iter().copied().collect::<Option<_>>();
    extents.filter(|_| parameter.kind == ParameterKind::Gather)
}

impl std::fmt::Display for Arg<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = self.type_name.rsplit("::").next().unwrap_or_default();
        match self.value {
            Value::Constant(..) => write!(f, "a value of `{name}`"),
            Value::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Value::Stream(_) => write!(f, "a stream of `{name}`"),
            Value::Array(..) => write!(f, "a slice of `{name}`"),
        }
    }
}

impl std::fmt::Debug for Arg<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl<T: Element> From<T> for Arg<'_> {
    fn from(value: T) -> Self {
        let value = Value::Constant(bytemuck::bytes_of(&value).into(), T::layout());
        Arg { value, type_name: type_name::<T>() }
    }
}

impl From<bool> for Arg<'_> {
    fn from(truth: bool) -> Self {
        Arg { type_name: "bool", ..[truth].into() }
    }
}

impl<const N: usize> From<[bool; N]> for Arg<'_> {
    fn from(truths: [bool; N]) -> Self {
        let value =
            Value::Constant(truths.map(u8::from)[..].into(), Layout::vector(Format::U8, N as u32));
        Arg { value, type_name: type_name::<[bool; N]>() }
    }
}

impl<'a, T: Element> From<&'a Stream<T>> for Arg<'a> {
    fn from(stream: &'a Stream<T>) -> Self {
        Arg { value: Value::Stream(stream.raw()), type_name: type_name::<T>() }
    }
}

impl<'a, T: Element> From<&&'a Stream<T>> for Arg<'a> {
    fn from(stream: &&'a Stream<T>) -> Self {
        (*stream).into()
    }
}

impl<'a> From<&'a ByteStream> for Arg<'a> {
    fn from(stream: &'a ByteStream) -> Self {
        Arg { value: Value::Stream(&stream.raw), type_name: stream.element().name() }
    }
}

impl<'a, T: Element> From<&'a [T]> for Arg<'a> {
    fn from(elements: &'a [T]) -> Self {
        Arg {
            value: Value::Array(bytemuck::cast_slice(elements), T::layout()),
            type_name: type_name::<T>(),
        }
    }
}

impl<'a, T: Element, const N: usize> From<&'a [T; N]> for Arg<'a> {
    fn from(elements: &'a [T; N]) -> Self {
        elements[..].into()
    }
}

impl<'a, T: Element> From<&'a Vec<T>> for Arg<'a> {
    fn from(elements: &'a Vec<T>) -> Self {
        elements[..].into()
    }
}
