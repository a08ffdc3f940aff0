//! Cline. A refusal by one of its hook scripts ends the whole run, so warden is a plugin there.

use serde_json::Value;

use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::format::Format;
use crate::agents::plugin_protocol;
use crate::agents::settings::{Holds, Place, SettingsFile, Switch};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};

impl Format {
    /// Cline.
    #[allow(non_upper_case_globals)]
    pub const Cline: Format = Format("cline");
}

pub static AGENT: Agent = Agent {
    format: Format::Cline,
    title: "Cline",
    searches_upward: true,
    programs: &["cline"],

    dialect: plugin_protocol::DIALECT,
    tools: Tools {
        list: &[
            Tool { names: "run_commands", kind: ToolKind::Shell },
            Tool { names: "editor", kind: ToolKind::Depends(editor) },
            Tool { names: "apply_patch", kind: ToolKind::Patch },
            Tool { names: "read_files", kind: ToolKind::ReadMany },
            Tool { names: "fetch_web_content", kind: ToolKind::Fetch },
            Tool {
                names: "ask_question search_codebase skills spawn_agent submit_and_exit team_attach_outcome_fragment \
                        team_await_runs team_broadcast team_cancel_run team_cleanup team_create_outcome \
                        team_finalize_outcome team_list_outcomes team_list_runs team_mission_log team_read_mailbox \
                        team_review_outcome_fragment team_run_task team_send_message team_shutdown_teammate \
                        team_spawn_teammate team_status team_task ux_verifier web_search",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            line: &["commands", "command", "cmd"],
            path: &["path"],
            paths: &["files", "path", "file_path", "filePath"],
            content: &["new_text"],
            old_text: &["old_text"],
            new_text: &["new_text"],
            patch: &["input"],
            url: &["requests", "url"],
            ..Arguments::NONE
        },
        mcp_has_no_prefix: true,
        ..Tools::NONE
    },
    shell_event: plugin_protocol::shell_event,

    folders: Folders {
        project: Some(".cline"),
        user: ".cline",
        moved_by: &[FolderVariable { name: "CLINE_DIR", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "plugins/warden.js",
    method: Method::Plugin { source: include_str!("../plugins/cline.js"), manifest: None },
    settings: &[SettingsFile { place: Place::User, name: "data/settings/global-settings.json", holds: Holds::Hooks }],
    switches: &[Switch::DisabledList { key: "disabledPlugins" }],
    unloads: |start| start.by_folder("--config").or_else(|| start.by_removal("plugin")),
    credentials: &[".cline/data/settings/providers.json"],
    mcp: Mcp { user_file: Some("data/settings/cline_mcp_settings.json"), ..Mcp::USUAL },
    ..Agent::USUAL
};

/// With no place in the file, it writes the whole of it.
fn editor(input: &Value) -> ToolKind {
    if input["old_text"].is_null() && input["insert_line"].is_null() { ToolKind::Write } else { ToolKind::Edit }
}
