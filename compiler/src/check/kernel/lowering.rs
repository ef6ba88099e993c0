//! The state of one kernel's translation to IR.
//!
//! A method that returns `None` has reported an error, or met one that was reported before.

use std::collections::HashMap;
use std::rc::Rc;

use brook_kernel::ir::{Block, Build, Builder, Frame, Location, Message, ParamId, Space, Stmt};
use brook_kernel::ir::{Implied, Value, Var, walk};

use super::code::Code;
use super::flow::Activation;
use super::limits;
use super::outside::Definition;
use super::storage::Storage;
use super::subroutine::Subroutines;
use crate::check::Checker;
use crate::check::host::tree::GlobalId;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;

/// The value of an expression.
#[derive(Clone)]
pub struct Typed {
    pub ty: Type,
    pub leaves: Vec<Value>,
    pub span: Span,
}

impl Typed {
    pub fn void(span: Span) -> Self {
        Self { ty: Type::Void, leaves: Vec::new(), span }
    }

    /// A scalar or a vector.
    pub fn of_lanes(lane: Scalar, leaves: Vec<Value>, span: Span) -> Self {
        Self { ty: Type::with_lanes(lane, leaves.len() as u8), leaves, span }
    }
}

/// What a name was declared as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable,
    Shared,
    /// Declared `const`.
    ReadOnly,
    Constant,
    Input,
    Gather,
    Output,
    Scatter,
    Pushed(ParamId),
    Accumulator,
}

/// A variable or a parameter.
pub struct Local {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// `None` if its declaration was faulty.
    pub storage: Option<Storage>,
    /// What `indexof` counts in, if it stands for a stream.
    pub frame: Option<Frame>,
    pub is_used: bool,
    /// Its first assignment or, for a variable output, its first `push`.
    pub written_at: Option<Span>,
    /// Whether it is an `out` parameter of the kernel that nothing has been stored in yet.
    pub is_blank: bool,
}

impl Local {
    pub fn new(name: &str, span: Span, role: Role, storage: Option<Storage>) -> Self {
        let name = name.to_owned();
        Self {
            name,
            span,
            role,
            storage,
            frame: None,
            is_used: false,
            written_at: None,
            is_blank: false,
        }
    }
}

/// Translates one kernel, and the sub-kernels that it calls.
pub struct Lowering<'l, 'a> {
    pub checker: &'l mut Checker<'a>,
    /// The kernel that is being translated.
    pub root: Rc<Definition<'a>>,
    /// The kernel whose statements are being read.
    pub activation: Activation<'a>,
    pub code: Code,
    pub subroutines: Subroutines,
    pub locals: Vec<Local>,
    /// The locals that stand for file-scope constants.
    pub globals: HashMap<GlobalId, usize>,
    pub files: Vec<String>,
    pub messages: Vec<Message>,
    /// The parameters that the kernel needs beyond its own.
    pub implied: Vec<Implied>,
    /// Each `+=` and its like on a scatter array, with the indices.
    pub updates: Vec<(Span, Vec<Value>)>,
    /// Whether it uses groups without having any.
    pub lacks_group: bool,
    /// Where each `Sync` of the IR was written, in order.
    pub barriers: Vec<Span>,
    pub discarded: Option<Var>,
    /// Whether a sub-kernel may have discarded the element, while its caller runs on.
    pub runs_after_discard: bool,
    /// How many calls deep the deepest sub-kernel is.
    pub call_depth: usize,
    /// How much of [`Self::size`] came from sub-kernels.
    pub inlined_size: usize,
    /// How many statements and expressions were read.
    pub steps: usize,
    /// Whether the IR is unusable.
    pub has_failed: bool,
    is_too_large: bool,
}

impl Build for Lowering<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.code
    }
}

