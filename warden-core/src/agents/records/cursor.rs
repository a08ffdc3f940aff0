//! Cursor, as its documentation describes it.

use serde_json::json;

use crate::action::{Action, RequestError};
use crate::agents::agent::{Agent, Folders, Mcp, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::{Answer, Dialect, Moment};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::hooks::{FailClosed, HookEvent, Hooks, Layout};
use crate::agents::managed::Managed;
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};
use crate::{Decision, Verdict};

impl Format {
    /// Cursor.
    #[allow(non_upper_case_globals)]
    pub const Cursor: Format = Format("cursor");
}

pub static AGENT: Agent = Agent {
    format: Format::Cursor,
    title: "Cursor",
    programs: &["cursor", "cursor-agent"],

    recognises: |event| event.has("cursor_version"),
    dialect: Dialect {
        moment,
        call,
        folder: |event| event.cwd().or(event.fields["workspace_roots"][0].as_str()),
        run_keys: &["session_id", "conversation_id"],
        // An ask has no effect on `preToolUse`.
        can_ask: |_| false,
        answer_call,
        answer_after: |_, message| {
            Answer::json(&message.map_or(json!({}), |message| json!({"additional_context": message})))
        },
        answer_start: |hint| Answer::json(&json!({"additional_context": hint})),
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "Shell", kind: ToolKind::Shell },
            Tool { names: "Write", kind: ToolKind::Write },
            Tool { names: "StrReplace EditNotebook", kind: ToolKind::Edit },
            Tool { names: "Delete", kind: ToolKind::Delete },
            Tool { names: "Read", kind: ToolKind::Read },
            Tool { names: "Grep", kind: ToolKind::Search },
            Tool { names: "WebFetch", kind: ToolKind::Fetch },
            Tool {
                names: "AskQuestion Glob ReadLints SemanticSearch Task TodoWrite WebSearch",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            line: &["command"],
            folder: &["working_directory", "cwd"],
            path: &["file_path", "path", "target_file", "target_notebook"],
            paths: &["file_path", "path"],
            content: &["content", "contents"],
            ..Arguments::NONE
        },
        ..Tools::NONE
    },
    shell_event: |line| {
        let input = json!({"command": line});
        json!({"hook_event_name": "preToolUse", "cursor_version": "", "tool_name": "Shell", "tool_input": input})
    },

    folders: Folders { project: Some(".cursor"), user: ".cursor", ..Folders::NONE },
    wired_file: "hooks.json",
    method: Method::Hooks(Hooks {
        events: &[
            HookEvent { name: "preToolUse", moment: Moment::BeforeTool },
            HookEvent { name: "postToolUse", moment: Moment::AfterTool },
            HookEvent { name: "postToolUseFailure", moment: Moment::AfterTool },
            HookEvent { name: "sessionStart", moment: Moment::Start },
        ],
        layout: Layout::Flat,
        versioned: true,
        fail_closed: Some(FailClosed { key: "failClosed", value: || true.into() }),
        blocks_if_missing: false,
        // Its documentation does not say how long it waits.
        timeout: Some(60),
        counts_milliseconds: false,
        reads_comments: true,
        reads_bom: true,
    }),
    managed: Managed {
        folders: ["/etc/cursor", "/Library/Application Support/Cursor", r"C:\ProgramData\Cursor"],
        wired_file: "hooks.json",
        settings: &[],
        ..Managed::NONE
    },
    mcp: Mcp { project_file: Some(".cursor/mcp.json"), user_file: Some("mcp.json"), ..Mcp::USUAL },
    ..Agent::USUAL
};

/// It also sends Claude's events, and a person may have wired narrower ones.
fn moment(event: &Event) -> Moment {
    match event.name() {
        None | Some("preToolUse" | "PreToolUse" | "beforeShellExecution" | "beforeMCPExecution") => Moment::BeforeTool,
        Some("postToolUse" | "PostToolUse" | "postToolUseFailure" | "PostToolUseFailure") => Moment::AfterTool,
        Some("sessionStart" | "SessionStart") => Moment::Start,
        Some(_) => Moment::Other,
    }
}

fn call(event: &Event) -> Result<Action, RequestError> {
    if event.name() == Some("beforeShellExecution") {
        Ok(Action::Tool { name: "Shell".into(), input: json!({"command": event.fields["command"]}) })
    } else {
        claude_hooks::call(event)
    }
}

/// An empty answer is a failure, and `allow` could grant what Cursor would have asked about. Its check of an answer
/// takes one with no `permission`, so no objection is an empty object.
fn answer_call(_: &Event, verdict: &Verdict) -> Answer {
    let message = &verdict.message;
    Answer::json(&match verdict.decision {
        Decision::Allow if message.is_empty() => json!({}),
        Decision::Allow if verdict.report.is_some() => json!({"user_message": message, "agent_message": message}),
        Decision::Allow => json!({"user_message": message}),
        decision => json!({"permission": decision, "user_message": message, "agent_message": message}),
    })
}
