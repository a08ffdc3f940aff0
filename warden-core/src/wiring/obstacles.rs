//! What keeps an agent from running wiring that is in place: a switch that is off, or trust not yet given.
//!
//! Trust is the person's to give, so warden only reads it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::agents::{CLAUDE, CODEX, COPILOT, GEMINI, Method, PI};
use super::{Agent, Scope, Wiring, jsonc, sha256};
use crate::disk;

pub struct Obstacle {
    pub cause: String,
    pub mend: String,
}

impl Wiring {
    pub(super) fn obstacle(&self, agent: &Agent, scope: Scope) -> Option<Obstacle> {
        self.unreadable(agent, scope).or_else(|| (agent.obstacle)(self, scope))
    }

    fn unreadable(&self, agent: &Agent, scope: Scope) -> Option<Obstacle> {
        let Method::Hooks(hooks) = &agent.method else { return None };
        let file = agent.file(self, scope)?;
        let what = hooks.unreadable(&disk::read_text(&file)?)?;
        Some(Obstacle {
            cause: format!("{} does not read a file with {what}", agent.title),
            mend: format!("save {} as plain JSON", self.shown(&file)),
        })
    }
}

fn switched_off(file: &Path, setting: &str) -> Obstacle {
    Obstacle { cause: "hooks are switched off".into(), mend: format!("remove `{setting}` from {}", file.display()) }
}

fn untrusted(program: &str) -> Obstacle {
    Obstacle {
        cause: "this folder is not trusted yet".into(),
        mend: format!("run `{program}` here, and trust the folder"),
    }
}

/// The file among these whose value at `pointer` counts, with that value. The first that sets it wins.
fn setting(wiring: &Wiring, agent: &Agent, files: &[(Scope, &str)], pointer: &str) -> Option<(PathBuf, Value)> {
    files.iter().find_map(|(scope, name)| {
        let file = agent.folder(wiring, *scope)?.join(name);
        jsonc::read(&file).pointer(pointer).cloned().map(|value| (file, value))
    })
}

fn user_file(wiring: &Wiring, agent: &Agent, name: &str) -> Value {
    agent.folder(wiring, Scope::Global).map(|folder| jsonc::read(&folder.join(name))).unwrap_or_default()
}

/// What `folders` says of the nearest folder that holds the project.
fn nearest<'v>(wiring: &Wiring, folders: impl Iterator<Item = (&'v Path, bool)>) -> Option<bool> {
    let above = folders.map(|(folder, trusted)| (disk::physical(folder), trusted));
    above.filter(|(folder, _)| wiring.project.starts_with(folder)).max().map(|found| found.1)
}

pub fn claude(wiring: &Wiring, _: Scope) -> Option<Obstacle> {
    let files =
        [(Scope::Project, "settings.local.json"), (Scope::Project, "settings.json"), (Scope::Global, "settings.json")];
    let (file, _) = setting(wiring, &CLAUDE, &files, "/disableAllHooks").filter(|set| set.1 == true)?;
    Some(switched_off(&file, "disableAllHooks"))
}

pub fn pi(wiring: &Wiring, scope: Scope) -> Option<Obstacle> {
    let saved = user_file(wiring, &PI, "trust.json");
    let saved = saved
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(folder, trust)| Some((Path::new(folder), trust.as_bool()?)));
    let by_default = || user_file(wiring, &PI, "settings.json")["defaultProjectTrust"] == "always";
    (scope == Scope::Project && !nearest(wiring, saved).unwrap_or_else(by_default)).then(|| untrusted("pi"))
}

