//! Turns the lane form of a kernel into instructions.

mod control;
mod memory;
mod registers;

use super::code::{COLUMNS, Code, FRESH, Instruction, Register};
use super::lifetimes::{Lifetimes, renamed};
use super::operations::{self, Operation};
use super::routine::Routine;
use super::span::MOST_CHUNKS;
use brook_kernel::ir::lanes::{Read, Write};
use brook_kernel::ir::{
    Const, Definitions, Expr, Function, Kernel, Kind, Layout, Op, Param, ParamId, Slot, Stmt, Ty,
    Value, Var,
};
use brook_kernel::lanes::LaneKernel;
use control::Region;
use registers::Registers;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// How far ahead an assignment is looked for, so that a result can go straight to its variable.
const LOOK_AHEAD: usize = 32;
/// A span has fewer chunks if it would take more memory than this. Short of that, choosing each
/// instruction costs more than the second-level cache does.
const MOST_FRAME_BYTES: usize = 512 << 10;

pub(super) fn translate(widened: LaneKernel) -> Code {
    let LaneKernel { kernel, rows, counted_inputs } = widened;
    let (function, totals) = with_totals_in_variables(&kernel);
    let for_spans_of = |chunks| Translator::new(&kernel, &function, chunks).finish(&totals);
    let (mut code, chunk_bytes) = for_spans_of(MOST_CHUNKS);
    if chunk_bytes * MOST_CHUNKS > MOST_FRAME_BYTES {
        (code, _) = for_spans_of((MOST_FRAME_BYTES / chunk_bytes).max(1));
    }
    let (is_grouped, is_reduction) = (kernel.group.is_some(), kernel.is_reduction());
    let is_array = |param: &Param| matches!(param.kind, Kind::Gather(_) | Kind::Scatter(_));
    let arrays_end = kernel.params.iter().rposition(is_array).map_or(0, |at| at + 1);
    Code { rows, counted_inputs, arrays_end, is_grouped, is_reduction, ..code }
}

/// The function of a kernel, with a variable in place of each leaf of its accumulator.
fn with_totals_in_variables(kernel: &Kernel) -> (Function, Vec<Var>) {
    let Some(accumulator) = kernel.find(Kind::Accumulator) else {
        return (kernel.function.clone(), Vec::new());
    };
    let mut builder = brook_kernel::ir::Builder::resume(kernel.function.clone());
    let leaves = kernel[accumulator].layout.leaves.iter();
    let totals: Vec<_> =
        leaves.map(|it| builder.var("total", it.format.ty().with_lanes(true))).collect();
    let function = builder.finish().rewrite(|builder, stmt| match stmt {
        Stmt::Let(value, Expr::Param(param, part)) if param == accumulator => {
            builder.push(Stmt::Let(value, Expr::Get(totals[part.leaf as usize])))
        }
        Stmt::Output(_, values) => totals
            .iter()
            .zip(values)
            .for_each(|(&total, value)| builder.push(Stmt::Set(total, value))),
        _ => builder.push(stmt),
    });
    (function, totals)
}

struct Translator<'k> {
    kernel: &'k Kernel,
    function: &'k Function,
    definitions: Definitions<'k>,
    lifetimes: Lifetimes<'k>,
    uses: Vec<u32>,
    /// An operation that the next statement does along with its own.
    held: Option<(Value, Op, [Register; 2])>,
    walks: FxHashMap<Value, super::walks::Walk>,
    code: Code,
    registers: Registers,
    /// By value.
    values: Vec<Register>,
    /// By variable, as is `read_until`.
    vars: Vec<Option<Register>>,
    /// The last statement that needs a value which is still in the variable.
    read_until: Vec<usize>,
    arrays: Vec<super::arrays::Array>,
    literals: FxHashMap<Const, Register>,
    /// By the statement after which they are free.
    leases: BTreeMap<usize, Vec<Register>>,
    /// The rows that the open blocks have found: an array, an index but for `.x`, and the number.
    rows: Vec<(ParamId, Vec<Value>, Register)>,
    regions: Vec<Region>,
    /// The number of the statement, as [`Lifetimes`] counts.
    now: usize,
}

impl<'k> Translator<'k> {
    fn new(kernel: &'k Kernel, function: &'k Function, chunks: usize) -> Self {
        Translator {
            kernel,
            function,
            definitions: function.definitions(),
            lifetimes: Lifetimes::of(function),
            uses: function.use_counts(),
            held: None,
            walks: FxHashMap::default(),
            code: Code { chunks, ..Code::default() },
            registers: Registers::new(chunks),
            values: vec![COLUMNS; function.values.len()],
            vars: vec![None; function.vars.len()],
            read_until: vec![0; function.vars.len()],
            arrays: Vec::new(),
            literals: FxHashMap::default(),
            leases: BTreeMap::new(),
            rows: Vec::new(),
            regions: Vec::new(),
            now: 0,
        }
    }

