//! Reads and writes of parameters and arrays.

use super::super::arrays::{self, Array, ItemRead, ItemWrite, Memory};
use super::super::code::{Instruction, Locate, Member, Register, Subscript};
use super::super::loads::{self, Elements, Load};
use super::super::stores::{self, AtomicUpdate, Place, Push, Scatter, Store};
use super::super::walks::{self, Walk, Walked};
use super::Translator;
use super::registers::{lane_bytes, lane_size};
use brook_kernel::ir::lanes::Read;
use brook_kernel::ir::{self, AtomicPlace, Const, Expr, Format, Kind, ParamId, Part};
use brook_kernel::ir::{Space, Stmt, Ty, Update, Value};

/// How many of the rows that have been found are searched for one that is needed again.
const MOST_ROWS: usize = 64;

impl Translator<'_> {
    pub fn place_arrays(&mut self) {
        for array in &self.function.arrays {
            let (len, size) = (array.len as usize, lane_size(array.ty));
            let (memory, (offset, item_step)) = match &array.space {
                Space::Local => (Memory::Frame, self.registers.place(array.ty, len)),
                Space::Shared => {
                    let offset = self.code.shared_bytes;
                    self.code.shared_bytes += (len * size).next_multiple_of(size_of::<u64>());
                    (Memory::Group, (offset, size))
                }
                Space::Table(items) => {
                    let offset = self.code.tables.len();
                    self.code.tables.extend(items.iter().copied().flat_map(lane_bytes));
                    (Memory::Tables, (offset, size))
                }
            };
            let lane_step = if array.ty.has_lanes { size } else { 0 };
            self.arrays.push(Array { memory, offset, len, item_step, lane_step });
        }
    }

    pub fn clear_local_arrays(&mut self) {
        for array in self.arrays.clone().into_iter().filter(|it| matches!(it.memory, Memory::Frame))
        {
            self.clear(array);
        }
    }

    /// The lane form clears an array whole only where no lane waits.
    fn clear(&mut self, array: Array) {
        self.emit(Instruction::Clear { offset: array.offset, bytes: array.len * array.item_step });
    }

    pub fn member(&self, param: ParamId, part: Part) -> Member {
        let layout = &self.kernel[param].layout;
        let subscript = part.subscript.map(|it| Subscript {
            index: self.get(it.index),
            step: layout.step(part) as usize,
            len: it.len as usize,
        });
        Member { param: param.index(), leaf: layout.leaves[part.leaf as usize], subscript }
    }

    /// The register of a position, or of a value that comes from memory.
    pub fn read(&mut self, value: Value, expr: &Expr, row: u8) -> Register {
        let is_invariant = matches!(*expr, Expr::Param(param, Part { subscript: None, .. })
            if self.kernel[param].kind == Kind::Constant);
        if let Expr::Lanes(Read::Walk(param, index, _)) = expr {
            return self.start_walk(value, *param, index);
        }
        let (ty, may_borrow) = (self.function[value].ty, may_borrow(expr));
        let out = if is_invariant {
            self.registers.add_invariant(ty)
        } else {
            self.lease(value, may_borrow)
        };
        let (param, part, elements) = match *expr {
            Expr::Param(param, part) => (param, part, self.own_elements(param, row)),
            Expr::Element { param, part, ref index } => {
                (param, part, Elements::One(self.place(param, index)))
            }
            Expr::Lanes(Read::Neighbours(param, part, ref index)) => {
                (param, part, Elements::Neighbours(self.place(param, index)))
            }
            Expr::Lanes(Read::Located(param, part, numbers)) => {
                (param, part, Elements::Located(self.get(numbers)))
            }
            _ => {
                let instruction = self.other_read(out, ty, expr, row);
                self.emit(instruction);
                return out;
            }
        };
        self.load_together(out, self.member(param, part), elements);
        out
    }

    fn start_walk(&mut self, value: Value, param: ParamId, index: &[Value]) -> Register {
        let (window, turn_bytes) = self.registers.place(Ty::U32.with_lanes(true), walks::TURNS);
        let (index, state) = (self.each(index), self.registers.add(Ty::I32));
        let walk = Walk { param: param.index(), index, window, turn_bytes, state };
        self.emit(Instruction::StartWalk(Box::new(walk.clone())));
        self.walks.insert(value, walk);
        state
    }

    fn own_elements(&self, param: ParamId, row: u8) -> Elements {
        if self.kernel[param].kind == Kind::Constant {
            Elements::Constant
        } else {
            Elements::Stream(row)
        }
    }

    pub fn load_together(&mut self, out: Register, member: Member, elements: Elements) {
        self.emit_defining(out, self.load(Load { out, member, elements }, true));
    }

    fn load(&self, load: Load, is_together: bool) -> Instruction {
        let size = self.kernel.params[load.member.param].layout.size;
        Instruction::Load(load.routine(size, is_together), Box::new(load))
    }

    /// A uniform index. Its row is found once for all the loads from it.
    fn place(&mut self, param: ParamId, index: &[Value]) -> loads::Place {
        let known = self
            .rows
            .iter()
            .rev()
            .take(MOST_ROWS)
            .find(|(own, row, _)| *own == param && *row == index[1..]);
        let row = match known {
            _ if index.len() == 1 => self.literal(Const::zero(Ty::I32)),
            Some(&(.., row)) => row,
            None => {
                let out = self.registers.add(Ty::U32);
                let locate = Locate { out, param: param.index(), index: self.each(index) };
                self.emit(Instruction::Locate(loads::locate_row, Box::new(locate)));
                self.rows.push((param, index[1..].to_vec(), out));
                out
            }
        };
        loads::Place { column: self.get(index[0]), row }
    }

    fn other_read(&self, out: Register, ty: Ty, expr: &Expr, row: u8) -> Instruction {
        match *expr {
            Expr::Position(frame, axis) => Instruction::Position { out, frame, axis, row },
            Expr::Item(array, index) => self.read_item(out, ty, array, index),
            Expr::Lanes(Read::Locate(param, ref index)) => {
                let locate = Locate { out, param: param.index(), index: self.each(index) };
                Instruction::Locate(loads::locate(), Box::new(locate))
            }
            Expr::Lanes(Read::Walked(_, walk, counter)) => {
                let walked =
                    Walked { out, walk: self.walks[&walk].clone(), counter: self.get(counter) };
                Instruction::Walked(walks::walked(), Box::new(walked))
            }
            Expr::Lanes(Read::Each(ref read)) => self.read_each(out, ty, read, 0),
            _ => unreachable!("the interpreter's lane form has no {expr:?}"),
        }
    }

    fn read_item(&self, out: Register, ty: Ty, array: ir::Array, index: Value) -> Instruction {
        let read = ItemRead { out, array: self.arrays[array.index()], index: self.get(index) };
        Instruction::ReadItem(
            arrays::read_item(ty, self.function[index].ty.has_lanes),
            Box::new(read),
        )
    }

    fn read_each(&self, out: Register, ty: Ty, expr: &Expr, row: u8) -> Instruction {
        let (member, elements) = match *expr {
            Expr::Lanes(Read::Below(row, ref read)) => return self.read_each(out, ty, read, row),
            Expr::Position(frame, axis) => return Instruction::Positions { out, frame, axis },
            Expr::Item(array, index) => return self.read_item(out, ty, array, index),
            Expr::Param(param, part) => (self.member(param, part), self.own_elements(param, row)),
            Expr::Element { param, part, ref index } => {
                (self.member(param, part), Elements::Each(self.each(index)))
            }
            _ => unreachable!("the interpreter's lane form has no {expr:?} for each lane"),
        };
        self.load(Load { out, member, elements }, false)
    }

    /// Writes an output, with zeros for its padding.
    pub fn store(
        &mut self,
        param: ParamId,
        values: Vec<Register>,
        mask: Option<Register>,
        row: u8,
    ) {
        let layout = &self.kernel[param].layout;
        let (mut leaves, mut end) = (Vec::new(), 0);
        for (leaf, value) in layout.leaves.iter().zip(values) {
            leaves.extend(self.padding(end..leaf.offset));
            leaves.push((leaf.offset, leaf.format, value));
            end = leaf.offset + leaf.format.size();
        }
        leaves.extend(self.padding(end..layout.size));
        for (offset, format, value) in leaves {
            let store = Store { param: param.index(), offset: offset as usize, value, mask, row };
            self.emit(Instruction::Store(stores::store(format), Box::new(store)));
        }
    }

    fn padding(&mut self, bytes: std::ops::Range<u32>) -> Vec<(u32, Format, Register)> {
        bytes.map(|offset| (offset, Format::U8, self.literal(Const::zero(Ty::I32)))).collect()
    }

    /// A write to a local array that all the lanes make.
    pub fn write_together(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Clear(array) => self.clear(self.arrays[array.index()]),
            Stmt::SetItem(..) => self.write_item(stmt, None, false),
            _ => unreachable!("the interpreter's lane form has no {stmt:?}"),
        }
    }

    fn write_item(&mut self, stmt: &Stmt, mask: Option<Register>, is_lane_by_lane: bool) {
        let Stmt::SetItem(array, index, value) = *stmt else { unreachable!("it writes an item") };
        let routine = arrays::write_item(self.function[array].ty, is_lane_by_lane);
        let (array, index, value) = (self.arrays[array.index()], self.get(index), self.get(value));
        self.emit(Instruction::WriteItem(
            routine,
            Box::new(ItemWrite { array, index, value, mask }),
        ));
    }

    pub fn write_each(&mut self, stmt: &Stmt, mask: Option<Register>, row: u8) {
        let instruction = match *stmt {
            Stmt::SetItem(..) => return self.write_item(stmt, mask, true),
            Stmt::Output(param, ref values) => {
                return self.store(param, self.each(values), mask, row);
            }
            Stmt::Atomic(ref atomic) => Instruction::Atomic(Box::new(self.atomic(atomic, mask))),
            Stmt::Push(param, ref values, _) => {
                let (layout, values) = (self.kernel[param].layout.clone(), self.each(values));
                Instruction::Push(Box::new(Push { param: param.index(), layout, values, mask }))
            }
            Stmt::Scatter { param, ref index, ref parts, .. } => {
                let parts =
                    parts.iter().map(|&(part, value)| (self.member(param, part), self.get(value)));
                Instruction::Scatter(Box::new(Scatter {
                    index: self.each(index),
                    parts: parts.collect(),
                    mask,
                }))
            }
            _ => unreachable!("no lane makes a {stmt:?} by itself"),
        };
        self.emit(instruction);
    }

    fn atomic(&mut self, atomic: &ir::Atomic, mask: Option<Register>) -> AtomicUpdate {
        let place = match atomic.place {
            AtomicPlace::Element { param, part, ref index } => {
                Place::Element(self.member(param, part), self.each(index))
            }
            AtomicPlace::Item(array, index) => {
                Place::Item(self.arrays[array.index()], self.get(index))
            }
        };
        let expected = match atomic.update {
            Update::ExchangeIf(expected) => Some(self.get(expected)),
            _ => None,
        };
        let combine = stores::combination(atomic.update, self.function[atomic.result].ty.scalar());
        let (operand, result) = (self.get(atomic.operand), self.var(atomic.result));
        AtomicUpdate { place, combine, operand, expected, result, mask }
    }
}

/// Whether a read leaves its register to a [`Load`] or a walk, which may point it elsewhere.
fn may_borrow(expr: &Expr) -> bool {
    match expr {
        Expr::Lanes(Read::Each(read) | Read::Below(_, read)) => may_borrow(read),
        _ => !matches!(expr, Expr::Item(..) | Expr::Position(..) | Expr::Lanes(Read::Locate(..))),
    }
}
