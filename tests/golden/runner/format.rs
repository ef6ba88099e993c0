//! The tag of the encoded IR changes whenever its types do.

use std::fs;
use std::path::Path;

use brook_kernel::ir::FORMAT;
use syn::visit::{self, Visit};

/// The types that are encoded, each as a line of its variants and fields.
#[derive(Default)]
struct Schema(Vec<String>);

impl Schema {
    fn add(&mut self, word: impl std::fmt::Display) {
        self.0.last_mut().unwrap().push_str(&format!(" {word}"));
    }
}

impl Visit<'_> for Schema {
    fn visit_item(&mut self, item: &syn::Item) {
        let (syn::Item::Struct(syn::ItemStruct { attrs, .. })
        | syn::Item::Enum(syn::ItemEnum { attrs, .. })) = item
        else {
            return;
        };
        let mut lists = attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
        if lists.any(|list| list.tokens.to_string().contains("Serialize")) {
            self.0.push(String::new());
            visit::visit_item(self, item);
        }
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_ident(&mut self, word: &syn::Ident) {
        self.add(word);
    }

    fn visit_lit_int(&mut self, length: &syn::LitInt) {
        self.add(length);
    }
}

#[test]
fn each_format_has_one_schema() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut schema = Schema::default();
    for file in fs::read_dir(root.join("../../runtime/kernel/src/ir")).unwrap() {
        schema.visit_file(
            &syn::parse_file(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap(),
        );
    }
    schema.0.sort();
    let text: String = schema.0.iter().map(|line| format!("{}\n", line.trim())).collect();
    let path = root.join(format!("formats/{FORMAT}.txt"));
    // An update only adds a new format. It never rewrites an old one.
    if std::env::var_os("UPDATE_EXPECT").is_some() && !path.exists() {
        fs::write(&path, &text).unwrap();
    }
    let known = fs::read_to_string(&path).expect("set UPDATE_EXPECT=1 to record the new format");
    assert!(known.lines().eq(text.lines()), "the IR has changed, so raise `ir::FORMAT`:\n{text}");
}
