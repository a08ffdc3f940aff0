//! Codex CLI.

use std::path::Path;

use serde_json::{Value, json};

use crate::action::Action;
use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method, RecordedCall, Transcripts};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{Entry, HookEvent, Hooks};
use crate::agents::managed::Managed;
use crate::agents::masking::{self, Masking};
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile, Switch};
use crate::agents::site::{Obstacle, Site, WiringScope};
use crate::agents::start::{Start, Unloaded};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, lines};
use crate::{Decision, Verdict, hash};

impl Format {
    /// Codex CLI.
    #[allow(non_upper_case_globals)]
    pub const Codex: Format = Format("codex");
}

/// It has no event for a failure.
const HOOKS: Hooks = Hooks {
    events: &[
        HookEvent { name: "PreToolUse", moment: Moment::BeforeTool },
        HookEvent { name: "PostToolUse", moment: Moment::AfterTool },
        HookEvent { name: "SessionStart", moment: Moment::Start },
        HookEvent { name: "PermissionRequest", moment: Moment::Prompt },
    ],
    reads_bom: false,
    ..claude_hooks::HOOKS
};

pub static AGENT: Agent = Agent {
    format: Format::Codex,
    title: "Codex",
    searches_upward: true,
    programs: &["codex"],

    recognises: |event| event.has("turn_id") && !event.has("prompt_id"),
    // It runs the call if it is answered with an ask.
    dialect: Dialect { can_ask: |_| false, answer_call, masking: MASKING, ..claude_hooks::DIALECT },
    tools: Tools {
        list: &[
            Tool { names: "Bash exec_command", kind: ToolKind::Shell },
            Tool { names: "apply_patch", kind: ToolKind::Patch },
            Tool { names: "view_image", kind: ToolKind::Read },
            Tool { names: "write_stdin exec js_repl", kind: ToolKind::Unseen },
            Tool {
                names: "close_agent list_agent_models list_agents list_mcp_resource_templates list_mcp_resources \
                        read_mcp_resource request_permissions request_user_input resume_agent send_input \
                        send_message spawn_agent tool_search update_plan wait_agent web_search",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments { line: &["command"], path: &["path"], patch: &["command"], ..Arguments::NONE },
        // No hook sees `write_stdin`.
        types_unseen: true,
        ..Tools::NONE
    },
    transcript: Some(Transcripts { folder: "sessions", calls: transcript, cwd: "/payload/cwd" }),

    folders: Folders {
        project: Some(".codex"),
        user: ".codex",
        moved_by: &[FolderVariable { name: "CODEX_HOME", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "hooks.json",
    method: Method::Hooks(HOOKS),
    settings: &[
        SettingsFile { place: Place::Project, name: "config.toml", holds: Holds::HooksAnd(config_parts) },
        SettingsFile { place: Place::User, name: "config.toml", holds: Holds::HooksAnd(config_parts) },
    ],
    switches: &[Switch::Flag { key: "features.hooks", off: false }],
    managed: Managed {
        folders: ["/etc/codex", "/etc/codex", r"C:\ProgramData\OpenAI\Codex"],
        wired_file: "hooks.json",
        settings: &["requirements.toml", "managed_config.toml"],
        ..Managed::NONE
    },
    unloads,
    missing_trust,
    credentials: &[".codex/auth.json"],
    mcp: Mcp { by_hand: "run `codex mcp add warden -- warden mcp`", ..Mcp::USUAL },
    ..Agent::USUAL
};

/// It ignores `updatedToolOutput`. A block comes too late to stop the call, and its reason takes the output's place.
const MASKING: Masking = Masking {
    output: Event::result,
    replace: |_, masked, message| {
        let reason = format!("{}\n{message}", masking::as_text(&masked));
        Some(Answer::json(&json!({"decision": "block", "reason": reason, "systemMessage": message})))
    },
};

/// A key that Codex does not know makes it run the call, so a refusal has no `systemMessage`.
fn answer_call(event: &Event, verdict: &Verdict) -> Answer {
    match verdict.decision {
        Decision::Allow => claude_hooks::no_objection(event, verdict),
        Decision::Ask | Decision::Deny => Answer::json(&claude_hooks::objection(event, verdict)),
    }
}

/// The trust in projects and in hooks, and the hooks that are switched off one by one or in a profile.
fn config_parts(config: &Value) -> Parts {
    let mut parts = Parts::default();
    for (folder, project) in settings::members(&config["projects"]) {
        if project["trust_level"] == "trusted" {
            parts.needed.push(json!({"project": folder}));
        }
    }
    for (hook, state) in settings::members(&config["hooks"]["state"]) {
        if let Some(hash) = state.get("trusted_hash") {
            parts.needed.push(json!({"hook": hook, "hash": hash}));
        }
        if state["enabled"] == false {
            parts.harmful.push(json!({"hook": hook}));
        }
    }
    let profiles = settings::members(&config["profiles"]).map(|(name, profile)| (name.as_str(), profile));
    for (name, profile) in profiles.chain([("", config)]) {
        for (feature, is_on) in settings::members(&profile["features"]) {
            if feature.contains("hooks") && is_on == false {
                parts.harmful.push(json!({"profile": name, "feature": feature}));
            }
        }
    }
    parts
}

/// The approval of each hook is in the person's config.
fn unloads(start: &Start) -> Option<Unloaded> {
    let disables = start.values("--disable").any(|feature| feature.contains("hooks")).then_some("--disable");
    let overrides = start.values("-c --config").find(|setting| (start.turns_off)(setting));
    let saves = matches!(start.words, [group, verb, name] if group == "features" && verb == "disable" && name.contains("hooks"));
    let by = disables.or(overrides).or(saves.then_some("features disable"));
    start.by("--ignore-user-config", "").or_else(|| by.map(Unloaded::all))
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    if site.scope == WiringScope::Managed {
        return None;
    }
    let config = site.user_settings("config.toml");
    let is_trusted = |folder: &Path| config["projects"][&*folder.to_string_lossy()]["trust_level"] == "trusted";
    // A linked worktree is trusted with its main checkout.
    if site.scope == WiringScope::Project
        && !is_trusted(site.project)
        && !site.main_checkout.as_deref().is_some_and(is_trusted)
    {
        let mend = "run `codex` here, trust the folder, and approve warden's hooks under /hooks".into();
        return Some(Obstacle { mend, ..Obstacle::untrusted_folder("codex") });
    }
    let is_approved = |entry: &Entry| {
        let position: String = entry.indices.iter().map(|index| format!(":{index}")).collect();
        let state = &config["hooks"]["state"][format!("{}:pre_tool_use{position}", site.wired_file.display())];
        state["enabled"] != false && state["trusted_hash"] == approval_hash(entry)
    };
    if HOOKS.entries_before_tool(&settings::read(&site.wired_file)).iter().any(is_approved) {
        return None;
    }
    Some(Obstacle {
        cause: "the hook is not approved as it is now".into(),
        mend: "run `codex`, and approve warden's hooks under /hooks".into(),
    })
}

/// Codex approves a hook by the hash of its settings, with the defaults filled in and the keys in order.
fn approval_hash(entry: &Entry) -> String {
    let mut filled = json!({"async": false, "timeout": 600});
    for (key, value) in settings::members(&entry.hook) {
        filled[key] = value.clone();
    }
    let mut identity = json!({"event_name": "pre_tool_use", "hooks": [filled]});
    if let Some(matcher) = &entry.matcher {
        identity["matcher"] = matcher.as_str().into();
    }
    identity.sort_all_objects();
    format!("sha256:{}", hash::sha256(identity.to_string().as_bytes()))
}

fn transcript(entry: &Value) -> Vec<RecordedCall> {
    let item = entry.get("payload").unwrap_or(entry);
    let arguments = item["arguments"].as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let folder = arguments.and_then(|arguments| arguments.get("workdir")?.as_str().map(String::from));
    Vec::from_iter(recorded_action(item).map(|action| RecordedCall { action, by_helper: false, folder }))
}

fn recorded_action(item: &Value) -> Option<Action> {
    let tool = |input| Some(Action::Tool { name: item["name"].as_str()?.into(), input });
    let arguments = match item["type"].as_str()? {
        "custom_tool_call" => return tool(json!({"command": item["input"]})),
        "local_shell_call" => item["action"].clone(),
        "function_call" => serde_json::from_str(item["arguments"].as_str()?).ok()?,
        _ => return None,
    };
    match arguments.get("cmd").or(arguments.get("command")) {
        Some(Value::String(line)) => Some(Action::Command(line.clone())),
        Some(Value::Array(words)) => Some(Action::Command(lines::of_argv(words.iter().filter_map(Value::as_str)))),
        _ => tool(arguments),
    }
}
