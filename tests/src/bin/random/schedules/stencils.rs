//! Time loops of kernels that read each other's results at fixed offsets, or nearly so.

use super::draft::{Draft, subscripted};
use super::element::Term;
use super::{AXES, Drawing, Extents, Stream};
use crate::Result;
use crate::program::{Argument, Step};

#[rustfmt::skip]
const BOUNDS: &[&[usize]] = &[
    &[3_000], &[150, 70], &[150, 70], &[70, 150], &[300, 20], &[40, 24, 20], &[60, 30, 3], &[24, 14, 10, 3],
];

/// Ways to write the position `P`, moved by `D`, along an axis of length `N`.
const CLAMPED: &[&str] =
    &["P + D", "P + D", "clamp(P + D, 0, N - 1)", "(float)P + D", "min(max(0, D + P), N)"];
const WRAPPED: &[&str] = &[
    "(P + D + N) % N",
    "P + D < 0 ? P + D + N : P + D >= N ? P + D - N : P + D",
    "(uint)(P + N + D) % (uint)N",
];
/// These differ from one of the above at only a few positions, or at none for some offsets.
#[rustfmt::skip]
const NEARLY: &[&str] = &[
    "(P + D + N - 1) % (N - 1)", "(P + D + N + 1) % (N + 1)", "(P + D) % N", "abs(P + D)",
    "clamp(P + D, 1, N - 2)", "P == 0 ? N - 1 : P + D", "P + D >= N ? P : P + D", "(uint)(P + D) % (uint)N",
    "(P + D) & 63", "P + D + 0.75f", "P == 11 ? P : P + D", "(uchar)(P + D)", "(P + D + N) % N", "P + D",
];

/// What the kernels of one loop have in common.
struct Grid {
    extents: Extents,
    fields: Vec<Stream>,
    edges: [&'static [&'static str]; 4],
    /// The largest offset along each axis.
    reach: [usize; 4],
    /// One index in so many is not written as the edges are.
    stray_odds: usize,
}

impl Drawing {
    pub(super) fn time_loop(&mut self) -> Result<()> {
        let grid = self.grid()?;
        let stages = (0..self.random.pick(&[1, 1, 1, 2, 2, 3, 4])).map(|_| self.stage(&grid));
        let body = stages.collect::<Result<Vec<_>>>()?.concat();
        for _ in 0..self.random.pick(&[1, 1, 2, 3]) {
            let turns = self.random.pick(&[1, 2, 3, 4, 5, 7, 12, 17, 35, 210]);
            self.repeat(&body, turns);
            let interruption = self.interruption(&grid)?;
            self.program.steps.extend(interruption);
        }
        Ok(())
    }

    fn grid(&mut self) -> Result<Grid> {
        let (extents, mut fields) = (self.extents(BOUNDS), Vec::new());
        let usual = self.element()?;
        for _ in 0..self.between(1, 4) {
            let element = if self.random.one_in(4) { self.element()? } else { usual.clone() };
            fields.push(self.result(&element, extents));
        }
        let farthest = self.random.pick(&[1, 1, 1, 2, 2, 3, 5, 9, 20]);
        let reach = [(farthest, 9), (farthest.min(9), 9), (farthest.min(2), 3), (0, 1)]
            .map(|(most, odds)| if self.random.one_in(odds) { 0 } else { most });
        let edges = [(); 4].map(|()| self.random.pick(&[CLAMPED, WRAPPED]));
        Ok(Grid {
            extents,
            fields,
            edges,
            reach,
            stray_odds: self.random.pick(&[8, 500, 500, 500]),
        })
    }

    /// The first argument of each call is a float, which may change from turn to turn.
    fn repeat(&mut self, body: &[Step], turns: usize) {
        let Some(period) = self.random.pick(&[None, None, Some(1), Some(3)]) else {
            return self.program.steps.push(Step::Repeat(turns, body.to_vec()));
        };
        for (turn, mut step) in (0..turns).flat_map(|it| std::iter::repeat(it).zip(body.to_vec())) {
            if let Step::Call(call) = &mut step {
                call.arguments[0] = Argument::Constant(vec![((turn / period) as f32).into()]);
            }
            self.program.steps.push(step);
        }
    }

    /// What a program may do between two turns.
    fn interruption(&mut self, grid: &Grid) -> Result<Vec<Step>> {
        let field = self.random.pick(&grid.fields);
        Ok(match self.random.below(9) {
            0 => vec![Step::Read(field.operand)],
            1 => vec![Step::Flush],
            2 => vec![self.upload(field.operand)],
            3 => self.stage(grid)?,
            4 => self.kept(&field)?,
            5 => [self.kept(&field)?, vec![Step::Read(field.operand)]].concat(),
            _ => Vec::new(),
        })
    }

