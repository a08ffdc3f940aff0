//! The subcommands that read through many of a repository's files.

use super::Git;
use crate::effect::FileEffect;
use crate::platform::paths::slashed;
use crate::programs::call::Arg;
use crate::programs::options::Options;
use crate::world::{Choice, Selection};

pub fn grep(git: &mut Git, options: &Options) -> Option<()> {
    if !options.has_any(&["name-only", "files-with-matches", "L", "count", "q"]) {
        let paths = options.operands_from(usize::from(!options.has("e")));
        read(git, paths, if options.has("untracked") { Choice::UnlessIgnored } else { Choice::IfTracked });
    }
    Some(())
}

/// Reports a read of the files that the pathspecs among `operands` match. The others name commits.
pub fn read(git: &mut Git, operands: &[Arg], choice: Choice) {
    let Some(repo) = git.call.world.repo_at(&git.cwd).filter(|repo| repo.work_dir.is_some()) else { return };
    let is_spec = |word: &&Arg| {
        let is_pattern = word.text.starts_with(":") || word.text.contains("*") || !word.text.is_known();
        is_pattern || git.call.world.exists(&git.cwd.join(&word.text))
    };
    let specs: Vec<_> = operands.iter().filter(is_spec).map(|word| word.text.shown()).collect();
    let scope = git.scope(&repo, &specs);
    let selection = Selection::new(repo.root(), move |inside, is_folder| {
        let path = slashed(inside).into_owned();
        let is_in_scope =
            if is_folder { scope.reaches(path.as_str().into()) } else { scope.matches(path.as_str().into()) };
        if is_in_scope { choice } else { Choice::LeftOut }
    });
    git.call.effect(FileEffect::ReadBelow(selection));
}
