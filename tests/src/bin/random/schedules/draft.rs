//! Writes a kernel together with the arguments of its call.

use brook_kernel::ir::Const;

use super::element::{PRELUDE, Term, mixture};
use super::{AXES, Drawing, Extents, Stream};
use crate::Result;
use crate::library::Kernel;
use crate::program::{Argument, Call, joined};

/// A kernel that is being written. Its position is `at`.
#[derive(Default)]
pub struct Draft {
    params: Vec<String>,
    arguments: Vec<Argument>,
    body: Vec<String>,
    /// What its outputs will be made of.
    pub terms: Vec<Term>,
}

impl Draft {
    /// Adds a parameter, and gives its name.
    pub fn param(&mut self, ty: &str, suffix: &str, argument: Argument) -> String {
        let name = format!("p{}", self.params.len());
        self.params.push(format!("{ty} {name}{suffix}"));
        self.arguments.push(argument);
        name
    }

    pub fn int(&mut self, value: i32) -> String {
        self.param("int", "", Argument::Constant(vec![value.into()]))
    }

    pub fn float(&mut self, value: f32) -> String {
        self.param("float", "", Argument::Constant(vec![value.into()]))
    }

    pub fn size(&mut self, extents: Extents) -> String {
        let lengths = extents.axes.map(|it| Const::from(it as i32));
        self.param("int4", "", Argument::Constant(lengths.to_vec()))
    }

    /// Its scalars become terms.
    pub fn input(&mut self, stream: &Stream) -> String {
        let name = self.param(stream.element.name, "<>", Argument::Stream(stream.operand));
        self.terms.extend(stream.element.scalars(&name));
        name
    }

    pub fn gather(&mut self, stream: &Stream) -> String {
        let brackets = "[]".repeat(stream.extents.rank);
        self.param(stream.element.name, &brackets, Argument::Stream(stream.operand))
    }

    pub fn line(&mut self, line: String) {
        self.body.push(line);
    }

    /// Declares a variable that holds nothing yet, as a term.
    pub fn total(&mut self, is_float: bool) -> Term {
        let total = Term { text: format!("t{}", self.body.len()), is_float };
        self.line(format!("{} {} = 0;", if is_float { "float" } else { "int" }, total.text));
        self.terms.push(total.clone());
        total
    }

    fn source(&self, name: &str) -> String {
        let (params, body) = (self.params.join(", "), self.body.join("\n    "));
        format!("kernel void {name}({params}) {{\n    int4 at = instance();\n    {body}\n}}\n")
    }
}

/// An element of an array, from indices that start at `.x`.
pub fn subscripted(array: &str, indices: &[String]) -> String {
    indices.iter().rfold(array.to_owned(), |text, index| format!("{text}[{index}]"))
}

impl Drawing {
    /// Ends a kernel with its outputs.
    pub(super) fn call(&mut self, mut draft: Draft, outputs: &[Stream]) -> Result<Call> {
        for Stream { operand, element, .. } in outputs {
            let ty = format!("out {}", element.name);
            let name = draft.param(&ty, "<>", Argument::Stream(*operand));
            let scalars = element.scalars(&name);
            scalars.iter().for_each(|it| self.assign(&mut draft, it, scalars.len()));
        }
        let source = draft.source(&self.kernel_name());
        self.compiled(&source, draft.arguments)
    }

    pub(super) fn kernel_name(&mut self) -> String {
        self.kernels += 1;
        format!("k{}", self.kernels)
    }

    pub(super) fn compiled(&self, source: &str, arguments: Vec<Argument>) -> Result<Call> {
        let kernel = Kernel::fresh(format!("{PRELUDE}{source}"));
        Ok(Call { kernel: kernel.map_err(|it| format!("{it}\n{source}"))?, arguments, part: None })
    }

    /// The terms are shared out among the scalars of an output.
    fn assign(&mut self, draft: &mut Draft, scalar: &Term, scalars: usize) {
        let mut terms = vec![self.random.pick(&draft.terms)];
        terms.extend(draft.terms.iter().filter(|_| self.random.one_in(scalars)).cloned());
        draft.line(format!(
            "{} = {};",
            scalar.text,
            mixture(&terms, scalar.is_float, &mut self.random)
        ));
        if self.random.one_in(5) {
            let (condition, term) = (self.condition(&terms), self.random.pick(&terms));
            draft.line(format!(
                "if ({condition}) {} = {};",
                scalar.text,
                term.converted(scalar.is_float)
            ));
        }
    }

    /// One that follows from the position, or from the data.
    pub(super) fn condition(&mut self, terms: &[Term]) -> String {
        match self.random.below(2) {
            0 => format!("at.{} % 5 == 2", self.random.pick(&AXES[..2])),
            _ => format!("({} & 3) == 1", self.random.pick(terms).converted(false)),
        }
    }

    /// Now and then, adds a term of a kind that a schedule has to make room for.
    pub(super) fn embellish(&mut self, draft: &mut Draft) -> Result<()> {
        let any = self.random.pick(&draft.terms);
        let (index, name) = (any.converted(false), format!("a{}", draft.body.len()));
        let term = match self.random.below(20) {
            0 => Term::int(format!("at.{}", self.random.pick(&AXES))),
            1 => Term::float(format!("sqrt(abs((float){}) / 3)", any.converted(true))),
            2 => Term::float(draft.param("float", "<>", Argument::Iterator(16))),
            3 => self.lookup(draft, &index)?,
            4 => {
                draft.line(format!("int {name}[3] = {{1, 2, 3}}; {name}[{index} & 1] += 7;"));
                Term::int(format!("{name}[{index} >> 1 & 3]"))
            }
            5 => {
                let items: Vec<_> =
                    (0..self.random.pick(&[5, 600])).map(|it| it * it % 97).collect();
                draft.line(format!(
                    "const int {name}[{}] = {{{}}};",
                    items.len(),
                    joined(&items, ", ")
                ));
                Term::int(format!("{name}[{index} & 1023]"))
            }
            _ => return Ok(()),
        };
        draft.terms.push(term);
        Ok(())
    }

    fn lookup(&mut self, draft: &mut Draft, index: &str) -> Result<Term> {
        let element = self.element()?;
        let table = draft.gather(&self.stream(&element, Extents::of(&[29])));
        Ok(self.random.pick(&element.scalars(&format!("{table}[{index} & 31]"))))
    }

    /// A call that reads one stream, element for element.
    pub(super) fn pointwise(&mut self, input: &Stream, output: &Stream) -> Result<Call> {
        let mut draft = Draft::default();
        draft.input(input);
        self.call(draft, std::slice::from_ref(output))
    }
}
