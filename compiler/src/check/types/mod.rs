//! The types of C and Brook, which host code and kernels share.
//!
//! Qualifiers are not part of a type: `const` is a property of a variable.

mod layout;
mod matrix;
mod scalar;

use std::rc::Rc;

use crate::source::Span;
use crate::target::Target;
pub use layout::{Layout, Member, Packing, Placement};
pub use matrix::Matrix;
pub use scalar::Scalar;

/// A type. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Stands where an error was reported, and raises no further ones.
    Invalid,
    Void,
    Scalar(Scalar),
    /// Two to four lanes.
    Vector(Scalar, u8),
    Record(RecordId),
    Array(Rc<Type>, Length),
    Pointer(Rc<Type>),
    Function(Rc<FunctionType>),
    /// A handle to a stream, a view or an iterator with this element type.
    Stream(Rc<Type>),
}

/// How many elements an array has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    /// Written `[]`.
    Unknown,
    /// Known at run time, and kept in the host function's local of this index.
    Variable(u32),
}

/// What a host function takes and returns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    /// Arrays and functions are pointers here already.
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    /// Declared with `()`, so a call may pass anything.
    pub is_unspecified: bool,
}

/// Names a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub u32);

/// A struct, a union, or the rows of a matrix.
#[derive(Clone, Debug)]
pub struct Record {
    /// The first typedef that names it, else its tag. Two records may have one name.
    pub name: Option<String>,
    pub tag: Option<String>,
    pub doc: Option<String>,
    pub is_union: bool,
    pub matrix: Option<Matrix>,
    pub fields: Vec<Field>,
    /// `None` until the members are known.
    pub layout: Option<Layout>,
    /// Whether a member is less aligned than its type.
    pub is_packed: bool,
    /// The alignment that it would have without attributes and pragmas.
    pub natural_align: u64,
    /// How many records and arrays lie inside one another in it, counting itself.
    pub depth: usize,
    pub span: Span,
}

impl Record {
    /// One whose members are not known yet.
    pub fn new(name: Option<String>, is_union: bool, span: Span) -> Self {
        Record {
            tag: name.clone(),
            name,
            doc: None,
            is_union,
            matrix: None,
            fields: Vec::new(),
            layout: None,
            is_packed: false,
            natural_align: 1,
            depth: 1,
            span,
        }
    }

    /// Whether an attribute or a pragma has changed its alignment or a member's.
    pub fn has_altered_alignment(&self) -> bool {
        self.is_packed || self.layout.is_some_and(|layout| layout.align != self.natural_align)
    }
}

/// A member of a record, in its place.
#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub doc: Option<String>,
    pub ty: Type,
    /// Bytes from the start of the record; for a bit-field, to the byte of its first bit.
    pub offset: u64,
    /// Below that of its type if it is packed.
    pub align: u64,
    pub bits: Option<Bits>,
}

/// Where a bit-field lies, from its field's offset on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// Below 8.
    pub shift: u8,
    pub width: u8,
}

/// Every record of a program, and the target that they are laid out for.
#[derive(Debug, Default)]
pub struct Types {
    pub target: Target,
    records: Vec<Record>,
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const CHAR: Type = Type::Scalar(Scalar::Char);
    pub const INT: Type = Type::Scalar(Scalar::Int);
    pub const LONG: Type = Type::Scalar(Scalar::Long);
    pub const ULONG: Type = Type::Scalar(Scalar::ULong);
    pub const DOUBLE: Type = Type::Scalar(Scalar::Double);

    /// A scalar for one lane, else a vector.
    pub fn with_lanes(lane: Scalar, count: u8) -> Type {
        if count == 1 { Type::Scalar(lane) } else { Type::Vector(lane, count) }
    }

    pub fn pointer_to(self) -> Type {
        Type::Pointer(Rc::new(self))
    }

    /// The lane type and count of a scalar or vector.
    pub fn lanes(&self) -> Option<(Scalar, u8)> {
        match *self {
            Type::Scalar(lane) => Some((lane, 1)),
            Type::Vector(lane, count) => Some((lane, count)),
            _ => None,
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Type::Scalar(scalar) = *self { Some(scalar) } else { None }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Type::Pointer(pointee) = self { Some(pointee) } else { None }
    }

    /// The function that a function pointer points to.
    pub fn pointed_function(&self) -> Option<&Rc<FunctionType>> {
        if let Some(Type::Function(function)) = self.pointee() { Some(function) } else { None }
    }

    pub fn is_invalid(&self) -> bool {
        matches!(self, Type::Invalid)
    }

    pub fn is_integer(&self) -> bool {
        self.scalar().is_some_and(|scalar| !scalar.is_floating())
    }

    /// Whether two declarations may give one thing these types: equal, but for what one omits.
    pub fn is_compatible(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Invalid, _) | (_, Type::Invalid) => true,
            (Type::Scalar(Scalar::Enum), Type::Scalar(Scalar::Int | Scalar::UInt))
            | (Type::Scalar(Scalar::Int | Scalar::UInt), Type::Scalar(Scalar::Enum)) => true,
            (Type::Pointer(a), Type::Pointer(b)) => a.is_compatible(b),
            (Type::Array(_, Length::Fixed(m)), Type::Array(_, Length::Fixed(n))) if m != n => false,
            (Type::Array(a, _), Type::Array(b, _)) => a.is_compatible(b),
            (Type::Function(a), Type::Function(b)) => {
                let pairs_agree = a.parameters.len() == b.parameters.len()
                    && a.is_variadic == b.is_variadic
                    && a.parameters.iter().zip(&b.parameters).all(|(a, b)| a.is_compatible(b));
                a.result.is_compatible(&b.result)
                    && (a.is_unspecified || b.is_unspecified || pairs_agree)
            }
            _ => self == other,
        }
    }

    /// The type as kernels, streams and Rust see it: an enum is an `int` to them.
    pub fn outside_host(&self) -> Type {
        match self {
            Type::Scalar(Scalar::Enum) => Type::INT,
            Type::Array(element, length) => Type::Array(element.outside_host().into(), *length),
            _ => self.clone(),
        }
    }

    /// What is left when every pair of array brackets is taken off.
    pub fn innermost_element(&self) -> &Type {
        if let Type::Array(element, _) = self { element.innermost_element() } else { self }
    }

    /// The largest part of a variable-length array that has a fixed size; else the type itself.
    pub fn fixed_part(&self) -> &Type {
        match self {
            Type::Array(element, _) if self.is_variable_length() => element.fixed_part(),
            _ => self,
        }
    }

    /// Whether the size is known only at run time.
    pub fn is_variable_length(&self) -> bool {
        match self {
            Type::Array(_, Length::Variable(_)) => true,
            Type::Array(element, _) => element.is_variable_length(),
            _ => false,
        }
    }
}

