//! Grok, which also runs Claude Code's and Cursor's hooks.

use std::path::Path;

use serde_json::{Value, json};

use super::claude;
use crate::action::{Action, RequestError};
use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{HookEvent, Hooks};
use crate::agents::managed::Managed;
use crate::agents::masking::Masking;
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile};
use crate::agents::site::{Obstacle, Site, WiringScope};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, common};
use crate::{Decision, Verdict, disk};

impl Format {
    /// Grok.
    #[allow(non_upper_case_globals)]
    pub const Grok: Format = Format("grok");
}

const TRUST: &str = "trusted_folders.toml";
/// The hooks that were turned off under `/hooks`, one to a line.
const DISABLED: &str = "disabled-hooks";

pub static AGENT: Agent = Agent {
    format: Format::Grok,
    title: "Grok",
    searches_upward: true,
    programs: &["grok"],

    recognises: |event| event.has("workspaceRoot") || event.has("toolInput"),
    also_runs: &[Format::Cursor],
    dialect: Dialect {
        moment,
        call,
        run_keys: &["sessionId"],
        call_key: "toolUseId",
        background_flags: &["/toolInput/background"],
        helper_key: "subagentType",
        // Under `--yolo` it answers an ask itself, with yes.
        can_ask: |_| false,
        answer_call,
        masking: Masking { output: |event| event.fields.get("toolResult").or(event.result()), replace },
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "run_terminal_command monitor", kind: ToolKind::Shell },
            Tool { names: "write", kind: ToolKind::Write },
            Tool { names: "search_replace", kind: ToolKind::Edit },
            Tool { names: "read_file", kind: ToolKind::Read },
            Tool { names: "grep", kind: ToolKind::Search },
            Tool { names: "web_fetch", kind: ToolKind::Fetch },
            Tool { names: "image_edit image_gen image_to_video reference_to_video use_tool", kind: ToolKind::Unseen },
            Tool {
                names: "ask_user_question enter_plan_mode exit_plan_mode get_command_or_subagent_output \
                        kill_command_or_subagent list_dir scheduler_create scheduler_delete scheduler_list \
                        search_tool send_feedback session_title spawn_subagent todo_write web_search workflow",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments { path: &["file_path", "target_file"], ..Arguments::USUAL },
        mcp_has_no_prefix: true,
        ..Tools::NONE
    },
    shell_event: |line| json!({"hookEventName": "pre_tool_use", "toolName": "run_terminal_command", "toolInput": {"command": line}}),

    folders: Folders {
        project: Some(".grok"),
        user: ".grok",
        moved_by: &[FolderVariable { name: "GROK_HOME", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "hooks/warden.json",
    method: Method::Hooks(Hooks {
        // It passes over what a hook says at the start.
        events: &[
            HookEvent { name: "PreToolUse", moment: Moment::BeforeTool },
            HookEvent { name: "PostToolUse", moment: Moment::AfterTool },
            HookEvent { name: "PostToolUseFailure", moment: Moment::AfterTool },
        ],
        fail_closed: None,
        timeout: Some(60),
        reads_bom: false,
        ..claude_hooks::HOOKS
    }),
    settings: &[
        SettingsFile { place: Place::User, name: TRUST, holds: Holds::Only(trusted_folders) },
        SettingsFile { place: Place::User, name: DISABLED, holds: Holds::DisabledLines },
    ],
    managed: Managed {
        folders: ["/etc/grok", "/etc/grok", ""],
        wired_file: "requirements.toml",
        settings: &["requirements.toml", "managed_config.toml"],
        fetched: &["requirements.toml", "managed_config.toml"],
        outranks_switches: true,
        ..Managed::NONE
    },
    missing_trust,
    credentials: &[".grok/auth.json"],
    mcp: Mcp { by_hand: "run `grok mcp add warden -- warden mcp`", ..Mcp::USUAL },
    ..Agent::USUAL
};

fn moment(event: &Event) -> Moment {
    match event.name() {
        None | Some("PreToolUse" | "pre_tool_use") => Moment::BeforeTool,
        Some("PostToolUse" | "post_tool_use" | "PostToolUseFailure" | "post_tool_use_failure") => Moment::AfterTool,
        Some(_) => Moment::Other,
    }
}

/// A long input comes as the start of its JSON. Of a write or an edit that still shows the file.
fn call(event: &Event) -> Result<Action, RequestError> {
    if event.fields["toolInputTruncated"] != true {
        return Ok(common::unwrapped(
            event.tool_call("toolName", "toolInput")?,
            "use_tool",
            ["tool_name", "tool_input"],
        ));
    }
    let start = event.text("toolInput").and_then(|input| input.strip_prefix(r#"{"file_path":"#));
    let path = start.and_then(|start| serde_json::Deserializer::from_str(start).into_iter::<String>().next()?.ok());
    match (event.text("toolName"), path) {
        (Some(name @ ("write" | "search_replace")), Some(path)) => {
            Ok(Action::Tool { name: name.into(), input: json!({"file_path": path}) })
        }
        _ => Err(RequestError("it is so long that Grok shows a hook only its start".into())),
    }
}

fn answer_call(event: &Event, verdict: &Verdict) -> Answer {
    match (verdict.decision, &verdict.report) {
        (Decision::Allow, None) => Answer::on_stderr(&verdict.message, 0),
        (Decision::Allow, Some(_)) => claude_hooks::no_objection(event, verdict),
        _ => Answer::json(&json!({"decision": "deny", "reason": verdict.message})),
    }
}

/// It takes only a result in the tool's own shape, which a truncated one has lost.
fn replace(event: &Event, mut masked: Value, message: &str) -> Option<Answer> {
    // A command's output is there a second time, as a list of bytes.
    if let Some(bytes) = masked.get_mut("output").and_then(Value::as_array_mut) {
        bytes.clear();
    }
    claude_hooks::replace_output(event, masked, message).filter(|_| event.fields["toolResultTruncated"] != true)
}

fn trusted_folders(file: &Value) -> Parts {
    let trusted = settings::members(&file["folders"]).filter(|(_, entry)| entry["trusted"] == true);
    Parts { needed: trusted.map(|(folder, _)| folder.as_str().into()).collect(), ..Parts::default() }
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    if site.scope == WiringScope::Managed {
        return None;
    }
    let disabled = site.user_folder.as_ref().and_then(|own| disk::read_text(&own.join(DISABLED)));
    if disabled.is_some_and(|lines| lines.contains("warden")) {
        return Some(Obstacle { cause: "the hook is turned off".into(), mend: "turn it on under /hooks".into() });
    }
    // It obeys this switch of Claude Code's too.
    let claudes = claude::AGENT.managed.folder().map(|folder| Path::new(folder).join("managed-settings.json"));
    if let Some(file) = claudes.filter(|file| settings::read(file)["allowManagedHooksOnly"] == true) {
        let mend = "ask your administrator to run: warden init --managed --grok".into();
        return Some(Obstacle {
            cause: format!("`allowManagedHooksOnly` in {} keeps it from running", file.display()),
            mend,
        });
    }
    // A folder above does not vouch for a repository in it.
    let trusted = trusted_folders(&site.user_settings(TRUST)).needed;
    let is_listed = |folder: &Path| trusted.iter().any(|saved| saved.as_str().map(Path::new) == Some(folder));
    let is_trusted = site.scope == WiringScope::Global
        || site.environment.get("GROK_FOLDER_TRUST") == Some("0")
        || site.user_settings("config.toml")["folder_trust"]["enabled"] == false
        || is_listed(site.project)
        || site.main_checkout.as_deref().is_some_and(is_listed);
    (!is_trusted).then(|| Obstacle { mend: "run `grok --trust` here".into(), ..Obstacle::untrusted_folder("grok") })
}
