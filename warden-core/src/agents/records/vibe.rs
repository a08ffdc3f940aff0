//! Mistral Vibe.

use std::path::Path;

use serde_json::{Value, json};

use crate::agents::agent::{Agent, FolderVariable, Folders, Method};
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{self, FailClosed, HookEvent, Hooks, Layout};
use crate::agents::masking::{self, Masking};
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile};
use crate::agents::site::{Obstacle, SavedTrust, Site, WiringScope};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};
use crate::agents::{claude_hooks, hook_command};
use crate::{Decision, Verdict};

impl Format {
    /// Mistral Vibe.
    #[allow(non_upper_case_globals)]
    pub const Vibe: Format = Format("vibe");
}

const TRUST: &str = "trusted_folders.toml";

/// It has no event at the start.
const EVENTS: &[HookEvent] = &[
    HookEvent { name: "pre_tool", moment: Moment::BeforeTool },
    HookEvent { name: "post_tool", moment: Moment::AfterTool },
];

pub static AGENT: Agent = Agent {
    format: Format::Vibe,
    title: "Mistral Vibe",
    programs: &["vibe"],

    recognises: |event| matches!(event.name(), Some("pre_tool" | "post_tool")),
    dialect: Dialect {
        moment: |event| event.name().map_or(Moment::BeforeTool, |name| hooks::moment_of(EVENTS, name)),
        run_keys: &["parent_session_id", "session_id"],
        call_key: "tool_call_id",
        helper_key: "parent_session_id",
        answer_call,
        answer_after: |_, message| message.map(|message| Answer::json(&telling(message))).unwrap_or_default(),
        masking: Masking { output: |event| event.fields.get("tool_output_text"), replace },
        ..claude_hooks::DIALECT
    },
    // The model knows a tool by a short name, and a hook by one with its group.
    tools: Tools {
        list: &[
            Tool { names: "bash file_system.bash process.start", kind: ToolKind::Shell },
            Tool { names: "process.write", kind: ToolKind::Typing },
            Tool { names: "write_file file_system.write_file", kind: ToolKind::Write },
            Tool { names: "edit search_replace file_system.search_replace", kind: ToolKind::Edit },
            Tool { names: "read_file file_system.read_file", kind: ToolKind::Read },
            Tool { names: "grep", kind: ToolKind::Search },
            Tool { names: "web_fetch vibe.web_fetch", kind: ToolKind::Fetch },
            Tool {
                names: "agents.interrupt agents.list agents.list_configs agents.send_message agents.spawn \
                        ask_user_question process.list process.output process.stop run_typescript \
                        search_tool_functions self.sleep self.wait skill skill.read todo unified_harness_scratchpad \
                        vibe.todo wait web_search",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments { folder: &["cwd"], typed: &["text"], path: &["file_path", "path"], ..Arguments::USUAL },
        ..Tools::NONE
    },
    shell_event: |line| json!({"hook_event_name": "pre_tool", "tool_name": "file_system.bash", "tool_input": {"command": line}}),

    folders: Folders {
        project: Some(".vibe"),
        user: ".vibe",
        moved_by: &[FolderVariable { name: "VIBE_HOME", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "hooks.toml",
    method: Method::Hooks(Hooks {
        events: EVENTS,
        layout: Layout::Tables { event_key: "type", is_named: true },
        fail_closed: Some(FailClosed { key: "strict", value: || true.into() }),
        reads_bom: false,
        ..claude_hooks::HOOKS
    }),
    settings: &[SettingsFile { place: Place::User, name: TRUST, holds: Holds::Only(trusted_folders) }],
    rejects: takes_wardens_name,
    missing_trust,
    credentials: &[".vibe/.env"],
    ..Agent::USUAL
};

fn answer_call(_: &Event, verdict: &Verdict) -> Answer {
    match verdict.decision {
        Decision::Allow if verdict.message.is_empty() => Answer::default(),
        Decision::Allow => Answer::json(&json!({"system_message": verdict.message})),
        Decision::Ask | Decision::Deny => Answer::json(&json!({"decision": "deny", "reason": verdict.message})),
    }
}

fn telling(message: &str) -> Value {
    json!({"system_message": message, "hook_specific_output": {"additional_context": message}})
}

/// A denial comes too late to stop the call, and its reason takes the output's place.
fn replace(_: &Event, masked: Value, message: &str) -> Option<Answer> {
    let mut answer = telling(message);
    (answer["decision"], answer["reason"]) = ("deny".into(), masking::as_text(&masked).into());
    Some(Answer::json(&answer))
}

/// Of two hooks with one name only the first runs, and a project's come before the person's.
fn takes_wardens_name(file: &Value) -> Option<String> {
    let is_other = |hook: &&Value| !hook["command"].as_str().is_some_and(hook_command::runs_warden);
    let mut names = settings::list(&file["hooks"]).iter().filter(is_other).filter_map(|hook| hook["name"].as_str());
    names.find(|name| *name == "warden-pre_tool").map(|name| format!("another hook has the name {name}"))
}

fn trusted_folders(file: &Value) -> Parts {
    Parts { needed: settings::list(&file["trusted"]).into(), harmful: settings::list(&file["untrusted"]).into() }
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    if site.scope == WiringScope::Global {
        let cause = takes_wardens_name(&settings::read(&site.project.join(".vibe/hooks.toml")))?;
        return Some(Obstacle { cause, mend: "rename it in .vibe/hooks.toml".into() });
    }
    let file = site.user_settings(TRUST);
    let saved = [("trusted", true), ("untrusted", false)].into_iter().flat_map(|(key, is_trusted)| {
        let folders = settings::list(&file[key]).iter().filter_map(Value::as_str);
        folders.map(move |folder| SavedTrust { folder: Path::new(folder), is_trusted })
    });
    (site.is_trusted(saved) != Some(true)).then(|| Obstacle::untrusted_folder("vibe"))
}
