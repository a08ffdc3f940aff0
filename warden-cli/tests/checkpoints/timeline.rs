//! Which call an undo takes, and how the timeline reads.

use serde_json::json;

use crate::agent::{Agent, mending};
use crate::holdings::Holdings;

fn agent() -> Agent {
    Agent::new(&["feature", "dirty"], "for f in a b c; do echo $f > $f.txt; done")
}

fn edit(agent: &Agent, file: &str, text: &str) {
    let mut event = agent.event(text);
    event["tool_name"] = "Edit".into();
    event["tool_input"] = json!({"file_path": agent.repo().join(file), "old_string": "", "new_string": text});
    assert_eq!(agent.send(&event), "");
    std::fs::write(agent.repo().join(file), text).unwrap();
    assert_eq!(agent.end(&event), "");
}

#[test]
fn each_undo_steps_further_back_and_each_redo_forward() {
    let agent = agent();
    let calls: [&dyn Fn(); 5] = [
        &|| drop(agent.call("unseen 'rm a.txt; sed -i s/first/FIRST/ README.md'")),
        &|| edit(&agent, "README.md", "edited"),
        &|| drop(agent.call("unseen 'sed -i s/first/FIRST/ src/tax.py'")),
        &|| edit(&agent, "src/tax.py", "one"),
        &|| edit(&agent, "src/tax.py", "two"),
    ];
    let mut states = vec![Holdings::of(&agent)];
    for call in calls {
        call();
        states.push(Holdings::of(&agent));
    }
    for state in states.iter().rev().skip(1) {
        let output = agent.run("warden undo");
        assert!(*state == Holdings::of(&agent), "{output}");
    }
    assert_eq!(agent.attempt("warden undo").0, 1);
    for state in &states[1..] {
        let output = agent.run("warden redo");
        assert!(*state == Holdings::of(&agent), "{output}");
    }
    assert_eq!(agent.attempt("warden redo").0, 1);
}

#[test]
fn undo_passes_over_a_call_that_never_ran_and_over_what_a_person_did() {
    let agent = Agent::new(&["feature", "stash"], "echo a > a.txt && echo b > b.txt");
    agent.call("rm a.txt");
    assert!(agent.send(&agent.event("git stash drop; unseen true")).contains("\"ask\""));
    agent.run("echo mine | tee b.txt > README.md");
    agent.call("unseen true");
    agent.run("echo mine again > src/tax.py; rm b.txt");
    assert_eq!(agent.call("unseen true"), "");
    assert_eq!(
        agent.run("warden undo >/dev/null; cat a.txt README.md src/tax.py; ls *.txt"),
        "a\nmine\nmine again\na.txt\n"
    );
    assert_eq!(agent.run("warden undo b.txt >/dev/null; cat b.txt"), "mine\n");
}

#[test]
fn a_file_comes_back_in_a_nested_repository_where_the_call_has_also_committed() {
    let agent = Agent::new(
        &["feature"],
        "git init -q inner && cd inner && echo own > own.c && git add . && git commit -qm own",
    );
    agent.call("unseen 'git -C inner commit -q --allow-empty -m more; : > inner/own.c'");
    agent.run("warden undo && grep own inner/own.c");
}

#[test]
fn each_checkout_has_its_own_timeline() {
    let agent = agent();
    agent.run("git worktree add -q -b rows .claude/worktrees/rows && echo draft > .claude/worktrees/rows/draft");
    let long = agent.event("unseen 'sleep 0'");
    agent.send(&long);
    let mut inner = agent.event("unseen 'rm draft'");
    (inner["cwd"], inner["session_id"]) = (json!(agent.repo().join(".claude/worktrees/rows")), json!("other"));
    agent.send(&inner);
    agent.run("rm .claude/worktrees/rows/draft");
    assert_eq!(agent.end(&long), "");
    assert!(agent.end(&inner).contains("removed draft"));
    agent.call("rm a.txt");
    assert_eq!(agent.run("cd .claude/worktrees/rows/src; warden undo >/dev/null; cat ../draft"), "draft\n");
    assert_eq!(agent.attempt("cd .claude/worktrees/rows; warden undo").0, 1);
    assert!(!agent.repo().join("a.txt").exists());
}

#[test]
fn what_another_call_names_meanwhile_is_not_reported() {
    let agent = agent();
    let mut long = agent.event("unseen 'rm c.txt'");
    long["agent_id"] = "helper".into();
    agent.send(&long);
    agent.call("rm a.txt");
    let running = agent.event("rm b.txt");
    agent.send(&running);
    agent.run("rm b.txt c.txt");
    assert!(agent.end(&long).contains("removed c.txt."));
    assert_eq!(agent.end(&running), "");
}

