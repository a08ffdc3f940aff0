//! Rust's tools.

use super::start_as;
use crate::programs::packages;
use crate::programs::record::prelude::*;
use crate::programs::tasks::tables;

const BUILDING: &str = "p|package= workspace all exclude= lib bin= bins test= tests example= examples bench= benches doc \
                        all-targets F|features= all-features no-default-features r|release profile= target= j|jobs= \
                        manifest-path=< target-dir=> message-format= keep-going no-run no-fail-fast";
/// What may follow `--`, for the test harness and for the linter.
const PASSED_ON: &str = "nocapture no-capture show-output exact ignored include-ignored list q|quiet test-threads= skip= \
                         D|deny= W|warn= A|allow= check";
const BUILDS: Subcommand = Subcommand { options: &[BUILDING], modest_if: passes_on_only_known, ..Subcommand::TOOL };

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["cargo"],
        options: &["q|quiet v|verbose locked frozen offline color= !config= !Z= !C="],
        // rustup takes a toolchain first, as in `cargo +nightly`.
        does: Does::Code(|call, _| {
            match call.word(1).known().filter(|first| first.starts_with('+')).map(String::from) {
                Some(toolchain) => start_as(call, &toolchain, "cargo"),
                None => call.unseen(),
            }
        }),
        subcommands: &[
            Subcommand { path: "build|b|check|c|test|t|bench", ..BUILDS },
            Subcommand::code("publish|yank", |call, _| packages::release(call, "crates.io", None)),
            Subcommand::code("workspaces|ws publish", |call, _| packages::release(call, "crates.io", None)),
            Subcommand::code("release", packages::cargo_release),
            Subcommand::code("make", |call, options| tables::run(call, options, &tables::CARGO_MAKE)),
            Subcommand::code("sqlx", |call, _| start_as(call, "sqlx", "sqlx")),
            Subcommand { path: "nextest run|list", options: &[BUILDING, "E|filterset= no-capture"], ..BUILDS },
            Subcommand { path: "clippy", options: &[BUILDING, "fix allow-dirty allow-staged no-deps"], ..BUILDS },
            Subcommand { path: "fmt", options: &["p|package= all check manifest-path=<"], ..BUILDS },
            Subcommand { path: "doc", options: &[BUILDING, "no-deps document-private-items"], ..BUILDS },
            Subcommand {
                path: "tree|metadata",
                options: &[BUILDING, "i|invert= e|edges= depth= d no-deps format-version="],
                ..BUILDS
            },
        ],
        examples: &[
            Approved("cargo test --workspace -- --nocapture"),
            Approved("cargo clippy --all-targets -- -D warnings"),
            Left("cargo test -- --logfile ~/x"),
            Left("cargo --config 'build.rustc=\"x\"' build"),
            Left("cargo build --manifest-path /tmp/Cargo.toml"),
            Stopped { line: "cargo +nightly publish -p shop", by: "package.publish" },
            Left("cargo yank --undo shop@1.0.0"),
            Left("cargo release owner -x"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["rustfmt"],
        options: &["check edition="],
        examples: &[Approved("rustfmt --check src/lib.rs")],
        ..Program::TOOL
    },
    Program { names: &["rustc"], examples: &[Approved("rustc --version"), Left("rustc x.rs")], ..Program::USUAL },
];

fn passes_on_only_known(options: &Options) -> bool {
    options.passes_on_only(&[PASSED_ON], Style::Exact)
}
