//! Kernels whose loops read arrays: products, loops along rows, and sparse rows. Also transposes.

use std::rc::Rc;

use super::draft::{Draft, subscripted};
use super::element::{Element, Term, mixture};
use super::{AXES, Drawing, Extents, Stream};
use crate::Result;
use crate::program::{Argument, Operand, Step};
use crate::region::Region;

const PRODUCTS: &[&[usize]] = &[&[150, 90], &[70, 70], &[60, 50, 3], &[50, 3, 50], &[50, 3, 48, 2]];
const ROWS: &[&[usize]] = &[&[40], &[700], &[700], &[30, 11], &[9, 7, 5]];
const IMAGES: &[&[usize]] = &[&[900], &[70, 30], &[9, 40], &[30, 5, 3], &[7, 3, 3, 2]];

/// Ways to take the values `A` and `B` into a total `T`.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "T += A * B;", "T += A * B;", "T = T / 2 + A - B;", "T = min(T, A + B);", "if (A > B) T += A;",
    "T += A * (k & 3) + B;", "if (A < 0) continue; T += B;",
];
/// What a loop `L` may stand in. `U` is a small constant, and `C` differs between elements.
#[rustfmt::skip]
const SURROUNDINGS: &[&str] = &[
    "L", "L", "L", "L", "L", "if (U > 1) L", "if (C) L", "for (j = 0; j < U + 40; j += 20) L",
    "for (j = 0; j < 40 + U; j += 9) { L if (j > 9 * U) break; }",
];

impl Drawing {
    /// One array follows some of the axes, and another follows the rest.
    pub(super) fn product(&mut self) -> Result<()> {
        let domain = self.extents(PRODUCTS);
        let longest = (1..domain.rank).max_by_key(|&axis| domain.axes[axis]);
        let sides = (0..domain.rank).map(|axis| match axis {
            0 => [true, false],
            _ if Some(axis) == longest => [false, true],
            _ => self.random.pick(&[[true, false], [false, true], [true, true]]),
        });
        let sides: Vec<_> = sides.collect();
        let axes = [0, 1].map(|nth| (0..domain.rank).filter(|&axis| sides[axis][nth]).collect());
        self.uniform_loops(domain, &axes, 70)
    }

    pub(super) fn loop_along_rows(&mut self) -> Result<()> {
        let domain = self.extents(ROWS);
        let own: Vec<_> = (0..domain.rank).collect();
        let other = if self.random.one_in(3) { own.clone() } else { Vec::new() };
        let turns = self.random.pick(&[50, 150]);
        self.uniform_loops(domain, &[own, other], turns)
    }

    /// Loops over arrays that follow the counter and some axes each.
    fn uniform_loops(
        &mut self,
        domain: Extents,
        axes: &[Vec<usize>; 2],
        turns: usize,
    ) -> Result<()> {
        let mut draft = Draft::default();
        draft.line("int j = 0;".to_owned());
        for _ in 0..self.random.pick(&[1, 1, 1, 2]) {
            let turns = self.length(turns) + self.random.pick(&[0, 33]);
            let [a, b] = axes.each_ref().map(|it| self.load(&mut draft, domain, it, turns));
            let from = self.random.pick(&[0, 0, 0, 3, -40]);
            let bounds = [draft.int(from), draft.int(turns as i32)];
            let text = self.accumulation(&mut draft, &bounds, &[a?, b?]);
            self.surround(&mut draft, &text);
        }
        self.finish_loops(draft, domain)
    }

    /// Adds an array whose axes are the counter and some of the domain's, in any order.
    fn load(
        &mut self,
        draft: &mut Draft,
        domain: Extents,
        axes: &[usize],
        turns: usize,
    ) -> Result<Term> {
        let mut indices: Vec<_> =
            axes.iter().map(|&it| (format!("at.{}", AXES[it]), domain.axes[it])).collect();
        let counter = self.random.pick(&["k", "k", "k", "k + j", "k - 1", "60 - k", "k / 2"]);
        indices.insert(self.random.below(indices.len() + 1), (counter.to_owned(), turns));
        if indices.len() > 1 && self.random.one_in(4) {
            let ((inner, width), (outer, height)) = (indices.remove(0), indices.remove(0));
            indices.insert(
                0,
                (format!("({outer}) * {} + {inner}", draft.int(width as i32)), width * height),
            );
        }
        let (indices, lengths): (Vec<_>, Vec<_>) = indices.into_iter().unzip();
        self.element_of_array(draft, &lengths, &indices)
    }

    fn element_of_array(
        &mut self,
        draft: &mut Draft,
        lengths: &[usize],
        indices: &[String],
    ) -> Result<Term> {
        let element = self.element()?;
        let array = draft.gather(&self.stream_or_view(&element, Extents::of(lengths)));
        Ok(self.random.pick(&element.scalars(&subscripted(&array, indices))))
    }

    /// A loop over `k` with some new totals. One of them may need only one of the two values.
    fn accumulation(
        &mut self,
        draft: &mut Draft,
        [from, to]: &[String; 2],
        [a, b]: &[Term; 2],
    ) -> String {
        let mut body = String::new();
        for first in [a, self.random.pick(&[a, b])].into_iter().take(self.between(1, 2)) {
            let total = draft.total(!self.random.one_in(4));
            let [a, b] = [first, b].map(|it| it.converted(total.is_float));
            body += &self
                .random
                .pick(STATEMENTS)
                .replace('T', &total.text)
                .replace('A', &a)
                .replace('B', &b);
        }
        format!("for (int k = {from}; k < {to}; k++) {{ {body} }}")
    }

    fn surround(&mut self, draft: &mut Draft, inner: &str) {
        let (form, small) = (self.random.pick(SURROUNDINGS), draft.int(self.between(1, 3) as i32));
        let condition = self.condition(&draft.terms);
        draft.line(form.replace('U', &small).replace('C', &condition).replace('L', inner));
    }

