//! Calls of intrinsics: their arguments are brought to one type and width, and their row does the rest.

use brook_kernel::ir::{Frame, ParamId, Stmt, Ty, Value};

use super::access::Place;
use super::argument::Argument;
use super::call::wrong_count;
use super::code::Code;
use super::convert::{Conversion, common, common_width};
use super::intrinsics::{Domain, Form, Intrinsic};
use super::leaves;
use super::lowering::{Lowering, Role, Typed};
use crate::check::types::Scalar;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::library::Module;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Ident, UnaryOp};

/// A call of an intrinsic.
pub struct Call<'c> {
    pub row: &'static Intrinsic,
    /// As it is spelled, which may be C's way.
    pub name: &'c Ident,
    pub span: Span,
}

impl Lowering<'_, '_> {
    pub fn intrinsic(&mut self, call: &Call, written: &[Expr]) -> Option<Typed> {
        let Call { row, name, span } = *call;
        if let Some(arity) = row.arity().filter(|&arity| arity != written.len()) {
            self.skim(written);
            let error = wrong_count(name, arity, written.len(), span);
            return self.fail(error.hint(format!("it is called as `{}`", row.signature())));
        }
        let arguments = match row.form {
            Form::Printf => return self.printf(written, span).and(Some(Typed::void(span))),
            Form::Assert => return self.assert(&written[0], span).and(Some(Typed::void(span))),
            Form::Atomic(_) => {
                let place = match &written[0].kind {
                    ExprKind::Unary(UnaryOp::AddressOf, place) => self.place(place),
                    _ => self.place(&written[0]),
                };
                let operands = self.arguments(&written[1..], written.len());
                std::iter::once(Argument::at(place?)).chain(operands?).collect()
            }
            Form::Pair(_) => self.arguments(written, 1)?,
            _ => self.arguments(written, written.len())?,
        };
        self.apply_intrinsic(call, &arguments)
    }

    /// Gives the result of an intrinsic, whose arguments are evaluated.
    pub fn apply_intrinsic(&mut self, call: &Call, arguments: &[Argument]) -> Option<Typed> {
        let Call { row, name, span } = *call;
        if let Some(arity) = row.arity().filter(|&arity| arity != arguments.len()) {
            return self.fail(wrong_count(name, arity, arguments.len(), span));
        }
        match row.form {
            Form::Op(domain, op) => self
                .lanewise(call, arguments, domain, |this, lanes| Some(this.code.apply(op, lanes))),
            Form::Lanes(domain, lower) => self.lanewise(call, arguments, domain, |this, lanes| {
                Some(lower(&mut this.code, lanes))
            }),
            Form::Library => self.lanewise(call, arguments, Domain::Float, |this, lanes| {
                this.library_function(call, lanes)
            }),
            Form::Vectors(domain, lower) => {
                let values = self.values(arguments)?;
                let vectors = match (domain, self.checker.types.matrix(&values[0].ty)) {
                    (Domain::Truth, Some(_)) => vec![
                        values[0].leaves.iter().map(|&it| self.code.cast(it, Ty::BOOL)).collect(),
                    ],
                    _ => self.operands(call, &values, domain)?,
                };
                let lanes = lower(&mut self.code, &vectors);
                Some(self.computed(lanes, span))
            }
            Form::Matrices(function) => {
                let values = self.values(arguments)?;
                self.matrix_function(call, function, &values)
            }
            Form::Pair(lower) => self.pair(call, arguments, lower),
            Form::Shape => self.shape_of(&arguments[0].place, span),
            Form::Gather(edges) => self.gather(call, edges, arguments),
            Form::Atomic(operation) => self.atomic(call, operation, arguments),
            Form::Position(frame) => {
                if frame == Frame::Group {
                    self.require_group(row.name, span)?;
                }
                self.position(row.name, frame, Ty::I32, span)
            }
            Form::SyncGroup => {
                self.require_group(row.name, span)?;
                self.barriers.push(span);
                self.code.push(Stmt::Sync);
                Some(Typed::void(span))
            }
            Form::Push => self.push(&arguments[0].place).and(Some(Typed::void(span))),
            Form::Printf | Form::Assert => unreachable!("these are translated from their text"),
        }
    }

