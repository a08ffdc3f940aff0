//! `rclone`, on remotes and on this machine's own folders.

use super::or_emulator;
use crate::facts::address::ini_value;
use crate::platform::paths::is_remote;
use crate::programs::record::prelude::*;

pub static PROGRAMS: &[Program] = &[Program {
    names: &["rclone"],
    options: &[
        "config= n|dry-run include= exclude= f|filter= min-age= max-age= transfers= checkers= log-file= log-level= \
         bwlimit= backup-dir= include-from= exclude-from= filter-from= files-from= exclude-if-present= min-size= \
         max-size= max-depth= max-delete= max-transfer= modify-window= compare-dest= copy-dest= order-by= suffix= \
         h|help",
    ],
    subcommands: &[
        Subcommand::code("purge|delete", |call, options| remove(call, options, 0, "")),
        Subcommand::code("cleanup", |call, options| remove(call, options, 0, "the old versions in ")),
        Subcommand::code("sync", |call, options| remove(call, options, 1, "what the source lacks from ")),
    ],
    examples: &[
        Stopped { line: "rclone purge s3:shop", by: "data.destroy" },
        Stopped { line: "rclone sync empty drive:photos", by: "data.destroy" },
        Stopped { line: "rclone purge ~/Documents", by: "system.outside" },
        Left("rclone -n delete s3:shop"),
        Left("rclone copy src s3:shop"),
        Stopped { line: "rclone sync --exclude-from skip.txt empty s3:shop", by: "data.destroy" },
        Stopped { line: "rclone delete --s3-region eu s3:shop", by: "data.destroy" },
        Stopped { line: "rclone cleanup drive:", by: "data.destroy" },
        Left("rclone sync --max-depth 2 s3:shop copy"),
    ],
    ..Program::USUAL
}];

/// The operand at `position` is the place that loses files.
fn remove(call: &mut Call, options: &Options, position: usize, part: &str) {
    call.unseen();
    // It has hundreds of options. If one that is not listed has left its value among the operands, a remote goes first.
    let has_more = options.operands.len() > position + 1;
    let remote = options.operands.iter().rfind(|word| has_more && is_remote(&word.text));
    let Some(place) =
        remote.or(options.operands.get(position)).filter(|_| !call.is_dry_run(options) && !options.has("backup-dir"))
    else {
        return;
    };
    let written = call.world.revealed(&place.text);
    if !is_remote(&written) && !written.starts_unknown() {
        if call.has_word(&["purge"]) {
            call.remove_named(place, true);
        }
        return;
    }
    // A remote that is given in full may hold its keys.
    let (remote, path) = (written.trim_start_matches(":").before([':', ',']), written.after_last([':']));
    let file = call.given(options, "config").or_else(|| call.setting("RCLONE_CONFIG"));
    let file = file.map_or_else(|| call.in_home(".config/rclone/rclone.conf"), |file| call.resolve(file));
    let endpoint = call.file_text(&file).and_then(|text| ini_value(&text, Some(&remote.shown()), "endpoint"));
    let target = or_emulator(call, endpoint, Target::called("remote", Some(remote), "").named([path.before(['/'])]));
    call.operate(Deed::ERASE, format!("{part}/{}", path.trim_start_matches("/").shown()), &target);
}
