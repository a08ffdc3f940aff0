//! Text that is not known before the line runs.
//!
//! Each such stretch is one code point to which Unicode has given no character, not even a private one. So it passes through variables, pipes and
//! nested scripts as any other text does, and still says where it came from.

use std::path::PathBuf;
use std::rc::Rc;

use super::{Commit, Snapshot, World};

/// Text of which nothing is known.
pub const UNKNOWN: char = '\u{FDD0}';
/// Text from the network.
pub const DOWNLOAD: char = '\u{FDD1}';
/// A file's text as git has it stored.
pub const COMMITTED: char = '\u{FDD2}';
/// The name of some commit or branch, and so no path.
pub const NAME: char = '\u{FDD3}';
/// The planes that are wholly unassigned. The private ones are no place for marks: icon fonts live there.
const DESCRIBED: std::ops::Range<u32> = 0x4_0000..0xE_0000;

type List = dyn Fn(&World) -> Option<Vec<String>>;

#[derive(Clone)]
pub enum Hidden {
    /// A file's text, or something made from it.
    File { path: PathBuf, whole: bool },
    /// Lines that can be worked out at a cost, such as what `find` prints. They are listed only where they matter.
    /// A list that `sweeps` is of all the untracked files, so removing them is aimed at none.
    Lines { list: Rc<List>, may_name_secrets: bool, sweeps: bool },
    /// A text that can be worked out at a cost, such as a file after an edit.
    Text(Rc<dyn Fn(&World) -> String>),
    /// The id of a commit that the line makes.
    Commit(Commit),
    /// A diff, from which the new side can be made again.
    Patch { old: Snapshot, new: Snapshot },
}

pub fn is_mark(c: char) -> bool {
    (UNKNOWN..=NAME).contains(&c) || DESCRIBED.contains(&c.into())
}

pub fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(is_mark)
}

pub fn unknown() -> String {
    UNKNOWN.into()
}

/// `text` for people to read.
pub fn shown(text: &str) -> String {
    if is_known(text) { text.into() } else { text.replace(is_mark, "…") }
}

/// A wildcard pattern for all that `text` may be.
pub fn as_pattern(text: &str) -> String {
    crate::pattern::escape(text).replace(is_mark, "*")
}

impl World {
    pub fn hide(&self, hidden: Hidden) -> char {
        let mut all = self.machine.hidden.borrow_mut();
        let mark = DESCRIBED.clone().nth(all.len()).and_then(char::from_u32);
        all.extend(mark.is_some().then_some(hidden));
        // With no mark left, a script would go unread.
        self.affords(if mark.is_some() { 0 } else { usize::MAX });
        mark.unwrap_or(UNKNOWN)
    }

    pub fn hide_lines(&self, may_name_secrets: bool, list: impl Fn(&World) -> Option<Vec<String>> + 'static) -> char {
        self.hide(Hidden::Lines { list: Rc::new(list), may_name_secrets, sweeps: false })
    }

    pub fn hide_text(&self, text: impl Fn(&World) -> String + 'static) -> char {
        self.hide(Hidden::Text(Rc::new(text)))
    }

    pub fn behind(&self, mark: char) -> Option<Hidden> {
        self.machine.hidden.borrow().get(u32::from(mark).checked_sub(DESCRIBED.start)? as usize).cloned()
    }

    pub fn all_behind<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Hidden> + 'a {
        let text = if text.is_ascii() { "" } else { text };
        text.chars().filter(|c| is_mark(*c)).filter_map(|mark| self.behind(mark))
    }

    /// The files whose text, or part of it, is in `text`.
    pub fn files_behind(&self, text: &str) -> Vec<PathBuf> {
        let file = |hidden| if let Hidden::File { path, .. } = hidden { Some(path) } else { None };
        self.all_behind(text).filter_map(file).collect()
    }

    /// `text` with the whole files in it read from disk, where they can be.
    pub fn with_files_read(&self, text: &str) -> String {
        let read = |mark| match self.behind(mark)? {
            Hidden::File { path, whole: true } => crate::disk::read_text(&path),
            Hidden::Text(text) => Some(text(self)),
            _ => None,
        };
        text.chars().fold(String::new(), |mut all, c| {
            let text = (is_mark(c) && self.affords(64)).then(|| read(c)).flatten();
            match text.filter(|text| self.affords(8 * text.len())) {
                Some(text) => all.push_str(&text),
                None => all.push(c),
            }
            all
        })
    }

    /// Each value that `text` takes when the first list in it is worked out.
    pub fn values(&self, text: &str) -> Vec<String> {
        let listed = text.chars().find_map(|mark| match self.behind(mark)? {
            Hidden::Lines { list, .. } => {
                // A list that is empty only on trust would hide what is done to its items.
                self.take_care();
                Some((mark, self.listed(&*list)?))
            }
            Hidden::File { path, whole: true } if self.affords(1024) => Some((
                mark,
                crate::disk::read_text(&path)?.lines().filter(|line| !line.is_empty()).map(Into::into).collect(),
            )),
            _ => None,
        });
        let is_affordable = |(mark, lines): &(char, Vec<String>)| {
            let uses = text.matches(*mark).count();
            lines.iter().all(|line| self.affords(256 + text.len() + uses * line.len()))
        };
        match listed.filter(is_affordable) {
            Some((mark, lines)) => lines.iter().map(|line| text.replace(mark, line)).collect(),
            None => vec![text.into()],
        }
    }

    /// What an unknown program may print when it is fed `input`: anything, but it may pass on a download or a secret.
    pub fn derived_from(&self, input: &str) -> String {
        if is_known(input) {
            return unknown();
        }
        let derived = |mark| match self.behind(mark)? {
            Hidden::File { path, whole } => {
                Some(if whole { self.hide(Hidden::File { path, whole: false }) } else { mark })
            }
            _ => None,
        };
        let files = input.chars().filter(|c| is_mark(*c)).filter_map(derived);
        std::iter::once([DOWNLOAD, NAME].into_iter().find(|mark| input.contains(*mark)).unwrap_or(UNKNOWN))
            .chain(files)
            .collect()
    }
}
