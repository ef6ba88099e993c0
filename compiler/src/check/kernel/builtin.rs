//! Calls of intrinsics: their arguments are brought to one type and width, and their row does the rest.

use brook_kernel::ir::{Frame, ParamId, Stmt, Ty, Value};

use super::access::Place;
use super::code::Code;
use super::convert::{Conversion, common, common_width};
use super::intrinsics::{Domain, Form, Intrinsic};
use super::leaves;
use super::lowering::{Lowering, Role, Typed};
use crate::check::types::Scalar;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{Expr, Ident};

/// A call of an intrinsic.
pub struct Call<'c> {
    pub row: &'static Intrinsic,
    /// As it is spelled, which may be C's way.
    pub name: &'c Ident,
    pub arguments: &'c [Expr],
    pub span: Span,
}

impl Lowering<'_, '_> {
    pub fn intrinsic(&mut self, call: &Call) -> Option<Typed> {
        let Call { row, name, arguments, span } = *call;
        if let Some(arity) = row.arity().filter(|&arity| arity != arguments.len()) {
            let error = self.wrong_count(name, arity, arguments, span);
            return self.fail(error.hint(format!("it is called as `{}`", row.signature())));
        }
        let lanes = match row.form {
            Form::Op(domain, op) => {
                self.lanewise(call, domain, |code, lane| code.apply(op, lane))?
            }
            Form::Lanes(domain, lower) => self.lanewise(call, domain, lower)?,
            Form::Vectors(domain, lower) => {
                let vectors = self.operands(call, arguments, domain)?;
                lower(&mut self.code, &vectors)
            }
            Form::Pair(lower) => return self.pair(call, lower),
            Form::Position(frame) => {
                if frame == Frame::Group {
                    self.require_group(row.name, span)?;
                }
                return self.position(row.name, frame, Ty::I32, span);
            }
            Form::SyncGroup => {
                self.require_group(row.name, span)?;
                self.barriers.push(span);
                self.code.push(Stmt::Sync);
                Vec::new()
            }
            Form::Push => self.push(&arguments[0]).and(Some(Vec::new()))?,
            Form::Printf => self.printf(arguments, span).and(Some(Vec::new()))?,
            Form::Assert => self.assert(&arguments[0], span).and(Some(Vec::new()))?,
        };
        Some(self.computed(lanes, span))
    }

    fn computed(&self, lanes: Vec<Value>, span: Span) -> Typed {
        match lanes.first() {
            Some(&first) => Typed::of_lanes(leaves::scalar_of(self.code.ty(first)), lanes, span),
            None => Typed::void(span),
        }
    }

    /// Evaluates arguments, and gives the lanes of each in the type and width that they meet in.
    fn operands(
        &mut self,
        call: &Call,
        arguments: &[Expr],
        domain: Domain,
    ) -> Option<Vec<Vec<Value>>> {
        let (name, values) = (&call.name.name, self.exprs(arguments)?);
        let user = format!("`{name}`");
        let shapes = values.iter().map(|it| self.numeric(it, &user)).collect::<Option<Vec<_>>>()?;
        let widest = shapes.iter().fold(Scalar::Int, |so_far, &(lane, _)| common(so_far, lane));
        let is_c_spelling = name != call.row.name;
        let lane = match domain {
            _ if is_c_spelling && name.ends_with('f') => Scalar::Float,
            Domain::Truth => Scalar::Bool,
            Domain::Integer => self.integer_lane(&values[0], widest, name)?,
            Domain::Word if widest == Scalar::Double => {
                let title = format!("{user} needs a type of 32 bits, not `double`");
                let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, values[0].span, title);
                return self.fail(error.hint("convert it with `(float)` first"));
            }
            Domain::Word | Domain::Number if !is_c_spelling => widest,
            _ => common(widest, Scalar::Float),
        };
        let mut width = common_width(shapes.iter().map(|&(_, width)| width));
        if call.row.name == "cross" {
            if width == 2 {
                let error = Diagnostic::new(
                    codes::LANE_COUNT,
                    call.span,
                    "`cross` needs three lanes, not two",
                );
                return self.fail(error.hint("in the plane, write `a.x * b.y - a.y * b.x`"));
            }
            width = 3;
        }
        Some(values.iter().map(|it| self.adapt(it, lane, width, Conversion::Implicit)).collect())
    }

    fn lanewise(
        &mut self,
        call: &Call,
        domain: Domain,
        lower: impl Fn(&mut Code, &[Value]) -> Value,
    ) -> Option<Vec<Value>> {
        let vectors = self.operands(call, call.arguments, domain)?;
        let lane = |nth: usize| {
            let operands: Vec<_> = vectors.iter().map(|vector| vector[nth]).collect();
            lower(&mut self.code, &operands)
        };
        Some((0..vectors[0].len()).map(lane).collect())
    }

    fn pair(&mut self, call: &Call, lower: fn(&mut Code, Value) -> [Value; 2]) -> Option<Typed> {
        let (input, outputs) = call.arguments.split_at(1);
        let input = self.operands(call, input, Domain::Float);
        let targets: Vec<_> = outputs.iter().map(|output| self.target(output)).collect();
        let (first, second) =
            input?[0].iter().map(|&lane| lower(&mut self.code, lane).into()).unzip();
        let mut results = vec![first, second];
        for (lanes, target) in results.split_off(2 - targets.len()).into_iter().zip(targets) {
            let target = target?;
            let value = self.computed(lanes, target.span);
            let value = self.convert(value, &target.storage.ty, Conversion::Implicit)?;
            self.write(&target, &value);
        }
        Some(self.computed(results.pop().unwrap_or_default(), call.span))
    }

    fn push(&mut self, argument: &Expr) -> Option<()> {
        let place = self.place(argument)?;
        let param = self.variable_output(&place, "`push`")?;
        let (value, location) = (self.read(&place)?, self.code.location);
        self.effect(|this| this.code.push(Stmt::Push(param, value.leaves, location)));
        Some(())
    }

    /// The parameter behind a place that `user` needs to be a whole variable output.
    pub fn variable_output(&mut self, place: &Place, user: &str) -> Option<ParamId> {
        if let Some(local) = place.local.map(|index| &mut self.locals[index])
            && let Role::Pushed(param) = local.role
        {
            local.written_at.get_or_insert(place.span);
            if local.storage.as_ref().is_some_and(|whole| whole.ty == place.storage.ty) {
                return Some(param);
            }
        }
        let title = format!("{user} needs the name of a variable output");
        let error = Diagnostic::new(codes::NOT_A_VARIABLE_OUTPUT, place.span, title)
            .hint("declare a parameter `vout[1] float v<>`, assign it, and then call `push(v)`");
        self.fail(error)
    }

    /// Checks that the kernel runs in groups, as `user` needs it to.
    pub fn require_group(&mut self, user: &str, span: Span) -> Option<()> {
        // A kernel that only others can call runs in their groups.
        if self.root.group.is_some() || !self.root.is_launchable {
            return Some(());
        }
        let title = format!("`{user}` needs groups, and `{}` has none", self.root.name);
        let error = Diagnostic::new(codes::NO_GROUP, span, title)
            .also(self.root.span, "this kernel")
            .hint("put `Attribute[GroupSize(64)]` before the kernel");
        self.fail(error)
    }
}
