//! No files import each other in a circle.
//!
//! A file imports the file that defines what it names. Declaring a module or re-exporting an item is no import, and
//! tests may use what they like.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

use crate::workspace::{crates, rust_files};

type ModulePath = Vec<String>;

/// The paths that one file mentions, as written.
#[derive(Default)]
struct Mentions {
    used: Vec<ModulePath>,
    /// By the name that they get; `*` for a glob.
    imported: BTreeMap<String, ModulePath>,
}

impl Mentions {
    fn add_use(&mut self, tree: &syn::UseTree, prefix: &[String], is_reexport: bool) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            syn::UseTree::Path(inner) => return self.add_use(&inner.tree, &with(&inner.ident), is_reexport),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add_use(item, prefix, is_reexport));
            }
            syn::UseTree::Name(own) if own.ident == "self" => (prefix.last().unwrap().clone(), prefix.to_vec()),
            syn::UseTree::Name(own) => (own.ident.to_string(), with(&own.ident)),
            syn::UseTree::Rename(own) => (own.rename.to_string(), with(&own.ident)),
            syn::UseTree::Glob(_) => ("*".into(), prefix.to_vec()),
        };
        if !is_reexport {
            self.used.push(path.clone());
        }
        self.imported.insert(name, path);
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&item.tree, &[], !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

/// A crate's files, by their modules' paths.
struct Files(BTreeMap<ModulePath, Mentions>);

impl Files {
    fn read(sources: &Path) -> Self {
        let mut files = BTreeMap::new();
        for file in rust_files(sources) {
            let stem = file.strip_prefix(sources).unwrap().with_extension("");
            let mut module: ModulePath = stem.iter().map(|part| part.to_str().unwrap().into()).collect();
            module.pop_if(|name| ["lib", "main", "mod"].contains(&name.as_str()));
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap());
            files.insert(module, mentions);
        }
        Self(files)
    }

    /// The file that defines what this path names, seen from `module`; `None` outside the crate.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<ModulePath> {
        let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let child = [module, std::slice::from_ref(first)].concat();
        let imported = &self.0.get(module)?.imported;
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "super" => self.resolve(&module[..module.len().checked_sub(1)?], rest),
            "self" => self.resolve(module, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            _ => match imported.get(first) {
                Some(origin) if origin[0] == *first => None,
                Some(origin) => self.resolve(module, &[origin, rest].concat()),
                None => Some(module.to_vec()),
            },
        }
    }

    fn imports_of(&self, module: &ModulePath) -> BTreeSet<ModulePath> {
        let imports = self.0[module].used.iter().filter_map(|path| self.resolve(module, path));
        imports.filter(|other| other != module).collect()
    }

    /// The files that can reach themselves.
    fn in_circles(&self) -> Vec<String> {
        let imports: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.imports_of(module))).collect();
        let reaches_itself = |start: &&ModulePath| {
            let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(&imports[*start]));
            while let Some(module) = pending.pop() {
                if seen.insert(module) {
                    pending.extend(&imports[module]);
                }
            }
            seen.contains(*start)
        };
        self.0.keys().filter(reaches_itself).map(|module| format!("/{}", module.join("/"))).collect()
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut found = String::new();
    for member in crates() {
        let files = Files::read(&member.sources).in_circles();
        if !files.is_empty() {
            found += &format!("{}: {}\n", member.folder, files.join(" "));
        }
    }
    assert!(found.is_empty(), "these files are in circles:\n{found}");
}

#[test]
fn a_circle_is_found_through_a_reexport() {
    let parse = |text: &str| {
        let mut mentions = Mentions::default();
        mentions.visit_file(&syn::parse_file(text).unwrap());
        mentions
    };
    let files = Files(BTreeMap::from([
        (vec![], parse("mod a; mod b; pub use a::A;")),
        (vec!["a".into()], parse("pub struct A(crate::b::B);")),
        (vec!["b".into()], parse("use crate::A; pub struct B(Box<A>);")),
    ]));
    assert_eq!(files.in_circles(), ["/a", "/b"]);
}
