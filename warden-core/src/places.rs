//! What a place on the machine is for.

use std::path::{Path, PathBuf};

use crate::platform::folders;
pub use crate::platform::folders::{is_profile, is_system as is_system_folder, is_temporary_root};
use crate::{Environment, disk, kinds};

/// The variable that names the checkout to which an agent is pinned.
pub const PINNED_WORKTREE: &str = "WARDEN_WORKTREE";

/// Caches in the home folder whose names do not say so.
const HOME_CACHES: &[&str] = &[
    ".npm",
    ".cargo/registry",
    ".cargo/git",
    ".m2/repository",
    ".pnpm-store",
    "go/pkg/mod",
    ".local/share/pnpm/store",
    ".Trash",
    ".nuget/packages",
    "AppData/Local/Temp",
    "AppData/Local/pnpm/store",
];
const DISK_DEVICES: &[&str] = &["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper"];

pub fn home(environment: &Environment) -> Option<PathBuf> {
    environment.home().map(disk::physical)
}

pub fn personal_policy(environment: &Environment) -> Option<PathBuf> {
    environment.config_home().map(|folder| folder.join("warden/policy.yml"))
}

/// The organisation's policy. No variable moves it, since whoever starts an agent sets those.
pub const MACHINE_POLICY: &str = if cfg!(windows) {
    r"C:\ProgramData\warden\policy.yml"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/warden/policy.yml"
} else {
    "/etc/warden/policy.yml"
};

/// Where the log and the safety copies are.
pub fn state_folder(environment: &Environment) -> Option<PathBuf> {
    environment.folder("XDG_STATE_HOME", ".local/state").map(|folder| folder.join("warden"))
}

/// Whether `path` is among the safety copies, which may be of secrets.
pub fn is_safety_copy(path: &Path, environment: &Environment) -> bool {
    path.iter().any(|part| part == "contents")
        && state_folder(environment).is_some_and(|folder| path.starts_with(disk::physical(&folder).join("contents")))
}

/// Cadre's personal file.
pub fn cadre_file(environment: &Environment) -> Option<PathBuf> {
    environment.folder("CADRE_HOME", ".cadre").map(|folder| folder.join("guards.json"))
}

/// Something in a temporary folder. A home folder is none, even when it lies in one.
pub fn is_temporary(path: &Path, environment: &Environment) -> bool {
    let named = environment.path("TMPDIR").map(disk::physical);
    let mut folders = ["/tmp", "/private/tmp", "/var/tmp"].into_iter().map(PathBuf::from).chain(named);
    // Windows has its temporary folder inside the home folder.
    let is_home_in =
        |folder: &Path| home(environment).is_some_and(|home| path.starts_with(&home) && home.starts_with(folder));
    folders.any(|folder| path.starts_with(&folder) && !is_home_in(&folder))
}

/// Whether the path is in `/dev` and no ordinary file. Linux has a temporary folder there.
pub fn is_special(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

pub fn is_disk_device(path: &Path) -> bool {
    let name = path.strip_prefix("/dev").ok().and_then(Path::to_str);
    name.is_some_and(|name| DISK_DEVICES.iter().any(|start| name.starts_with(start)))
}

/// A temporary or cache folder, or something in one.
pub fn is_scratch(path: &Path, environment: &Environment) -> bool {
    let named =
        |variable| environment.path(variable).map(disk::physical).is_some_and(|folder| path.starts_with(folder));
    let regenerated = |inside: &Path| {
        inside
            .iter()
            .filter_map(|part| part.to_str())
            .any(|name| kinds::is_cache_folder(name) || name == "node_modules")
    };
    // A home folder is no scratch space even when it lies in one.
    match home(environment).and_then(|home| Some((path.strip_prefix(&home).ok()?, home))) {
        Some((inside, home)) => {
            let within_home = |variable| {
                environment.path(variable).is_some_and(|folder| !home.starts_with(folder)) && named(variable)
            };
            regenerated(inside)
                || HOME_CACHES.iter().any(|cache| inside.starts_with(cache))
                || ["TMPDIR", "XDG_CACHE_HOME"].into_iter().any(within_home)
        }
        None => regenerated(path) || folders::is_in_temporary(path) || named("TMPDIR") || named("XDG_CACHE_HOME"),
    }
}

/// The system's own folders, and the tops of the temporary ones.
pub fn is_system_place(path: &Path) -> bool {
    is_system_folder(path)
        || is_temporary_root(path)
        || ["/dev", "/proc", "/sys"].iter().any(|top| path.starts_with(top))
}

/// A folder that holds many unrelated things, and so is no project.
pub fn is_shared_folder(path: &Path, environment: &Environment) -> bool {
    is_system_place(path) || home(environment).is_some_and(|home| home.starts_with(path))
}

/// As [`is_scratch`], but a folder that is merely called `cache` is not enough: a project's source may be.
pub fn is_disposable(path: &Path, environment: &Environment) -> bool {
    let is_plainly_named = |part: &&std::ffi::OsStr| {
        part.to_str().is_some_and(|name| !name.starts_with(['.', '_']) && kinds::is_cache_folder(name))
    };
    let unnamed: PathBuf = path.iter().filter(|part| !is_plainly_named(part)).collect();
    is_scratch(&unnamed, environment)
        || path.starts_with("/var/cache")
        || path.ancestors().any(|folder| folder.ends_with("Library/Caches"))
}
