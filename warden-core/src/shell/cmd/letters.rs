//! The letters of a text for cmd, with its variables filled in as they are met.

use std::collections::VecDeque;

use crate::limits::start_of;

/// Gives the value for what stands between two `%`, or for an argument such as `1` or `~dp0`.
pub type Lookup<'l> = &'l mut dyn FnMut(&str) -> String;

/// No variable's name, with what cuts or replaces in it, is longer.
const NAME_BYTES: usize = 256;

pub struct Letters<'t, 'l> {
    text: &'t str,
    /// Where the text goes on after the letters in `ahead`.
    read_to: usize,
    /// Each with its place in the text. A variable's letters all have the place of its name.
    ahead: VecDeque<(char, usize)>,
    is_batch: bool,
    lookup: Lookup<'l>,
    pub(super) depth: usize,
}

impl<'t, 'l> Letters<'t, 'l> {
    pub fn new(text: &'t str, start: usize, is_batch: bool, lookup: Lookup<'l>) -> Self {
        Letters { text, read_to: start, ahead: VecDeque::new(), is_batch, lookup, depth: 0 }
    }

    /// The place of the next letter.
    pub fn at(&self) -> usize {
        self.ahead.front().map_or(self.read_to, |letter| letter.1)
    }

    pub(super) fn trimmed_end(&self) -> usize {
        self.text.get(..self.at()).unwrap_or_default().trim_end().len()
    }

    pub(super) fn peek(&mut self) -> Option<char> {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&mut self, distance: usize) -> Option<char> {
        while self.ahead.len() <= distance {
            let (at, rest) = (self.read_to, self.text.get(self.read_to..)?);
            let next = rest.chars().next()?;
            let (length, value) = self.variable(rest).unwrap_or_else(|| (next.len_utf8(), String::new()));
            if length == next.len_utf8() {
                self.ahead.extend((next != '\r').then_some((next, at)));
            }
            self.ahead.extend(value.chars().filter(|c| *c != '\n').map(|c| (c, at)));
            self.read_to += length;
        }
        self.ahead.get(distance).map(|letter| letter.0)
    }

    pub(super) fn bump(&mut self) -> Option<char> {
        self.peek()?;
        self.ahead.pop_front().map(|letter| letter.0)
    }

    /// The length of the variable at the start of `text`, and its value.
    fn variable(&mut self, text: &str) -> Option<(usize, String)> {
        let rest = text.strip_prefix('%')?;
        let rest = start_of(rest, NAME_BYTES).lines().next()?;
        if self.is_batch {
            let modifiers = rest
                .strip_prefix('~')
                .map_or(0, |letters| 1 + letters.chars().take_while(char::is_ascii_alphabetic).count());
            if rest.starts_with('%') {
                return Some((2, "%".into()));
            } else if let Some(name) =
                rest.get(..=modifiers).filter(|name| name.ends_with(|c: char| c.is_ascii_digit() || c == '*'))
            {
                return Some((1 + name.len(), (self.lookup)(name)));
            }
        }
        // Between the `%f` of a loop and the next one lies no name.
        let (inside, _) = rest.split_once('%')?;
        let name = inside.split(':').next()?;
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c) || ("()".contains(c) && name.ends_with(')')));
        is_name.then(|| (inside.len() + 2, (self.lookup)(inside)))
    }
}
