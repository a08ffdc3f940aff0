//! `find`: which files its expression picks, and what it does to them.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Arg, Call};
use crate::effect::Effect;
use crate::world::{FileKind, World, hidden};
use crate::{disk, kinds, limits, pattern};

/// Tests and options that take one value and that warden does not work out.
const WITH_VALUE: &str = "-atime -amin -ctime -cmin -perm -user -group -uid -gid -links -inum -samefile \
                          -regex -iregex -regextype -lname -ilname -xtype -fstype -printf -fprint -fprint0 -fls -anewer -cnewer";

enum Test {
    Name {
        pattern: String,
        whole_path: bool,
        fold: bool,
    },
    Kind(String),
    Empty,
    /// A file's size or age, counted in `unit`s, against `+n`, `-n` or `n`.
    Measure {
        age: bool,
        unit: u64,
        sign: Ordering,
        count: u64,
    },
    Prune,
    /// The action with this number.
    Act(usize),
    Always(Option<bool>),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

enum Action {
    Print,
    Delete,
    Run(Vec<Arg>),
}

struct Search {
    cwd: PathBuf,
    roots: Vec<String>,
    test: Test,
    depths: (usize, usize),
}

struct Parser<'a> {
    words: std::iter::Peekable<std::slice::Iter<'a, Arg>>,
    actions: Vec<Action>,
    depths: (usize, usize),
    /// Whether any test narrows down which files are meant.
    selective: bool,
}

pub fn find(call: &mut Call) {
    let words = call.words_from(1).to_vec();
    let mut words = words.iter().peekable();
    while words.next_if(|word| ["-H", "-L", "-P", "-E", "-x", "-s"].contains(&word.text.as_str())).is_some() {}
    let roots = std::iter::from_fn(|| words.next_if(|word| !word.text.starts_with(['-', '(', '!'])));
    let mut roots: Vec<_> = roots.flat_map(|root| call.spread(root)).collect();
    roots.extend(roots.is_empty().then(|| ".".into()));
    let mut parser = Parser { words, actions: Vec::new(), depths: (0, usize::MAX), selective: false };
    let mut test = parser.any(0);
    if parser.actions.is_empty() {
        test = Test::All(vec![test, parser.act(Action::Print)]);
    }
    let search = Rc::new(Search { cwd: call.cwd.into(), roots, test, depths: parser.depths });
    let secret = call.words.iter().any(|word| kinds::hints_at_secrets(&word.text));
    for (number, action) in parser.actions.into_iter().enumerate() {
        let lister = search.clone();
        let found = call.world.hide_lines(secret, move |world| lister.list(world, number)).to_string();
        match action {
            Action::Print => call.print(found),
            Action::Delete => delete(call, &search, number, parser.selective),
            Action::Run(words) => {
                let filled = |word: Arg| {
                    if word.text.contains("{}") {
                        word.text.replace("{}", &found).into()
                    } else {
                        Arg { span: None, ..word }
                    }
                };
                call.start_command(words.into_iter().map(filled).collect());
            }
        }
    }
}

fn delete(call: &mut Call, search: &Search, action: usize, selective: bool) {
    if !selective && search.depths.1 == usize::MAX {
        for root in &search.roots {
            call.effect(Effect::Remove { path: call.resolve(root), recursive: true, contents: true });
        }
    }
    match search.list(call.world, action) {
        Some(names) => {
            let paths = names.iter().map(|name| call.world.locate(call.cwd, name));
            // `-delete` removes a folder only once it is empty.
            call.remove(&paths.filter(|path| !call.world.is_folder(path)).collect::<Vec<_>>(), true);
        }
        None if selective && search.roots.iter().all(|root| !hidden::is_known(root)) => {}
        None => call.guess(true, |call| call.effect(Effect::RemoveUnknown)),
    }
}

impl Parser<'_> {
    fn eat(&mut self, any: &[&str]) -> bool {
        self.words.next_if(|word| any.contains(&word.text.as_str())).is_some()
    }

    fn value(&mut self) -> String {
        self.words.next().map(|word| word.text.clone()).unwrap_or_default()
    }

    fn act(&mut self, action: Action) -> Test {
        self.actions.push(action);
        Test::Act(self.actions.len() - 1)
    }

    fn any(&mut self, depth: usize) -> Test {
        let mut choices = Vec::new();
        loop {
            let mut all = Vec::new();
            while self.words.peek().is_some_and(|word| !["-o", "-or"].contains(&word.text.as_str())) {
                if depth > 0 && self.eat(&[")"]) {
                    choices.push(Test::All(all));
                    return Test::Any(choices);
                }
                all.push(self.test(depth));
            }
            choices.push(Test::All(all));
            if !self.eat(&["-o", "-or"]) {
                return Test::Any(choices);
            }
        }
    }

    fn test(&mut self, depth: usize) -> Test {
        let word = self.value();
        match word.as_str() {
            "(" if depth < limits::DEPTH => self.any(depth + 1),
            "!" | "-not" if depth < limits::DEPTH => Test::Not(Box::new(self.test(depth + 1))),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let fold = word.starts_with("-i");
                let pattern = if fold { self.value().to_lowercase() } else { self.value() };
                self.selective |= pattern != "*";
                if hidden::is_known(&pattern) {
                    Test::Name { pattern, whole_path: !word.ends_with("name") || word == "-wholename", fold }
                } else {
                    Test::Always(None)
                }
            }
            "-type" => Test::Kind(self.value()),
            "-size" | "-mtime" | "-mmin" => {
                self.selective = true;
                measure(&word, &self.value()).unwrap_or(Test::Always(None))
            }
            "-mindepth" | "-maxdepth" => {
                let depth = self.value().parse();
                let bound = if word == "-mindepth" { &mut self.depths.0 } else { &mut self.depths.1 };
                *bound = depth.unwrap_or(*bound);
                Test::Always(Some(true))
            }
            "-a" | "-and" | "-true" | "-depth" | "-xdev" | "-mount" => Test::Always(Some(true)),
            "-false" => Test::Always(Some(false)),
            "-prune" => Test::Prune,
            "-print" | "-print0" => self.act(Action::Print),
            "-delete" => self.act(Action::Delete),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let words =
                    self.words.by_ref().take_while(|word| word.text != ";" && word.text != "+").cloned().collect();
                Test::All(vec![self.act(Action::Run(words)), Test::Always(None)])
            }
            word => {
                self.selective = true;
                if word.starts_with("-newer") || WITH_VALUE.split_whitespace().any(|name| name == word) {
                    self.value();
                }
                if word == "-empty" { Test::Empty } else { Test::Always(None) }
            }
        }
    }
}

