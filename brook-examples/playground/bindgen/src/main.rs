//! `brook-bindgen MODULE.wasm DIR` does what `wasm-bindgen --target web` would, with no install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: brook-bindgen MODULE.wasm DIR".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(module)
        .web(true)?
        .typescript(true).remove_name_section(true)
        .omit_default_module_path(false)
        .generate(folder)?)
}
