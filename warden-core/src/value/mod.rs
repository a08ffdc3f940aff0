//! Text that may be partly unknown before the line runs, such as `"$HOME/$(date)"`.
//!
//! A [`Value`] is no string. To use it as one, ask for [`Value::known`], or say what the unknown parts are to become.
//! Text from outside comes in through `From`, which takes all of it for known, so input cannot pass for an unknown part.

mod marks;
mod parts;

use crate::platform::paths::slashed;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(String);

impl Value {
    pub const EMPTY: &Value = &Value(String::new());

    /// Text of which nothing is known.
    pub fn unknown() -> Value {
        Value(marks::UNKNOWN.into())
    }

    /// Text from the network.
    pub fn download() -> Value {
        Value(marks::DOWNLOAD.into())
    }

    /// A file's text as git has it stored.
    pub fn committed() -> Value {
        Value(marks::COMMITTED.into())
    }

    /// The name of some commit or branch, and so no path.
    pub fn commit_name() -> Value {
        Value(marks::COMMIT_NAME.into())
    }

    /// Unknown text of which the world keeps a description under `number`. `None` once the numbers have run out.
    pub fn numbered(number: usize) -> Option<Value> {
        marks::numbered(number).map(|mark| Value(mark.into()))
    }

    /// A folder on disk may have any name, so an unknown part of a path says no more than that it is unknown.
    pub fn of_path(path: &Path) -> Value {
        let text = slashed(path);
        Value(if marks::are_in(&text) { text.replace(marks::is_mark, &Value::unknown().0) } else { text.into() })
    }

    /// The way back, for a path that was made from a value.
    pub fn in_path(path: &Path) -> Value {
        Value(path.to_string_lossy().into())
    }

    /// The text, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        if self.is_known() { Some(&self.0) } else { None }
    }

    pub fn is_known(&self) -> bool {
        !marks::are_in(&self.0)
    }

    /// For people to read, with `…` for each unknown part.
    pub fn shown(&self) -> String {
        shown(&self.0)
    }

    /// A wildcard pattern for all that the text may be.
    pub fn as_pattern(&self) -> String {
        self.map_known(crate::pattern::escape).widened()
    }

    /// For a text that is itself a wildcard pattern: the pattern with `*` for each unknown part.
    pub fn widened(&self) -> String {
        self.0.replace(marks::is_mark, "*")
    }

    /// The numbers of the unknown parts that the world can describe.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        let text = if self.0.is_ascii() { "" } else { &self.0 };
        text.chars().filter_map(marks::number_of)
    }

    /// The text with what `fill` gives in the place of each numbered part.
    pub fn filled(&self, mut fill: impl FnMut(usize) -> Option<Value>) -> Value {
        if self.is_known() {
            return self.clone();
        }
        let mut text = String::with_capacity(self.0.len());
        for c in self.0.chars() {
            match marks::number_of(c).and_then(&mut fill) {
                Some(value) => text.push_str(&value.0),
                None => text.push(c),
            }
        }
        Value(text)
    }

    /// The text with each known stretch changed.
    pub fn map_known(&self, change: impl Fn(&str) -> String) -> Value {
        if self.is_known() {
            return change(&self.0).into();
        }
        let mut text = String::with_capacity(self.0.len());
        for stretch in self.0.split_inclusive(marks::is_mark) {
            let known = stretch.strip_suffix(marks::is_mark).unwrap_or(stretch);
            text.push_str(&marks::removed_from(change(known)));
            text.push_str(stretch.split_at(known.len()).1);
        }
        Value(text)
    }

    /// The text with one character for each unknown part, for a reader that goes through text letter by letter.
    /// `clippy.toml` bars this everywhere else.
    pub fn encoded(&self) -> &str {
        &self.0
    }

    /// The way back, for a part of what [`Value::encoded`] gave.
    pub fn decoded(text: impl Into<String>) -> Value {
        Value(text.into())
    }
}

/// Whether no part of a path that was made from values is unknown. One with such a part names no file on disk.
pub fn is_known_path(path: &Path) -> bool {
    !marks::are_in(&path.to_string_lossy())
}

/// A text that may quote such a path, for people to read.
pub fn shown(text: &str) -> String {
    if marks::are_in(text) { text.replace(marks::is_mark, "…") } else { text.into() }
}

/// Whether `text` may differ from the input that it was taken from, which had a byte or a code point that cannot be kept.
pub fn has_stand_in(text: &str) -> bool {
    text.contains(marks::STAND_INS)
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value(marks::removed_from(text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        text.to_owned().into()
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Value {
        text.clone().into()
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

impl AsRef<Path> for Value {
    fn as_ref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl From<Value> for PathBuf {
    fn from(value: Value) -> PathBuf {
        value.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_input_passes_for_an_unknown_part() {
        let all: String = ('\0'..=char::MAX).collect();
        let value = Value::from(&all);
        assert_eq!(value.known().map(str::len), Some(all.len()));
        assert!(Value::from("a").map_known(|_| all.clone()).is_known());
        assert!((Value::from("a") + all.as_str()).is_known());
        assert_eq!(Value::of_path(Path::new(&all)).numbers().count(), 0);
    }

    #[test]
    fn an_unknown_part_stays_unknown_when_the_rest_is_changed() {
        let value = "a*" + &Value::download() + "b";
        assert_eq!(value.map_known(str::to_uppercase).shown(), "A*…B");
        assert_eq!(value.as_pattern(), r"a\**b");
        assert!(value.strip_prefix("a*").is_some_and(|rest| rest.starts_with_download()));
    }
}
