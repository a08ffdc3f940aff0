//! What shuck would misread. Words are read from the true text, so it is shown one of the same length without these.

use std::borrow::Cow;

pub fn shown(text: &str) -> Cow<'_, str> {
    let mut shown = with_braces_masked(text);
    if shown.contains("\\'") && shown.contains("${") {
        shown = with_escaped_quotes_masked(&shown).into();
    }
    // shuck would put an alias's words in the place of its name, and they have no place in the text.
    if shown.contains("expand_aliases") {
        shown = shown.replace("expand_aliases", "expand_nothing").into();
    }
    shown
}

/// Inside `${…}`, shuck ends `$'…'` at an escaped quote. Where `$'` opens no such text, as in `'a$'`, what follows is
/// not in single quotes either, so the mask does no harm.
fn with_escaped_quotes_masked(text: &str) -> String {
    let (mut shown, mut chars, mut is_inside) = (String::with_capacity(text.len()), text.chars(), false);
    while let Some(c) = chars.next() {
        match (c, (is_inside && c == '\\').then(|| chars.next()).flatten()) {
            (_, Some('\'')) => shown.push_str("%%"),
            (_, Some(escaped)) => shown.extend([c, escaped]),
            ('\'', _) => {
                is_inside = !is_inside && shown.strip_suffix('$').is_some_and(|before| !before.ends_with(['\\', '$']));
                shown.push(c);
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// shuck reads on to a closing brace even past the end of a word, as in `\{} \;` or `${x:-{}; …`.
fn with_braces_masked(text: &str) -> Cow<'_, str> {
    if !text.contains('{') {
        return text.into();
    }
    let is_syntax = |at: usize| {
        let (before, after) = (text.split_at(at).0, text.split_at(at + 1).1);
        let after_name = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        before.ends_with('$')
            || after.starts_with([' ', '\t', '\n', '('])
            || after_name.starts_with("}>")
            || after_name.starts_with("}<")
    };
    // For each open brace, whether it is masked, and whether it opens a `${`.
    let mut open: Vec<(bool, bool)> = Vec::new();
    // Inside `${…}` a brace opens nothing, so the one that seems to close it closes no group.
    let mut is_spare = false;
    let shown = |(at, c)| {
        let masked = match c {
            '{' => {
                let masked = !is_syntax(at);
                is_spare = masked && open.last().is_some_and(|brace| brace.1);
                if !is_spare {
                    open.push((masked, text.split_at(at).0.ends_with('$')));
                }
                masked
            }
            '}' if is_spare && text.split_at(at).0.ends_with('}') => std::mem::take(&mut is_spare),
            '}' => {
                let before = text.split_at(at).0;
                let ends_group = before.trim_end_matches([' ', '\t']).ends_with([';', '\n', '&']);
                open.pop().map_or(before.ends_with('}'), |brace| brace.0 && !ends_group)
            }
            _ => false,
        };
        if masked { '%' } else { c }
    };
    text.char_indices().map(shown).collect()
}
