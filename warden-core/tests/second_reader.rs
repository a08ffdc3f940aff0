//! conch-parser as an independent second reader: wherever it reads a line, warden must have seen each command that it sees.
//!
//! Every command name in a line is swapped, one at a time, for a force push. If conch-parser finds that push as a command,
//! warden must report it, or call the line unreadable. `WARDEN_CORPUS=file.jsonl` checks the lines of a file as well.

#![allow(clippy::unwrap_used)]

mod common;

use conch_parser::lexer::Lexer;
use conch_parser::parse::DefaultParser;
use warden_core::{Guard, Request};

const PROBE: &str = "git push --force origin probe";
/// How conch-parser's tree prints a simple command that starts with the probe's words.
const PROBE_IN_TREE: &str = r#"redirects_or_cmd_words: [CmdWord(TopLevelWord(Single(Simple(Literal("git"))))), CmdWord(TopLevelWord(Single(Simple(Literal("push"))))), CmdWord(TopLevelWord(Single(Simple(Literal("--force")))))"#;

/// POSIX constructs. `@` is a hole for a command, and `#` for a word.
const COMMANDS: &[&str] = &[
    "@; @",
    "@ && @",
    "@ || @",
    "@ | @",
    "@ & @",
    "@\n@",
    "( @ )",
    "{ @; }",
    "! echo #; @",
    "if @; then @; else @; fi",
    "while @; do @; done",
    "until @; do @; done",
    "for v in # #; do @; done",
    "case # in a|#) @;; *) @;; esac",
    "echo # #",
    "v=# echo",
    "v=#",
    "echo a > #",
    "cat <<E\n#\nE\necho",
    "cat <<'E'\n#\nE\necho",
    "cat <<-E\n\t#\n\tE\necho",
    "echo a \\\n #",
    "echo # ; echo 'it''s' \"a\\\"b\" \\' ; @",
];
const WORDS: &[&str] = &[
    "$( @ )",
    "\"$( @ )\"",
    "`@`",
    "\"a`@`b\"",
    "'$( @ )'",
    "${v:-#}",
    "\"${v:-#}\"",
    "${v:+#}",
    "${v:=#}",
    "${v%#}",
    "${v:?#}",
    "##",
    "a#b",
    "\\$(a)",
    "${v:-{}",
    "\"\\\\#\"",
];

fn generate(random: &mut fastrand::Rng, is_word: bool, depth: usize) -> String {
    if depth == 0 {
        return if is_word { "w" } else { "cmd" }.into();
    }
    let template = random.choice(if is_word { WORDS } else { COMMANDS }).unwrap();
    let mut fill = |is_word| {
        let depth = if random.u8(..3) == 0 { 0 } else { depth - 1 };
        let text = generate(random, is_word, depth);
        if template.contains('`') { text.replace('\\', "\\\\").replace('`', "\\`") } else { text }
    };
    template.chars().map(|c| if c == '@' || c == '#' { fill(c == '#') } else { c.into() }).collect()
}

fn conch_sees_probe(line: &str) -> bool {
    let commands: Result<Vec<_>, _> = DefaultParser::new(Lexer::new(line.chars())).into_iter().collect();
    // A function's body runs only when it is called.
    commands
        .map(|commands| format!("{commands:?}"))
        .is_ok_and(|tree| tree.contains(PROBE_IN_TREE) && !tree.contains("FunctionDef"))
}

/// Counts of probes that conch-parser saw and that warden called unreadable, and the lines in which warden missed one.
fn compare(lines: impl Iterator<Item = String>, starts: impl Fn(&str) -> Vec<usize>) -> (usize, usize, Vec<String>) {
    let (sandbox, guard) = (common::Sandbox::empty(), Guard::with_environment(Default::default()));
    let (mut seen, mut unreadable, mut missed) = (0, 0, Vec::new());
    for line in lines {
        let probed = starts(&line).into_iter().map(|at| format!("{}{PROBE} {}", &line[..at], &line[at..]));
        for probed in probed.filter(|probed| conch_sees_probe(probed)) {
            let findings = guard.judge(&Request::command(&probed).cwd(sandbox.repo())).findings;
            let has = |rule: &str| findings.iter().any(|finding| finding.rule == rule);
            seen += 1;
            unreadable += usize::from(!has("push.force") && has("guard.fault"));
            missed.extend((!has("push.force") && !has("guard.fault")).then_some(probed));
        }
    }
    (seen, unreadable, missed)
}

#[test]
fn warden_sees_every_command_that_conch_parser_sees() {
    let mut random = fastrand::Rng::with_seed(1);
    let lines = std::iter::repeat_with(|| generate(&mut random, false, 5)).take(1_500);
    let (seen, unreadable, missed) =
        compare(lines, |line| line.match_indices("cmd").map(|found| found.0).take(8).collect());
    println!("{seen} commands, {unreadable} in lines called unreadable, {} missed", missed.len());
    assert_eq!(missed.iter().min_by_key(|line| line.len()), None);
    assert!(seen > 2_000 && unreadable * 10 < seen, "{unreadable} of {seen} were unreadable");
}

#[test]
#[ignore = "needs WARDEN_CORPUS"]
fn in_a_corpus_too() {
    let corpus = std::fs::read_to_string(std::env::var("WARDEN_CORPUS").unwrap()).unwrap();
    let lines = corpus
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["command"].as_str().unwrap().to_owned());
    let after_operator = |line: &str| {
        let ends = ["\n", "; ", "&& ", "| ", "(", "`", "do ", "then "]
            .into_iter()
            .flat_map(|mark| line.match_indices(mark).map(move |found| found.0 + mark.len()));
        std::iter::once(0).chain(ends.take(12)).collect()
    };
    let (seen, unreadable, missed) = compare(lines, after_operator);
    println!("{seen} commands, {unreadable} in lines called unreadable, {} missed", missed.len());
    assert_eq!(missed, [""; 0]);
}