    /// Works a field into a stream that is not read before the end.
    fn kept(&mut self, field: &Stream) -> Result<Vec<Step>> {
        let copy = self.result(&field.element, field.extents);
        let calls = [field, &copy].into_iter().take(self.between(1, 2));
        calls.map(|input| self.pointwise(input, &copy).map(Step::Call)).collect()
    }

    /// A call, with the swaps that follow it.
    fn stage(&mut self, grid: &Grid) -> Result<Vec<Step>> {
        let (draft, first) = (self.stencil(grid)?, self.random.below(grid.fields.len()));
        let written = grid.fields.iter().skip(first).take(self.random.pick(&[1, 1, 1, 2]));
        let (mut outputs, mut swaps) = (Vec::new(), Vec::new());
        for field in written {
            outputs.push(self.destination(grid, field, &mut swaps));
        }
        Ok([vec![Step::Call(self.call(draft, &outputs)?)], swaps].concat())
    }

    /// A field is written in place, or else to a spare. Swaps may also pass the fields round.
    fn destination(&mut self, grid: &Grid, field: &Stream, swaps: &mut Vec<Step>) -> Stream {
        let is_spare = self.random.one_in(2);
        let output =
            if is_spare { self.result(&field.element, field.extents) } else { field.clone() };
        let is_alike = |other: &&Stream| other.element.name == field.element.name;
        let passes_round = self.random.one_in(4);
        let others = grid.fields.iter().filter(is_alike).filter(|_| passes_round);
        let partners = [&output].into_iter().chain(others).map(|it| it.operand.stream);
        let own = field.operand.stream;
        swaps.extend(partners.filter(|&it| it != own).map(|it| Step::Swap(own, it)));
        output
    }

    fn stencil(&mut self, grid: &Grid) -> Result<Draft> {
        let mut draft = Draft::default();
        let (time, size) = (draft.float(0.5), draft.size(grid.extents));
        draft.terms.push(Term::float(time));
        for _ in 0..self.random.pick(&[0, 1, 1, 1, 1, 2, 2]) {
            self.neighbours(&mut draft, grid, &size)?;
        }
        if draft.terms.len() == 1 || self.random.one_in(2) {
            draft.input(&self.random.pick(&grid.fields));
        }
        if self.random.one_in(4) {
            draft.input(&self.coefficient(grid.extents)?);
        }
        self.embellish(&mut draft).map(|()| draft)
    }

    /// Adds an array, of which the kernel may read anything from nothing to a few neighbours.
    fn neighbours(&mut self, draft: &mut Draft, grid: &Grid, size: &str) -> Result<()> {
        let mut field = self.random.pick(&grid.fields);
        if self.random.one_in(10) {
            field = self.element().map(|it| self.stream_or_view(&it, grid.extents))?;
        }
        let array = draft.gather(&field);
        for _ in 0..self.random.pick(&[0, 1, 2, 2, 3, 3, 4, 5]) {
            let scalars =
                field.element.scalars(&subscripted(&array, &self.indices(grid, size, None)));
            draft.terms.push(self.random.pick(&scalars));
        }
        if self.random.one_in(6) {
            let axis = Some(self.random.below(grid.extents.rank));
            let scalars =
                field.element.scalars(&subscripted(&array, &self.indices(grid, size, axis)));
            self.filter(draft, &scalars[0]);
        }
        Ok(())
    }

    /// A loop over `i`, whose bound is a small constant of the call.
    fn filter(&mut self, draft: &mut Draft, neighbour: &Term) {
        let (radius, total) =
            (draft.int(self.random.pick(&[-1, 0, 1, 1, 2])), draft.total(true).text);
        let weight = self.random.pick(&["0.2f", "exp(-1.0f * i * i) / 2", "1.0f / (5 + i)"]);
        let (head, value) =
            (format!("int i = -{radius}; i <= {radius}; i++"), neighbour.converted(true));
        draft.line(format!("for ({head}) {total} += {weight} * {value};"));
    }

    fn indices(&mut self, grid: &Grid, size: &str, along_loop: Option<usize>) -> Vec<String> {
        let index = |axis: usize| {
            let (reach, lane) = (grid.reach[axis], AXES[axis]);
            let offset = self.between(0, 2 * reach) as i32 - reach as i32;
            let offset =
                if along_loop == Some(axis) { "i".to_owned() } else { format!("({offset})") };
            let forms = if self.random.one_in(grid.stray_odds) { NEARLY } else { grid.edges[axis] };
            let form = self.random.pick(forms).replace('D', &offset);
            form.replace('P', &format!("at.{lane}")).replace('N', &format!("{size}.{lane}"))
        };
        (0..grid.extents.rank).map(index).collect()
    }
}
