//! Factory Droid.

use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::dialect::{Dialect, Moment};
use crate::agents::format::Format;
use crate::agents::hooks::{HookEvent, Hooks};
use crate::agents::managed::Managed;
use crate::agents::settings::{Holds, Place, SettingsFile, Switch};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, common};
use crate::agents::{claude_hooks, schema};

impl Format {
    /// Factory Droid.
    #[allow(non_upper_case_globals)]
    pub const Droid: Format = Format("droid");
}

/// One malformed hook on any of these makes it pass over all the hooks of the file.
const EVENTS: &str =
    "PreToolUse PostToolUse Notification UserPromptSubmit Stop SubagentStop PreCompact SessionStart SessionEnd";

pub static AGENT: Agent = Agent {
    format: Format::Droid,
    title: "Factory Droid",
    searches_upward: true,
    programs: &["droid"],

    dialect: Dialect {
        background_flags: &["/tool_input/fireAndForget"],
        answer_call: claude_hooks::answer_by_refusal,
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "Execute", kind: ToolKind::Shell },
            Tool { names: "Create", kind: ToolKind::Write },
            Tool { names: "Edit MultiEdit", kind: ToolKind::Edit },
            Tool { names: "ApplyPatch", kind: ToolKind::Patch },
            Tool { names: "Read", kind: ToolKind::Read },
            Tool { names: "Grep", kind: ToolKind::Depends(common::grep) },
            Tool { names: "FetchUrl", kind: ToolKind::Fetch },
            Tool { names: "GenerateDroid GenerateImage", kind: ToolKind::Unseen },
            Tool {
                names: "AskUser ExitSpecMode Glob LS Skill Task TaskOutput TaskStop TodoWrite ToolSearch \
                        UpgradeSessionModel WebSearch",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            path: &["file_path"],
            old_text: &["old_str"],
            new_text: &["new_str"],
            replace_all: &["change_all"],
            patch: &["input", "patch"],
            ..Arguments::USUAL
        },
        mcp_has_no_prefix: true,
        ..Tools::NONE
    },

    folders: Folders {
        project: Some(".factory"),
        user: ".factory",
        moved_by: &[FolderVariable { name: "FACTORY_HOME_OVERRIDE", subfolder: Some(".factory") }],
        ..Folders::NONE
    },
    method: Method::Hooks(Hooks {
        // It has no event after a call that fails.
        events: &[
            HookEvent { name: "PreToolUse", moment: Moment::BeforeTool },
            HookEvent { name: "PostToolUse", moment: Moment::AfterTool },
            HookEvent { name: "SessionStart", moment: Moment::Start },
        ],
        fail_closed: None,
        reads_comments: true,
        reads_bom: false,
        ..claude_hooks::HOOKS
    }),
    settings: &[
        SettingsFile { place: Place::Project, name: "settings.local.json", holds: Holds::Hooks },
        SettingsFile { place: Place::Project, name: "hooks.json", holds: Holds::Hooks },
        SettingsFile { place: Place::User, name: "settings.local.json", holds: Holds::Hooks },
        SettingsFile { place: Place::User, name: "hooks.json", holds: Holds::Hooks },
    ],
    switches: &[
        Switch::Flag { key: "hooks.hooksDisabled", off: true },
        Switch::Flag { key: "hooksDisabled", off: true },
    ],
    rejects: |settings| schema::misfit_in_hooks(settings, EVENTS, "command"),
    managed: Managed {
        folders: ["/etc/factory", "/Library/Application Support/Factory", r"C:\Program Files\Factory"],
        wired_file: "settings.json",
        settings: &["settings.json"],
        ..Managed::NONE
    },
    unloads: |start| start.by_settings("--settings"),
    credentials: &[".factory/auth.v2.file", ".factory/auth.v2.key", ".factory/auth.encrypted"],
    mcp: Mcp { project_file: Some(".factory/mcp.json"), user_file: Some("mcp.json"), ..Mcp::USUAL },
    ..Agent::USUAL
};
