//! Spells expressions, folding each value into its use where that cannot change its meaning.

use super::Writer;
use crate::ir::device::{Access, Builtin, Read};
use crate::ir::{Const, Expr, Op, Ty, TyKind, Value};
use crate::shader::uniform::LANES;

/// A longer expression gets a line of its own.
const LONGEST_INLINE: usize = 64;

/// An expression's text.
#[derive(Clone, Default)]
pub(super) struct Text {
    pub text: String,
    /// Whether it needs parentheses as an operand.
    is_compound: bool,
}

impl Text {
    pub fn atom(text: String) -> Text {
        Text { text, is_compound: false }
    }

    fn compound(text: String) -> Text {
        Text { text, is_compound: true }
    }
}

impl Writer<'_> {
    pub fn text(&self, value: Value) -> &str {
        &self.texts[value.index()].text
    }

    pub fn operand(&self, value: Value) -> String {
        let Text { text, is_compound } = &self.texts[value.index()];
        if *is_compound { format!("({text})") } else { text.clone() }
    }

    pub fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.text(value)).collect::<Vec<_>>().join(", ")
    }

    pub fn define(&mut self, value: Value, expr: &Expr) {
        let (info, usage) = (&self.function[value], self.usages[value.index()]);
        let text = self.spell(info.ty, expr);
        let is_inline = match expr {
            Expr::Const(_) | Expr::Device(Read::Builtin(_) | Read::Uniform(_)) => true,
            Expr::Device(Read::Lane(whole, _))
                if self.usages[whole.index()].count > 1 && info.name.is_none() =>
            {
                true
            }
            Expr::Get(_) => !usage.needs_name,
            _ => {
                let keeps_name = info.name.is_some_and(|var| !self.is_declared[var.index()]);
                usage.count == 1
                    && !usage.needs_name
                    && !keeps_name
                    && text.text.len() <= LONGEST_INLINE
            }
        };
        self.texts[value.index()] = if is_inline {
            text
        } else {
            let var = if let Expr::Get(var) = expr { Some(*var) } else { info.name };
            let name = self.names.fresh(var.map_or("t", |var| &self.function[var].name));
            self.line(format_args!("let {name} = {};", text.text));
            Text::atom(name)
        };
    }

    fn spell(&mut self, ty: Ty, expr: &Expr) -> Text {
        match expr {
            Expr::Const(constant) => self.literal(*constant),
            Expr::Op(op, operands) => self.operation(*op, operands, ty),
            Expr::Get(var) => Text::atom(self.vars[var.index()].clone()),
            Expr::Item(array, index) if self.atomic_arrays.contains(array) => {
                Text::atom(self.load_atomic_item(*array, *index))
            }
            Expr::Item(array, index) => Text::atom(self.item(*array, *index)),
            Expr::Device(read) => Text::atom(self.read(read, ty)),
            other => unreachable!("an entry point has no {other:?}"),
        }
    }

    pub fn literal(&mut self, constant: Const) -> Text {
        let (ty, bits) = (constant.ty(), constant.bits());
        let long = if ty.bits == 64 { "l" } else { "" };
        let text = match ty {
            _ if ty.is_long() && !self.spec.target.has_longs => {
                format!("vec2u({}u, {}u)", bits as u32, bits >> 32)
            }
            _ if constant == Const::from(i64::MIN) => format!("({}li - 1li)", i64::MIN + 1),
            _ if constant == Const::from(i32::MIN) => "i32(-2147483648)".to_owned(),
            _ if !constant.number().is_finite() => {
                format!("{}({bits:#x}{long}u)", self.helpers.name("bits", ty))
            }
            Ty::F64 => format!("{constant}lf"),
            _ => constant.to_string(),
        };
        Text { is_compound: text.starts_with('-'), text }
    }

    fn read(&mut self, read: &Read, ty: Ty) -> String {
        match *read {
            Read::Builtin(Builtin::Group(axis)) => {
                format!("workgroup_id.{}", LANES[usize::from(axis)])
            }
            Read::Builtin(Builtin::Thread) => "thread_id".to_owned(),
            Read::Builtin(Builtin::Pixel(axis)) => format!("pixel.{}", LANES[usize::from(axis)]),
            Read::Uniform(slot) => format!("params.{}", self.fields[&slot]),
            Read::Load(view, index) if view.access == Access::Atomic => {
                format!("atomicLoad(&{}[{}])", self.binding(view), self.text(index))
            }
            Read::Load(view, index) => format!("{}[{}]", self.binding(view), self.text(index)),
            Read::Texel(texture, [column, row, plane]) => {
                let layer = if self.is_layered(texture) {
                    format!("{}, ", self.text(plane))
                } else {
                    String::new()
                };
                format!(
                    "textureLoad({}, vec2u({}), {layer}0)",
                    self.binding(super::texture_view(texture)),
                    self.list(&[column, row])
                )
            }
            Read::Quad(array, index) => {
                format!("{}[{}]", self.arrays[array.index()], self.text(index))
            }
            Read::Lane(whole, lane) => {
                format!("{}.{}", self.operand(whole), LANES[usize::from(lane)])
            }
            Read::Join(words) if ty.is_long() => {
                self.of_words(format!("vec2u({})", self.list(&words)), ty)
            }
            Read::Split(long, half) if self.function[long].ty.is_long() => {
                format!("{}.{}", self.words(long), LANES[usize::from(half)])
            }
            Read::Join([low, high]) => {
                format!("bitcast<f64>(u64({}) | (u64({}) << 32u))", self.text(low), self.text(high))
            }
            Read::Split(double, half) => {
                format!("u32(bitcast<u64>({}) >> {}u)", self.text(double), 32 * half)
            }
        }
    }

    fn operation(&mut self, op: Op, operands: &[Value], result: Ty) -> Text {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let ty = self.function[a].ty;
        let arguments = self.list(operands);
        let call = |name: &str| Text::atom(format!("{name}({arguments})"));
        let infix = |writer: &Self, symbol: &str| {
            Text::compound(format!("{} {symbol} {}", writer.operand(a), writer.operand(b)))
        };
        let helper = |writer: &mut Self, name: &str| call(&writer.helpers.name(name, ty));
        let right = self.definitions.literal(b);
        let is_safe_divisor = right.is_some_and(|divisor| divisor.number() > 0.0);
        match op {
            _ if let Some(text) = self.long_operation(op, operands, result) => Text::atom(text),
            _ if let Some(shortcut) = self.shortcut(op, operands) => helper(self, shortcut),
            Op::Add => infix(self, "+"),
            Op::Sub => infix(self, "-"),
            Op::Mul => infix(self, "*"),
            Op::And => infix(self, "&"),
            Op::Or => infix(self, "|"),
            Op::Xor => infix(self, if ty == Ty::BOOL { "!=" } else { "^" }),
            Op::Eq => infix(self, "=="),
            Op::Lt => infix(self, "<"),
            Op::Le => infix(self, "<="),
            Op::Neg => Text::compound(format!(
                "{}{}",
                match ty {
                    Ty::U32 => "0u - ",
                    Ty::U64 => "0lu - ",
                    _ => "-",
                },
                self.operand(a)
            )),
            Op::Not => Text::compound(format!(
                "{}{}",
                if ty == Ty::BOOL { "!" } else { "~" },
                self.operand(a)
            )),
            Op::Shl | Op::Shr => {
                let most = u32::from(ty.bits) - 1;
                let count = match right {
                    Some(count) => format!("{}u", count.word() & most),
                    None if ty == Ty::U32 => format!("({} & {most}u)", self.operand(b)),
                    None => format!("(u32({}) & {most}u)", self.text(b)),
                };
                Text::compound(format!(
                    "{} {} {count}",
                    self.operand(a),
                    if op == Op::Shl { "<<" } else { ">>" }
                ))
            }
            Op::Div if ty.is_float() => helper(self, "divide"),
            Op::Div if is_safe_divisor => infix(self, "/"),
            Op::Div => helper(self, "int_div"),
            Op::Rem if ty.is_float() => helper(self, "fmod"),
            Op::Rem if is_safe_divisor && ty.kind == TyKind::Unsigned => infix(self, "%"),
            Op::Rem => helper(self, "int_rem"),
            Op::Select => Text::atom(format!("select({})", self.list(&[b, operands[1], a]))),
            Op::Convert(Ty::BOOL) => {
                Text::compound(format!("!({} == {}(0))", self.operand(a), ty.name()))
            }
            Op::Convert(Ty::I32) if ty.is_float() => helper(self, "to_int"),
            Op::Convert(Ty::U32) if ty.is_float() => helper(self, "to_uint"),
            Op::Convert(_) => call(result.name()),
            Op::Bitcast(_) if ty.is_integer() && result.is_integer() => call(result.name()),
            Op::Bitcast(_) => call(&format!("bitcast<{}>", result.name())),
            // In this order, some GPUs take one instruction for both.
            Op::ClampIndex => Text::atom(format!("max(min({arguments}), 0)")),
            Op::CountBits if !self.spec.is_fragment() => call("countOneBits"),
            Op::CountBits => helper(self, "count_bits"),
            Op::LeadingZeros if !self.spec.is_fragment() => call("countLeadingZeros"),
            Op::LeadingZeros => helper(self, "leading_zeros"),
            Op::ReverseBits if !self.spec.is_fragment() => call("reverseBits"),
            Op::ReverseBits => helper(self, "reverse_bits"),
            Op::ExactDiv => helper(self, "exact_divide"),
            Op::ExactSqrt => helper(self, "exact_sqrt"),
            Op::Exp2 if ty == Ty::F64 => helper(self, "exp2"),
            Op::MulHigh => helper(self, "mul_high"),
            Op::IsNan => helper(self, "is_nan"),
            Op::IsInf => helper(self, "is_inf"),
            Op::Rsqrt if ty == Ty::F64 => helper(self, "rsqrt"),
            Op::Rsqrt => call("inverseSqrt"),
            Op::Floor | Op::Ceil | Op::Trunc => helper(self, &own_name(op)),
            Op::Abs | Op::Fma | Op::Exp2 => call(&own_name(op)),
            Op::MulAdd => call("fma"),
            _ => helper(self, &own_name(op)),
        }
    }
}

fn own_name(op: Op) -> String {
    format!("{op:?}").to_lowercase()
}
