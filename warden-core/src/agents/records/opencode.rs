//! opencode, versions 1 and 2.

use serde_json::json;

use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::format::Format;
use crate::agents::managed::Managed;
use crate::agents::plugin_protocol;
use crate::agents::settings::{Holds, Place, SettingsFile};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools};

impl Format {
    /// `{tool, args, cwd}`, answered by exit code: 0, or 2 with the message on stderr.
    #[allow(non_upper_case_globals)]
    pub const Opencode: Format = Format("opencode");
}

pub static AGENT: Agent = Agent {
    format: Format::Opencode,
    title: "opencode",
    searches_upward: true,
    programs: &["opencode", "opencode2", "opencode-ai"],

    dialect: plugin_protocol::DIALECT,
    tools: Tools {
        list: &[
            Tool { names: "bash shell", kind: ToolKind::Shell },
            Tool { names: "write", kind: ToolKind::Write },
            Tool { names: "edit multiedit", kind: ToolKind::Edit },
            Tool { names: "apply_patch patch", kind: ToolKind::Patch },
            Tool { names: "read", kind: ToolKind::Read },
            Tool { names: "grep", kind: ToolKind::Search },
            Tool { names: "webfetch", kind: ToolKind::Fetch },
            Tool { names: "execute", kind: ToolKind::Unseen },
            Tool {
                names: "codesearch glob list lsp question skill subagent task todoread todowrite websearch",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            folder: &["workdir"],
            path: &["filePath", "path"],
            old_text: &["oldString"],
            new_text: &["newString"],
            replace_all: &["replaceAll"],
            patch: &["patchText"],
            ..Arguments::USUAL
        },
        mcp_has_no_prefix: true,
        ..Tools::NONE
    },
    shell_event: plugin_protocol::shell_event,

    folders: Folders {
        project: Some(".opencode"),
        user: ".config/opencode",
        moved_by: &[
            FolderVariable { name: "OPENCODE_CONFIG_DIR", subfolder: None },
            FolderVariable { name: "XDG_CONFIG_HOME", subfolder: Some("opencode") },
        ],
        ..Folders::NONE
    },
    wired_file: "plugins/warden.js",
    method: Method::Plugin { source: include_str!("../plugins/opencode.js"), manifest: None },
    settings: &[
        SettingsFile { place: Place::Anywhere, name: "opencode.json", holds: Holds::Packages },
        SettingsFile { place: Place::Anywhere, name: "opencode.jsonc", holds: Holds::Packages },
    ],
    managed: Managed {
        folders: ["/etc/opencode", "/Library/Application Support/opencode", r"C:\ProgramData\opencode"],
        wired_file: "plugins/warden.js",
        plugin_list: Some("opencode.json"),
        ..Managed::NONE
    },
    unloads: |start| start.by("--pure", "OPENCODE_PURE"),
    credentials: &[".local/share/opencode/auth.json"],
    mcp: Mcp {
        project_file: Some(".opencode/opencode.json"),
        user_file: Some("opencode.json"),
        key: "mcp",
        entry: |program| json!({"type": "local", "command": [program, "mcp"]}),
        ..Mcp::USUAL
    },
    ..Agent::USUAL
};
