//! Declarations, and the types written in them.

use super::{Expr, Ident};
use crate::source::Span;

/// `static float a = 1, *b, s<10>;`: also typedefs, prototypes and bare `struct` definitions.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The comment that stands just before it, without comment marks.
    pub doc: Option<String>,
    pub specifiers: Specifiers,
    pub declarators: Vec<InitDeclarator>,
    pub span: Span,
}

/// One name of a declaration, with its initial value.
#[derive(Clone, Debug)]
pub struct InitDeclarator {
    /// Has a name.
    pub declarator: Declarator,
    pub initializer: Option<Initializer>,
}

/// The words before a declarator. The parser takes any of them anywhere; the checker says where
/// they belong. `auto`, `register` and `restrict` are dropped.
#[derive(Clone, Debug, Default)]
pub struct Specifiers {
    pub base: BaseType,
    pub storage: Option<Storage>,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_inline: bool,
    pub is_kernel: bool,
    /// On a function or on a parameter.
    pub is_reduce: bool,
    pub is_precise: bool,
    /// Set by `inout` too.
    pub is_out: bool,
    pub is_inout: bool,
    pub is_iter: bool,
    pub is_shared: bool,
    pub vout: Option<Vout>,
    /// From `Attribute[GroupSize(64)]`.
    pub attributes: Vec<Attribute>,
    /// They apply to each name that is declared.
    pub annotations: Vec<Annotation>,
    pub span: Span,
}

/// A GNU or Microsoft attribute that has a meaning, an `_Alignas` or a `_Static_assert`.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub kind: AnnotationKind,
    /// Without the underscores around it.
    pub name: Ident,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnotationKind {
    Packed,
    Aligned,
    Assertion,
    Unsupported,
}

/// What `typeof` or `_Alignof` is applied to, or an argument of a template.
#[derive(Clone, Debug)]
pub enum TypeOperand {
    Type(Box<TypeName>),
    Value(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Typedef,
    Extern,
    Static,
}

/// `vout[4]`, or `vout[]` without a bound.
#[derive(Clone, Debug)]
pub struct Vout {
    pub bound: Option<Box<Expr>>,
}

/// `GroupSize(8, 8, 1)`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Ident,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

/// The type that specifiers name.
#[derive(Clone, Debug, Default)]
pub enum BaseType {
    Void,
    /// Implicit `int` is `Int` too.
    Scalar(Scalar),
    /// Two to four lanes. `float4`, `uint` or `fixed` is `Named` where the program redefines it.
    Vector(Scalar, u8),
    /// Two to four rows, and as many columns.
    Matrix(Scalar, u8, u8),
    /// A typedef, or else the tag of a struct, union or enum.
    Named(Ident),
    Record(Box<Record>),
    Enum(Box<Enum>),
    TypeOf(TypeOperand),
    #[default]
    Invalid,
}

/// The arithmetic types. `signed char` is `Char`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    Float,
    Double,
    LongDouble,
    Fixed,
    ShortFixed,
    Half,
}

/// `struct Tag`, or a struct or union with its members.
#[derive(Clone, Debug)]
pub struct Record {
    pub is_union: bool,
    pub tag: Option<Ident>,
    pub members: Option<Vec<MemberDeclaration>>,
    pub annotations: Vec<Annotation>,
    /// The greatest alignment that `#pragma pack` allows its members.
    pub packing: Option<u8>,
    pub span: Span,
}

/// `float x, y;` in a struct. With no declarators it is an anonymous struct or union.
#[derive(Clone, Debug)]
pub struct MemberDeclaration {
    /// The comment that stands just before it, without comment marks.
    pub doc: Option<String>,
    pub specifiers: Specifiers,
    pub declarators: Vec<MemberDeclarator>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct MemberDeclarator {
    /// Has a name, unless it is a bit-field that only pads.
    pub declarator: Declarator,
    pub bit_width: Option<Expr>,
}

/// `enum Tag`, or an enum with its values.
#[derive(Clone, Debug)]
pub struct Enum {
    pub tag: Option<Ident>,
    pub enumerators: Option<Vec<Enumerator>>,
    pub annotations: Vec<Annotation>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: Ident,
    pub value: Option<Expr>,
}

/// A name, and the steps that make its type from the base type.
#[derive(Clone, Debug, Default)]
pub struct Declarator {
    pub name: Option<Ident>,
    /// To be applied in order: `int *a[2][3]` has pointer, array of 3, array of 2, and
    /// `float (*p)<>` has stream, pointer.
    pub derived: Vec<Derived>,
    /// Those that follow it.
    pub annotations: Vec<Annotation>,
    pub span: Span,
}

/// One step from a type to another.
#[derive(Clone, Debug)]
pub enum Derived {
    Pointer {
        is_const: bool,
        span: Span,
    },
    Array {
        length: Option<Box<Expr>>,
        span: Span,
    },
    /// `<10, 20>`, or `<>` with no extents.
    Stream {
        extents: Vec<Expr>,
        span: Span,
    },
    Function(Signature),
}

/// A parameter list.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Empty for `(void)` and `()`.
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    /// Written `()`, which in a declaration says nothing of the parameters.
    pub is_unspecified: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub span: Span,
}

/// A type without a name to declare, as in a cast.
#[derive(Clone, Debug)]
pub struct TypeName {
    pub specifiers: Specifiers,
    pub derived: Vec<Derived>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Initializer {
    /// `= e`.
    Expr(Expr),
    /// `= {a, b}`.
    List(Vec<ListItem>, Span),
    /// `float4 v(a, b, c, d);`.
    Construct(Vec<Expr>, Span),
}

/// `.a[2] = value` in braces; most have no designators.
#[derive(Clone, Debug)]
pub struct ListItem {
    pub designators: Vec<Designator>,
    /// An expression or a list.
    pub value: Initializer,
}

#[derive(Clone, Debug)]
pub enum Designator {
    Member(Ident),
    Index(Expr),
    /// GNU C's `[first ... last]`.
    Range(Expr, Expr),
}

impl Initializer {
    pub fn span(&self) -> Span {
        match self {
            Self::Expr(value) => value.span,
            Self::List(_, span) | Self::Construct(_, span) => *span,
        }
    }
}

impl Declarator {
    /// The parameters, if this declares a function.
    pub fn signature(&self) -> Option<&Signature> {
        match self.derived.last() {
            Some(Derived::Function(signature)) => Some(signature),
            _ => None,
        }
    }
}
