//! The programs that are understood well enough to approve. Examples of each row are in `fixtures/approval.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::scripts;
use crate::pattern;
use crate::programs::{Arg, Options, Style};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It changes nothing and shows no file's content.
    Inert,
    /// The command inside it is judged by itself.
    Wrapper,
    /// Each file that it reads or writes is an effect of its own.
    Modelled,
    MakesFolders,
    /// Local git, or the project's own build, test and format tools. Only in the work tree.
    Project,
    /// It reads from the network.
    Lookup,
}

use Kind::{Inert, Lookup, MakesFolders, Modelled, Project, Wrapper};

/// Programs, patterns for their first operands, their kind, and the options that make them run or write something unseen.
/// `|` separates alternatives, and a final `$` means that no operand may follow.
const ROWS: &[Row] = &[
    (
        "echo|printf|pwd|ls|test|[|[[|which|type|dirname|basename|realpath|readlink|mktemp|sleep|seq|wait|stat|file|du|df|id|whoami|uname|nproc|pgrep|lsof",
        "",
        Inert,
        "C|compile",
    ),
    ("wc|cmp|cksum|md5|md5sum|shasum|sha1sum|sha256sum|sha512sum", "", Inert, ""),
    ("date", "", Inert, "s|set|f|file"),
    ("tree", "", Inert, "o"),
    ("env|command|time|timeout|nice|stdbuf|xargs|npx|bunx", "", Wrapper, "o|output|p|package|c|call"),
    ("uv|poetry|pipenv|pdm|hatch", "run", Wrapper, "with|w|env-file"),
    ("pnpm|npm|yarn|bundle", "exec", Wrapper, "p|package"),
    ("sh|bash|zsh", "", Wrapper, "i|s|rcfile|init-file"),
    (
        "cat|head|tail|cut|tr|nl|tac|rev|fold|column|paste|comm|diff|base64|od|hexdump|strings|grep|egrep|fgrep|sed|awk|jq",
        "",
        Modelled,
        "from-file|rawfile|slurpfile",
    ),
    ("uniq|xxd", "$", Modelled, ""),
    ("uniq|xxd", "* $", Modelled, ""),
    ("sort", "", Modelled, "compress-program|files0-from"),
    ("rg", "", Modelled, "pre|hostname-bin|z|search-zip|u|unrestricted|no-ignore|no-ignore-vcs"),
    ("find", "", Modelled, ""),
    ("tee|touch|cp|mv|chmod", "", Modelled, ""),
    ("mkdir|rmdir", "", MakesFolders, ""),
    (
        "git",
        "status|log|diff|show|blame|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|cat-file|merge-base|name-rev|grep|check-ignore|diff-tree|for-each-ref|show-ref|range-diff|cherry|count-objects",
        Project,
        "output|ext-diff|O|open-files-in-pager|no-index|no-exclude-standard|contents",
    ),
    (
        "git",
        "add|commit|switch|checkout|restore|reset|stash|branch|tag|mv|merge|rebase|cherry-pick|revert",
        Project,
        "exec|strategy|template|hard|D|discard-changes",
    ),
    ("git", "reflog $", Project, ""),
    ("git", "worktree list", Project, ""),
    ("git", "remote $", Project, ""),
    ("git", "config user.*|core.*|push.*|branch.* $", Project, "unset|unset-all|e|edit|f|file"),
    ("git", "fetch|ls-remote $", Lookup, "upload-pack|exec"),
    ("git", "fetch|ls-remote origin|upstream", Lookup, "upload-pack|exec"),
    ("gh", "pr|issue|run|repo|release|workflow|label view|list|status|checks|diff|watch", Lookup, "w|web"),
    ("gh", "search|api", Lookup, "w|web|hostname|input"),
    ("npm|pnpm", "view|outdated", Lookup, "registry"),
    ("cargo", "build|check|test|nextest|clippy|fmt|doc|bench|tree|metadata", Project, "config|Z"),
    ("go", "build|test|vet|fmt|list|doc|version", Project, "exec|toolexec|vettool|overlay"),
    ("go", "mod tidy|verify|why|graph", Project, ""),
    ("golangci-lint", "run|fmt|version", Project, ""),
    (
        "gofmt|gofumpt|goimports|staticcheck|rustfmt|pytest|mypy|pyright|black|isort|flake8|pylint|tsc|eslint|prettier|jest|vitest|mocha|shellcheck|shfmt|rspec|rubocop|phpunit|ctest",
        "",
        Project,
        "",
    ),
    ("ruff|biome", "check|format|lint|ci", Project, ""),
    ("playwright|dotnet|swift|zig|deno|mix", "test|build|fmt|format|lint|check|compile", Project, ""),
    ("mvn|mvnw|gradle|gradlew", "", Project, "I|init-script"),
    ("make|just|task", "", Project, "f|file|makefile|justfile|taskfile|E|eval|c|command"),
    ("npm|pnpm|yarn|bun|mise|turbo", "", Project, "script-shell|shell|e|eval|preload|node-options"),
    ("npm|pnpm|yarn", "ls|list|why", Project, "g|global"),
    ("python|python3", "", Project, "c"),
    ("warden", "commit|explain|rules|policy", Project, ""),
    ("source", "", Inert, ""),
];

