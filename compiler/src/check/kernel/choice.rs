//! `&&`, `||` and `?:`, which skip an operand, and the chains of branches that they share with `if`.

use brook_kernel::ir::{Block, Op, Stmt, Value};

use super::convert::{Conversion, common, common_width};
use super::lowering::{Lowering, Typed};
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// A chain with more tests than this is laid out flat, since shaders limit nesting.
const LONGEST_NESTED_CHAIN: usize = 4;

/// One `else if`, or one `c ? a :`.
pub struct Branch {
    /// Computes the condition.
    pub test: Block,
    pub condition: Value,
    pub body: Block,
}

impl Lowering<'_, '_> {
    /// Runs the first branch whose condition holds, or else `otherwise`.
    pub fn chain(&mut self, branches: Vec<Branch>, otherwise: Block) {
        if branches.len() <= LONGEST_NESTED_CHAIN {
            let nested = branches.into_iter().rfold(otherwise, |otherwise, mut branch| {
                branch.test.push(Stmt::If(branch.condition, branch.body, otherwise));
                branch.test
            });
            return self.code.splice(nested);
        }
        let taken = self.code.var_holding("taken", false);
        for Branch { test, condition, body } in branches {
            self.unless(taken, |this| {
                this.code.splice(test);
                this.code.set(taken, condition);
                this.code.push(Stmt::If(condition, body, Block::new()));
            });
        }
        if !otherwise.is_empty() {
            self.unless(taken, |this| this.code.splice(otherwise));
        }
    }

