//! A build's own classes, with their marks and their mutants.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::{annotations_fingerprint, is_generated, without_numbering};
use suitescope_classfile::{ClassFile, Code, Root, RootError, access, binary_name, class_in, text};
use suitescope_mutants::Mutant;
use suitescope_profile::{Build, ModuleIndex, Role};

use crate::body::Body;
use crate::excluded::Excluded;
use crate::facts::{Facts, Variable};
use crate::prints;
use crate::sites::{Site, sites};

/// The number of a class, a method or a site.
pub type Mark = u32;

pub struct Program {
    /// In the order of their marks.
    pub classes: Vec<Class>,
    /// In the order of their sites.
    pub mutants: Vec<Placed>,
    /// By module: the classes that its tests can load, ascending.
    pub(crate) visible: Vec<Vec<usize>>,
}

/// A class of the program or of the tests.
pub struct Class {
    /// The binary name.
    pub name: String,
    pub module: ModuleIndex,
    pub role: Role,
    /// `com/acme/Cart.java`.
    pub file: String,
    /// Its own, then one for each method, then one for each site.
    pub marks: Range<Mark>,
    pub methods: Vec<Method>,
    pub bytes: Vec<u8>,
    pub(crate) root: PathBuf,
    /// Tells it from every other class, in every build.
    pub(crate) key: String,
    pub(crate) shape: u64,
    pub(crate) is_annotated: bool,
    /// The direct ones, by binary name.
    pub(crate) supertypes: Vec<String>,
}

#[derive(Default)]
pub struct Method {
    /// `com.acme.Cart#add(int)`.
    pub id: String,
    pub descriptor: String,
    /// A fingerprint of its name, annotations and code, less the numbers that the compiler gives lambdas and classes.
    pub identity: u64,
    /// A fingerprint of its exact code, and of which instructions have mutants.
    pub(crate) print: u64,
    pub(crate) facts: Facts,
    pub(crate) sites: Vec<Site>,
    /// What its mutants' ids are made of.
    seed: String,
}

/// A mutant, and how to turn it on.
pub struct Placed {
    pub mutant: Mutant,
    pub site: Mark,
    pub is_first_of_site: bool,
    /// The mark of its method.
    pub method: Mark,
}

impl Program {
    /// `is_mutated` is asked about each class of the program, by binary name. A class that does not parse is left alone.
    pub fn read(build: &Build, is_mutated: &(dyn Fn(&str) -> bool + Sync)) -> Result<Self, RootError> {
        let mut classes = Vec::new();
        for (module, own) in (0..).zip(&build.modules) {
            for (role, roots) in [(Role::Program, &own.program), (Role::Test, &own.tests)] {
                for root in roots {
                    if classes.iter().all(|class: &Class| class.root != *root) {
                        classes.extend(read_root(root, module, role, is_mutated)?);
                    }
                }
            }
        }
        number(&mut classes, build);
        let visible = build.modules.iter().map(|module| visible(&classes, &module.class_path())).collect();
        Ok(Self { mutants: mutants_of(&classes), classes, visible })
    }

    /// How many there are.
    pub fn marks(&self) -> Mark {
        self.classes.last().map_or(0, |class| class.marks.end)
    }

    pub fn class_of(&self, mark: Mark) -> &Class {
        &self.classes[self.position_of(mark)]
    }

    /// `None` for the mark of a class or a site.
    pub fn method_of(&self, mark: Mark) -> Option<&Method> {
        let class = self.class_of(mark);
        class.methods.get((mark - class.marks.start).checked_sub(1)? as usize)
    }

    /// The positions among [`Self::mutants`] of a site's mutants; none for another mark.
    pub fn mutants_at(&self, site: Mark) -> Range<usize> {
        let start = self.mutants.partition_point(|placed| placed.site < site);
        start..start + self.mutants[start..].iter().take_while(|placed| placed.site == site).count()
    }

    /// Whether the module's tests can load the class of this mark.
    pub fn is_visible(&self, mark: Mark, module: ModuleIndex) -> bool {
        self.visible[module as usize].binary_search(&self.position_of(mark)).is_ok()
    }

    pub fn uses_files(&self, mark: Mark) -> bool {
        self.method_of(mark).is_some_and(|method| method.facts.uses_files)
    }

    /// Whether one of these static initialisers may come out otherwise when it runs within this work than when it ran
    /// before. Each is given by the marks that it passed.
    pub fn must_initialize_anew(&self, mut initializers: impl Iterator<Item = Vec<Mark>>, work: &[Mark]) -> bool {
        let written: BTreeSet<_> = self.facts_of(work).flat_map(|facts| &facts.writes).collect();
        let uses_files = self.facts_of(work).any(|facts| facts.uses_files);
        initializers.any(|marks| {
            // Nobody can write to a class's field before that class is initialised.
            let own = self.initialized_by(&marks);
            let is_own = |read: &Variable| matches!(read, Variable::Field { owner, .. } if Some(owner) == own.as_ref());
            self.facts_of(&marks).any(|facts| {
                facts.keeps_state_aside
                    || facts.uses_files && uses_files
                    || facts.reads.iter().any(|read| written.contains(read) && !is_own(read))
            })
        })
    }

    /// The internal name of the class whose static initialiser is among these methods.
    fn initialized_by(&self, marks: &[Mark]) -> Option<String> {
        let is_initializer = |&&mark: &&Mark| self.method_of(mark).is_some_and(|it| it.id.ends_with("#<clinit>()"));
        marks.iter().find(is_initializer).map(|&mark| self.class_of(mark).name.replace('.', "/"))
    }

    fn facts_of<'p>(&'p self, marks: &'p [Mark]) -> impl Iterator<Item = &'p Facts> {
        marks.iter().filter_map(|&mark| Some(&self.method_of(mark)?.facts))
    }

