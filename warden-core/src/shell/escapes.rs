//! Quoting text for a shell, and reading backslash escapes.

use std::borrow::Cow;
use std::iter::Peekable;
use std::str::Chars;

/// `text` as one shell word that means exactly itself.
pub fn quote(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@%+,=".contains(c);
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}

/// As [`quote`], with control characters written as escapes. For names that the user did not type.
pub fn quote_visibly(text: &str) -> String {
    if !text.contains(|c: char| c.is_ascii_control()) {
        return quote(text).into();
    }
    let escaped =
        |c: char| if c.is_ascii_control() || "'\\".contains(c) { format!("\\x{:02x}", u32::from(c)) } else { c.into() };
    format!("$'{}'", text.chars().map(escaped).collect::<String>())
}

/// Decodes the escapes of `$'…'`, `printf` and `echo -e`.
pub fn unescape(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            decoded.push(c);
        } else if chars.peek().is_some_and(|c| c.is_digit(8)) {
            decoded.extend(code(&mut chars, 8, 3));
        } else {
            match chars.next() {
                Some('n') => decoded.push('\n'),
                Some('t') => decoded.push('\t'),
                Some('r') => decoded.push('\r'),
                Some('a') => decoded.push('\x07'),
                Some('b') => decoded.push('\x08'),
                Some('f') => decoded.push('\x0c'),
                Some('v') => decoded.push('\x0b'),
                Some('e' | 'E') => decoded.push('\x1b'),
                Some('x') => decoded.extend(code(&mut chars, 16, 2)),
                Some('u') => decoded.extend(code(&mut chars, 16, 4)),
                Some('U') => decoded.extend(code(&mut chars, 16, 8)),
                Some(c @ ('\\' | '\'' | '"' | '?')) => decoded.push(c),
                other => decoded.extend(std::iter::once('\\').chain(other)),
            }
        }
    }
    decoded
}

fn code(chars: &mut Peekable<Chars>, radix: u32, most: usize) -> Option<char> {
    let digits = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix))?.to_digit(radix));
    digits.take(most).reduce(|value, digit| value * radix + digit).and_then(char::from_u32)
}
