//! warden's own `policy.yml`.

pub mod keys;

use std::collections::BTreeSet;
use std::time::SystemTime;

use keys::Key;

use crate::document::{self, Node};
use crate::policy::layer::Exception;
use crate::policy::presets::PRESETS;
use crate::policy::regex::Regex;
use crate::policy::setting::LEVELS;
use crate::policy::tools::MappedTool;
use crate::policy::{CopyLimits, Custom, Known, Layer, Level, Matcher, PathPattern, Standing};
use crate::programs::Wrapper;

const PERSONAL: [&str; 5] = ["agent_runs_are_helpers", "mask_output", "auto", "local_llm", "copies"];
const MATCHERS: [&str; 6] = ["command", "target", "write", "read", "regex", "tool"];

pub fn read(layer: &mut Layer, text: &str, known: &[Known]) {
    let root = super::root(layer, document::yaml(text));
    let entries = fields(layer, &root, "the policy", keys::POLICY);
    let under = |key: &'static str| entries.iter().filter(move |entry| entry.0 == key).map(|entry| entry.1);
    for node in under("mode") {
        layer.observes = layer.one_of(node, "mode", &["enforce", "observe"], |mode| mode) == Some(&"observe");
    }
    for node in under("presets").flat_map(Node::items) {
        layer.one_of(node, "preset", PRESETS, |preset| preset.name).into_iter().for_each(|preset| layer.apply(preset));
    }
    for node in under("protected_branches").filter(|node| !node.is_nothing()) {
        protected_branches(layer, node);
    }
    under("tickets").for_each(|node| tickets(layer, node));
    under("rules").for_each(|node| rules(layer, node, known));
    let mut ids: BTreeSet<String> = known.iter().map(|rule| rule.id.into()).collect();
    for node in under("custom").flat_map(Node::items) {
        let rule = custom(layer, node, &ids);
        ids.extend(rule.iter().map(|rule| rule.id.clone()));
        layer.custom.extend(rule);
    }
    for node in under("exceptions").flat_map(Node::items) {
        let exception = exception(layer, node, known, &ids);
        layer.exceptions.extend(exception);
    }
    for node in under("wrappers").flat_map(Node::items) {
        let wrapper = wrapper(layer, node);
        layer.wrappers.extend(wrapper);
    }
    for node in under("tools").flat_map(Node::items) {
        fields(layer, node, "a tool", keys::TOOL);
        let tool = MappedTool::read(layer, node);
        layer.tools.extend(tool);
    }
    for node in under("agent_runs_are_helpers") {
        layer.agent_runs_are_helpers = flag(layer, node) != Some(false);
    }
    for node in under("mask_output") {
        layer.masks_output = flag(layer, node);
    }
    for node in under("copies") {
        let [days, total, call] = ["days", "total_mb", "call_mb"].map(|key| layer.number(node, key));
        let [include, exclude] =
            ["include", "exclude"].map(|key| node.get(key).map(|list| layer.texts(list, "path")).unwrap_or_default());
        layer.copy_limits = Some(CopyLimits { include, exclude, ..CopyLimits::new(days, total, call) });
    }
    layer.read_auto(&root);
    layer.read_mandate(&root, &ids.iter().map(String::as_str).collect::<Vec<_>>());
    for (key, table) in [
        ("auto", keys::AUTO),
        ("judge", keys::MODEL),
        ("local_llm", keys::MODEL),
        ("composition", keys::COMPOSITION),
        ("copies", keys::COPIES),
    ] {
        under(key).for_each(|node| drop(fields(layer, node, "the settings", table)));
    }
    for (key, node) in entries.iter().filter(|entry| PERSONAL.contains(&entry.0)) {
        let may_be_mandated = layer.standing == Standing::Organisation && ["auto", "mask_output"].contains(key);
        if layer.standing != Standing::Person && !may_be_mandated {
            layer.mistake(
                node.line,
                format!("`{key}` is a person's own choice; move it to ~/.config/warden/policy.yml"),
            );
        }
    }
}

