//! GitHub Copilot CLI, through its own hook files.

use std::path::Path;

use serde_json::{Value, json};

use crate::agents::agent::{Agent, FolderVariable, Folders, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{HookEvent, Hooks, Layout};
use crate::agents::managed::Managed;
use crate::agents::masking::Masking;
use crate::agents::schema::{self, Type};
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile, Switch};
use crate::agents::site::{Obstacle, SavedTrust, Site, WiringScope};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};
use crate::{Decision, Verdict};

impl Format {
    /// GitHub Copilot CLI.
    #[allow(non_upper_case_globals)]
    pub const Copilot: Format = Format("copilot");
}

pub const HOOKS: Hooks = Hooks {
    events: &[
        HookEvent { name: "preToolUse", moment: Moment::BeforeTool },
        HookEvent { name: "postToolUse", moment: Moment::AfterTool },
        HookEvent { name: "postToolUseFailure", moment: Moment::AfterTool },
        HookEvent { name: "sessionStart", moment: Moment::Start },
    ],
    layout: Layout::Flat,
    versioned: true,
    fail_closed: None,
    blocks_if_missing: true,
    timeout: None,
    counts_milliseconds: false,
    reads_comments: false,
    reads_bom: false,
};

pub static AGENT: Agent = Agent {
    format: Format::Copilot,
    title: "Copilot CLI",
    searches_upward: true,
    programs: &["copilot"],

    recognises: |event| {
        event.has("sessionId") && ["hook_event_name", "hookEventName", "toolInput"].iter().all(|key| !event.has(key))
    },
    dialect: Dialect {
        moment,
        call: |event| event.tool_call("toolName", "toolArgs"),
        run_keys: &["sessionId"],
        helper_key: "agentId",
        named_agent_key: "agentType",
        // With nobody there, an ask is refused, even under `--allow-all`.
        can_ask: |_| true,
        answer_call,
        answer_after: |_, message| message.map(context).unwrap_or_default(),
        masking: Masking { output: Event::result, replace },
        answer_start: context,
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "bash", kind: ToolKind::Shell },
            Tool { names: "powershell", kind: ToolKind::PowerShell },
            Tool { names: "write_bash", kind: ToolKind::Typing },
            Tool { names: "create", kind: ToolKind::Write },
            Tool { names: "edit", kind: ToolKind::Edit },
            Tool { names: "apply_patch", kind: ToolKind::Patch },
            Tool { names: "view", kind: ToolKind::Read },
            Tool { names: "grep rg", kind: ToolKind::Search },
            Tool { names: "web_fetch", kind: ToolKind::Fetch },
            Tool { names: "write_powershell", kind: ToolKind::Unseen },
            Tool {
                names: "ask_user exit_plan_mode fetch_copilot_cli_documentation glob list_agents list_bash \
                        list_powershell read_agent read_bash read_powershell report_intent session_store_sql skill \
                        sql stop_bash stop_powershell store_memory task task_complete update_todo web_search \
                        write_agent",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            line: &["command"],
            typed: &["input"],
            path: &["path"],
            paths: &["path", "paths"],
            content: &["file_text"],
            old_text: &["old_str"],
            new_text: &["new_str"],
            patch: &["input", "patch"],
            url: &["url"],
            ..Arguments::NONE
        },
        ..Tools::NONE
    },
    shell_event: |line| json!({"sessionId": "status", "toolName": "bash", "toolArgs": {"command": line}}),

    folders: Folders {
        project: Some(".github"),
        project_is_shared: true,
        user: ".copilot",
        moved_by: &[FolderVariable { name: "COPILOT_HOME", subfolder: None }],
    },
    wired_file: "hooks/warden.json",
    method: Method::Hooks(HOOKS),
    settings: &[
        SettingsFile { place: Place::Project, name: "copilot/settings.local.json", holds: Holds::Hooks },
        SettingsFile { place: Place::Project, name: "copilot/settings.json", holds: Holds::Hooks },
        SettingsFile { place: Place::User, name: "settings.json", holds: Holds::HooksAnd(trusted_folders) },
        SettingsFile { place: Place::User, name: "config.json", holds: Holds::HooksAnd(trusted_folders) },
    ],
    switches: &[Switch::Flag { key: "disableAllHooks", off: true }],
    rejects,
    managed: Managed {
        folders: ["/etc/github-copilot", "/etc/github-copilot", r"C:\ProgramData\GitHub\Copilot"],
        wired_file: "policy.d/warden.json",
        settings: &["policy.d"],
        outranks_switches: true,
        ..Managed::NONE
    },
    missing_trust,
    ..Agent::USUAL
};

/// Its events have no name.
fn moment(event: &Event) -> Moment {
    if event.has("source") && !event.has("toolName") {
        Moment::Start
    } else if event.has("toolResult") || event.has("error") {
        Moment::AfterTool
    } else {
        Moment::BeforeTool
    }
}

/// Puts `text` before the model.
fn context(text: &str) -> Answer {
    Answer::json(&json!({"additionalContext": text}))
}

/// A command that fails has a result too. Only a tool that cannot run has an `error`, which cannot be replaced.
fn replace(event: &Event, masked: Value, message: &str) -> Option<Answer> {
    event.has("toolResult").then(|| Answer::json(&json!({"modifiedResult": masked, "additionalContext": message})))
}

fn answer_call(_: &Event, verdict: &Verdict) -> Answer {
    match verdict.decision {
        Decision::Allow if let Some(report) = &verdict.report => {
            Answer { stdout: context(&report.message).stdout, ..Answer::on_stderr(&verdict.message, 0) }
        }
        Decision::Allow => Answer::on_stderr(&verdict.message, 0),
        decision => Answer::json(&json!({"permissionDecision": decision, "permissionDecisionReason": verdict.message})),
    }
}

/// In a file of hooks the switch holds for that file, whatever the settings say.
fn rejects(file: &Value) -> Option<String> {
    if file["disableAllHooks"] == true {
        return Some("`disableAllHooks` is set".into());
    }
    let is_hook_file = file.get("version").is_some();
    let rows = [("hooks.*", Type::List), ("disableAllHooks", Type::Flag)];
    let version = (is_hook_file && file["version"] != 1).then(|| "`version` is not 1".into());
    version.or_else(|| schema::misfit(file, &rows))
}

fn trusted_folders(config: &Value) -> Parts {
    Parts { needed: settings::list(&config["trustedFolders"]).to_vec(), ..Parts::default() }
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    let folders = trusted_folders(&site.user_settings("config.json")).needed;
    let saved = folders.iter().filter_map(Value::as_str);
    let saved = saved.map(|folder| SavedTrust { folder: Path::new(folder), is_trusted: true });
    let is_trusted = site.scope != WiringScope::Project || site.is_trusted(saved) == Some(true);
    if is_trusted { None } else { Some(Obstacle::untrusted_folder("copilot")) }
}