#[test]
fn a_loss_is_reported_once_at_the_failure_event_or_else_at_the_next_call() {
    let agent = agent();
    let mut failed = agent.event("unseen 'rm a.txt; false'");
    agent.send(&failed);
    // A call that runs beside it does not end it.
    assert_eq!(agent.call("unseen true"), "");
    agent.run("rm a.txt");
    failed["hook_event_name"] = "PostToolUseFailure".into();
    let told = agent.send(&failed);
    assert!(told.contains("\"PostToolUseFailure\"") && told.contains("removed a.txt"), "{told}");

    let unheard = agent.event("unseen 'rm b.txt'");
    agent.send(&unheard);
    agent.run("rm b.txt");
    let undo = mending(&agent.send(&agent.event("ls")));
    assert_eq!([agent.call("ls"), agent.end(&unheard), agent.call("unseen true")], ["", "", ""]);
    assert_eq!(agent.run(&format!("{undo} >/dev/null; ls *.txt")), "b.txt\nc.txt\n");
}

#[test]
fn a_blocked_path_does_not_stop_the_rest() {
    let agent = agent();
    agent.run("mkdir notes && echo idea > notes/idea.md");
    agent.call("unseen 'rm -r *.txt notes'");
    agent.run("sleep 0.05; mkdir b.txt ../outside && echo newer > b.txt/x && ln -s ../outside notes");
    let (code, output) = agent.attempt("warden undo");
    assert!(code == 1 && output.contains("cannot restore b.txt") && output.contains("notes/idea.md"), "{output}");
    assert_eq!(agent.run("cat a.txt c.txt b.txt/x; ls ../outside"), "a\nc\nnewer\n");
    assert_eq!(agent.run("rm -r b.txt notes; warden undo >/dev/null; cat b.txt notes/idea.md"), "b\nidea\n");
}

#[test]
fn the_timeline_the_log_a_diff_and_a_dry_run_tell_the_same_and_change_nothing() {
    let agent = agent();
    agent.run("echo KEY=hunter2 > .env");
    agent.call("unseen 'rm a.txt b.txt .env; sed -i s/unsaved/saved/ src/cart.py; TOKEN=hunter3'");
    let (after, timeline) = (Holdings::of(&agent), agent.timeline());
    let id = timeline[0]["id"].as_str().unwrap();
    let (list, diff) = (agent.run("warden undo --list"), agent.run(&format!("warden diff {id}")));
    assert!(list.contains("! removed a.txt") && list.contains("  overwritten src/cart.py"), "{list}");
    assert!(diff.contains("--- a/a.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n") && diff.contains("-unsaved\n+saved\n"));
    assert!(diff.contains(".env: removed") && !(diff + &list).contains("hunter"));
    assert!(agent.run("warden undo --dry-run").contains("Would restore b.txt") && after == Holdings::of(&agent));

    assert_eq!(agent.run("cd src; warden undo ../b.txt >/dev/null; ls ../*.txt"), "../b.txt\n../c.txt\n");
    agent.run("warden undo && warden redo");
    let events: Vec<_> = agent.timeline().iter().map(|entry| entry["event"].clone()).collect();
    assert_eq!(events, ["redo", "undo", "undo", "call"]);
    let log = agent.run("warden log --json | grep -o '\"event\":\"[a-z]*' | cut -c10- | xargs");
    assert_eq!(log, "loss undo undo redo\n");
}

#[test]
fn an_agents_undo_is_judged_like_any_write() {
    let agent = agent();
    agent.run("mkdir .warden && echo 'rules: {}' > .warden/policy.yml");
    agent.call("unseen 'echo \"presets: [protected]\" > .warden/policy.yml'");
    let id = agent.timeline()[0]["id"].as_str().unwrap().to_owned();
    agent.call("rm a.txt");
    let lines = [
        &format!("warden undo {id}"),
        "cd .warden && warden undo policy.yml",
        "warden undo; warden undo",
        "warden undo $(unseen 'cat id')",
        "XDG_STATE_HOME=$PWD/forged warden undo",
    ];
    for line in lines {
        assert!(agent.send(&agent.event(line)).contains("guard.tamper"), "{line}");
    }
    for line in ["warden undo --list", &format!("warden undo --dry-run {id}"), &format!("warden diff {id}")] {
        assert_eq!(agent.send(&agent.event(line)), "", "{line}");
    }
    assert_eq!(agent.send(&agent.event("warden undo")), "");
    assert_eq!([agent.call("warden undo"), agent.run("cat a.txt")], ["", "a\n"]);
    assert!(agent.send(&agent.event("warden undo")).contains("guard.tamper"));
}