    /// Calls the kernel that the built-in module has for one lane of an intrinsic.
    fn library_function(&mut self, call: &Call, lanes: &[Value]) -> Option<Value> {
        let overloads = self
            .checker
            .built_in(Module::Math, call.row.name)
            .map_or(Vec::new(), |id| self.checker.overloads(id).to_vec());
        let arguments: Vec<_> = lanes
            .iter()
            .map(|&lane| Argument::at(self.temporary(self.computed(vec![lane], call.span))))
            .collect();
        Some(self.call_overload(&overloads, call.name, None, &arguments, call.span)?.leaves[0])
    }

    pub fn computed(&self, lanes: Vec<Value>, span: Span) -> Typed {
        match lanes.first() {
            Some(&first) => Typed::of_lanes(leaves::scalar_of(self.code.ty(first)), lanes, span),
            None => Typed::void(span),
        }
    }

    /// The lanes of each argument, in the type and width that they meet in.
    fn operands(
        &mut self,
        call: &Call,
        values: &[Typed],
        domain: Domain,
    ) -> Option<Vec<Vec<Value>>> {
        let name = &call.name.name;
        let values: Vec<_> = values
            .iter()
            .map(|it| if domain == Domain::Word { self.narrowed(it) } else { it.clone() })
            .collect();
        let user = format!("`{name}`");
        let shapes = values.iter().map(|it| self.numeric(it, &user)).collect::<Option<Vec<_>>>()?;
        let widest = shapes.iter().fold(Scalar::Int, |so_far, &(lane, _)| common(so_far, lane));
        let is_c_spelling = name != call.row.name;
        let lane = match domain {
            _ if is_c_spelling && name.ends_with('f') => Scalar::Float,
            Domain::Truth => Scalar::Bool,
            Domain::Integer => self.integer_lane(&values[0], widest, name)?,
            Domain::Word if widest.size() == 8 => {
                let title = format!("{user} needs a type of 32 bits, not `{}`", widest.name());
                let narrow = if widest.is_long() { "uint" } else { "float" };
                let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, values[0].span, title);
                return self.fail(error.hint(format!("convert it with `({narrow})` first")));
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
        arguments: &[Argument],
        domain: Domain,
        lower: impl Fn(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Typed> {
        let values = self.values(arguments)?;
        self.by_rows(&values, call.span, &mut |this, values| {
            let vectors = this.operands(call, values, domain)?;
            let lane = |nth: usize| {
                lower(this, &vectors.iter().map(|vector| vector[nth]).collect::<Vec<_>>())
            };
            let lanes = (0..vectors[0].len()).map(lane).collect::<Option<_>>()?;
            Some(this.computed(lanes, call.span))
        })
    }

    fn pair(
        &mut self,
        call: &Call,
        arguments: &[Argument],
        lower: fn(&mut Code, Value) -> [Value; 2],
    ) -> Option<Typed> {
        let (input, outputs) = arguments.split_at(1);
        let input =
            self.values(input).and_then(|values| self.operands(call, &values, Domain::Float));
        let target = |Argument { place, .. }: &Argument| {
            self.require_writable(place)
                .and_then(|()| self.require_element(place))
                .map(|()| place.clone())
        };
        let targets: Vec<_> = outputs.iter().map(target).collect();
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

    fn push(&mut self, place: &Place) -> Option<()> {
        let param = self.variable_output(place, "`push`")?;
        let (value, location) = (self.read(place)?, self.code.location);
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
        self.lacks_group |= self.root.group.is_none();
        if self.root.group.is_some() || !self.root.is_launchable || self.root.takes_bool {
            return Some(());
        }
        let title = format!("`{user}` needs groups, and `{}` has none", self.root.name);
        let error = Diagnostic::new(codes::NO_GROUP, span, title)
            .also(self.root.span, "this kernel")
            .hint("put `Attribute[GroupSize(64)]` before the kernel");
        self.fail(error)
    }
}
