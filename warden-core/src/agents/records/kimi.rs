//! Kimi Code, which takes hooks only from the person's own settings.

use serde_json::{Value, json};

use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{HookEvent, Hooks, Layout};
use crate::agents::masking::{self, Masking};
use crate::agents::schema::{self, Type};
use crate::agents::settings;
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, common};
use crate::pattern::is_listed;

impl Format {
    /// Kimi Code.
    #[allow(non_upper_case_globals)]
    pub const Kimi: Format = Format("kimi");
}

/// How much of a tool's output a hook is shown, in UTF-16 units.
const OUTPUT_SHOWN: usize = 2_000;

pub static AGENT: Agent = Agent {
    format: Format::Kimi,
    title: "Kimi Code",
    programs: &["kimi", "kimi-code"],

    recognises: |event| event.text("client_type").is_some_and(|client| client.starts_with("kimi")),
    dialect: Dialect {
        call_key: "tool_call_id",
        answer_call: claude_hooks::answer_by_refusal,
        answer_after: |_, message| message.map(|message| with_output("appendToolOutput", message)).unwrap_or_default(),
        masking: Masking { output: Event::result, replace },
        hears_failures: false,
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "Bash", kind: ToolKind::Shell },
            Tool {
                names: "Write",
                kind: ToolKind::Depends(
                    |input| if input["mode"] == "append" { ToolKind::Edit } else { ToolKind::Write },
                ),
            },
            Tool { names: "Edit", kind: ToolKind::Edit },
            Tool { names: "Read ReadMediaFile", kind: ToolKind::Read },
            Tool { names: "Grep", kind: ToolKind::Depends(common::grep) },
            Tool { names: "FetchURL", kind: ToolKind::Fetch },
            Tool {
                names: "Agent AgentSwarm AskUserQuestion CreateGoal CronCreate CronDelete CronList EnterPlanMode \
                        ExitPlanMode GetGoal Glob SetGoalBudget Skill TaskList TaskOutput TaskStop TodoList \
                        UpdateGoal WebSearch",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments { folder: &["cwd"], ..Arguments::USUAL },
        ..Tools::NONE
    },

    folders: Folders {
        user: ".kimi-code",
        moved_by: &[FolderVariable { name: "KIMI_CODE_HOME", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "config.toml",
    method: Method::Hooks(Hooks {
        events: &[
            HookEvent { name: "PreToolUse", moment: Moment::BeforeTool },
            HookEvent { name: "PostToolUse", moment: Moment::AfterTool },
            HookEvent { name: "PostToolUseFailure", moment: Moment::AfterTool },
            HookEvent { name: "SessionStart", moment: Moment::Start },
        ],
        layout: Layout::Tables { event_key: "event", is_named: false },
        fail_closed: None,
        ..claude_hooks::HOOKS
    }),
    rejects,
    credentials: &[".kimi-code/credentials"],
    mcp: Mcp { user_file: Some("mcp.json"), ..Mcp::USUAL },
    ..Agent::USUAL
};

fn with_output(key: &str, text: &str) -> Answer {
    Answer::json(&json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", key: text}}))
}

fn replace(event: &Event, masked: Value, message: &str) -> Option<Answer> {
    let is_cut = event.text("tool_output")?.encode_utf16().count() >= OUTPUT_SHOWN;
    let rest = if is_cut { "\nThe rest of the output is withheld, since warden could not search it." } else { "" };
    Some(with_output("updatedToolOutput", &format!("{}\n{message}{rest}", masking::as_text(&masked))))
}

/// One malformed hook makes it pass over all.
fn rejects(config: &Value) -> Option<String> {
    let rows = [
        ("hooks.*", Type::With("event command")),
        ("hooks.*.event hooks.*.command hooks.*.matcher", Type::Text),
        ("hooks.*.timeout", Type::Count),
    ];
    let mut keys = settings::list(&config["hooks"]).iter().flat_map(settings::members).map(|(key, _)| key);
    let stray = keys.find(|key| !is_listed(key, "event command matcher timeout"));
    stray.map(|key| format!("a hook has the unknown key `{key}`")).or_else(|| schema::misfit(config, &rows))
}
