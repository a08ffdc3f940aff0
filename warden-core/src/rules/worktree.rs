use super::{Rule, objection};
use crate::Decision;
use crate::effect::Effect;

pub static ESCAPE: Rule = Rule {
    id: "worktree.escape",
    default: Decision::Ask,
    is_machine_rule: false,
    summary: "From a linked worktree, another checkout of the same repository would be changed",
    explanation: "An agent in a worktree that follows an absolute path often lands in the main checkout, or in another \
                  agent's. Reading there passes, and so does anything in a worktree that the same line has made.",
    fires: &["echo x >> ../shop/README.md", "git -C ../shop commit -am x"],
    silent: &["echo x >> README.md", "cat ../shop/README.md", "git -C ../shop log"],
    check: |step, context| {
        let changed = match &step.effect {
            effect if let Some(path) = effect.changed_path() => {
                context.repo().filter(|own| own.is_linked())?;
                step.world.repo_at(path).filter(|repo| repo.relative(path).is_some())?
            }
            Effect::ChangeCheckout(repo) => repo.clone(),
            _ => return None,
        };
        let own = context.repo().filter(|own| own.is_linked() && own.common_dir == changed.common_dir)?;
        (own.git_dir != changed.git_dir && changed.git_dir.is_dir()).then_some(())?;
        let harm = format!("change {}, another checkout of this repository", changed.root().display());
        objection(harm, "Make the change in your own worktree.")
    },
};

pub static STASH: Rule = Rule {
    id: "worktree.stash",
    default: Decision::Ask,
    is_machine_rule: false,
    summary: "A stash made in another worktree would be popped or dropped",
    explanation: "All worktrees share one list of stashes, so the top one may be another agent's. A stash is taken to \
                  belong to the worktree that has its branch checked out.",
    fires: &["git stash pop", "git stash clear"],
    silent: &["git stash list", "git stash apply", "git stash && git stash pop"],
    check: |step, _| {
        let Effect::TakeStash { checkout, made_on: Some(branch) } = &step.effect else { return None };
        let owner =
            step.world.siblings(&checkout.repo).into_iter().find(|other| other.branch().as_ref() == Some(branch))?;
        let harm = format!("take a stash that was made on {branch}, in the worktree {}", owner.repo.root().display());
        objection(harm, "Find your own in `git stash list`, and name it.")
    },
};
