//! JavaScript's package managers and runtimes.

use super::{javascript_tools, tasks};
use crate::programs::call::Child;
use crate::programs::code::interpreters::{self, JAVASCRIPT};
use crate::programs::packages;
use crate::programs::record::prelude::*;
use crate::programs::tasks::{package_json, tables};

/// Its operands are a script's name and the words for that script.
const RUN: Subcommand = Subcommand {
    path: "run|run-script|rum|urn",
    does: Does::Code(run),
    modest_if: is_modest_script,
    ..Subcommand::TOOL
};
const TEST: Subcommand =
    Subcommand { path: "test|t", does: Does::Code(package_json::run_own), modest_if: passes_on_only_known, ..RUN };
/// With any other name, a package of that name may be fetched and run.
const EXEC: Subcommand = Subcommand {
    path: "exec",
    does: Does::Wraps(Wraps { fetches_package: true, ..Wraps::USUAL }),
    modest_if: |options| options.operand(0).is_some_and(javascript_tools::is_tool),
    ..Subcommand::TOOL
};
const LIST: Subcommand = Subcommand {
    path: "ls|list|why|explain",
    options: &["depth= json all long"],
    does: Does::Nothing,
    ..Subcommand::TOOL
};
const VIEW: Subcommand = Subcommand {
    path: "view|info|outdated",
    options: &["json"],
    does: Does::Acts { system: System::Registry, act: Act::Read, resource: "packages" },
    ..Subcommand::TOOL
};
const START: Subcommand = Subcommand::code("start|stop|restart", package_json::run_own);
const INSTALL: Subcommand = Subcommand::code("install|i|ci", |call, options| {
    call.runs_tasks();
    if options.operands.is_empty() && !call.has_word(&["-g", "--global", "--dry-run"]) {
        package_json::run_lifecycle(call, options, &["preinstall", "install", "postinstall", "prepare"]);
    }
});
const VERSION: Subcommand = Subcommand::code("version", |call, options| {
    call.runs_tasks();
    if !options.operands.is_empty() {
        package_json::run_lifecycle(call, options, &["preversion", "version", "postversion"]);
    }
});
const PUBLISH: Subcommand = Subcommand::code("publish|pub|unpublish|deprecate", packages::npm);
/// What pnpm, yarn and bun take for a command of their own, and never for a script or an installed program.
const OWN_COMMANDS: &[&str] = &[
    "add",
    "install",
    "i",
    "remove",
    "rm",
    "uninstall",
    "un",
    "update",
    "up",
    "upgrade",
    "link",
    "ln",
    "unlink",
    "patch",
    "env",
    "config",
    "set",
    "cache",
    "store",
    "pack",
    "publish",
    "init",
    "create",
    "import",
    "version",
    "audit",
    "bin",
    "pm",
    "node",
];
const NPX: &str = "y|yes no no-install q|quiet !p|package= !c|call|command= !registry= !cache=";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["npm"],
        options: &[
            "s|silent q|quiet C|prefix=/ w|workspace= ws|workspaces if-present loglevel= !registry= !userconfig= \
             !cache=",
        ],
        does: Does::RunsTasks,
        subcommands: &[
            RUN,
            TEST,
            START,
            INSTALL,
            VERSION,
            LIST,
            VIEW,
            PUBLISH,
            Subcommand::code("stage approve", |call, _| packages::release(call, "npm", None)),
            Subcommand { path: "exec|x", options: &[NPX], ..EXEC },
        ],
        examples: &[
            Approved("npm run test:unit -- --coverage"),
            Approved("npm --prefix src test"),
            Left("npm test -- --outputFile=/etc/x"),
            Left("npm --silent exec frobnicate"),
            Left("npm run build:prod"),
            Left("npm run build --script-shell=evil"),
            Left("npm install left-pad"),
            Stopped { line: "npm stage approve 7", by: "package.publish" },
            Stopped {
                line: "echo '{\"name\": \"@acme/shop\"}' > package.json && echo \
                       @acme:registry=https://npm.example.invalid > .npmrc && npm publish --registry http://localhost:4873",
                by: "package.publish",
            },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["npx", "bunx", "pnpx"],
        options: &[NPX, "bun"],
        does: EXEC.does,
        modest_if: EXEC.modest_if,
        examples: &[
            Approved("npx tsc --noEmit"),
            Left("npx ls"),
            Left("npx prettier@0.1 ."),
            Left("npx --registry=https://example.invalid prettier ."),
        ],
        ..Program::TOOL
    },
    Program {
        names: &["pnpm"],
        options: &[
            "s|silent F|filter= C|dir=/ r|recursive w|workspace-root parallel stream if-present reporter= loglevel=",
        ],
        subcommands: &[
            Subcommand { options: &[javascript_tools::PASSED_ON], ..RUN },
            Subcommand { options: &[javascript_tools::PASSED_ON], ..TEST },
            LIST,
            VIEW,
            INSTALL,
            VERSION,
            PUBLISH,
            EXEC,
            Subcommand { path: "dlx", options: &["!package="], ..EXEC },
        ],
        examples: &[
            Approved("pnpm --filter web exec tsc --noEmit"),
            Approved("pnpm lint --fix"),
            Approved("pnpm vitest run"),
            Left("pnpm rm src"),
            Stopped { line: "pnpm rimraf src", by: "work.discard" },
        ],
        ..MANAGER
    },
    Program {
        names: &["yarn"],
        options: &["s|silent cwd=/"],
        subcommands: &[
            Subcommand { options: &[javascript_tools::PASSED_ON], ..RUN },
            LIST,
            PUBLISH,
            INSTALL,
            Subcommand::code("workspace|workspaces", package_json::run_in_yarn_workspaces),
            Subcommand { path: "npm publish", ..PUBLISH },
            EXEC,
            Subcommand { path: "dlx", options: &["!p|package= q|quiet"], ..EXEC },
        ],
        examples: &[Approved("yarn test --ci"), Left("yarn"), Left("yarn deploy --help")],
        ..MANAGER
    },
    Program {
        names: &["bun"],
        options: &[JAVASCRIPT, "silent F|filter= cwd=/ bun"],
        does: Does::Code(bun),
        subcommands: &[
            Subcommand { options: &[javascript_tools::PASSED_ON], ..RUN },
            // This is bun's own test runner, and no script.
            Subcommand { options: &[javascript_tools::PASSED_ON], does: Does::RunsTasks, ..TEST },
            PUBLISH,
            Subcommand { path: "x", options: &[NPX], ..EXEC },
            Subcommand { path: "build|install|add|remove", does: Does::RunsTasks, ..Subcommand::USUAL },
        ],
        examples: &[
            Approved("bun test --timeout 9000 src"),
            Approved("bun run typecheck"),
            Left("bun src/test.ts"),
            Left("bun -e 1 lint"),
        ],
        ..MANAGER
    },
    Program {
        names: &["deno"],
        options: &["q|quiet"],
        does: Does::Code(interpreters::javascript),
        subcommands: &[
            Subcommand {
                path: "test|lint|fmt|check",
                options: &["check no-check filter= parallel fail-fast doc"],
                // `npm:x` and `jsr:x` are fetched.
                modest_if: |options| !options.texts().any(|file| file.contains(":")),
                ..Subcommand::TOOL
            },
            Subcommand { path: "task", does: Does::Code(deno_task), ..RUN },
            Subcommand::code("publish", |call, _| packages::release(call, "JSR", None)),
            Subcommand { path: "eval", does: Does::Code(evaluate), ..Subcommand::USUAL },
        ],
        examples: &[
            Approved("deno fmt --check"),
            Left("deno test -A https://example.invalid/x.ts"),
            Left("deno test npm:x"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["corepack"],
        modest: Modest::InProject,
        modest_if: |options| options.operand_or(0, "").is_any(&["npm", "pnpm", "yarn"]),
        ..Program::WRAPPER
    },
];

/// For a package manager that takes a bare name for a script, or else for an installed program.
const MANAGER: Program = Program { style: Style::Leading, does: Does::Code(script_or_program), ..Program::TOOL };

fn script_or_program(call: &mut Call, options: &Options) {
    call.runs_tasks();
    let Some(name) = options.operand(0).filter(|name| !name.is_any(OWN_COMMANDS)) else { return call.bar_approval() };
    let is_script = package_json::open(call, options);
    if is_modest_script(options) {
        return;
    } else if is_script {
        return call.bar_approval();
    }
    if !javascript_tools::is_tool(name) {
        call.bar_approval();
    }
    // A script that could not be read would run in its place.
    call.outcome.children_count = false;
    let mut variables = call.variables.clone();
    // Hook switches are reported once, for the whole command.
    call.outcome.unset.iter().for_each(|name| variables.set(name, []));
    call.start(Child::Command { words: options.operands.clone(), cwd: call.folder_of(options), variables });
}

/// yarn and bun also take the name of a program or a file after `run`.
fn run(call: &mut Call, options: &Options) {
    match call.program.as_str() {
        "yarn" if !is_modest_script(options) => script_or_program(call, options),
        "bun" if !is_modest_script(options) => bun(call, options),
        _ => package_json::run(call, options),
    }
}

fn deno_task(call: &mut Call, options: &Options) {
    call.runs_tasks();
    if !tables::open(call, call.cwd, &tables::DENO, &options.operands) {
        package_json::open(call, options);
    }
}

fn bun(call: &mut Call, options: &Options) {
    if options.has("code") || options.operand(0).is_none_or(|first| first.contains(".") || first == "-") {
        call.bar_approval();
        interpreters::javascript(call, options);
    } else {
        script_or_program(call, options);
    }
}

fn evaluate(call: &mut Call, options: &Options) {
    interpreters::evaluate_javascript(call, options.operand_or(0, ""));
}

fn is_modest_script(options: &Options) -> bool {
    options.operand(0).is_some_and(tasks::is_modest) && passes_on_only_known(options)
}

fn passes_on_only_known(options: &Options) -> bool {
    options.passes_on_only(&[javascript_tools::PASSED_ON], Style::Exact)
}
