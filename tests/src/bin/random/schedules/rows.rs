//! Calls that reduce rows or columns, work on the results, and repeat them.

use super::draft::{Draft, subscripted};
use super::element::Term;
use super::{AXES, Drawing, Stream};
use crate::Result;
use crate::program::{Argument, Call, Step};

/// Around the lengths at which a row gets a team, a larger one, or is too long for any.
#[rustfmt::skip]
const BOUNDS: &[&[usize]] = &[
    &[12, 300], &[40, 70], &[70, 9, 5], &[300, 37], &[600, 3, 2, 3], &[1_100, 11], &[2_000], &[5_000, 3],
    &[9_000, 2], &[5, 4_200],
];

/// Ways to take a scalar `V` into a total `T`. The last depends on the order.
const OF_FLOATS: &[&str] = &["T += V;", "T += V;", "T = max(T, V);", "T = c * T + V;"];
const OF_INTEGERS: &[&str] = &["T += V;", "T ^= V;", "T = min(T, V);", "if (V & 1) T = V;"];

/// Streams of whole lines along an axis, and streams with an element for each line.
struct Table {
    axis: usize,
    whole: Vec<Stream>,
    totals: Vec<Stream>,
}

impl Drawing {
    pub(super) fn calls_on_rows(&mut self) -> Result<()> {
        let (extents, element) = (self.extents(BOUNDS), self.element()?);
        let axis = if self.random.one_in(2) { 0 } else { self.random.below(extents.rank) };
        let mut table =
            Table { axis, whole: vec![self.stream_or_view(&element, extents)], totals: vec![] };
        let mut body = vec![Step::Call(self.reduction(&mut table)?)];
        for _ in 0..self.random.pick(&[1, 2, 2, 3, 3, 4, 6, 9]) {
            body.push(self.step_on_rows(&mut table)?);
        }
        self.program.steps.push(Step::Repeat(self.random.pick(&[1, 1, 1, 2, 7]), body));
        Ok(())
    }

    fn step_on_rows(&mut self, table: &mut Table) -> Result<Step> {
        Ok(match self.random.below(16) {
            0 => Step::Read(self.recent(&table.totals).operand),
            1 => Step::Call(self.shift(&mut table.whole)?),
            2..=5 => Step::Call(self.reduction(table)?),
            6..=8 => Step::Call(self.map(&mut table.totals, &[])?),
            _ => Step::Call(self.map(&mut table.whole, &table.totals)?),
        })
    }

    fn recent(&mut self, streams: &[Stream]) -> Stream {
        let first = if self.random.one_in(3) { 0 } else { streams.len() - 1 };
        self.random.pick(&streams[first..])
    }

    fn reduction(&mut self, table: &mut Table) -> Result<Call> {
        let input = self.recent(&table.whole);
        let (target, element) =
            (self.result(&input.element, input.extents.with(table.axis, 1)), &input.element);
        let (name, ty, body) = (self.kernel_name(), element.name, self.combination(&input));
        let source =
            format!("reduce void {name}(float c, {ty} v<>, reduce {ty} t<>) {{ {body} }}\n");
        let streams = [input.operand, target.operand].map(Argument::Stream);
        table.totals.push(target);
        self.compiled(&source, [&[Argument::Constant(vec![0.75f32.into()])], &streams[..]].concat())
    }

    fn combination(&mut self, input: &Stream) -> String {
        let left_out = usize::from(!self.random.one_in(3));
        let forms = [OF_INTEGERS, OF_FLOATS].map(|it| self.random.pick(&it[..it.len() - left_out]));
        let statement = |(total, value): (Term, Term)| {
            forms[usize::from(total.is_float)].replace('T', &total.text).replace('V', &value.text)
        };
        input
            .element
            .scalars("t")
            .into_iter()
            .zip(input.element.scalars("v"))
            .map(statement)
            .collect()
    }

    /// A call over some streams of one shape, which may repeat some others.
    fn map(&mut self, own: &mut Vec<Stream>, repeated: &[Stream]) -> Result<Call> {
        let mut draft = Draft::default();
        for streams in [&own[..], repeated, repeated, own] {
            if !streams.is_empty() && (draft.terms.is_empty() || self.random.one_in(2)) {
                self.read_in_row(&mut draft, streams);
            }
        }
        if self.random.one_in(5) {
            draft.input(&self.coefficient(own[0].extents)?);
        }
        self.embellish(&mut draft)?;
        let output = self.output_among(own)?;
        self.call(draft, &[output])
    }

    fn read_in_row(&mut self, draft: &mut Draft, streams: &[Stream]) {
        let name = draft.input(&self.recent(streams));
        if self.random.one_in(8) {
            draft
                .terms
                .push(Term::float(format!("indexof({name}).{}", self.random.pick(&AXES[..2]))));
        }
    }

    /// An old stream or a new one, which becomes the most recent.
    fn output_among(&mut self, streams: &mut Vec<Stream>) -> Result<Stream> {
        let (old, other) = (self.recent(streams), self.element()?);
        let output = match self.random.below(5) {
            0 | 1 => old,
            2 => self.result(&other, old.extents),
            _ => self.result(&old.element, old.extents),
        };
        self.results.push(output.operand);
        streams.push(output.clone());
        Ok(output)
    }

    /// A stencil, which cannot share a launch with reductions.
    fn shift(&mut self, streams: &mut Vec<Stream>) -> Result<Call> {
        let (mut draft, input) = (Draft::default(), self.recent(streams));
        let indices: Vec<_> =
            AXES[..input.extents.rank].iter().map(|it| format!("at.{it} - 1")).collect();
        let neighbour = subscripted(&draft.gather(&input), &indices);
        draft.terms = input.element.scalars(&neighbour);
        let output = self.output_among(streams)?;
        self.call(draft, &[output])
    }
}
