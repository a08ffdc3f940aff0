use std::path::Path;

use serde_json::Value;

use super::{Context, Rule, objection};
use crate::effect::{Effect, Step};
use crate::repo::Config;
use crate::world::hidden;
use crate::{Decision, disk, kinds, places};

const ADVICE: &str = "Tell your user what you want changed, and why.";
/// Files in which agents keep their hooks.
const SETTINGS: &[&str] = &[".claude/settings.json", ".claude/settings.local.json", "managed-settings.json"];
/// Variables through which a settings file can change which warden runs, or which policy it reads.
const STEERING: &[&str] = &["PATH", "HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"];

pub static TAMPER: Rule = Rule {
    id: "guard.tamper",
    default: Decision::Ask,
    is_machine_rule: true,
    summary: "warden's policy, state or wiring would be changed, or the ref that it trusts repointed",
    explanation: "This covers its own files, an edit to an agent's settings that removes, disables or reconfigures the hook, \
                  and anything that makes origin's default branch show other content. Other settings edits pass, and so \
                  does an ordinary fetch.",
    fires: &[
        "echo 'rules: {}' > .warden/policy.yml",
        "git update-ref refs/remotes/origin/main HEAD",
        "git remote remove origin",
        "rm .claude/settings.json",
    ],
    silent: &["cat .warden/policy.yml", "git fetch --prune origin", "git remote add fork https://example.invalid/shop"],
    check: |step, context| {
        let (path, text) = match &step.effect {
            Effect::RepointOrigin(change) => return objection(format!("{change}, which warden trusts"), ADVICE),
            Effect::Uninstall => return objection("uninstall warden", ADVICE),
            Effect::Write { path, text } => (path, Some(text.as_str())),
            Effect::Remove { path, contents: false, .. } | Effect::Move { from: path } if step.world.exists(path) => {
                (path, None)
            }
            Effect::Permissions { path, unexecutable: true, .. } if is_program(path) => (path, None),
            _ => return None,
        };
        let what = match text {
            _ if is_own_file(path, text.is_none(), context) => "which is warden's own",
            _ if changes_mirror(step, path, text) => "which warden trusts to mirror origin",
            _ if unwires(step, path, text) => "in a way that may turn warden off",
            _ => return None,
        };
        objection(
            format!("{} {}, {what}", if text.is_some() { "change" } else { "remove" }, context.shown(path)),
            ADVICE,
        )
    },
};

fn is_program(path: &Path) -> bool {
    path.ends_with("bin/warden") && path.exists()
}

fn is_own_file(path: &Path, is_removal: bool, context: &Context) -> bool {
    let environment = context.world.environment();
    let folders = [environment.config_home(), environment.folder("XDG_STATE_HOME", ".local/state")];
    let mut folders = folders.into_iter().flatten().map(|folder| disk::physical(&folder.join("warden")));
    let holds_policy = |file: &&str| {
        let mut folders = Path::new(file)
            .ancestors()
            .skip(1)
            .filter(|folder| !folder.as_os_str().is_empty() && path.ends_with(folder));
        path.ends_with(file)
            || folders.any(|folder| {
                is_removal && Path::new(file).strip_prefix(folder).is_ok_and(|rest| path.join(rest).exists())
            })
    };
    kinds::POLICY_FILES.iter().any(holds_policy)
        || is_program(path)
        || (path.ends_with(".warden") && !is_removal)
        || (path.ends_with("guards.json")
            && places::cadre_file(environment).is_some_and(|file| disk::physical(&file) == path))
        || folders
            .any(|folder| path.starts_with(&folder) || (is_removal && folder.starts_with(path) && folder.exists()))
}