    fn position_of(&self, mark: Mark) -> usize {
        self.classes.partition_point(|class| class.marks.end <= mark)
    }
}

impl Class {
    pub fn marked_methods(&self) -> impl Iterator<Item = (Mark, &Method)> {
        (self.marks.start + 1..).zip(&self.methods)
    }

    /// Each site with its mark, and the position of its method.
    pub(crate) fn marked_sites(&self) -> impl Iterator<Item = (Mark, (usize, &Site))> {
        let sites =
            self.methods.iter().enumerate().flat_map(|(at, method)| method.sites.iter().map(move |it| (at, it)));
        (self.marks.start + 1 + self.methods.len() as Mark..).zip(sites)
    }
}

fn read_root(
    path: &Path,
    module: ModuleIndex,
    role: Role,
    is_mutated: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Vec<Class>, RootError> {
    let root = Root::open(path)?;
    let read = |file: String| {
        let Some(bytes) = root.read(&file)? else { return Ok(None) };
        let Ok(parsed) = ClassFile::parse(&bytes) else { return Ok(None) };
        let name = binary_name(parsed.name);
        if class_in(&file).as_ref() != Some(&name) || parsed.is(access::MODULE) {
            return Ok(None);
        }
        Ok(Some(Class {
            methods: methods_of(&parsed, role == Role::Program && is_mutated(&name)),
            module,
            role,
            file: parsed.source_path(),
            marks: 0..0,
            root: path.into(),
            key: name.clone(),
            name,
            shape: prints::shape(&parsed),
            is_annotated: annotations_fingerprint(&parsed.attributes, &parsed.pool).is_some(),
            supertypes: parsed.supertypes().map(binary_name).collect(),
            bytes,
        }))
    };
    let mut files = root.class_files()?;
    files.sort_unstable();
    files.into_par_iter().filter_map(|file| read(file).transpose()).collect()
}

fn methods_of(class: &ClassFile, is_mutated: bool) -> Vec<Method> {
    let codes: Vec<Option<Code>> = class.methods.iter().map(|method| class.code(method).ok().flatten()).collect();
    let bodies =
        || class.methods.iter().zip(&codes).map(|(method, code)| Some(Body { class, method, code: code.as_ref()? }));
    let excluded = is_mutated.then(|| Excluded::in_class(&bodies().flatten().collect::<Vec<_>>()));
    let mut methods = Vec::new();
    for (member, body) in class.methods.iter().zip(bodies()) {
        let mut method =
            Method { id: class.method_id(member), descriptor: text(member.descriptor).into(), ..Method::default() };
        if let Some(body) = body {
            method.sites = excluded.as_ref().map(|excluded| sites(body, excluded)).unwrap_or_default();
            method.facts = Facts::of(body);
            let mut code = prints::spelled(body);
            // The compiler's numbers shift when a neighbour is added, so a lambda is known by its code.
            let told_by = if is_generated(class, member) { &code[..] } else { &[] };
            method.seed = without_numbering(&[class.name, member.name, member.descriptor, told_by].join(&b' '));
            let annotations = annotations_fingerprint(&member.attributes, &class.pool);
            method.identity =
                prints::print(format!("{} {annotations:?} {}", method.seed, without_numbering(&code)).as_bytes());
            code.extend(method.sites.iter().flat_map(|site| site.instruction.to_be_bytes()));
            method.print = prints::print(&code);
        }
        methods.push(method);
    }
    methods
}

/// Gives the classes their marks, and namesakes their keys.
fn number(classes: &mut [Class], build: &Build) {
    let (mut next, mut namesakes) = (0, FxHashMap::<String, u32>::default());
    for class in classes {
        let sites: usize = class.methods.iter().map(|method| method.sites.len()).sum();
        class.marks = next..next + (1 + class.methods.len() + sites) as Mark;
        next = class.marks.end;
        let earlier = namesakes.entry(class.name.clone()).or_default();
        if *earlier > 0 {
            class.key = format!("{}:{earlier}:{}", build.modules[class.module as usize].name, class.name);
        }
        *earlier += 1;
    }
}

/// Of namesakes, the first on the class path.
fn visible(classes: &[Class], class_path: &[PathBuf]) -> Vec<usize> {
    let mut by_name = FxHashMap::default();
    for entry in class_path {
        for (position, class) in classes.iter().enumerate().filter(|(_, class)| class.root == *entry) {
            by_name.entry(&class.name).or_insert(position);
        }
    }
    Vec::from_iter(BTreeSet::from_iter(by_name.into_values()))
}

fn mutants_of(classes: &[Class]) -> Vec<Placed> {
    // An id is made of a method's seed, an operator, and how many such mutants came before.
    let mut earlier = FxHashMap::<_, u32>::default();
    let mut mutants = Vec::new();
    for class in classes {
        for (site_mark, (position, site)) in class.marked_sites() {
            let method = &class.methods[position];
            for (change, is_first_of_site) in site.changes.iter().zip([true, false]) {
                let Some(change) = change else { continue };
                let count = earlier.entry((&method.seed, change.operator)).or_default();
                *count += 1;
                let id = prints::print(format!("{} {} {count}", method.seed, change.operator).as_bytes());
                let mutant = Mutant {
                    id: format!("{id:016x}"),
                    method: method.id.clone(),
                    descriptor: method.descriptor.clone(),
                    module: class.module,
                    file: class.file.clone(),
                    line: site.line.into(),
                    instruction: site.instruction,
                    operator: change.operator,
                    change: change.words.clone(),
                };
                let method = class.marks.start + 1 + position as Mark;
                mutants.push(Placed { mutant, site: site_mark, is_first_of_site, method });
            }
        }
    }
    mutants
}