fn measure(test: &str, value: &str) -> Option<Test> {
    let sign = if value.starts_with('+') {
        Ordering::Greater
    } else if value.starts_with('-') {
        Ordering::Less
    } else {
        Ordering::Equal
    };
    let digits = value.trim_start_matches(['+', '-']);
    let (count, suffix) = digits.split_at(digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len()));
    let unit = match (test, suffix) {
        ("-mtime", "") => 86_400,
        ("-mmin", "") => 60,
        ("-size", "") => 512,
        ("-size", suffix) => 1 << (10 * ["c", "k", "M", "G"].iter().position(|known| *known == suffix)?),
        _ => return None,
    };
    Some(Test::Measure { age: test != "-size", unit, sign, count: count.parse().ok()? })
}

/// One file under test, and what the expression has done with it so far.
struct Visit<'a> {
    world: &'a World,
    spelled: &'a str,
    path: &'a Path,
    kind: FileKind,
    action: usize,
    picked: bool,
    pruned: bool,
}

impl Visit<'_> {
    /// `None` if the test may go either way. `sure` says whether it is certain to be reached.
    fn holds(&mut self, test: &Test, mut sure: bool) -> Option<bool> {
        match test {
            Test::Name { pattern, whole_path, fold } => {
                let text =
                    if *whole_path { self.spelled } else { self.spelled.trim_end_matches('/').rsplit('/').next()? };
                Some(if *fold {
                    pattern::matches(pattern, &text.to_lowercase())
                } else {
                    pattern::matches(pattern, text)
                })
            }
            Test::Kind(letters) => Some(letters.contains(match self.kind {
                FileKind::File => 'f',
                FileKind::Folder => 'd',
                FileKind::Link => 'l',
                FileKind::Special => 'p',
            })),
            Test::Empty if self.kind == FileKind::Folder => Some(self.world.children(self.path).is_empty()),
            Test::Empty => std::fs::metadata(self.world.source(self.path)?).ok().map(|file| file.len() == 0),
            Test::Measure { age, unit, sign, count } => {
                let file = std::fs::symlink_metadata(self.world.source(self.path)?).ok()?;
                let measured = if *age {
                    file.modified().ok()?.elapsed().ok()?.as_secs() / unit
                } else {
                    file.len().div_ceil(*unit)
                };
                Some(measured.cmp(count) == *sign)
            }
            Test::Prune | Test::Act(_) => {
                // A test that is not worked out is not taken to be aimed at git's own files.
                let counts = sure || !self.path.iter().any(|part| part == ".git");
                self.pruned |= sure && matches!(test, Test::Prune);
                self.picked |= counts && matches!(test, Test::Act(number) if *number == self.action);
                Some(true)
            }
            Test::Always(answer) => *answer,
            Test::Not(inner) => self.holds(inner, sure).map(|holds| !holds),
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(test, Test::Any(_));
                let mut answer = Some(!decisive);
                for test in tests {
                    match self.holds(test, sure) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        Some(_) => {}
                        None => (answer, sure) = (None, false),
                    }
                }
                answer
            }
        }
    }
}

impl Search {
    /// The files that may reach an action, spelled as find prints them.
    fn list(&self, world: &World, action: usize) -> Option<Vec<String>> {
        let mut pending: Vec<_> =
            self.roots.iter().map(|root| (root.clone(), world.locate(&self.cwd, root), 0)).collect();
        pending.iter().all(|root| hidden::is_known(&root.1.to_string_lossy())).then_some(())?;
        let mut found = Vec::new();
        for _ in 0..limits::EXPANSION {
            let Some((spelled, path, depth)) = pending.pop() else { return Some(found) };
            let Some(kind) = world.kind(&path) else { continue };
            let mut visit = Visit { world, spelled: &spelled, path: &path, kind, action, picked: false, pruned: false };
            if depth >= self.depths.0 {
                visit.holds(&self.test, true);
            }
            // Nothing in these is anyone's work, and they can be vast.
            let vast = || kinds::is_dependency_folder(&path) || kinds::is_cache_folder(disk::name(&path));
            if kind == FileKind::Folder && !visit.pruned && depth < self.depths.1 && (depth == 0 || !vast()) {
                let child = |name: std::ffi::OsString| {
                    (format!("{}/{}", spelled.trim_end_matches('/'), name.display()), path.join(name), depth + 1)
                };
                pending.extend(world.children(&path).into_iter().rev().map(child));
            }
            found.extend(visit.picked.then(|| spelled.clone()));
        }
        None
    }
}