    /// The code, and the bytes that its frame takes for each chunk.
    fn finish(mut self, totals: &[Var]) -> (Code, usize) {
        self.place_arrays();
        if totals.is_empty() {
            self.element(totals)
        } else {
            self.fold(totals)
        }
        let chunk_bytes = self.registers.chunk_bytes;
        let (homes, frame_bytes) = self.registers.finish();
        (Code { homes, frame_bytes, ..self.code }, chunk_bytes)
    }

    /// The body of the function, after what starts at zero.
    fn element(&mut self, totals: &[Var]) {
        for slot in self.function.read_before_written() {
            if let Slot::Var(var) = slot
                && !totals.contains(&var)
            {
                let zero = self.literal(Const::zero(self.function[var].ty.scalar()));
                self.assign(var, zero);
            }
        }
        self.clear_local_arrays();
        self.block(&self.function.body);
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.body.push(instruction);
    }

    fn block(&mut self, block: &[Stmt]) {
        let rows = self.rows.len();
        for (at, stmt) in block.iter().enumerate() {
            self.now += 1;
            // An operation that is held still needs its operands.
            while let Some(lease) =
                self.leases.first_entry().filter(|it| *it.key() < self.now && self.held.is_none())
            {
                lease.remove().into_iter().for_each(|register| self.registers.free(register));
            }
            match stmt {
                Stmt::Let(value, expr) => {
                    self.values[value.index()] = self.define(*value, expr, 0, &block[at + 1..])
                }
                Stmt::Set(var, _) if is_overwritten(*var, &block[at + 1..]) => {}
                Stmt::Set(var, value) => self.assign(*var, self.get(*value)),
                Stmt::If(condition, then, otherwise) => self.branch(*condition, then, otherwise),
                Stmt::Loop(turns, body) => self.repeat(*turns, body),
                Stmt::Break => self.leave(None),
                Stmt::Sync => self.emit(Instruction::Sync),
                Stmt::Lanes(Write::Prefetch(..)) => {}
                Stmt::Lanes(Write::Store(param, values, row)) => {
                    self.store(*param, self.each(values), None, *row)
                }
                Stmt::Lanes(Write::Each { mask, row, write }) => {
                    self.write_each(write, mask.map(|mask| self.get(mask)), *row)
                }
                _ => self.write_together(stmt),
            }
        }
        self.rows.truncate(rows);
    }

    fn get(&self, value: Value) -> Register {
        self.values[value.index()]
    }

