//! Cadre's charter, and its personal `guards.json`.

use crate::Decision;
use crate::document::{self, Node};
use crate::policy::presets::GATED;
use crate::policy::{Known, Layer};

/// Cadre's two guards, and the start of the ids of the rules that make up each.
const GUARDS: [(&str, &str); 2] = [("push", "push."), ("merge", "forge.merge")];
const SWITCH: [(&str, bool); 4] = [("on", true), ("off", false), ("true", true), ("false", false)];

pub fn charter(layer: &mut Layer, text: &str, _: &[Known]) {
    layer.apply(&GATED);
    layer.also_protected = ["dev", "develop", "trunk"].map(Into::into).into();
    // The opening `---` and any blank lines stay, so that line numbers are those of the file.
    let mut lines = text.split_inclusive('\n');
    let opening: Vec<_> = lines.clone().take_while(|line| line.trim().is_empty()).collect();
    if lines.nth(opening.len()).is_none_or(|line| line.trim() != "---") {
        return;
    }
    let body: Vec<_> = lines.clone().take_while(|line| !["---", "..."].contains(&line.trim_end())).collect();
    if lines.nth(body.len()).is_none() {
        layer.mistake(opening.len() + 1, "the front matter never ends; close it with a line of `---`");
    }
    let root = super::root(layer, document::yaml(&("\n".repeat(opening.len() + 1) + &body.concat())));
    layer.entries(&root, "the front matter");
    let all_open = switch(layer, &root) == Some(false);
    let opened = named(layer, root.get("allow"));
    set(layer, |guard| all_open || opened.contains(&guard), Decision::Allow);
}

pub fn personal(layer: &mut Layer, text: &str, _: &[Known]) {
    let root = super::root(layer, document::json(text));
    layer.entries(&root, "the file");
    let all_on = switch(layer, &root) == Some(true);
    let closed = named(layer, root.get("deny"));
    // The file is there to add, so one that cannot be understood adds all.
    let is_unclear = !layer.mistakes.is_empty();
    set(layer, |guard| all_on || is_unclear || closed.contains(&guard), Decision::Ask);
}

fn switch(layer: &mut Layer, root: &Node) -> Option<bool> {
    layer.one_of(root.get("guards")?, "value", &SWITCH[..], |choice| choice.0).map(|choice| choice.1)
}

/// The guards in a list, or in names separated by commas.
fn named(layer: &mut Layer, list: Option<&Node>) -> Vec<&'static str> {
    let Some(list) = list else { return Vec::new() };
    let names = layer.texts(list, "guard").join(",");
    let guard = |name: &str| {
        let found = GUARDS.iter().map(|guard| guard.0).find(|guard| guard.eq_ignore_ascii_case(name));
        found.or_else(|| {
            layer.mistake(list.line, crate::policy::layer::unknown("guard", name, &GUARDS.map(|guard| guard.0)));
            None
        })
    };
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).filter_map(guard).collect()
}

fn set(layer: &mut Layer, chosen: impl Fn(&str) -> bool, decision: Decision) {
    for (_, start) in GUARDS.iter().filter(|guard| chosen(guard.0)) {
        let rules = GATED.rules.iter().filter(|rule| rule.0.starts_with(start));
        // A file with a mistake in it opens nothing.
        layer.rules.extend(
            rules
                .filter(|_| decision > Decision::Allow || layer.mistakes.is_empty())
                .map(|rule| (rule.0, (decision.into(), None))),
        );
    }
}
