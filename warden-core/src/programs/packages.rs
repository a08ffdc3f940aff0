//! Publishing a package to a registry, and withdrawing one. The package managers' own records use these functions.

use crate::facts::address::{ini_value, is_loopback};
use crate::programs::record::prelude::*;
use crate::url;

/// The ways to name a registry, and to ask for a dry run.
const OPTIONS: &str = "repository|repository-url|publish-url|index|source|Source|host|server|repo|registry= \
                       preview|dry-run to-archive= unretire|undo h|help";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["twine", "flit", "maturin"],
        subcommands: &[Subcommand::code("upload|publish", python)],
        examples: &[
            Stopped { line: "python -m twine upload -r testpypi dist/*", by: "package.publish" },
            Left("twine upload --repository-url http://localhost:8080 dist/*"),
            Left("twine check dist/*"),
            Stopped { line: "UV_PUBLISH_URL=http://localhost:8080 twine upload dist/*", by: "package.publish" },
            Left("FLIT_INDEX_URL=http://localhost:8080 flit publish"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["gem"],
        subcommands: &[Subcommand::code("push|yank", |call, _| {
            release(call, "RubyGems", call.setting("RUBYGEMS_HOST"))
        })],
        examples: &[Stopped { line: "gem push shop-1.0.gem", by: "package.publish" }, Left("gem build shop.gemspec")],
        ..Program::USUAL
    },
    Program {
        names: &["nuget"],
        subcommands: &[Subcommand::code("push|delete", nuget)],
        examples: &[Stopped { line: "nuget push a.nupkg -Source nuget.org", by: "package.publish" }],
        ..Program::USUAL
    },
    Program {
        names: &["changeset", "jsr", "vsce", "ovsx"],
        subcommands: &[Subcommand::code("publish|unpublish", |call, _| release(call, "its registry", None))],
        examples: &[Stopped { line: "npx changeset publish", by: "package.publish" }, Left("changeset version")],
        ..Program::USUAL
    },
    Program {
        names: &["np", "release-it", "semantic-release"],
        does: Does::Code(|call, options| {
            // Outside CI, semantic-release makes a dry run unless it is told not to.
            let is_trial = call.program == "semantic-release" && !options.has("no-ci") && call.setting("CI").is_none();
            let only_looks = [
                "no-publish",
                "no-npm",
                "no-npm.publish",
                "release-version",
                "changelog",
                "release-draft-only",
                "stage",
            ];
            if is_trial || options.has_any(&only_looks) { call.runs_tasks() } else { release(call, "npm", None) }
        }),
        examples: &[
            Stopped { line: "npx release-it minor --ci", by: "package.publish" },
            Left("np --preview"),
            Left("semantic-release"),
            Left("np --release-draft-only"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["pod"],
        subcommands: &[Subcommand::code("trunk push|delete|deprecate", |call, _| release(call, "CocoaPods", None))],
        examples: &[
            Stopped { line: "pod trunk push Shop.podspec", by: "package.publish" },
            Stopped { line: "pod trunk deprecate Shop", by: "package.publish" },
        ],
        ..Program::USUAL
    },
];

/// The command publishes or withdraws a package, in the registry that its words name, or `stored`, or else `usual`.
pub fn release(call: &mut Call, usual: &str, stored: Option<Value>) {
    release_to(call, usual, |named| named.or(stored));
}

/// `choose` gives the registry, from the one that the command's words name.
fn release_to(call: &mut Call, usual: &str, choose: impl FnOnce(Option<Value>) -> Option<Value>) {
    call.runs_tasks();
    // A letter means something else to each publisher.
    let letters = match call.program.as_str() {
        "twine" | "poetry" | "hatch" | "pdm" | "maturin" | "rye" => "r|registry=",
        "dotnet" | "nuget" => "s|registry=",
        "cargo" | "dart" | "flutter" => "n|dry-run",
        "semantic-release" | "release-it" => "d|dry-run",
        _ => "",
    };
    let options = Options::parse(&call.words, 1, &[OPTIONS, letters], Style::OneDash);
    if options.has_any(&["dry-run", "help", "undo", "to-archive"]) {
        return;
    }
    let registry = choose(call.given(&options, "registry"));
    let target = match registry {
        None => Target::remote(usual).named([usual.into()]),
        Some(folder) if folder.starts_with("/") || folder.starts_with(".") || folder.starts_with("file:") => {
            Target::new(Standing::Local, "a folder")
        }
        Some(address) => {
            let host = url::host(&address);
            let standing = if is_loopback(&host) && !host.is_empty() { Standing::Local } else { Standing::Remote };
            Target::new(standing, format!("the registry {}", host.shown())).named([host])
        }
    };
    let withdraws = call.has_word(&["unpublish", "yank", "delete", "deprecate", "hex.retire", "--revert"]);
    call.operate(if withdraws { Deed::WITHDRAW } else { Deed::PUBLISH }, "a package", &target);
}

/// npm refuses to publish a private package.
pub fn npm(call: &mut Call, options: &Options) {
    let folder = call.folder_of(options);
    let manifest = call.nearest_file(&folder, &["package.json"]).and_then(|file| call.json(&file)).unwrap_or_default();
    let is_own = call.words.len() == 2 && call.word(1) == "publish" && call.program != "lerna";
    let is_set = |name| call.setting(name).is_some_and(|value| value == "true");
    if is_own && manifest.get("private").and_then(|flag| flag.text()) == Some("true") || is_set("npm_config_dry_run") {
        return call.runs_tasks();
    }
    if call.has_word(&["publish", "pub"]) {
        call.runs_tasks();
        super::tasks::package_json::run_lifecycle(call, options, &["prepublishOnly", "prepack", "postpublish"]);
    }
    let own = manifest.get("publishConfig").and_then(|config| config.get("registry")?.text()).map(Value::from);
    let files = [folder.join(".npmrc"), call.in_home(".npmrc")];
    let in_files = |key: &str| files.iter().find_map(|file| ini_value(&call.file_text(file)?, None, key));
    let set = || call.first_setting(&["npm_config_registry", "NPM_CONFIG_REGISTRY"]);
    let stored = own.or_else(set).or_else(|| in_files("registry"));
    // For npm, the registry of the package's scope goes before all others, even one on the line.
    let scope = manifest.get("name").and_then(|name| name.text()?.split_once('/')).filter(|_| call.program == "npm");
    let of_scope = scope.and_then(|(scope, _)| {
        let key = format!("{scope}:registry");
        let own = manifest.get("publishConfig").and_then(|config| config.exact(&key)?.text()).map(Value::from);
        let on_line = call.words.iter().find_map(|word| word.text.strip_prefix(&format!("--{key}=")));
        on_line.or(own).or_else(|| in_files(&key))
    });
    release_to(call, "npm", |named| of_scope.or(named).or(stored));
}

/// `cargo release` only shows what it would do, unless it is told to go ahead.
pub fn cargo_release(call: &mut Call, options: &Options) {
    const OTHER_STEPS: &[&str] = &["changes", "version", "replace", "hook", "commit", "owner", "tag", "push", "config"];
    let is_other_step = options.operand(0).is_some_and(|step| step.is_any(OTHER_STEPS));
    if options.has_any(&["x", "execute"]) && !options.has("no-publish") && !is_other_step {
        release(call, "crates.io", None);
    } else {
        call.runs_tasks();
    }
}

pub fn python(call: &mut Call, _: &Options) {
    let variables: &[&str] = match call.program.as_str() {
        "twine" => &["TWINE_REPOSITORY_URL", "TWINE_REPOSITORY"],
        "uv" => &["UV_PUBLISH_URL", "UV_PUBLISH_INDEX"],
        "flit" => &["FLIT_INDEX_URL"],
        "hatch" => &["HATCH_INDEX_REPO"],
        "pdm" => &["PDM_PUBLISH_REPO"],
        _ => &[],
    };
    release(call, "PyPI", call.first_setting(variables));
}

pub fn nuget(call: &mut Call, _: &Options) {
    release(call, "NuGet", None);
}

/// For Maven, Gradle and sbt, whose goals may come in any order.
pub fn jvm(call: &mut Call, options: &Options) {
    let publishes = |goal: &str| {
        let task = goal.rsplit(':').next().unwrap_or(goal);
        let is_local = task.contains("Local") || task == "publishM2";
        ["deploy", "deploy-file", "uploadArchives"].contains(&task)
            || goal == "release:perform"
            || (task.starts_with("publish") && !is_local)
    };
    let is_on = |name: &str| call.has_word(&[name, &format!("{name}=true")]);
    // Only the release plugin knows `dryRun`.
    let is_dry = (is_on("-DdryRun") && !call.has_word(&["deploy"]))
        || is_on("-Dmaven.deploy.skip")
        || call.has_word(&["-m", "--dry-run", "--task"]);
    let goals = || options.texts().filter_map(Value::known).filter(|_| !is_dry);
    if goals().any(|goal| goal == "flyway:clean" || goal.ends_with("flywayClean") || goal == "liquibase:dropAll") {
        let url = call.words.iter().find_map(|word| word.text.strip_prefix("-Dflyway.url="));
        let target = super::data::migrations::at_url(call, call.cwd, url.map(|url| call.world.revealed(&url)));
        call.operate(Deed::RESET, "", &target);
    }
    if !goals().any(publishes) {
        return call.runs_tasks();
    }
    let named = call
        .words
        .iter()
        .find(|word| word.text.starts_with("-DaltDeploymentRepository=") || word.text.starts_with("-Durl="));
    let address = named.map(|word| word.text.replace("::", &"=".into()).after_last(['=']));
    release(call, "a Maven repository", address);
}
