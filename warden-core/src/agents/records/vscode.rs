//! The agent in VS Code, as its source describes it. It loads Copilot CLI's files of hooks, so the two share one.

use serde_json::{Value, json};

use super::copilot;
use crate::action::Action;
use crate::agents::agent::{Agent, Folders, Mcp, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::Dialect;
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile, Switch};
use crate::agents::site::{Obstacle, Site, WiringScope};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, lines};

impl Format {
    /// VS Code.
    #[allow(non_upper_case_globals)]
    pub const Vscode: Format = Format("vscode");
}

const LOCATIONS: &str = "chat.hookFilesLocations";

const fn settings_at(place: Place, name: &'static str) -> SettingsFile {
    SettingsFile { place, name, holds: Holds::HooksAnd(locations_left_out) }
}

const SETTINGS: &[SettingsFile] = &[
    settings_at(Place::Root, ".vscode/settings.json"),
    settings_at(Place::Home, ".config/Code/User/settings.json"),
    settings_at(Place::Home, "Library/Application Support/Code/User/settings.json"),
    settings_at(Place::Home, "AppData/Roaming/Code/User/settings.json"),
];

pub static AGENT: Agent = Agent {
    format: Format::Vscode,
    title: "VS Code",
    programs: &["code", "code-insiders"],

    recognises,
    also_runs: &[Format::Copilot],
    // An ask raises its own confirmation.
    dialect: Dialect { run_keys: &["session_id", "sessionId"], can_ask: |_| true, ..claude_hooks::DIALECT },
    tools: Tools {
        list: &[
            Tool { names: "run_in_terminal", kind: ToolKind::Shell },
            Tool { names: "send_to_terminal", kind: ToolKind::Typing },
            Tool { names: "create_and_run_task", kind: ToolKind::Custom(task) },
            Tool { names: "create_file", kind: ToolKind::Write },
            Tool {
                names: "replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file",
                kind: ToolKind::Edit,
            },
            Tool { names: "apply_patch", kind: ToolKind::Patch },
            Tool { names: "read_file view_image", kind: ToolKind::Read },
            Tool { names: "grep_search", kind: ToolKind::Search },
            Tool { names: "fetch_webpage open_browser_page", kind: ToolKind::Fetch },
            Tool {
                names: "create_new_jupyter_notebook create_new_workspace edit_files install_extension runTests \
                        run_notebook_cell run_playwright_code run_task run_vscode_command vscode_renameSymbol",
                kind: ToolKind::Unseen,
            },
            Tool {
                names: "click_element copilot_getNotebookSummary create_directory drag_element execution_subagent \
                        explore_subagent file_search get_changed_files get_errors get_task_output \
                        get_terminal_output get_vscode_api github_repo github_text_search handle_dialog \
                        hover_element kill_terminal list_dir manage_todo_list memory navigate_page \
                        read_notebook_cell_output read_page read_project_structure resolve_memory_file_uri \
                        runSubagent screenshot_page search_subagent search_workspace_symbols semantic_search \
                        session_store_sql skill switch_agent terminal_last_command terminal_selection testFailure \
                        test_search tool_search type_in_page vscode_askQuestions vscode_get_confirmation \
                        vscode_get_confirmation_with_options vscode_get_terminal_confirmation vscode_reviewPlan",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            line: &["command"],
            folder: &["workspaceFolder"],
            typed: &["command"],
            path: &["filePath"],
            paths: &["includePattern"],
            content: &["content"],
            old_text: &["oldString"],
            new_text: &["newString"],
            patch: &["input"],
            url: &["urls", "url"],
            ..Arguments::NONE
        },
        ..Tools::NONE
    },
    shell_event: |line| {
        let (name, input) = ("run_in_terminal", json!({"command": line}));
        json!({"timestamp": "", "hook_event_name": "PreToolUse", "tool_use_id": "", "tool_name": name, "tool_input": input})
    },

    folders: Folders { project: Some(".github"), project_is_shared: true, user: ".copilot", ..Folders::NONE },
    wired_file: "hooks/warden.json",
    wired_as: Some(Format::Copilot),
    method: Method::Hooks(copilot::HOOKS),
    settings: SETTINGS,
    switches: &[Switch::Flag { key: "chat.useHooks", off: false }],
    missing_trust,
    mcp: Mcp { project_file: Some(".vscode/mcp.json"), key: "servers", ..Mcp::USUAL },
    ..Agent::USUAL
};

/// Its events are Claude Code's with a time and no mode. Copilot CLI's, which are too, have no id and no transcript.
fn recognises(event: &Event) -> bool {
    matches!(event.name(), Some("PreToolUse" | "PostToolUse" | "SessionStart"))
        && event.has("timestamp")
        && !event.has("permission_mode")
        && ["tool_use_id", "transcript_path", "hookEventName"].iter().any(|key| event.has(key))
}

fn task(input: &Value) -> Option<Action> {
    lines::of_input(&input["task"], ["command"].into_iter()).map(Action::Command)
}

fn locations_left_out(settings: &Value) -> Parts {
    let left_out = settings::members(&settings[LOCATIONS]).filter(|(_, is_read)| **is_read == false);
    let harmful = left_out.filter(|(place, _)| place.ends_with("/hooks")).map(|(place, _)| place.as_str().into());
    Parts { harmful: harmful.collect(), ..Parts::default() }
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    let place = if site.scope == WiringScope::Project { ".github/hooks" } else { "~/.copilot/hooks" };
    let folder =
        |file: &SettingsFile| if file.place == Place::Root { Some(site.project) } else { site.environment.home() };
    let mut files = SETTINGS.iter().filter_map(|file| Some(folder(file)?.join(file.name)));
    let (file, is_read) =
        files.find_map(|file| settings::read(&file)[LOCATIONS][place].as_bool().map(|is_read| (file, is_read)))?;
    let mend = format!("remove `{place}` from `{LOCATIONS}` in {}", file.display());
    (!is_read).then(|| Obstacle { cause: "it is told not to read that folder".into(), mend })
}
