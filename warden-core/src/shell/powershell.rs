//! The plain commands of a PowerShell line: words, quotes and separators, with no further evaluation.

use std::iter::Peekable;
use std::str::CharIndices;

use super::{Assigned, Assignment, Command, Kind, Part, Script, Span, Word};

type Chars<'a> = Peekable<CharIndices<'a>>;

/// The git, gh and folder-changing commands in `line`. Other names mean other things than in bash (`rm`, `curl`).
pub fn read(line: &str) -> Script {
    let mut script = Vec::new();
    let mut words = Vec::new();
    let mut chars = line.char_indices().peekable();
    while let Some(&(start, c)) = chars.peek() {
        if c == '#' {
            while chars.next_if(|(_, c)| *c != '\n').is_some() {}
        } else if let Some(rest) = line.get(start..).filter(|rest| rest.starts_with("`\n") || rest.starts_with("`\r\n"))
        {
            chars.nth(rest.find('\n').unwrap_or_default());
        } else if is_separator(c) {
            chars.next();
            script.extend(command(line, std::mem::take(&mut words)));
        } else if c.is_whitespace() {
            chars.next();
        } else {
            let parts = word(line, &mut chars);
            words.push(Word { parts, span: Span { start, end: chars.peek().map_or(line.len(), |next| next.0) } });
        }
    }
    script.extend(command(line, words));
    script
}

fn is_separator(c: char) -> bool {
    ";|&\n(){}".contains(c)
}

fn word(line: &str, chars: &mut Chars) -> Vec<Part> {
    let text = |c: char| Part::Text { text: c.into(), quoted: true };
    let mut parts = Vec::new();
    let mut quote = None;
    while let Some((at, c)) = chars.next_if(|(_, c)| quote.is_some() || !(c.is_whitespace() || is_separator(*c))) {
        let rest = line.get(at..).unwrap_or_default();
        match c {
            '@' if quote.is_none() && (rest.starts_with("@'") || rest.starts_with("@\"")) => {
                let closer = if rest.starts_with("@'") { "\n'@" } else { "\n\"@" };
                let end = at + rest.find(closer).map_or(rest.len(), |found| found + closer.len());
                while chars.next_if(|(at, _)| *at < end).is_some() {}
                parts.push(Part::Opaque(Vec::new()));
            }
            '\'' | '"' if quote.is_none() => {
                quote = Some(c);
                parts.push(Part::Text { text: String::new(), quoted: true });
            }
            _ if quote == Some(c) => quote = None,
            '`' if quote != Some('\'') => parts.extend(chars.next().map(|(_, c)| text(c))),
            '$' if quote != Some('\'') => {
                let name = std::iter::from_fn(|| chars.next_if(|(_, c)| c.is_alphanumeric() || "_:".contains(*c)));
                let name: String = name.map(|(_, c)| c).collect();
                parts.push(Part::variable(variable(&name), true));
            }
            '>' if quote.is_none() => {
                parts.push(text(c));
                chars.next_if(|(_, c)| *c == '&');
            }
            _ => parts.push(text(c)),
        }
    }
    parts
}

fn variable(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

fn command(line: &str, mut words: Vec<Word>) -> Option<Command> {
    let span = words.first()?.span.to(words.last()?.span);
    let spelling = |word: &Word| word.span.of(line);
    if let Some(redirect) =
        words.iter().position(|word| spelling(word).trim_start_matches(['1', '2', '*']).starts_with('>'))
    {
        words.truncate(redirect);
    }
    if let Some((name, value)) = span.of(line).strip_prefix('$').and_then(|rest| rest.split_once('=')) {
        let value_start = span.end - value.trim_start().len();
        words.retain(|word| word.span.start >= value_start);
        if words.len() > 1 {
            // The value may go to more variables, as in `$a = $b = git status`.
            words.drain(..words.iter().position(|word| !spelling(word).starts_with(['$', '=']))?);
            return command(line, words);
        }
        let value =
            Assigned::Text(Word { parts: word(value.trim(), &mut value.trim().char_indices().peekable()), span });
        let exported = name.to_lowercase().starts_with("env:");
        let name = variable(name.trim());
        let export =
            exported.then(|| Command::simple(vec![Word::literal("export", span), Word::literal(name, span)], span));
        let assignments = vec![Assignment { name: name.into(), value, append: false, span }];
        let assign = Command::new(Kind::Simple { assignments, words: Vec::new() }, span);
        return Some(Command::new(Kind::Group(export.into_iter().chain([assign]).collect()), span));
    }
    let first = words.first_mut()?;
    let name = spelling(first).trim_matches(['"', '\'']).rsplit(['/', '\\']).next()?.to_lowercase();
    let program = match name.trim_end_matches(".exe") {
        "cd" | "chdir" | "sl" | "set-location" => "cd",
        "pushd" | "push-location" => "pushd",
        "popd" | "pop-location" => "popd",
        "iex" | "invoke-expression" => "pwsh",
        known @ ("git" | "gh" | "glab" | "az" | "jj" | "warden" | "bash" | "sh" | "pwsh" | "powershell") => known,
        _ => return None,
    };
    *first = Word::literal(program, first.span);
    words.retain(|word| !["-path", "-literalpath"].iter().any(|flag| spelling(word).eq_ignore_ascii_case(flag)));
    Some(Command::simple(words, span))
}