/// The entries of a map under the names that `keys` gives them.
fn fields<'n>(layer: &mut Layer, node: &'n Node, what: &str, keys: &[Key]) -> Vec<(&'static str, &'n Node)> {
    layer
        .entries(node, what)
        .iter()
        .filter_map(|(key, value)| Some((layer.one_of(key, "key", keys, |key| key.0)?.0, value)))
        .collect()
}

fn flag(layer: &mut Layer, node: &Node) -> Option<bool> {
    layer.one_of(node, "value", &[("true", true), ("false", false)], |choice| choice.0).map(|choice| choice.1)
}

fn level(layer: &mut Layer, node: &Node) -> Option<Level> {
    layer.one_of(node, "decision", &LEVELS, |level| level.name()).copied()
}

fn protected_branches(layer: &mut Layer, node: &Node) {
    let patterns = layer.texts(node, "branch pattern");
    if patterns.iter().any(|pattern| pattern.contains([' ', ','])) {
        layer.mistake(node.line, "no branch has a blank or a comma in its name; write a list, as in [main, develop]");
    }
    let names = patterns.iter().flat_map(|pattern| pattern.split([' ', ','])).filter(|name| !name.is_empty());
    layer.protected.get_or_insert_default().extend(names.map(|name| name.trim_start_matches("refs/heads/").into()));
}

fn tickets(layer: &mut Layer, node: &Node) {
    fields(layer, node, "the ticket settings", keys::TICKETS);
    (layer.validated_label, layer.integration_branch) =
        (optional_text(layer, node, "label"), optional_text(layer, node, "base"));
    layer.also_protected.extend(layer.integration_branch.clone());
    if node.get("tracked").and_then(|tracked| flag(layer, tracked)) == Some(false) {
        layer.untrack_tickets();
    }
}

fn rules(layer: &mut Layer, node: &Node, known: &[Known]) {
    for (id, value) in layer.entries(node, "the rules") {
        if let Some((rule, level)) = layer.one_of(id, "rule", known, |rule| rule.id).zip(level(layer, value)) {
            layer.rules.insert(rule.id, (level, None));
        }
    }
}

fn optional_text(layer: &mut Layer, node: &Node, key: &str) -> Option<String> {
    layer.text(node.get(key)?, key).map(|text| text.trim().into())
}

fn list(layer: &mut Layer, node: &Node, key: &str) -> Vec<String> {
    node.get(key).map(|list| layer.texts(list, key)).unwrap_or_default()
}

fn custom(layer: &mut Layer, node: &Node, ids: &BTreeSet<String>) -> Option<Custom> {
    fields(layer, node, "a custom rule", keys::CUSTOM);
    node.entries()?;
    let id = optional_text(layer, node, "id").unwrap_or_else(|| {
        layer.mistake(node.line, "this custom rule has no `id`; give it one");
        format!("line-{}", node.line)
    });
    if ids.contains(&id) {
        layer.mistake(node.line, format!("there is already a rule `{id}`; choose another id"));
    }
    let mut given = MATCHERS.into_iter().filter(|key| node.get(key).is_some());
    let (key, second) = (given.next(), given.next());
    let second = if (key, second) == (Some("command"), Some("target")) { given.next() } else { second };
    if key.is_none() || second.is_some() {
        layer.mistake(node.line, format!("the rule `{id}` needs exactly one of {}", MATCHERS.join(", ")));
    }
    let texts = list(layer, node, key?);
    let words =
        |command: &String| command.split_whitespace().map(|word| word.trim_matches(['"', '\'']).into()).collect();
    let matcher = match key? {
        "command" if node.get("target").is_some() => {
            Matcher::Target { patterns: list(layer, node, "target"), commands: texts.iter().map(words).collect() }
        }
        "command" => Matcher::Command(texts.iter().map(words).collect()),
        "target" => Matcher::Target { patterns: texts, commands: Vec::new() },
        "write" => Matcher::Write(texts.into_iter().map(PathPattern).collect()),
        "read" => Matcher::Read(texts.into_iter().map(PathPattern).collect()),
        "tool" => Matcher::Tool(texts),
        _ => regex(layer, node.get("regex")?)?,
    };
    let mut examples = Vec::new();
    if let Some(given) = node.get("examples") {
        for (key, lines) in fields(layer, given, "the examples", keys::EXAMPLES) {
            examples.extend(layer.texts(lines, "example").into_iter().map(|line| (line, key == "fires")));
        }
    }
    // A mistyped decision must not cancel a block.
    let level = node.get("decision").and_then(|word| level(layer, word)).unwrap_or(Level::Deny);
    let (reason, instead) = (optional_text(layer, node, "reason"), optional_text(layer, node, "instead"));
    Some(Custom { id, matcher, level, reason, instead, examples, line: node.line })
}

