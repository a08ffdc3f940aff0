//! OpenGuardrails' `.opencode/guardrails.json`. Its rules add to warden's and exempt nothing. Unknown keys are ignored.

use crate::Decision;
use crate::document::{self, Node};
use crate::policy::{Custom, Known, Layer, Matcher};

const DECISIONS: [(&str, Decision); 5] = [
    ("block", Decision::Deny),
    ("require_approval", Decision::Ask),
    ("allow", Decision::Allow),
    ("modify", Decision::Allow),
    ("redact", Decision::Allow),
];

/// The key of a list, its rule's matcher and decision, and the reason.
type ListRule = (&'static str, fn(Vec<String>) -> Matcher, Decision, &'static str);
const LISTS: [ListRule; 3] = [
    (
        "egress_allowlist",
        Matcher::HostOutside,
        Decision::Deny,
        "the host is not on the list of those that a fetch may reach",
    ),
    ("secret_read_markers", Matcher::PathMarker, Decision::Ask, "the path is marked as secret"),
    ("secret_env_markers", Matcher::VariableMarker, Decision::Ask, "the variable is marked as secret"),
];

pub fn read(layer: &mut Layer, text: &str, _: &[Known]) {
    let root = super::root(layer, document::json(text));
    layer.entries(&root, "the policy");
    layer.read_auto(&root);
    // In the flat form, the members of `config_rules` are at the top.
    for rules in root.get("config_rules").into_iter().chain([&root]) {
        for node in rules.get("command_rules").into_iter().flat_map(Node::items) {
            let rule = command_rule(layer, node);
            layer.custom.extend(rule);
        }
        for (key, matcher, decision, reason) in LISTS {
            let Some(node) = rules.get(key) else { continue };
            let mut texts = layer.texts(node, "entry");
            texts.retain(|text| !text.is_empty());
            if !texts.is_empty() {
                let (id, reason) = (key.into(), Some(reason.into()));
                layer.custom.push(Custom {
                    id,
                    matcher: matcher(texts),
                    level: decision.into(),
                    reason,
                    instead: None,
                    examples: Vec::new(),
                    line: node.line,
                });
            }
        }
    }
}

fn command_rule(layer: &mut Layer, node: &Node) -> Option<Custom> {
    let text = |key| node.get(key).and_then(Node::text).map(String::from);
    let Some(regex) = node.get("regex") else {
        layer.mistake(node.line, "this command rule has no `regex`; give it one");
        return None;
    };
    let decision = node.get("decision").and_then(|word| layer.one_of(word, "decision", &DECISIONS, |choice| choice.0));
    Some(Custom {
        id: text("id").unwrap_or_else(|| format!("line-{}", node.line)),
        matcher: super::warden::regex(layer, regex)?,
        level: decision.map_or(Decision::Deny, |choice| choice.1).into(),
        reason: text("why").or_else(|| text("category")),
        instead: None,
        examples: Vec::new(),
        line: regex.line,
    })
}
