//! Gives a shader the functions of the `.wgsl` files that it calls.

use crate::ir::Ty;
use crate::shader::{Arithmetic, Target};

const TEMPLATES: [&str; 3] =
    [include_str!("helpers.wgsl"), include_str!("doubles.wgsl"), include_str!("longs.wgsl")];

/// The helpers that a shader has called so far.
pub(super) struct Helpers {
    pub text: String,
    written: Vec<String>,
    arithmetic: Arithmetic,
    has_longs: bool,
}

impl Helpers {
    pub fn new(Target { arithmetic, has_longs, .. }: Target) -> Helpers {
        Helpers { text: String::new(), written: Vec::new(), arithmetic, has_longs }
    }

    /// Whether any of them reads the variable `brook_zero`.
    pub fn need_zero(&self) -> bool {
        self.written.iter().any(|name| name.starts_with("brook_opaque"))
    }

    /// The name of the function for an operation on a type. A helper is written out the first time.
    pub fn name(&mut self, operation: &str, ty: Ty) -> String {
        let Some(helper) = self.choose(operation, ty) else {
            return operation.trim_start_matches("exact_").to_owned();
        };
        let suffix = if ty == Ty::F32 { String::new() } else { format!("_{}", ty.name()) };
        let name = format!("brook_{operation}{suffix}");
        if !self.written.contains(&name) {
            self.written.push(name.clone());
            let for_doubles =
                (ty == Ty::F64).then(|| template(&format!("double_{helper}"))).flatten();
            let (comment, definition) =
                for_doubles.or_else(|| template(helper)).expect("a helper of that name");
            let definition = self.expand(definition, ty);
            self.text += &format!("{comment}fn {name}({definition}\n\n");
        }
        name
    }

    /// The helper that this device needs for an operation, unless WGSL's own function will do.
    fn choose<'a>(&self, operation: &'a str, ty: Ty) -> Option<&'a str> {
        let Arithmetic { divides_exactly, fuses_multiply_add, splits_multiply_add, .. } =
            self.arithmetic;
        let Arithmetic { orders_zeros, keeps_nan, .. } = self.arithmetic;
        let is_exact = divides_exactly || ty == Ty::F64;
        match operation {
            "opaque" if ty == Ty::F64 && !self.has_longs => Some("opaque_choice"),
            // It subtracts. With `^` in its place, Mesa and NVIDIA both lose the sign of some zeros.
            "opaque" => Some("opaque_bits"),
            "trunc" | "floor" | "ceil"
                if ty != Ty::F64 || !(splits_multiply_add && self.has_longs) =>
            {
                None
            }
            "exact_sqrt" if is_exact => None,
            "divide" | "exact_divide" if is_exact => Some("native_divide"),
            "divide" if fuses_multiply_add => Some("fused_divide"),
            "divide" => Some("unfused_divide"),
            "sqrt" if is_exact || fuses_multiply_add => None,
            "sqrt" => Some("checked_sqrt"),
            "less_turns" if splits_multiply_add => Some("split_less_turns"),
            "less_whole_turns" if fuses_multiply_add => Some("fused_less_turns"),
            "to_int" if keeps_nan && ty == Ty::F32 => Some("compared_to_int"),
            "log2" if keeps_nan && ty == Ty::F32 => Some("log2_of_number"),
            "min" | "max" if orders_zeros || !ty.is_float() => None,
            "min" => Some("ordered_min"),
            "max" => Some("ordered_max"),
            _ => Some(operation),
        }
    }

    fn expand(&mut self, template: &str, ty: Ty) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let end = part.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let (word, rest) = part.split_at(end.unwrap_or(part.len()));
            text += &self.definition(word, ty).map_or_else(|| self.name(word, ty), str::to_owned);
            text += rest;
        }
        text
    }

    /// What a word in capitals stands for.
    fn definition(&self, word: &str, ty: Ty) -> Option<&'static str> {
        let by_width = |single, double| if ty.bits == 64 { double } else { single };
        Some(match word {
            "T" => ty.name(),
            "BITS" => by_width("u32", "u64"),
            "SIGN" => by_width("0x80000000u", "0x8000000000000000lu"),
            "INFINITY" => by_width("0x7f800000u", "0x7ff0000000000000lu"),
            "FRACTION_BITS" => by_width("23u", "52u"),
            "EPSILON" => by_width("0x1p-23", "0x1p-52"),
            "UNDEFINED" if ty == Ty::I32 => "(b == 0) | ((b == -1) & (a == i32(-2147483648)))",
            "UNDEFINED" if ty == Ty::I64 => {
                "(b == 0li) | ((b == -1li) & (a == -9223372036854775807li - 1li))"
            }
            "UNDEFINED" => by_width("b == 0u", "b == 0lu"),
            "HAS_EXACT_PRODUCT" if self.arithmetic.fuses_multiply_add => {
                "(x * 1.2e-7 < y) & (y > 1e-30)"
            }
            "HAS_EXACT_PRODUCT" => "(x < 16777216.0) & (trunc(x) == x) & (trunc(y) == y)",
            _ => return None,
        })
    }
}

/// A helper's comment, and its text from the first parameter on.
fn template(helper: &str) -> Option<(&'static str, &'static str)> {
    let heading = format!("fn {helper}(");
    let mut templates = TEMPLATES.iter().flat_map(|file| file.trim_end().split("\n\n"));
    templates.find_map(|text| text.split_once(&heading))
}
