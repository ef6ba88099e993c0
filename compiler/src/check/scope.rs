//! What names mean: the file scope of each source file, and the blocks inside it.

use std::collections::HashMap;

use super::constant::Constant;
use super::host::tree::{EnumeratorId, FunctionId, GlobalId, LocalId};
use super::overload::OverloadsId;
use super::types::{Scalar, Type};
use crate::source::Span;

/// What an ordinary identifier stands for.
#[derive(Clone, Debug)]
pub enum Symbol {
    Typedef(Type),
    /// With the `int` that a kernel takes it for.
    Enumerator(EnumeratorId, i32),
    /// A host variable that lasts as long as the program. Kernels see those with a constant value.
    Global(GlobalId),
    /// A host function.
    Function(FunctionId),
    /// The kernels, reduce functions and templates of one name.
    Kernels(OverloadsId),
    /// A number that the template being checked was given.
    TemplateNumber(Scalar, i128),
    /// A variable or parameter of the host function that is being checked.
    Local(LocalId),
    /// A variable or parameter of the kernel that is being checked. The index is the kernel
    /// checker's own; the type and value serve `sizeof` and constant expressions.
    KernelLocal {
        index: usize,
        ty: Type,
        value: Option<Constant>,
    },
}

/// A symbol, and where it was declared.
#[derive(Clone, Debug)]
pub struct Binding {
    pub symbol: Symbol,
    pub span: Span,
}

/// The names of one block or file.
#[derive(Debug, Default)]
struct Scope {
    names: HashMap<String, Binding>,
    /// A record, or the integer type of an enum.
    tags: HashMap<String, Type>,
}

/// Every file's scope, and the blocks that are open in one of them.
#[derive(Debug)]
pub struct Scopes {
    files: Vec<Scope>,
    /// For each file, what it takes from built-in modules. Its own names hide these.
    imports: Vec<Scope>,
    position: Position,
}

/// A file and the blocks that are open in it, innermost last.
#[derive(Debug)]
pub struct Position {
    unit: usize,
    blocks: Vec<Scope>,
}

impl Scopes {
    pub fn new(unit_count: usize) -> Self {
        let scopes = || std::iter::repeat_with(Scope::default).take(unit_count).collect();
        Self {
            files: scopes(),
            imports: scopes(),
            position: Position { unit: 0, blocks: Vec::new() },
        }
    }

    /// Moves to the file scope of `unit`, and returns the way back.
    pub fn enter_unit(&mut self, unit: usize) -> Position {
        std::mem::replace(&mut self.position, Position { unit, blocks: Vec::new() })
    }

    /// Goes back to where [`Self::enter_unit`] was called.
    pub fn return_to(&mut self, position: Position) {
        self.position = position;
    }

    pub fn unit(&self) -> usize {
        self.position.unit
    }

    pub fn is_file_scope(&self) -> bool {
        self.position.blocks.is_empty()
    }

    pub fn push(&mut self) {
        self.position.blocks.push(Scope::default());
    }

    pub fn pop(&mut self) {
        self.position.blocks.pop();
    }

    fn innermost_first(&self) -> impl Iterator<Item = &Scope> {
        let unit = self.position.unit;
        self.position.blocks.iter().rev().chain([&self.files[unit], &self.imports[unit]])
    }

    fn innermost(&self) -> &Scope {
        self.position.blocks.last().unwrap_or(&self.files[self.position.unit])
    }

    fn innermost_mut(&mut self) -> &mut Scope {
        self.position.blocks.last_mut().unwrap_or(&mut self.files[self.position.unit])
    }

    pub fn lookup(&self, name: &str) -> Option<&Binding> {
        self.innermost_first().find_map(|scope| scope.names.get(name))
    }

    /// Looks in the innermost scope only.
    pub fn lookup_here(&self, name: &str) -> Option<&Binding> {
        self.innermost().names.get(name)
    }

    pub fn lookup_at_file_scope(&self, name: &str) -> Option<&Binding> {
        self.files[self.position.unit].names.get(name)
    }

    /// What `name` means at the file scope of any `unit`.
    pub fn lookup_in(&self, unit: usize, name: &str) -> Option<&Binding> {
        self.files[unit].names.get(name)
    }

    /// What a built-in module means by `name`, whether or not this file hides it.
    pub fn imported(&self, name: &str) -> Option<&Binding> {
        self.imports[self.position.unit].names.get(name)
    }

    /// Lets this file see the names of another that `is_public` accepts.
    pub fn import(&mut self, unit: usize, is_public: impl Fn(&Binding) -> bool) {
        let public = self.files[unit].names.iter().filter(|(_, binding)| is_public(binding));
        self.imports[self.position.unit]
            .names
            .extend(public.map(|(name, binding)| (name.clone(), binding.clone())));
    }

    /// Binds `name` in the innermost scope, whatever it meant there before.
    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.innermost_mut().names.insert(name.to_owned(), binding);
    }

    /// Every name in sight, for suggestions. The order is arbitrary.
    pub fn visible_names(&self) -> impl Iterator<Item = &str> {
        self.innermost_first().flat_map(|scope| scope.names.keys().map(String::as_str))
    }

    /// The names at the scope of each file. The order is arbitrary.
    pub fn file_bindings(&self) -> impl Iterator<Item = (&String, &Binding)> {
        self.files.iter().flat_map(|scope| &scope.names)
    }

    pub fn tag(&self, name: &str) -> Option<&Type> {
        self.innermost_first().find_map(|scope| scope.tags.get(name))
    }

    /// Looks in the innermost scope only.
    pub fn tag_here(&self, name: &str) -> Option<&Type> {
        self.innermost().tags.get(name)
    }

    /// What the tag means at the file scope of the nearest earlier file that has it.
    pub fn tag_of_earlier_file(&self, name: &str) -> Option<&Type> {
        self.files[..self.position.unit].iter().rev().find_map(|scope| scope.tags.get(name))
    }

    pub fn bind_tag(&mut self, name: &str, ty: Type) {
        self.innermost_mut().tags.insert(name.to_owned(), ty);
    }

    /// Binds a tag that is first mentioned in passing, as in a parameter list.
    pub fn bind_tag_at_file_scope(&mut self, name: &str, ty: Type) {
        self.files[self.position.unit].tags.insert(name.to_owned(), ty);
    }
}
