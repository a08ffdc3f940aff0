//! warden as a plugin that Claude Code installs from a marketplace. Its files are in the repository's `claude-plugin`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::strict_settings;
use crate::agents::agent::Marketplace;
use crate::agents::settings::{self, Parts};
use crate::agents::site::{Site, WiringScope};

pub const MARKETPLACE: Marketplace = Marketplace {
    hooks_file,
    parts: switches,
    update: "claude plugin marketplace update warden && claude plugin update warden@warden",
};

/// Claude Code's record of what it has installed, in the person's own folder.
pub const INSTALLED: &str = "plugins/installed_plugins.json";

/// Its record of where each marketplace is.
pub const SOURCES: &str = "plugins/known_marketplaces.json";

const ID: &str = "warden@warden";

/// The places at which the record has the plugin.
pub fn installations(record: &Value) -> Parts {
    let places = settings::list(&record["plugins"][ID]).iter().map(|entry| entry["installPath"].clone());
    Parts { needed: places.collect(), ..Parts::default() }
}

/// The place at which the record has warden's marketplace.
pub fn source(record: &Value) -> Parts {
    Parts { needed: Vec::from_iter(record["warden"].get("installLocation").cloned()), ..Parts::default() }
}

fn switches(settings: &Value) -> Parts {
    match settings["enabledPlugins"][ID].as_bool() {
        Some(true) => Parts { needed: vec![ID.into()], ..Parts::default() },
        Some(false) => Parts { harmful: vec![ID.into()], ..Parts::default() },
        None => Parts::default(),
    }
}

fn hooks_file(site: &Site) -> Option<PathBuf> {
    let is_on_in = |file: PathBuf| {
        let content = settings::read(&file);
        content["enabledPlugins"][ID].as_bool().filter(|_| strict_settings::misfit(&content).is_none())
    };
    let in_project = || {
        let mut files = ["settings.local.json", "settings.json"].into_iter();
        files.find_map(|name| is_on_in(site.project.join(".claude").join(name)))
    };
    let is_global = site.scope != WiringScope::Project;
    let is_on = if is_global {
        is_on_in(site.user_folder.as_ref()?.join("settings.json"))? && in_project() != Some(false)
    } else {
        in_project()?
    };
    let record = is_on.then(|| site.user_settings(INSTALLED))?;
    let is_here = |entry: &&Value| match entry["projectPath"].as_str() {
        Some(project) => !is_global && Path::new(project) == site.project,
        None => true,
    };
    let installed = settings::list(&record["plugins"][ID]).iter().find(is_here)?;
    let marketplace = &site.user_settings(SOURCES)["warden"];
    let source = Path::new(marketplace["installLocation"].as_str()?);
    // From a folder on this machine it loads the plugin in place, and not its copy.
    let is_in_place = marketplace["source"]["source"] == "directory";
    let folder = if is_in_place { source.join("claude-plugin") } else { installed["installPath"].as_str()?.into() };
    Some(folder.join("hooks/hooks.json")).filter(|file| file.is_file() && source.exists())
}
