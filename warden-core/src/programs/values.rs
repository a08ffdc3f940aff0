//! Programs whose output or status can be told in advance.

use std::path::Path;

use super::options::{Options, Style};
use super::{Arg, Call, Status};
use crate::shell::{quote, unescape};
use crate::world::{FileKind, hidden};
use crate::{disk, kinds, pattern};

/// A word's text, with a pattern left to be matched when it matters.
fn printed(call: &Call, word: &Arg) -> String {
    let Some(glob) = word.glob.clone() else { return word.text.clone() };
    let (cwd, text) = (call.cwd.to_owned(), word.text.clone());
    call.world
        .hide_lines(kinds::hints_at_secrets(&word.text), move |world| Some(world.matches(&cwd, &glob, &text)))
        .into()
}

pub fn echo(call: &mut Call) {
    let is_flags = |word: &&Arg| {
        word.text.strip_prefix('-').is_some_and(|f| !f.is_empty() && f.chars().all(|c| "neE".contains(c)))
    };
    let flags: Vec<_> = call.words_from(1).iter().take_while(is_flags).collect();
    let has = |flag| flags.iter().any(|word| word.text.contains(flag));
    let words: Vec<_> = call.words_from(1 + flags.len()).iter().map(|word| printed(call, word)).collect();
    let text = if has('e') { unescape_echoed(&words.join(" ")) } else { words.join(" ") };
    call.print(if has('n') { text } else { text + "\n" });
}

pub fn printf(call: &mut Call) {
    let from = if call.word(1) == "--" { 2 } else { 1 };
    let format = unescape(call.word(from));
    let mut values = call.words_from(from + 1).iter().map(|word| printed(call, word)).peekable();
    let mut text = String::new();
    loop {
        let (mut used, mut rest) = (false, format.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            let (flags, after) = after.split_at(after.find(|c: char| c.is_ascii_alphabetic() || c == '%').unwrap_or(0));
            let mut chars = after.chars();
            let conversion = chars.next().filter(|c| *c != '%');
            used |= conversion.is_some();
            let value = conversion.map_or("%".into(), |conversion| converted(call, flags, conversion, values.next()));
            text.extend([before, &value]);
            rest = chars.as_str();
        }
        text.push_str(rest);
        if !used || values.peek().is_none() || !call.world.affords(8 * format.len()) {
            break;
        }
    }
    call.print(text);
}

/// What printf makes of `value` for `%`, `flags` and `conversion`.
fn converted(call: &Call, flags: &str, conversion: char, value: Option<String>) -> String {
    let value = value.unwrap_or_default();
    let width = flags.parse::<i16>().ok().filter(|_| !flags.starts_with('0')).or(flags.is_empty().then_some(0));
    let text = match conversion {
        _ if !hidden::is_known(&value) => return value,
        's' => Some(value),
        'b' => Some(unescape_echoed(&value)),
        'q' => Some(quote(&value).into()),
        'd' | 'i' => number(&value).map(|_| value),
        _ => None,
    };
    let Some((text, width)) =
        text.zip(width).filter(|(_, width)| call.world.affords(8 * usize::from(width.unsigned_abs())))
    else {
        return hidden::unknown();
    };
    let padding = " ".repeat(usize::from(width.unsigned_abs()).saturating_sub(text.len()));
    if width < 0 { text + &padding } else { padding + &text }
}

/// `echo -e` and `%b` leave a backslash before a quote.
fn unescape_echoed(text: &str) -> String {
    let respelled = |part: &str| part.replace(r"\'", r"\\'").replace("\\\"", "\\\\\"");
    unescape(&text.split(r"\\").map(respelled).collect::<Vec<_>>().join(r"\\"))
}

pub fn path(call: &mut Call) {
    let options = Options::parse(&call.words, 1, "", Style::Gnu);
    let operand = options.operand(0).unwrap_or(".");
    let answer = match call.program().as_str() {
        "pwd" => call.cwd.to_string_lossy().into(),
        _ if !hidden::is_known(operand) || options.given.iter().any(|given| given.name.starts_with("relative")) => {
            return;
        }
        "dirname" => Path::new(operand).parent().map_or("/".into(), |folder| folder.to_string_lossy().into_owned()),
        "basename" => {
            let name = disk::name(Path::new(operand));
            name.strip_suffix(options.operand(1).unwrap_or_default()).unwrap_or(name).into()
        }
        _ => call.resolve(operand).to_string_lossy().into(),
    };
    call.print(if answer.is_empty() { ".".into() } else { answer } + "\n");
}