impl Types {
    pub fn of(target: Target) -> Types {
        Types { target, records: Vec::new() }
    }

    /// `size_t`.
    pub fn size_type(&self) -> Type {
        Type::Scalar(Scalar::unsigned(self.target.size_bytes()))
    }

    pub fn add(&mut self, record: Record) -> RecordId {
        self.records.push(record);
        RecordId(self.records.len() as u32 - 1)
    }

    /// Forgets `duplicate` and returns `original`, unless later records may name it.
    pub fn discard_last(&mut self, duplicate: RecordId, original: RecordId) -> RecordId {
        if duplicate.0 as usize + 1 == self.records.len() {
            self.records.pop();
        }
        original
    }

    pub fn record(&self, id: RecordId) -> &Record {
        &self.records[id.0 as usize]
    }

    pub fn record_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.records[id.0 as usize]
    }

    pub fn is_union(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(id) if self.record(*id).is_union)
    }

    /// Every record, in the order of first mention.
    pub fn records(&self) -> impl Iterator<Item = (RecordId, &Record)> {
        self.records.iter().enumerate().map(|(index, record)| (RecordId(index as u32), record))
    }

    /// The part of `ty` that keeps it from being a stream's element, if there is one.
    pub fn non_element_part<'a>(&'a self, ty: &'a Type) -> Option<&'a Type> {
        let mut pending = vec![ty];
        let mut seen = std::collections::HashSet::new();
        while let Some(part) = pending.pop() {
            match part {
                Type::Invalid => {}
                Type::Scalar(lane) | Type::Vector(lane, _) if lane.is_element() => {}
                Type::Array(element, Length::Fixed(1..)) if part != ty => pending.push(element),
                Type::Record(id) if seen.insert(*id) => {
                    let Record { is_union, fields, .. } = self.record(*id);
                    let is_plain = |field: &Field| field.bits.is_none() && !field.name.is_empty();
                    if *is_union
                        || fields.is_empty()
                        || !fields.iter().all(is_plain)
                        || self.has_misaligned_member(*id)
                    {
                        return Some(part);
                    }
                    pending.extend(fields.iter().map(|field| &field.ty));
                }
                Type::Record(_) => {}
                _ => return Some(part),
            }
        }
        None
    }

    /// The type as a programmer would write it: `float4`, `char *`, `float<>`.
    pub fn name(&self, ty: &Type) -> String {
        self.spell(ty, String::new())
    }

    /// Writes `ty` around `inner`, the part of a declarator that is spelled already.
    fn spell(&self, ty: &Type, inner: String) -> String {
        let grouped = if inner.starts_with('*') { format!("({inner})") } else { inner.clone() };
        let base = match ty {
            Type::Invalid => "?".to_owned(),
            Type::Void => "void".to_owned(),
            Type::Scalar(scalar) => scalar.name().to_owned(),
            Type::Vector(lane, count) => format!("{}{count}", lane.name()),
            Type::Record(id) => match self.record(*id) {
                Record { name: Some(name), .. } => name.clone(),
                Record { is_union: true, .. } => "union {...}".to_owned(),
                Record { .. } => "struct {...}".to_owned(),
            },
            Type::Pointer(pointee) => return self.spell(pointee, format!("*{inner}")),
            Type::Stream(element) => return self.spell(element, format!("{grouped}<>")),
            Type::Array(element, Length::Fixed(length)) => {
                return self.spell(element, format!("{grouped}[{length}]"));
            }
            Type::Array(element, _) => return self.spell(element, format!("{grouped}[]")),
            Type::Function(function) => {
                let mut list: Vec<_> = function.parameters.iter().map(|ty| self.name(ty)).collect();
                list.extend(function.is_variadic.then(|| "...".to_owned()));
                return self.spell(&function.result, format!("{grouped}({})", list.join(", ")));
            }
        };
        let gap = if inner.starts_with(['*', '(']) { " " } else { "" };
        format!("{base}{gap}{inner}")
    }
}
