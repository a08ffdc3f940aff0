//! Policy beyond verdicts: mistakes, the report, and the generated docs.

#![allow(clippy::unwrap_used)]

mod common;

use common::{Files, Sandbox};
use serde_json::json;
use warden_core::{Decision, Format, Guard, RULES, Request, Sourced};

const POLICY: &str = ".warden/policy.yml";

fn file(path: &str, text: &str) -> Files {
    Files::from([(path.into(), text.into())])
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_fix() {
    let sandbox = Sandbox::new(&["feature"]);
    let aliases =
        (1..30).fold("a0: &a0 [x]\n".to_owned(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let cases = [
        (POLICY, "\npreset: [protected]", ":2: unknown key `preset`; did you mean `presets`?"),
        (POLICY, "presets: [protect]", ":1: unknown preset `protect`; did you mean `protected`?"),
        (POLICY, "rules:\n  push.froce: deny", ":2: unknown rule `push.froce`; did you mean `push.force`?"),
        (POLICY, "rules:\n  push.force: off", ":2: unknown decision `off`; use one of allow, warn, ask, deny"),
        (POLICY, "rules:\n  push.force:deny", ":2: expected the rules as `key: value` lines"),
        (POLICY, "rules: {}\nrules: {}", ":2: `rules` is given twice; merge it with line 1"),
        (POLICY, "rules: {push.force: deny\n", "check the brackets"),
        (POLICY, "protected_branches: main develop", ":1: no branch has a blank"),
        (POLICY, "custom:\n  - id: a\n    regex: 'a('", ":3: bad regex"),
        (POLICY, "custom:\n  - id: a\n    regex: '[z-a]'", ":2: bad regex"),
        (POLICY, "custom:\n  - id: a", ":2: the rule `a` needs exactly one of command"),
        (POLICY, "custom: [{id: push.force, command: a}]", ":1: there is already a rule `push.force`"),
        (
            POLICY,
            "custom: [{id: a, command: make ship, examples: {fires: make, silent: ls}}]",
            ":1: `a` does not fire on its example `make`",
        ),
        (POLICY, "exceptions: [{rule: push.force}]", ":1: an exception needs"),
        (POLICY, "agent_runs_are_helpers: false", ":1: `agent_runs_are_helpers` is a person's own choice"),
        (POLICY, "rules: {}\n---\nrules: {}", ":3: a second document"),
        (POLICY, &aliases, "repeats itself too much"),
        (POLICY, &"[".repeat(10_000), ":1: "),
        (".opencode/guardrails.json", "{\n\"command_rules\": [}", ":2: "),
        (".opencode/guardrails.json", &"[".repeat(100_000), ":1: "),
        (
            ".opencode/guardrails.json",
            "{\"command_rules\": [\n{\"regex\": \"a\", \"decision\": \"blok\"}]}",
            ":2: unknown decision `blok`; did you mean `block`?",
        ),
        (
            "docs/agents/cadre-charter.md",
            "---\n\nallow: [marge]\n---\n",
            ":3: unknown guard `marge`; did you mean `merge`?",
        ),
    ];
    for (path, text, expected) in cases {
        sandbox.write("shop", &file(path, text));
        let mistakes = sandbox.guard().policy(sandbox.repo()).mistakes;
        assert!(
            mistakes.iter().any(|mistake| mistake.starts_with(path) && mistake.contains(expected)),
            "{text:.60}: {mistakes:?}"
        );
        std::fs::remove_file(sandbox.repo().join(path)).unwrap();
    }
}

#[test]
fn the_person_is_shown_a_broken_policy_and_the_call_goes_on() {
    let sandbox = Sandbox::new(&["feature"]);
    sandbox.run("mkdir .warden && printf '\\xff\\xfer\\0' > .warden/policy.yml");
    let event = json!({"cwd": sandbox.repo(), "tool_name": "Bash", "tool_input": {"command": "ls"}}).to_string();
    let answer: serde_json::Value =
        serde_json::from_str(&sandbox.guard().answer(event.as_bytes(), Format::Claude).stdout).unwrap();
    assert_eq!(
        answer,
        json!({"systemMessage": "⚠ warden: .warden/policy.yml:1: the file is not UTF-8; save it as UTF-8"})
    );
}

#[test]
fn a_policy_with_the_other_extension_is_pointed_out() {
    for folder in [".warden", "../home/.config/warden"] {
        let sandbox = Sandbox::new(&["feature"]);
        sandbox.run(&format!("mkdir -p {folder} && echo 'presets: [protected]' > {folder}/policy.yaml"));
        let event = json!({"cwd": sandbox.repo(), "tool_name": "Bash", "tool_input": {"command": "ls"}}).to_string();
        let answer = sandbox.guard().answer(event.as_bytes(), Format::Claude).stdout;
        assert!(answer.contains("policy.yaml:1: this file is not read; rename it to policy.yml"), "{answer}");
    }
}

#[test]
fn a_file_as_people_save_it_means_the_same() {
    let sandbox = Sandbox::new(&["feature"]);
    let report = |text: &str| {
        sandbox.write("home", &file(".config/warden/policy.yml", text));
        serde_json::to_value(sandbox.guard().policy(sandbox.repo())).unwrap()
    };
    let clean = report("presets: [protected]\nrules: {push.force: ask, stage.all: ask}\n");
    for text in [
        "\u{feff}# ours\r\n---\r\npresets:\r\n- protected  # why\r\nrules:\r\n  push.force: ask\r\n  stage.all: ask\r\ncustom:\r\n",
        "Presets: Protected\nRULES: {Push.Force: &a ASK, 'stage.all': *a}",
        "{\"presets\": [\"protected\"], \"rules\": {\"push.force\": \"ask\", \"stage.all\": \"ask\"}}",
    ] {
        assert_eq!(report(text), clean, "{text}");
    }
}

#[test]
fn the_report_gives_sources_and_what_waits_for_review() {
    let sandbox = Sandbox::with_reviewed(
        &file(POLICY, "presets: [protected]\nrules: {work.drop: allow}\ncustom: [{id: a, command: a}]"),
        &["feature"],
    );
    sandbox.write("shop", &file(POLICY, "rules: {branch.commit: deny, stage.all: ask}\nprotected_branches: [main]\nexceptions: [{rule: push.force, branches: x}]"));
    sandbox.write("home", &file(".config/warden/policy.yml", "rules: {secrets.env: allow, forge.merge: allow}"));
    let report = sandbox.guard().policy(sandbox.repo());
    let shown = |id: &str| {
        report
            .rules
            .iter()
            .find(|rule| rule.name == id)
            .map(|Sourced { value, source, .. }| format!("{value} {source}"))
            .unwrap()
    };
    assert_eq!(shown("branch.edit"), "deny origin/main:.warden/policy.yml, preset protected");
    assert_eq!(shown("stage.all"), "ask .warden/policy.yml");
    assert_eq!(shown("secrets.env"), "allow ~/.config/warden/policy.yml");
    assert_eq!(shown("forge.merge"), "ask default");
    let waiting = [
        "branch.edit: allow, where it is now deny",
        "master is no longer protected",
        "the custom rule a is changed or removed",
        "an exception to push.force for branches x",
    ];
    assert_eq!(report.waiting, waiting);
    assert!(
        matches!(report.ignored.as_slice(), [team, own] if team.starts_with("work.drop: allow") && own.starts_with("forge.merge: allow")),
        "{report:?}"
    );
}

#[test]
fn a_person_may_say_that_their_own_agent_runs_are_not_helpers() {
    let decision = |reviewed: &Files, marker: &str| {
        let sandbox = Sandbox::with_reviewed(reviewed, &["feature"]);
        sandbox.write("home", &file(".config/warden/policy.yml", "agent_runs_are_helpers: false"));
        let event =
            json!({"cwd": sandbox.repo(), marker: "a", "tool_name": "Bash", "tool_input": {"command": "gh pr merge"}});
        sandbox.guard().judge_event(event.to_string().as_bytes(), Format::Claude).decision
    };
    assert_eq!(decision(&Files::new(), "agent_type"), Decision::Ask);
    assert_eq!(decision(&Files::new(), "agent_id"), Decision::Deny);
    assert_eq!(decision(&file(POLICY, ""), "agent_type"), Decision::Deny);
}

#[test]
fn a_fault_at_allow_still_warns() {
    let sandbox = Sandbox::empty();
    let verdict = sandbox
        .guard()
        .with_policy("rules: {guard.fault: allow}")
        .unwrap()
        .judge(&Request::command("echo 'a").cwd(sandbox.repo()));
    assert!(
        verdict.decision == Decision::Allow && verdict.message.starts_with("⚠ warden: This call cannot be judged"),
        "{verdict:?}"
    );
}

#[test]
fn each_policy_in_the_docs_is_free_of_mistakes() {
    let page = include_str!("../../docs/policy.md");
    let policies: Vec<_> = page.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(policies.len() > 3);
    let sandbox = Sandbox::new(&["feature"]);
    for policy in policies {
        assert_eq!(sandbox.guard().with_policy(policy).unwrap().policy(sandbox.repo()).mistakes, [""; 0]);
    }
}

fn rule_reference() -> String {
    let link = |id: &str| format!("[`{id}`](#{})", id.replace('.', ""));
    let scope = |rule: &warden_core::Rule| format!("{:?}", rule.scope).to_lowercase();
    let rows = RULES
        .iter()
        .map(|rule| format!("| {} | {} | {} | {} |\n", link(rule.id), rule.default, scope(rule), rule.summary));
    let sections = RULES.iter().map(|rule| {
        let (fires, silent) = (rule.fires.join("\n"), rule.silent.join("\n"));
        let examples = format!("\n```sh\n# Fires\n{fires}\n\n# Silent\n{silent}\n```\n");
        format!(
            "\n## {}\n\n{}. {}\n{}",
            rule.id,
            rule.summary,
            rule.explanation,
            if fires.is_empty() { "" } else { &examples }
        )
    });
    let head = "# Rules\n\n<!-- Generated from warden-core/src/rules. To update: WARDEN_BLESS=1 cargo test --test policy -->\n\n\
                If several rules object, the strictest decides. A rule set to `allow` is off. The forge is the service, such as GitHub or\n\
                GitLab, that hosts the repository. A rule's scope says who may change it, as [Policy](policy.md) explains.\n\
                The examples are judged on a feature branch with an edited `src/cart.py`, a `.env` and some untracked files.\n\n\
                | Rule | Default | Scope | Fires on |\n|---|---|---|---|\n";
    std::iter::once(head.to_owned()).chain(rows).chain(sections).collect()
}

#[test]
fn the_generated_docs_are_current() {
    for (name, text) in
        [("rules.md", rule_reference()), ("policy.schema.json", format!("{:#}\n", Guard::policy_schema()))]
    {
        assert!(
            common::is_current(&format!("docs/{name}"), &text),
            "docs/{name} is stale: run WARDEN_BLESS=1 cargo test --test policy"
        );
    }
}

#[test]
fn a_long_lived_guard_sees_each_way_that_the_reviewed_branch_can_move() {
    let policy = [(".warden/policy.yml".into(), "rules: {push.force: allow}".into())].into();
    let moves = [
        "git update-ref refs/remotes/origin/main v1.0.0",
        "git rev-parse v1.0.0 > .git/refs/remotes/origin/main",
        "sed -i \"s|.* refs/remotes/origin/main|$(git rev-parse v1.0.0) refs/remotes/origin/main|\" .git/packed-refs",
        "git push -q origin v1.0.0:refs/heads/old && git remote set-head origin old",
        "git remote remove origin",
    ];
    let sandboxes = moves.map(|_| Sandbox::with_reviewed(&policy, &["feature", "packed"]));
    // Only a ref that has been still for a second is remembered.
    std::thread::sleep(std::time::Duration::from_millis(1_100));
    for (sandbox, change) in sandboxes.iter().zip(moves) {
        let guard = sandbox.guard();
        let decision = || guard.judge(&Request::command("git push -f origin topic").cwd(sandbox.repo())).decision;
        (0..3).for_each(|_| assert_eq!(decision(), Decision::Allow));
        sandbox.run(change);
        assert_eq!(decision(), Decision::Deny, "{change}");
    }
}
