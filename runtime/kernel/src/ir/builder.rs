//! Writes a function statement by statement. It optimises nothing.

use super::{Array, ArrayInfo, Block, Const, Counter, Expr, Function, Location, Op, Part};
use super::{Space, Stmt, Turns, Ty, Value, ValueInfo, Var, VarInfo};

/// A function being written.
#[derive(Default)]
pub struct Builder {
    /// Its `body` is the innermost open block.
    function: Function,
    enclosing: Vec<Block>,
    /// Given to the values that follow.
    pub location: Location,
}

macro_rules! binary {
    ($($name:ident $op:ident),*) => {$(
        #[doc = concat!("[`Op::", stringify!($op), "`].")]
        pub fn $name(&mut self, a: impl Operand, b: impl Operand) -> Value {
            let operands = [a.value(self), b.value(self)];
            self.op(Op::$op, &operands)
        }
    )*};
}

/// A value, or a Rust number that stands for a literal.
pub trait Operand: Copy {
    /// The value, defined now if it is a literal.
    fn value(self, builder: &mut Builder) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl<T: Into<Const> + Copy> Operand for T {
    fn value(self, builder: &mut Builder) -> Value {
        builder.constant(self)
    }
}

/// Whatever writes through a [`Builder`]. Each closure fills a block, and gets the whole writer.
pub trait Build: Sized {
    /// The builder.
    fn builder(&mut self) -> &mut Builder;

    /// The statements that `fill` writes.
    fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        self.builder().open();
        fill(self);
        self.builder().close()
    }

    /// `if (condition) fill`.
    fn when(&mut self, condition: Value, fill: impl FnOnce(&mut Self)) {
        let then = self.block(fill);
        self.builder().push(Stmt::If(condition, then, Block::new()));
    }

    /// As [`Build::when`], but without a condition it always runs.
    fn when_some(&mut self, condition: Option<Value>, fill: impl FnOnce(&mut Self)) {
        match condition {
            Some(condition) => self.when(condition, fill),
            None => fill(self),
        }
    }

    /// `for (name = from; name < to; name++) fill`, for any integer type.
    fn count(
        &mut self,
        name: &str,
        from: impl Operand,
        to: impl Operand,
        fill: impl FnOnce(&mut Self, Value),
    ) {
        let builder = self.builder();
        let (from, to) = (from.value(builder), to.value(builder));
        let var = builder.var(name, builder.ty(from));
        let body = self.block(|this| {
            let at = this.builder().get(var);
            fill(this, at);
        });
        self.builder().push(Stmt::Loop(Turns::Counted(Counter { var, from, to }), body));
    }
}

impl Build for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }
}

impl Builder {
    /// The tables so far.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The finished function. Every block must have been closed.
    pub fn finish(self) -> Function {
        assert!(self.enclosing.is_empty(), "a block is still open");
        self.function
    }

    /// A value's type.
    pub fn ty(&self, value: Value) -> Ty {
        self.function[value].ty
    }

    /// Appends a statement to the innermost open block.
    pub fn push(&mut self, stmt: Stmt) {
        self.function.body.push(stmt);
    }

    /// Starts a block, which takes the statements until [`Builder::close`].
    pub fn open(&mut self) {
        self.enclosing.push(std::mem::take(&mut self.function.body));
    }

    /// Ends the innermost block and hands it over.
    pub fn close(&mut self) -> Block {
        let outer = self.enclosing.pop().expect("a block is open");
        std::mem::replace(&mut self.function.body, outer)
    }

    /// The statements of the innermost open block.
    pub fn statements(&mut self) -> &mut Block {
        &mut self.function.body
    }

    /// Leaves the innermost loop unless the condition holds.
    pub fn break_unless(&mut self, condition: Value) {
        self.push(Stmt::If(condition, Block::new(), vec![Stmt::Break]));
    }

