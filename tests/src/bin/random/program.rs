//! What a random program is.
//!
//! A stream keeps its type, shape and grade for good, and each step respects them. So steps can be
//! repeated, shuffled or left out, and what remains is still a program with a known result.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use brook::Shape;
use brook_kernel::ir::{Const, Layout};

use crate::data::{self, Grade};
use crate::generate::Random;
use crate::library::Kernel;
use crate::region::{Region, axes_of};

/// The step from one element of an iterator to the next. Iterators start at zero.
pub const ITERATOR_STEP: f32 = 0.25;

#[derive(Clone, Default)]
pub struct Program {
    pub streams: Vec<Declaration>,
    pub steps: Vec<Step>,
}

/// A stream, which starts as zeros.
#[derive(Clone)]
pub struct Declaration {
    pub layout: Layout,
    pub shape: Shape,
    pub grade: Grade,
}

#[derive(Clone)]
pub enum Step {
    Call(Call),
    /// Uploads the random values of a seed.
    Upload(Operand, u64),
    Read(Operand),
    Swap(usize, usize),
    /// Drops a stream unread, and puts a new one in its place.
    Renew(usize),
    Flush,
    Repeat(usize, Vec<Step>),
}

#[derive(Clone)]
pub struct Call {
    pub kernel: Rc<Kernel>,
    pub arguments: Vec<Argument>,
    /// `domainOffset` and `domainSize`.
    pub part: Option<Region>,
}

#[derive(Clone)]
pub enum Argument {
    Constant(Vec<Const>),
    Stream(Operand),
    /// An iterator of one axis, with this length.
    Iterator(usize),
    /// A new stream of so many axes for a variable output, which is read at once.
    Pushed(usize, Grade),
    /// A host variable to reduce into.
    Result(Grade),
}

/// A stream, or a view of it.
#[derive(Clone, Copy)]
pub struct Operand {
    pub stream: usize,
    pub view: Option<Region>,
}

/// Values that a program has brought to the host.
pub struct Reading {
    pub name: String,
    pub grade: Grade,
    pub shape: Shape,
    pub leaves: Vec<Const>,
}

impl Program {
    /// Its steps as they run, with loops unrolled.
    pub fn trace(&self) -> Vec<&Step> {
        trace(&self.steps)
    }

    pub fn region_of(&self, operand: Operand) -> Region {
        operand.view.unwrap_or(Region::whole(axes_of(self.streams[operand.stream].shape)))
    }

    /// The values of a [`Step::Upload`].
    pub fn upload(&self, operand: Operand, seed: u64) -> Vec<Const> {
        let Declaration { layout, grade, .. } = &self.streams[operand.stream];
        data::draw(layout, self.region_of(operand).len(), *grade, &mut Random(seed))
    }

    /// Each kernel that it calls, once.
    pub fn kernels(&self) -> Vec<&Kernel> {
        let mut kernels: Vec<&Kernel> =
            self.trace().into_iter().filter_map(Step::call).map(|call| &*call.kernel).collect();
        kernels.sort_by_key(|kernel| &kernel.ir.name);
        kernels.dedup_by_key(|kernel| &kernel.ir.name);
        kernels
    }
}

fn trace(steps: &[Step]) -> Vec<&Step> {
    let unrolled = steps.iter().map(|step| match step {
        Step::Repeat(turns, body) => trace(body).repeat(*turns),
        _ => vec![step],
    });
    unrolled.flatten().collect()
}

impl Step {
    pub fn call(&self) -> Option<&Call> {
        if let Step::Call(call) = self { Some(call) } else { None }
    }
}

impl Operand {
    pub fn whole(stream: usize) -> Operand {
        Operand { stream, view: None }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.kernels().iter().try_for_each(|kernel| f.write_str(&kernel.source))?;
        let steps = joined(&self.steps, "\n");
        for (nth, Declaration { shape, grade, .. }) in self.streams.iter().enumerate() {
            let name = format!("s{nth}");
            if steps.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name) {
                writeln!(f, "{grade:?} {name}{shape}")?;
            }
        }
        writeln!(f, "{steps}")
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Step::Call(Call { kernel, arguments, part }) => {
                write!(f, "{}({})", kernel.ir.name, joined(arguments, ", "))?;
                part.iter().try_for_each(|part| write!(f, " over {part}"))
            }
            Step::Upload(operand, _) => write!(f, "upload {operand}"),
            Step::Read(operand) => write!(f, "read {operand}"),
            Step::Swap(first, second) => write!(f, "swap s{first}, s{second}"),
            Step::Renew(stream) => write!(f, "renew s{stream}"),
            Step::Flush => write!(f, "flush"),
            Step::Repeat(turns, body) => write!(f, "{turns} times {{ {} }}", joined(body, "; ")),
        }
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Argument::Constant(leaves) => write!(f, "{{{}}}", joined(leaves, ", ")),
            Argument::Stream(operand) => operand.fmt(f),
            Argument::Iterator(len) => write!(f, "iter<{len}>"),
            Argument::Pushed(rank, _) => write!(f, "new stream of rank {rank}"),
            Argument::Result(_) => write!(f, "host variable"),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "s{}", self.stream)?;
        self.view.iter().try_for_each(|view| view.fmt(f))
    }
}

pub fn joined(items: &[impl Display], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}
