//! warden's entries among the hooks of a settings file.

use serde_json::{Value, json};

use super::jsonc::{BOM, Document};
use super::{Found, Wire, hook_command};
use crate::Format;

/// The shape of an agent's hook settings.
pub struct Hooks {
    pub before_tool: &'static str,
    pub start: &'static str,
    /// The event before a permission prompt. It gets no answer until the person turns auto mode on.
    pub prompt: Option<&'static str>,
    /// Whether an event lists groups of hooks, and not the hooks themselves.
    pub grouped: bool,
    /// Whether the file must say `"version": 1`.
    pub versioned: bool,
    /// The key, and the value as JSON, by which a hook's failure blocks the call.
    pub fail_closed: Option<(&'static str, &'static str)>,
    pub reads_comments: bool,
    pub reads_bom: bool,
}

/// A hook that runs warden.
pub struct Entry {
    /// Its indices below its event: the group's, if there are groups, and its own.
    pub indices: Vec<usize>,
    pub hook: Value,
    pub matcher: Option<String>,
    pointer: String,
}

impl Hooks {
    pub fn entries(&self, settings: &Value, event: &str) -> Vec<Entry> {
        let listed = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter().enumerate();
        let mut entries = Vec::new();
        for (outer, item) in listed(&settings["hooks"][event]) {
            let matcher = item["matcher"].as_str().map(String::from);
            let pointer = format!("/hooks/{event}/{outer}");
            if self.grouped {
                entries.extend(listed(&item["hooks"]).map(|(inner, hook)| Entry {
                    indices: vec![outer, inner],
                    hook,
                    pointer: format!("{pointer}/hooks/{inner}"),
                    matcher: matcher.clone(),
                }));
            } else {
                entries.push(Entry { indices: vec![outer], hook: item, pointer, matcher });
            }
        }
        entries.retain(|entry| hook_command::runs_warden(entry.command()));
        entries
    }

    pub fn find(&self, format: Format, text: &str) -> Result<Found, String> {
        let settings = Document::parse(text)?.value;
        let mut wires = Vec::new();
        for event in self.events() {
            wires.extend(self.entries(&settings, event).iter().map(|entry| self.wire_of(format, event, entry)));
        }
        let hint = wires.iter().flatten().all(|wire| wire.hint);
        Ok(match wires.into_iter().collect::<Option<Vec<_>>>() {
            Some(wires) => wires.into_iter().next().map_or(Found::Nothing, |wire| Found::Own(Wire { hint, ..wire })),
            None => {
                let holds =
                    |entry: &Entry| !entry.is_narrowed() && entry.hook["async"] != true && entry.hook["if"].is_null();
                let entry = self.entries(&settings, self.before_tool).into_iter().find(holds);
                Found::Changed(entry.map(|entry| entry.command().into()))
            }
        })
    }

    pub fn add(&self, format: Format, text: Option<&str>, wire: &Wire) -> Result<String, String> {
        let mut file = Document::parse(text.unwrap_or_default())?;
        if self.versioned && file.value.get("version").is_none() {
            file.append("", Some("version"), &json!(1))?;
        }
        for event in self.events() {
            let hook = self.hook(format, event, wire);
            let item = if self.grouped { json!({"hooks": [hook]}) } else { hook.clone() };
            match (self.entries(&file.value, event).first(), file.value.get("hooks")) {
                (Some(entry), _) if entry.hook == hook => {}
                // In its place, since Codex knows the hooks that it trusts by their positions.
                (Some(entry), _) => file.replace(&entry.pointer, &hook)?,
                (None, None) => file.append("", Some("hooks"), &json!({event: [item]}))?,
                (None, Some(Value::Object(hooks))) => match hooks.get(event) {
                    None => file.append("/hooks", Some(event), &json!([item]))?,
                    Some(Value::Array(_)) => file.append(&format!("/hooks/{event}"), None, &item)?,
                    Some(_) => return Err(format!("its `hooks.{event}` is not a list")),
                },
                (None, Some(_)) => return Err("its `hooks` is not an object".into()),
            }
        }
        Ok(file.text())
    }

    /// `None` if nothing else was in the file.
    pub fn remove(&self, format: Format, text: &str) -> Result<Option<String>, String> {
        let Found::Own(_) = self.find(format, text)? else { return Ok(Some(text.into())) };
        let mut file = Document::parse(text)?;
        for event in self.events() {
            while let Some(entry) = self.entries(&file.value, event).pop() {
                file.remove(outermost(&file, &entry.pointer))?;
            }
        }
        let rest: String = file.text().split_whitespace().collect();
        Ok((rest != "{}" && !(self.versioned && rest == r#"{"version":1}"#)).then(|| file.text()))
    }

    /// What in `text` makes the agent pass over the whole file.
    pub fn unreadable(&self, text: &str) -> Option<&'static str> {
        let has_extras = || serde_json::from_str::<Value>(text.trim_start_matches(BOM)).is_err();
        match text.starts_with(BOM) {
            true if !self.reads_bom => Some("a byte order mark"),
            _ => (!self.reads_comments && has_extras()).then_some("comments or trailing commas"),
        }
    }

    fn events(&self) -> impl Iterator<Item = &'static str> {
        [self.before_tool, self.start].into_iter().chain(self.prompt)
    }

    fn hook(&self, format: Format, event: &str, wire: &Wire) -> Value {
        let command = hook_command::render(format, &wire.program, wire.hint || event != self.start);
        let mut hook = json!({"type": "command", "command": command});
        if let Some((key, value)) = self.fail_closed.filter(|_| wire.fail_closed && event == self.before_tool) {
            hook[key] = serde_json::from_str(value).unwrap_or_default();
        }
        hook
    }

    /// What `entry` was written with, unless it has anything that `init` does not write.
    fn wire_of(&self, format: Format, event: &str, entry: &Entry) -> Option<Wire> {
        let fail_closed = self.fail_closed.is_some_and(|(key, _)| entry.hook.get(key).is_some());
        let wire = Wire { fail_closed, ..hook_command::parse(format, entry.command())? };
        let mut written = self.hook(format, event, &wire);
        written["command"] = entry.command().into();
        (written == entry.hook && !entry.is_narrowed()).then_some(wire)
    }
}

impl Entry {
    /// Whether a matcher keeps some calls from it.
    fn is_narrowed(&self) -> bool {
        !matches!(self.matcher.as_deref(), None | Some("" | "*" | ".*"))
    }

    pub fn command(&self) -> &str {
        self.hook["command"].as_str().or(self.hook["bash"].as_str()).unwrap_or_default()
    }
}

/// The outermost member that holds nothing but what is at `pointer`. A group's matcher goes with its last hook.
pub fn outermost<'p>(file: &Document, pointer: &'p str) -> &'p str {
    let is_group_list = pointer.ends_with("/hooks") && file.value.pointer(pointer).is_some_and(Value::is_array);
    match pointer.rsplit_once('/') {
        Some((parent, _)) if !parent.is_empty() && (is_group_list || file.is_alone(pointer)) => outermost(file, parent),
        _ => pointer,
    }
}