pub fn regex(layer: &mut Layer, node: &Node) -> Option<Matcher> {
    let regex = Regex::new(layer.text(node, "regex")?);
    regex.map_err(|cause| layer.mistake(node.line, bad_regex(&cause))).ok().map(Matcher::Regex)
}

pub fn bad_regex(cause: &str) -> String {
    format!(
        "bad regex ({}); put a backslash before a bracket or a sign that is meant as itself",
        cause.replace('\n', " ")
    )
}

fn exception(layer: &mut Layer, node: &Node, known: &[Known], ids: &BTreeSet<String>) -> Option<Exception> {
    fields(layer, node, "an exception", keys::EXCEPTION);
    let [paths, branches, targets] = ["paths", "branches", "target"].map(|key| list(layer, node, key));
    let has_scope = !paths.is_empty() || !branches.is_empty() || !targets.is_empty();
    let expires = node.get("expires").map(|day| last_moment(layer, day));
    let Some(rule) = node.get("rule").filter(|_| expires.is_some() || has_scope) else {
        layer.mistake(
            node.line,
            "an exception needs a `rule`, and `paths`, `branches` or `target`; to turn a rule off, set it to allow under `rules`",
        );
        return None;
    };
    let exact = rule.text().and_then(|id| ids.get(id)).cloned();
    let rule = exact.or_else(|| {
        // Comparing each mistake with every rule would be quadratic.
        let custom = layer.custom.iter().take(100).map(|rule| rule.id.clone());
        let likely: Vec<String> = known.iter().map(|rule| rule.id.into()).chain(custom).collect();
        layer.one_of(rule, "rule", &likely, String::as_str).cloned()
    })?;
    Some(Exception { rule, paths: paths.into_iter().map(PathPattern).collect(), expires, branches, targets })
}

/// A date that cannot be read has passed.
fn last_moment(layer: &mut Layer, day: &Node) -> SystemTime {
    humantime::parse_rfc3339(&format!("{}T23:59:59Z", day.text().unwrap_or_default().trim())).unwrap_or_else(|_| {
        layer.mistake(day.line, "`expires` must be a date, such as 2027-03-31");
        SystemTime::UNIX_EPOCH
    })
}

fn wrapper(layer: &mut Layer, node: &Node) -> Option<Wrapper> {
    if let Some(command) = node.text() {
        return Some(Wrapper::new(command, &[], 0));
    }
    fields(layer, node, "a wrapper", keys::WRAPPER);
    let skip = optional_text(layer, node, "skip").map_or(Some(0), |count| count.parse().ok());
    let Some((command, skip)) = optional_text(layer, node, "command").zip(skip) else {
        layer.mistake(node.line, "a wrapper needs a `command`, and its `skip` must be a whole number");
        return None;
    };
    Some(Wrapper::new(&command, &list(layer, node, "options"), skip))
}
