//! The compiler and the runtime, as the playground's workers call them. Structured values are JSON.
#![cfg(target_family = "wasm")]

mod call;
mod numbers;
mod picture;

use brcc::testing::{Compilation, marks};
use brook::module::{Kernel, Parameter, ParameterKind};
use brook::{Context, Module, Options};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

const FILE: &str = "playground.br";
/// A loop that has not ended by then is reported. The usual limit would hold a GPU for minutes.
const MOST_TURNS: u32 = 1 << 16;

fn load(source: &str) -> Result<Module> {
    Ok(brcc::Loader::new().load_str(FILE, source)?)
}

/// The diagnostics of some source, and its kernels if it has no errors.
#[wasm_bindgen]
pub fn check(source: &str) -> String {
    let (found, has_host_code) = marks(FILE, source);
    let offset = |byte: usize| source[..source.floor_char_boundary(byte)].encode_utf16().count();
    let found = found.iter().map(|it| {
        json!({ "from": offset(it.range.start), "to": offset(it.range.end), "isError": it.is_error, "title": it.title, "text": it.text })
    });
    let (mut marks, loaded): (Vec<_>, _) =
        (found.collect(), brcc::Loader::new().load_str(FILE, source));
    // A kernel that is declared and never defined shows only when the source is loaded.
    if let (Err(error), false) = (&loaded, marks.iter().any(|it| it["isError"] == true)) {
        let text = error.to_string();
        marks.push(json!({ "from": 0, "to": 0, "isError": true, "title": text.lines().next(), "text": text }));
    }
    let kernels = loaded.ok().map(|it| it.kernels().iter().map(describe).collect::<Value>());
    json!({ "marks": marks, "hasHostCode": has_host_code, "kernels": kernels }).to_string()
}

fn describe(kernel: &Kernel) -> Value {
    let parameter = |it: &Parameter| {
        let lanes = brook::module::raw::layout(it.element()).leaves.len();
        json!({ "name": it.name(), "declaration": it.to_string(), "kind": format!("{:?}", it.kind()), "lanes": lanes, "extents": it.extents() })
    };
    let parameters: Value = kernel.parameters().iter().map(parameter).collect();
    json!({ "name": kernel.name(), "doc": kernel.doc(), "isPicture": picture::is_picture(kernel), "parameters": parameters })
}

/// What the compiler writes of some source.
#[wasm_bindgen]
pub fn generate(source: &str) -> String {
    let Compilation { shaders, rust, diagnostics, .. } = Compilation::of_kernels(FILE, source);
    let joined = |suffix: &str| {
        shaders
            .iter()
            .filter(|(name, _)| name.ends_with(suffix))
            .map(|(_, text)| text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let notes: String = diagnostics
        .lines()
        .filter(|it| it.starts_with("note: "))
        .map(|it| format!("// {it}\n"))
        .collect();
    json!({ "wgsl": joined("compute.wgsl"), "glsl": notes + &joined(".frag"), "rust": rust.unwrap_or_default() }).to_string()
}

/// One back end.
#[wasm_bindgen]
pub struct Device(Context);

#[wasm_bindgen]
impl Device {
    /// Takes a name that `BRT_RUNTIME` would, or an empty one for the best that there is.
    pub async fn open(back_end: String) -> Result<Device> {
        let mut options = Options::default();
        options.runtime = (!back_end.is_empty()).then(|| back_end.parse()).transpose()?;
        options.limits.loop_turns = Some(MOST_TURNS);
        Ok(Device(Context::with_options_async(options).await?))
    }

    /// The name of the back end that it turned out to be.
    pub fn back_end(&self) -> String {
        self.0.runtime().to_string()
    }

    /// A picture that starts black.
    pub fn picture(&self, source: &str, side: usize) -> Result<picture::Picture> {
        picture::Picture::new(&self.0, &load(source)?, side)
    }

    /// Calls a kernel, and gives all that it wrote.
    pub async fn call(&self, kernel: &Compiled, arguments: &str) -> Result<String> {
        let typed = serde_json::from_str::<Vec<_>>(arguments)?;
        Ok(call::call(&self.0, &kernel.0, &typed).await?.to_string())
    }
}

/// One kernel of a source.
#[wasm_bindgen]
pub struct Compiled(Kernel);

#[wasm_bindgen]
impl Compiled {
    /// The kernel at some place among the source's.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, place: usize) -> Result<Compiled> {
        let kernel = load(source)?.kernels().get(place).cloned();
        kernel.map(Compiled).ok_or(JsError::new("there is no such kernel"))
    }
}

fn is_written(parameter: &Parameter) -> bool {
    !matches!(
        parameter.kind(),
        ParameterKind::Constant | ParameterKind::Input | ParameterKind::Gather
    )
}
