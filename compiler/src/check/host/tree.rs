//! The typed host program: C with every conversion written out, ready to be spelled in Rust.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::check::KernelId;
use crate::check::constant::Constant;
use crate::check::types::{FunctionType, Scalar, Type};
use crate::source::Span;
use crate::syntax::BinaryOp;

/// Declares [`Host`]'s tables, each with its type of id.
macro_rules! tables {
    ($($table:ident: $id:ident => $item:ident, $add:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl Host {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$table.push(item);
                $id(self.$table.len() as u32 - 1)
            }
        }

        impl std::ops::Index<$id> for Host {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$id> for Host {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}

tables! {
    enumerators: EnumeratorId => Enumerator, add_enumerator;
    globals: GlobalId => Global, add_global;
    functions: FunctionId => Function, add_function;
    locals: LocalId => Local, add_local;
    labels: LabelId => Label, add_label;
}

impl Host {
    /// Whether the program defines any host function.
    pub fn has_code(&self) -> bool {
        self.functions.iter().any(|function| function.definition.is_some())
    }
}

/// The host code of all the source files.
#[derive(Debug, Default)]
pub struct Host {
    pub enumerators: Vec<Enumerator>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub locals: Vec<Local>,
    pub labels: Vec<Label>,
    /// Assigns the globals whose first values are computed at run time, in order, before `main`.
    pub startup: Vec<Stmt>,
    pub main: Option<FunctionId>,
}

#[derive(Debug)]
pub struct Enumerator {
    pub name: String,
    /// `Int` if that holds the value, else `UInt`.
    pub scalar: Scalar,
    pub value: i128,
}

/// Where a global or a function is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In the source files.
    Program,
    /// In an object file or library that the linker is given.
    External,
    /// In the platform's C library.
    Library,
    /// In `brook::raw::host::library`.
    Runtime,
}

/// A variable that lasts as long as the program: one at file scope, or a `static` local.
#[derive(Debug)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    /// Its alignment, if that is above its type's.
    pub align: Option<u64>,
    pub origin: Origin,
    pub is_static: bool,
    pub is_const: bool,
    /// Made of literals, aggregates and addresses only. Without one, it starts as zero.
    pub initializer: Option<Expr>,
    /// Known only for a `const`.
    pub value: Option<Constant>,
    /// Whether its initialiser has a literal that ends in `ll` or `ull`.
    pub has_wide_literal: bool,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub doc: Option<String>,
    pub ty: Rc<FunctionType>,
    pub origin: Origin,
    pub is_static: bool,
    pub definition: Option<FunctionBody>,
}

#[derive(Debug)]
pub struct FunctionBody {
    /// A stream parameter refers to the caller's variable.
    pub parameters: Vec<LocalId>,
    /// What `va_start` reads, in a function that takes `...`.
    pub variadic: Option<LocalId>,
    pub statements: Vec<Stmt>,
}

/// A parameter, an automatic variable, or a temporary.
#[derive(Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    /// Its alignment, if that is above its type's.
    pub align: Option<u64>,
    pub is_const: bool,
    pub is_parameter: bool,
    /// Whether it is assigned, or has its address taken, after its declaration.
    pub is_changed: bool,
    /// Known only for a `const`.
    pub value: Option<Constant>,
}

/// A `goto` label, a `case` or a `default`.
#[derive(Debug)]
pub struct Label {
    pub name: String,
}

