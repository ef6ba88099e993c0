//! Declarations of variables: local, `static`, global and `extern`, and parameters.

use super::shape::StreamVariable;
use super::tree::{Expr, ExprKind, Global, GlobalId, Local, LocalId, Origin, Stmt};
use crate::check::Checker;
use crate::check::file::declares_kernel;
use crate::check::scope::{Binding, Symbol};
use crate::check::types::{Length, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::libc;
use crate::syntax::{self, Declaration, Derived, Ident, InitDeclarator, Node, Specifiers, Storage};

/// One name of a declaration that declares variables.
#[derive(Clone, Copy)]
pub struct Variable<'s> {
    pub name: &'s Ident,
    pub specifiers: &'s Specifiers,
    pub written: &'s InitDeclarator,
    /// Its alignment, if that is above its type's.
    pub align: Option<u64>,
}

impl Variable<'_> {
    fn is_const(&self) -> bool {
        is_const(self.specifiers, &self.written.declarator)
    }

    fn has_storage(&self, storage: Storage) -> bool {
        self.specifiers.storage == Some(storage)
    }
}

/// Whether the variable itself is `const`, rather than what it points to.
fn is_const(specifiers: &Specifiers, declarator: &syntax::Declarator) -> bool {
    let pointer = declarator.derived.iter().rev().find_map(|step| match step {
        Derived::Pointer { is_const, .. } => Some(*is_const),
        _ => None,
    });
    pointer.unwrap_or(specifiers.is_const)
}

