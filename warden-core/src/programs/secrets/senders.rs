//! The commands that upload files or whole folders to a store, or to a release.

use super::words::{Words, operands};
use crate::effect::Exposure;
use crate::pattern::is_listed;
use crate::platform::paths::is_remote;
use crate::programs::call::Call;
use crate::value::Value;

/// Programs, and the subcommand after which sources come, then a target with a `:` in it.
const UPLOADS: &[(&str, &str)] = &[
    ("aws", "s3 cp|sync|mv"),
    ("gsutil", "cp|rsync|mv"),
    ("gcloud", "storage cp|rsync|mv"),
    ("rclone", "copy|copyto|sync|move|moveto"),
    ("s3cmd s5cmd", "put|sync|cp"),
    ("azcopy", "copy|cp|sync"),
    ("kubectl oc", "cp|rsync"),
];

const HTTPIE: &str = "http https xh xhs";

pub fn knows(program: &str) -> bool {
    is_listed(program, "gh glab az sftp")
        || is_listed(program, HTTPIE)
        || UPLOADS.iter().any(|upload| is_listed(program, upload.0))
}

pub fn send(call: &mut Call, words: &Words) {
    for name in named_files(call, words) {
        let path = call.resolve(name);
        if call.world.exists(&path) && !(words.has(&["release"]) && call.world.is_folder(&path)) {
            call.send_contents(&path);
        }
    }
    if is_listed(&words.program, HTTPIE) && !words.has(&["--ignore-stdin", "-I"]) {
        call.expose(call.stdin.unwrap_or(Value::EMPTY), Exposure::Sent);
    }
    let mut own = UPLOADS.iter().filter(|upload| is_listed(&words.program, upload.0));
    let Some(rest) = own.find_map(|upload| words.after(upload.1)) else { return };
    let is_target = |word: &Value| is_remote(word) && !word.starts_with("-");
    let Some(target) = rest.iter().position(is_target).filter(|_| !words.has(&["--dryrun", "--dry-run"])) else {
        return;
    };
    let (sources, patterns) = (rest.split_at(target).0, Vec::from_iter(words.values(&["--exclude", "--include"])));
    if sources.iter().any(|source| source == "-") {
        call.expose(call.stdin.unwrap_or(Value::EMPTY), Exposure::Sent);
    }
    for source in operands(sources).filter(|source| !patterns.contains(source)) {
        call.send_contents(&call.resolve(source));
    }
}

/// What is sent by the programs that take no target with a `:` after their sources.
fn named_files(call: &Call, words: &Words) -> Vec<Value> {
    match words.program.as_str() {
        "gh" | "glab" => {
            let assets = words.after("release upload|create").into_iter().flat_map(operands).skip(1);
            assets.map(|asset| asset.before(['#'])).collect()
        }
        "az" if words.after("storage blob|file upload*").is_some() => {
            words.values(&["-s", "--source", "-f", "--file"]).collect()
        }
        "sftp" => {
            let batch =
                words.values(&["-b"]).find(|file| *file != "-").map(|file| call.world.text(&call.resolve(file)));
            let script = call.world.with_files_read(batch.as_ref().or(call.stdin).unwrap_or(Value::EMPTY)).shown();
            let puts = script.lines().filter_map(|line| line.trim().strip_prefix("put "));
            puts.filter_map(|rest| rest.split_whitespace().find(|word| !word.starts_with('-')))
                .map(Into::into)
                .collect()
        }
        // `field@file`, `field=@file` and `@file`.
        program if is_listed(program, HTTPIE) => {
            operands(&words.all).filter_map(|item| Some(item.split_once("@")?.1.before([';']))).collect()
        }
        _ => Vec::new(),
    }
}
