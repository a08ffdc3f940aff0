//! The tool calls in a JSON Lines file: bare commands, or an agent's transcript.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Request, RequestError};
use crate::Environment;
use crate::agents::AGENTS;

/// Reads the lines of one file in order. Each is `{"command": "…"}`, or an entry of a Claude Code or Codex transcript.
#[derive(Debug, Default)]
pub struct Transcript {
    /// Where the conversation was, as of the last entry.
    folder: Option<PathBuf>,
}

impl Transcript {
    /// The transcripts that the person's agents have written on this machine.
    pub fn files(environment: &Environment) -> Vec<PathBuf> {
        let folders = AGENTS
            .iter()
            .filter_map(|agent| Some(agent.folders.of_user(environment)?.join(agent.transcript.as_ref()?.folder)));
        folders.flat_map(|folder| Transcript::files_in(&folder)).collect()
    }

    /// The transcripts at any depth in `folder`.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let found = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let files = found.filter(|found| found.file_type().is_file()).map(walkdir::DirEntry::into_path);
        files.filter(|file| file.extension().is_some_and(|extension| extension == "jsonl")).collect()
    }

    /// The calls that the next line records, each with the folder in which it ran, if the file tells. Most entries have none.
    ///
    /// # Errors
    /// If the line is of neither kind.
    pub fn calls(&mut self, line: &str) -> Result<Vec<(Request, Option<PathBuf>)>, RequestError> {
        let entry: Value = serde_json::from_str(line).map_err(|cause| RequestError(cause.to_string()))?;
        if let Some(command) = entry["command"].as_str() {
            return Ok(vec![(Request::command(command), None)]);
        }
        if entry["powershell"].is_string() || entry["cmd"].is_string() {
            return Ok(vec![(Request::from_value(entry)?, None)]);
        }
        if entry.get("type").is_none() {
            return Err(RequestError("it has neither `command` nor `type`".into()));
        }
        let mut calls = Vec::new();
        for transcripts in AGENTS.iter().filter_map(|agent| agent.transcript.as_ref()) {
            if let Some(folder) = entry.pointer(transcripts.cwd).and_then(Value::as_str) {
                self.folder = Some(folder.into());
            }
            for call in (transcripts.calls)(&entry) {
                let folder =
                    self.folder.clone().map(|folder| call.folder.iter().fold(folder, |outer, own| outer.join(own)));
                calls.extend(Request::sent(call.action, None).map(|request| (request.helper(call.by_helper), folder)));
            }
        }
        Ok(calls)
    }
}
