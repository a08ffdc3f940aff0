//! What a call can change, read from its steps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::BString;

use super::part::Part;
use super::surroundings::Surroundings;
use crate::effect::{Effect, FileEffect, GitEffect, ProcessEffect, Provenance, Run, Seen, Step};
use crate::inode::{Form, Inode};
use crate::journal::store::checkpoint::{Intent, is_among};
use crate::repo::{ObjectId, Repo};
use crate::value::is_known_path;
use crate::world::{Discard, World};
use crate::{disk, kinds};

/// Up to this size, a file that is written is copied without asking git whether it holds it, which would take longer.
const COPIED_UNASKED_BYTES: u64 = 1 << 20;
/// Words of one command that are looked at as paths.
const OPERANDS_FOLLOWED: usize = 16;

pub struct Reach<'s> {
    surroundings: Surroundings<'s>,
    pub intent: Intent,
    /// By the top of each work tree, or by folder.
    pub parts: BTreeMap<PathBuf, Part<'s>>,
    /// Those of git's commands.
    discards: Vec<&'s Discard>,
}

impl<'s> Reach<'s> {
    /// `commands` has the steps of each command. `is_opaque` says that the call may do more than any of its steps show.
    pub fn of(
        commands: impl Iterator<Item = &'s [Step]>,
        is_opaque: bool,
        world: &'s World,
        place: &'s Path,
    ) -> Reach<'s> {
        let (intent, parts, discards) = Default::default();
        let mut reach = Reach { surroundings: Surroundings { world, place }, intent, parts, discards };
        if is_opaque {
            reach.lose_sight(place);
        }
        for steps in commands {
            let command = Together::of(steps);
            for step in steps {
                reach.add(step, command);
            }
        }
        // To undo what a move has overwritten, what it has moved must go back too.
        if reach.parts.values().any(|part| !part.written.is_empty() || !part.targets.is_empty()) {
            for moved in reach.intent.moved.clone() {
                if let Some((part, inside)) = reach.locate(&moved.as_path()) {
                    part.exposed.insert(inside);
                }
            }
        }
        let Intent { named, removed, moved, doomed, .. } = &mut reach.intent;
        for paths in [named, removed, moved, doomed] {
            paths.sort();
            paths.dedup();
        }
        reach
    }

    /// Whether the call is sure to remove `path`, or to put a committed version in its place.
    pub fn removes(&self, path: &Path) -> bool {
        is_among(&self.intent.removed, path)
            || self
                .discards
                .iter()
                .any(|discard| discard.before.repo.relative(path).is_some_and(|at| discard.sweeps(at.as_ref())))
    }

    pub fn takes_scan(&self) -> bool {
        self.parts.values().any(|part| !part.exposed.is_empty() || !part.targets.is_empty())
    }

    /// Whether it is where the call runs.
    pub fn is_own(&self, part: &Part) -> bool {
        part.repo.root() == self.surroundings.place
    }

    fn add(&mut self, step: &'s Step, command: Together) {
        match &step.effect {
            Effect::File(FileEffect::Read { .. } | FileEffect::ReadBelow(_) | FileEffect::MakeFolder(_))
            | Effect::Remote(_) => {}
            Effect::File(effect) => self.add_file(step, effect),
            Effect::Git(effect) => self.add_git(step, effect, command),
            Effect::Process(ProcessEffect::Run(run)) if run.seen != Seen::Opaque => {}
            Effect::Process(ProcessEffect::Run(run)) => {
                self.lose_sight(&step.origin.cwd);
                self.add_operands(step, run);
            }
            Effect::Process(ProcessEffect::Evaluate(_) | ProcessEffect::AwaitTyping) | Effect::Fault(_) => {
                self.lose_sight(&step.origin.cwd)
            }
            Effect::Process(_) => {}
        }
    }

    fn part(&mut self, repo: &Rc<Repo>) -> &mut Part<'s> {
        self.parts.entry(repo.root().into()).or_insert_with(|| Part::new(repo))
    }

    /// The part in which `path` lies, and the path within it.
    fn locate(&mut self, path: &Path) -> Option<(&mut Part<'s>, BString)> {
        let repo = self.surroundings.holder_of(path)?;
        let inside = path.strip_prefix(repo.root()).ok()?;
        let inside = bstr::join("/", inside.iter().map(|part| part.as_encoded_bytes())).into();
        Some((self.part(&repo), inside))
    }

    /// Something runs in `folder`, or writes into it, and what it changes is not known.
    fn lose_sight(&mut self, folder: &Path) {
        self.intent.is_opaque = true;
        let known = Some(folder).filter(|folder| is_known_path(folder) && folder.is_dir());
        for folder in known.into_iter().chain([self.surroundings.place]) {
            if let Some(repo) = self.surroundings.whole_around(folder) {
                self.part(&repo).expose_whole();
            }
        }
    }

    /// A program that is given a path outside its project may well change what is there.
    fn add_operands(&mut self, step: &Step, run: &Run) {
        let words = run.arguments.iter().filter_map(|word| word.known()?.rsplit('=').next());
        let words = words.filter(|word| word.starts_with('/') || word.starts_with(".."));
        for word in words.take(OPERANDS_FOLLOWED) {
            let path = step.world.resolve(&step.origin.cwd, word);
            if !self.surroundings.is_personal(&path) {
                continue;
            }
            if let Some(repo) =
                self.surroundings.world.repo_at(&path).filter(|repo| repo.work_dir.is_some() && path.is_dir())
            {
                self.part(&repo).expose_whole();
            } else if let Some((part, inside)) = self.locate(&path) {
                part.exposed.insert(inside);
            }
        }
    }

    fn add_file(&mut self, step: &Step, effect: &FileEffect) {
        let is_known = |path: &&Path| !step.guessed && is_known_path(path);
        let Some(path) = effect.changed_path().filter(is_known) else { return self.lose_sight(&step.origin.cwd) };
        // The line may have moved it from elsewhere. What the line itself has made needs no copy.
        let Some(source) = step.world.source(path) else { return };
        for source in disk::spellings(source) {
            if let Some(inode) = Inode::at(&source).filter(|inode| inode.form != Form::Special) {
                self.add_existing(step, effect, source, &inode);
            }
        }
    }

    fn add_existing(&mut self, step: &Step, effect: &FileEffect, source: PathBuf, inode: &Inode) {
        match effect {
            FileEffect::Move { to, .. } => {
                self.intent.moved.push(source.as_path().into());
                self.intent.moved_to.push(to.as_path().into());
            }
            FileEffect::Write { .. } if inode.is_folder() => self.lose_sight(&source),
            FileEffect::Write { text, .. } => {
                self.name(step, &source);
                let is_edit = step.world.files_behind(text).contains(&source);
                self.add_write(&source, inode, is_edit);
            }
            // Each thing in the folder has a step of its own.
            FileEffect::Remove { contents: true, .. } => {}
            FileEffect::Remove { .. } => {
                self.name(step, &source);
                self.intent.removed.push(source.as_path().into());
                if let Some((part, inside)) = self.locate(&source) {
                    part.add_target(inside);
                }
            }
            _ => {
                if let Some((part, inside)) = self.locate(&source) {
                    part.exposed.insert(inside);
                }
            }
        }
    }

    /// Notes a path that the step is aimed at. What only a script says, the line has not named.
    fn name(&mut self, step: &Step, path: &Path) {
        if !step.guessed && matches!(step.origin.trail.provenance(), Provenance::Line | Provenance::Verb) {
            self.intent.named.push(path.into());
        } else if !self.intent.is_opaque {
            self.lose_sight(self.surroundings.place);
        }
    }

    fn add_write(&mut self, file: &Path, inode: &Inode, is_edit: bool) {
        let Some((part, inside)) = self.locate(file) else { return };
        let is_in_work_tree = part.repo.git_dir.exists();
        if inode.stamp.size <= COPIED_UNASKED_BYTES && !kinds::is_database_path(file) {
            part.written.insert(inside);
        } else {
            part.add_target(inside);
        }
        // In a work tree, the loss is an effect of its own.
        if !is_edit && !is_in_work_tree {
            self.intent.doomed.push(file.into());
        }
    }

    fn add_git(&mut self, step: &Step, effect: &'s GitEffect, command: Together) {
        let on_disk =
            |repo: &Repo| self.surroundings.world.repo_rooted_at(repo.root()).filter(|repo| repo.work_dir.is_some());
        match effect {
            GitEffect::Discard { discard, .. } => {
                let Some(repo) = on_disk(&discard.before.repo) else { return };
                for file in discard.lost() {
                    let path = repo.absolute(file.path.as_ref());
                    self.intent.doomed.push(path.as_path().into());
                    self.name(step, &path);
                }
                if step.guessed {
                    self.lose_sight(repo.root());
                }
                // A file command has named its paths already.
                if !command.names_files {
                    if !step.guessed {
                        self.discards.push(discard);
                    }
                    let part = self.part(&repo);
                    part.exposed.extend(discard.scope.roots().into_iter().map(BString::from));
                    // A file may be lost outside the scope, where it stands in the place of a folder.
                    let outside = discard.lost().iter().filter(|file| !discard.scope.matches(file.path.as_ref()));
                    part.exposed.extend(outside.map(|file| file.path.clone()));
                    part.moves_refs = true;
                }
            }
            GitEffect::ChangeCheckout(repo) => {
                if let Some(repo) = on_disk(repo).filter(|_| !command.has_scope) {
                    self.part(&repo).expose_whole();
                }
            }
            GitEffect::Drop(dropped) => {
                let repo = &dropped.checkout().repo;
                self.intent.dropped.extend(dropped.lost().tips.iter().map(ObjectId::to_string));
                let part = self.part(repo);
                part.moves_refs = true;
                part.drops.push(dropped);
                // The line commits or stashes these first.
                part.exposed.extend(dropped.lost().uncommitted.iter().map(|(path, _)| path.clone()));
            }
            _ => {}
        }
    }
}

/// What a command's steps say together.
#[derive(Clone, Copy)]
struct Together {
    /// Whether it is a file command, whose paths are effects of their own.
    names_files: bool,
    /// Whether it says which paths of a checkout it can reach.
    has_scope: bool,
}

impl Together {
    fn of(steps: &[Step]) -> Together {
        let is_of_git = steps.iter().any(|step| matches!(step.git(), Some(GitEffect::ChangeCheckout(_))));
        Together {
            names_files: !is_of_git && steps.iter().any(|step| step.changed_path().is_some()),
            has_scope: steps.iter().any(|step| matches!(step.git(), Some(GitEffect::Discard { .. }))),
        }
    }
}