pub fn mktemp(call: &mut Call) {
    let options = Options::parse(&call.words, 1, "d|directory p|folder= tmpdir=? suffix=", Style::Gnu);
    let usual = call.variables.exported("TMPDIR").or(call.world.environment().get("TMPDIR")).unwrap_or("/tmp");
    let in_usual = options.operands.is_empty() || options.has_any(&["t", "tmpdir"]);
    let folder = options.value("folder").or(options.value("tmpdir")).unwrap_or(if in_usual { usual } else { "." });
    let template = call.resolve(folder).join(options.operand(0).unwrap_or("tmp"));
    let mut names = (call.world.changes()..).map(|n| call.resolve(&format!("{}.{n}.new", template.display())));
    let Some(path) = names.find(|path| !call.world.exists(path)) else { return };
    if options.has("directory") {
        call.world.make_folder(&path)
    } else {
        call.world.write(&path, "")
    }
    call.print(format!("{}\n", path.display()));
}

pub fn ls(call: &mut Call) {
    let options =
        Options::parse(&call.words, 1, "a|A|all d|directory l|long R|recursive I|ignore= w|width=", Style::Gnu);
    if !options.operands.is_empty() && options.texts().into_iter().all(|name| call.world.exists(&call.resolve(name))) {
        call.outcome.status = Status::Succeeds;
    }
    if options.has_any(&["long", "recursive"]) {
        return;
    }
    let operands: Vec<_> = options.operands.iter().map(|word| printed(call, word)).collect();
    let (cwd, all, folders_as_files) = (call.cwd.to_owned(), options.has("all"), options.has("directory"));
    let secret = options.operands.iter().any(|word| kinds::hints_at_secrets(&word.text));
    call.print(call.world.hide_lines(secret, move |world| {
        let paths: Vec<_> = if operands.is_empty() {
            vec![".".into()]
        } else {
            operands.iter().flat_map(|o| world.values(o)).collect()
        };
        let mut lines = Vec::new();
        for path in paths {
            let found = world.resolve(&cwd, &path);
            hidden::is_known(&found.to_string_lossy()).then_some(())?;
            if world.is_folder(&found) && !folders_as_files {
                let names = world.children(&found).into_iter().map(|name| name.to_string_lossy().into_owned());
                lines.extend(names.filter(|name| all || !name.starts_with('.')));
            } else if world.exists(&found) {
                lines.push(path);
            }
        }
        Some(lines)
    }));
}

pub fn which(call: &mut Call) {
    call.print(format!("{}/{}\n", hidden::UNKNOWN, call.words.last().map_or("", |word| &word.text)));
}

/// `None` unless it is written in the one plain way: `[[` reads `010` as octal.
fn number(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}

pub fn test(call: &mut Call) {
    let words: Vec<_> = call.words_from(1).iter().map(|word| word.text.as_str()).collect();
    let words = words.strip_suffix(&["]"]).or(words.strip_suffix(&["]]"])).unwrap_or(&words);
    let (negated, words) = words.strip_prefix(&["!"]).map_or((false, words), |rest| (true, rest));
    let holds = match *words {
        [.., text]
            if words.len() < 3
                && !hidden::is_known(text)
                && ["-z", "-n", text].contains(words.first().unwrap_or(&"")) =>
        {
            let has_text =
                || call.world.with_files_read(text).contains(|c: char| !hidden::is_mark(c) && !c.is_whitespace());
            call.world.if_checking(has_text).then(|| words.first() != Some(&"-z"))
        }
        _ if !words.iter().all(|word| hidden::is_known(word)) => None,
        ["-e" | "-f" | "-d" | "-r" | "-s" | "-w" | "-x" | "-L", ""] => Some(false),
        ["-s", path] => {
            let size = call.world.source(&call.resolve(path)).and_then(|file| crate::disk::size(&file).ok());
            size.is_some_and(|size| size > 0).then_some(true)
        }
        ["-e" | "-f" | "-d" | "-r", path] => {
            // That a file is there is sure. One that is missing may yet be made by a program that warden cannot see into.
            let wanted = if words.first() == Some(&"-d") { FileKind::Folder } else { FileKind::File };
            let found = call.world.kind(&call.resolve(path));
            (found == Some(wanted) || (found.is_some() && words.first() == Some(&"-e"))).then_some(true)
        }
        ["-z", text] => Some(text.is_empty()),
        ["-n", text] | [text] => Some(!text.is_empty()),
        [left, sign @ ("=" | "==" | "!="), right] if !pattern::has_wildcard(right) => {
            Some((left == right) == (sign != "!="))
        }
        [left, sign, right] if let (Some(left), Some(right)) = (number(left), number(right)) => match sign {
            "-eq" => Some(left == right),
            "-ne" => Some(left != right),
            "-lt" => Some(left < right),
            "-le" => Some(left <= right),
            "-gt" => Some(left > right),
            "-ge" => Some(left >= right),
            _ => None,
        },
        _ => None,
    };
    call.print("");
    if let Some(holds) = holds {
        call.outcome.status = if holds == negated { Status::Fails } else { Status::Succeeds };
    }
}
