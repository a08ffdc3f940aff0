//! Registering `warden mcp` with an agent.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::jsonc::Document;
use super::{Agent, Change, Outcome, Scope, Wiring, settings};
use crate::Format;

impl Wiring {
    /// The file in which `agent` lists its MCP servers, unless that is one which only the agent should write.
    fn server_list(&self, agent: &Agent, scope: Scope) -> Option<PathBuf> {
        match (agent.format, scope) {
            (Format::Claude, Scope::Project) => Some(self.project.join(".mcp.json")),
            (Format::Cursor, _) => Some(agent.folder(self, scope)?.join("mcp.json")),
            (Format::Opencode, _) => Some(agent.folder(self, scope)?.join("opencode.json")),
            _ => None,
        }
    }

    /// The change that leaves the list with `program` as a server, or without warden.
    pub(super) fn register(&self, agent: &'static Agent, scope: Scope, program: Option<&str>) -> Option<Change> {
        let (list, server) = match agent.format {
            Format::Opencode => ("mcp", json!({"type": "local", "command": [program, "mcp"]})),
            _ => ("mcpServers", json!({"command": program, "args": ["mcp"]})),
        };
        Some(Change::of(agent.title, self.server_list(agent, scope)?, |text| {
            let (mut file, pointer) = (Document::parse(text.unwrap_or_default())?, format!("/{list}/warden"));
            match (file.value.pointer(&pointer), file.value.get(list), program) {
                (Some(_), _, Some(_)) | (None, _, None) => return Ok(Outcome::Unchanged),
                (Some(_), _, None) => file.remove(settings::outermost(&file, &pointer))?,
                (None, None, _) => file.append("", Some(list), &json!({"warden": server}))?,
                (None, Some(Value::Object(_)), _) => file.append(&format!("/{list}"), Some("warden"), &server)?,
                (None, Some(_), _) => return Err(format!("its `{list}` is not an object")),
            }
            Ok(Some(file.text()).filter(|text| text.split_whitespace().collect::<String>() != "{}").into())
        }))
    }

    /// How the person registers the server with an agent for which `init` cannot.
    pub fn mcp_step(&self, agent: &Agent, scope: Scope) -> Option<String> {
        let step = match agent.format {
            Format::Claude => "run `claude mcp add --scope user warden -- warden mcp`",
            Format::Codex => "run `codex mcp add warden -- warden mcp`",
            Format::Gemini => "run `gemini mcp add warden warden mcp`",
            _ => "add the command `warden mcp` in its MCP settings, if it has them",
        };
        self.server_list(agent, scope).is_none().then(|| format!("for the MCP server, {step}"))
    }
}
