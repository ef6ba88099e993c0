//! Evaluates an index for every position along one axis at once, as pieces of straight lines.
//!
//! A piece starts at some position and at first reaches to the end of the axis. Each comparison,
//! remainder or overflow that the evaluation meets cuts it short, to where the outcome stays the same.

use crate::ir::{Const, Definitions, Expr, Function, Op, Ty, Value};
use rustc_hash::FxHashMap;

/// Every number is a multiple of this, so that sums and comparisons of floats are exact.
const QUANTUM: f64 = 0.25;
/// A `float` holds every multiple of the quantum up to here.
const LARGEST_FLOAT: f64 = (1 << 22) as f64;
const MOST_PIECES: usize = 16;
const MOST_DEPTH: usize = 64;

/// A number that changes by a whole amount from each position to the next.
#[derive(Clone, Copy)]
struct Line {
    first: f64,
    slope: f64,
}

/// The values of an index at the positions `start..end`.
pub(super) struct Piece {
    pub start: i64,
    pub end: i64,
    line: Line,
}

impl Piece {
    pub fn at(&self, position: i64) -> i64 {
        (self.line.first + self.line.slope * (position - self.start) as f64) as i64
    }
}

/// What the leaves of an index are.
pub(super) enum Given {
    /// The position along the axis.
    Position,
    Constant(Const),
}

#[derive(Clone, Copy)]
enum Term {
    Fixed(Const),
    Moving(Line),
}

/// The values of a function, as far as they follow from one position and from constants.
pub(super) struct Evaluator<'a> {
    function: &'a Function,
    definitions: &'a Definitions<'a>,
    given: &'a dyn Fn(&Expr) -> Option<Given>,
    start: i64,
    /// The positions from `start` on for which everything in `terms` holds.
    length: i64,
    terms: FxHashMap<Value, Term>,
}

impl Line {
    fn level(number: f64) -> Line {
        Line { first: number, slope: 0.0 }
    }

    fn plus(self, other: Line) -> Line {
        Line { first: self.first + other.first, slope: self.slope + other.slope }
    }

    fn minus(self, other: Line) -> Line {
        self.plus(other.scaled(-1.0))
    }

    fn scaled(self, factor: f64) -> Line {
        Line { first: self.first * factor, slope: self.slope * factor }
    }

    /// The product, if one of the two is a small whole number at every position.
    fn times(self, other: Line) -> Option<Line> {
        let (line, factor) = if self.slope == 0.0 { (other, self) } else { (self, other) };
        let is_whole = factor.slope == 0.0 && factor.first.fract() == 0.0;
        (is_whole && factor.first.abs() < 65_536.0).then(|| line.scaled(factor.first))
    }

    fn floor(self) -> Line {
        Line { first: self.first.floor(), ..self }
    }
}

impl Term {
    fn line(self) -> Option<Line> {
        match self {
            Term::Moving(line) => Some(line),
            Term::Fixed(constant) => ((constant.number() / QUANTUM).fract() == 0.0)
                .then(|| Line::level(constant.number())),
        }
    }

    fn fixed(self) -> Option<Const> {
        if let Term::Fixed(constant) = self { Some(constant) } else { None }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(
        function: &'a Function,
        definitions: &'a Definitions<'a>,
        given: &'a dyn Fn(&Expr) -> Option<Given>,
    ) -> Self {
        Evaluator { function, definitions, given, start: 0, length: 0, terms: FxHashMap::default() }
    }

    /// An index at each position of an axis, once it is clamped to that axis.
    pub fn pieces(mut self, index: Value, extent: i64) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        while self.start < extent && pieces.len() < MOST_PIECES {
            self.length = extent - self.start;
            self.terms.clear();
            let unclamped = self.term(index, 0)?.line()?;
            let line = self.clamped(unclamped, Line::level((extent - 1) as f64));
            pieces.push(Piece { start: self.start, end: self.start + self.length, line });
            self.start += self.length;
        }
        (self.start == extent).then_some(pieces)
    }

    fn term(&mut self, value: Value, depth: usize) -> Option<Term> {
        if let Some(&known) = self.terms.get(&value) {
            return Some(known);
        }
        let term = match self.definitions.get(value).filter(|_| depth < MOST_DEPTH)? {
            Expr::Const(constant) => Term::Fixed(*constant),
            Expr::Op(op, operands) => self.operation(*op, operands, value, depth + 1)?,
            leaf => match (self.given)(leaf)? {
                Given::Position => Term::Moving(Line { first: self.start as f64, slope: 1.0 }),
                Given::Constant(constant) => Term::Fixed(constant),
            },
        };
        self.terms.insert(value, term);
        Some(term)
    }

    fn operation(
        &mut self,
        op: Op,
        operands: &[Value],
        result: Value,
        depth: usize,
    ) -> Option<Term> {
        let ty = self.function[result].ty;
        if let (Op::Select, &[condition, if_true, if_false]) = (op, operands) {
            let holds = self.term(condition, depth)?.fixed()?.is_true();
            return self.term(if holds { if_true } else { if_false }, depth);
        }
        let terms: Vec<_> =
            operands.iter().map(|&it| self.term(it, depth)).collect::<Option<_>>()?;
        if let Some(constants) = terms.iter().map(|it| it.fixed()).collect::<Option<Vec<_>>>() {
            let is_exact = !op.is_approximate(ty) && !matches!(op, Op::MulAdd | Op::Fma);
            return is_exact.then(|| Term::Fixed(Const::apply(op, &constants)));
        }
        // A double cannot hold every 64-bit integer.
        if ty.is_long() || self.function[operands[0]].ty.is_long() {
            return None;
        }
        let lines: Vec<_> = terms.iter().map(|it| it.line()).collect::<Option<_>>()?;
        if ty.is_bool() {
            return self.comparison(op, &lines).map(|holds| Term::Fixed(holds.into()));
        }
        let line = self.arithmetic(op, &lines, self.function[operands[0]].ty, ty)?;
        self.represented(line, ty).map(Term::Moving)
    }

