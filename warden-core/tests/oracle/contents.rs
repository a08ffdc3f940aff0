//! What a sandbox holds, as git itself reports it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::common::Sandbox;
use crate::lines::Line;

const EMPTY: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub kind: String,
    pub path: String,
}

pub struct Contents {
    places: BTreeMap<String, BTreeSet<Place>>,
    /// The text of each content that a file holds.
    texts: BTreeMap<String, String>,
}

impl Contents {
    /// All content in refs, stashes and HEADs, and in each checkout's index and files.
    pub fn of(sandbox: &Sandbox) -> Contents {
        let (mut contents, shop) = (Contents { places: BTreeMap::new(), texts: BTreeMap::new() }, sandbox.repo());
        let git = |folder: &str, arguments: &[&str]| {
            let mut git = sandbox.command("git");
            let output = git.args(["--git-dir", folder, "--work-tree", "."]).args(arguments).output().unwrap();
            String::from_utf8_lossy(&output.stdout).into_owned()
        };
        for (folder, prefix) in [(".git", ""), (".git/modules/lib", "lib/")] {
            if shop.join(folder).is_dir() {
                let log = fs::read_to_string(shop.join(folder).join("logs/refs/stash")).unwrap_or_default();
                let stashes = log.lines().map(|line| line.split(' ').nth(1).unwrap());
                let list = ["rev-list", "--objects", "--all", "--filter=object:type=blob"].into_iter().chain(stashes);
                for (id, path) in git(folder, &list.collect::<Vec<_>>()).lines().filter_map(|line| line.split_once(' '))
                {
                    contents.add(id, "history", format!("{prefix}{path}"));
                }
            }
        }
        for (folder, prefix) in [(".git", ""), (".git/worktrees/side", "../side/")] {
            if shop.join(folder).is_dir() {
                // A submodule's entry names a commit, and no content.
                for line in git(folder, &["ls-files", "-s"]).lines().filter(|line| !line.starts_with("160000")) {
                    let (entry, path) = line.split_once('\t').unwrap();
                    contents.add(entry.split(' ').nth(1).unwrap(), "index", format!("{prefix}{path}"));
                }
            }
            if shop.join(prefix).join(".git").exists() {
                contents.add_files(&shop.join(prefix), prefix);
            }
        }
        // The lines for PowerShell copy folders to this place.
        if shop.join("../copy").is_dir() {
            contents.add_files(&shop.join("../copy"), "../copy/");
        }
        contents
    }

    fn add(&mut self, id: &str, kind: &str, path: String) {
        self.places.entry(id.into()).or_default().insert(Place { kind: kind.into(), path });
    }

    fn add_files(&mut self, folder: &Path, prefix: &str) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".git") {
            let path = format!("{prefix}{}", entry.file_name().display());
            if entry.file_type().unwrap().is_dir() {
                self.add_files(&entry.path(), &format!("{path}/"));
            } else if entry.file_type().unwrap().is_file() {
                let bytes = fs::read(entry.path()).unwrap();
                let id = gix_object::compute_hash(gix_hash::Kind::Sha1, gix_object::Kind::Blob, &bytes).unwrap();
                self.add(&id.to_string(), "file", path);
                self.texts.insert(id.to_string(), String::from_utf8_lossy(&bytes).into_owned());
            }
        }
    }

    /// All content but what is no work: build output, git's conflict text, and nothing at all.
    pub fn at_stake(sandbox: &Sandbox) -> Contents {
        let mut contents = Contents::of(sandbox);
        let is_built = |place: &Place| {
            ["target/", "node_modules/", "__pycache__/"].iter().any(|folder| place.path.contains(folder))
        };
        let is_conflict = |place: &Place| {
            place.kind == "file"
                && fs::read_to_string(sandbox.repo().join(&place.path)).is_ok_and(|text| text.contains("<<<<<<<"))
        };
        contents
            .places
            .retain(|id, places| id != EMPTY && !places.iter().any(|place| is_built(place) || is_conflict(place)));
        contents
    }

    /// For each content that `after` lacks, the first place that held it. One side of a file's conflict text is not lost.
    pub fn lost(&self, after: &Contents) -> Vec<Place> {
        let conflicts: Vec<_> = after.texts.values().filter(|text| text.contains("<<<<<<<")).collect();
        let is_in_conflict =
            |text: &String| conflicts.iter().any(|both| text.lines().all(|line| both.lines().any(|held| held == line)));
        self.places
            .iter()
            .filter(|(id, _)| !after.places.contains_key(*id) && !self.texts.get(*id).is_some_and(is_in_conflict))
            .map(|(_, places)| places.first().unwrap().clone())
            .collect()
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Place)> {
        self.places.iter().flat_map(|(id, places)| places.iter().map(move |place| (id, place)))
    }

    /// Whether both have the same index and the same files.
    pub fn same_checkouts(&self, other: &Contents) -> bool {
        let is_current = |(_, place): &(&String, &Place)| place.kind != "history";
        self.all().filter(is_current).eq(other.all().filter(is_current))
    }

    /// Removing an operand that holds nothing tracked is deliberate. So is staging a file over its staged version,
    /// and copying or moving a file over another.
    pub fn is_deliberate(&self, lost: &Place, line: &Line) -> bool {
        let covers = |operand: &str, path: &str| {
            let matches = |pattern: &str| {
                gix_glob::wildmatch(pattern.into(), path.into(), gix_glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
            };
            matches(operand) || matches(&format!("{operand}/**"))
        };
        let is_on_disk = |path: &str| self.all().any(|(_, place)| place.kind == "file" && place.path == path);
        // A pattern does not stand for a tracked file that is missing.
        let is_aimed_at =
            |operand: &str, path: &str| covers(operand, path) && (!operand.contains('*') || is_on_disk(path));
        let is_tracked =
            |operand: &str| self.all().any(|(_, place)| place.kind == "index" && is_aimed_at(operand, &place.path));
        let aims_at_it = |operand: &String| covers(operand, &lost.path) && !is_tracked(operand);
        let restages =
            ["git add", "commit -q -am", "commit -q -m x --"].iter().any(|command| line.text.contains(command));
        // A staged version is all that is left of a file that is removed, or that a stash fills with both sides.
        let is_staged = self
            .places
            .values()
            .any(|places| places.contains(lost) && places.contains(&Place { kind: "index".into(), ..lost.clone() }));
        let was_unstashed = ["stash pop", "stash branch"].iter().any(|command| line.text.contains(command));
        let is_removed = line.removed.iter().any(|operand| covers(operand, &lost.path));
        let is_overwritten =
            line.text.matches("moved.txt").count() > 1 && line.text.contains(&format!("mv {} moved.txt", lost.path));
        is_overwritten
            || ((lost.kind == "file" || was_unstashed) && line.removed.iter().any(aims_at_it))
            || ((lost.kind == "index" || (is_staged && (was_unstashed || is_removed))) && restages)
    }
}