impl Checker<'_> {
    /// Checks a declaration at any scope, and appends what it does at run time to `out`.
    pub(in crate::check) fn declaration(&mut self, declaration: &Declaration, out: &mut Vec<Stmt>) {
        let Declaration { specifiers, declarators, doc, .. } = declaration;
        if declares_kernel(specifiers) {
            for written in declarators {
                self.declare_kernel(specifiers, &written.declarator, doc, None);
            }
            return;
        }
        self.reject_kernel_specifiers(specifiers);
        self.warn_of_idle_annotations(declaration);
        let base = self.base_type(specifiers);
        if let (Type::Record(id), syntax::BaseType::Record(record)) = (&base, &specifiers.base)
            && record.members.is_some()
        {
            self.types.record_mut(*id).doc.clone_from(doc);
        }
        for written in declarators {
            let Some(name) = &written.declarator.name else { continue };
            let ty = self.declarator(base.clone(), &written.declarator);
            let align = self.raised_alignment(specifiers, &written.declarator, &ty);
            let variable = Variable { name, specifiers, written, align };
            let is_typedef = variable.has_storage(Storage::Typedef);
            if let (Some(init), true) =
                (&written.initializer, is_typedef || matches!(ty, Type::Function(_)))
            {
                let title = format!("`{}` is not a variable, so it takes no value", name.name);
                self.error(codes::INVALID_INITIALIZER, init.span(), title);
            }
            if is_typedef || matches!(ty, Type::Function(_)) {
                self.own_forms.declare(name, specifiers, &written.declarator.derived);
            }
            match ty {
                ty if is_typedef => {
                    self.typedef_alignments.extend(align.map(|align| (name.span, align)));
                    self.declare_typedef(name, ty, declaration);
                }
                Type::Invalid => self.declare_invalid(name),
                Type::Function(ty) => {
                    self.declare_prototype(name, ty, variable.has_storage(Storage::Static))
                }
                ty if self.scopes.is_file_scope() || variable.has_storage(Storage::Extern) => {
                    self.declare_global(variable, ty);
                }
                ty if variable.has_storage(Storage::Static) => {
                    self.declare_static_local(variable, ty, out)
                }
                ty => self.declare_local(variable, ty, out),
            }
            out.append(&mut self.body.prelude);
        }
    }

    fn declare_local(&mut self, variable: Variable, ty: Type, out: &mut Vec<Stmt>) {
        let id = self.new_local(&variable.name.name, ty.clone());
        (self.host[id].is_const, self.host[id].align) = (variable.is_const(), variable.align);
        self.declare(variable.name, Symbol::Local(id));
        if ty.is_variable_length() && variable.written.initializer.is_none() {
            let count = self.fixed_part_count(&ty, variable.name.span);
            return self.push_statement(out, Stmt::DeclareVariableArray(id, count));
        }
        self.body.initializing = Some(id);
        let value = self.first_value(variable, &ty);
        self.host[id].ty = self.completed_type(variable.name, ty, value.as_ref());
        self.note_stream(StreamVariable::Local(id), value.as_ref());
        let Some(value) = value else { return self.push_statement(out, Stmt::Declare(id, None)) };
        if variable.is_const() {
            self.host[id].value = self.evaluate(&value);
        }
        // Rust's `let` cannot name its own variable, as `Node ring = {&ring}` does.
        if self.body.initializing.take() != Some(id) {
            self.host[id].is_changed = true;
            let target = Expr::new(ExprKind::Local(id), value.ty.clone(), value.span);
            self.push_statement(out, Stmt::Declare(id, None));
            out.push(Stmt::Expr(assignment(target, value)));
        } else {
            self.push_statement(out, Stmt::Declare(id, Some(value)));
        }
    }

    fn declare_static_local(&mut self, variable: Variable, ty: Type, out: &mut Vec<Stmt>) {
        let id = self.new_global(&variable.name.name, ty.clone());
        (self.host[id].is_const, self.host[id].align) = (variable.is_const(), variable.align);
        self.declare(variable.name, Symbol::Global(id));
        self.body.is_static = true;
        let at_run_time = self.define_global(id, variable, ty);
        self.body.is_static = false;
        if let Some(assignment) = at_run_time {
            let flag = self.new_global(&format!("{}_is_set", variable.name.name), Type::BOOL);
            self.push_statement(out, Stmt::Once(flag, assignment));
        }
    }

    fn declare_global(&mut self, variable: Variable, ty: Type) {
        let Variable { name, written, .. } = variable;
        // `int table[];` leaves the length, and so the definition, to a later declaration.
        let is_open =
            variable.has_storage(Storage::Extern) || matches!(ty, Type::Array(_, Length::Unknown));
        let is_extern = is_open && written.initializer.is_none();
        let is_static = variable.has_storage(Storage::Static);
        let earlier = self.linked(&name.name, is_static);
        if is_extern && earlier.is_none() && libc::is_variable(&name.name) {
            return;
        }
        let id = match earlier {
            Some(Binding { symbol: Symbol::Global(id), span })
                if !self.is_private_copy(variable, id) =>
            {
                if !self.host[id].ty.is_compatible(&ty) {
                    self.report_redefinition(name, span, "is declared with another type");
                    return self.declare_invalid(name);
                }
                self.scopes.bind(&name.name, Binding { symbol: Symbol::Global(id), span });
                id
            }
            earlier => {
                let id = self.new_global(&name.name, ty.clone());
                let is_static = is_static || earlier.is_some();
                (self.host[id].origin, self.host[id].is_static) = (Origin::External, is_static);
                self.declare_linked(name, Symbol::Global(id), is_static);
                id
            }
        };
        self.host[id].is_const = variable.is_const();
        self.host[id].align = self.host[id].align.max(variable.align);
        if matches!(self.host[id].ty, Type::Array(_, Length::Unknown)) {
            self.host[id].ty = ty;
        }
        if is_extern {
            return;
        }
        self.host[id].origin = Origin::Program;
        if written.initializer.is_some() || !stream_extents(written).is_empty() {
            let place = (self.scopes.unit(), name.span);
            if let Some((_, earlier)) = self.linker.initialized.insert(id, place) {
                return self.report_redefinition(name, earlier, "is defined twice");
            }
        }
        let at_run_time = self.define_global(id, variable, self.host[id].ty.clone());
        self.host.startup.extend(at_run_time.map(Stmt::Expr));
    }

    /// As in C++, a `const` that a shared header defines belongs to each file that includes it.
    fn is_private_copy(&self, variable: Variable, earlier: GlobalId) -> bool {
        let defined_in = self.linker.initialized.get(&earlier).map(|&(unit, _)| unit);
        variable.is_const()
            && variable.written.initializer.is_some()
            && defined_in.is_some_and(|unit| unit != self.scopes.unit())
            && self.scopes.lookup_here(&variable.name.name).is_none()
    }

    /// Gives a global its first value, and returns the assignment if that must wait for run time.
    fn define_global(&mut self, id: GlobalId, variable: Variable, ty: Type) -> Option<Expr> {
        let value = self.first_value(variable, &ty);
        let ty = self.completed_type(variable.name, ty, value.as_ref());
        self.host[id].ty = ty.clone();
        let value = value?;
        self.note_stream(StreamVariable::Global(id), Some(&value));
        if variable.is_const() {
            self.host[id].value = self.evaluate(&value);
            self.host[id].has_wide_literal =
                variable.written.initializer.iter().map(Node::Initializer).any(has_wide_literal);
        }
        self.host[id].initializer = self.link_time_value(&value);
        let target = Expr::new(ExprKind::Global(id), ty, value.span);
        self.host[id].initializer.is_none().then(|| assignment(target, value))
    }

    fn first_value(&mut self, variable: Variable, ty: &Type) -> Option<Expr> {
        if let Type::Stream(_) = ty {
            return self.declared_stream(variable, ty);
        }
        if variable.specifiers.is_iter {
            let title = format!("iterator `{}` needs extents, as in `<100>`", variable.name.name);
            return Some(self.fail(codes::STREAM_DECLARATION, variable.name.span, title));
        }
        Some(self.initializer(ty, variable.written.initializer.as_ref()?))
    }

    /// The variable's type with the length that its value gives it, or `Invalid` if it has no size.
    fn completed_type(&mut self, name: &Ident, ty: Type, value: Option<&Expr>) -> Type {
        let ty = match (ty, value) {
            (ty, Some(value)) if value.ty.is_invalid() && ty.is_variable_length() => Type::Invalid,
            (Type::Array(_, Length::Unknown), Some(value)) => value.ty.clone(),
            (ty, _) => ty,
        };
        if matches!(ty, Type::Invalid | Type::Stream(_)) || self.types.layout(&ty).is_some() {
            return ty;
        }
        let title = match ty.is_variable_length() {
            true => format!("the length of `{}` must be a constant here", name.name),
            false => format!(
                "`{}` has type `{}`, whose size is not known",
                name.name,
                self.types.name(&ty)
            ),
        };
        let header = libc::header_of(&self.types.name(&ty));
        let hint = header.map(|header| format!("add `#include <{header}.h>`"));
        self.report(Diagnostic { hint, ..Diagnostic::new(codes::INVALID_TYPE, name.span, title) });
        Type::Invalid
    }

    /// Declares the parameters of a host function in the innermost scope.
    pub(in crate::check) fn declare_parameters(
        &mut self,
        signature: &syntax::Signature,
    ) -> Vec<LocalId> {
        if let [syntax::Parameter { specifiers, declarator, .. }] = &signature.parameters[..]
            && declarator.name.is_none()
            && declarator.derived.is_empty()
            && matches!(specifiers.base, syntax::BaseType::Named(_))
            && self.base_type(specifiers) == Type::Void
        {
            return Vec::new();
        }
        signature.parameters.iter().map(|parameter| self.declare_parameter(parameter)).collect()
    }

    fn declare_parameter(&mut self, parameter: &syntax::Parameter) -> LocalId {
        let syntax::Parameter { specifiers, declarator, span } = parameter;
        let base = self.base_type(specifiers);
        // The outermost length of an array parameter means nothing, so it is not computed.
        let (ty, is_array) = match declarator.derived.split_last() {
            Some((Derived::Array { .. }, inner)) => (self.derive(base, inner), true),
            _ => (self.declarator(base, declarator), false),
        };
        if !matches!(ty, Type::Stream(_)) && specifiers.is_out {
            self.reject_kernel_specifiers(specifiers);
        }
        let ty = match ty {
            Type::Invalid => ty,
            _ if is_array => ty.pointer_to(),
            Type::Array(element, _) => Type::Pointer(element),
            Type::Function(_) => ty.pointer_to(),
            _ if ty == Type::Void || self.body.function.is_some() && !self.is_complete(&ty) => {
                let title = format!("a parameter cannot have type `{}`", self.types.name(&ty));
                self.error(codes::INVALID_TYPE, *span, title);
                Type::Invalid
            }
            _ => ty,
        };
        let is_const = !is_array && ty.pointee().is_none() && is_const(specifiers, declarator);
        let id = self.new_local(declarator.name.as_ref().map_or("unused", |name| &name.name), ty);
        (self.host[id].is_parameter, self.host[id].is_const) = (true, is_const);
        if let Some(name) = &declarator.name {
            self.declare(name, Symbol::Local(id));
        }
        id
    }

    /// Whether a value of this type can be made.
    pub(super) fn is_complete(&self, ty: &Type) -> bool {
        !matches!(ty, Type::Record(id) if self.types.record(*id).layout.is_none())
    }

    /// Keeps the length of an array in a new local, computed before the current statement.
    pub(in crate::check) fn variable_length(&mut self, length: Expr) -> Length {
        let length = self.cast(length, &Type::LONG);
        let id = self.new_local("length", Type::LONG);
        self.body.prelude.push(Stmt::Declare(id, Some(length)));
        Length::Variable(id.0)
    }

    /// Stores `value` where it has an address until the end of the block, and gives that place.
    pub(super) fn materialize(&mut self, value: Expr) -> Expr {
        let (ty, span) = (value.ty.clone(), value.span);
        let kind = if self.body.function.is_none() || self.body.is_static {
            ExprKind::Global(self.new_global("literal", ty.clone()))
        } else {
            let id = self.new_local("temporary", ty.clone());
            self.host[id].is_changed = true;
            self.body.prelude.push(Stmt::Declare(id, None));
            ExprKind::Local(id)
        };
        let place = Expr::new(kind, ty.clone(), span);
        let address = place.clone().wrapped(ExprKind::AddressOf, ty.clone().pointer_to());
        let store = Box::new(assignment(place, value));
        let stored =
            address.wrapped(|address| ExprKind::Comma(store, address), ty.clone().pointer_to());
        stored.wrapped(ExprKind::Deref, ty)
    }

    pub(super) fn new_local(&mut self, name: &str, ty: Type) -> LocalId {
        let name = name.to_owned();
        self.host.add_local(Local {
            name,
            ty,
            align: None,
            is_const: false,
            is_parameter: false,
            is_changed: false,
            value: None,
        })
    }

    pub(super) fn new_global(&mut self, name: &str, ty: Type) -> GlobalId {
        self.host.add_global(Global {
            name: name.to_owned(),
            ty,
            align: None,
            origin: Origin::Program,
            is_static: true,
            is_const: false,
            initializer: None,
            has_wide_literal: false,
            value: None,
        })
    }
}

fn has_wide_literal(node: Node) -> bool {
    matches!(node, Node::Expr(syntax::Expr { kind: syntax::ExprKind::Int(it), .. }) if it.longs == 2)
        || node.children().into_iter().any(has_wide_literal)
}

/// The extents of the stream that is declared, if one is.
pub fn stream_extents(written: &InitDeclarator) -> &[syntax::Expr] {
    match written.declarator.derived.last() {
        Some(Derived::Stream { extents, .. }) => extents,
        _ => &[],
    }
}

/// `target = value`, where the two have one type.
pub fn assignment(target: Expr, value: Expr) -> Expr {
    let ty = target.ty.clone();
    target.wrapped(|target| ExprKind::Assign { target, value: Box::new(value) }, ty)
}
