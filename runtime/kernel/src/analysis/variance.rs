//! Along which axes each part of a function may differ from one element to the next.
//!
//! A value is compared only among the elements that reach it together. So a counter is the same for
//! all inside a loop that they leave at different times, and differs only after it. Tiles on a GPU,
//! lanes on a CPU and the check of barriers all rest on this one analysis.

use crate::ir::{Array, Expr, Function, Kernel, Kind, Space, Stmt, Turns, Value, Var, walk};
use rustc_hash::FxHashMap;
use std::ops::{BitAnd, BitOr, BitOrAssign};

/// A set of axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Varies(u8);

impl Varies {
    /// The same for every element.
    pub const NOT: Varies = Varies(0);
    /// Anything may differ.
    pub const FULLY: Varies = Varies(0b1111);

    /// Along one axis alone.
    pub fn along(axis: u8) -> Varies {
        Varies(1 << axis)
    }

    /// Whether it has an axis.
    pub fn includes(self, axis: u8) -> bool {
        self & Varies::along(axis) != Varies::NOT
    }

    /// Its axes, `.x` first.
    pub fn axes(self) -> impl Iterator<Item = u8> {
        (0..4).filter(move |&axis| self.includes(axis))
    }

    /// Those of its axes that another set lacks.
    pub fn without(self, other: Varies) -> Varies {
        Varies(self.0 & !other.0)
    }

    /// Whether it may differ between the columns of a row.
    pub fn by_column(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether it may differ between rows.
    pub fn by_row(self) -> bool {
        self.0 > 1
    }
}

impl BitOr for Varies {
    type Output = Varies;
    fn bitor(self, other: Varies) -> Varies {
        Varies(self.0 | other.0)
    }
}

impl BitAnd for Varies {
    type Output = Varies;
    fn bitand(self, other: Varies) -> Varies {
        Varies(self.0 & other.0)
    }
}

impl BitOrAssign for Varies {
    fn bitor_assign(&mut self, other: Varies) {
        self.0 |= other.0;
    }
}

/// A variable or an array. Variables are numbered first.
type Slot = usize;

/// How each value, variable and array of a function varies.
pub struct Variance {
    values: Vec<Varies>,
    /// By slot: how what it holds varies, at the worst of its reads and writes.
    contents: Vec<Varies>,
    /// By slot: how the branches and loops around its writes vary.
    writers: Vec<Varies>,
    first_array: Slot,
}

impl Variance {
    /// For code that keeps one copy of a variable where it can: every read of it then varies alike.
    pub fn of(kernel: &Kernel, function: &Function) -> Variance {
        Analysis::run(kernel, function, true, Varies::NOT)
    }

    /// As [`Variance::of`], where the columns of a row stand for elements at any positions.
    pub fn in_any_order(kernel: &Kernel, function: &Function) -> Variance {
        Analysis::run(kernel, function, true, Varies::FULLY)
    }

    /// As [`Variance::of`], but a read varies only as the writes that can reach it do.
    pub fn of_each_read(kernel: &Kernel) -> Variance {
        Analysis::run(kernel, &kernel.function, false, Varies::NOT)
    }

    /// How a value varies.
    pub fn value(&self, value: Value) -> Varies {
        self.values[value.index()]
    }

    /// How the contents of a variable vary.
    pub fn var(&self, var: Var) -> Varies {
        self.contents[var.index()]
    }

    /// How the branches and loops around a variable's assignments vary.
    pub fn assignments(&self, var: Var) -> Varies {
        self.writers[var.index()]
    }

    /// How the contents of an array vary.
    pub fn array(&self, array: Array) -> Varies {
        self.contents[self.first_array + array.index()]
    }

    /// How the branch that an `if` takes varies, or the turn on which a loop ends.
    pub fn control(&self, stmt: &Stmt) -> Varies {
        match stmt {
            Stmt::If(..) => self.operands(stmt),
            Stmt::Loop(_, body) => self.operands(stmt) | self.exits(body),
            _ => Varies::NOT,
        }
    }

