//! The arguments of a call, which are evaluated before their types choose the callee.

use brook_kernel::ir::{Frame, Kind};

use super::access::Place;
use super::convert::Conversion;
use super::leaves;
use super::lowering::{Local, Lowering, Role, Typed};
use super::outside::{Definition, Parameter};
use crate::check::types::Type;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::syntax::{Expr, ExprKind, Node};

pub struct Argument {
    pub place: Place,
    /// A copy of its value, if a later argument could change that.
    kept: Option<Place>,
}

/// A parameter of a sub-kernel, and the place that it is copied back to.
pub struct Bound {
    pub local: Local,
    pub copy_back: Option<Place>,
}

impl Argument {
    pub fn at(place: Place) -> Self {
        Self { place, kept: None }
    }

    pub fn ty(&self) -> &Type {
        &self.place.storage.ty
    }

    /// Where the value is that it had in its turn.
    fn source(&self) -> &Place {
        self.kept.as_ref().unwrap_or(&self.place)
    }
}

fn may_assign(node: Node) -> bool {
    matches!(
        node,
        Node::Expr(Expr {
            kind: ExprKind::Assign { .. } | ExprKind::Step { .. } | ExprKind::Call { .. },
            ..
        })
    ) || node.children().into_iter().any(may_assign)
}

impl Lowering<'_, '_> {
    /// Evaluates every argument, from left to right, even after a faulty one. Those from `unread` on
    /// only name a place.
    pub fn arguments(&mut self, written: &[Expr], unread: usize) -> Option<Vec<Argument>> {
        let last_to_assign = written
            .iter()
            .skip(1)
            .rposition(|it| may_assign(Node::Expr(it)))
            .map_or(0, |nth| nth + 1);
        let argument = |(nth, expr): (usize, &Expr)| {
            let place = self.place(expr)?;
            let can_change = |local: &Local| {
                !matches!(local.role, Role::ReadOnly | Role::Constant | Role::Input | Role::Gather)
            };
            let is_at_risk = nth < last_to_assign.min(unread)
                && leaves::axes(&place.storage.ty).0 == 0
                && place.local.is_some_and(|it| can_change(&self.locals[it]));
            let kept = is_at_risk
                .then(|| Place::unnamed(self.variable("argument", &place.storage.ty), place.span));
            if let Some(kept) = &kept {
                self.copy(&place, kept, Conversion::Silent)?;
            }
            Some(Argument { place, kept })
        };
        let arguments: Vec<_> = written.iter().enumerate().map(argument).collect();
        if arguments.iter().any(Option::is_none) {
            arguments.iter().flatten().for_each(|it| self.excuse(&it.place));
        }
        arguments.into_iter().collect()
    }

    /// Takes a place as assigned, since the call that might have assigned it is faulty.
    pub fn excuse(&mut self, place: &Place) {
        if let Some(index) = place.local {
            self.locals[index].written_at.get_or_insert(place.span);
        }
    }

    pub fn values(&mut self, arguments: &[Argument]) -> Option<Vec<Typed>> {
        let values: Vec<_> = arguments.iter().map(|it| self.read(it.source())).collect();
        values.into_iter().collect()
    }

    /// Makes the local that a callee knows an argument by.
    pub fn bind(
        &mut self,
        kernel: &Definition,
        param: &Parameter,
        argument: &Argument,
    ) -> Option<Bound> {
        let place = argument.place.clone();
        let mut local = Local::new(&param.name, param.span, kernel.role_of(param), None);
        let is_stream = param.kind != Kind::Constant && !matches!(param.kind, Kind::Gather(_));
        local.frame = self.frame_of(&place).or(Some(Frame::Domain)).filter(|_| is_stream);
        let is_written = !matches!(param.kind, Kind::Constant | Kind::Input | Kind::Gather(_));
        if is_written {
            self.require_writable(&place)?;
        }
        if let Kind::Gather(_) | Kind::Scatter(_) = param.kind {
            self.require_same(
                param,
                &place,
                leaves::axes(&param.ty) == leaves::axes(&place.storage.ty),
            )?;
            local.storage = Some(place.storage);
            return Some(Bound { local, copy_back: None });
        }
        if let Kind::Pushed(_) = param.kind {
            local.role = Role::Pushed(self.variable_output(&place, &format!("`{}`", param.name))?);
            self.require_same(param, &place, place.storage.ty == param.ty)?;
        }
        self.admit(&param.ty, param.span)?;
        let how = if is_written { Conversion::Silent } else { Conversion::Implicit };
        let storage = self.variable(&param.name, &param.ty);
        self.copy(argument.source(), &Place::unnamed(storage.clone(), param.span), how)?;
        local.storage = Some(storage);
        Some(Bound { local, copy_back: is_written.then_some(place) })
    }

    /// Refuses an argument that is passed on as it is, and so cannot be converted.
    fn require_same(&mut self, param: &Parameter, place: &Place, fits: bool) -> Option<()> {
        if fits {
            return Some(());
        }
        let (wanted, found) = (self.type_name(&param.ty), self.type_name(&place.storage.ty));
        let title = format!("`{}` needs `{wanted}`, but this is `{found}`", param.name);
        let error = Diagnostic::new(codes::SUB_KERNEL_ARGUMENTS, place.span, title);
        self.fail(error.also(param.span, "declared here"))
    }
}
