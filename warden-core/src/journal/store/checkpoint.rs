//! A checkpoint: what there was just before a call. It is kept until it is known what the call changed.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::contents::Stored;
use super::item::{Item, RawPath};
use crate::Environment;
use crate::inode::{Nanos, Stamp};
use crate::repo::{ObjectId, Pathspec, Repo, UsualModes};

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub version: u32,
    pub id: String,
    pub time: Nanos,
    /// The top of the call's work tree, or else its folder.
    pub checkout: RawPath,
    /// The call, with secrets masked.
    pub line: String,
    /// Whether the person was asked, so that the call may never have run.
    pub was_asked: bool,
    /// Whether the call may leave a job running, so that what is lost after its end is its doing too.
    pub lingers: bool,
    pub intent: Intent,
    pub areas: Vec<Area>,
}

/// What the call says that it does. Paths are absolute, and each list is sorted.
#[derive(Default, Serialize, Deserialize)]
pub struct Intent {
    /// Whether it may do more than this.
    pub is_opaque: bool,
    /// What it writes or removes.
    pub named: Vec<RawPath>,
    pub removed: Vec<RawPath>,
    pub moved: Vec<RawPath>,
    #[serde(default)]
    pub moved_to: Vec<RawPath>,
    /// What it replaces or removes, of which there is no other copy.
    pub doomed: Vec<RawPath>,
    /// The commits that it lets go of.
    pub dropped: Vec<String>,
}

/// One work tree or folder, or some paths in it.
#[derive(Default, Serialize, Deserialize)]
pub struct Area {
    pub root: RawPath,
    pub items: Vec<Item>,
    /// Packs of the commits that the refs among the items reach, and no remote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packs: Vec<Stored>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scan: Option<Scan>,
    /// Set if `root` is the git folder of another area. Its files matter only once these commits cannot be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stores: Option<Vec<String>>,
    /// Some of what there was no room for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncovered: Vec<RawPath>,
}

/// What a scan of an area found besides its items.
#[derive(Serialize, Deserialize)]
pub struct Scan {
    pub scope: Vec<RawPath>,
    /// The folder that holds the objects, which may outlast the work tree.
    pub common_dir: RawPath,
    /// HEAD's commit.
    pub commit: Option<String>,
    /// Whether each file in scope that is no item was as that commit has it.
    pub is_by_reference: bool,
    pub modes: UsualModes,
    pub index: Option<Stamp>,
    /// The rest spares the next scan some work. These two are a [`crate::repo::Listing`].
    pub untracked: Vec<RawPath>,
    pub listed_since: Nanos,
    /// The folders that were too large to take whole, and when they were last tried.
    pub large: Vec<RawPath>,
    pub tried_large: Nanos,
}

impl Intent {
    /// Whether it is sure to do more than edit.
    pub fn destroys(&self) -> bool {
        !(self.removed.is_empty() && self.doomed.is_empty() && self.dropped.is_empty())
    }
}

impl Checkpoint {
    pub fn contents(&self) -> impl Iterator<Item = &Stored> {
        self.areas.iter().flat_map(|area| area.items.iter().filter_map(Item::content).chain(&area.packs))
    }

    /// The area that covers all of the work tree at `root`.
    pub fn whole_area(&self, root: &RawPath) -> Option<&Area> {
        self.areas.iter().find(|area| area.root == *root && area.is_whole())
    }
}

impl Area {
    pub fn is_whole(&self) -> bool {
        self.scan.as_ref().is_some_and(|scan| scan.scope.iter().any(|path| path.is_empty()))
    }

    pub fn refers_to_commit(&self) -> bool {
        self.scan.as_ref().is_some_and(|scan| scan.is_by_reference && scan.commit.is_some())
    }

    pub fn absolute(&self, path: &RawPath) -> PathBuf {
        absolute(&self.root, path)
    }

    /// Its repository, as far as that is still there.
    pub fn repo(&self, environment: &Arc<Environment>) -> Rc<Repo> {
        let root = self.root.as_path();
        Rc::new(Repo::at(&root, environment).unwrap_or_else(|| match &self.scan {
            Some(scan) => {
                let common_dir = scan.common_dir.as_path().into();
                Repo::new(Some(root.to_path_buf()), root.join(".git"), common_dir, environment.clone())
            }
            None => Repo::of_folder(&root, environment),
        }))
    }
}

impl Scan {
    pub fn commit(&self) -> Option<ObjectId> {
        ObjectId::from_hex(self.commit.as_ref()?.as_bytes()).ok()
    }

    pub fn pathspec(&self) -> Pathspec {
        Pathspec::of(self.scope.iter().map(|path| (**path).into()))
    }
}

pub fn absolute(root: &RawPath, path: &RawPath) -> PathBuf {
    if path.is_empty() { root.as_path().into() } else { root.as_path().join(path.as_path()) }
}

/// Whether `path` is one of the sorted `places`, or lies in one.
pub fn is_among(places: &[RawPath], path: &Path) -> bool {
    !places.is_empty() && path.ancestors().any(|place| places.binary_search(&place.into()).is_ok())
}
