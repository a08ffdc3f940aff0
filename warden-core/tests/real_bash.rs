//! Real bash as the judge of how a line is read: warden must have seen each command that bash runs, with the same words
//! and in the same folder.
//!
//! The lines are generated and harmless. Their one program, `nl`, is a stub that records its words. warden takes those
//! for files, so `explain` lists each one, resolved from the command's folder. `WARDEN_LINES` and `WARDEN_SEED` set a
//! longer run.

#![allow(clippy::unwrap_used)]

mod common;

use std::path::{Component, Path, PathBuf};

use common::Sandbox;
use warden_core::{Guard, Request};

const SET_UP: &str = r#"
mkdir -p ../bin ../home ../log sub/deep 'two words' && touch a.txt b.txt c.md .hidden 'd e.txt' sub/f.txt sub/deep/g.md
for program in bash cat env xargs; do ln -s "$(command -v $program)" ../bin; done
printf '#!/bin/sh\nexec bash "$@"\n' > ../bin/sh
printf '#!/bin/sh\nprintf "%%s\\0" "$(pwd -P)" "$@" > "%s/log/$$"\n' "$ROOT" > ../bin/nl && chmod +x ../bin/{nl,sh}"#;
const START: &str = "x='p q' y=a.txt z= s='l,m,,n' g='*.txt'; a=(one 'two 2' ''); unset u; set -- r 's t'; ";

