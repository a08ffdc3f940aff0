//! The agents' own tools, by their names and the names of their arguments.

use std::path::PathBuf;

use serde_json::Value;

use super::{Action, Replacement, Request, RequestError};

const PATH: &[&str] = &["file_path", "filePath", "notebook_path", "path", "target_file", "target_notebook"];
const FOLDER: &[&str] = &["workdir", "dir_path", "working_directory", "cwd"];
const SEARCHED: &[&str] = &["path", "paths", "file_path", "dir_path"];

fn text(input: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| input[key].as_str()).map(Into::into)
}

/// A read of each path under these keys, which hold one or a list.
fn reads(input: &Value, keys: &[&str]) -> Action {
    let paths =
        keys.iter().flat_map(|key| input[key].as_array().map_or(std::slice::from_ref(&input[key]), Vec::as_slice));
    Action::Several(paths.filter_map(Value::as_str).map(|path| Action::Read(path.into())).collect())
}

fn replacement(input: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: text(input, &["old_string", "oldString", "old_str", "oldText"])?,
        new: text(input, &["new_string", "newString", "new_str", "newText"])?,
        all: ["replace_all", "replaceAll", "allow_multiple"].iter().any(|key| input[key] == true),
    })
}

/// Gemini's fetch tool takes a prompt with the addresses in it.
fn fetches(prompt: &str) -> Action {
    let words = prompt.split(|c: char| c.is_whitespace() || "<>()\"'`".contains(c));
    let urls = words.filter(|word| word.contains("://")).map(|url| url.trim_end_matches(['.', ',', ';']));
    Action::Several(urls.map(|url| Action::Fetch(url.into())).collect())
}

/// What the tool does, and the folder that it names for itself.
pub fn action(name: &str, input: Value) -> Result<(Action, Option<PathBuf>), RequestError> {
    let needed = |keys: &[&str]| {
        text(&input, keys)
            .ok_or_else(|| RequestError(format!("the {name} call has no text in `{}`", keys.first().unwrap_or(&""))))
    };
    let lowered = name.to_ascii_lowercase();
    // The tools of the filesystem MCP server are named like the agents' own, after a prefix that differs by agent.
    let tool = lowered.split_once("filesystem").map_or(&*lowered, |split| split.1.trim_start_matches(['_', '-']));
    let action = match tool {
        "bash" | "shell" | "run_shell_command" => Action::Command(needed(&["command"])?),
        // This tool can also watch a socket, and then has no command.
        "monitor" if input.get("command").is_some() => Action::Command(needed(&["command"])?),
        "powershell" => Action::PowerShell(needed(&["command"])?),
        // Copilot sends a patch as the whole input, and calls it an edit in Claude's dialect.
        "apply_patch" | "edit" if let Some(patch) = input.as_str() => Action::Patch(patch.into()),
        "apply_patch" | "patch" => Action::Patch(needed(&["patchText", "command", "input", "patch"])?),
        "write" | "write_file" | "create" => {
            Action::Write { path: needed(PATH)?.into(), content: text(&input, &["content", "file_text", "contents"]) }
        }
        "edit" | "multiedit" | "notebookedit" | "editnotebook" | "replace" | "strreplace" | "edit_file" => {
            let edits = input["edits"].as_array().map_or(std::slice::from_ref(&input), Vec::as_slice);
            Action::Edit { path: needed(PATH)?.into(), replacements: edits.iter().filter_map(replacement).collect() }
        }
        "delete" => Action::Delete(needed(PATH)?.into()),
        "read" | "view" | "read_file" | "read_text_file" => Action::Read(needed(PATH)?.into()),
        "read_many_files" | "read_multiple_files" => reads(&input, &["include", "paths"]),
        // Claude's Grep shows only names unless it is asked for content.
        "grep" | "rg" | "grep_search" | "search_file_content"
            if text(&input, &["output_mode"]).map_or(name != "Grep", |mode| mode == "content")
                && input["names_only"] != true =>
        {
            return Ok((reads(&input, SEARCHED), None));
        }
        "web_fetch" if input.get("url").is_none() => fetches(&needed(&["prompt"])?),
        "webfetch" | "web_fetch" => Action::Fetch(needed(&["url"])?),
        _ => return Ok((Action::Tool { name: name.into(), input }, None)),
    };
    let folder = action.line().and_then(|_| text(&input, FOLDER));
    Ok((action, folder.map(Into::into)))
}

impl Request {
    /// `mcp` or `web`, if the tool brings in text that anyone could have written. Some agents name an MCP tool
    /// `server_tool`, with no prefix.
    pub(crate) fn outside_source(&self, mcp_has_no_prefix: bool) -> Option<&'static str> {
        let tool = self.tool.as_deref()?.to_lowercase();
        let words: Vec<_> = tool.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let is_own = matches!(words.as_slice(), ["mcp", "warden", _] | ["warden", _]);
        let is_mcp = tool.starts_with("mcp") || (mcp_has_no_prefix && tool.contains('_'));
        if matches!(self.action, Action::Tool { .. }) && is_mcp && !is_own {
            return Some("mcp");
        }
        let is_web = ["web", "fetch", "browser", "codesearch"].iter().any(|part| tool.contains(part));
        (is_web || words.contains(&"exa")).then_some("web")
    }
}
