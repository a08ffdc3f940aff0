use super::{Context, Objection, Rule, Scope, objection};
use crate::effect::{Job, Provenance, Run, Step, Verb};
use crate::shell::quote;
use crate::value::Value;
use crate::{Decision, disk};

/// Options that leave a run of tests or lints as broad as it was.
const NEUTRAL: &[&str] = &[
    "-v",
    "-vv",
    "--verbose",
    "-q",
    "--quiet",
    "--silent",
    "-count",
    "-timeout",
    "--color",
    "--no-color",
    "--no-fail-fast",
    "--tb",
    "--",
];

fn raw(step: &Step, context: &Context, wanted: Job, harm: &str, advice: &'static str) -> Option<Objection> {
    let Verb { job, is_same, line } = step.origin.verb.as_ref()?;
    // The policy is that of the repository in which the job is done.
    if step.git().is_none() && step.remote().is_none() {
        return None;
    }
    // Where tickets are tracked, each commit must get its message from the verb, whatever else it does.
    let counts = *job == wanted && !step.origin.trail.is_in_verb() && (*is_same || context.landing(step).has_tickets());
    if counts {
        Some(Objection {
            harm: harm.into(),
            advice,
            instead: line.as_ref().and_then(|line| context.action.dialect().respell(line)),
        })
    } else {
        None
    }
}

pub static COMMIT: Rule = Rule {
    id: "redirect.commit",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Commit with `warden commit`, not with git."),
    summary: "`git commit` would run, where `warden commit` does the same job",
    explanation: "An amend, a fixup and the end of a merge pass. Under the `tickets` preset only `--amend --no-edit` does.",
    fires: &["git commit -m x", "git commit -am x", "git commit -m x src/cart.py"],
    silent: &[
        "git commit --amend --no-edit",
        "git commit --fixup HEAD",
        "git commit --dry-run",
        "warden commit --staged -m x",
    ],
    check: |step, context| {
        raw(
            step,
            context,
            Job::Commit,
            "commit with git, where the policy asks for `warden commit`",
            "Stage the files, then run `warden commit --staged -m <message>`.",
        )
    },
    ..Rule::USUAL
};

pub static PUSH: Rule = Rule {
    id: "redirect.push",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Push with `warden push`, not with git."),
    summary: "git would push the current branch, which `warden push` does",
    explanation: "Pushing a tag, another branch or to another name passes.",
    fires: &["git push", "git push -u origin HEAD", "git push --force-with-lease"],
    silent: &["git push origin v1.0.0", "git push origin spike", "warden push"],
    check: |step, context| {
        raw(
            step,
            context,
            Job::Push,
            "push with git, where the policy asks for `warden push`",
            "Run `warden push` on a branch of your own.",
        )
    },
    ..Rule::USUAL
};

pub static SYNC: Rule = Rule {
    id: "redirect.sync",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Catch up with `warden sync`, not with `git pull`, `git merge` or `git rebase`."),
    summary: "git would pull, or rebase onto a branch of origin, which `warden sync` does",
    explanation: "An interactive rebase passes, and so do `--continue`, `--abort` and `--skip`.",
    fires: &["git pull", "git pull --rebase origin main", "git rebase origin/main"],
    silent: &["git fetch", "git rebase --continue", "git rebase -i HEAD~2", "warden sync"],
    check: |step, context| {
        raw(step, context, Job::Sync, "sync with git, where the policy asks for `warden sync`", "Run `warden sync`.")
    },
    ..Rule::USUAL
};

pub static FORGE: Rule = Rule {
    id: "redirect.forge",
    default: Decision::Allow,
    scope: Scope::Forge,
    hint: Some("Use `warden ticket` for tickets and pull requests, not gh."),
    summary: "`gh` would open a pull request, or do a job for which warden has a command",
    explanation: "This covers creating, commenting on and editing an issue, and rerunning a workflow. It is for repositories \
                  in which a workflow opens the pull request on the first push.",
    fires: &["gh issue create -t title", "gh issue comment 7 -b done", "gh pr create --fill", "gh run rerun 12"],
    silent: &["gh issue view 7", "gh pr edit 41 --body text", "warden ticket comment 7 done"],
    check: |step, context| {
        raw(
            step,
            context,
            Job::Forge,
            "use gh, where the policy asks for warden's own commands",
            "Use `warden ticket new`, `warden ticket comment`, `warden ticket label` or `warden rerun`.",
        )
    },
    ..Rule::USUAL
};

pub static CHECK: Rule = Rule {
    id: "redirect.check",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Run the project's checks with `warden check`."),
    summary: "A check that `.warden/check.yml` registers would be run broadly, and not through `warden check`",
    explanation: "`warden check` prints only what fails. A focused run passes: one that names other files or tests, adds an \
                  option that changes what runs, or is in another folder.",
    fires: &["go test ./...", "timeout 600 go test -v ./... -count=1"],
    silent: &["go test ./... -run TestCart", "go test ./src", "cd src && go test ./...", "warden check test"],
    check: |step, context| {
        let Run { program, arguments, .. } = step.run()?;
        if *step.origin.trail.provenance() != Provenance::Line {
            return None;
        }
        let repo = step.repo()?;
        let is_neutral = |word: &&str| NEUTRAL.contains(&word.split('=').next().unwrap_or(word));
        let mut given = arguments.iter().map(Value::known).collect::<Option<Vec<_>>>()?;
        given.retain(|word| !is_neutral(word));
        let check = step.world.conventions().checks(&repo).ok()?.into_iter().find(|check| {
            let mut words = check
                .command
                .split_whitespace()
                .map(|word| word.trim_matches(['"', '\'']))
                .skip_while(|word| word.contains('='));
            let is_here = *step.origin.cwd == *repo.root()
                || *step.origin.cwd == disk::normalize(&repo.root().join(&check.folder));
            is_here
                && words.next().is_some_and(|path| disk::name(path.as_ref()).eq_ignore_ascii_case(program))
                && words.filter(|word| !is_neutral(word)).eq(given.iter().copied())
        })?;
        let instead = context.action.dialect().respell(&format!(
            "warden check {}{}",
            if check.name.starts_with('-') { "-- " } else { "" },
            quote(&check.name)
        ));
        Some(Objection {
            instead,
            ..objection(format!("run the check {} with all its output", check.name), "Run `warden check`.")?
        })
    },
    ..Rule::USUAL
};
