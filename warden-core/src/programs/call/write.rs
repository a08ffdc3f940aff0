//! Writing and copying files: what a redirect, an edit tool and a program have in common.

use std::path::{Path, PathBuf};

use super::{Arg, Call};
use crate::effect::{Exposure, FileEffect};
use crate::repo::Pathspec;
use crate::value::{Value, is_known_path};
use crate::world::{Among, Checkout, FileKind, Hidden};
use crate::{disk, kinds, patch, places};

/// Files named one by one where one command writes many. For the rest, the write to the folder stands.
const FILES_NAMED: usize = 2_000;

impl Call<'_> {
    /// Whether `path` is a file, and not a device or a place that is not known.
    pub(super) fn announce_write(&mut self, path: &Path, text: &Value) -> bool {
        if !self.world.affords(16 * text.len()) {
            return false;
        }
        if ["/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2"]
            .iter()
            .any(|screen| path == Path::new(screen))
        {
            self.expose(text, Exposure::Shown);
        } else if path.starts_with("/dev/tcp") {
            self.expose(text, Exposure::Sent);
        } else if path != Path::new("/dev/null") {
            self.world.rely_on_branch();
            self.effect(FileEffect::Write { path: path.into(), text: text.into() });
            return !places::is_special(path) || path.starts_with("/dev/fd");
        }
        false
    }

    /// Puts `text` in the place of all that the file holds.
    pub fn replace(&mut self, path: &Path, text: &Value) {
        let is_env = kinds::is_env_file(disk::name(path));
        let keeps_old = || {
            self.world
                .source(path)
                .and_then(|path| disk::read_text(&path))
                .is_some_and(|old| text.contains(old.trim_end()))
        };
        if self.world.files_behind(text).iter().any(|source| source == path) || (is_env && keeps_old()) {
            return self.edit(path, text);
        }
        if self.announce_write(path, text) {
            let old = self.about_to_overwrite(path);
            self.world.write(path, text);
            self.overwritten(
                old,
                path,
                !text.trim().replacen(&Value::committed(), Value::EMPTY, usize::MAX).is_empty(),
            );
        }
    }

    /// The checkout in which something at `path` is about to be overwritten.
    fn about_to_overwrite(&self, path: &Path) -> Option<Checkout> {
        self.world.exists(path).then(|| self.world.checkout_at(path)).flatten()
    }

    /// Overwriting a file with new content is deliberate, unless it is a `.env` file that git does not hold.
    fn overwritten(&mut self, before: Option<Checkout>, path: &Path, with_new_content: bool) {
        let Some((relative, before)) = before.and_then(|before| Some((before.repo.relative(path)?, before))) else {
            return;
        };
        let tracked = || before.index.has(relative.as_ref()) || before.repo.indexed(relative.as_ref()).is_some();
        let deliberate =
            if kinds::is_env_file(disk::name(path)) && !tracked() { false } else { with_new_content || !tracked() };
        self.discard(before, Pathspec::of([relative]), Among::All, deliberate);
    }

    /// Changes a file in a way that keeps the work in it. `text` is all that it holds afterwards.
    pub fn edit(&mut self, path: &Path, text: &Value) {
        if self.announce_write(path, text) {
            self.world.edit(path, text);
        }
    }

    pub fn append(&mut self, path: &Path, text: &Value) {
        let old = if self.world.kind(path) == Some(FileKind::File) { self.world.text(path) } else { Value::default() };
        self.edit(path, &(old + text));
    }

    pub fn make_folder(&mut self, folder: PathBuf) {
        self.world.make_folder(&folder);
        self.effect(FileEffect::MakeFolder(folder));
    }

    /// Makes `path` a symbolic link. `target` is as the link spells it, and `source` where that leads.
    pub fn link(&mut self, path: &Path, target: &Path, source: &Path) {
        self.effect(FileEffect::Write { path: path.into(), text: self.world.text(source) });
        let old = self.about_to_overwrite(path);
        self.world.link(path, target);
        self.overwritten(old, path, true);
    }

    pub fn copy(&mut self, from: &Path, to: &Path) {
        self.note_copy(from, to);
        let text = if from == Path::new("/dev/null") { Value::default() } else { self.world.text(from) };
        match self.world.source(from) {
            // Copying what is missing fails, unless an unknown program has made it.
            _ if !self.world.exists(from) && is_known_path(from) && !self.world.disturbed => {
                self.effect(FileEffect::Write { path: to.into(), text });
            }
            _ if self.world.is_folder(from) => {
                self.effect(FileEffect::Write { path: to.into(), text });
                self.announce_merge(from, to);
                self.world.copy(from, to);
            }
            Some(_) if !places::is_special(from) && !places::is_special(to) && self.world.exists(from) => {
                self.effect(FileEffect::Write { path: to.into(), text });
                let old = self.about_to_overwrite(to);
                self.world.copy(from, to);
                self.overwritten(old, to, true);
            }
            // The line has edited it, and the work in it goes along.
            None if self.world.exists(from) && !self.world.exists(to) => {
                self.effect(FileEffect::Write { path: to.into(), text });
                self.world.copy(from, to);
            }
            _ => self.replace(to, &text),
        }
    }

    /// A folder that is copied over another writes each of its files there.
    fn announce_merge(&mut self, from: &Path, to: &Path) {
        let mut pending = Vec::from_iter(self.world.is_folder(to).then(|| (from.to_owned(), to.to_owned())));
        let mut announced = 0;
        while let Some((from, to)) = pending.pop().filter(|_| announced < FILES_NAMED) {
            for name in self.world.children(&from) {
                let (source, target) = (from.join(&name), to.join(&name));
                announced += 1;
                if self.world.is_folder(&source) && self.world.is_folder(&target) && !source.is_symlink() {
                    pending.push((source, target));
                } else if kinds::is_env_file(disk::name(&target)) && self.world.exists(&target) {
                    // This one may be lost for good, so it is followed in full.
                    self.copy(&source, &target);
                } else if announced < FILES_NAMED {
                    self.effect(FileEffect::Write { path: target, text: self.world.text(&source) });
                }
            }
        }
    }

    /// Reports one of the many files that a command writes. Only a `.env` is followed in full, since it may be lost for good.
    pub fn write_over(&mut self, path: &Path, text: Value) {
        if kinds::is_env_file(disk::name(path)) && self.world.exists(path) {
            self.replace(path, &text);
        } else {
            self.effect(FileEffect::Write { path: path.into(), text });
        }
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.copy(from, to);
        self.effect(FileEffect::Move { from: from.into(), to: to.into() });
        self.world.remove(from);
    }

    /// Changes files in some way that is not known.
    pub fn edit_each(&mut self, words: &[Arg]) {
        self.edit_each_adding(words, Value::EMPTY);
    }

    /// As [`Call::edit_each`], where `added` is known to be among the new text.
    pub fn edit_each_adding(&mut self, words: &[Arg], added: &Value) {
        let mut names = self.spread_all(words);
        let rest = names.split_off(names.len().min(FILES_NAMED));
        names.extend(self.edit_in_bulk(rest));
        for name in names {
            let path = self.resolve(&name);
            self.edit(&path, &(self.world.derived_from(&self.world.text(&path)) + added));
        }
        self.print("");
    }

    /// Reports a write to the call's folder in the place of one to each ordinary file below it. Gives the other names:
    /// those at the top, outside, in a hidden folder or under a custom rule.
    fn edit_in_bulk(&mut self, mut names: Vec<Value>) -> Vec<Value> {
        if names.is_empty() {
            return names;
        }
        let has_rule = self.world.conventions().write_rules(self.world.repo_at(self.cwd).as_deref(), self.cwd);
        let is_ordinary = |name: &str| {
            let name = name.trim_start_matches("./");
            name.contains('/') && !name.starts_with(['/', '.']) && !name.contains("/.") && !has_rule(name)
        };
        names.retain(|name| !name.known().is_some_and(is_ordinary));
        self.effect(FileEffect::Write { path: self.cwd.into(), text: Value::unknown() });
        self.lose_sight();
        names
    }

    /// As [`Call::apply_patch`], for a text that may be git's own diff or archive from earlier on the line.
    pub fn apply_diff(&mut self, text: &Value, folder: &Path, reverse: bool) {
        let sides = self
            .world
            .all_behind(text)
            .find_map(|hidden| if let Hidden::Patch { old, new } = hidden { Some((old, new)) } else { None });
        let before = self.world.checkout_at(folder).filter(|checkout| checkout.repo.root() == folder);
        let Some(((old, new), before)) = sides.zip(before) else {
            self.apply_patch(text, folder);
            self.lose_sight();
            return;
        };
        let (source, target) = (old.clone(), new.clone());
        let work =
            before.work.taking(if reverse { &old } else { &new }, move |path| source.get(path) != target.get(path));
        if !reverse {
            self.effect(FileEffect::Write { path: folder.into(), text: Value::unknown() });
        }
        self.world.store(&Checkout { work, ..before.clone() });
        self.discard(before, Pathspec::everything(), Among::Tracked, false);
    }

    /// Applies a unified diff or an `apply_patch` envelope, with its paths taken from `folder`.
    pub fn apply_patch(&mut self, text: &Value, folder: &Path) {
        let mut previous = PathBuf::new();
        let text = self.world.with_files_read(text);
        if !text.is_known() {
            self.lose_sight();
        }
        #[allow(clippy::disallowed_methods)]
        for (name, change) in patch::files(text.encoded()) {
            let path = self.world.resolve(folder, name);
            match change {
                patch::Change::Add(text) => self.replace(&path, &Value::decoded(text)),
                patch::Change::Update(added) => {
                    self.edit(&path, &(self.world.derived_from(&self.world.text(&path)) + &Value::decoded(added)));
                }
                patch::Change::Delete => self.remove_deliberately(&path),
                patch::Change::MovedTo if path == previous => {}
                patch::Change::MovedTo => {
                    self.replace(&path, &self.world.text(&previous));
                    self.effect(FileEffect::Move { from: previous.clone(), to: path.clone() });
                    self.world.remove(&previous);
                }
            }
            previous = path;
        }
    }
}