    fn exits(&self, block: &[Stmt]) -> Varies {
        let breaking = block.iter().filter(|stmt| stmt.may_break());
        breaking.fold(Varies::NOT, |all, stmt| {
            stmt.blocks().fold(all | self.control(stmt), |all, inner| all | self.exits(inner))
        })
    }

    fn operands(&self, stmt: &Stmt) -> Varies {
        let mut varies = Varies::NOT;
        stmt.each_operand(|operand| varies |= self.value(operand));
        varies
    }
}

/// How some slots vary at one point.
type Snapshot = Vec<(Slot, Varies)>;

struct Analysis<'k> {
    kernel: &'k Kernel,
    reads_vary_alike: bool,
    /// How every position varies, unless each does so only along its own axis.
    positions: Varies,
    found: Variance,
    /// By slot: how it varies at the statement in hand.
    now: Vec<Varies>,
    /// For each loop, how what it writes may vary when a turn has ended.
    turn_ends: FxHashMap<*const Stmt, Snapshot>,
    /// For each loop around the statement, how what it writes may vary at a break.
    breaks: Vec<Snapshot>,
    has_grown: bool,
}

impl<'k> Analysis<'k> {
    fn run(
        kernel: &'k Kernel,
        function: &Function,
        reads_vary_alike: bool,
        positions: Varies,
    ) -> Variance {
        let shared =
            |space: &Space| if *space == Space::Shared { Varies::FULLY } else { Varies::NOT };
        let vars = function.vars.iter().map(|_| Varies::NOT);
        let start: Vec<_> =
            vars.chain(function.arrays.iter().map(|it| shared(&it.space))).collect();
        let found = Variance {
            values: vec![Varies::NOT; function.values.len()],
            contents: start.clone(),
            writers: vec![Varies::NOT; start.len()],
            first_array: function.vars.len(),
        };
        let (now, turn_ends, breaks) = Default::default();
        let mut analysis = Analysis {
            kernel,
            reads_vary_alike,
            positions,
            found,
            now,
            turn_ends,
            breaks,
            has_grown: true,
        };
        while std::mem::take(&mut analysis.has_grown) {
            analysis.now.clone_from(&start);
            analysis.block(&function.body, Varies::NOT);
        }
        analysis.found
    }

    /// `around` is how the branches and loops around the block vary.
    fn block(&mut self, block: &[Stmt], around: Varies) {
        for stmt in block {
            let operands = self.found.operands(stmt);
            match stmt {
                Stmt::Let(value, expr) => {
                    let varies = operands | self.source(expr);
                    self.has_grown |= grow(&mut self.found.values[value.index()], varies);
                }
                Stmt::Set(var, _) => self.write(var.index(), operands, around),
                Stmt::SetItem(array, ..) => {
                    let slot = self.slot(*array);
                    self.write(slot, self.now[slot] | operands, around);
                }
                Stmt::Clear(array) => self.write(self.slot(*array), Varies::NOT, around),
                Stmt::Call { .. } | Stmt::Atomic(_) | Stmt::Device(_) => {
                    stmt.assigned()
                        .iter()
                        .for_each(|var| self.write(var.index(), Varies::FULLY, around));
                }
                Stmt::If(_, then, otherwise) => self.branch(operands, then, otherwise, around),
                Stmt::Loop(turns, body) => self.repeat(stmt, *turns, body, around),
                Stmt::Break => {
                    let exits = self.breaks.last_mut().into_iter().flatten();
                    exits.for_each(|(slot, varies)| *varies |= self.now[*slot]);
                }
                _ => {}
            }
        }
    }

