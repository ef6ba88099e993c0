//! Reads a crate's source, and finds every path that each of its modules names.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, UseTree};

/// Gives the text of a file, by its path from the crate's `src`.
pub type Files<'a> = &'a dyn Fn(&str) -> Option<String>;

pub type Path = Vec<String>;

/// What one module says, without its child modules and its `#[cfg(test)]` items.
#[derive(Default)]
pub struct Module {
    /// From the crate's root, which has an empty one.
    pub path: Path,
    pub file: String,
    /// Each name that `use` brings in, with what it stands for. A glob has the name `*`.
    pub imports: Vec<(String, Path)>,
    /// The paths outside `use`. That of a macro call ends in `!`, and an `extern` block is `extern`.
    pub mentions: Vec<Path>,
}

impl Module {
    /// Every path that it names, with imported names written out.
    pub fn paths(&self) -> impl Iterator<Item = Path> {
        let imported = self.imports.iter().map(|(_, path)| path);
        imported.chain(&self.mentions).map(|path| self.written_out(path))
    }

    fn written_out(&self, path: &Path) -> Path {
        match self.imports.iter().find(|(name, _)| *name == path[0]) {
            Some((_, start)) if path.len() > 1 => [start, &path[1..]].concat(),
            _ => path.clone(),
        }
    }
}

/// All the modules of a crate, with its root last.
pub fn modules(files: Files) -> Vec<Module> {
    let mut reader = Reader { files, current: Module::default(), done: Vec::new() };
    reader.read_file(&["lib.rs".to_owned()]);
    reader.done.push(reader.current);
    reader.done
}

struct Reader<'a> {
    files: Files<'a>,
    current: Module,
    done: Vec<Module>,
}

impl Reader<'_> {
    fn read_file(&mut self, candidates: &[String]) {
        let found = candidates.iter().find_map(|name| Some((name, (self.files)(name)?)));
        let (name, text) = found.unwrap_or_else(|| panic!("there is none of {candidates:?}"));
        self.current.file = name.clone();
        self.visit_file(&syn::parse_file(&text).unwrap_or_else(|error| panic!("{name}: {error}")));
    }

    fn import(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| match name.to_string() {
            name if name == "self" && !prefix.is_empty() => prefix.to_vec(),
            name => [prefix, &[name]].concat(),
        };
        let (name, path) = match tree {
            UseTree::Path(step) => return self.import(&extended(&step.ident), &step.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(prefix, it));
            }
            UseTree::Name(leaf) => (extended(&leaf.ident).pop().unwrap(), extended(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), extended(&leaf.ident)),
            UseTree::Glob(_) => ("*".to_owned(), [prefix, &["*".to_owned()]].concat()),
        };
        self.current.imports.push((name, path));
    }

    /// Finds the paths in a macro's input, which need not parse as anything.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Path::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => self.end_path(&mut path, Some(name.to_string())),
                TokenTree::Punct(mark) if mark.as_char() == '!' => path.push("!".to_owned()),
                TokenTree::Group(group) if colons == 2 => {
                    self.scan_group(&mut path, group.stream())
                }
                TokenTree::Group(group) => self.scan(group.stream()),
                _ => self.end_path(&mut path, None),
            }
            colons = 0;
        }
        self.end_path(&mut path, None);
    }

    /// The paths of `prefix::{a, b::c}`.
    fn scan_group(&mut self, prefix: &mut Path, tokens: TokenStream) {
        let prefix = std::mem::take(prefix);
        if let Ok(tree) = syn::parse_str(&format!("{{ {tokens} }}")) {
            self.import(&prefix, &tree);
        }
    }

    fn end_path(&mut self, path: &mut Path, next: Option<String>) {
        let ended = std::mem::replace(path, next.into_iter().collect());
        self.current.mentions.extend((ended.len() > 1).then_some(ended));
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        if !is_for_tests(attributes(item)) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(function) if is_for_tests(&function.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let path = [&self.current.path[..], &[item.ident.to_string()]].concat();
        let (stem, file) = (path.join("/"), self.current.file.clone());
        let parent =
            std::mem::replace(&mut self.current, Module { path, file, ..Module::default() });
        match &item.content {
            Some((_, items)) => items.iter().for_each(|item| self.visit_item(item)),
            None => self.read_file(&[format!("{stem}.rs"), format!("{stem}/mod.rs")]),
        }
        self.done.push(std::mem::replace(&mut self.current, parent));
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&[], &item.tree);
    }

    fn visit_item_foreign_mod(&mut self, item: &syn::ItemForeignMod) {
        self.current.mentions.push(vec!["extern".to_owned()]);
        visit::visit_item_foreign_mod(self, item);
    }

    /// `pub(super)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.current.mentions.extend((path.segments.len() > 1).then(|| segments(path)));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.current.mentions.push([segments(&call.path), vec!["!".to_owned()]].concat());
        self.scan(call.tokens.clone());
    }
}

fn segments(path: &syn::Path) -> Path {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|it| it.parse_args::<syn::Ident>().is_ok_and(|name| name == "test"))
}
