//! The manifests of the workspace in which the runtime is built.
//!
//! The command may have been built in a checkout, where manifests inherit from the workspace, or from
//! unpacked `.crate` files. Either way they are written afresh, with only what building needs.

use toml::{Table, Value};

/// The manifest of the workspace that the command was built in. It is empty if there was none.
const WORKSPACE: &str = include_str!(concat!(env!("OUT_DIR"), "/workspace.toml"));

pub fn root(has_mpi: bool) -> String {
    let features = if has_mpi { r#"["mpi"]"# } else { "[]" };
    let has_gpu = cfg!(feature = "gpu");
    format!(
        r#"[package]
name = "brcc-cache"
edition = "2024"

[lib]
path = "lib.rs"

[dependencies]
brook-runtime = {{ path = "runtime", default-features = {has_gpu}, features = {features} }}

[workspace]
exclude = ["runtime", "kernel"]
"#
    )
}

/// A crate's manifest, made to stand by itself.
pub fn standalone(original: &str) -> String {
    let parse = |text: &str| text.parse::<Table>().expect("cargo has read it");
    let mut original = parse(original);
    let inherits = original["package"]["version"].is_table();
    let workspace = parse(WORKSPACE).remove("workspace").filter(|_| inherits);

    let mut package = Table::from_iter([("name".to_owned(), original["package"]["name"].clone())]);
    for key in ["version", "edition", "rust-version"] {
        let table =
            workspace.as_ref().map_or(&original["package"], |workspace| &workspace["package"]);
        package.insert(key.to_owned(), table[key].clone());
    }
    original.retain(|key, _| ["lib", "features", "dependencies", "target"].contains(&key));
    original.insert("package".to_owned(), package.into());

    let mut original = Value::from(original);
    resolve_dependencies(&mut original, workspace.as_ref());
    let targets = original.get_mut("target").and_then(Value::as_table_mut);
    for (_, target) in targets.into_iter().flatten() {
        resolve_dependencies(target, workspace.as_ref());
    }
    toml::to_string(&original).expect("it is a table")
}

/// Fills in what the dependencies under `owner` inherit, and points them at the packed kernel crate.
fn resolve_dependencies(owner: &mut Value, workspace: Option<&Value>) {
    let dependencies = owner.get_mut("dependencies").and_then(Value::as_table_mut);
    for (name, dependency) in dependencies.into_iter().flatten() {
        let Some(own) = dependency.as_table_mut() else { continue };
        if let Some(workspace) = own.remove("workspace").and(workspace) {
            let inherited = match workspace["dependencies"][name].clone() {
                Value::Table(table) => table,
                version => Table::from_iter([("version".to_owned(), version)]),
            };
            for (key, value) in inherited {
                match (own.get_mut(&key), value) {
                    (Some(Value::Array(features)), Value::Array(more)) => features.extend(more),
                    (Some(_), _) => {}
                    (None, value) => _ = own.insert(key, value),
                }
            }
        }
        if name == "brook-kernel" {
            own.insert("path".to_owned(), "../kernel".into());
        }
    }
}
