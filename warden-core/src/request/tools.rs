//! The agents' own tools, by their names and the names of their arguments.

use std::path::PathBuf;

use serde_json::Value;

use super::{Action, Replacement, RequestError};

const PATH: &[&str] = &["file_path", "filePath", "notebook_path", "path"];

fn text(input: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| input.get(key)?.as_str()).map(Into::into)
}

fn replacement(input: &Value) -> Option<Replacement> {
    let all = ["replace_all", "replaceAll"].iter().any(|key| input.get(key) == Some(&Value::Bool(true)));
    Some(Replacement {
        old: text(input, &["old_string", "oldString"])?,
        new: text(input, &["new_string", "newString"])?,
        all,
    })
}

/// What the tool does, and the folder that it names for itself.
pub fn action(name: &str, input: Value) -> Result<(Action, Option<PathBuf>), RequestError> {
    let needed = |keys: &[&str]| {
        text(&input, keys)
            .ok_or_else(|| RequestError(format!("the {name} call has no text in `{}`", keys.first().unwrap_or(&""))))
    };
    let action = match name.to_ascii_lowercase().as_str() {
        "bash" | "shell" => Action::Command(needed(&["command"])?),
        // This tool can also watch a socket, and then has no command.
        "monitor" if input.get("command").is_some() => Action::Command(needed(&["command"])?),
        "powershell" => Action::PowerShell(needed(&["command"])?),
        "write" => Action::Write { path: needed(PATH)?.into(), content: text(&input, &["content"]) },
        "edit" | "multiedit" | "notebookedit" => {
            let edits =
                input.get("edits").and_then(Value::as_array).map_or(std::slice::from_ref(&input), Vec::as_slice);
            Action::Edit { path: needed(PATH)?.into(), replacements: edits.iter().filter_map(replacement).collect() }
        }
        "read" => Action::Read(needed(PATH)?.into()),
        // Claude's Grep shows only names unless it is asked for content.
        "grep"
            if let Some(path) = text(&input, PATH)
                && (name != "Grep" || text(&input, &["output_mode"]).is_some_and(|mode| mode == "content")) =>
        {
            Action::Read(path.into())
        }
        "apply_patch" | "patch" => Action::Patch(needed(&["patchText", "command"])?),
        "webfetch" => Action::Fetch(needed(&["url"])?),
        _ => return Ok((Action::Tool { name: name.into(), input }, None)),
    };
    Ok((action, text(&input, &["workdir"]).map(Into::into)))
}
