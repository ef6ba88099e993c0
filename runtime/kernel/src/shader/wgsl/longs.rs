//! Spells 64-bit integers. Where a device has none, each is a `vec2u` of its low and its high word.

use super::Writer;
use crate::ir::{Op, Ty, TyKind, Value};

impl Writer<'_> {
    pub(super) fn type_name(&self, ty: Ty) -> &'static str {
        if ty.is_long() && !self.spec.target.has_longs { "vec2u" } else { ty.name() }
    }

    /// The `vec2u` of a 64-bit integer's words.
    pub(super) fn words(&mut self, long: Value) -> String {
        match self.spec.target.has_longs {
            true => format!(
                "{}({})",
                self.helpers.name("words", self.function[long].ty),
                self.text(long)
            ),
            false => self.operand(long),
        }
    }

    /// The reverse of `words`.
    pub(super) fn of_words(&mut self, words: String, ty: Ty) -> String {
        match self.spec.target.has_longs {
            true => format!("{}({words})", self.helpers.name("of_words", ty)),
            false => words,
        }
    }

    /// An operation that takes or gives a 64-bit integer, unless it is spelled as for any integer.
    pub(super) fn long_operation(
        &mut self,
        op: Op,
        operands: &[Value],
        result: Ty,
    ) -> Option<String> {
        let (ty, has_longs) = (self.function[operands[0]].ty, self.spec.target.has_longs);
        match op {
            _ if !ty.is_long() && !result.is_long() => None,
            Op::Convert(to) if ty.is_float() || to.is_float() => {
                Some(self.float_conversion(operands[0], to))
            }
            // WGSL makes no 64-bit integer of a `bool`.
            Op::Convert(to) if ty.is_bool() => {
                Some(self.of_words(format!("vec2u(u32({}), 0u)", self.text(operands[0])), to))
            }
            // naga extends by the sign of the result, and not by that of the operand.
            Op::Convert(Ty::U64) if has_longs && ty == Ty::I32 => {
                Some(format!("u64(i64({}))", self.text(operands[0])))
            }
            Op::Convert(Ty::I64) if has_longs && ty == Ty::U32 => {
                Some(format!("i64(u64({}))", self.text(operands[0])))
            }
            _ if has_longs || op == Op::Select => None,
            Op::Convert(to) | Op::Bitcast(to) => Some(self.pair_conversion(operands[0], to)),
            _ => Some(self.pair_operation(op, operands)),
        }
    }

    /// It goes by way of words on every device, so that all round and saturate alike.
    fn float_conversion(&mut self, value: Value, to: Ty) -> String {
        let from = self.function[value].ty;
        let kind = |long: Ty| if long == Ty::I64 { "long" } else { "ulong" };
        if to.is_float() {
            return format!(
                "{}({})",
                self.helpers.name(&format!("from_{}", kind(from)), to),
                self.words(value)
            );
        }
        let words = format!(
            "{}({})",
            self.helpers.name(&format!("to_{}", kind(to)), from),
            self.text(value)
        );
        self.of_words(words, to)
    }

    fn pair_conversion(&mut self, value: Value, to: Ty) -> String {
        let (from, operand) = (self.function[value].ty, self.operand(value));
        match (from, to) {
            (Ty::I32, _) => format!("{}({operand})", self.helpers.name("pair_of_int", Ty::U64)),
            (Ty::U32, _) => format!("vec2u({operand}, 0u)"),
            (_, Ty::BOOL) => format!("any({operand} != vec2u())"),
            (_, Ty::I32 | Ty::U32) => format!("{}({operand}.x)", to.name()),
            _ => operand,
        }
    }

    fn pair_operation(&mut self, op: Op, operands: &[Value]) -> String {
        let (a, b) = (self.operand(operands[0]), self.operand(operands[operands.len() - 1]));
        let has_sign = self.function[operands[0]].ty.kind == TyKind::Signed;
        let family = match op {
            Op::Not => return format!("(~{a})"),
            Op::And => return format!("({a} & {b})"),
            Op::Or => return format!("({a} | {b})"),
            Op::Xor => return format!("({a} ^ {b})"),
            Op::Eq => return format!("all({a} == {b})"),
            Op::Abs if !has_sign => return a,
            Op::Neg | Op::Add | Op::Sub | Op::Mul | Op::Shl => "pair",
            _ if has_sign => "signed_pair",
            _ => "pair",
        };
        let helper = self.helpers.name(&format!("{family}_{op:?}").to_lowercase(), Ty::U64);
        format!("{helper}({})", self.list(operands))
    }
}