#[test]
fn undo_runs_nothing_that_the_repository_names() {
    let agent = Agent::new(&["feature", "spike", "stash", "staged"], "");
    agent.call("unseen 'git branch -D spike/cache; git stash clear; git reset -q --hard; rm README.md'");
    agent.run(
        r#"printf '#!/bin/sh\ntouch "$ROOT/ran"\n' > ../bin/trap && chmod +x ../bin/trap && echo '* filter=trap' > .gitattributes
        for hook in reference-transaction post-index-change; do cp ../bin/trap .git/hooks/$hook; done
        for key in core.fsmonitor filter.trap.clean filter.trap.smudge; do git config $key "$ROOT/bin/trap"; done"#,
    );
    agent.call("unseen true");
    assert_eq!(agent.run("warden undo | grep -c Restored; test ! -e ../ran"), "5\n");
}

#[test]
fn a_tool_of_an_unknown_name_gets_a_checkpoint_and_a_reading_one_does_not() {
    let agent = agent();
    let tool = |name: &str| {
        let mut event = agent.event(name);
        (event["tool_name"], event["tool_input"]) = (name.into(), json!({}));
        agent.send(&event);
        event
    };
    for name in ["Glob", "TodoWrite", "mcp__docs__search_pages"] {
        tool(name);
    }
    agent.call("ls; git status; cat a.txt");
    agent.run("test ! -e ~/.local/state/warden/checkpoints");
    let event = tool("mcp__ide__refactor");
    agent.run("rm a.txt");
    assert!(agent.end(&event).contains("removed a.txt"));
}

#[test]
fn what_a_job_in_the_background_loses_is_reported_at_a_later_call() {
    let agent = agent();
    let mut flagged = agent.event("unseen true");
    flagged["tool_input"]["run_in_background"] = true.into();
    for (event, file) in [(agent.event("unseen true > /dev/null 2>&1 &"), "a.txt"), (flagged, "b.txt")] {
        assert_eq!([agent.send(&event), agent.end(&event)], ["", ""]);
        agent.run(&format!("rm {file}"));
        let undo = mending(&agent.send(&agent.event("unseen : 2>&1 && true")));
        agent.run(&format!("{undo} && test -e {file}"));
    }
}

#[test]
fn calls_that_are_all_admitted_before_any_runs_can_each_be_undone() {
    let agent = Agent::new(&["feature"], "for n in $(seq 20); do echo $n > file$n; done");
    for n in 1..=20 {
        agent.send(&agent.event(&format!("rm file{n}")));
    }
    assert_eq!(agent.run("rm file*; while warden undo >/dev/null 2>&1; do :; done; ls file* | wc -l"), "20\n");
}

#[test]
fn a_path_outside_the_project_that_a_program_is_given_is_covered() {
    let agent = Agent::new(&["feature"], "git clone -q ../origin.git ../other && echo draft > ../other/draft");
    for line in ["unseen 'rm ~/Documents/thesis.md' ~/Documents", "unseen 'rm ../other/draft' --dir=../other"] {
        agent.run(&mending(&agent.call(line)));
    }
    assert_eq!(agent.run("cat ~/Documents/thesis.md ../other/draft"), "placeholder\ndraft\n");
}

#[test]
fn output_that_was_cut_in_a_character_does_not_hide_a_loss() {
    let agent = agent();
    let mut event = agent.event("unseen true");
    agent.send(&event);
    (event["hook_event_name"], event["tool_response"]) = ("PostToolUse".into(), json!({"stdout": "HALF"}));
    let told = agent.run(&format!("rm a.txt; warden hook <<< '{}'", event.to_string().replace("HALF", "\\ud83d")));
    assert!(told.contains("removed a.txt"), "{told}");
}

#[test]
fn an_agent_may_bring_back_a_nested_repository() {
    let agent =
        Agent::new(&["feature"], "git clone -q ../origin.git inner && git -C inner commit -q --allow-empty -m own");
    let undo = mending(&agent.call("unseen 'rm -rf inner'"));
    assert_eq!(agent.send(&agent.event(&undo)), "");
    assert_eq!(agent.run(&format!("{undo} >/dev/null; git -C inner log -1 --format=%s")), "own\n");
}