#[derive(Debug)]
pub enum Stmt {
    Expr(Expr),
    /// Without a value it starts as zero.
    Declare(LocalId, Option<Expr>),
    /// A variable-length array, and how many elements of fixed size it has in all.
    DeclareVariableArray(LocalId, Expr),
    /// Evaluates the expression unless the `bool` global is set, and sets it.
    Once(GlobalId, Expr),
    /// Braces that the user wrote.
    Block(Vec<Stmt>),
    /// The scope of the variables that a `for` declares.
    Scope(Vec<Stmt>),
    If {
        arms: Vec<(Expr, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Label(LabelId),
    Goto(LabelId),
    Break,
    Continue,
    Return(Option<Expr>),
}

/// A `while`, `do` or `for`.
#[derive(Debug)]
pub struct Loop {
    pub condition: Option<Expr>,
    /// False for `do`.
    pub tests_first: bool,
    pub body: Vec<Stmt>,
    pub step: Option<Expr>,
}

#[derive(Debug)]
pub struct Switch {
    pub value: Expr,
    /// Each `case` as a literal or an enumerator, or `None` for `default`, in the order written.
    pub cases: Vec<(Option<Expr>, LabelId)>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

/// Conditions and comparisons have type `bool`; an operator's operands have one type.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Invalid,
    /// All bytes zero: also the null pointer.
    Zero,
    Int(i128),
    Float(f64),
    /// An array of characters, cut or padded with zeros to the length of its type.
    String(Vec<u8>),
    /// The lanes, elements or fields of a new value, by index. Those left out are zero.
    Aggregate(BTreeMap<u64, Expr>),
    Enumerator(EnumeratorId),
    Local(LocalId),
    Global(GlobalId),
    /// The address of a function.
    Function(FunctionId),
    /// A field of a record, or a lane of a vector.
    Part(Box<Expr>, usize),
    Deref(Box<Expr>),
    AddressOf(Box<Expr>),
    /// The address of an array's first element.
    Decay(Box<Expr>),
    /// Between numbers and pointers, or to `void`.
    Convert(Box<Expr>),
    Negate(Box<Expr>),
    /// `!` of a `bool`, `~` of an integer.
    Not(Box<Expr>),
    /// On numbers, or a comparison of pointers. Only a shift's count has a type of its own.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// A pointer moved by a number of elements of fixed size.
    Offset {
        pointer: Box<Expr>,
        count: Box<Expr>,
        is_backwards: bool,
    },
    /// How many elements of fixed size the first pointer is past the second.
    Distance(Box<Expr>, Box<Expr>),
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// An assignment whose value reads `Target`: `+=`, `++` and their kin.
    Update {
        target: Box<Expr>,
        value: Box<Expr>,
        yields_old: bool,
    },
    /// What the target of the innermost `Update` holds.
    Target,
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Comma(Box<Expr>, Box<Expr>),
    /// A statement expression, and its value unless that is `void`. Jumps may leave it, but none
    /// enters it.
    Statements(Rc<[Stmt]>, Option<Box<Expr>>),
    /// Names a value so that `body` can use it more than once.
    Let {
        local: LocalId,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    /// A condition, and its text.
    Assert(Box<Expr>, String),
    Stream(Box<StreamOp>),
}

/// What host code does with streams. Extents and corners are `long`s.
#[derive(Clone, Debug)]
pub enum StreamOp {
    /// Extents outermost first.
    New(Vec<Expr>),
    Iterator {
        extents: Vec<Expr>,
        start: Expr,
        end: Expr,
    },
    /// The corners are integer scalars or vectors, in (x, y, ...) order.
    View {
        stream: Expr,
        start: Expr,
        end: Expr,
    },
    /// `streamRead`.
    Upload(Transfer),
    /// `streamWrite`.
    Download(Transfer),
    Swap(Expr, Expr),
    Size(Expr),
    Part(Expr),
    Print(Expr),
    Scatter(Indirect),
    Gather(Indirect),
    /// Has the type of the elements if one of the arguments is [`Argument::Result`].
    Call(KernelId, Vec<Argument>),
    /// For the next call of any kernel or template of this name, as is `DomainSize`.
    DomainOffset(String, Expr),
    DomainSize(String, Expr),
}

#[derive(Clone, Debug)]
pub struct Transfer {
    pub stream: Expr,
    pub memory: Expr,
    /// The bytes at `memory`, where it is a whole variable.
    pub capacity: Option<Expr>,
    /// Whether it has only the elements that this process holds.
    pub is_part: bool,
}

/// The operands of `streamScatterOp` or `streamGatherOp`.
#[derive(Clone, Debug)]
pub struct Indirect {
    pub destination: Expr,
    pub index: Expr,
    pub source: Expr,
    pub combine: Combine,
}

#[derive(Clone, Debug)]
pub enum Combine {
    /// An `int` that holds one of the `STREAM_` constants.
    Constant(Expr),
    Function(KernelId),
}

/// What a host passes for one parameter of a kernel.
#[derive(Clone, Debug)]
pub enum Argument {
    Constant(Expr),
    Stream(Expr),
    /// A pointer to host memory, for a gather array of these extents.
    Array(Expr, Vec<u64>),
    /// The target of a reduction whose result is the value of the call.
    Result,
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub fn invalid(span: Span) -> Self {
        Self::new(ExprKind::Invalid, Type::Invalid, span)
    }

    pub fn integer(value: impl Into<i128>, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Int(value.into()), ty, span)
    }

    /// Puts `self` inside a node of type `ty` at the same place.
    pub fn wrapped(self, node: impl FnOnce(Box<Expr>) -> ExprKind, ty: Type) -> Self {
        let span = self.span;
        Self::new(node(Box::new(self)), ty, span)
    }

    /// Whether it names memory, rather than a value that was just computed.
    pub fn is_place(&self) -> bool {
        match &self.kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Deref(_) => true,
            ExprKind::Part(whole, _) => whole.is_place(),
            _ => false,
        }
    }

    /// Whether evaluating it twice is as good as once. Errs towards no.
    pub fn is_pure(&self) -> bool {
        use ExprKind::*;
        match &self.kind {
            Zero | Int(_) | Float(_) | Enumerator(_) | Local(_) | Global(_) | Function(_)
            | Target => true,
            Part(inner, _)
            | Deref(inner)
            | AddressOf(inner)
            | Decay(inner)
            | Convert(inner)
            | Negate(inner)
            | Not(inner) => inner.is_pure(),
            Binary(_, a, b) | Distance(a, b) | Offset { pointer: a, count: b, .. } => {
                b.is_pure() && a.is_pure()
            }
            _ => false,
        }
    }

    /// The array and the index, if this is `array[index]` of an array rather than a pointer.
    pub fn as_array_element(&self) -> Option<(&Expr, &Expr)> {
        let ExprKind::Deref(address) = &self.kind else { return None };
        let ExprKind::Offset { pointer, count, is_backwards: false } = &address.kind else {
            return None;
        };
        if let ExprKind::Decay(array) = &pointer.kind { Some((array, count)) } else { None }
    }

    pub fn as_function(&self) -> Option<FunctionId> {
        if let ExprKind::Function(id) = self.kind { Some(id) } else { None }
    }
}