impl<'l, 'a> Lowering<'l, 'a> {
    pub fn new(checker: &'l mut Checker<'a>, root: Rc<Definition<'a>>) -> Self {
        Self {
            code: Code::new(root.rules(checker.options, false)),
            activation: Activation::new(root.clone()),
            checker,
            root,
            subroutines: Subroutines::default(),
            locals: Vec::new(),
            globals: HashMap::new(),
            files: Vec::new(),
            messages: Vec::new(),
            implied: Vec::new(),
            updates: Vec::new(),
            lacks_group: false,
            barriers: Vec::new(),
            discarded: None,
            runs_after_discard: false,
            call_depth: 0,
            inlined_size: 0,
            steps: 0,
            has_failed: false,
            is_too_large: false,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.checker.diagnostics.report(diagnostic);
    }

    /// Warns of something that matters only where a host launches the kernel.
    pub fn warn_of_launch(&mut self, warning: Diagnostic) {
        if self.root.is_launchable {
            self.checker.progress.launch_warnings.entry(self.root.id).or_default().push(warning);
        }
    }

    /// Reports an error and gives up on the construct.
    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.report(diagnostic);
        self.give_up()
    }

    /// Gives up on a construct whose error was reported elsewhere.
    pub fn give_up<T>(&mut self) -> Option<T> {
        self.has_failed = true;
        None
    }

    pub fn type_name(&self, ty: &Type) -> String {
        self.checker.types.name(ty)
    }

    /// The work done so far, which bounds the size of the IR.
    pub fn size(&self) -> usize {
        let function = self.code.function();
        self.steps + function.values.len() + function.vars.len()
    }

    /// Counts one step of work, unless the kernel has grown too large.
    pub fn step(&mut self) -> Option<()> {
        self.steps += 1;
        if self.size() <= limits::KERNEL_SIZE {
            return Some(());
        }
        if !std::mem::replace(&mut self.is_too_large, true) {
            let title = format!("`{}` is too large", self.root.name);
            let note = format!("a kernel may have {} scalar operations", limits::KERNEL_SIZE);
            self.report(Diagnostic::new(codes::KERNEL_LIMIT, self.root.span, title).note(note));
        }
        self.give_up()
    }

    /// Says where the code that follows comes from.
    pub fn locate(&mut self, span: Span) -> Location {
        let place = self.checker.sources.place(span);
        let path = place.path.to_string_lossy();
        let file = self.files.iter().position(|file| *file == path).unwrap_or_else(|| {
            self.files.push(path.into_owned());
            self.files.len() - 1
        });
        self.code.location = Location { file: file as u32, line: place.line as u32 };
        self.code.location
    }

    /// Runs `fill` in a block of its own, which is cut off after its first `Break`.
    pub fn block<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        self.code.open();
        let result = fill(self);
        let mut block = self.code.close();
        if let Some(last) = block.iter().position(|stmt| matches!(stmt, Stmt::Break)) {
            walk(&block.split_off(last + 1), &mut |dead| {
                if matches!(dead, Stmt::Sync) {
                    self.barriers.pop();
                }
            });
        }
        (block, result)
    }

    /// Runs `fill` unless the flag is set.
    pub fn unless<T>(&mut self, flag: Var, fill: impl FnOnce(&mut Self) -> T) -> T {
        let is_set = self.code.get(flag);
        let is_clear = self.code.not(is_set);
        let (block, result) = self.block(fill);
        self.code.push(Stmt::If(is_clear, block, Block::new()));
        result
    }

    /// Writes something that is seen outside the element, unless the element was discarded.
    pub fn effect(&mut self, fill: impl FnOnce(&mut Self)) {
        match self.discarded {
            Some(discarded) if self.runs_after_discard => self.unless(discarded, fill),
            _ => fill(self),
        }
    }

    pub fn variable(&mut self, name: &str, ty: &Type) -> Storage {
        Storage::variable(&mut self.code, &self.checker.types, name, ty, Space::Local)
    }

    pub fn load(&mut self, storage: &Storage, span: Span) -> Typed {
        let leaves = storage.load(&mut self.code, &self.checker.types);
        Typed { ty: storage.ty.clone(), leaves, span }
    }

    pub fn store(&mut self, storage: &Storage, leaves: &[Value]) {
        storage.store(&mut self.code, &self.checker.types, leaves);
    }

    pub fn part(&mut self, storage: &Storage, nth: usize) -> Storage {
        storage.part(&mut self.code, &self.checker.types, nth)
    }
}