    /// `&&` or `||`.
    pub fn logical(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Option<Typed> {
        let left = self.expr(left);
        let (block, right) = self.block(|this| this.expr(right));
        let (left, right) = (left?, right?);
        let are_scalars = left.ty.scalar().is_some() && right.ty.scalar().is_some();
        if !are_scalars || self.code.is_harmless(&block) {
            self.code.splice(block);
            return self.binary(op, &left, &right, span);
        }
        let first = self.truth(&left);
        let result =
            self.code.var_holding(if op == BinaryOp::And { "both" } else { "either" }, first);
        let undecided = if op == BinaryOp::And { first } else { self.code.not(first) };
        let (block, ()) = self.block(|this| {
            this.code.splice(block);
            let second = this.truth(&right);
            this.code.set(result, second);
        });
        self.code.push(Stmt::If(undecided, block, Block::new()));
        Some(Typed::of_lanes(Scalar::Bool, vec![self.code.get(result)], span))
    }

    /// Whether a scalar is other than zero.
    pub fn truth(&mut self, scalar: &Typed) -> Value {
        self.adapt(scalar, Scalar::Bool, 1, Conversion::Silent)[0]
    }

    /// `a ? b : c ? d : e`, a whole chain at once.
    pub fn conditional(&mut self, whole: &Expr) -> Option<Typed> {
        let (mut branches, mut values) = (Vec::new(), Vec::new());
        let mut rest = whole;
        let (otherwise, last) = loop {
            let ExprKind::Conditional { condition, then, otherwise } = &rest.kind else {
                break self.block(|this| this.expr(rest));
            };
            let (test, condition) = self.block(|this| {
                let condition = this.expr(condition)?;
                if this.checker.types.matrix(&condition.ty).is_some() {
                    return Some(condition);
                }
                let (_, width) = this.numeric(&condition, "the condition of `?:`")?;
                let lanes = this.adapt(&condition, Scalar::Bool, width, Conversion::Implicit);
                Some(Typed::of_lanes(Scalar::Bool, lanes, condition.span))
            });
            if let Some(mask) = condition.as_ref().filter(|it| it.leaves.len() > 1) {
                break self.block(|this| {
                    this.code.splice(test);
                    let (then, otherwise) = (this.expr(then), this.expr(otherwise));
                    this.by_rows(
                        &[mask.clone(), then?, otherwise?],
                        rest.span,
                        &mut |this, rows| {
                            this.select_lanes(&rows[0], &rows[1], &rows[2], rest.span)
                        },
                    )
                });
            }
            let (body, value) = self.block(|this| this.expr(then));
            branches.push(condition.map(|it| Branch { test, condition: it.leaves[0], body }));
            values.push(value);
            rest = otherwise;
        };
        let branches = branches.into_iter().collect::<Option<_>>()?;
        let values = values.into_iter().chain([last]).collect::<Option<_>>()?;
        self.choose(branches, otherwise, values, whole.span)
    }

    /// The value of whichever branch is taken. The last value belongs to `otherwise`.
    fn choose(
        &mut self,
        mut branches: Vec<Branch>,
        mut otherwise: Block,
        mut values: Vec<Typed>,
        span: Span,
    ) -> Option<Typed> {
        // `?:` groups from the right, so a value passes through the type of each `?:` around it.
        let mut types = vec![values.last()?.ty.clone()];
        let mut first_type = vec![0; values.len()];
        for nth in (0..branches.len()).rev() {
            let ty = self.meet(&values[nth], types.last()?)?;
            if types.last() != Some(&ty) {
                types.push(ty);
            }
            first_type[nth] = types.len() - 1;
        }
        let bodies = branches.iter_mut().map(|branch| &mut branch.body).chain([&mut otherwise]);
        for ((body, value), first) in bodies.zip(&mut values).zip(first_type) {
            let (conversions, ()) = self.block(|this| {
                for ty in &types[first..] {
                    let leaves = match ty.lanes() {
                        Some((lane, width)) => {
                            Some(this.adapt(value, lane, width, Conversion::Implicit))
                        }
                        None => this.as_matrix(value, ty, Conversion::Implicit),
                    };
                    if let Some(leaves) = leaves {
                        *value = Typed { ty: ty.clone(), leaves, span: value.span };
                    }
                }
            });
            body.extend(conversions);
        }
        let ty = types.pop()?;
        let skippable = branches.iter().map(|it| &it.body).chain([&otherwise]);
        let later_tests = branches.iter().skip(1).map(|branch| &branch.test);
        if skippable.chain(later_tests).all(|block| self.code.is_harmless(block)) {
            let leaves = self.select_chain(branches, otherwise, values)?;
            return Some(Typed { ty, leaves, span });
        }
        let result = self.variable("chosen", &ty);
        let bodies = branches.iter_mut().map(|branch| &mut branch.body).chain([&mut otherwise]);
        for (body, value) in bodies.zip(&values) {
            body.extend(self.block(|this| this.store(&result, &value.leaves)).0);
        }
        self.chain(branches, otherwise);
        Some(self.load(&result, span))
    }

    /// Computes every branch, and selects among their values.
    fn select_chain(
        &mut self,
        branches: Vec<Branch>,
        otherwise: Block,
        mut values: Vec<Typed>,
    ) -> Option<Vec<Value>> {
        let conditions: Vec<_> = branches.iter().map(|branch| branch.condition).collect();
        let blocks = branches.into_iter().flat_map(|branch| [branch.test, branch.body]);
        blocks.chain([otherwise]).for_each(|block| self.code.splice(block));
        let mut chosen = values.pop()?.leaves;
        for (condition, value) in conditions.into_iter().zip(values).rev() {
            for (leaf, then) in chosen.iter_mut().zip(value.leaves) {
                *leaf = self.code.apply(Op::Select, &[condition, then, *leaf]);
            }
        }
        Some(chosen)
    }

    /// The type of a `?:` whose results are `then` and one of type `otherwise`.
    fn meet(&mut self, then: &Typed, otherwise: &Type) -> Option<Type> {
        let fills = |scalar: &Type, ty| {
            scalar.scalar().is_some() && self.checker.types.matrix(ty).is_some()
        };
        match (then.ty.lanes(), otherwise.lanes()) {
            _ if then.ty == *otherwise || fills(otherwise, &then.ty) => Some(then.ty.clone()),
            _ if fills(&then.ty, otherwise) => Some(otherwise.clone()),
            (Some((a, a_width)), Some((b, b_width))) => {
                Some(Type::with_lanes(common(a, b), common_width([a_width, b_width])))
            }
            _ => {
                let (a, b) = (self.type_name(&then.ty), self.type_name(otherwise));
                let title = format!("`?:` cannot choose between `{a}` and `{b}`");
                self.fail(Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, then.span, title))
            }
        }
    }

    fn select_lanes(&mut self, mask: &Typed, a: &Typed, b: &Typed, span: Span) -> Option<Typed> {
        let user = "`?:` with a vector condition";
        let ((a_lane, a_width), (b_lane, b_width)) =
            (self.numeric(a, user)?, self.numeric(b, user)?);
        let lane = common(a_lane, b_lane);
        let width = common_width([mask.leaves.len() as u8, a_width, b_width]);
        let [mask, a, b] = [(mask, Scalar::Bool), (a, lane), (b, lane)]
            .map(|(value, lane)| self.adapt(value, lane, width, Conversion::Implicit));
        let select = |nth: usize| self.code.apply(Op::Select, &[mask[nth], a[nth], b[nth]]);
        Some(Typed::of_lanes(lane, (0..width.into()).map(select).collect(), span))
    }
}
