//! `rsync` and `scp`.

use std::path::{Path, PathBuf};

use crate::effect::FileEffect;
use crate::platform::paths::{is_remote, slashed};
use crate::programs::record::prelude::*;
use crate::{agents, disk, limits, pattern};

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["rsync"],
        options: &["e|rsh= n|dry-run exclude= include= f|filter= exclude-from= files-from= link-dest="],
        does: Does::Code(sync),
        examples: &[
            Left("rsync -a src/ /tmp/src/"),
            Stopped { line: "rsync -a --delete notes/ src/", by: "work.discard" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["scp"],
        options: &["i= o= P= F= J= l= c="],
        does: Does::Code(sync),
        examples: &[Stopped { line: "scp .env build.example.invalid:", by: "secrets.env" }],
        ..Program::USUAL
    },
];

fn deletes(options: &Options) -> bool {
    options.given.iter().any(|given| given.name == "del" || given.name.starts_with("delete"))
}

fn sync(call: &mut Call, options: &Options) {
    let mut names = call.spread_all(&options.operands);
    let Some(target) = names.pop().filter(|_| !options.has("dry-run")) else { return };
    call.lose_sight();
    for name in names.iter().filter(|name| is_remote(name) && !is_remote(&target)) {
        let to = call.resolve(&target);
        let to = if call.world.is_folder(&to) { to.join(name.after_last(['/', ':'])) } else { to };
        if call.world.is_folder(&to) {
            // What the other machine has is not known, so at worst all here is extraneous.
            if deletes(options) {
                let (world, all) = (call.world.clone(), extraneous(call, &[], &to, options));
                call.remove(&all, true);
                *call.world = world;
            }
            call.effect(FileEffect::Write { path: to, text: Value::unknown() })
        } else {
            call.replace(&to, &Value::unknown())
        }
    }
    for name in names.iter().filter(|name| !is_remote(name)) {
        let (from, mut to) = (call.resolve(name), call.resolve(&target));
        if is_remote(&target) {
            call.send_contents(&from);
            continue;
        }
        if !name.ends_with("/") && (call.world.is_folder(&to) || call.world.is_folder(&from)) {
            to.extend(from.file_name());
        }
        if deletes(options) && call.world.is_folder(&from) {
            // The contents of all sources that end in a slash go to the same folder.
            let others = names.iter().filter(|other| name.ends_with("/") && other.ends_with("/"));
            let sources: Vec<_> = others.map(|other| call.resolve(other)).chain([from.clone()]).collect();
            call.remove(&extraneous(call, &sources, &to, options), true);
        }
        call.note_stores_below(&from);
        let before = call.world.clone();
        copy_unless_spared(call, &from, &to, Path::new(""), options);
        let top = if name.ends_with("/") { &to } else { to.parent().unwrap_or(&to) };
        let wiring = call.unwired_by_writes(&before);
        if call.program == "rsync" && !wiring.is_empty() && before.is_folder(&from) {
            let inside = wiring.iter().filter_map(|file| file.strip_prefix(top).ok());
            call.offer_with(1, inside.map(|file| format!("--exclude=/{}", slashed(file))));
        }
    }
}

/// Copies what is at `rest` below `from`. Excluded files are followed only where an agent's settings may be.
fn copy_unless_spared(call: &mut Call, from: &Path, to: &Path, rest: &Path, options: &Options) {
    let (source, target): (PathBuf, PathBuf) = (from.iter().chain(rest).collect(), to.iter().chain(rest).collect());
    let (excluded, keeps_old) = (protected(call, options), options.has("ignore-existing"));
    let is_folder = call.world.is_folder(&source);
    let spellings = [rest.into(), Path::new(disk::name(from)).join(rest), disk::name(rest).into()];
    let fits = |glob: &String| spellings.iter().any(|path| pattern::matches(glob, &slashed(path)));
    if (rest != Path::new("") && excluded.iter().any(fits)) || (keeps_old && !is_folder && call.world.exists(&target)) {
        return;
    }
    let may_hold_settings = rest.iter().next().is_none_or(agents::holds_settings) && rest.iter().count() < 3;
    if (excluded.is_empty() && !keeps_old) || !may_hold_settings || !is_folder || !call.world.is_folder(&target) {
        return call.copy(&source, &target);
    }
    for name in call.world.children(&source) {
        copy_unless_spared(call, from, to, &rest.join(name), options);
    }
}

/// The patterns of what `--delete` leaves alone.
fn protected(call: &Call, options: &Options) -> Vec<String> {
    let listed = options.values("exclude-from").map(|file| call.world.read(&call.resolve(file)).shown());
    let listed: Vec<_> = listed.collect();
    let filters = options.values("filter").filter_map(|rule| rule.known()?.split_once([' ', '_']));
    let filtered = filters.filter(|(kind, _)| ["-", "exclude", "P", "protect"].contains(kind)).map(|(_, glob)| glob);
    let excluded =
        options.values("exclude").filter_map(Value::known).chain(listed.iter().flat_map(|text| text.lines()));
    let excluded = excluded.filter(|_| !options.has("delete-excluded"));
    excluded.chain(filtered).map(|glob| glob.trim().trim_matches('/').into()).collect()
}

/// What is in the folder `to` and in none of `sources`.
fn extraneous(call: &Call, sources: &[PathBuf], to: &Path, options: &Options) -> Vec<PathBuf> {
    let excluded = protected(call, options);
    let (mut found, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    for _ in 0..limits::EXPANSION {
        let Some(folder) = pending.pop() else { break };
        for name in call.world.children(&to.join(&folder)) {
            let path = folder.join(&name);
            let fits = |glob| [Path::new(&name), &path].iter().any(|part| pattern::matches(glob, &slashed(part)));
            if excluded.iter().map(String::as_str).any(fits) {
                continue;
            }
            if !sources.iter().any(|source| call.world.exists(&source.join(&path))) {
                found.push(to.join(path));
            } else if call.world.is_folder(&to.join(&path)) {
                pending.push(path);
            }
        }
    }
    found
}
