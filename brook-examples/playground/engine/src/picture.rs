//! A kernel that makes an image, frame after frame.

use crate::Result;
use brook::module::{Arg, ByteStream, Kernel, Parameter, ParameterKind};
use brook::{Context, Float2, Float3, Module};
use wasm_bindgen::prelude::*;

/// What the playground passes for a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Time,
    Frame,
    Pointer,
    PointerWithButton,
    /// The frame before as an input, and this one as the output.
    Image,
}

fn role(parameter: &Parameter, output: &Parameter) -> Option<Role> {
    use ParameterKind::{Constant, Gather, Input};
    Some(match (parameter.kind(), parameter.name(), parameter.element().name()) {
        (Constant, "time", "float") => Role::Time,
        (Constant, "frame", "int") => Role::Frame,
        (Constant, "pointer", "float2") => Role::Pointer,
        (Constant, "pointer", "float3") => Role::PointerWithButton,
        (Gather | Input, "previous", _) if parameter.element() == output.element() => Role::Image,
        _ if parameter == output => Role::Image,
        _ => return None,
    })
}

fn output(kernel: &Kernel) -> Option<&Parameter> {
    let is_colour = |it: &Parameter| {
        ["float", "float3", "float4", "uchar4", "fixed4"].contains(&it.element().name())
    };
    kernel.parameters().iter().find(|it| {
        matches!(it.kind(), ParameterKind::Output | ParameterKind::InOut) && is_colour(it)
    })
}

fn roles(kernel: &Kernel) -> Option<Vec<Role>> {
    let output = output(kernel)?;
    kernel.parameters().iter().map(|it| role(it, output)).collect()
}

pub fn is_picture(kernel: &Kernel) -> bool {
    roles(kernel).is_some()
}

/// The last kernel of a source that can be a picture, with its latest frame.
#[wasm_bindgen]
pub struct Picture {
    context: Context,
    kernel: Kernel,
    image: ByteStream,
}

impl Picture {
    pub(crate) fn new(context: &Context, module: &Module, side: usize) -> Result<Picture> {
        let found = module
            .kernels()
            .iter()
            .rev()
            .filter(|it| is_picture(it))
            .find_map(|it| Some((it, output(it)?)));
        let (kernel, output) = found.ok_or(JsError::new("no kernel makes a picture"))?;
        let image = context.byte_stream(output.element(), [side, side])?;
        Ok(Picture { context: context.clone(), kernel: kernel.clone(), image })
    }
}

#[wasm_bindgen]
impl Picture {
    /// Goes on from another's last frame, if that is of the same type.
    pub fn follow(&mut self, earlier: &Picture) {
        if earlier.image.element() == self.image.element() {
            self.image = earlier.image.clone();
        }
    }

    /// Makes the next frame. The pointer goes from 0 to 1 across the picture.
    pub async fn advance(
        &self,
        time: f32,
        frame: i32,
        x: f32,
        y: f32,
        is_pressed: bool,
    ) -> Result<()> {
        let argument = |role| match role {
            Role::Time => Arg::from(time),
            Role::Frame => frame.into(),
            Role::Pointer => Float2::new(x, y).into(),
            Role::PointerWithButton => Float3::new(x, y, is_pressed.into()).into(),
            Role::Image => (&self.image).into(),
        };
        self.kernel
            .call_async(roles(&self.kernel).into_iter().flatten().map(argument).collect::<Vec<_>>())
            .await?;
        Ok(self.context.finish_async().await?)
    }

    /// Shows the latest frame.
    pub fn draw(&self, canvas: &JsValue) -> Result<()> {
        Ok(self.image.draw(canvas)?)
    }
}
