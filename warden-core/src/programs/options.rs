//! The one option parser, driven by a short table per program.
//!
//! A table lists options with blanks between them. `f|force` is one option with two names, of which the last is the
//! one to ask for. A final `=` means that it takes a value, and `=?` that it may have one attached.
//! An option that is not listed is a flag under the name that it was given.

use std::collections::BTreeMap;

use super::Arg;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// As git and GNU tools: options anywhere, `--no-x`, and any clear abbreviation.
    Gnu,
    /// Options anywhere, spelled in full.
    Exact,
    /// Options end at the first operand, as for a program that runs another.
    Leading,
}

pub struct Given {
    pub name: String,
    pub value: Option<String>,
    /// False for `--no-name`.
    pub on: bool,
    /// The position of its word, and its letter if that word is a cluster.
    word: usize,
    letter: Option<char>,
}

#[derive(Default)]
pub struct Options {
    pub given: Vec<Given>,
    pub operands: Vec<Arg>,
    /// The position of each operand's word.
    pub positions: Vec<usize>,
    /// How many operands came before `--`.
    pub separator: Option<usize>,
}

#[derive(Clone, Copy)]
struct Entry<'t>(&'t str);

impl<'t> Entry<'t> {
    fn all(table: &'t str) -> impl Iterator<Item = Self> {
        table.split_ascii_whitespace().map(Entry)
    }

    fn names(self) -> impl DoubleEndedIterator<Item = &'t str> {
        self.0.strip_suffix("=?").unwrap_or(self.0).trim_end_matches('=').split(['|'])
    }

    /// Most entries are ruled out by their bytes alone, which is quicker than cutting them into names.
    fn may_name(self, name: &str) -> bool {
        name.bytes().next().is_none_or(|first| self.0.bytes().any(|byte| byte == first))
    }

    fn name(self) -> String {
        self.names().next_back().unwrap_or_default().into()
    }

    fn needs_value(self) -> bool {
        self.0.ends_with('=')
    }
}

/// The entry that `--given` means, and whether it turns the option on.
fn long<'t>(table: &'t str, given: &str, style: Style) -> Option<(Entry<'t>, bool)> {
    let readings = |fits: fn(&str, &str) -> bool| {
        let entries = Entry::all(table).filter(|entry| entry.may_name(given.strip_prefix("no-").unwrap_or(given)));
        let names = entries.flat_map(|entry| entry.names().map(move |name| (entry, name)));
        names.filter(|(_, name)| name.len() > 1).filter_map(move |(entry, name)| {
            let negated = || match name.strip_prefix("no-") {
                Some(positive) => fits(positive, given),
                None => given.strip_prefix("no-").is_some_and(|given| fits(name, given)),
            };
            if fits(name, given) {
                Some((entry, true))
            } else {
                (style == Style::Gnu && negated()).then_some((entry, false))
            }
        })
    };
    readings(|name, given| name == given).next().or_else(|| {
        let mut abbreviated = readings(|name, given| name.starts_with(given)).filter(|_| style == Style::Gnu);
        abbreviated.next().filter(|first| abbreviated.all(|other| other.0.0 == first.0.0))
    })
}

impl Options {
    /// Reads `words` from position `from` on.
    pub fn parse(words: &[Arg], from: usize, table: &str, style: Style) -> Options {
        let mut options = Options::default();
        let mut rest = words.iter().enumerate().skip(from);
        let mut ended = false;
        while let Some((word, arg)) = rest.next() {
            let text = arg.text.as_str();
            let mut next_word = || rest.next().map(|(_, arg)| arg.text.clone());
            if text == "--" && options.separator.is_none() && (!ended || style == Style::Gnu) {
                (ended, options.separator) = (true, Some(options.operands.len()));
            } else if ended || !text.starts_with('-') || text == "-" {
                ended |= style == Style::Leading;
                options.operands.push(arg.clone());
                options.positions.push(word);
            } else if text == "--end-of-options" {
                ended = true;
            } else if let Some(body) = text.strip_prefix("--") {
                let (given, attached) =
                    body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value.into())));
                let (entry, on) = long(table, given, style).unwrap_or((Entry(given), true));
                let value = attached.or_else(|| (on && entry.needs_value()).then(next_word).flatten());
                options.given.push(Given { name: entry.name(), value, on, word, letter: None });
            } else {
                for (at, letter) in text.char_indices().skip(1) {
                    let (name, attached) = text.get(at..).unwrap_or_default().split_at(letter.len_utf8());
                    let listed = Entry::all(table)
                        .find(|entry| entry.may_name(name) && entry.names().any(|known| known == name));
                    let takes_value = listed.is_some_and(|entry| entry.0.contains('='));
                    let value = match listed {
                        _ if takes_value && !attached.is_empty() => Some(attached.into()),
                        Some(entry) if entry.needs_value() => next_word(),
                        _ => None,
                    };
                    let name = listed.map_or_else(|| name.into(), Entry::name);
                    options.given.push(Given { name, value, on: true, word, letter: Some(letter) });
                    if takes_value {
                        break;
                    }
                }
            }
        }
        options
    }

    /// The last of these options that was given.
    pub fn last_of(&self, names: &[&str]) -> Option<&Given> {
        self.given.iter().rev().find(|given| names.contains(&given.name.as_str()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.last_of(&[name]).is_some_and(|given| given.on)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn is_off(&self, name: &str) -> bool {
        self.last_of(&[name]).is_some_and(|given| !given.on)
    }

    pub fn count(&self, name: &str) -> usize {
        self.given.iter().filter(|given| given.on && given.name == name).count()
    }

    pub fn values<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a str> {
        self.given.iter().filter(move |given| given.name == name).filter_map(|given| given.value.as_deref())
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).next_back()
    }

    pub fn operand(&self, position: usize) -> Option<&str> {
        self.operands.get(position).map(|operand| operand.text.as_str())
    }

    pub fn operands_from(&self, position: usize) -> &[Arg] {
        self.operands.get(position..).unwrap_or_default()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.operands.iter().map(|operand| operand.text.as_str()).collect()
    }

    /// Takes the flag `name` out of `words`. A word with nothing left becomes `None`, so positions stay as they were.
    pub fn strike(&self, name: &str, words: &mut [Option<Arg>]) {
        let struck = self.given.iter().filter(|given| given.on && given.name == name);
        let mut counts = BTreeMap::new();
        struck.for_each(|given| *counts.entry((given.word, given.letter)).or_default() += 1);
        for ((word, letter), count) in counts {
            let Some(slot) = words.get_mut(word) else { continue };
            let rest = slot.take().zip(letter).map(|(word, letter)| word.text.replacen(letter, "", count));
            *slot = rest.filter(|rest| rest != "-").map(Arg::from);
        }
    }
}
