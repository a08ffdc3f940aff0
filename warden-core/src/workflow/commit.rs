use std::fs;

use serde::Serialize;

use super::draft_index::DraftIndex;
use super::{OUTPUT_LINES, Result, VerbError, Workflow, last_lines, message, paths};
use crate::panics;

/// What to commit, and how to word it.
#[derive(Debug, Clone, Default)]
pub struct CommitOptions {
    /// Without one, a conventional message is made from the changed paths.
    pub message: Option<String>,
    /// Take the index as it is, and stage nothing.
    pub staged: bool,
    /// The conventional type, such as `fix`.
    pub kind: Option<String>,
    /// The conventional scope.
    pub scope: Option<String>,
    /// Text below the subject.
    pub body: Option<String>,
    /// The footer, in the place of the branch's ticket.
    pub refs: Option<String>,
    /// Mark the change as breaking.
    pub breaking: bool,
    /// Work out the files and the message, and commit nothing.
    pub dry_run: bool,
}

/// What `commit` did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Committed {
    /// False after a dry run, a hook's failure, or with nothing to commit.
    pub committed: bool,
    /// The current branch.
    pub branch: String,
    /// The new commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha: Option<String>,
    /// The paths in the commit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The whole message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Whether a hook refused the commit. The index is then as it was.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hook_failed: bool,
    /// The end of what the hook printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_output: Option<String>,
}

impl Workflow {
    /// Stages the work tree and commits it. With `staged`, and under the `tickets` preset, takes the index as it is.
    ///
    /// # Errors
    /// On a protected branch, in a conflict, where the policy denies it, or if git fails.
    pub fn commit(&self, options: &CommitOptions) -> Result<Committed> {
        panics::as_error(|| {
            let conflicts = self.conflicts()?;
            if !conflicts.is_empty() {
                return Err(VerbError::Refused(format!(
                    "these files are in conflict: {}. Resolve each and `git add` it.",
                    conflicts.join(", ")
                )));
            }
            self.enforce(if options.staged { "warden commit --staged" } else { "warden commit" })?;
            let branch = self.own_branch("commit")?;
            let (git_dir, has_tickets, is_merge) = self.look(|checkout, conventions| {
                (
                    checkout.repo.git_dir.clone(),
                    conventions.takes_index(&checkout.repo),
                    checkout.operation() == Some("merge"),
                )
            })?;
            let draft = DraftIndex::new(&git_dir)?;
            let git = |arguments: &[&str]| draft.used_by(self.command("git", arguments));
            if !draft.has_original() {
                self.output(git(&["read-tree", "--empty"]))?;
            }
            if !options.staged && !has_tickets {
                self.output(git(&["add", "--all"]))?;
            }
            let files =
                paths(&self.output(git(&["diff", "--cached", "--name-only", "--ignore-submodules=none", "-z"]))?);
            if files.is_empty() && !is_merge {
                return Ok(Committed { branch, ..Default::default() });
            }
            let prepared =
                fs::read_to_string(git_dir.join("MERGE_MSG")).ok().filter(|_| is_merge && options.message.is_none());
            let prepared =
                prepared.map(|text| text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n"));
            #[cfg(feature = "model")]
            let options = &CommitOptions {
                message: options
                    .message
                    .clone()
                    .or_else(|| self.suggested_subject(git(&["diff", "--cached", "--no-ext-diff"]))),
                ..options.clone()
            };
            let message = prepared.unwrap_or_else(|| message::compose(options, &branch, &files, has_tickets));
            let planned = Committed { branch, files, message: Some(message.clone()), ..Default::default() };
            if options.dry_run { Ok(planned) } else { self.commit_draft(draft, &message, planned) }
        })
    }

    /// Runs `git commit`, and adds how that went to `planned`. The draft is kept only if there is a new commit.
    fn commit_draft(&self, draft: DraftIndex, message: &str, planned: Committed) -> Result<Committed> {
        let mut commit = draft.used_by(self.command("git", &["commit", "--quiet", "--file=-"]));
        commit.stdin(
            crate::process::input(message)
                .map_err(|cause| VerbError::Failed(format!("the message cannot be written: {cause}")))?,
        );
        let tip = || self.look(|checkout, _| checkout.repo.resolve("HEAD")).ok().flatten();
        let old_tip = tip();
        let output = match self.run(commit, Some(1 << 18)) {
            // An interrupt during a post-commit hook comes too late to stop the commit.
            Err(_) if let Some(new) = tip().filter(|new| Some(*new) != old_tip) => {
                draft.keep()?;
                return Ok(Committed { committed: true, sha: Some(new.to_string()), ..planned });
            }
            output => output?,
        };
        let printed = last_lines(&output.stdout, OUTPUT_LINES);
        match output.code {
            Some(0) => draft.keep()?,
            // git's own failures, such as an unknown author or a signature that cannot be made, exit with 128.
            Some(1) => {
                return Ok(Committed {
                    hook_failed: true,
                    hook_output: Some(printed).filter(|text| !text.is_empty()),
                    ..planned
                });
            }
            _ => return Err(VerbError::Failed(format!("git commit failed: {printed}"))),
        }
        Ok(Committed { committed: true, sha: Some(self.git(&["rev-parse", "HEAD"])?), ..planned })
    }

    /// What the person's `local_llm` makes of the output of `diff`, if that is a conventional subject.
    #[cfg(feature = "model")]
    fn suggested_subject(&self, diff: std::process::Command) -> Option<String> {
        let model = self.guard.in_folder(&self.root, |context| context.own.local_llm())?;
        let secrets = crate::secrets::Secrets::new(self.guard.environment.clone(), &self.root);
        let subject = crate::model::commit_subject(&model, &secrets, &self.output(diff).ok()?)?;
        let shape = regex_lite::Regex::new(r"^[a-z]+(\([\w./-]+\))?!?: [^\x00-\x1f]{1,72}$").ok()?;
        shape.is_match(&subject).then_some(subject)
    }
}
