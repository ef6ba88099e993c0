//! One call of any kernel, with arguments that were typed in.

use crate::{Result, is_written, numbers};
use brook::module::raw::layout;
use brook::module::{Arg, ByteStream, Kernel, Parameter, ParameterKind};
use brook::{Context, Shape};
use serde_json::{Value, json};
use wasm_bindgen::JsError;

/// A table of more would be of no use to anybody.
const MOST_ELEMENTS: usize = 4_096;

/// What was typed for one parameter.
#[derive(serde::Deserialize)]
pub struct Typed {
    shape: String,
    values: String,
}

enum Made {
    Constant(Vec<u8>),
    Stream(ByteStream),
}

pub async fn call(context: &Context, kernel: &Kernel, typed: &[Typed]) -> Result<Value> {
    let make = |(parameter, typed): (&Parameter, _)| {
        make(context, parameter, typed)
            .map_err(|fault| JsError::new(&format!("`{}`: {fault}", parameter.name())))
    };
    let made = kernel.parameters().iter().zip(typed).map(make).collect::<Result<Vec<_>>>()?;
    let arguments = made.iter().map(|it| match it {
        Made::Constant(bytes) => Arg::bytes(bytes),
        Made::Stream(stream) => stream.into(),
    });
    kernel.call_async(arguments.collect::<Vec<_>>()).await?;
    let mut tables = Vec::new();
    for (parameter, made) in kernel.parameters().iter().zip(&made) {
        let Made::Stream(stream) = made else { continue };
        let (bytes, layout) = (stream.to_vec_async()?.await?, layout(stream.element()));
        let cells: Vec<_> = bytes
            .chunks(layout.size as usize)
            .take(MOST_ELEMENTS)
            .map(|it| numbers::show(layout, it))
            .collect();
        tables.push(json!({ "name": parameter.name(), "isResult": is_written(parameter), "shape": stream.shape().extents().to_vec(), "cells": cells }));
    }
    Ok(tables.into())
}

fn make(
    context: &Context,
    parameter: &Parameter,
    typed: &Typed,
) -> std::result::Result<Made, Box<dyn std::error::Error>> {
    let words: Vec<_> = typed
        .values
        .split([' ', ',', ';', '\n', '(', ')', '{', '}'])
        .filter(|it| !it.is_empty())
        .collect();
    let layout = layout(parameter.element());
    if parameter.kind() == ParameterKind::Constant {
        return Ok(Made::Constant(encode(layout, 1, &words)?));
    }
    let extents = typed
        .shape
        .split([' ', ',', 'x', '×', '<', '>'])
        .filter(|it| !it.is_empty())
        .map(str::parse);
    let extents: Vec<usize> = extents
        .collect::<std::result::Result<_, _>>()
        .map_err(|_| "a shape is whole numbers, such as `2, 4`")?;
    let shape = Shape::new(&extents)?;
    if shape.len() > MOST_ELEMENTS {
        return Err(format!("the playground shows up to {MOST_ELEMENTS} elements").into());
    }
    let stream = context.byte_stream(parameter.element(), shape)?;
    stream.upload(&encode(layout, shape.len(), &words)?)?;
    Ok(Made::Stream(stream))
}

fn encode(
    layout: &brook::raw::Layout,
    count: usize,
    words: &[&str],
) -> std::result::Result<Vec<u8>, String> {
    let room = count * layout.leaves.len();
    if words.len() > room {
        return Err(format!("it has room for {room} numbers, and is given {}", words.len()));
    }
    numbers::encode(layout, count, words)
}
