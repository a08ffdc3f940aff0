//! The policy files of the commit that a guard read last. A commit's id fixes its content, so they are never stale.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::repo::{ObjectId, Repo};
use crate::{kinds, limits};

/// `None` if there is no such file, and `Some(None)` if it cannot be read.
type Stored = Option<Option<Vec<u8>>>;

#[derive(Debug, Default)]
pub struct StoredFiles {
    pub(super) tip: super::reviewed::ReviewedTip,
    files: Mutex<BTreeMap<(ObjectId, &'static str), Stored>>,
}

impl StoredFiles {
    pub fn read(&self, repo: &Repo, tip: ObjectId, file: &'static str) -> Stored {
        let known = || self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(stored) = known().get(&(tip, file)) {
            return stored.clone();
        }
        let Some(tree) = repo.root_tree(tip) else {
            // A branch that cannot be read may well have a policy, so it counts as having a broken one.
            return (file == kinds::OWN_POLICY).then_some(None);
        };
        let is_small = |blob: &Vec<u8>| blob.len() as u64 <= limits::FILE_BYTES;
        let stored = repo.file_in(tree, file.into()).map(|id| repo.blob(id).filter(is_small));
        if repo.fault().is_none() && stored != Some(None) {
            let mut known = known();
            known.retain(|key, _| key.0 == tip);
            known.insert((tip, file), stored.clone());
        }
        stored
    }
}
