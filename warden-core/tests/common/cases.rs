//! The cases in `fixtures/cases`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use warden_core::Decision;

use super::{Files, Sandbox, fixtures, is_current};

#[derive(Deserialize)]
struct CaseFile {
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
    varies: Vec<Value>,
}

/// A call, with all that its group says of it.
struct Case {
    call: Value,
    /// Every rule that fires. `None` if the group gives only its `instead`.
    findings: Option<BTreeSet<Fired>>,
    instead: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Fired {
    decision: Decision,
    rule: String,
}

/// Puts every case to `judge`, which takes a request and gives a verdict, both as JSON. Its messages must be those in
/// `fixtures/messages`.
pub fn check_all(judge: impl Fn(&Sandbox, Value) -> Value) {
    let mut wrong = Vec::new();
    for path in files() {
        let messages = check_file(&path, &[], &judge, &mut wrong);
        let snapshot = format!("fixtures/messages/{}.txt", path.file_stem().unwrap().display());
        if !is_current(&snapshot, &format!("{}\n", messages.trim_end())) {
            wrong.push(format!("{snapshot} differs: run WARDEN_BLESS=1 cargo test --test fixtures, and read its diff"));
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

/// The files of cases, or those that `WARDEN_CASES` names.
pub fn files() -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| {
        std::env::var("WARDEN_CASES")
            .map_or(true, |names| names.split(',').any(|name| path.file_stem().unwrap() == name))
    };
    let all = fs::read_dir(fixtures().join("cases")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = all.filter(is_wanted).collect();
    assert!(!files.is_empty(), "WARDEN_CASES names no file");
    files
}

/// Adds a line to `wrong` for each case that does not get its verdict. Gives the messages. The groups with a name in
/// `skipped` are not set up.
pub fn check_file(
    path: &Path,
    skipped: &[&String],
    judge: impl Fn(&Sandbox, Value) -> Value,
    wrong: &mut Vec<String>,
) -> String {
    let file: CaseFile = toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let mut messages = String::new();
    for group in file.group.into_iter().filter(|group| !skipped.contains(&&group.name)) {
        let sandbox = group.sandbox();
        messages += &format!("## {}\n\n", group.name);
        for case in group.cases() {
            let verdict = judge(&sandbox, group.request(&case.call, &sandbox));
            let message = steady(verdict["message"].as_str().unwrap(), &sandbox);
            if let Some(wanted) = case.unmet_by(&verdict) {
                wrong.push(format!("{}: {}: wanted {wanted}, got {message:?}", group.name, case.call));
            }
            if !message.is_empty() && !group.varies.contains(&case.call) {
                messages += &format!("{}\n{message}\n\n", case.call);
            }
        }
    }
    messages
}

/// `message` without what differs from run to run: the sandbox's folder, and the ids of commits.
fn steady(message: &str, sandbox: &Sandbox) -> String {
    let is_commit = |word: &str| word.len() >= 12 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let words: Vec<_> = message.split(' ').map(|word| if is_commit(word) { "%COMMIT%" } else { word }).collect();
    words.join(" ").replace(sandbox.root.to_str().unwrap(), "%ROOT%")
}

impl Group {
    fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::with_reviewed(&self.reviewed, &self.state);
        sandbox.write("shop", &self.local);
        sandbox.write("home", &self.home);
        sandbox.run(&self.then);
        sandbox
    }

    fn request(&self, call: &Value, sandbox: &Sandbox) -> Value {
        let call = call.to_string().replace("%ROOT%", sandbox.root.to_str().unwrap());
        let call: Value = serde_json::from_str(&call).unwrap();
        let mut request = if call.is_string() { json!({"command": call}) } else { call };
        request["cwd"] = json!(sandbox.repo().join(&self.cwd));
        request["helper"] = json!(self.helper);
        request
    }

    /// One for each call, however often the group lists it.
    fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for (decision, rules) in [(Decision::Ask, &self.ask), (Decision::Deny, &self.deny)] {
            for (rule, calls) in rules {
                for call in calls {
                    case_of(&mut cases, call)
                        .findings
                        .get_or_insert_default()
                        .insert(Fired { decision, rule: rule.clone() });
                }
            }
        }
        for (line, instead) in &self.instead {
            case_of(&mut cases, &json!(line)).instead = Some(instead.clone());
        }
        let allowed = |call: &Value| Case { call: call.clone(), findings: Some(BTreeSet::new()), instead: None };
        cases.extend(self.allow.iter().map(allowed));
        cases
    }
}

fn case_of<'c>(cases: &'c mut Vec<Case>, call: &Value) -> &'c mut Case {
    let index = cases.iter().position(|case| case.call == *call).unwrap_or_else(|| {
        cases.push(Case { call: call.clone(), findings: None, instead: None });
        cases.len() - 1
    });
    &mut cases[index]
}

impl Case {
    /// What it wants and `verdict` does not give.
    fn unmet_by(&self, verdict: &Value) -> Option<String> {
        let fired = BTreeSet::<Fired>::deserialize(&verdict["findings"]).unwrap();
        let strictest = fired.last().map_or(Decision::Allow, |fired| fired.decision);
        if verdict["decision"] != json!(strictest) {
            return Some(format!("the decision {strictest}"));
        }
        if verdict["approvable"] == true && !fired.is_empty() {
            return Some("no approval beside a finding".into());
        }
        if let Some(wanted) = &self.findings
            && *wanted != fired
        {
            return Some(format!("{} and not {}", listed(wanted), listed(&fired)));
        }
        let offered = verdict["findings"].get(0).map(|first| first["instead"].as_str().unwrap_or_default());
        self.instead.as_deref().filter(|wanted| offered != Some(wanted)).map(|wanted| format!("the instead {wanted:?}"))
    }
}

fn listed(findings: &BTreeSet<Fired>) -> String {
    let keys: Vec<_> = findings.iter().map(|fired| format!("{}.{}", fired.decision, fired.rule)).collect();
    format!("[{}]", keys.join(", "))
}
