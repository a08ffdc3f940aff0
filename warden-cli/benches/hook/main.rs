//! Times the whole `warden` process, interleaved with the programs that it is compared with.
//!
//!     cargo bench --bench hook -- [lines | day | large | scale | trace] [--corpus FILE] [--files N]... [--peer COMMAND]...
//!
//! `WARDEN_PROGRAM` names another build to time, such as the installed one.

#![allow(clippy::unwrap_used)]

#[path = "../../../warden-core/tests/common/mod.rs"]
mod common;
mod day;
mod large;
mod lines;
mod race;
mod scale;
mod trace;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
struct Options {
    /// `lines`, `day`, `large` or `scale`, and all four if none is given. `trace` writes hot-code.txt again
    part: Option<String>,
    /// JSON Lines with a `command` field. The lines are judged, never run
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lines.jsonl"))]
    corpus: PathBuf,
    /// Another guard's hook command
    #[arg(long)]
    peer: Vec<String>,
    /// Sizes of the large repositories
    #[arg(long, default_values = ["5000", "50000"])]
    files: Vec<usize>,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    let part = options.part.as_deref();
    if matches!(part, None | Some("lines")) {
        lines::time(&options);
    }
    if matches!(part, None | Some("day")) {
        day::time(&options);
    }
    if matches!(part, None | Some("large")) {
        options.files.iter().for_each(|files| large::time(*files, &options.peer));
    }
    if matches!(part, None | Some("scale")) {
        scale::time();
    }
    if part == Some("trace") {
        trace::write(&options);
    }
}
