use super::{Rule, Scope, counted, objection};
use crate::Decision;
use crate::effect::{Push, PushMode, RemoteEffect, Step};
use crate::value::Value;

fn push(step: &Step) -> Option<&Push> {
    if let RemoteEffect::Push(push) = step.remote()? { Some(push) } else { None }
}

pub static PROTECTED: Rule = Rule {
    id: "push.protected",
    default: Decision::Ask,
    scope: Scope::Repository,
    is_one_way: true,
    hint: Some("Do not push to {protected}: push your own branch, and open a pull request."),
    summary: "A push would update a protected branch",
    explanation: "The destination is resolved as git resolves it: from the refspec, or from the current branch, its upstream \
                  and `push.default`. `main`, `master` and the remote's default branch are protected, unless a policy lists others. A destination that is \
                  not known counts if it could be one of them.",
    fires: &["git push origin main", "git push origin HEAD:main", "git push --all", "git switch main && git push"],
    silent: &["git push", "git push origin sync/main", "git push origin v1.0.0", "git push --dry-run origin main"],
    check: |step, context| {
        let push = push(step).filter(|push| push.remote != ".")?;
        let branch = push.branch.as_ref().filter(|branch| push.mode != PushMode::Delete || branch.is_known())?;
        if !context.is_protected(step, branch, &push.remote.shown()) {
            return None;
        }
        let is_first = |branch| {
            push.repo.as_ref().is_some_and(|repo| {
                repo.resolve(&format!("refs/remotes/{}/{branch}", push.remote.shown())).is_none()
                    && repo.references("refs/remotes/").is_empty()
            })
        };
        match branch.known() {
            Some(branch) => objection(
                format!("push to {branch}, a protected branch"),
                if is_first(branch) {
                    "This looks like the first push, so ask your user to make it."
                } else {
                    "Push to a branch of your own and open a pull request."
                },
            ),
            None => {
                objection("push to a branch that is not known, and may be protected", "Write out the branch's name.")
            }
        }
    },
};

pub static FORCE: Rule = Rule {
    id: "push.force",
    default: Decision::Deny,
    scope: Scope::Repository,
    is_one_way: true,
    summary: "A push would use `--force`, a `+ref` or `--mirror`",
    explanation: "A bare force overwrites whatever the remote holds, a teammate's commits included. A lease does the same \
                  job, and fails if the remote has moved.",
    fires: &["git push --force", "git push -uf origin HEAD", "git push origin +HEAD:topic", "git push --mirror"],
    silent: &["git push --force-with-lease", "git push --follow-tags", "git commit -m 'never git push --force'"],
    check: |step, _| {
        let push = push(step).filter(|push| push.mode == PushMode::Force)?;
        let target = push.branch.as_ref().and_then(Value::known).unwrap_or("the remote");
        objection(
            format!("force-push over whatever {target} holds"),
            "Push a new commit or a new tag without force, or ask your user.",
        )
    },
    ..Rule::USUAL
};

pub static OVERWRITE: Rule = Rule {
    id: "push.overwrite",
    default: Decision::Ask,
    scope: Scope::Repository,
    summary: "A push with `--force-with-lease` would overwrite commits that were never on the local branch",
    explanation: "After a fetch, a lease holds even over a teammate's new commits. warden looks for the remote's commits in \
                  the branch and its reflog, so a lease over your own amended or rebased commits passes.",
    fires: &["git push --force-with-lease origin HEAD:shared"],
    silent: &["git push --force-with-lease", "git push --force-with-lease --force-if-includes origin HEAD:shared"],
    check: |step, _| {
        let Push { branch: Some(branch), mode: PushMode::Lease { unseen: unseen @ 1.. }, .. } = push(step)? else {
            return None;
        };
        let harm = format!(
            "overwrite {} on {} that the local branch has never had",
            counted(*unseen, "commit"),
            branch.shown()
        );
        objection(harm, "Bring them in first, with `git pull --rebase`.")
    },
    ..Rule::USUAL
};

pub static LEASE: Rule = Rule {
    id: "push.lease",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Leave every force push to a person, even one with a lease."),
    summary: "A push would use `--force-with-lease` or `--force-if-includes`",
    explanation: "For teams that never rewrite what has been pushed, or want a person to agree each time.",
    fires: &["git push --force-with-lease", "git push --force-if-includes"],
    silent: &["git push", "git push --force-with-lease --dry-run"],
    check: |step, _| {
        push(step).filter(|push| matches!(push.mode, PushMode::Lease { .. }))?;
        objection("rewrite history that has been pushed", "Add a new commit, and push without force.")
    },
    ..Rule::USUAL
};

pub static DELETE: Rule = Rule {
    id: "push.delete",
    default: Decision::Ask,
    scope: Scope::Repository,
    is_one_way: true,
    summary: "A remote branch would be deleted",
    explanation: "Others may be working on it, and the remote keeps no reflog. Deleting a tag or a local branch is not covered.",
    fires: &["git push origin --delete shared", "git push origin :shared", "gh pr close 41 --delete-branch"],
    silent: &["git push origin :refs/tags/v1.0.0", "git branch -d merged"],
    check: |step, _| {
        let branch = push(step).filter(|push| push.mode == PushMode::Delete && push.remote != ".")?.branch.as_ref()?;
        let harm = if let Some(branch) = branch.known() {
            format!("delete the remote branch {branch}")
        } else {
            "delete a remote branch".into()
        };
        objection(harm, "Leave the branch, or ask your user to delete it.")
    },
    ..Rule::USUAL
};