    fn each<List: FromIterator<Register>>(&self, values: &[Value]) -> List {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn var(&mut self, var: Var) -> Register {
        *self.vars[var.index()].get_or_insert_with(|| self.registers.add(self.function[var].ty))
    }

    fn assign(&mut self, var: Var, from: Register) {
        let out = self.var(var);
        if out != from {
            self.apply(operations::copy(self.function[var].ty), out, &[from]);
        }
    }

    fn apply(&mut self, routine: Routine<Operation>, out: Register, operands: &[Register]) {
        let operands = std::array::from_fn(|nth| *operands.get(nth).unwrap_or(&operands[0]));
        self.emit_defining(out, Instruction::Apply(routine, Operation { out, operands }));
    }

    /// What is the same for the whole run is computed once.
    fn emit_defining(&mut self, out: Register, instruction: Instruction) {
        match self.registers.is_invariant(out) {
            true => self.code.prologue.push(instruction),
            false => self.emit(instruction),
        }
    }

    fn literal(&mut self, constant: Const) -> Register {
        *self.literals.entry(constant).or_insert_with(|| {
            let out = self.registers.add_invariant(constant.ty());
            let chunk = registers::lane_bytes(constant).repeat(crate::native::WIDTH);
            self.code.prologue.push(Instruction::Literal(out, chunk.into()));
            out
        })
    }

    /// A register for a value, until its last use.
    fn lease(&mut self, value: Value, may_borrow: bool) -> Register {
        let register = self.registers.take(self.function[value].ty, may_borrow);
        self.leases.entry(self.lifetimes.last_use(value)).or_default().push(register);
        register
    }

    /// The register of a value, which is in a row of a tile, and is followed by `rest` in its block.
    fn define(&mut self, value: Value, expr: &Expr, row: u8, rest: &[Stmt]) -> Register {
        if let Some(operand) = renamed(self.function, expr) {
            return self.get(operand);
        }
        let (routine, operands): (_, smallvec::SmallVec<[_; 4]>) = match *expr {
            Expr::Const(constant) => return self.literal(constant),
            Expr::Lanes(Read::Fresh) => return FRESH,
            Expr::Lanes(Read::Below(row, ref read)) => return self.define(value, read, row, rest),
            Expr::Get(var) if self.lifetimes.stays_in(var, value) => {
                let until = &mut self.read_until[var.index()];
                *until = self.lifetimes.last_use(value).max(*until);
                return self.var(var);
            }
            Expr::Get(var) => (operations::copy(self.function[var].ty), [self.var(var)][..].into()),
            Expr::Op(op, ref operands) if let Some((first, earlier, [a, b])) = self.held.take() => {
                let is_reversed = operands[1] == first;
                let routine =
                    operations::pair([earlier, op], self.function[value].ty.scalar(), is_reversed);
                let other = self.get(operands[usize::from(!is_reversed)]);
                (routine.expect("it was found before"), [a, b, other][..].into())
            }
            Expr::Op(op, ref operands) if self.joins_next(value, op, operands, rest) => {
                self.held = Some((value, op, [self.get(operands[0]), self.get(operands[1])]));
                return COLUMNS;
            }
            Expr::Op(op, ref operands) => {
                let typed = operands[usize::from(op == Op::Select)];
                (operations::of(op, self.function[typed].ty.scalar()), self.each(operands))
            }
            Expr::Lanes(Read::Counting(first)) => {
                (operations::of(Op::Add, Ty::I32), [self.get(first), COLUMNS][..].into())
            }
            Expr::Lanes(Read::Lesser(a, b)) => (operations::lesser(), self.each(&[a, b])),
            Expr::Lanes(Read::Greater(a, b)) => (operations::greater(), self.each(&[a, b])),
            _ => return self.read(value, expr, row),
        };
        let out = if operands.iter().all(|&operand| self.registers.is_invariant(operand)) {
            self.registers.add_invariant(self.function[value].ty.scalar())
        } else if let Some(var) = self.destination(value, rest) {
            self.var(var)
        } else if let Some((param, row)) = self.output_of(value, rest) {
            let out = self.lease(value, true);
            self.emit(Instruction::Aim { out, param: param.index(), row });
            out
        } else {
            self.lease(value, false)
        };
        self.apply(routine, out, &operands);
        out
    }

    /// Whether an operation is used only by the next one that computes, and one routine does both.
    fn joins_next(&self, value: Value, op: Op, operands: &[Value], rest: &[Stmt]) -> bool {
        let is_free = |stmt: &&Stmt| {
            matches!(stmt, Stmt::Let(_, Expr::Const(_) | Expr::Lanes(Read::Splat(_))))
        };
        let ty = self.function[value].ty;
        let Some(Stmt::Let(_, Expr::Op(next, taken))) = rest.iter().find(|it| !is_free(it)) else {
            return false;
        };
        ty.has_lanes
            && self.uses[value.index()] == 1
            && taken.contains(&value)
            && operands.iter().any(|&it| !self.registers.is_invariant(self.get(it)))
            && operations::pair([op, *next], ty.scalar(), taken.get(1) == Some(&value)).is_some()
    }

    /// The output that a value ends as, with its row, if it can be computed there.
    fn output_of(&self, value: Value, rest: &[Stmt]) -> Option<(ParamId, u8)> {
        let is_whole =
            |layout: &Layout| layout.size >= 4 && layout.size == layout.leaves[0].format.size();
        rest.iter().take(LOOK_AHEAD).find_map(|stmt| match *stmt {
            Stmt::Lanes(Write::Store(param, ref values, row)) if values[..] == [value] => {
                (is_whole(&self.kernel[param].layout) && self.uses[value.index()] == 1)
                    .then_some((param, row))
            }
            _ => None,
        })
    }

    /// The variable that a value ends in, if nothing can tell that it gets there early.
    fn destination(&self, value: Value, rest: &[Stmt]) -> Option<Var> {
        let distance = self.lifetimes.last_use(value).checked_sub(self.now + 1)?;
        let (&Stmt::Set(var, assigned), between) = rest.get(..=distance)?.split_last()? else {
            return None;
        };
        let is_free = self.read_until[var.index()] <= self.now
            && distance < LOOK_AHEAD
            && between.iter().all(|it| leaves_alone(var, it));
        (assigned == value && is_free).then_some(var)
    }
}

/// Whether some statements assign a variable before anything could read it.
fn is_overwritten(var: Var, rest: &[Stmt]) -> bool {
    matches!(rest.iter().take(LOOK_AHEAD).find(|it| !leaves_alone(var, it)), Some(Stmt::Set(own, _)) if *own == var)
}

/// Whether a statement neither jumps nor touches a variable.
fn leaves_alone(var: Var, stmt: &Stmt) -> bool {
    match *stmt {
        Stmt::Let(_, Expr::Get(other)) | Stmt::Set(other, _) => other != var,
        _ => matches!(stmt, Stmt::Let(..) | Stmt::Lanes(Write::Prefetch(..))),
    }
}