/// `©` is a hole for a command, `®` for one in single quotes, `¶` for a word, and `§` for text in double quotes.
/// `№` is a name of its own. Where warden cannot tell which branch is taken it follows one folder, so those are subshells.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "©; ©", "©\n©", "{ ©; } && { ©; }", "false || { ©; }", "{ ©; } | { ©; }", "( © ); ©", "{ ©; }; ©", "! { ©; }",
    "x=¶; ©", "y=¶ z=¶; ©", "x+=¶; ©", "export x=¶; ©", "declare y=¶; ©", "unset y; ©", "x=¶ nl -- № ¶ end; ©",
    "a=(¶ ¶); ©", "a+=(¶); ©", "a[1]=¶; ©", "a=¶; ©", "set -- ¶ ¶; ©", "shift; ©", "IFS=,; ©", "IFS=', '; ©", "IFS=; ©",
    "z=~/a:~/b; ©", "printf -v z '%s-%s' ¶; ©", "read -r x y <<< \"§\"; ©", "IFS=, read -ra a <<< \"$s\"; ©",
    "mapfile -t a <<< $'h i\\nj'; ©", "z=1; ((z++)); ©", "z=$(cat <<E\n§ '§'\nE\n); ©",
    "z=$(cat <<-'E'\n\t$x \\a\n\tE\n); ©", "№() { ©; }; № ¶ ¶; ©", "№() { local x=¶; ©; }; №; ©",
    "№() { declare y=¶; return; ©; }; №; ©", "№() { \"$@\"; }; № № № nl -- № ¶ end", "for x in ¶ ¶; do ©; done; ©",
    "for y; do ©; done", "for y in h i; do ©; break; done; ©", "for y in h i; do ©; continue; done; ©",
    "while [ $# -gt 0 ]; do ( © ); shift; done", "until [ $# -eq 0 ]; do ( © ); shift; done; ©",
    "printf '%s\\n' h 'i j' | while read -r y; do ( © ) < /dev/null; done",
    "z=h; while [ \"$z\" != j ]; do ( © ); [ \"$z\" = i ] && break; z=i; done",
    "if [ -n \"§\" ]; then ( © ); x=¶; else ( © ); fi; ©", "if [[ $y == *.txt ]]; then ( © ); y=¶; fi; ©",
    "[ -d ~ ] && x=¶; ©", "case ¶ in a*|'p q') ( © ); z=¶;; *) ( © );; esac; ©",
    "case h in h) ( © );& i) ( © );; esac", "cd sub; ©", "cd ~/../shop/'two words' && { ©; }",
    "(cd sub/deep && { ©; }); ©", "cd ~; cd - > /dev/null; ©", "cd missing; ©",
    "pushd ~/../shop/sub > /dev/null; ©; popd > /dev/null; ©", "eval ®; ©", "sh -c ® sh ¶ ¶; ©", "export y; bash -c ®",
    "x=¶ bash -c ®", "env y=h sh -c ®", "echo ® | bash", ": $( © ); ©", "cat <( © )", "env -C ~ nl -- № ¶ end",
    "command nl -- № ¶ end", "y=nl; \"$y\" -- № ¶ end", "echo \"h 'i j' k\\\\ l end\" | xargs nl -- №",
    "printf '%s\\n' h 'i j' | xargs -I% nl -- № %.c end", "printf '%s\\0' 'h i' end | xargs -0 nl -- №",
    "echo h end i end | xargs -n2 nl -- №", "shopt -s expand_aliases; alias №='nl -- №'\n№ ¶ end",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "¶¶", "¶¶", "\"§\"", "\"§§\"", "h", "é", "''", "'$x *'", "\\ ", "\\$x", "\\*", "\\\\", "h\\\ni", "$\"h\"", "h#",
    "=", "$'h\\ti'", "$'\\x41\\101\\u00e9\\''", "$'\\xc3\\xa9'", "$'h\\0i'", "$'\\q\\\\'", "$x", "${y}", "$z", "$s",
    "$g", "$1", "${2}", "$#", "$@", "$*", "$a", "${a[1]}", "${a[@]}", "${a[*]}", "${u:-¶}", "${z:-¶}", "${z-¶}",
    "${x:-¶}", "${x:+¶}", "${z+¶}", "${z:+¶}", "${u:=¶}", "${1+\"$@\"}", "${a[@]+\"${a[@]}\"}", "${y%.*}", "${y#*.}",
    "${x##p}", "${s%%,*}", "${s//,/ }", "${y/a/\"$x\"}", "${y%\"§\"}", "${x:1}", "${y:1:2}", "${#x}", "${x^^}", "{h,i}",
    "{¶,¶}", "{1..3}", "{08..10}", "{c..a}", "{h}", "{h,{i,j}}", "{,h}", "*.txt", "?.*", "[ab].txt", "[!a].txt", "s*/*",
    "*.none", ".h*", "\"d \"*", "['a'b].txt", "~/h", "~+/h", "\\~", "~'h'", "h=~/i", "$(echo ¶)", "`echo h  i`",
    "$(printf '%s,' ¶ ¶)", "$(printf '%3s|%-3s|%d' h i 4)", "$(echo -e 'h\\ti')", "$(pwd)", "$(cat <<< \"§\")",
    "$((1 + 2))",
];
#[rustfmt::skip]
const QUOTED: &[&str] = &[
    "h i", "", "*", "~", "{h,i}", "'", "\\$", "\\h", "\\\\", "$x", "$y", "$z", "$s", "$g", "$1", "$@", "$*", "${a[@]}",
    "${a[*]}", "${a[0]}", "${@:2}", "${a[@]:1}", "${a[@]#o}", "${u:-§}", "${z:-\"§\"}", "${x:+§}", "${y%.txt}",
    "$(echo ¶)", "$(echo \"§\")", "$PWD",
];

struct Generator {
    random: fastrand::Rng,
    names: usize,
}

impl Generator {
    fn fill(&mut self, hole: char, depth: usize) -> String {
        let (templates, plain) = match hole {
            '®' => return format!("'{}'", self.fill('©', depth).replace('\'', r"'\''")),
            '©' => (COMMANDS, "nl -- № ¶ ¶ end"),
            '¶' => (WORDS, "w"),
            _ => (QUOTED, "w"),
        };
        let template = if depth == 0 { plain } else { self.random.choice(templates).unwrap() };
        self.names += 1;
        let template = template.replace('№', &format!("c{}", self.names));
        let mut fill = |c| match c {
            '¶' | '§' if hole == '©' => self.within(c, 1..3),
            '©' | '®' | '¶' | '§' => self.within(c, 0..depth),
            c => c.into(),
        };
        template.chars().map(&mut fill).collect()
    }

    fn within(&mut self, hole: char, depths: std::ops::Range<usize>) -> String {
        let depth = self.random.usize(depths);
        self.fill(hole, depth)
    }
}

