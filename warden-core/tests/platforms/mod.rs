//! The cases on a disk that ignores case, and through the Windows build. `.ci/platforms` sets up both.

#![allow(clippy::unwrap_used)]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::common::{Sandbox, cases, fixtures};

/// Checks the verdicts of the shared cases and of these files in `fixtures/platforms`, but for those of the shared ones
/// that `differences.toml` lists for `platform`.
fn check(platform: &str, own: &[&str], judge: impl Fn(&Sandbox, Value) -> Value) {
    let (folder, count, mut wrong) = (fixtures().join("platforms"), Cell::new(0), Vec::new());
    let differences = std::fs::read_to_string(folder.join("differences.toml")).unwrap();
    let differences: BTreeMap<String, BTreeMap<String, Vec<String>>> = toml::from_str(&differences).unwrap();
    let parts: Vec<_> = differences[platform].values().flatten().collect();
    let counted = |sandbox: &Sandbox, request| {
        count.set(count.get() + 1);
        judge(sandbox, request)
    };
    for path in own.iter().map(|name| folder.join(name)).chain(cases::files()) {
        cases::check_file(&path, &parts, counted, &mut wrong);
    }
    let is_listed = |report: &String| {
        let (case, _) = report.split_once(": wanted ").unwrap();
        parts.iter().any(|part| case.contains(*part))
    };
    let (listed, wrong): (Vec<_>, Vec<_>) = wrong.into_iter().partition(is_listed);
    println!("{platform}: {} cases, of which {} differ as listed", count.get(), listed.len());
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
#[ignore = "needs a temporary folder on a disk that ignores case"]
fn cases_hold_on_a_disk_that_ignores_case() {
    assert!(Sandbox::empty().root.join("SHOP").exists(), "the disk of the temporary folder minds case");
    check("case", &["case.toml"], judge_here);
}

pub fn judge_here(sandbox: &Sandbox, request: Value) -> Value {
    serde_json::to_value(sandbox.guard().judge(&serde_json::from_value(request).unwrap())).unwrap()
}

fn variable(name: &str) -> String {
    std::env::var(name).map_err(|_| format!("{name} is not set")).unwrap()
}

/// wine, with the variables of a sandbox.
fn wine(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command("wine");
    // wine gives a program `WINEHOME` as its `HOME`.
    command.env("WINEHOME", on_drive(&sandbox.root.join("home"))).env("ROOT", on_drive(&sandbox.root));
    command.env("WINEPREFIX", variable("WINEPREFIX")).envs([("WINEDEBUG", "-all"), ("LANG", "C.UTF-8")]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

/// The example `judge_each` under wine, with the variables of one sandbox.
struct Wine {
    root: PathBuf,
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Wine {
    fn new(sandbox: &Sandbox) -> Wine {
        let mut process = wine(sandbox).arg(variable("WARDEN_WINDOWS_JUDGE")).spawn().unwrap();
        Wine { root: sandbox.root.clone(), answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn judge(&mut self, request: &Value) -> Value {
        let request = request.to_string().replace(self.root.to_str().unwrap(), &on_drive(&self.root));
        writeln!(self.process.stdin.as_mut().unwrap(), "{request}").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}

/// wine shows the root as the drive Z.
fn on_drive(path: &Path) -> String {
    format!("Z:{}", path.display())
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn cases_hold_in_the_windows_build() {
    let running = RefCell::new(None::<Wine>);
    check("windows", &["case.toml", "windows.toml"], |sandbox, request| {
        let mut running = running.borrow_mut();
        running.take_if(|wine| wine.root != sandbox.root);
        running.get_or_insert_with(|| Wine::new(sandbox)).judge(&request)
    });
}

#[test]
#[cfg(windows)]
fn cases_hold_on_windows() {
    check("windows", &["case.toml", "windows.toml"], judge_here);
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn the_windows_program_wires_answers_and_undoes_without_sh() {
    let sandbox = Sandbox::new(&["feature", "dirty", "untracked"]);
    let program = sandbox.root.join("my tools/warden.exe");
    std::fs::create_dir(program.parent().unwrap()).unwrap();
    std::fs::copy(variable("WARDEN_WINDOWS_PROGRAM"), &program).unwrap();
    let run = |words: &[&str], input: Value| {
        let mut process = wine(&sandbox).arg(&program).args(words).stderr(Stdio::piped()).spawn().unwrap();
        // Only the hook reads it.
        let _ = write!(process.stdin.take().unwrap(), "{input}");
        let output = process.wait_with_output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() || words == ["hook"], "{words:?}: {printed}");
        printed
    };
    let hook = |moment: &str, line: &str| {
        let cwd = on_drive(&sandbox.repo()).replace('/', "\\");
        let call = json!({"hook_event_name": moment, "session_id": "a", "tool_use_id": "b", "cwd": cwd,
            "tool_name": "PowerShell", "tool_input": {"command": line}, "tool_response": {}});
        run(&["hook"], call)
    };

    run(&["init", "--global", "--claude"], Value::Null);
    // It runs the wired command, through cmd.
    run(&["status"], Value::Null);
    assert!(hook("PreToolUse", r"Remove-Item -Recurse .\SRC").contains("work.discard"));

    assert_eq!(hook("PreToolUse", "Remove-Item -Recurse notes"), "");
    std::fs::remove_dir_all(sandbox.repo().join("notes")).unwrap();
    hook("PostToolUse", "Remove-Item -Recurse notes");
    run(&["undo"], Value::Null);
    assert_eq!(std::fs::read_to_string(sandbox.repo().join("notes/ideas.md")).unwrap(), "ideas\n");

    sandbox.run("mkdir .warden && echo 'check: {test: \"echo done> checked.txt\"}' > .warden/check.yml");
    run(&["check"], Value::Null);
    assert_eq!(std::fs::read_to_string(sandbox.repo().join("checked.txt")).unwrap(), "done\r\n");
}
