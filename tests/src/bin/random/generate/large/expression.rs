//! Random expressions. Each is a name or is in brackets, so it can stand anywhere.

use super::{Generator, INT, Type, Variable};

/// In these forms a capital is an operand of the same width. `T` is a tame float and `W` a wide one:
/// exact, but larger. `I` is of the wanted integer type, `J` of any, `B` is true or false, `C` is one
/// truth for all lanes, `L` is a literal, `@` is the wanted type, and `F` and `N` are the `float` and
/// `int` types of its width.
#[rustfmt::skip]
const TAME: &[&str] = &[
    "(-T)", "abs(T)", "fabs(T)", "min(T, T)", "max(T, T)", "clamp(T, T, T)", "floor(T)", "ceil(T)",
    "trunc(T)", "round(T)", "frac(T)", "sign(T)", "saturate(T)", "step(T, T)", "(B ? T : T)",
    "(C ? T : T)", "(C ? T : C ? T : T)", "((@)B)", "((@)(J % 256))", "((@)(J & 127) * 0.25f)",
    "fmod(round(W), 251.0f)", "(floor(W) % 97.0f)", "clamp(trunc(W), -256.0f, 256.0f)",
    "(floor((T + T) * 2.0f) * 0.25f)", "(floor(T) * 41.0f / 41.0f)",
    "fmod(floor(T), abs(floor(T)) + 1.0f)", "floor(floor(T) / (abs(ceil(T)) + 1.0f))",
];

#[rustfmt::skip]
const WIDE: &[&str] = &[
    "(T + T)", "(T - T)", "(T * T)", "(T * T + T)", "(T - T * T)", "(T + T + T)", "(T * L)",
    "(T + L)", "(T / 4.0f)", "(T * 0.5 + 3)", "fma(T, T, T)", "lerp(T, T, frac(T))",
    "ldexp(T, (@)(J & 3))", "((T + L) * L)",
];

#[rustfmt::skip]
const INTEGER: &[&str] = &[
    "(I + I)", "(I - I)", "(I * I)", "(I / I)", "(I % I)", "(I / L)", "(I % L)", "(I * L)", "(I + L)",
    "(I & I)", "(I | I)", "(I ^ I)", "(I << J)", "(I >> J)", "(I << L)", "(I >> L)", "(~I)", "(-I)",
    "(+I)", "abs(I)", "sign(I)", "min(I, I)", "max(I, I)", "clamp(I, I, I)", "countbits(I)",
    "(B ? I : I)", "(C ? I : I)", "((@)B)", "((@)J)", "((@)W)", "((@)(W * 65536.0f))",
    "((@)asint((F)abs(T) + 1.0f))", "((@)asuint(asfloat((N)(I & 0xFFFFFF) | 0x40000000)))",
];

const BITS: &[&str] = &["((@)clz(I))", "((@)ctz(I))", "reversebits(I)", "mulhi(I, I)"];

#[rustfmt::skip]
const COMPARISONS: &[&str] = &[
    "(J < J)", "(J <= J)", "(J > J)", "(J >= J)", "((J & 3) == (J & 3))", "(J != J)", "(W < T)",
    "(T <= T)", "(T > T)", "(T >= L)", "(T == T)", "(T != T)",
];

#[rustfmt::skip]
const LOGIC: &[&str] = &[
    "(!B)", "(!(J & 1))", "(B && B)",
    "(B || B)", "(C && B)", "(B != B)", "isinf(B ? T : 1.0f / 0.0f)",
    "isnan(B ? T : 0.0f / 0.0f)", "isfinite(B ? T : -1.0f / 0.0f)",
];

/// `U` is a float from -1 to 1, `P` a positive one, and `V` a tame `float3`.
#[rustfmt::skip]
const APPROXIMATE: &[&str] = &[
    "acos(U)", "asin(U)", "atan(T)", "atan2(T, P)", "atan2(P, -P)", "cos(3 * U)", "sin(3 * U)",
    "tan(U)", "cosh(4 * U)", "sinh(4 * U)", "tanh(T)", "exp(8 * U)", "exp2(8 * U)", "log(P)",
    "log2(P)", "log10(P)", "pow(P, 2 * U)", "pow(-P, floor(3 * U))", "sqrt(P)", "rsqrt(P)", "T / P",
    "degrees(T)", "radians(T)", "smoothstep(-P, P, T)", "length(V)", "distance(V, V)",
    "normalize(abs(V) + 1).y", "reflect(floor(V / 8), floor(V / 64)).z", "(float)J", "sinf(U) * 0.1",
];

const EDGES: &[&str] =
    &["2147483647", "(-2147483647 - 1)", "65536", "255", "(-129)", "32", "33", "(-1)", "0"];

