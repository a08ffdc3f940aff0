use serde::Serialize;

use super::{OUTPUT_LINES, Result, Workflow, last_lines};
use crate::panics;
use crate::world::{Checkout, Commit};

/// What `push` did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pushed {
    /// The current branch, which has the same name on the remote.
    pub branch: String,
    /// The remote's name.
    pub remote: String,
    /// Whether the remote's branch is now the same as this one.
    pub pushed: bool,
    /// Whether history there was rewritten.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    /// Whether it was the same already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
    /// Why the push failed, and what to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl Workflow {
    /// Pushes the current branch to its own name, and sets its upstream.
    /// `with_lease` rewrites the remote's branch, but never over a commit that this branch has not had.
    ///
    /// # Errors
    /// On a protected branch, with no remote, or where the policy denies it.
    pub fn push(&self, with_lease: bool) -> Result<Pushed> {
        panics::as_error(|| {
            self.enforce(if with_lease { "warden push --force-with-lease" } else { "warden push" })?;
            let (branch, remote) = (self.own_branch("push")?, self.look(|checkout, _| checkout.push_remote().shown())?);
            self.require_remote(&remote)?;
            let mut push = self.command("git", &["push", "--porcelain", "--set-upstream"]);
            push.args(with_lease.then_some(["--force-with-lease", "--force-if-includes"]).into_iter().flatten());
            push.args(["--", &remote, &format!("refs/heads/{branch}:refs/heads/{branch}")]);
            let output = self.run(push, Some(1 << 18))?;
            let status = |flag: &str| {
                output.stdout.lines().find_map(|line| line.strip_prefix(flag)?.strip_prefix("\trefs/heads/"))
            };
            let explanation = match status("!").filter(|line| line.contains("[rejected]")) {
                Some(line)
                    if line.contains("non-fast-forward") && !with_lease && self.has_rewritten(&remote, &branch) =>
                {
                    format!(
                        "This branch has rewritten commits that {remote}/{branch} still has. Replace them with `warden push --force-with-lease`."
                    )
                }
                Some(_) => format!(
                    "{remote}/{branch} has commits that this branch has never had. Bring them in with `warden sync --base {branch}`."
                ),
                None => last_lines(&output.stdout, OUTPUT_LINES),
            };
            Ok(Pushed {
                pushed: output.succeeded(),
                forced: status("+").is_some(),
                unchanged: status("=").is_some(),
                output: (!output.succeeded()).then_some(explanation),
                branch,
                remote,
            })
        })
    }

    /// Whether the branch once had the remote's tip, as it has after a rebase or an amend.
    fn has_rewritten(&self, remote: &str, branch: &str) -> bool {
        let once_had_it = |checkout: &Checkout| {
            let log = checkout.repo.reflog(&format!("refs/heads/{branch}"));
            let earlier: Vec<_> = log.into_iter().map(|entry| Commit::Real(entry.id)).collect();
            let tip = checkout.reference(&format!("refs/remotes/{remote}/{branch}").into());
            tip.is_some_and(|tip| tip.is_reached_by(&earlier, &checkout.repo))
        };
        self.look(|checkout, _| once_had_it(checkout)).unwrap_or(false)
    }
}
