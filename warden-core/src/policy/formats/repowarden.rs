//! repowarden's settings: `.repowarden.conf`, and `repowarden.*` in git's config. Either turns on the `tickets` preset.

use std::path::Path;

use crate::policy::Layer;
use crate::policy::layer::unknown;
use crate::policy::presets::TICKETS;
use crate::repo::Config;

const YES: [&str; 3] = ["true", "yes", "oui"];
const NO: [&str; 3] = ["false", "no", "non"];

/// Whether `folder` holds repowarden's own hooks.
pub fn is_hooks_folder(folder: &Path) -> bool {
    ["commit-msg", "lib/common.sh", "lib/tickets.sh"].iter().all(|file| folder.join(file).exists())
}

/// Whether a workflow calls repowarden's own, which is how a repository shows that it tracks tickets.
pub fn uses_tickets(workflow: &str) -> bool {
    workflow
        .lines()
        .map(|line| line.trim_start_matches([' ', '\t', '-']))
        .any(|line| line.starts_with("uses:") && line.contains("workflows/tickets.yml"))
}

/// `detect` says whether tickets are tracked where the file does not.
pub fn file(layer: &mut Layer, text: &str, detect: &dyn Fn() -> bool) {
    let config = Config::parse(text.as_bytes()).unwrap_or_else(|cause| {
        let ends: Vec<_> = text.match_indices('\n').map(|found| found.0 + 1).take(1_000).collect();
        let good_lines = ends.partition_point(|end| Config::parse(text.split_at(*end).0.as_bytes()).is_ok());
        layer.mistake(
            good_lines + 1,
            format!("{cause}; write `key = value` lines under [repowarden], as in git's config"),
        );
        Config::default()
    });
    let line =
        text.lines().position(|line| line.trim_start().to_lowercase().starts_with("tickets")).map_or(1, |at| at + 1);
    settings(layer, &config, line, detect);
}

/// `line` is that of the key `tickets`.
pub fn settings(layer: &mut Layer, config: &Config, line: usize, detect: &dyn Fn() -> bool) {
    let words = |key: &str| {
        config.get(&format!("repowarden.{key}")).map(|value| {
            value.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(String::from).collect::<Vec<_>>()
        })
    };
    layer.apply(&TICKETS);
    layer.needs_repowarden_hooks = true;
    layer.protected = words("protectedbranches").filter(|names| !names.is_empty());
    layer.integration_branch = words("integrationbranch").and_then(|mut names| names.pop());
    layer.also_protected.extend(layer.integration_branch.clone());
    layer.uncommented = words("exclude").unwrap_or_default();
    layer.uncommented.extend(
        words("skip")
            .is_some_and(|checks| checks.iter().any(|check| check.eq_ignore_ascii_case("comments")))
            .then(|| "**".into()),
    );
    let is_tracked = match config.get("repowarden.tickets").map(|value| value.trim().to_lowercase()).as_deref() {
        None | Some("") => detect(),
        Some(word) if YES.contains(&word) || NO.contains(&word) => YES.contains(&word),
        Some(word) => {
            layer.mistake(line, unknown("value", word, &[YES, NO].concat()));
            true
        }
    };
    if !is_tracked {
        layer.untrack_tickets();
    }
}