type Row = (&'static str, &'static str, Kind, &'static str);

static ROWS_BY_PROGRAM: LazyLock<BTreeMap<&str, Vec<&Row>>> = LazyLock::new(|| {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    ROWS.iter().for_each(|row| row.0.split('|').for_each(|program| rows.entry(program).or_default().push(row)));
    rows
});

/// What a task of a project's own may be called, alone or before `:`, `-` or `_`.
const TASKS: &[&str] =
    &["build", "compile", "test", "tests", "lint", "check", "typecheck", "type", "format", "fmt", "vet", "verify"];
/// A task with one of these in its name does more than it starts by saying.
const OUTGOING: &[&str] =
    &["deploy", "publish", "release", "push", "upload", "prod", "install", "migrate", "docker", "clean", "reset"];
const PYTHON_MODULES: &[&str] = &["pytest", "unittest", "mypy", "ruff", "black", "flake8", "py_compile", "compileall"];
/// Options that take a value, so that it is not taken for an operand. `C` names a folder to run in.
const WITH_VALUE: &str = "prefix|cwd|dir|directory|git-dir|work-tree|manifest-path|C= F|filter= workspace= R|repo=";
const INSTALLED_IN: &[&str] =
    &["/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin", "node_modules/.bin", ".venv/bin", "venv/bin"];

/// The kind of the command, and the folders that its options send it to. `None` if it is not understood.
pub fn classify(program: &str, spelled: &str, arguments: &[String]) -> Option<(Kind, Vec<String>)> {
    let folder = spelled.rsplit_once('/').map(|split| split.0.trim_start_matches("./"));
    folder
        .is_none_or(|folder| {
            INSTALLED_IN.contains(&folder) || (folder == "." && ["gradlew", "mvnw"].contains(&program))
        })
        .then_some(())?;
    let mut rows = ROWS_BY_PROGRAM.get(program)?.iter().copied().peekable();
    let is_tool = matches!(rows.peek()?.2, Project | Lookup) || ["npm", "pnpm", "yarn"].contains(&program);
    let words: Vec<_> = arguments.iter().map(Arg::from).collect();
    let table = if is_tool { WITH_VALUE } else { "" };
    let has_inner_command = program == "git" || rows.clone().any(|row| row.2 == Wrapper);
    let leading = if has_inner_command { Options::parse(&words, 0, table, Style::Leading) } else { Options::default() };
    let options = if program == "git" {
        Options::parse(&leading.operands, 0, "m=", Style::Exact)
    } else {
        Options::parse(&words, 0, table, Style::Exact)
    };
    let operands = options.texts();
    let &(_, _, kind, barred) =
        rows.find(|row| begins(&operands, row.1) && is_understood(program, row.1, arguments, &leading, &operands))?;
    // A wrapper's options end where its command starts.
    let given = if kind == Wrapper { &leading } else { &options };
    let is_barred = |name: &str| {
        barred.split(['|']).any(|bad| bad == name || (name.len() > 2 && bad.starts_with(name) && program != "rg"))
    };
    let single_dash =
        arguments.iter().filter(|_| program == "go").filter_map(|word| word.strip_prefix('-')?.split('=').next());
    (!given.given.iter().map(|option| option.name.as_str()).chain(single_dash).any(is_barred)).then_some(())?;
    let elsewhere = arguments.iter().filter(|word| {
        kind == Project
            && program != "git"
            && (word.starts_with('/') || word.starts_with(".."))
            && !word.starts_with("/tmp/")
            && *word != "/dev/null"
    });
    let folders =
        (if program == "git" { &leading } else { &options }).values("C").map(Into::into).chain(elsewhere.cloned());
    Some((kind, folders.collect()))
}

fn begins(operands: &[&str], patterns: &str) -> bool {
    patterns.split_ascii_whitespace().enumerate().all(|(at, choices)| match operands.get(at) {
        None => choices == "$",
        Some(operand) => choices != "$" && choices.split(['|']).any(|glob| pattern::matches(glob, operand)),
    })
}

fn is_task(name: &str) -> bool {
    let mut parts = name.split([':', '-', '_']);
    parts.next().is_some_and(|first| TASKS.contains(&first)) && !OUTGOING.iter().any(|word| name.contains(word))
}

/// What a row alone cannot say.
fn is_understood(program: &str, row: &str, arguments: &[String], leading: &Options, operands: &[&str]) -> bool {
    match program {
        "git" => {
            leading
                .given
                .iter()
                .all(|option| ["C", "no-pager", "P", "no-optional-locks"].contains(&option.name.as_str()))
                && !matches!(operands, ["stash", "drop" | "clear", ..])
                && !(operands.first() == Some(&"rebase")
                    && arguments.iter().any(|word| ["-x", "-s"].iter().any(|flag| word.starts_with(flag))))
        }
        "sh" | "bash" | "zsh" => leading.has("c") && leading.operand(0).is_some_and(crate::world::hidden::is_known),
        "env" => leading.texts().iter().any(|word| !word.contains('=')) && !leading.has_any(&["S", "split-string"]),
        "python" | "python3" => {
            matches!(arguments, [flag, module, ..] if flag == "-m" && PYTHON_MODULES.contains(&module.as_str()))
        }
        "make" | "just" | "task" | "mvn" | "mvnw" | "gradle" | "gradlew" => {
            operands.iter().all(|target| is_task(target) || target.parse::<u32>().is_ok())
                && (!operands.is_empty() || program == "make")
        }
        "npm" | "pnpm" | "yarn" | "bun" | "mise" | "turbo" if row.is_empty() => {
            match operands.strip_prefix(&["run"]).unwrap_or(operands) {
                [task, rest @ ..] => {
                    is_task(task)
                        && !task.contains(['.', '/'])
                        && (["npm", "pnpm", "yarn", "bun"].contains(&program)
                            || rest.iter().all(|word| is_task(word) || arguments.iter().any(|word| word == "--")))
                }
                [] => false,
            }
        }
        "source" => operands.first().is_some_and(|file| file.ends_with("venv/bin/activate")),
        "find" => !arguments.iter().any(|word| {
            word.starts_with("-fprint")
                || word == "-fls"
                || word == "-delete"
                || word.starts_with("-ok")
                || word == "-execdir"
        }),
        "sed" => scripts::is_plain_sed(arguments),
        "awk" => scripts::is_plain_awk(arguments),
        "jq" => !arguments.iter().any(|word| {
            word == "-f"
                || word.contains("$ENV")
                || word
                    .split(|c: char| !c.is_alphanumeric() && c != '.')
                    .any(|name| ["env", "import", "include"].contains(&name) || name.starts_with("env."))
        }),
        _ => true,
    }
}