    fn comparison(&mut self, op: Op, operands: &[Line]) -> Option<bool> {
        match (op, operands) {
            (Op::Lt, &[a, b]) => Some(self.is_less(a, b)),
            (Op::Le, &[a, b]) => Some(!self.is_less(b, a)),
            (Op::Eq, &[a, b]) => Some(self.is_equal(a, b)),
            (Op::Convert(_), &[a]) => Some(!self.is_equal(a, Line::level(0.0))),
            _ => None,
        }
    }

    fn arithmetic(&mut self, op: Op, operands: &[Line], from: Ty, to: Ty) -> Option<Line> {
        let zero = Line::level(0.0);
        Some(match (op, operands) {
            (Op::Neg, &[a]) => zero.minus(a),
            (Op::Abs, &[a]) => self.greater(a, zero.minus(a)),
            (Op::Add, &[a, b]) => a.plus(b),
            (Op::Sub, &[a, b]) => a.minus(b),
            (Op::Mul, &[a, b]) => a.times(b)?,
            (Op::Min, &[a, b]) => self.lesser(a, b),
            (Op::Max, &[a, b]) => self.greater(a, b),
            (Op::ClampIndex, &[a, last]) => self.clamped(a, last),
            (Op::Floor, &[a]) => a.floor(),
            (Op::Index, &[a]) => a.plus(Line::level(0.25)).floor(),
            (Op::Rem, &[a, b]) if b.slope == 0.0 && b.first > 0.0 => self.remainder(a, b.first),
            (Op::And, &[a, mask]) if is_low_bits(mask) => self.modulo(a, mask.first + 1.0),
            (Op::Bitcast(_), &[a]) if from.is_integer() && to.is_integer() => a,
            (Op::Convert(_), &[a]) if to.is_float() || from.is_integer() => a,
            (Op::Convert(Ty::I32) | Op::Trunc, &[a]) => self.truncated(a),
            _ => return None,
        })
    }

    /// A line as a type holds it. Integers wrap, and a float must not need rounding.
    fn represented(&mut self, line: Line, ty: Ty) -> Option<Line> {
        if ty.is_float() {
            self.keep_within(line, -LARGEST_FLOAT, LARGEST_FLOAT);
            return (line.first.abs() <= LARGEST_FLOAT).then_some(line);
        }
        let least = Line::level(*ty.range().start() as f64);
        let wrapped = self.modulo(line.minus(least), 2f64.powi(ty.bits.into())).plus(least);
        (line.slope.abs() < 65_536.0).then_some(wrapped)
    }

    fn is_less(&mut self, a: Line, b: Line) -> bool {
        let difference = a.minus(b);
        match difference.first < 0.0 {
            true => self.keep_within(difference, f64::MIN, -QUANTUM),
            false => self.keep_within(difference, 0.0, f64::MAX),
        }
        difference.first < 0.0
    }

    fn is_equal(&mut self, a: Line, b: Line) -> bool {
        !self.is_less(a, b) && !self.is_less(b, a)
    }

    fn lesser(&mut self, a: Line, b: Line) -> Line {
        if self.is_less(a, b) { a } else { b }
    }

    fn greater(&mut self, a: Line, b: Line) -> Line {
        if self.is_less(a, b) { b } else { a }
    }

    fn clamped(&mut self, index: Line, last: Line) -> Line {
        let below_end = self.lesser(index, last);
        self.greater(below_end, Line::level(0.0))
    }

    fn truncated(&mut self, line: Line) -> Line {
        let sign = self.sign(line);
        line.scaled(sign).floor().scaled(sign)
    }

    /// As C's `%`, which has the sign of its left operand.
    fn remainder(&mut self, line: Line, divisor: f64) -> Line {
        let sign = self.sign(line);
        self.modulo(line.scaled(sign), divisor).scaled(sign)
    }

    fn sign(&mut self, line: Line) -> f64 {
        if self.is_less(line, Line::level(0.0)) { -1.0 } else { 1.0 }
    }

    fn modulo(&mut self, line: Line, divisor: f64) -> Line {
        let rest = Line { first: line.first.rem_euclid(divisor), ..line };
        self.keep_within(rest, 0.0, divisor - QUANTUM);
        rest
    }

    /// Ends the piece before a line that starts within a range leaves it.
    fn keep_within(&mut self, line: Line, least: f64, most: f64) {
        if line.slope != 0.0 {
            let room = if line.slope > 0.0 { most - line.first } else { line.first - least };
            self.length = self.length.min(((room / line.slope.abs()) as i64).saturating_add(1));
        }
    }
}

/// Whether it is one less than a power of two.
fn is_low_bits(mask: Line) -> bool {
    mask.slope == 0.0 && mask.first >= 0.0 && (mask.first as u64 + 1).is_power_of_two()
}
