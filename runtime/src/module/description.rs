//! What a loaded kernel says of its parameters.

use brook_kernel::ir::Layout;
use std::fmt;
use std::sync::Arc;

/// The type of a constant or of a stream's elements. It displays as its name.
#[derive(Clone, Debug, PartialEq)]
pub struct ElementType {
    pub(super) name: Arc<str>,
    pub(super) layout: Arc<Layout>,
    pub(super) members: Arc<[Member]>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub(super) name: String,
    pub(super) offset: usize,
    pub(super) element: ElementType,
    pub(super) extents: Vec<usize>,
}

/// A parameter of a kernel. It displays as Brook declares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub(super) name: String,
    pub(super) kind: ParameterKind,
    pub(super) element: ElementType,
    pub(super) extents: Vec<Option<usize>>,
}

/// What a kernel does with a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// `float a`.
    Constant,
    /// `float a<>`.
    Input,
    /// `out float r<>`.
    Output,
    /// `inout float w<>`.
    InOut,
    /// `float g[]`.
    Gather,
    /// `out float s[]`.
    Scatter,
    /// `vout[] float v<>`.
    VariableOutput,
    /// `reduce float total<>`.
    Reduce,
}

impl ElementType {
    /// Its name in the source, such as `float4` or `Particle`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes, with any padding.
    pub fn size(&self) -> usize {
        self.layout.size as usize
    }

    /// Those of a struct, in order. Any other type has none.
    pub fn members(&self) -> &[Member] {
        &self.members
    }
}

impl Member {
    /// Its name in the source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes from the start of the struct.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Its type, or if it is an array, that of its items.
    pub fn element(&self) -> &ElementType {
        &self.element
    }

    /// Those of an array, the slowest axis first. Any other member has none.
    pub fn extents(&self) -> &[usize] {
        &self.extents
    }
}

impl Parameter {
    /// Its name in the source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the kernel does with it.
    pub fn kind(&self) -> ParameterKind {
        self.kind
    }

    /// Its type, or that of its elements.
    pub fn element(&self) -> &ElementType {
        &self.element
    }

    /// One for each axis of a gather or scatter array, with the extent if that is declared.
    pub fn extents(&self) -> &[Option<usize>] {
        &self.extents
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (specifier, brackets) = match self.kind {
            ParameterKind::Constant | ParameterKind::Gather => ("", ""),
            ParameterKind::Input => ("", "<>"),
            ParameterKind::Output => ("out ", "<>"),
            ParameterKind::InOut => ("inout ", "<>"),
            ParameterKind::Scatter => ("out ", ""),
            ParameterKind::VariableOutput => ("vout[] ", "<>"),
            ParameterKind::Reduce => ("reduce ", "<>"),
        };
        write!(f, "{specifier}{} {}{brackets}", self.element, self.name)?;
        self.extents.iter().try_for_each(|extent| match extent {
            Some(extent) => write!(f, "[{extent}]"),
            None => f.write_str("[]"),
        })
    }
}
