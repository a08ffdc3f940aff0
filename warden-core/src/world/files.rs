//! Files and folders, with the line's own writes, moves and removals.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::ByteSlice;

use super::Hidden;
use super::snapshot::Change;
use super::{Among, Content, Snapshot, World};
use crate::platform::paths;
use crate::repo::{self, Pathspec};
use crate::value::Value;
use crate::{disk, places};

#[derive(Clone)]
pub(super) enum Node {
    Gone,
    /// A new folder: it holds only what the line puts there.
    Folder,
    File(Rc<Value>),
    Link(PathBuf),
    /// Whatever is on disk at this path.
    OnDisk(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    Special,
}

impl World {
    fn node(&self, path: &Path) -> Node {
        let changed = (!self.files.is_empty()).then(|| path.ancestors().find_map(|at| Some((at, self.files.get(at)?))));
        match changed.flatten() {
            None => Node::OnDisk(path.into()),
            Some((at, node)) if at == path => node.clone(),
            Some((at, Node::OnDisk(source))) => Node::OnDisk(source.join(path.strip_prefix(at).unwrap_or(path))),
            Some(_) => Node::Gone,
        }
    }

    /// Whether the line has removed what is on disk at `path`, or put something else there.
    pub fn is_replaced(&self, path: &Path) -> bool {
        !self.files.is_empty() && !matches!(self.node(path), Node::OnDisk(source) if source == path)
    }

    /// Where on disk the content at `path` now lies, unless the line itself wrote it.
    pub fn source(&self, path: &Path) -> Option<PathBuf> {
        if let Node::OnDisk(source) = self.node(path) { Some(source) } else { None }
    }

    pub fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.node(path) {
            Node::Gone => None,
            Node::Folder => Some(FileKind::Folder),
            Node::File(_) => Some(FileKind::File),
            Node::Link(_) => Some(FileKind::Link),
            Node::OnDisk(source) => fs::symlink_metadata(source).ok().map(|found| match found.file_type() {
                kind if kind.is_dir() => FileKind::Folder,
                kind if kind.is_file() => FileKind::File,
                kind if kind.is_symlink() => FileKind::Link,
                _ => FileKind::Special,
            }),
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    /// The path as this system opens it. One on another machine stays as it is.
    pub fn native<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        if self.host().is_some() { path.into() } else { paths::native(path, self.environment()) }
    }

    /// Where `path` lands from the folder `cwd`, with links followed.
    pub fn resolve(&self, cwd: &Path, path: impl AsRef<Path>) -> PathBuf {
        let path = self.native(path.as_ref());
        if paths::is_device(&path) {
            return path.into();
        }
        // These links lead to this process's own descriptors, not to those of the judged line.
        let own =
            |path: &Path| disk::is_within(path, "/proc") || (disk::is_within(path, "/dev") && places::is_special(path));
        // Each folder on the way is looked up by its whole path.
        let length = cwd.as_os_str().len() + path.as_os_str().len();
        let folders = || cwd.components().count() + path.components().count();
        if length > 256 && !self.affords(length.saturating_mul(8 * folders())) {
            return Value::unknown().into();
        }
        let found = disk::resolve(cwd, &path, &|path| match self.node(path) {
            Node::Link(target) => Some(target),
            Node::OnDisk(source) if !own(&source) => self.link_on_disk(source),
            _ => None,
        });
        self.respelled(cwd, found)
    }

    fn link_on_disk(&self, path: PathBuf) -> Option<PathBuf> {
        if self.is_known_missing(&path) {
            return None;
        }
        let link = disk::if_present(disk::read_link(&path));
        if link.is_none() {
            self.machine.missing.replace(Some(path));
        }
        link?.ok()
    }

    pub(super) fn is_known_missing(&self, path: &Path) -> bool {
        self.machine.missing.borrow().as_ref().is_some_and(|missing| disk::is_within(path, missing))
    }

    /// As [`World::resolve`], but a link at the end is the thing meant, as it is for `rm` and `mv`.
    pub fn locate(&self, cwd: &Path, path: impl AsRef<Path>) -> PathBuf {
        let spelled = &*self.native(path.as_ref());
        let path = spelled.as_os_str().as_encoded_bytes();
        match spelled.parent().zip(spelled.file_name()) {
            Some((folder, name)) if !path.ends_with(b"/") && !path.ends_with(b"/.") => {
                let folder = self.resolve(cwd, folder);
                self.respelled(&folder, folder.join(name))
            }
            _ => self.resolve(cwd, spelled),
        }
    }

    /// The text of a file, as unknown text that names it if it is on disk.
    pub fn text(&self, path: &Path) -> Value {
        match self.node(path) {
            Node::File(text) if self.affords(16 * text.len()) => Value::clone(&text),
            Node::OnDisk(path) => self.hide(Hidden::File { path, whole: true }),
            _ => Value::unknown(),
        }
    }

    /// The text of a file, unless it is missing, too large or not text.
    pub fn read(&self, path: &Path) -> Value {
        self.with_files_read(&self.text(path))
    }

    pub fn children(&self, folder: &Path) -> BTreeSet<OsString> {
        if !self.affords(512) {
            return BTreeSet::new();
        }
        let on_disk = self.source(folder).and_then(|source| fs::read_dir(source).ok());
        let mut names: BTreeSet<_> = on_disk.into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
        self.affords(256 * (names.len() + self.changed_below(folder).count()));
        for (path, node) in self.changed_below(folder).filter(|(path, _)| path.parent() == Some(folder)) {
            let name = path.file_name().unwrap_or_default();
            let _ = if matches!(node, Node::Gone) { names.remove(name) } else { names.insert(name.into()) };
        }
        if self.has_run_git() {
            self.follow_git(folder, &mut names);
        }
        names
    }