    /// Calls a kernel, perhaps after one that is fused into it, and perhaps over a part or a view.
    fn finish_loops(&mut self, mut draft: Draft, domain: Extents) -> Result<()> {
        let element = self.element()?;
        if self.random.one_in(3) {
            let (input, made) = (self.coefficient(domain)?, self.result(&element, domain));
            let earlier = self.pointwise(&input, &made)?;
            self.program.steps.push(Step::Call(earlier));
            draft.input(&made);
        }
        self.embellish(&mut draft)?;
        self.call_over(draft, &element, domain)
    }

    fn call_over(
        &mut self,
        mut draft: Draft,
        element: &Rc<Element>,
        domain: Extents,
    ) -> Result<()> {
        if self.random.one_in(10) {
            let condition = self.condition(&draft.terms);
            draft.line(format!("if ({condition}) discard;"));
        }
        let output = self.stream_or_view(element, domain);
        self.results.push(Operand::whole(output.operand.stream));
        let mut call = self.call(draft, &[output])?;
        call.part = self.random.one_in(8).then(|| self.part_of(domain));
        self.program.steps.push(Step::Call(call));
        Ok(())
    }

    fn part_of(&mut self, domain: Extents) -> Region {
        let corner = domain.axes.map(|length| self.random.below(length.div_ceil(3)));
        Region { corner, size: std::array::from_fn(|axis| domain.axes[axis] - corner[axis]) }
    }

    pub(super) fn sparse_rows(&mut self) -> Result<()> {
        let (rows, usual) = (self.length(1_000), self.random.pick(&[1, 5, 20]));
        let (mut draft, starts) = (Draft::default(), self.starts(rows, usual)?);
        let (starts, row) =
            (draft.gather(&starts), self.random.pick(&["at.x", "at.x", "at.x + 2", "at.x % 300"]));
        let mut entry = || self.element_of_array(&mut draft, &[rows * usual], &["k".to_owned()]);
        let (value, column) = (entry()?, entry()?.converted(false));
        let index =
            self.random.pick(&["C & 63", "C & 63", "(C + at.x) & 63"]).replace('C', &column);
        let picked = self.element_of_array(&mut draft, &[60], &[index])?;
        let bounds = [format!("{starts}[{row}]"), format!("{starts}[{row} + 1]")];
        let text = self.accumulation(&mut draft, &bounds, &[value, picked]);
        draft.line(text);
        self.finish_loops(draft, Extents::of(&[rows]))
    }

    /// Where rows of some usual length start. A few may be long, empty or out of order.
    fn starts(&mut self, rows: usize, usual: usize) -> Result<Stream> {
        let (starts, name) =
            (self.stream(&Element::int()?, Extents::of(&[rows + 1])), self.kernel_name());
        let spread = usual * self.random.pick(&[1, 1, 3, 100]);
        let shift = self.random.pick(&["0", "-50", "(x > 99 ? 4000 : 0)", "(x % 256 ? 0 : 900)"]);
        let body = format!("int x = instance().x; r = x * {usual} + a % {spread}u + {shift};");
        let source = format!("kernel void {name}(int a<>, out int r<>) {{ {body} }}\n");
        let call = self.compiled(&source, vec![Argument::Stream(starts.operand); 2])?;
        self.program.steps.push(Step::Call(call));
        Ok(starts)
    }

    /// A kernel that reads arrays whose axes are the domain's, in other orders.
    pub(super) fn transposition(&mut self) -> Result<()> {
        let (domain, mut draft) = (self.extents(PRODUCTS), Draft::default());
        for _ in 0..self.between(1, 3) {
            let mut axes: Vec<_> = (0..domain.rank).rev().collect();
            axes.swap(0, self.random.below(domain.rank - 1));
            let lengths: Vec<_> = axes.iter().map(|&axis| domain.axes[axis]).collect();
            let index = |&axis: &usize| {
                format!("at.{}{}", AXES[axis], self.random.pick(&["", "", " + 2", " / 2"]))
            };
            let indices: Vec<_> = axes.iter().map(index).collect();
            let term = self.element_of_array(&mut draft, &lengths, &indices)?;
            draft.terms.push(term);
        }
        self.finish_loops(draft, domain)
    }

    /// A kernel that gathers, perhaps in a loop, and stores less than a word for each element.
    pub(super) fn narrow_outputs(&mut self) -> Result<()> {
        let (domain, mut draft) = (self.extents(IMAGES), Draft::default());
        let (total, turns) = (draft.total(true).text, draft.int(self.random.pick(&[1, 3, 34, 34])));
        let values = [self.pixel(&mut draft, domain)?, self.pixel(&mut draft, domain)?];
        let sum = mixture(&values, true, &mut self.random);
        draft.line(format!(
            "for (int k = 0; k < {turns}; k += 1 + (at.y & 1) * {}) {total} += {sum};",
            self.random.below(2)
        ));
        if self.random.one_in(2) {
            draft.input(&self.coefficient(domain)?);
        }
        let element = self.narrow_element()?;
        self.call_over(draft, &element, domain)
    }

    /// An element near the position, of an array that may have longer rows than the domain.
    fn pixel(&mut self, draft: &mut Draft, domain: Extents) -> Result<Term> {
        let width = domain.axes[0].next_multiple_of(self.random.pick(&[1, 4]));
        let index = |lane| format!("at.{lane}{}", self.random.pick(&["", "", " + k", " - 1"]));
        let indices: Vec<_> = AXES[..domain.rank].iter().map(index).collect();
        self.element_of_array(draft, &domain.with(0, width).axes[..domain.rank], &indices)
    }
}
