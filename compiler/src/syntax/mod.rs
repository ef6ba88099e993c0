//! The syntax tree, which host code and kernels share.
//!
//! The tree says what was written and no more: `streamRead`, `iter(..)`, `push(v)`, `instance()`,
//! `s.domain(..)` and `f.domainSize(..)` are plain calls, and `true` and `false` plain names.
//! Where the parser reported an error it leaves an `Invalid` node, which later stages pass over
//! in silence.
//!
//! Stages may recurse over the tree. They run on a large stack, and the parser cuts off
//! whatever is deeper than [`crate::limits`] allows.

mod declaration;
mod expression;
mod node;
mod statement;

use crate::library::Module;
use crate::source::Span;
pub use declaration::*;
pub use expression::*;
pub use node::Node;
pub use statement::*;

/// A name, where it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ident {
    pub name: String,
    pub span: Span,
}

/// One source file with all that it includes, built-in headers too.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub items: Vec<Item>,
    /// The text of each kernel, prototype of one, and list of instances.
    pub kernel_spans: Vec<Span>,
    /// The built-in modules whose headers it includes.
    pub imports: Vec<Module>,
    /// The built-in module that it is, if it is not a user's file.
    pub module: Option<Module>,
}

/// Something at file scope. The contents of `extern "C" { }` are items like any other.
#[derive(Clone, Debug)]
pub enum Item {
    Declaration(Declaration),
    Function(Function),
    /// `template saxpy<float>, saxpy<double>;` has one of these for each [`ExprKind::Instance`].
    Instance(Expr),
}

/// `typename T` or `int N`.
#[derive(Clone, Debug)]
pub struct TemplateParameter {
    pub name: Ident,
    /// The type of a number. It is `None` for a parameter that is a type.
    pub ty: Option<Box<Specifiers>>,
}

/// The definition of a host function, a kernel or a reduce function.
#[derive(Clone, Debug)]
pub struct Function {
    /// The comment that stands just before it, without comment marks.
    pub doc: Option<String>,
    /// Empty unless it is a template.
    pub template: Vec<TemplateParameter>,
    pub specifiers: Specifiers,
    /// Has a name, and its last step is [`Derived::Function`].
    /// An old-style definition is given here as if it had been written with a prototype.
    pub declarator: Declarator,
    /// Empty for a host function under `--kernels-only`.
    pub body: Block,
    pub span: Span,
}
