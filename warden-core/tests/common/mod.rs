//! Throwaway repositories, and the cases in `fixtures/`.

// Each test program uses its own part of this.
#![allow(dead_code, clippy::unwrap_used, clippy::panic)]

pub mod shapes;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::Deserialize;
use serde_json::{Value, json};
use warden_core::Guard;

pub fn fixtures() -> PathBuf {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.map(|folder| folder.join("fixtures")).find(|folder| folder.is_dir()).unwrap()
}

/// Scripts by name.
pub fn states() -> BTreeMap<String, String> {
    toml::from_str(&fs::read_to_string(fixtures().join("states.toml")).unwrap()).unwrap()
}

/// Texts by path.
pub type Files = BTreeMap<String, String>;

/// A folder with the repository `shop`, its remote `origin.git`, and a `home`.
pub struct Sandbox {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Sandbox {
    pub fn empty() -> Sandbox {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir(root.join("shop")).unwrap();
        Sandbox { root, _folder: folder }
    }

    pub fn new(steps: &[impl AsRef<str>]) -> Sandbox {
        Sandbox::with_reviewed(&Files::new(), steps)
    }

    /// With these files on origin's default branch.
    pub fn with_reviewed(reviewed: &Files, steps: &[impl AsRef<str>]) -> Sandbox {
        let states = states();
        let sandbox = Sandbox::empty();
        sandbox.run(&states["base"]);
        if !reviewed.is_empty() {
            sandbox.write("shop", reviewed);
            sandbox.run("git add -A && git commit -qm policy && git push -q");
        }
        for step in steps {
            sandbox.run(&states[step.as_ref()]);
        }
        sandbox
    }

    pub fn write(&self, folder: &str, files: &Files) {
        for (name, text) in files {
            let path = self.root.join(folder).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    pub fn repo(&self) -> PathBuf {
        self.root.join("shop")
    }

    pub fn variables(&self) -> Vec<(&'static str, String)> {
        vec![
            ("ROOT", self.root.display().to_string()),
            ("HOME", self.root.join("home").display().to_string()),
            ("PATH", format!("{}/bin:{}", self.root.display(), std::env::var("PATH").unwrap())),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_EDITOR", "true".into()),
        ]
    }

    pub fn guard(&self) -> Guard {
        Guard::with_environment(self.variables().into_iter().collect())
    }

    /// `program`, to be run in the repository with nothing of this process's environment.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.repo()).env_clear().envs(self.variables()).stdin(Stdio::null());
        command
    }

    pub fn bash(&self, flags: &str, script: &str) -> Output {
        self.command("bash").args([flags, script]).output().unwrap()
    }

    /// Runs set-up, which must work.
    pub fn run(&self, script: &str) -> String {
        let output = self.bash("-ec", script);
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }
}

#[derive(Deserialize)]
struct File {
    group: Vec<Group>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Group {
    name: String,
    state: Vec<String>,
    then: String,
    reviewed: Files,
    local: Files,
    home: Files,
    cwd: String,
    helper: bool,
    allow: Vec<Value>,
    ask: BTreeMap<String, Vec<Value>>,
    deny: BTreeMap<String, Vec<Value>>,
    instead: BTreeMap<String, String>,
}

/// Puts every case to `judge`, which takes a request and gives a verdict, both as JSON.
pub fn check_fixtures(judge: impl Fn(&Sandbox, Value) -> Value) {
    let mut wrong = Vec::new();
    let mut count = 0;
    for file in fs::read_dir(fixtures().join("cases")).unwrap() {
        let file: File = toml::from_str(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        for group in file.group {
            let sandbox = Sandbox::with_reviewed(&group.reviewed, &group.state);
            sandbox.write("shop", &group.local);
            sandbox.write("home", &group.home);
            sandbox.run(&group.then);
            let mut check = |call: &Value, wanted: &str, is_right: &dyn Fn(&Value, &[Value]) -> bool| {
                let mut request: Value =
                    serde_json::from_str(&call.to_string().replace("%ROOT%", sandbox.root.to_str().unwrap())).unwrap();
                if request.is_string() {
                    request = json!({"command": request});
                }
                request["cwd"] = json!(sandbox.repo().join(&group.cwd));
                request["helper"] = json!(group.helper);
                let verdict = judge(&sandbox, request);
                count += 1;
                let is_granted_wrongly = verdict["approvable"] == true && verdict["decision"] != "allow";
                if is_granted_wrongly || !is_right(&verdict["decision"], verdict["findings"].as_array().unwrap()) {
                    wrong.push(format!(
                        "{}: {call}: wanted {wanted}, got {} {}",
                        group.name, verdict["decision"], verdict["message"]
                    ));
                }
            };
            for call in &group.allow {
                check(call, "allow", &|decision, findings| decision == "allow" && findings.is_empty());
            }
            for (wanted, rules) in [("ask", &group.ask), ("deny", &group.deny)] {
                for (rule, call) in rules.iter().flat_map(|(rule, calls)| calls.iter().map(move |call| (rule, call))) {
                    let is_it = |finding: &Value| finding["rule"] == **rule && finding["decision"] == wanted;
                    check(call, &format!("{wanted} by {rule}"), &|decision, findings| {
                        decision == wanted && findings.iter().any(is_it)
                    });
                }
            }
            for (line, instead) in &group.instead {
                check(&json!(line), instead, &|_, findings| {
                    findings.first().is_some_and(|first| first["instead"].as_str().unwrap_or_default() == instead)
                });
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{} of {count} cases are wrong:\n{}", wrong.len(), wrong.join("\n"));
}
