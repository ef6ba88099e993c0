//! The types of elements, and expressions over their scalars.

use std::rc::Rc;

use brook_kernel::ir::Layout;

use super::Drawing;
use crate::Result;
use crate::generate::Random;

/// What every source starts with.
pub const PRELUDE: &str = "typedef struct { float heat; uchar kind; int age; } Cell;\n";

/// The name of a type, and how each of its scalars is selected.
type Form = (&'static str, &'static [&'static str]);

const FLOAT: Form = ("float", &[""]);
#[rustfmt::skip]
const WIDE: &[Form] = &[
    FLOAT, FLOAT, ("int", &[""]), ("uint", &[""]), ("double", &[""]), ("float2", &[".x", ".y"]),
    ("float3", &[".x", ".y", ".z"]), ("float4", &[".x", ".y", ".z", ".w"]),
    ("uchar4", &[".x", ".y", ".z", ".w"]), ("Cell", &[".heat", ".kind", ".age"]),
];
/// Those that share a word with their neighbours.
#[rustfmt::skip]
const NARROW: &[Form] = &[
    ("uchar", &[""]), ("uchar", &[""]), ("char", &[""]), ("short", &[""]), ("fixed", &[""]),
    ("uchar3", &[".x", ".y", ".z"]),
];

pub struct Element {
    pub name: &'static str,
    selectors: &'static [&'static str],
    pub layout: Layout,
}

/// The text of a scalar.
#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub is_float: bool,
}

impl Element {
    fn compile((name, selectors): Form) -> Result<Rc<Element>> {
        let source = format!("{PRELUDE}kernel void copy({name} a<>, out {name} r<>) {{ r = a; }}");
        let kernel = brcc::testing::kernels(&source)?.pop().ok_or("no kernel")?;
        Ok(Rc::new(Element { name, selectors, layout: kernel.params[0].layout.clone() }))
    }

    pub fn int() -> Result<Rc<Element>> {
        Element::compile(("int", &[""]))
    }

    /// The scalars of an expression of this type.
    pub fn scalars(&self, whole: &str) -> Vec<Term> {
        let formats = self.layout.leaves.iter().map(|leaf| leaf.format);
        let term = |(selector, is_float)| Term { text: format!("{whole}{selector}"), is_float };
        self.selectors.iter().zip(formats.map(|it| it.ty().is_float())).map(term).collect()
    }
}

impl Drawing {
    pub(super) fn element(&mut self) -> Result<Rc<Element>> {
        let forms = self.random.pick(&[&[FLOAT], &[FLOAT], WIDE, WIDE, NARROW]);
        Element::compile(self.random.pick(forms))
    }

    pub(super) fn narrow_element(&mut self) -> Result<Rc<Element>> {
        Element::compile(self.random.pick(NARROW))
    }
}

impl Term {
    pub fn float(text: impl Into<String>) -> Term {
        Term { text: text.into(), is_float: true }
    }

    pub fn int(text: impl Into<String>) -> Term {
        Term { text: text.into(), is_float: false }
    }

    /// As a float of modest size, or else as an `int`.
    pub fn converted(&self, to_float: bool) -> String {
        match (self.is_float, to_float) {
            (true, true) => self.text.clone(),
            (true, false) => format!("(int)({} * 64)", self.text),
            (false, true) => format!("((int){} % 61)", self.text),
            (false, false) => format!("(int){}", self.text),
        }
    }
}

/// A sum in which every term shows. A float is a weighted mean, so that it stays finite in a loop.
pub fn mixture(terms: &[Term], is_float: bool, random: &mut Random) -> String {
    let weighted = |term: &Term| {
        let (value, odd) = (term.converted(is_float), 2 * random.below(8) + 1);
        let weight = (0.99 - odd as f32 / 150.0) / terms.len() as f32;
        match is_float {
            true => format!("{weight:.4}f * {value}"),
            false => format!("{odd} * ({value} ^ {value} >> 3)"),
        }
    };
    terms.iter().map(weighted).collect::<Vec<_>>().join(" + ")
}
