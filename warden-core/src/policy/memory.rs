//! What a long-lived guard need not read or parse again. Each thing is kept under all that decides it, so none goes stale.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::reviewed::ReviewedTip;
use super::{Layer, Standing};
use crate::repo::{ObjectId, Repo};
use crate::{kinds, limits};

/// Parsed files kept at once: enough for a guard that serves a few repositories in turn.
const LAYERS_KEPT: usize = 16;

/// `None` if there is no such file, and `Some(None)` if it cannot be read.
type Stored = Option<Option<Vec<u8>>>;

#[derive(Default)]
pub struct Memory {
    pub(super) tip: ReviewedTip,
    /// The policy files of the commit that was read last.
    files: Mutex<BTreeMap<(ObjectId, &'static str), Stored>>,
    /// Each with the bytes that it was parsed from, the oldest first.
    layers: Mutex<Vec<(Vec<u8>, Arc<Layer>)>>,
}

/// A policy may hold a key, so none is shown.
impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}

fn locked<T>(kept: &Mutex<T>) -> MutexGuard<'_, T> {
    kept.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memory {
    pub(super) fn file(&self, repo: &Repo, tip: ObjectId, file: &'static str) -> Stored {
        if let Some(stored) = locked(&self.files).get(&(tip, file)) {
            return stored.clone();
        }
        let Some(tree) = repo.root_tree(tip) else {
            // A branch that cannot be read may well have a policy, so it counts as having a broken one.
            return (file == kinds::OWN_POLICY).then_some(None);
        };
        let is_small = |blob: &Vec<u8>| blob.len() as u64 <= limits::FILE_BYTES;
        let stored = repo.file_in(tree, file.into()).map(|id| repo.blob(id).filter(is_small));
        if repo.fault().is_none() && stored != Some(None) {
            let mut known = locked(&self.files);
            known.retain(|key, _| key.0 == tip);
            known.insert((tip, file), stored.clone());
        }
        stored
    }

    /// `parse` must go by the file's name, its standing and its bytes alone.
    pub(super) fn layer(
        &self,
        name: &str,
        standing: Standing,
        bytes: &[u8],
        parse: impl FnOnce() -> Layer,
    ) -> Arc<Layer> {
        let is_same =
            |(text, layer): &&(Vec<u8>, Arc<Layer>)| layer.name == name && layer.standing == standing && text == bytes;
        if let Some((_, layer)) = locked(&self.layers).iter().find(is_same) {
            return layer.clone();
        }
        let layer = Arc::new(parse());
        let mut layers = locked(&self.layers);
        if layers.len() >= LAYERS_KEPT {
            layers.remove(0);
        }
        layers.push((bytes.into(), layer.clone()));
        layer
    }
}
