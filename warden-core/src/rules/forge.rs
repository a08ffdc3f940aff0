use super::{Rule, objection};
use crate::Decision;
use crate::effect::{Effect, ForgeAct};

pub static MERGE: Rule = Rule {
    id: "forge.merge",
    default: Decision::Ask,
    is_machine_rule: false,
    summary: "A pull request or a branch would be merged on the forge",
    explanation: "Merging is a person's decision, and turning on auto-merge is too. This covers `gh`, `glab`, `az repos`, \
                  the web APIs through `gh api` or `curl`, and the forges' MCP tools.",
    fires: &[
        "gh pr merge 41 --squash",
        "gh api -X PUT repos/acme/shop/pulls/41/merge",
        "glab mr merge 41",
        "az repos pr update --id 41 --status completed",
    ],
    silent: &[
        "gh pr merge 41 --disable-auto",
        "gh api repos/acme/shop/pulls/41/merge",
        "gh pr view 41 --json mergeable",
        "git merge main",
    ],
    check: |step, _| {
        let Effect::Forge { act: ForgeAct::Merge, what } = &step.effect else { return None };
        objection(format!("merge {what}"), "Say that it is ready, and leave the merge to your user.")
    },
};

pub static DESTROY: Rule = Rule {
    id: "forge.destroy",
    default: Decision::Ask,
    is_machine_rule: false,
    summary: "A repository, release, ref or branch protection would be deleted on the forge",
    explanation: "The forge cannot undo these, and a branch's protection is the one guard that no agent can go round.",
    fires: &[
        "gh repo delete acme/shop --yes",
        "gh release delete v1.0.0",
        "gh api -X DELETE repos/acme/shop/branches/main/protection",
    ],
    silent: &["gh repo view acme/shop", "gh api -X DELETE repos/acme/shop/issues/comments/7"],
    check: |step, _| {
        let Effect::Forge { act: ForgeAct::Destroy, what } = &step.effect else { return None };
        objection(format!("delete {what} on the forge"), "Leave that to your user.")
    },
};

pub static REVIEW: Rule = Rule {
    id: "forge.review",
    default: Decision::Allow,
    is_machine_rule: false,
    summary: "A pull request would be marked ready or approved, or a deployment approved",
    explanation: "For teams where those are a maintainer's word. Comments and requests for changes pass.",
    fires: &[
        "gh pr ready",
        "gh pr review 41 --approve",
        "gh api -X POST repos/acme/shop/actions/runs/1/pending_deployments",
    ],
    silent: &[
        "gh pr review 41 --comment -b fine",
        "gh pr ready --undo",
        "gh api repos/acme/shop/actions/runs/1/pending_deployments",
    ],
    check: |step, _| {
        let Effect::Forge { act: ForgeAct::Review, what } = &step.effect else { return None };
        objection(what, "Say that it is ready, and leave that step to a maintainer.")
    },
};
