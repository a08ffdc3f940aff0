//! `xargs` and `parallel`: commands that are made from their input.

use super::options::{Options, Style};
use super::{Arg, Call};
use crate::world::hidden;

pub fn xargs(call: &mut Call) {
    let table = "I|J|replace-with= i|replace=? a|arg-file= d|delimiter= E= e=? L= l=? n|max-args= P|max-procs= j|jobs= s= R= S=";
    let options = Options::parse(&call.words, 1, table, Style::Leading);
    let mut parts = options.operands.splitn(2, |word| word.text == ":::");
    let words = parts.next().unwrap_or_default().to_vec();
    let input = match parts.next() {
        Some(items) => items.iter().flat_map(|item| call.spread(item)).collect::<Vec<_>>().join("\n"),
        None => call.input(&options.value("arg-file").map(Arg::from).into_iter().collect::<Vec<_>>()),
    };
    if words.is_empty() {
        return call.print(input);
    }
    let is_empty = || !call.world.disturbed && call.spread(&Arg::from(input.trim())).iter().all(String::is_empty);
    if options.has_any(&["r", "no-run-if-empty"]) && is_empty() {
        return call.print("");
    }
    let is_parallel = call.program() == "parallel";
    let usual =
        (options.has("replace") || (is_parallel && words.iter().any(|word| word.text.contains("{}")))).then_some("{}");
    let commands: Vec<Vec<Arg>> = match options.value("replace-with").or(options.value("replace")).or(usual) {
        Some(placeholder) => {
            let filled = |item: &String| {
                let fill = |word: &Arg| match word.text.matches(placeholder).count() {
                    count @ 1.. if call.world.affords(count.saturating_mul(8 * item.len())) => {
                        word.text.replace(placeholder, item).into()
                    }
                    _ => word.clone(),
                };
                words.iter().map(fill).collect()
            };
            lines(call, &options, &input).iter().take_while(|_| affords(call, &words)).map(filled).collect()
        }
        None => {
            let items: Vec<Arg> = items(&options, &input, char::is_whitespace).into_iter().map(Arg::from).collect();
            let count =
                options.value("max-args").and_then(|count| count.parse().ok()).filter(|_| hidden::is_known(&input));
            match count.filter(|count| (1..items.len()).contains(count)) {
                Some(count) => items
                    .chunks(count)
                    .take_while(|_| affords(call, &words))
                    .map(|some| [&words, some].concat())
                    .collect(),
                None => vec![[words, items].concat()],
            }
        }
    };
    for mut words in commands {
        if is_parallel && words.first().is_some_and(|first| first.text.contains(' ')) {
            let text: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
            call.start_script(&text.join(" "), &[], call.cwd);
        } else {
            // Words were added, so a safer command stands for the whole of this one.
            words.iter_mut().for_each(|word| word.span = None);
            call.start_command(words);
        }
    }
}

fn affords(call: &Call, words: &[Arg]) -> bool {
    call.world.affords(words.iter().map(|word| 1024 + 8 * word.text.len()).sum())
}

/// What is put in the place of a placeholder. Lines that are not all known are one list.
fn lines(call: &Call, options: &Options, input: &str) -> Vec<String> {
    let lines = items(options, input, |c| c == '\n');
    if lines.len() == 1 || (!lines.is_empty() && hidden::is_known(input)) {
        return lines;
    }
    vec![call.world.hide_lines(true, move |_| Some(lines.clone())).into()]
}

/// The items in `input`. Unless an option names their separator, quotes and backslashes count.
fn items(options: &Options, input: &str, ends: fn(char) -> bool) -> Vec<String> {
    let named = options.value("delimiter").and_then(|text| crate::shell::unescape(text).chars().next());
    if let Some(separator) = named.or(options.has_any(&["0", "null"]).then_some('\0')) {
        let items = input.split([separator, '\0']);
        // A list ends with a newline, whatever parts its lines.
        let items = items.map(|item| if hidden::is_known(item) { item } else { item.trim_end_matches('\n') });
        return items.filter(|item| !item.is_empty()).map(Into::into).collect();
    }
    let (mut items, mut item, mut chars) = (Vec::new(), None::<String>, input.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' | '\'' => {
                item.get_or_insert_default().extend(chars.by_ref().take_while(|next| *next != c && *next != '\n'))
            }
            '\\' => item.get_or_insert_default().extend(chars.next()),
            _ if c == '\0' || ends(c) => items.extend(item.take()),
            ' ' | '\t' if item.is_none() => {}
            _ => item.get_or_insert_default().push(c),
        }
    }
    items.extend(item);
    items
}
