//! `.warden/check.yml`: one key, `check`, which maps a name to a command or to `{cmd, dir}`.

use crate::document::{self, Node};
use crate::policy::Layer;
use crate::world::Check;

pub const FILE: &str = ".warden/check.yml";

/// Mistakes go to `layer`, which gets nothing else.
pub fn read(layer: &mut Layer, text: &str) -> Vec<Check> {
    let root = super::root(layer, document::yaml(text));
    let mut checks = Vec::new();
    for (key, named) in layer.entries(&root, "the file") {
        if layer.one_of(key, "key", &["check"], |key| key).is_some() {
            checks.extend(
                layer.entries(named, "the checks").iter().filter_map(|(name, value)| check(layer, name, value)),
            );
        }
    }
    checks.sort_by(|one, other| one.name.cmp(&other.name));
    checks
}

fn check(layer: &mut Layer, name: &Node, value: &Node) -> Option<Check> {
    let (line, name) = (name.line, layer.text(name, "check's name")?);
    if value.entries().is_some() {
        for (key, _) in layer.entries(value, "a check") {
            layer.one_of(key, "key", &["cmd", "dir"], |key| key);
        }
    }
    let Some(command) = value.get("cmd").unwrap_or(value).text().map(str::trim).filter(|command| !command.is_empty())
    else {
        layer.mistake(line, format!("the check `{name}` has no command; give it as text, or under `cmd`"));
        return None;
    };
    let folder = value.get("dir").and_then(|folder| layer.text(folder, "dir")).unwrap_or(".");
    Some(Check { name: name.into(), command: command.into(), folder: folder.into() })
}