impl Generator {
    /// An expression of this type; a float is tame. A small integer type may come promoted.
    pub(super) fn value(&mut self, ty: Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty, 0) };
        let forms = match ty.lane {
            _ if self.random.one_in(4) => return self.special(ty, depth),
            "bool" => return self.truth(ty.width, depth),
            "float" | "double" => TAME,
            _ if self.has_longs && self.random.one_in(8) => BITS,
            _ => INTEGER,
        };
        let form = self.random.pick(forms);
        self.expand(form, ty, depth)
    }

    /// A `float` that back ends only approximate.
    pub(super) fn approximation(&mut self) -> String {
        // Mesa takes long to compile these functions for `double`.
        let had_doubles = std::mem::take(&mut self.has_doubles);
        let form = self.random.pick(APPROXIMATE);
        let text = self.expand(form, INT.with_lane("float"), 0);
        self.has_doubles = had_doubles;
        text
    }

    pub(super) fn expand(&mut self, form: &str, ty: Type, depth: usize) -> String {
        let float = if ty.is_float() { ty } else { ty.with_lane("float") };
        let (mut text, mut rest) = (String::new(), form);
        while let Some(letter) = rest.chars().next() {
            // A hexadecimal literal has capitals of its own.
            let length =
                if rest.starts_with("0x") { rest.find(')').unwrap_or(rest.len()) } else { 1 };
            text += &match letter {
                'T' => self.value(float, depth),
                'W' => self.wide(float, depth),
                'I' => self.value(ty, depth),
                'J' => {
                    let lane = self.random.pick(&["int", "int", "uint", "char", "ushort"]);
                    self.value(ty.with_lane(lane), depth)
                }
                'B' => self.truth(ty.width, depth),
                'C' => self.condition(depth),
                'L' if ty.lane == "bool" => self.literal(float.with_width(1)),
                'L' => self.literal(ty.with_width(1)),
                'U' => format!("({} / 256)", self.value(float, depth)),
                'P' => format!("(abs({}) + 0.25f)", self.value(float, depth)),
                'V' => self.value(float.with_width(3), depth),
                'F' => ty.with_lane("float").to_string(),
                'N' => ty.with_lane("int").to_string(),
                '@' => ty.to_string(),
                _ => rest[..length].to_owned(),
            };
            rest = &rest[length..];
        }
        text
    }

    fn wide(&mut self, ty: Type, depth: usize) -> String {
        let vector = ty.with_width(3);
        match self.random.below(12) {
            0 => {
                format!("(({ty})dot({}, {}))", self.value(vector, depth), self.value(vector, depth))
            }
            1 => {
                let (a, b) = (self.value(vector, depth), self.value(vector, depth));
                format!("cross({a}, {b}).{}", self.swizzle(3, ty.width))
            }
            _ => {
                let form = self.random.pick(WIDE);
                self.expand(form, ty, depth)
            }
        }
    }

    /// One truth.
    pub(super) fn condition(&mut self, depth: usize) -> String {
        let (function, width) =
            self.random.pick(&[("", 1), ("", 1), ("", 1), ("any", 3), ("all", 2)]);
        format!("{function}({})", self.truth(width, depth))
    }

    fn truth(&mut self, width: usize, depth: usize) -> String {
        let use_logic = depth > 0 && self.random.one_in(2);
        let form = self.random.pick(if use_logic { LOGIC } else { COMPARISONS });
        self.expand(form, Type { lane: "bool", width }, depth.saturating_sub(1))
    }

    /// A constructor, a swizzle, a call, or an expression with an effect.
    fn special(&mut self, ty: Type, depth: usize) -> String {
        match self.random.below(7) {
            0 if ty.width > 1 => {
                let first = 1 + self.random.below(ty.width - 1);
                let [a, b] =
                    [first, ty.width - first].map(|it| self.value(ty.with_width(it), depth));
                format!("{ty}({a}, {b})")
            }
            1 => {
                let width = 2 + self.random.below(3);
                format!(
                    "{}.{}",
                    self.value(ty.with_width(width), depth),
                    self.swizzle(width, ty.width)
                )
            }
            2 => format!("(({ty}){}[{}])", self.value(ty.with_width(4), depth), self.index(0)),
            3 => format!("({}, {})", self.assignment(depth), self.value(ty, depth)),
            4 | 5 => self.call(ty, depth).unwrap_or_else(|| self.leaf(ty, depth)),
            _ => self.leaf(ty, depth),
        }
    }

    pub(super) fn call(&mut self, ty: Type, depth: usize) -> Option<String> {
        let nth = self.random.below(self.helpers.len().max(1));
        let helper = self.helpers.get(nth)?.clone();
        let fits = |it: &Variable| {
            it.ty.is_float() == helper.output.is_float() && it.ty.width >= helper.output.width
        };
        let (output, _) = self.target(fits, Some(helper.output.width))?;
        let call = format!("{}({}, {output}, grid)", helper.name, self.value(helper.input, depth));
        Some(self.converted(call, helper.result, ty))
    }

    fn leaf(&mut self, ty: Type, depth: usize) -> String {
        if self.random.one_in(8) {
            return self.literal(ty);
        }
        let choices = [(); 3].map(|()| self.random.pick(&self.variables));
        let variable = choices.iter().find(|it| it.ty.lane == ty.lane).unwrap_or(&choices[0]);
        let text = self.indexed(&variable.text, depth);
        self.converted(text, variable.ty, ty)
    }

    fn converted(&mut self, mut text: String, from: Type, to: Type) -> String {
        if from.width != to.width {
            text = format!("{text}.{}", self.swizzle(from.width, to.width));
        }
        match () {
            _ if from.lane == to.lane => text,
            _ if to.is_float() && !from.is_float() => format!("(({to})({text} % 256))"),
            _ => format!("(({to}){text})"),
        }
    }

    pub(super) fn literal(&mut self, ty: Type) -> String {
        let mut lane = || match (ty.is_float(), self.random.below(4)) {
            (true, _) => format!("({:?}f)", (self.random.below(65) as f32 - 32.0) / 4.0),
            (false, 0) => self.random.pick(EDGES).to_owned(),
            (false, _) => self.random.below(17).to_string(),
        };
        format!("{ty}({})", (0..ty.width).map(|_| lane()).collect::<Vec<_>>().join(", "))
    }

    fn swizzle(&mut self, from: usize, width: usize) -> String {
        let letters = self.random.pick(&[b"xyzw", b"xyzw", b"rgba"]);
        (0..width).map(|_| char::from(letters[self.random.below(from)])).collect()
    }

    /// An index, in range more often than not.
    fn index(&mut self, depth: usize) -> String {
        let near = self.random.below(5) as i32 - 2;
        match self.random.below(if depth == 0 { 5 } else { 8 }) {
            0 => self.random.below(4).to_string(),
            1 => format!("instance().x + {near}"),
            2 => format!("instance().y - {near}"),
            3 | 4 => {
                let is_plain =
                    |it: &&Variable| !it.text.contains(['$', '#']) && it.ty.lane != "bool";
                let plain: Vec<_> = self.variables.iter().filter(is_plain).cloned().collect();
                let Variable { text, ty, .. } = self.random.pick(&plain);
                format!("{text}.x {}", if ty.is_float() { "/ 4" } else { "% 7" })
            }
            5 => self.value(INT.with_lane("float"), depth - 1),
            6 => self.value(INT.with_lane("uint"), depth - 1),
            _ => format!("{} & 7", self.value(INT, depth - 1)),
        }
    }

    /// The text of a variable, with its indices filled in.
    pub(super) fn indexed(&mut self, text: &str, depth: usize) -> String {
        let fill = |letter| match letter {
            '$' => self.index(depth),
            '#' => format!("indexof(near).xy + {}", self.literal(Type { lane: "float", width: 2 })),
            _ => letter.to_string(),
        };
        text.chars().map(fill).collect()
    }

    /// Some lanes of a writable variable that fits.
    pub(super) fn target(
        &mut self,
        fits: impl Fn(&Variable) -> bool,
        width: Option<usize>,
    ) -> Option<(String, Type)> {
        let writable: Vec<_> =
            self.variables.iter().filter(|it| it.is_writable && fits(it)).collect();
        let Variable { text, ty, .. } =
            (*writable.get(self.random.below(writable.len().max(1)))?).clone();
        let (text, width) =
            (self.indexed(&text, 0), width.unwrap_or(1 + self.random.below(ty.width)));
        let mut unused: Vec<_> = "xyzw".chars().take(ty.width).collect();
        let text = match width {
            _ if width == ty.width && !self.random.one_in(4) => text,
            1 if ty.width > 1 && self.random.one_in(3) => format!("{text}[{}]", self.index(0)),
            _ => {
                let mask: String =
                    (0..width).map(|_| unused.remove(self.random.below(unused.len()))).collect();
                format!("{text}.{mask}")
            }
        };
        Some((text, ty.with_width(width)))
    }

    pub(super) fn assignment(&mut self, depth: usize) -> String {
        let Some((target, ty)) = self.target(|_| true, None) else { return "0".to_owned() };
        let operators =
            ["=", "=", "+=", "-=", "*=", "/=", "%=", "^=", "|=", "&=", "<<=", ">>=", "++", "--"];
        match self.random.pick(&operators) {
            "*=" if ty.is_float() => format!("{target} *= sign({})", self.value(ty, depth)),
            "-=" if ty.is_float() => format!("{target} -= sign({target})"),
            "+=" if ty.is_float() => format!("{target} += -frac({target})"),
            "/=" if ty.is_float() => format!("{target} /= -1"),
            _ if ty.is_float() || ty.lane == "bool" => {
                format!("{target} = {}", self.value(ty, depth))
            }
            "++" => format!("{target}++"),
            "--" => format!("--{target}"),
            operator => format!("{target} {operator} {}", self.value(ty.with_lane("int"), depth)),
        }
    }
}