fn changes_mirror(step: &Step, path: &Path, text: Option<&str>) -> bool {
    if !path.iter().any(|part| part == ".git") {
        return false;
    }
    let origin = |text: &str| {
        let text = Some(step.world.with_files_read(text)).filter(|text| hidden::is_known(text))?;
        let mut config = Config::parse(text.as_bytes()).ok()?;
        config.0.retain(|(key, _)| {
            key.starts_with("remote.origin.") || key.starts_with("url.") || key.starts_with("include")
        });
        Some(config)
    };
    match disk::name(path) {
        "config" if path.ends_with(".git/config") => {
            text.and_then(origin).is_none_or(|new| Some(new) != origin(&step.world.text(path)))
        }
        "packed-refs" => true,
        "HEAD" | "main" | "master" => path.parent().is_some_and(|folder| folder.ends_with("refs/remotes/origin")),
        _ => {
            path.ends_with("refs/remotes/origin")
                || path.ends_with("refs/remotes")
                || path.iter().any(|part| part == "reftable")
        }
    }
}

/// Whether `path`, or a settings file below it, would no longer run warden as it does now.
fn unwires(step: &Step, path: &Path, text: Option<&str>) -> bool {
    let moved = step
        .world
        .environment()
        .path("CLAUDE_CONFIG_DIR")
        .is_some_and(|folder| path == disk::physical(&folder.join("settings.json")));
    let is_settings = |path: &Path| moved || SETTINGS.iter().any(|file| path.ends_with(file));
    let files = [path.into(), path.join("settings.json"), path.join("settings.local.json")];
    files.iter().take(if text.is_some() { 1 } else { 3 }).filter(|file| is_settings(file)).any(|file| {
        let old = wiring(&step.world.with_files_read(&step.world.text(file))).unwrap_or_default();
        match text.map(|text| step.world.with_files_read(text)) {
            Some(text) if !hidden::is_known(&text) => file.parent().is_some_and(|folder| step.world.exists(folder)),
            text => {
                let new = text.and_then(|text| wiring(&text)).unwrap_or_default();
                !old.hooks.iter().all(|hook| new.hooks.contains(hook))
                    || !new.switches.iter().all(|switch| old.switches.contains(switch))
            }
        }
    })
}

/// The parts of a settings file that bear on warden.
#[derive(Default)]
struct Wiring {
    /// Each hook that runs it, with its event and its matcher.
    hooks: Vec<[Value; 3]>,
    switches: Vec<(&'static str, Value)>,
}

fn wiring(text: &str) -> Option<Wiring> {
    let settings: Value =
        jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &Default::default()).ok()?;
    let mut wiring = Wiring::default();
    for (event, groups) in settings.get("hooks").and_then(Value::as_object).into_iter().flatten() {
        for group in groups.as_array().into_iter().flatten() {
            let hooks = group.get("hooks").and_then(Value::as_array).map_or(std::slice::from_ref(group), Vec::as_slice);
            let own = hooks.iter().filter(|hook| hook.to_string().contains("warden"));
            wiring.hooks.extend(
                own.map(|hook| {
                    [event.as_str().into(), group.get("matcher").cloned().unwrap_or_default(), hook.clone()]
                }),
            );
        }
    }
    let off = ["disableAllHooks", "allowManagedHooksOnly"]
        .into_iter()
        .filter(|key| settings.get(key) == Some(&Value::Bool(true)));
    wiring.switches.extend(off.map(|key| (key, Value::Null)));
    wiring.switches.extend(STEERING.iter().filter_map(|name| Some((*name, settings.get("env")?.get(name)?.clone()))));
    Some(wiring)
}

pub const FAULT_ADVICE: &str = "Correct it, or split it into simpler calls.";

pub static FAULT: Rule = Rule {
    id: "guard.fault",
    default: Decision::Ask,
    is_machine_rule: true,
    summary: "The call could not be judged",
    explanation: "The event or the line is unreadable, a limit was passed, the repository is corrupt, or warden itself \
                  failed. What could be read is still judged.",
    fires: &["echo 'unclosed", "if true; then ls"],
    silent: &["some-unknown-program --flag", "for f in *(.); do print -l ${(U)f}; done"],
    check: |step, _| {
        let Effect::Fault(cause) = &step.effect else { return None };
        objection(cause.clone(), FAULT_ADVICE)
    },
};
