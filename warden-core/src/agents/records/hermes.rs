//! Hermes. Its shell hooks cannot change a tool's result, so warden is a plugin there, in the person's own settings.

use serde_json::Value;

use crate::action::Action;
use crate::agents::agent::{Agent, FolderVariable, Folders, Manifest, Mcp, Method};
use crate::agents::format::Format;
use crate::agents::plugin_protocol;
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile, Switch};
use crate::agents::site::{Obstacle, Site};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, lines};

impl Format {
    /// Hermes.
    #[allow(non_upper_case_globals)]
    pub const Hermes: Format = Format("hermes");
}

const MANIFEST: Manifest =
    Manifest { file: "plugins/warden/plugin.yaml", text: "name: warden\ndescription: Judges each tool call\n" };

pub static AGENT: Agent = Agent {
    format: Format::Hermes,
    title: "Hermes",
    programs: &["hermes"],

    dialect: plugin_protocol::DIALECT,
    tools: Tools {
        list: &[
            Tool { names: "terminal", kind: ToolKind::Shell },
            Tool { names: "process", kind: ToolKind::Depends(process) },
            Tool { names: "execute_code", kind: ToolKind::Custom(python) },
            Tool { names: "write_file", kind: ToolKind::Write },
            Tool {
                names: "patch",
                kind: ToolKind::Depends(
                    |input| if input["mode"] == "patch" { ToolKind::Patch } else { ToolKind::Edit },
                ),
            },
            Tool { names: "read_file", kind: ToolKind::Read },
            Tool {
                names: "search_files",
                kind: ToolKind::Depends(
                    |input| if input["target"] == "files" { ToolKind::Harmless } else { ToolKind::Search },
                ),
            },
            Tool { names: "web_extract browser_navigate", kind: ToolKind::Fetch },
            Tool {
                names: "browser_cdp computer_use cronjob image_generate skill_manage text_to_speech",
                kind: ToolKind::Unseen,
            },
            Tool {
                names: "browser_back browser_click browser_console browser_dialog browser_get_images browser_press \
                        browser_scroll browser_snapshot browser_type browser_vision clarify close_terminal \
                        delegate_task memory read_terminal session_search skill_view skills_list todo vision_analyze \
                        web_search",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            folder: &["workdir"],
            typed: &["data"],
            patch: &["patch"],
            url: &["urls", "url"],
            ..Arguments::USUAL
        },
        ..Tools::NONE
    },
    shell_event: plugin_protocol::shell_event,

    folders: Folders {
        user: ".hermes",
        moved_by: &[FolderVariable { name: "HERMES_HOME", subfolder: None }],
        ..Folders::NONE
    },
    wired_file: "plugins/warden/__init__.py",
    method: Method::Plugin { source: include_str!("../plugins/hermes.py"), manifest: Some(MANIFEST) },
    settings: &[
        SettingsFile { place: Place::User, name: "config.yaml", holds: Holds::HooksAnd(enabled) },
        SettingsFile { place: Place::User, name: MANIFEST.file, holds: Holds::Plugin },
    ],
    switches: &[Switch::DisabledList { key: "plugins.disabled" }],
    unloads: |start| {
        start.by("--safe-mode --ignore-user-config", "HERMES_SAFE_MODE").or_else(|| start.by_removal("plugins"))
    },
    missing_trust,
    credentials: &[".hermes/auth.json", ".hermes/.env"],
    mcp: Mcp { by_hand: "run `hermes mcp add warden --command warden --args mcp`", ..Mcp::USUAL },
    ..Agent::USUAL
};

fn process(input: &Value) -> ToolKind {
    if input["data"].is_string() { ToolKind::Typing } else { ToolKind::Harmless }
}

fn python(input: &Value) -> Option<Action> {
    Some(Action::Command(lines::of_argv(["python3", "-c", input["code"].as_str()?])))
}

fn enabled(config: &Value) -> Parts {
    let needed = settings::list(&config["plugins"]["enabled"]).iter().filter(|name| *name == "warden");
    Parts { needed: needed.cloned().collect(), ..Parts::default() }
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    enabled(&site.user_settings("config.yaml")).needed.is_empty().then(|| Obstacle {
        cause: "the plugin is not trusted yet".into(),
        mend: "run `hermes plugins enable warden`".into(),
    })
}
