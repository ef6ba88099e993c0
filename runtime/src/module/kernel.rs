//! Calls of a loaded kernel.

use super::{Arg, Parameter, ParameterKind};
use crate::error::fail;
use crate::program::{Origin, Program};
use crate::raw_stream::{self, Argument};
use crate::{Domain, Element, Result, asynchronous};
use brook_kernel::ir;
use smallvec::SmallVec;
use std::fmt;
use std::sync::{Arc, OnceLock};

type Arguments<'a> = SmallVec<[Argument<'a>; 8]>;

/// A kernel or a reduce function of a [`Module`](super::Module). It displays as Brook declares it.
#[derive(Clone)]
pub struct Kernel {
    /// It describes the first. The others are tried where that does not fit a call.
    overloads: SmallVec<[Arc<Overload>; 1]>,
}

struct Overload {
    ir: ir::Kernel,
    doc: String,
    parameters: Vec<Parameter>,
    /// It is optimised at its first call.
    program: OnceLock<Arc<Program>>,
}

impl Kernel {
    pub(super) fn new(ir: ir::Kernel, doc: String, parameters: Vec<Parameter>) -> Kernel {
        let overload = Overload { ir, doc, parameters, program: OnceLock::new() };
        Kernel { overloads: [Arc::new(overload)].into() }
    }

    pub(super) fn or(mut self, other: Kernel) -> Kernel {
        self.overloads.extend(other.overloads);
        self
    }

    /// Whether this is its name, or that of the template that it is an instance of.
    pub(super) fn answers_to(&self, name: &str) -> bool {
        let letters = |name: &str| name.replace(' ', "");
        letters(self.name()) == letters(name) || self.name().split('<').next() == Some(name)
    }

    /// Its name in the source.
    pub fn name(&self) -> &str {
        &self.overloads[0].ir.name
    }

    /// The comment above it. It is empty if there is none.
    pub fn doc(&self) -> &str {
        &self.overloads[0].doc
    }

    /// Whether it is a reduce function.
    pub fn is_reduce(&self) -> bool {
        self.overloads[0].ir.is_reduction()
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.overloads[0].parameters
    }

    /// Calls it with an argument for each parameter. A reduce function reduces into a stream.
    pub fn call<'a>(&self, args: impl AsRef<[Arg<'a>]>) -> Result<()> {
        self.call_on(Domain::new(), args)
    }

    /// Calls it over a part of its domain.
    pub fn call_on<'a>(&self, domain: Domain, args: impl AsRef<[Arg<'a>]>) -> Result<()> {
        let (overload, arguments) = self.choose(|overload| {
            if overload.ir.is_reduction() && domain != Domain::new() {
                fail!(Argument, "a reduce function has no domain: reduce a view");
            }
            overload.bind(args.as_ref(), |_| false)
        })?;
        raw_stream::call(overload.program(), &arguments, domain)
    }

    /// Reduces a stream to one value. There is an argument for each parameter but the target.
    pub fn reduce<'a, T: Element>(&self, args: impl AsRef<[Arg<'a>]>) -> Result<T> {
        let ((overload, arguments), mut result) =
            (self.choose_reduction::<T>(args.as_ref())?, T::zeroed());
        raw_stream::reduce(overload.program(), &arguments, bytemuck::bytes_of_mut(&mut result))?;
        Ok(result)
    }

    /// As [`call`](Self::call), for a kernel that a browser could not wait for.
    pub async fn call_async<'a>(&self, args: impl AsRef<[Arg<'a>]>) -> Result<()> {
        let (overload, arguments) =
            self.choose(|overload| overload.bind(args.as_ref(), |_| false))?;
        asynchronous::call(overload.program(), &arguments, Domain::new()).await
    }

    /// As [`reduce`](Self::reduce), without blocking.
    pub async fn reduce_async<'a, T: Element>(&self, args: impl AsRef<[Arg<'a>]>) -> Result<T> {
        let ((overload, arguments), mut result) =
            (self.choose_reduction::<T>(args.as_ref())?, T::zeroed());
        asynchronous::reduce(overload.program(), &arguments, bytemuck::bytes_of_mut(&mut result))
            .await?;
        Ok(result)
    }

    fn choose_reduction<'a, T: Element>(
        &self,
        args: &'a [Arg],
    ) -> Result<(&Overload, Arguments<'a>)> {
        let is_target = |parameter: &Parameter| parameter.kind == ParameterKind::Reduce;
        self.choose(|overload| {
            let Some(target) = overload.parameters.iter().find(|it| is_target(it)) else {
                fail!(Argument, "it is no reduce function, so use `call`")
            };
            if *target.element.layout != T::layout() {
                let asked = std::any::type_name::<T>();
                fail!(Argument, "it gives a `{}`, and not a `{asked}`", target.element);
            }
            overload.bind(args, is_target)
        })
    }

    /// The first overload that `bind` accepts, with its arguments.
    fn choose<'a>(
        &self,
        bind: impl Fn(&Overload) -> Result<Arguments<'a>>,
    ) -> Result<(&Overload, Arguments<'a>)> {
        if let [only] = &self.overloads[..] {
            return Ok((only, bind(only).map_err(|error| error.within(self.name()))?));
        }
        let mut fitting = self.overloads.iter().filter_map(|it| Some((&**it, bind(it).ok()?)));
        let fault = match (fitting.next(), fitting.next()) {
            (Some(only), None) => return Ok(only),
            (None, _) => "none",
            _ => "more than one",
        };
        let forms: String = self.overloads.iter().map(|it| format!("\n  {it}")).collect();
        fail!(Argument, "the arguments fit {fault} of these:{forms}")
    }
}

impl Overload {
    fn program(&self) -> &Arc<Program> {
        self.program.get_or_init(|| Program::new(self.ir.clone(), Origin::Loaded))
    }

    /// The parameter that `is_result` has no argument of the caller's.
    fn bind<'a>(
        &self,
        args: &'a [Arg],
        is_result: impl Fn(&Parameter) -> bool,
    ) -> Result<Arguments<'a>> {
        let wanted: SmallVec<[_; 8]> = self.parameters.iter().filter(|it| !is_result(it)).collect();
        if wanted.len() != args.len() {
            let names: Vec<_> = wanted.iter().map(|it| it.to_string()).collect();
            let (count, given) = (wanted.len(), args.len());
            let noun = if count == 1 { "argument" } else { "arguments" };
            fail!(
                Argument,
                "it takes {count} {noun}, `{}`, but is given {given}",
                names.join(", ")
            );
        }
        let mut bound =
            wanted.iter().zip(args).map(|(it, arg)| arg.bind(it)).collect::<Result<Arguments>>()?;
        self.parameters
            .iter()
            .position(is_result)
            .inspect(|&at| bound.insert(at, Argument::Result));
        Ok(bound)
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let keyword = if self.ir.is_reduction() { "reduce" } else { "kernel" };
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        write!(f, "{keyword} void {}({})", self.ir.name, parameters.join(", "))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.overloads[0].fmt(f)
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
