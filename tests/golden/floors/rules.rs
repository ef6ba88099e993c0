//! The rules that a crate's modules keep. Each gives a line for every place that breaks it.

use crate::paths::{Files, Module, Path, modules};
use std::collections::{BTreeMap, BTreeSet};

/// The beginnings of the paths that block, or reach threads, clocks, files, the environment, the
/// standard streams or the C library.
const PLATFORM_PATHS: &str = "
    std::thread std::fs std::env std::process std::net std::os std::time::Instant
    std::time::SystemTime std::io::stdin std::io::stdout std::io::stderr std::sync::mpsc
    std::sync::Condvar std::sync::Barrier parking_lot::Condvar wgpu::PollType
    libc rayon pollster dirs extern print::! println::! eprint::! eprintln::! dbg::!";

pub struct Crate {
    root: Module,
    modules: Vec<Module>,
    /// By the numbered list in the root's documentation.
    floors: BTreeMap<String, usize>,
}

/// For each pair of top-level modules of which the first uses the second, one place where it does.
type Uses<'a> = BTreeMap<(&'a str, &'a str), String>;

impl Crate {
    pub fn read(files: Files) -> Crate {
        let mut modules = modules(files);
        let (root, text) = (modules.pop().unwrap(), files("lib.rs").unwrap());
        Crate { root, modules, floors: listed_floors(&text) }
    }

    pub fn upward_uses(&self) -> Vec<String> {
        let unlisted = self.top_level().into_iter().filter(|name| !self.floors.contains_key(*name));
        let unlisted = unlisted.map(|name| format!("lib.rs gives `{name}` no floor"));
        let upward = self.uses().into_iter().filter_map(|((user, used), place)| {
            let (from, to) = (self.floors.get(user)?, self.floors.get(used)?);
            (from < to).then(|| format!("{place} points from floor {from} up to floor {to}"))
        });
        unlisted.chain(upward).collect()
    }

    pub fn cycles(&self) -> Vec<String> {
        let uses = self.uses();
        let in_cycle = uses.iter().filter(|((user, used), _)| reached(&uses, used).contains(user));
        in_cycle.map(|((user, _), place)| format!("{place} leads back to `{user}`")).collect()
    }

    /// The uses of the platform outside the modules that may have them.
    pub fn platform_calls(&self, allowed: &[&str]) -> Vec<String> {
        let is_allowed = |module: &Module| allowed.iter().any(|it| starts_with(&module.path, it));
        let others = self.modules.iter().chain([&self.root]).filter(|module| !is_allowed(module));
        let calls = others.flat_map(|module| {
            module.paths().filter(is_platform).map(move |path| place(module, &path))
        });
        calls.collect()
    }

    fn top_level(&self) -> BTreeSet<&str> {
        self.modules.iter().map(|module| module.path[0].as_str()).collect()
    }

    fn uses(&self) -> Uses<'_> {
        let (mut uses, top_level) = (Uses::new(), self.top_level());
        for module in &self.modules {
            for path in module.paths() {
                let Some(name) = name_in_root(&module.path, &path) else { continue };
                for used in self.homes(name, &top_level) {
                    uses.entry((&module.path[0], used)).or_insert_with(|| place(module, &path));
                }
            }
        }
        uses.retain(|(user, used), _| user != used);
        uses
    }

    /// The top-level modules that a name in the root may come from.
    fn homes<'a>(&self, name: &str, top_level: &BTreeSet<&'a str>) -> Vec<&'a str> {
        let sources = |name: &str| -> Vec<_> {
            let imports = self.root.imports.iter().filter(|(imported, _)| imported == name);
            let starts = imports.filter_map(|(_, path)| name_in_root(&[], path).or(Some(&path[0])));
            starts.filter_map(|start| top_level.get(start).copied()).collect()
        };
        match top_level.get(name) {
            Some(module) => vec![module],
            None if name == "*" => top_level.iter().copied().collect(),
            None if self.root.imports.iter().any(|(imported, _)| imported == name) => sources(name),
            None => sources("*"),
        }
    }
}

/// The item of the crate's root that a path goes through, if it leaves its own top-level module.
fn name_in_root<'p>(module: &[String], path: &'p Path) -> Option<&'p str> {
    let rest = path.strip_prefix(&["self".to_owned()]).unwrap_or(path);
    let ups = rest.iter().take_while(|segment| *segment == "super").count();
    match rest.first()?.as_str() {
        "crate" => rest.get(1),
        "super" if ups == module.len() => rest.get(ups),
        _ => None,
    }
    .map(String::as_str)
}

/// The modules that one uses, directly or not, and itself.
fn reached<'a>(uses: &Uses<'a>, start: &'a str) -> BTreeSet<&'a str> {
    let (mut reached, mut unvisited) = (BTreeSet::new(), vec![start]);
    while let Some(module) = unvisited.pop() {
        if reached.insert(module) {
            unvisited.extend(uses.keys().filter(|(user, _)| *user == module).map(|(_, used)| used));
        }
    }
    reached
}

/// Reads items such as "2. `a` and `b`: what they are", which may run over several lines.
fn listed_floors(root: &str) -> BTreeMap<String, usize> {
    let lines = root.lines().filter_map(|line| line.strip_prefix("//!"));
    let documentation = lines.collect::<Vec<_>>().join("\n");
    let mut floors = BTreeMap::new();
    for (floor, item) in
        (1..).map_while(|n| Some((n, documentation.split_once(&format!("\n {n}. "))?.1)))
    {
        let names = item.split(':').next().unwrap_or_default().split('`').skip(1).step_by(2);
        floors.extend(names.map(|name| (name.to_owned(), floor)));
    }
    floors
}

fn is_platform(path: &Path) -> bool {
    let glob = path.strip_suffix(&["*".to_owned()]).map(|stem| stem.join("::") + "::");
    let is_in_glob = |start: &str| glob.as_ref().is_some_and(|glob| start.starts_with(glob));
    PLATFORM_PATHS.split_whitespace().any(|start| starts_with(path, start) || is_in_glob(start))
}

fn starts_with(path: &Path, start: &str) -> bool {
    (path.join("::") + "::").starts_with(&format!("{start}::"))
}

fn place(module: &Module, path: &Path) -> String {
    format!("{}: `{}`", module.file, path.join("::").replace("::!", "!"))
}
