//! The packages of a JavaScript monorepo.

use std::path::Path;

use super::package_json::Package;
use crate::document::Node;
use crate::platform::paths::slashed;
use crate::programs::call::Call;
use crate::{disk, limits, pattern};

/// The top package around `folder`, and the patterns of its members' folders.
pub fn root(call: &Call, folder: &Path) -> Option<(Package, Vec<String>)> {
    folder.ancestors().take(limits::DEPTH).find_map(|folder| {
        let package = Package::at(call, call.first_file(folder, &["package.json"])?)?;
        let of_pnpm = call.first_file(folder, &["pnpm-workspace.yaml"]).and_then(|file| call.yaml(&file));
        let list = of_pnpm.as_ref().or(package.manifest.get("workspaces"))?;
        let patterns =
            list.get("packages").unwrap_or(list).items().iter().filter_map(Node::text).map(String::from).collect();
        Some((package, patterns))
    })
}

/// The members that the filters choose, by name or by folder. With no filter, all. A filter that starts with `!` excludes.
pub fn members(call: &Call, folder: &Path, filters: Vec<String>) -> Vec<Package> {
    let Some((root, patterns)) = root(call, folder) else { return Package::around(call, folder).into_iter().collect() };
    let patterns = patterns.iter().filter(|glob| !glob.starts_with('!')).map(|glob| glob.trim_end_matches('/'));
    let globs = patterns
        .flat_map(|glob| [Some(glob.replace("**", "*")), glob.contains("**").then(|| glob.replace("**", "*/*"))]);
    let files =
        globs.flatten().flat_map(|glob| call.world.glob(root.folder(), &format!("{glob}/package.json"))).flatten();
    let packages = files.take(limits::TASK_COMMANDS).filter_map(|file| Package::at(call, root.folder().join(file)));
    let fits = |package: &Package, filter: &str| {
        // pnpm marks dependencies with dots, and folders with braces.
        let filter = filter.replace("...", "").replace(['^', '{', '}'], "");
        let place = disk::normalize(&folder.join(&filter));
        is_named(package, &filter)
            || package.folder().ancestors().any(|own| pattern::matches_path(&slashed(&place), &slashed(own)))
    };
    let (excluding, choosing): (Vec<_>, Vec<_>) = filters.iter().partition(|filter| filter.starts_with('!'));
    let is_chosen = |package: &Package| {
        (choosing.is_empty() || choosing.iter().any(|filter| fits(package, filter)))
            && !excluding.iter().any(|filter| fits(package, filter.trim_start_matches('!')))
    };
    packages.filter(is_chosen).collect()
}

/// The scope may be left out.
pub fn is_named(package: &Package, glob: &str) -> bool {
    let name = package.manifest.get("name").and_then(Node::text).unwrap_or_default();
    pattern::matches(glob, name) || name.split_once('/').is_some_and(|(_, bare)| pattern::matches(glob, bare))
}
