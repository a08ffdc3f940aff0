//! Qwen Code.

use serde_json::{Value, json};

use crate::agents::agent::{Agent, FolderVariable, Folders, Mcp, Method};
use crate::agents::claude_hooks;
use crate::agents::dialect::Dialect;
use crate::agents::format::Format;
use crate::agents::hooks::Hooks;
use crate::agents::managed::Managed;
use crate::agents::masking::Masking;
use crate::agents::settings::{self, Holds, Parts, Place, SettingsFile, Switch};
use crate::agents::site::{self, Obstacle, Site, WiringScope};
use crate::agents::tools::{Arguments, Tool, ToolKind, Tools, common};
use crate::hash;

impl Format {
    /// Qwen Code.
    #[allow(non_upper_case_globals)]
    pub const Qwen: Format = Format("qwen");
}

const APPROVALS: &str = "hookApprovals.json";

pub static AGENT: Agent = Agent {
    format: Format::Qwen,
    title: "Qwen Code",
    programs: &["qwen", "qwen-code"],

    recognises: |event| ["timestamp", "permission_mode"].iter().all(|key| event.has(key)) && !event.has("sessionId"),
    dialect: Dialect {
        call: |event| Ok(common::unwrapped(claude_hooks::call(event)?, "tool_call", ["name", "arguments"])),
        background_flags: &["/tool_input/is_background"],
        // With nobody there, an ask is refused in every mode.
        can_ask: |_| true,
        masking: Masking {
            output: |event| event.result().map(|result| result.get("llmContent").unwrap_or(result)),
            replace: |event, masked, message| {
                claude_hooks::replace_output(event, json!({"llmContent": masked}), message)
            },
        },
        ..claude_hooks::DIALECT
    },
    tools: Tools {
        list: &[
            Tool { names: "run_shell_command monitor", kind: ToolKind::Shell },
            Tool { names: "write_file", kind: ToolKind::Write },
            Tool { names: "edit notebook_edit", kind: ToolKind::Edit },
            Tool { names: "read_file zoom_image", kind: ToolKind::Read },
            Tool { names: "grep_search", kind: ToolKind::Search },
            Tool { names: "web_fetch", kind: ToolKind::Fetch },
            Tool { names: "exit_worktree", kind: ToolKind::Depends(common::exit_worktree) },
            Tool {
                names: "artifact autofix_pr exec image_gen manage_memory save_memory tool_call video_gen",
                kind: ToolKind::Unseen,
            },
            Tool {
                names: "advisor agent ask_user_question ask_user_question_async create_sub_session cron_create \
                        cron_delete cron_list enter_plan_mode enter_worktree exit_plan_mode get_context_remaining \
                        get_goal glob list_agents list_directory list_sub_sessions loop_wakeup lsp mcp_events \
                        read_mcp_resource record_artifact record_source report_findings request_shutdown \
                        search_memory send_message skill structured_output subscribe_mcp_event task_create task_list \
                        task_stop task_update team_create team_delete team_plan_approval todo_write tool_search \
                        update_goal wait_for_user_input wait_sub_sessions web_search workflow",
                kind: ToolKind::Harmless,
            },
        ],
        arguments: Arguments {
            folder: &["directory"],
            path: &["file_path", "notebook_path"],
            new_text: &["new_string", "new_source"],
            ..Arguments::USUAL
        },
        ..Tools::NONE
    },

    folders: Folders {
        project: Some(".qwen"),
        user: ".qwen",
        moved_by: &[FolderVariable { name: "QWEN_HOME", subfolder: None }],
        ..Folders::NONE
    },
    method: Method::Hooks(Hooks { reads_comments: true, ..claude_hooks::HOOKS }),
    settings: &[
        SettingsFile { place: Place::User, name: "trustedFolders.json", holds: Holds::TrustedFolders },
        SettingsFile { place: Place::User, name: APPROVALS, holds: Holds::Only(approvals) },
    ],
    switches: &[Switch::Flag { key: "disableAllHooks", off: true }, Switch::DisabledList { key: "hooks.disabled" }],
    rejects,
    managed: Managed {
        folders: ["/etc/qwen-code", "/Library/Application Support/QwenCode", r"C:\ProgramData\qwen-code"],
        wired_file: "settings.json",
        settings: &["settings.json"],
        ..Managed::NONE
    },
    unloads: |start| start.by("--bare --safe-mode", "QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE"),
    missing_trust,
    credentials: &[".qwen/oauth_creds.json"],
    mcp: Mcp { by_hand: "run `qwen mcp add warden warden mcp`", ..Mcp::USUAL },
    ..Agent::USUAL
};

/// A hook with no name is turned off by a key that ends in a hash.
fn rejects(settings: &Value) -> Option<String> {
    let mut keys = settings::list(&settings["hooks"]["disabled"]).iter().filter_map(Value::as_str);
    keys.find(|key| key.starts_with("v1:PreToolUse:*:")).map(|key| format!("`hooks.disabled` has {key}"))
}

fn approvals(file: &Value) -> Parts {
    let approved = settings::members(file).filter(|(_, approval)| approval["status"] == "approved");
    Parts { needed: approved.map(|(folder, approval)| json!([folder, approval])).collect(), ..Parts::default() }
}

fn missing_trust(site: &Site) -> Option<Obstacle> {
    if site.scope != WiringScope::Project {
        return None;
    }
    if site.user_settings("settings.json")["security"]["folderTrust"]["enabled"] == true {
        let is_trusted = site.is_trusted(site::trust_by_word(&site.user_settings("trustedFolders.json")));
        return (is_trusted != Some(true)).then(|| Obstacle::untrusted_folder("qwen"));
    }
    (!is_approved(site)).then(|| Obstacle {
        cause: "the project's hooks are not trusted yet, as they are now".into(),
        mend: "run `qwen` here, and approve the hooks".into(),
    })
}

/// An approval is bound to a hash of the hooks and of the project's variables.
fn is_approved(site: &Site) -> bool {
    let approvals = site.user_settings(APPROVALS);
    let approval = &approvals[&*site.project.to_string_lossy()];
    let changed = |file: &std::path::Path| file.metadata().and_then(|file| file.modified()).ok();
    let env_changed = [".env", ".qwen/.env"].iter().filter_map(|name| changed(&site.project.join(name))).max();
    let is_current = if env_changed.is_some() {
        // The hash then depends on how Qwen Code reads those files, so only their age can tell.
        env_changed.max(changed(&site.wired_file))
            <= site.user_folder.as_ref().and_then(|own| changed(&own.join(APPROVALS)))
    } else {
        let mut file = settings::read(&site.wired_file);
        file.get_mut("hooks").and_then(Value::as_object_mut).and_then(|hooks| hooks.remove("disabled"));
        let mut identity = json!({"hooks": file["hooks"], "env": {"files": {}, "settings": file["env"]}});
        identity.sort_all_objects();
        approval["hash"] == hash::sha256(identity.to_string().as_bytes())
    };
    approval["status"] == "approved" && is_current
}