/// The path that `word` names from `folder`, as `explain` writes it.
fn as_shown(sandbox: &Sandbox, folder: &str, word: &str) -> String {
    let mut path = PathBuf::new();
    for part in Path::new(folder).join(word).components() {
        if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
    }
    let below = |top: PathBuf| path.strip_prefix(top).ok().map(Path::to_owned);
    let in_home = below(sandbox.root.join("home")).map(|rest| Path::new("~").join(rest));
    let short = below(sandbox.repo()).filter(|rest| rest != Path::new("")).or(in_home).unwrap_or(path.clone());
    short
        .to_str()
        .unwrap()
        .chars()
        .flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] })
        .collect()
}

/// The words of each call of the stub.
fn run_by_bash(sandbox: &Sandbox, variables: &[(&str, String)], line: &str) -> Vec<Vec<String>> {
    let mut bash = sandbox.command(sandbox.root.join("bin/bash").to_str().unwrap());
    bash.env_clear().envs(variables.iter().cloned()).args(["-c", line]).output().unwrap();
    let call = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let record = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        std::fs::remove_file(path).unwrap();
        let record: Vec<_> = record.split_terminator('\0').collect();
        // `-` is no file, and `explain` lists no effect twice in a row.
        let words = record[2..].iter().filter(|word| **word != "-");
        let mut words: Vec<_> = words.map(|word| as_shown(sandbox, record[0], word)).collect();
        words.dedup();
        words
    };
    std::fs::read_dir(sandbox.root.join("log")).unwrap().map(call).collect()
}

fn seen_by_warden(effects: &[String]) -> Vec<Vec<&str>> {
    let calls = effects.split(|effect| effect == "run nl").skip(1);
    calls.map(|call| call.iter().map_while(|effect| effect.strip_prefix("read ")).collect()).collect()
}

/// Whether `seen` has an unknown word, and is `ran` up to there.
fn may_be(seen: &[&str], ran: &[String]) -> bool {
    let is_same_call = seen.first().and_then(|name| name.rsplit('/').next()) == ran[0].rsplit('/').next();
    let known = seen.iter().position(|word| word.contains('…'));
    is_same_call && known.is_some_and(|known| ran.get(..known).is_some_and(|start| start == &seen[..known]))
}

#[test]
fn warden_sees_each_command_as_bash_runs_it() {
    let sandbox = Sandbox::empty();
    sandbox.run(SET_UP);
    let folder = |name| sandbox.root.join(name).display().to_string();
    let variables = [("HOME", folder("home")), ("PATH", folder("bin")), ("LC_ALL", "C.UTF-8".into())];
    let guard = Guard::with_environment(variables.iter().cloned().collect());
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let mut generator = Generator { random: fastrand::Rng::with_seed(setting("WARDEN_SEED", 1)), names: 0 };
    let (mut same, mut unknown, mut unreadable, mut wrong) = (0, 0, 0, Vec::new());
    for _ in 0..setting("WARDEN_LINES", 400) {
        let line = format!("{START}{}", generator.within('©', 0..4));
        let explanation = guard.explain(&Request::command(&line).cwd(sandbox.repo()));
        let seen = seen_by_warden(&explanation.effects);
        for ran in run_by_bash(&sandbox, &variables, &line) {
            if seen.iter().any(|seen| *seen == ran) {
                same += 1;
            } else if seen.iter().any(|seen| may_be(seen, &ran)) {
                unknown += 1;
            } else if explanation.verdict.findings.iter().any(|finding| finding.rule == "guard.fault") {
                unreadable += 1;
            } else {
                let alike: Vec<_> = seen.iter().filter(|seen| seen.first() == Some(&&*ran[0])).collect();
                wrong.push(format!("{}\n    bash   {ran:?}\n    warden {alike:?}", &line[START.len()..]));
            }
        }
    }
    println!(
        "{same} commands the same, {unknown} with an unknown word, {unreadable} in lines called unreadable, {} wrong",
        wrong.len()
    );
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "after {START}\n{}", wrong[..wrong.len().min(30)].join("\n"));
    assert!(same > 2 * unknown && same > 50 * unreadable);
}
