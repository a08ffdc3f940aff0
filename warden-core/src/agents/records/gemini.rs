//! Gemini CLI.

use serde_json::{Value, json};

use crate::action::Action;
use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{self, HookEvent, Hooks};
use crate::agents::managed::Managed;
use crate::agents::masking::{self, Masking};
use crate::agents::settings::{self, Holds, Place, SettingsFile, Switch};
use crate::agents::site::{self, Obstacle, Site};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};
use crate::{Decision, Verdict};

impl Format {
    /// Gemini CLI.
    #[allow(non_upper_case_globals)]
    pub const Gemini: Format = Format("gemini");
}

const EVENTS: &[HookEvent] = &[
    HookEvent { name: "BeforeTool", moment: Moment::BeforeTool },
    HookEvent { name: "AfterTool", moment: Moment::AfterTool },
    HookEvent { name: "SessionStart", moment: Moment::Start },
];

pub static AGENT: Agent = Agent {
    format: Format::Gemini,
    title: "Gemini CLI",
    programs: &["gemini", "gemini-cli"],

    recognises: |event| matches!(event.name(), Some("BeforeTool" | "AfterTool")),
    // With nobody there it hangs on an ask, and its events do not say whether anybody is.
    dialect: Dialect { moment, can_ask: |_| false, answer_call, masking: MASKING, ..claude_hooks::DIALECT },
    tools: Tools {
        list: &[
            Tool { names: "run_shell_command", kind: ToolKind::Shell },
            Tool { names: "write_file", kind: ToolKind::Write },
            Tool { names: "replace", kind: ToolKind::Edit },
            Tool { names: "read_file", kind: ToolKind::Read },
            Tool { names: "read_many_files", kind: ToolKind::ReadMany },
            Tool { names: "grep_search search_file_content", kind: ToolKind::Search },
            Tool { names: "web_fetch", kind: ToolKind::Custom(web_fetch) },
            Tool { names: "save_memory", kind: ToolKind::Unseen },
            Tool {
                names: "activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs glob \
                        google_web_search invoke_agent list_background_processes list_directory list_mcp_resources \
                        read_background_output read_mcp_resource update_topic write_todos",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            line: &["command"],
            folder: &["dir_path"],
            path: &["file_path"],
            paths: &["include", "paths", "file_path", "dir_path"],
            content: &["content"],
            old_text: &["old_string"],
            new_text: &["new_string"],
            replace_all: &["allow_multiple"],
            ..Arguments::NONE
        },
        ..Tools::NONE
    },
    shell_event: |line| json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": line}}),

    folders: Folders {
        project: Some(".gemini"),
        user: ".gemini",
        moved_by: &[FolderVariable { name: "GEMINI_CLI_HOME", subfolder: Some(".gemini") }],
        ..Folders::NONE
    },
    wired_file: "settings.json",
    method: Method::Hooks(Hooks {
        events: EVENTS,
        fail_closed: None,
        counts_milliseconds: true,
        reads_comments: true,
        reads_bom: false,
        ..claude_hooks::HOOKS
    }),
    settings: &[SettingsFile { place: Place::User, name: "trustedFolders.json", holds: Holds::TrustedFolders }],
    switches: &[
        Switch::Flag { key: "hooksConfig.enabled", off: false },
        Switch::DisabledList { key: "hooksConfig.disabled" },
    ],
    managed: Managed {
        folders: ["/etc/gemini-cli", "/Library/Application Support/GeminiCli", r"C:\ProgramData\gemini-cli"],
        wired_file: "settings.json",
        settings: &["settings.json"],
        ..Managed::NONE
    },
    missing_trust,
    credentials: &[".gemini/oauth_creds.json"],
    mcp: Mcp { by_hand: "run `gemini mcp add warden warden mcp`", ..Mcp::USUAL },
    ..Agent::USUAL
};

/// A denial comes too late to stop the call, and its reason takes the output's place.
const MASKING: Masking = Masking {
    output: |event| event.result()?.get("llmContent"),
    replace: |_, masked, message| {
        let reason = format!("{}\n{message}", masking::as_text(&masked));
        Some(Answer::json(&json!({"decision": "deny", "reason": reason, "systemMessage": message})))
    },
};

fn moment(event: &Event) -> Moment {
    match hooks::moment_of(EVENTS, event.name().unwrap_or_default()) {
        Moment::Other => claude_hooks::moment(event),
        moment => moment,
    }
}

fn answer_call(event: &Event, verdict: &Verdict) -> Answer {
    match verdict.decision {
        Decision::Allow => claude_hooks::no_objection(event, verdict),
        decision => Answer::json(&json!({"decision": decision, "reason": verdict.message})),
    }
}

/// It takes one address, or a prompt with any number of them in it.
fn web_fetch(input: &Value) -> Option<Action> {
    if let Some(url) = input.get("url") {
        return Some(Action::Fetch(url.as_str()?.into()));
    }
    let words = input["prompt"].as_str()?.split(|c: char| c.is_whitespace() || "<>()\"'`".contains(c));
    let urls = words.filter(|word| word.contains("://")).map(|url| url.trim_end_matches(['.', ',', ';']));
    Some(Action::Several(urls.map(|url| Action::Fetch(url.into())).collect()))
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    let folders = match site.environment.path("GEMINI_CLI_TRUSTED_FOLDERS_PATH") {
        Some(moved) => settings::read(moved),
        None => site.user_settings("trustedFolders.json"),
    };
    let is_trusted = site.environment.get("GEMINI_CLI_TRUST_WORKSPACE") == Some("true")
        || site.user_settings("settings.json")["security"]["folderTrust"]["enabled"] == false
        || site.is_trusted(site::trust_by_word(&folders)) == Some(true);
    if is_trusted { None } else { Some(Obstacle::untrusted_folder("gemini")) }
}