    /// How many paths the line has changed.
    pub fn changes(&self) -> usize {
        self.files.size()
    }

    /// Adds the names that git has put in `folder` earlier on the line, and takes out the files that it has removed.
    fn follow_git(&self, folder: &Path, names: &mut BTreeSet<OsString>) -> Option<()> {
        let checkout = self.checkout_at(folder).filter(|checkout| checkout.work.is_derived())?;
        let (inside, disk) = (checkout.repo.relative(folder)?, Snapshot::disk(&checkout.repo));
        self.take_care();
        for path in checkout.suspects(&[&checkout.work], &Pathspec::of([inside.clone()]), Among::All) {
            let Some(rest) = repo::below(path.as_ref(), inside.as_ref()) else { continue };
            let name = rest.split_str("/").next()?.to_os_str_lossy().into_owned();
            if checkout.work.has(path.as_ref()) {
                names.insert(name);
            } else if !rest.contains(&b'/') && disk.has(path.as_ref()) {
                names.remove(&name);
            }
        }
        Some(())
    }

    pub(super) fn changed_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Node)> {
        self.files.range(folder.to_owned()..).take_while(move |(path, _)| disk::is_within(path, folder))
    }

    fn put(&mut self, path: &Path, node: Node) {
        for stale in self.changed_below(path).map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.files.remove_mut(&stale);
        }
        self.files.insert_mut(path.into(), node);
    }

    /// Keeps the work tree that holds `path` in step.
    fn put_in_checkout(&mut self, path: &Path, change: Change) {
        let Some(mut checkout) = path.parent().and_then(|folder| self.checkout_at(folder)) else { return };
        let exclude = (path == checkout.repo.common_dir.join("info/exclude")).then(|| ".git/info/exclude".into());
        if let Some(relative) = checkout.repo.relative(path).or(exclude) {
            checkout.work = checkout.work.with(relative, change);
            self.store(&checkout);
        }
    }

    /// Nothing that is on disk shows through this folder.
    pub(super) fn empty_folder(&mut self, folder: &Path) {
        self.put(folder, Node::Folder);
    }

    /// What the line has written to files that are still there.
    pub(super) fn written_texts(&self) -> impl Iterator<Item = &Value> {
        self.files.values().filter_map(|node| if let Node::File(text) = node { Some(&**text) } else { None })
    }

    pub fn make_folder(&mut self, folder: &Path) {
        let missing: Vec<_> = folder.ancestors().take_while(|folder| !self.exists(folder)).collect();
        if let Some(topmost) = missing.last() {
            self.put(topmost, Node::Folder);
        }
        for folder in missing {
            self.files.insert_mut(folder.into(), Node::Folder);
        }
    }

    pub fn write(&mut self, path: &Path, text: &Value) {
        self.put(path, Node::File(text.clone().into()));
        let is_ignore_file = path.ends_with(".gitignore") || path.ends_with("info/exclude");
        let text = if is_ignore_file { self.with_files_read(text) } else { text.into() };
        self.put_in_checkout(path, Change::Content(Content::Written(text.into())));
    }

    /// Changes a file in a way that keeps the work in it, so its place in the work tree stays as it was.
    pub fn edit(&mut self, path: &Path, text: &Value) {
        if self.exists(path) && !path.ends_with(".gitignore") && !path.ends_with("info/exclude") {
            self.disturbed = true;
            self.put(path, Node::File(text.clone().into()));
        } else {
            self.write(path, text);
        }
    }

    pub fn link(&mut self, path: &Path, target: &Path) {
        self.write(path, Value::EMPTY);
        self.put(path, Node::Link(target.into()));
    }

    pub fn remove(&mut self, path: &Path) {
        self.put_in_checkout(path, Change::Gone);
        self.put(path, Node::Gone);
        self.planned.remove_mut(path);
    }

    pub fn copy(&mut self, from: &Path, to: &Path) {
        let inside = self
            .changed_below(from)
            .filter_map(|(path, node)| Some((to.join(path.strip_prefix(from).ok()?), node.clone())));
        let inside: Vec<_> = inside.take_while(|(path, _)| self.affords(2048 + path.as_os_str().len())).collect();
        if !self.is_folder(to) {
            self.put(to, self.node(from));
        }
        for (path, node) in inside {
            self.files.insert_mut(path, node);
        }
        let checkout = from.parent().and_then(|folder| self.checkout_at(folder));
        match checkout.and_then(|checkout| Some((checkout.repo.relative(from)?, checkout.repo.relative(to)?, checkout)))
        {
            Some((from, to, mut checkout)) => {
                checkout.copy_file(from, to);
                self.store(&checkout);
            }
            None if self.is_folder(to) => self.disturbed = true,
            None => self.put_in_checkout(to, Change::Content(Content::Written(Value::unknown().into()))),
        }
    }

    /// What the line has put in files outside `work_dir`: copies of what is on disk, and patches.
    pub(super) fn copies_outside(&self, work_dir: &Path) -> Vec<Hidden> {
        let held = |(path, node): (&PathBuf, &Node)| match node {
            Node::OnDisk(source) if !path.starts_with(work_dir) => {
                vec![Hidden::File { path: source.clone(), whole: true }]
            }
            Node::File(text) if !places::is_special(path) => self
                .all_behind(text)
                .filter(|held| matches!(held, Hidden::Patch { .. }) || !path.starts_with(work_dir))
                .collect(),
            _ => Vec::new(),
        };
        self.files.iter().flat_map(held).collect()
    }
}
