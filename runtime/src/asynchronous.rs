//! The forms of calls that never block a browser.
//!
//! A few operations need a result from the GPU halfway through: a variable output, a kernel's messages,
//! and whatever the device leaves to the CPU. A browser cannot wait for that, so there these forms
//! download the streams, run the whole operation on the CPU, and upload what it wrote.

use crate::backend::Role;
use crate::download::Download;
use crate::platform::host_buffer;
use crate::program::Program;
use crate::raw_stream::{self, Argument, RawStream};
use crate::{Context, Domain, ErrorKind, Result, Runtime, Shape};
use brook_kernel::ir::Kind;
use std::sync::Arc;

/// Calls a kernel, or reduces into a stream.
pub(crate) async fn call(
    program: &Arc<Program>,
    args: &[Argument<'_>],
    domain: Domain,
) -> Result<()> {
    let roles = program.ir.params.iter().map(|param| Role::of(param.kind));
    let streams = args.iter().zip(roles).filter_map(|(arg, role)| match *arg {
        Argument::Stream(stream) => Some((stream, role)),
        _ => None,
    });
    let call = |streams: &[&RawStream]| {
        let mut streams = streams.iter();
        let args = args.iter().map(|arg| match arg {
            Argument::Stream(own) => Argument::Stream(*streams.next().unwrap_or(own)),
            other => other.map(|it| it),
        });
        raw_stream::call(program, &args.collect::<Vec<_>>(), domain)
    };
    run(&streams.collect::<Vec<_>>(), call).await
}

/// Reduces a stream to one element. `Argument::Result` stands for the accumulator.
pub(crate) async fn reduce(
    program: &Arc<Program>,
    args: &[Argument<'_>],
    result: &mut [u8],
) -> Result<()> {
    let accumulator = program.ir.find(Kind::Accumulator).map_or(0, |id| id.index());
    let layout = program.ir.params[accumulator].layout.clone();
    let target = RawStream::new(raw_stream::context_of(args)?, layout, Shape::line(1))?;
    let args = args.iter().map(|arg| match arg {
        Argument::Result => Argument::Stream(&target),
        other => other.map(|it| it),
    });
    call(program, &args.collect::<Vec<_>>(), Domain::new()).await?;
    result.copy_from_slice(&Download::<u8>::start(&target)?.await?);
    Ok(())
}

/// Runs an operation on its streams, or if that would block, on copies of them on the CPU.
pub(crate) async fn run(
    streams: &[(&RawStream, Role)],
    operation: impl Fn(&[&RawStream]) -> Result<()>,
) -> Result<()> {
    let originals: Vec<_> = streams.iter().map(|&(stream, _)| stream).collect();
    match operation(&originals) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => {}
        outcome => return outcome,
    }
    let options = originals[0].context().lock()?.options.clone();
    let cpu = Context::with_options(options.on(Runtime::Cpu))?;
    let start = |it: &&RawStream| {
        Ok((RawStream::new(&cpu, (*it.layout()).clone(), it.shape())?, Download::<u8>::start(it)?))
    };
    let mut copies = Vec::new();
    for (copy, download) in originals.iter().map(start).collect::<Result<Vec<_>>>()? {
        copy.upload(&download.await?)?;
        copies.push(copy);
    }
    let outcome = operation(&copies.iter().collect::<Vec<_>>());
    // A failed assertion leaves the outputs written.
    if outcome.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Assertion) {
        let written = streams.iter().zip(&copies).filter(|((_, role), _)| *role == Role::Writes);
        written.into_iter().try_for_each(|((original, _), copy)| bring_back(copy, original))?;
    }
    outcome
}

fn bring_back(copy: &RawStream, original: &RawStream) -> Result<()> {
    let mut bytes = host_buffer(copy.shape().len() * copy.layout().size as usize)?;
    copy.download(&mut bytes)?;
    if copy.shape() == original.shape() {
        return original.upload(&bytes);
    }
    let reshaped = RawStream::new(original.context(), (*copy.layout()).clone(), copy.shape())?;
    reshaped.upload(&bytes).and_then(|()| original.swap(&reshaped))
}
