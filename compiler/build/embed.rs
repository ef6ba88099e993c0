//! Packs the runtime as a cargo workspace of its own, which `brcc-rs build` unpacks and builds.
//!
//! The source may be in a checkout, where manifests inherit from the workspace, or in unpacked
//! `.crate` files. Either way the manifests are written afresh, with only what building needs.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use crate::Result;

/// Pairs of a path in the packed workspace and the file to put there.
type Files = Vec<(String, PathBuf)>;

/// Writes `runtime_source.rs`, which lists the files and gives a hash of them all.
pub fn pack_runtime() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut files = Files::new();
    let write = |name: &str, text: String| -> Result<(String, PathBuf)> {
        let path = out.join(name.replace('/', "-"));
        fs::write(&path, text)?;
        Ok((name.to_owned(), path))
    };
    for (folder, variable) in
        [("runtime", "DEP_BROOK_RUNTIME_ROOT"), ("kernel", "DEP_BROOK_KERNEL_ROOT")]
    {
        let root = PathBuf::from(env::var(variable)?);
        watch(&root.join("src"));
        files.push(write(&format!("{folder}/Cargo.toml"), manifest(&root)?.to_string())?);
        collect(&root.join("src"), &format!("{folder}/src"), &mut files)?;
    }
    let standalone = PathBuf::from(env::var("DEP_BROOK_RUNTIME_ROOT")?).join("standalone.rs");
    watch(&standalone);
    files.push(("runtime/standalone.rs".to_owned(), standalone));
    files.push(write("Cargo.toml", root_manifest())?);
    files.push(write("lib.rs", String::new())?);
    let own_root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let lock =
        own_root.ancestors().map(|folder| folder.join("Cargo.lock")).find(|lock| lock.is_file());
    files.extend(lock.inspect(|lock| watch(lock)).map(|lock| ("Cargo.lock".to_owned(), lock)));
    files.sort();

    let (mut hasher, mut entries) = (DefaultHasher::new(), String::new());
    for (name, path) in &files {
        (name, fs::read(path)?).hash(&mut hasher);
        writeln!(entries, "({name:?}, include_bytes!({path:?})),")?;
    }
    let hash = hasher.finish();
    let code =
        format!("pub const HASH: u64 = {hash};\nconst FILES: &[(&str, &[u8])] = &[\n{entries}];\n");
    Ok(fs::write(out.join("runtime_source.rs"), code)?)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn collect(folder: &Path, name: &str, files: &mut Files) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{name}/{}", entry.file_name().display());
        match entry.path() {
            path if path.is_dir() => collect(&path, &name, files)?,
            path => files.push((name, path)),
        }
    }
    Ok(())
}

/// wgpu and its like are optimised lightly: their full optimisation would take longer than all
/// the rest of the first build, and kernels do not run in them.
fn root_manifest() -> String {
    let has_gpu = cfg!(feature = "gpu");
    format!(
        r#"[package]
name = "brcc-cache"
edition = "2024"

[lib]
path = "lib.rs"

[dependencies]
brook-runtime = {{ path = "runtime", default-features = {has_gpu} }}

[workspace]
exclude = ["runtime", "kernel"]

[profile.release]
opt-level = 1
package.brook-runtime.opt-level = 3
package.brook-kernel.opt-level = 2
"#
    )
}

fn read_manifest(folder: &Path) -> Result<Table> {
    let path = folder.join("Cargo.toml");
    let text = fs::read_to_string(&path)?;
    watch(&path);
    Ok(text.parse()?)
}

/// A manifest for the crate at `root` that stands by itself.
fn manifest(root: &Path) -> Result<Table> {
    let mut original = read_manifest(root)?;
    let inherits = original["package"]["version"].is_table();
    let mut outer =
        root.ancestors().filter(|_| inherits).filter_map(|folder| read_manifest(folder).ok());
    let workspace = outer.find_map(|mut manifest| manifest.remove("workspace"));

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
    Ok(original.try_into()?)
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