    /// Where elements part ways, what either way writes differs from then on.
    fn branch(&mut self, control: Varies, then: &[Stmt], otherwise: &[Stmt], around: Varies) {
        let [before_then, before_otherwise] = [then, otherwise].map(|it| self.written_by(it));
        self.block(then, around | control);
        let after_then = self.updated(&before_then);
        // Lanes take one way after the other, so the second finds what the first has written.
        before_then.iter().for_each(|&(slot, before)| self.now[slot] = before | control);
        self.block(otherwise, around | control);
        let is_unwritten_by_then = |(slot, _): &&(Slot, Varies)| {
            before_then.binary_search_by_key(slot, |(slot, _)| *slot).is_err()
        };
        self.join(after_then.iter(), control);
        self.join(before_otherwise.iter().filter(is_unwritten_by_then), control);
    }

    fn repeat(&mut self, stmt: &Stmt, turns: Turns, body: &[Stmt], around: Varies) {
        let control = self.found.control(stmt);
        let mut turn_ends = self.turn_ends.remove(&std::ptr::from_ref(stmt)).unwrap_or_default();
        self.join(turn_ends.iter(), Varies::NOT);
        let mut exits = self.written_by(body);
        turn_ends.clone_from(&exits);
        match turns {
            Turns::Counted(counter) => {
                self.write(counter.var.index(), self.found.value(counter.from), Varies::NOT);
            }
            _ => exits.iter_mut().for_each(|(_, varies)| *varies = Varies::NOT),
        }
        self.breaks.push(exits);
        self.block(body, around | control);
        for (slot, varies) in &mut turn_ends {
            self.has_grown |= grow(varies, self.now[*slot]);
        }
        self.turn_ends.insert(stmt, turn_ends);
        let exits = self.breaks.pop().unwrap_or_default();
        exits.iter().for_each(|&(slot, varies)| self.now[slot] = varies | control);
    }

    /// How an expression varies apart from its operands.
    fn source(&mut self, expr: &Expr) -> Varies {
        match expr {
            Expr::Const(_) | Expr::Op(..) => Varies::NOT,
            Expr::Position(..) if self.positions != Varies::NOT => self.positions,
            Expr::Get(var) => self.read(var.index()),
            Expr::Item(array, _) => self.read(self.slot(*array)),
            Expr::Param(param, _) | Expr::Element { param, .. } => match self.kernel[*param].kind {
                Kind::Constant | Kind::Gather(_) => Varies::NOT,
                _ => Varies::FULLY,
            },
            Expr::Position(_, axis) => Varies::along(*axis),
            Expr::Argument(_) | Expr::Device(_) | Expr::Lanes(_) => Varies::FULLY,
        }
    }

    fn read(&mut self, slot: Slot) -> Varies {
        self.has_grown |= grow(&mut self.found.contents[slot], self.now[slot]);
        if self.reads_vary_alike { self.found.contents[slot] } else { self.now[slot] }
    }

    fn write(&mut self, slot: Slot, varies: Varies, around: Varies) {
        self.now[slot] = varies;
        self.has_grown |= grow(&mut self.found.contents[slot], varies);
        self.found.writers[slot] |= around;
    }

    fn join<'s>(&mut self, other_way: impl Iterator<Item = &'s (Slot, Varies)>, control: Varies) {
        other_way.for_each(|&(slot, varies)| self.now[slot] |= varies | control);
    }

    /// The slots that a block writes, in order, as they are now.
    fn written_by(&self, block: &[Stmt]) -> Snapshot {
        let mut slots = Vec::new();
        walk(block, &mut |stmt| match stmt {
            Stmt::SetItem(array, ..) | Stmt::Clear(array) => slots.push(self.slot(*array)),
            _ => slots.extend(stmt.assigned().iter().map(|var| var.index())),
        });
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().map(|slot| (slot, self.now[slot])).collect()
    }

    fn updated(&self, snapshot: &Snapshot) -> Snapshot {
        snapshot.iter().map(|&(slot, _)| (slot, self.now[slot])).collect()
    }

    fn slot(&self, array: Array) -> Slot {
        self.found.first_array + array.index()
    }
}

/// Adds axes to a set, and says whether any was new.
fn grow(set: &mut Varies, more: Varies) -> bool {
    std::mem::replace(set, *set | more) != *set
}