    /// Goes on with a function, after its last statement.
    pub fn resume(function: Function) -> Builder {
        Builder { function, ..Builder::default() }
    }

    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.enclosing.len()
    }

    /// Defines a value.
    pub fn define(&mut self, ty: Ty, expr: Expr) -> Value {
        self.define_at(self.depth(), ty, expr)
    }

    /// Defines a value at the end of an enclosing block, and so ahead of the blocks open within it.
    pub fn define_at(&mut self, depth: usize, ty: Ty, expr: Expr) -> Value {
        let value = Value(self.function.values.len() as u32);
        self.function.values.push(ValueInfo { ty, location: self.location, name: None });
        self.enclosing
            .get_mut(depth)
            .unwrap_or(&mut self.function.body)
            .push(Stmt::Let(value, expr));
        value
    }

    /// Calls a value after a variable, unless it has a name already.
    pub fn name(&mut self, value: Value, var: Var) {
        self.function.values[value.index()].name.get_or_insert(var);
    }

    /// An empty function with the variables and arrays of another.
    pub fn with_tables_of(function: &Function) -> Builder {
        let (vars, arrays) = (function.vars.clone(), function.arrays.clone());
        Builder::resume(Function { vars, arrays, ..Function::default() })
    }

    /// A literal.
    pub fn constant(&mut self, constant: impl Into<Const>) -> Value {
        let constant = constant.into();
        self.define(constant.ty(), Expr::Const(constant))
    }

    /// An operation. The operands must fit it.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.result(op, operands);
        self.define(ty, Expr::op(op, operands))
    }

    /// The type that an operation gives. The operands must fit it.
    pub fn result(&self, op: Op, operands: &[Value]) -> Ty {
        let types: [Ty; 3] =
            std::array::from_fn(|i| operands.get(i).map_or(Ty::BOOL, |&v| self.ty(v)));
        let types = &types[..operands.len()];
        op.result(types).unwrap_or_else(|| panic!("{op:?} does not take {types:?}"))
    }

    binary!(add Add, sub Sub, mul Mul, div Div, rem Rem, min Min, max Max, and And, or Or, xor Xor);
    binary!(shl Shl, shr Shr, eq Eq, lt Lt, le Le);

    /// [`Op::Not`].
    pub fn not(&mut self, value: Value) -> Value {
        self.op(Op::Not, &[value])
    }

    /// [`Op::Select`].
    pub fn select(
        &mut self,
        condition: Value,
        if_true: impl Operand,
        if_false: impl Operand,
    ) -> Value {
        let operands = [condition, if_true.value(self), if_false.value(self)];
        self.op(Op::Select, &operands)
    }

    /// [`Op::Convert`], unless the value has that type already.
    pub fn convert(&mut self, value: Value, to: Ty) -> Value {
        if self.ty(value) == to { value } else { self.op(Op::Convert(to), &[value]) }
    }

    /// [`Op::Bitcast`], unless the value has that type already.
    pub fn bitcast(&mut self, value: Value, to: Ty) -> Value {
        if self.ty(value) == to { value } else { self.op(Op::Bitcast(to), &[value]) }
    }

    /// A new variable, which starts at zero.
    pub fn var(&mut self, name: impl Into<String>, ty: Ty) -> Var {
        self.function.vars.push(VarInfo { name: name.into(), ty });
        Var(self.function.vars.len() as u32 - 1)
    }

    /// A new variable, assigned here.
    pub fn var_holding(&mut self, name: impl Into<String>, value: impl Operand) -> Var {
        let value = value.value(self);
        let var = self.var(name, self.ty(value));
        self.set(var, value);
        var
    }

    /// Reads a variable.
    pub fn get(&mut self, var: Var) -> Value {
        self.define(self.function[var].ty, Expr::Get(var))
    }

    /// Assigns a variable.
    pub fn set(&mut self, var: Var, value: impl Operand) {
        let value = value.value(self);
        self.push(Stmt::Set(var, value));
    }

    /// A new array.
    pub fn array(&mut self, name: impl Into<String>, ty: Ty, len: u32, space: Space) -> Array {
        self.function.arrays.push(ArrayInfo { name: name.into(), ty, len, space });
        Array(self.function.arrays.len() as u32 - 1)
    }

    /// A new array like one of another function, or an equal table that is here already.
    pub fn array_like(&mut self, other: &ArrayInfo) -> Array {
        let is_same_table = |own: &ArrayInfo| matches!(own.space, Space::Table(_)) && own == other;
        match self.function.arrays.iter().position(is_same_table) {
            Some(found) => Array(found as u32),
            None => self.array(&other.name, other.ty, other.len, other.space.clone()),
        }
    }

    /// The one of some values that an `I32` index selects. The index clamps.
    pub fn choose(&mut self, index: Value, options: &[Value]) -> Value {
        (1i32..).zip(&options[1..]).fold(options[0], |earlier, (nth, &option)| {
            let is_reached = self.le(nth, index);
            self.select(is_reached, option, earlier)
        })
    }

    /// A part of an element whose leaves are all at hand.
    pub fn part(&mut self, leaves: &[Value], part: Part) -> Value {
        let options: Vec<_> = part.leaves().map(|leaf| leaves[leaf as usize]).collect();
        part.subscript.map_or(options[0], |subscript| self.choose(subscript.index, &options))
    }

    /// Reads an item of an array.
    pub fn item(&mut self, array: Array, index: Value) -> Value {
        self.define(self.function[array].ty, Expr::Item(array, index))
    }
}