pub fn gemini(wiring: &Wiring, _: Scope) -> Option<Obstacle> {
    let files = [(Scope::Project, "settings.json"), (Scope::Global, "settings.json")];
    if let Some((file, _)) = setting(wiring, &GEMINI, &files, "/hooksConfig/enabled").filter(|set| set.1 == false) {
        return Some(switched_off(&file, "hooksConfig.enabled"));
    }
    let lists = files.chunks(1).filter_map(|file| setting(wiring, &GEMINI, file, "/hooksConfig/disabled"));
    if let Some((file, _)) = lists.into_iter().find(|set| set.1.to_string().contains("warden")) {
        return Some(switched_off(&file, "hooksConfig.disabled"));
    }
    let moved = wiring.environment.path("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    let saved = moved.map_or_else(|| user_file(wiring, &GEMINI, "trustedFolders.json"), jsonc::read);
    let saved = saved.as_object().into_iter().flatten().filter_map(|(folder, trust)| match trust.as_str()? {
        "TRUST_PARENT" => Some((Path::new(folder).parent()?, true)),
        trust => Some((Path::new(folder), trust == "TRUST_FOLDER")),
    });
    let is_trusted = wiring.environment.get("GEMINI_CLI_TRUST_WORKSPACE") == Some("true")
        || user_file(wiring, &GEMINI, "settings.json")["security"]["folderTrust"]["enabled"] == false
        || nearest(wiring, saved) == Some(true);
    (!is_trusted).then(|| untrusted("gemini"))
}

pub fn copilot(wiring: &Wiring, scope: Scope) -> Option<Obstacle> {
    let files = [
        (Scope::Project, "copilot/settings.local.json"),
        (Scope::Project, "copilot/settings.json"),
        (Scope::Global, "settings.json"),
        (Scope::Global, "config.json"),
    ];
    if let Some((file, _)) = setting(wiring, &COPILOT, &files, "/disableAllHooks").filter(|set| set.1 == true) {
        return Some(switched_off(&file, "disableAllHooks"));
    }
    let config = user_file(wiring, &COPILOT, "config.json");
    let saved = config["trustedFolders"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_trusted = nearest(wiring, saved.map(|folder| (Path::new(folder), true))).is_some();
    (scope == Scope::Project && !is_trusted).then(|| untrusted("copilot"))
}

pub fn codex(wiring: &Wiring, scope: Scope) -> Option<Obstacle> {
    let config_of = |scope| {
        let file = CODEX.folder(wiring, scope)?.join("config.toml");
        let config: Value = disk::read_text(&file).and_then(|text| toml::from_str(&text).ok()).unwrap_or_default();
        Some((file, config))
    };
    let (own, project) = (config_of(Scope::Global)?, config_of(Scope::Project)?);
    let switch =
        [&project, &own].into_iter().find_map(|(file, config)| Some((file, config["features"]["hooks"].as_bool()?)));
    if let Some((file, false)) = switch {
        return Some(switched_off(file, "features.hooks"));
    }
    let config = own.1;
    let is_trusted = |folder: &Path| config["projects"][&*folder.to_string_lossy()]["trust_level"] == "trusted";
    // A linked worktree is trusted with its main checkout.
    let main = wiring.repo().and_then(|repo| repo.work_trees().into_iter().next());
    if scope == Scope::Project && !is_trusted(&wiring.project) && !main.is_some_and(|main| is_trusted(&main)) {
        let mend = "run `codex` here, trust the folder, and approve warden's hooks under /hooks".into();
        return Some(Obstacle { mend, ..untrusted("codex") });
    }
    let Method::Hooks(hooks) = &CODEX.method else { return None };
    let file = CODEX.file(wiring, scope)?;
    let is_approved = hooks.entries(&jsonc::read(&file), hooks.before_tool).iter().any(|entry| {
        let position: String = entry.indices.iter().map(|index| format!(":{index}")).collect();
        let state = &config["hooks"]["state"][format!("{}:pre_tool_use{position}", file.display())];
        state["enabled"] != false && state["trusted_hash"] == codex_hash(&entry.hook, entry.matcher.as_deref())
    });
    (!is_approved).then(|| Obstacle {
        cause: "the hook is not approved as it is now".into(),
        mend: "run `codex`, and approve warden's hooks under /hooks".into(),
    })
}

/// Codex approves a hook by the hash of its settings, with the defaults filled in and the keys in order.
fn codex_hash(hook: &Value, matcher: Option<&str>) -> String {
    let mut filled = json!({"async": false, "timeout": 600});
    hook.as_object().into_iter().flatten().for_each(|(key, value)| filled[key] = value.clone());
    let mut identity = json!({"event_name": "pre_tool_use", "hooks": [filled]});
    if let Some(matcher) = matcher {
        identity["matcher"] = matcher.into();
    }
    identity.sort_all_objects();
    sha256(&identity.to_string())
}
