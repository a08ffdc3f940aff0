//! Changes to an agent's files after which it may no longer run warden as it does now.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::effect::Step;
use crate::world::hidden;
use crate::{Environment, disk};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// JSON with hooks, or with switches for them.
    Settings,
    /// JSON that lists packages to load.
    Packages,
    /// JSON that says of each folder whether it is trusted.
    Trust,
    CodexConfig,
    Plugin,
}

/// An agent's folders, the last of them in the home folder; the variable that moves that one; and the files in them.
type Files = (&'static [&'static str], Option<&'static str>, &'static [(&'static str, Kind)]);

const FILES: &[Files] = {
    use Kind::{CodexConfig, Packages, Plugin, Settings, Trust};
    &[
        (
            &[""],
            None,
            &[("managed-settings.json", Settings), ("opencode.json", Packages), ("opencode.jsonc", Packages)],
        ),
        (&[".claude"], Some("CLAUDE_CONFIG_DIR"), &[("settings.json", Settings), ("settings.local.json", Settings)]),
        (&[".codex"], Some("CODEX_HOME"), &[("hooks.json", Settings), ("config.toml", CodexConfig)]),
        (&[".gemini"], None, &[("settings.json", Settings), ("trustedFolders.json", Trust)]),
        (&[".github"], None, &[("hooks/warden.json", Settings)]),
        (
            &[".github/copilot", ".copilot"],
            Some("COPILOT_HOME"),
            &[
                ("hooks/warden.json", Settings),
                ("config.json", Settings),
                ("settings.json", Settings),
                ("settings.local.json", Settings),
            ],
        ),
        (&[".cursor"], None, &[("hooks.json", Settings)]),
        (&[".opencode", "opencode", ".config/opencode"], Some("OPENCODE_CONFIG_DIR"), &[("plugins/warden.js", Plugin)]),
        (
            &[".pi", ".pi/agent"],
            Some("PI_CODING_AGENT_DIR"),
            &[("extensions/warden.js", Plugin), ("settings.json", Packages), ("trust.json", Trust)],
        ),
    ]
};

/// Settings, as JSON pointers, with the value that turns hooks off.
const SWITCHES: &[(&str, bool)] =
    &[("/disableAllHooks", true), ("/allowManagedHooksOnly", true), ("/hooksConfig/enabled", false)];
/// Variables through which a settings file can change which warden runs, or which policy it reads.
const STEERING: &[&str] = &["PATH", "HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"];

/// The parts of a file that bear on warden.
#[derive(Default)]
struct Parts {
    /// None of these may go.
    needed: Vec<Value>,
    /// None of these may be added.
    switches: Vec<Value>,
}

/// Whether giving `path` this `text`, or else removing it with all below it, may turn warden off.
pub fn unwires(step: &Step, path: &Path, text: Option<&str>) -> bool {
    let world = &step.world;
    files_at(path, world.environment()).iter().filter(|file| text.is_none() || file.0 == path).any(|(file, kind)| {
        let old =
            if world.exists(file) { parts(*kind, &world.with_files_read(&world.text(file))) } else { Parts::default() };
        match text.map(|text| world.with_files_read(text)) {
            Some(text) if !hidden::is_known(&text) => {
                let has_switches = matches!(kind, Kind::Settings | Kind::CodexConfig);
                !old.needed.is_empty() || (has_switches && file.parent().is_some_and(|folder| world.exists(folder)))
            }
            text => {
                let new = text.map(|text| parts(*kind, &text)).unwrap_or_default();
                !old.needed.iter().all(|part| new.needed.contains(part))
                    || !new.switches.iter().all(|switch| old.switches.contains(switch))
            }
        }
    })
}

/// The agents' files that are at `path`, or could be below it.
fn files_at(path: &Path, environment: &Environment) -> Vec<(PathBuf, Kind)> {
    let (mut found, leaf) = (Vec::new(), disk::name(path));
    for (folders, variable, files) in FILES {
        let moved = variable.and_then(|name| environment.path(name)).map(disk::physical);
        // Nearly every path is ruled out by its last part alone.
        let is_part = |known: &str| known.split('/').any(|part| part == leaf);
        let is_folder = folders.iter().copied().any(is_part) || moved.as_deref() == Some(path);
        for (name, kind) in files.iter().filter(|file| is_folder || is_part(file.0)) {
            for known in folders.iter().map(|folder| Path::new(folder).join(name)) {
                let start = known.ancestors().find(|start| !start.as_os_str().is_empty() && path.ends_with(start));
                let rest = start.and_then(|start| known.strip_prefix(start).ok());
                found.extend(rest.map(|rest| (path.iter().chain(rest).collect(), *kind)));
            }
            // The file may be a link into a folder of dotfiles, and a write lands behind the link.
            let own = moved.clone().or_else(|| Some(environment.home()?.join(folders.last()?)));
            found.extend(own.map(|own| (disk::physical(&own.join(name)), *kind)).filter(|own| own.0.starts_with(path)));
        }
    }
    found
}

fn parts(kind: Kind, text: &str) -> Parts {
    let json = || {
        jsonc_parser::parse_to_serde_value::<Value>(text.trim_start_matches('\u{feff}'), &Default::default())
            .unwrap_or_default()
    };
    match kind {
        Kind::Settings => {
            let mut parts = settings(&json());
            // Most agents pass over a file with a comment in it, without a word.
            let is_unreadable = !parts.needed.is_empty() && serde_json::from_str::<Value>(text).is_err();
            parts.switches.extend(is_unreadable.then(|| "not plain JSON".into()));
            parts
        }
        Kind::Packages => {
            let json = json();
            let listed = ["plugin", "plugins", "packages", "extensions"].into_iter().flat_map(|key| list(&json[key]));
            let is_exclusion = |entry: &Value| entry.as_str().is_some_and(|entry| entry.starts_with(['-', '!']));
            let (switches, needed) = listed.filter(names_warden).cloned().partition(is_exclusion);
            Parts { needed, switches }
        }
        Kind::Trust => {
            let json = json();
            let folders = json.as_object().into_iter().flatten().map(|entry| json!(entry));
            let (switches, needed) = folders.partition(|entry| entry[1] == false || entry[1] == "DO_NOT_TRUST");
            Parts { needed, switches }
        }
        Kind::CodexConfig => codex_config(text),
        Kind::Plugin => Parts { needed: vec![text.into()], switches: Vec::new() },
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn names_warden(value: &&Value) -> bool {
    value.to_string().contains("warden")
}

fn settings(settings: &Value) -> Parts {
    let mut needed = list(&settings["trustedFolders"]).to_vec();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        for group in list(groups) {
            let hooks = group["hooks"].as_array().map_or(std::slice::from_ref(group), Vec::as_slice);
            needed.extend(hooks.iter().filter(names_warden).map(|hook| json!([event, group["matcher"], hook])));
        }
    }
    let off = SWITCHES.iter().filter(|(pointer, off)| settings.pointer(pointer).is_some_and(|value| value == off));
    let steering = STEERING.iter().filter_map(|name| Some(json!([name, settings["env"].get(name)?])));
    let disabled = list(&settings["hooksConfig"]["disabled"]).iter().filter(names_warden).cloned();
    Parts { needed, switches: off.map(|switch| switch.0.into()).chain(steering).chain(disabled).collect() }
}

/// Read by the line, each with its table's header, which keeps a TOML parser out of the libraries.
fn codex_config(text: &str) -> Parts {
    let (mut parts, mut table) = (Parts::default(), "");
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            table = line;
            continue;
        }
        let setting = format!("{table}{line}").replace(' ', "");
        let is_about_hooks = setting.contains("hooks");
        if is_about_hooks && setting.contains("=false") {
            parts.switches.push(setting.into());
        } else if (is_about_hooks && (line.contains("trusted_hash") || line.contains("warden")))
            || line.contains("\"trusted\"")
        {
            parts.needed.push(setting.into());
        }
    }
    parts
}
