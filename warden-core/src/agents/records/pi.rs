//! Pi.

use std::path::Path;

use serde_json::json;

use crate::Verdict;
use crate::action::{Action, RequestError};
use crate::agents::agent::{Agent, FolderVariable, Folders, Method};
use crate::agents::dialect::{Answer, Dialect};
use crate::agents::event::Event;
use crate::agents::format::Format;
use crate::agents::settings::{self, Holds, Place, SettingsFile};
use crate::agents::site::{Obstacle, SavedTrust, Site, WiringScope};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};
use crate::agents::{editors, plugin_protocol};

impl Format {
    /// What the Pi extension sends, which is opencode's form.
    #[allow(non_upper_case_globals)]
    pub const Pi: Format = Format("pi");
}

pub static AGENT: Agent = Agent {
    format: Format::Pi,
    title: "Pi",
    programs: &["pi", "pi-coding-agent"],

    dialect: Dialect { call, answer_call, ..plugin_protocol::DIALECT },
    tools: Tools {
        list: &[
            Tool { names: "bash", kind: ToolKind::Shell },
            Tool { names: "powershell", kind: ToolKind::PowerShell },
            Tool { names: "write", kind: ToolKind::Write },
            Tool { names: "edit", kind: ToolKind::Edit },
            Tool { names: "read", kind: ToolKind::Read },
            Tool { names: "grep", kind: ToolKind::Search },
            Tool { names: "codemode find ls tool_search", kind: ToolKind::Harmless },
        ],
        arguments: Arguments {
            line: &["command"],
            path: &["path"],
            paths: &["path"],
            content: &["content"],
            old_text: &["oldText"],
            new_text: &["newText"],
            ..Arguments::NONE
        },
        ..Tools::NONE
    },
    shell_event: plugin_protocol::shell_event,

    folders: Folders {
        project: Some(".pi"),
        user: ".pi/agent",
        moved_by: &[FolderVariable { name: "PI_CODING_AGENT_DIR", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "extensions/warden.js",
    method: Method::Plugin { source: include_str!("../plugins/pi.js"), manifest: None },
    settings: &[
        SettingsFile { place: Place::Project, name: "settings.json", holds: Holds::Packages },
        SettingsFile { place: Place::User, name: "settings.json", holds: Holds::Packages },
        SettingsFile { place: Place::User, name: "trust.json", holds: Holds::TrustedFolders },
    ],
    unloads: |start| start.by("-ne --no-extensions", "").or_else(|| start.by_folder("--agent-dir")),
    missing_trust,
    ..Agent::USUAL
};

/// Pi reads `@file` and `file:///file` as that file.
fn call(event: &Event) -> Result<Action, RequestError> {
    let mut action = plugin_protocol::call(event)?;
    if let Action::Tool { input, .. } = &mut action
        && let Some(path) = input["path"].as_str()
    {
        let path = path.strip_prefix('@').unwrap_or(path);
        input["path"] = path.strip_prefix("file://").unwrap_or(path).into();
    }
    Ok(action)
}

/// An extension cannot set a call's variables, so the line exports them.
fn answer_call(event: &Event, verdict: &Verdict) -> Answer {
    plugin_protocol::answer_call(event, verdict, |line| json!({"args": {"command": editors::exported_before(line)}}))
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    let folders = site.user_settings("trust.json");
    let saved = settings::members(&folders)
        .filter_map(|(folder, trust)| Some(SavedTrust { folder: Path::new(folder), is_trusted: trust.as_bool()? }));
    let by_default = || site.user_settings("settings.json")["defaultProjectTrust"] == "always";
    let is_trusted = site.scope == WiringScope::Global || site.is_trusted(saved).unwrap_or_else(by_default);
    if is_trusted { None } else { Some(Obstacle::untrusted_folder("pi")) }
}
