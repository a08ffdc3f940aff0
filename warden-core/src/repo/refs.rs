//! Refs and reflogs. gix cannot read a reftable, so there git is asked.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use super::{ObjectId, Repo};
use crate::limits;

#[derive(Clone, PartialEq)]
pub enum Target {
    Object(ObjectId),
    Symbolic(String),
}

pub struct LogEntry {
    pub id: ObjectId,
    pub message: String,
}

pub(super) enum Store {
    Files(gix_ref::file::Store),
    Table(OnceCell<BTreeMap<String, Target>>),
}

impl From<gix_ref::Target> for Target {
    fn from(target: gix_ref::Target) -> Target {
        match target {
            gix_ref::Target::Object(id) => Target::Object(id),
            gix_ref::Target::Symbolic(name) => Target::Symbolic(name.as_bstr().to_string()),
        }
    }
}

impl Repo {
    fn ref_store(&self) -> &Store {
        self.refs.get_or_init(|| match self.format() {
            format if format.reftable => Store::Table(OnceCell::new()),
            format if self.is_linked() => Store::Files(gix_ref::file::Store::for_linked_worktree(
                self.git_dir.clone(),
                self.common_dir.clone(),
                format.hash,
            )),
            format => Store::Files(gix_ref::file::Store::at(self.git_dir.clone(), format.hash)),
        })
    }

    /// The ref with this full name.
    pub fn reference(&self, name: &str) -> Option<Target> {
        match self.ref_store() {
            Store::Files(store) => {
                let partial: &gix_ref::PartialNameRef = name.try_into().ok()?;
                let found = self.checked("a ref", store.try_find(partial))??;
                (found.name.as_bstr() == name).then(|| found.target.into())
            }
            Store::Table(table) => match table.get_or_init(|| self.read_table()).get(name) {
                None if name == "HEAD"
                    && let Some(branch) = self.ask_git(&["symbolic-ref", "-q", "HEAD"]) =>
                {
                    Some(Target::Symbolic(branch.trim().into()))
                }
                None if !name.starts_with("refs/") => {
                    let id = self.ask_git(&["rev-parse", "-q", "--verify", "--end-of-options", name])?;
                    ObjectId::from_hex(id.trim().as_bytes()).ok().map(Target::Object)
                }
                found => found.cloned(),
            },
        }
    }

    /// The object at the end of a chain of refs.
    pub fn resolve(&self, name: &str) -> Option<ObjectId> {
        let mut target = self.reference(name)?;
        for _ in 0..limits::LINKS {
            match target {
                Target::Object(id) => return Some(id),
                Target::Symbolic(name) => target = self.reference(&name)?,
            }
        }
        None
    }

    /// The branch that `remote` calls its HEAD, as last fetched.
    pub fn default_branch(&self, remote: &str) -> Option<String> {
        let Target::Symbolic(name) = self.reference(&format!("refs/remotes/{remote}/HEAD"))? else { return None };
        name.strip_prefix(&format!("refs/remotes/{remote}/")).map(Into::into)
    }

    /// The direct refs whose names start with `prefix`, which ends in `/`.
    pub fn references(&self, prefix: &str) -> Vec<(String, ObjectId)> {
        let direct = |(name, target)| match target {
            Target::Object(id) => Some((name, id)),
            Target::Symbolic(_) => None,
        };
        match self.ref_store() {
            Store::Files(store) => {
                let Some(platform) = self.checked("the refs", store.iter()) else { return Vec::new() };
                let found = prefix.try_into().ok().and_then(|prefix| platform.prefixed(prefix).ok());
                // git too passes over a broken ref when it lists them.
                let found = found.into_iter().flatten().flatten();
                found.filter_map(|found| direct((found.name.as_bstr().to_string(), found.target.into()))).collect()
            }
            Store::Table(table) => {
                let all = table.get_or_init(|| self.read_table()).iter();
                all.filter(|entry| entry.0.starts_with(prefix))
                    .filter_map(|e| direct((e.0.clone(), e.1.clone())))
                    .collect()
            }
        }
    }

    /// The values that a ref has had, newest first.
    pub fn reflog(&self, name: &str) -> Vec<LogEntry> {
        let entry = |id: &[u8], message: String| Some(LogEntry { id: ObjectId::from_hex(id).ok()?, message });
        match self.ref_store() {
            Store::Files(store) => {
                let mut buffer = Vec::new();
                let lines = store.reflog_iter(name, &mut buffer).ok().flatten().into_iter().flatten().flatten();
                let mut entries: Vec<_> =
                    lines.filter_map(|line| entry(line.new_oid, line.message.to_string())).collect();
                entries.reverse();
                entries
            }
            Store::Table(_) => {
                let log = self.ask_git(&[
                    "log",
                    "-g",
                    "--no-show-signature",
                    "--format=%H %gs",
                    "--end-of-options",
                    name,
                    "--",
                ]);
                let lines = log.iter().flat_map(|log| log.lines()).filter_map(|line| line.split_once(' '));
                lines.filter_map(|(id, message)| entry(id.as_bytes(), message.into())).collect()
            }
        }
    }

    fn read_table(&self) -> BTreeMap<String, Target> {
        let listing = self.ask_git(&["for-each-ref", "--format=%(refname) %(objectname) %(HEAD)%(symref)"]);
        let listing = self.checked("the reftable", listing.ok_or("`git for-each-ref` failed")).unwrap_or_default();
        let mut table = BTreeMap::new();
        for line in listing.lines() {
            let mut fields = line.split_whitespace();
            let (Some(name), Some(Ok(id))) = (fields.next(), fields.next().map(|id| ObjectId::from_hex(id.as_bytes())))
            else {
                continue;
            };
            let mark = fields.next();
            if mark == Some("*") {
                table.insert("HEAD".into(), Target::Symbolic(name.into()));
            }
            let symbolic = mark.filter(|mark| mark.starts_with("refs/"));
            table.insert(name.into(), symbolic.map_or(Target::Object(id), |to| Target::Symbolic(to.into())));
        }
        table
    }

    fn ask_git(&self, arguments: &[&str]) -> Option<String> {
        // A checkout that the line has yet to make shares its refs with one that exists.
        let git_dir = if self.git_dir.exists() { &self.git_dir } else { &self.common_dir };
        let mut git = Command::new("git");
        git.env_clear().envs(self.environment.get("PATH").map(|path| ("PATH", path)));
        git.envs([("GIT_NO_REPLACE_OBJECTS", "1"), ("GIT_NO_LAZY_FETCH", "1")]).env("GIT_DIR", git_dir);
        let output = git.args(arguments).stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
