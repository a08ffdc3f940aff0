//! Claude Code. Copilot CLI is taken for it too when it runs Claude's hooks, whose answers it understands.

mod plugin;
mod strict_settings;

use serde_json::Value;

use crate::action::Action;
use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method, RecordedCall, Transcripts};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{HookEvent, Hooks};
use crate::agents::managed::Managed;
use crate::agents::masking::Masking;
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile, Switch};
use crate::agents::site::WiringScope;
use crate::agents::start::{Start, Unloaded};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, common};

impl Format {
    /// Claude Code, which is the default.
    #[allow(non_upper_case_globals)]
    pub const Claude: Format = Format("claude");
}

/// The event before each `!` line of a skill, which is no tool call.
const SKILL_LINE: &str = "PreSkillShellCommand";

const HOOKS: Hooks = Hooks {
    events: &[
        HookEvent { name: "PreToolUse", moment: Moment::BeforeTool },
        HookEvent { name: "PostToolUse", moment: Moment::AfterTool },
        HookEvent { name: "PostToolUseFailure", moment: Moment::AfterTool },
        HookEvent { name: "SessionStart", moment: Moment::Start },
        HookEvent { name: "PermissionRequest", moment: Moment::Prompt },
        HookEvent { name: SKILL_LINE, moment: Moment::BeforeTool },
    ],
    ..claude_hooks::HOOKS
};

pub static AGENT: Agent = Agent {
    format: Format::Claude,
    title: "Claude Code",
    programs: &["claude", "claude-code"],

    // Copilot CLI's events in this dialect have a time.
    recognises: |event| !event.has("timestamp"),
    dialect: Dialect {
        moment: |event| if is_of_skill(event) { Moment::BeforeTool } else { claude_hooks::moment(event) },
        // With nobody there, an ask is refused. Nobody is ever asked about a skill's line.
        can_ask: |event| !is_of_skill(event),
        // About a file that it protects, such as its own settings, its own question replaces a hook's ask. In this mode
        // it then skips that question.
        waives_ask_on_files: |event| event.text("permission_mode") == Some("bypassPermissions"),
        masking: MASKING,
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "Bash", kind: ToolKind::Shell },
            Tool { names: "Monitor", kind: ToolKind::Depends(monitor) },
            Tool { names: "PowerShell", kind: ToolKind::PowerShell },
            Tool { names: "Write", kind: ToolKind::Write },
            Tool { names: "Edit MultiEdit NotebookEdit", kind: ToolKind::Edit },
            Tool { names: "Read", kind: ToolKind::Read },
            Tool { names: "Grep", kind: ToolKind::Depends(common::grep) },
            Tool { names: "WebFetch", kind: ToolKind::Fetch },
            Tool { names: "ExitWorktree", kind: ToolKind::Depends(common::exit_worktree) },
            Tool { names: "Artifact Projects REPL", kind: ToolKind::Unseen },
            Tool {
                names: "Agent AskUserQuestion BashOutput CronCreate CronDelete CronList DeferredToolPlaceholder \
                        EnterPlanMode EnterWorktree ExitPlanMode Glob KillShell LS LSP ListAgents \
                        ListMcpResourcesTool OfferChromeSetup ProposeGoal ProposeSkills PushNotification \
                        ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications RefreshMcpTools RemoteTrigger \
                        ReportFindings ScheduleWakeup SendMessage ShowOnboardingRolePicker Skill Task TaskCreate \
                        TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebSearch Workflow",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            path: &["file_path", "notebook_path"],
            new_text: &["new_string", "new_source"],
            ..Arguments::USUAL
        },
        ..Tools::NONE
    },
    transcript: Some(Transcripts { folder: "projects", calls: transcript, cwd: "/cwd" }),

    folders: Folders {
        project: Some(".claude"),
        user: ".claude",
        moved_by: &[FolderVariable { name: "CLAUDE_CONFIG_DIR", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "settings.json",
    method: Method::Hooks(HOOKS),
    settings: &[
        SettingsFile { place: Place::Anywhere, name: "managed-settings.json", holds: Holds::HooksAnd(managed_only) },
        SettingsFile { place: Place::Project, name: "settings.local.json", holds: Holds::Hooks },
        SettingsFile { place: Place::User, name: plugin::INSTALLED, holds: Holds::Only(plugin::installations) },
        SettingsFile { place: Place::User, name: plugin::SOURCES, holds: Holds::Only(plugin::source) },
    ],
    switches: &[
        Switch::Flag { key: "disableAllHooks", off: true },
        Switch::Variable { key: "env.CLAUDE_CODE_SIMPLE" },
        Switch::Variable { key: "env.CLAUDE_CODE_SAFE_MODE" },
    ],
    rejects: strict_settings::misfit,
    managed: Managed {
        folders: ["/etc/claude-code", "/Library/Application Support/ClaudeCode", r"C:\Program Files\ClaudeCode"],
        wired_file: "managed-settings.d/warden.json",
        settings: &["managed-settings.d", "managed-settings.json"],
        fetched: &["remote-settings.json"],
        outranks_switches: true,
        ..Managed::NONE
    },
    marketplace: Some(plugin::MARKETPLACE),
    unloads,
    credentials: &[".claude/.credentials.json"],
    mcp: Mcp {
        project_file: Some(".mcp.json"),
        by_hand: "run `claude mcp add --scope user warden -- warden mcp`",
        ..Mcp::USUAL
    },
    ..Agent::USUAL
};

const MASKING: Masking = Masking {
    // The event after a write holds the whole file, and the model gets only a sentence.
    output: |event| event.result().filter(|_| !matches!(event.text("tool_name"), Some("Edit" | "MultiEdit" | "Write"))),
    replace: claude_hooks::replace_output,
};

/// It can also watch a socket, and then has no command.
fn monitor(input: &Value) -> ToolKind {
    if input.get("command").is_some() { ToolKind::Shell } else { ToolKind::Harmless }
}

/// Such a switch has an effect only in an organisation's managed settings.
fn managed_only(settings: &Value) -> Parts {
    Parts { harmful: Vec::from_iter(settings::managed_only(settings).map(Value::from)), ..Parts::default() }
}

fn is_of_skill(event: &Event) -> bool {
    event.name() == Some(SKILL_LINE)
}

fn unloads(start: &Start) -> Option<Unloaded> {
    let by_sources = || {
        let sources = start.values("--setting-sources").last()?;
        let except = match (sources.contains("project"), sources.contains("user")) {
            (true, true) => return None,
            (true, false) => Some(WiringScope::Project),
            (false, true) => Some(WiringScope::Global),
            (false, false) => None,
        };
        Some(Unloaded { by: "--setting-sources".into(), except })
    };
    start
        .by("--bare --safe-mode --restricted", "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_RESTRICTED")
        .or_else(|| start.by_settings("--settings"))
        .or_else(by_sources)
        .or_else(|| start.by_removal("plugin plugins"))
}

fn transcript(entry: &Value) -> Vec<RecordedCall> {
    let recorded = |block: &Value| {
        let action = Action::Tool { name: block["name"].as_str()?.into(), input: block["input"].clone() };
        Some(RecordedCall { action, by_helper: entry["isSidechain"] == true, folder: None })
    };
    let blocks = settings::list(&entry["message"]["content"]).iter();
    blocks.filter(|block| block["type"] == "tool_use").filter_map(recorded).collect()
}
