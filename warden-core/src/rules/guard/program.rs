//! Changes after which an agent's hook could not run warden, or would run something else.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::platform::programs;
use crate::world::World;

/// Whether `path` is warden's program, a link by which it is found, or a place on `PATH` that would hide it.
pub fn is_at(path: &Path, world: &World) -> bool {
    let environment = world.environment();
    if disk::name(path) != programs::file_name("warden") || world.is_folder(path) {
        return false;
    }
    let is_installed = || programs::on_path(environment, "warden").next().is_some();
    let is_on_path = || programs::folders(environment).any(|folder| path.parent() == Some(&disk::physical(&folder)));
    (path.parent().is_some_and(|folder| folder.ends_with("bin")) && path.exists())
        || is_below(path, world)
        || (is_on_path() && is_installed())
}

/// Whether this very program, or the first `warden` on `PATH`, is at or below `path`.
pub fn is_below(path: &Path, world: &World) -> bool {
    // The root and the folders in it are for the rules on the system, wherever warden is installed.
    if path.parent().and_then(Path::parent).is_none() {
        return false;
    }
    let running = std::env::current_exe().ok().filter(|file| disk::name(file) == programs::file_name("warden"));
    let lower_case = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
    let found = || programs::on_path(world.environment(), "warden").next();
    // Most paths hold no folder of `PATH`, which then need not be searched.
    let may_hold = || {
        disk::name(path) == programs::file_name("warden")
            || programs::folders(world.environment()).any(|folder| lower_case(&folder).starts_with(lower_case(path)))
    };
    running.is_some_and(|file| file.starts_with(path))
        || (may_hold()
            && found().is_some_and(|file| {
                file.starts_with(path) || file.ancestors().take(2).any(|at| disk::physical(at).starts_with(path))
            }))
}
