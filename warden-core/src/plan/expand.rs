//! Words to values: variables, substitutions, `~`, braces and splitting.

use super::{Walker, braces};
use crate::effect::Effect;
use crate::programs::Arg;
use crate::shell::{Form, Part, Script, Word};
use crate::world::hidden;
use crate::{limits, pattern};

/// A variable of the environment with one of these in its name is left unknown, so that no message can quote it.
const SECRET_NAMES: &[&str] = &["TOKEN", "SECRET", "KEY", "PASS", "AUTH", "CREDENTIAL", "URL", "DSN"];
/// A variable with one of these words in its name holds the name of a commit.
const COMMIT_NAMES: &[&str] = &["branch", "sha", "commit", "ref", "rev", "tag"];
/// A longer value is not searched for a pattern to trim or replace.
const TRIMMED_BYTES: usize = 1_024;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Written with no quotes: braces and patterns count.
    Bare,
    Quoted,
    /// The value of an unquoted expansion: it is split, and patterns count.
    Expanded,
    /// The boundary between two elements of `"$@"`.
    Boundary,
}

pub struct Piece {
    pub text: String,
    pub origin: Origin,
}

impl Piece {
    fn value(text: String, quoted: bool) -> Piece {
        Piece { text, origin: if quoted { Origin::Quoted } else { Origin::Expanded } }
    }
}

fn joined(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect()
}

fn as_pattern(pieces: &[Piece]) -> String {
    pieces
        .iter()
        .map(|piece| if piece.origin == Origin::Quoted { pattern::escape(&piece.text) } else { piece.text.clone() })
        .collect()
}

impl Walker<'_> {
    /// The value of a word that is not split, as in an assignment.
    pub(super) fn text_of(&mut self, parts: &[Part]) -> String {
        let mut pieces = self.pieces(parts);
        self.expand_tilde(&mut pieces);
        joined(&pieces)
    }

    pub(super) fn pattern_of(&mut self, parts: &[Part]) -> String {
        as_pattern(&self.pieces(parts))
    }

    /// The arguments that `words` become.
    pub(super) fn fields_of(&mut self, words: &[Word]) -> Vec<Arg> {
        let mut fields = Vec::with_capacity(words.len());
        for word in words {
            let start = fields.len();
            let unknown = || vec![vec![Piece::value(hidden::unknown(), true)]];
            for mut pieces in braces::expand(self.pieces(&word.parts)).unwrap_or_else(unknown) {
                self.expand_tilde(&mut pieces);
                self.split(pieces, &mut fields);
            }
            let made = fields.split_at_mut(start).1;
            self.spend(0, made.len() * 64, word.span);
            made.iter_mut().for_each(|field| field.span = Some(word.span));
            if let [only] = made
                && (only.glob.is_some() || !hidden::is_known(&only.text))
            {
                only.spelling =
                    Some(word.span.of(&self.context.text.source)).filter(|text| hidden::is_known(text)).map(Into::into);
            }
        }
        fields
    }

    fn split(&self, pieces: Vec<Piece>, fields: &mut Vec<Arg>) {
        let separators =
            self.state.shell.variables.get("IFS").and_then(<[String]>::first).map_or(" \t\n", String::as_str);
        let mut field: Vec<Piece> = Vec::new();
        let mut finish = |field: &mut Vec<Piece>| {
            let has_wildcard =
                field.iter().any(|piece| piece.origin != Origin::Quoted && pattern::has_wildcard(&piece.text));
            if !field.is_empty() {
                fields.push(Arg {
                    text: joined(field),
                    glob: has_wildcard.then(|| as_pattern(field)),
                    ..Default::default()
                });
            }
            field.clear();
        };
        for piece in pieces {
            match piece.origin {
                Origin::Boundary => finish(&mut field),
                Origin::Expanded => {
                    for (n, text) in piece.text.split(|c| separators.contains(c)).enumerate() {
                        if n > 0 {
                            finish(&mut field);
                        }
                        field.extend((!text.is_empty()).then(|| Piece::value(text.into(), false)));
                    }
                }
                _ => field.push(piece),
            }
        }
        finish(&mut field);
    }

    fn expand_tilde(&self, pieces: &mut Vec<Piece>) {
        let Some(first) = pieces.first_mut().filter(|first| first.origin == Origin::Bare && first.text.contains('~'))
        else {
            return;
        };
        // bash also expands it after the `=` of a word that looks like an assignment, as in `dd of=~/x`.
        let key = first
            .text
            .split_once("=~")
            .filter(|(key, _)| key.chars().all(char::is_alphanumeric))
            .map_or(0, |(key, _)| key.len() + 1);
        let (key, path) = first.text.split_at(key);
        let Some(path) = path.strip_prefix('~') else { return };
        let (user, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        let value = |name| self.variable(name).map_or_else(hidden::unknown, |values| values.concat());
        let home = value("HOME");
        let folder = match user {
            "" => home,
            "+" => value("PWD"),
            "-" => value("OLDPWD"),
            "root" => "/root".into(),
            user if home.ends_with(&format!("/{user}")) => home,
            user => format!("/home/{user}"),
        };
        let start = Piece::value(format!("{key}{folder}"), true);
        first.text = rest.into();
        pieces.insert(0, start);
    }

    fn pieces(&mut self, parts: &[Part]) -> Vec<Piece> {
        let mut pieces = Vec::with_capacity(parts.len());
        for part in parts {
            let start = pieces.len();
            match part {
                Part::Text { text, quoted } => pieces
                    .push(Piece { text: text.clone(), origin: if *quoted { Origin::Quoted } else { Origin::Bare } }),
                Part::Parameter { name, form, quoted } => self.parameter(name, form, *quoted, &mut pieces),
                Part::Output { script, quoted } => {
                    pieces.push(Piece::value(self.output_of(script).trim_end_matches('\n').into(), *quoted))
                }
                Part::Process { script, input } => {
                    let stdin = (!input).then(|| hidden::unknown().into()).or(self.context.stdin.clone());
                    let output = self.within(|context| context.stdin = stdin, |walker| walker.output_of(script));
                    let path = format!("/dev/fd/{}", 63 + self.spent().commands);
                    self.state.world.write(path.as_ref(), &output);
                    pieces.push(Piece::value(path, true));
                }
                Part::Opaque(inner) => {
                    let inner = joined(&self.pieces(inner));
                    pieces.push(Piece::value(self.state.world.derived_from(&inner), true));
                }
            }
            let built = pieces.iter().skip(start).map(|piece| piece.text.len() + 8).sum();
            if !self.spend(0, built, Default::default()) {
                return vec![Piece::value(hidden::unknown(), true)];
            }
        }
        pieces
    }

    fn output_of(&mut self, script: &Script) -> String {
        self.capture(|walker| walker.subshell(|walker| walker.script(script))).1
    }

    /// `None` for a variable that is set nowhere.
    pub(super) fn variable(&self, name: &str) -> Option<Vec<String>> {
        let shell = &self.state.shell;
        match name {
            _ if let Some(values) = shell.variables.get(name) => Some(values.into()),
            "PWD" => Some(vec![shell.cwd.to_string_lossy().into()]),
            "@" | "*" => Some(shell.arguments.as_ref()?.iter().skip(1).cloned().collect()),
            "#" => Some(vec![shell.arguments.as_ref()?.len().saturating_sub(1).to_string()]),
            "BASH_SOURCE" => self.variable("0"),
            // Some number, which must not be taken for any path at all.
            "$" | "!" | "?" | "RANDOM" => Some(vec![format!("0{}", hidden::UNKNOWN)]),
            _ if let Ok(position) = name.parse::<usize>() => {
                Some(shell.arguments.as_ref()?.get(position).cloned().into_iter().collect())
            }
            _ if SECRET_NAMES.iter().any(|mark| name.contains(mark)) || name == "OLDPWD" => None,
            _ => self.state.world.environment().get(name).map(|value| vec![value.into()]),
        }
    }

    fn parameter(&mut self, name: &str, form: &Form, quoted: bool, pieces: &mut Vec<Piece>) {
        let values = self.variable(name);
        if name.starts_with(char::is_alphabetic) && self.state.shell.variables.get(name).is_none() {
            self.act(&Default::default(), Vec::new(), |call| call.effect(Effect::UseVariable(name.into())));
        }
        let is_list = matches!(form, Form::All) || name == "@" || name == "*";
        let is_commit = || name.split('_').any(|part| COMMIT_NAMES.iter().any(|word| part.eq_ignore_ascii_case(word)));
        let unset = || if is_commit() { hidden::NAME } else { hidden::UNKNOWN }.into();
        let first = values.as_ref().map_or_else(unset, |values| {
            if is_list { values.join(" ") } else { values.first().cloned().unwrap_or_default() }
        });
        let is_workable = hidden::is_known(&first) && first.len() <= TRIMMED_BYTES;
        let text = match form {
            Form::Plain | Form::All
                if is_list
                    && name != "*"
                    && let Some(values) = values =>
            {
                let boundary = || Piece { text: " ".into(), origin: Origin::Boundary };
                return pieces
                    .extend(values.into_iter().flat_map(|value| [boundary(), Piece::value(value, quoted)]).skip(1));
            }
            Form::Plain | Form::All => first,
            Form::Element(position) => {
                values.map_or_else(hidden::unknown, |values| values.into_iter().nth(*position).unwrap_or_default())
            }
            Form::Default { word, if_empty, assign } => {
                let default = self.text_of(word);
                let is_unset = values.is_none_or(|values| values.is_empty()) || (*if_empty && first.is_empty());
                if is_unset && *assign {
                    self.state.shell.variables.set(name, [default.clone()]);
                }
                if is_unset { default } else { first }
            }
            Form::Alternative(word) => {
                let alternative = self.text_of(word);
                if first.is_empty() || first.chars().all(hidden::is_mark) { first } else { alternative }
            }
            Form::Required(word) => {
                self.text_of(word);
                if first.is_empty() { hidden::unknown() } else { first }
            }
            Form::Trim { pattern, suffix, longest } => match self.pattern_of(pattern) {
                glob if is_workable && hidden::is_known(&glob) => trim(&first, &glob, *suffix, *longest).into(),
                _ => self.state.world.derived_from(&first),
            },
            Form::Replace { pattern, with, all } => match (self.pattern_of(pattern), self.text_of(with)) {
                (old, new)
                    if is_workable
                        && !old.is_empty()
                        && !old.contains(['*', '?', '[', '\\', '#', '%'])
                        && new.len() <= TRIMMED_BYTES =>
                {
                    first.replacen(&old, &new, if *all { usize::MAX } else { 1 })
                }
                _ => self.state.world.derived_from(&first),
            },
        };
        pieces.push(Piece::value(if text.len() > limits::LINE_BYTES { hidden::unknown() } else { text }, quoted));
    }
}

fn trim<'t>(text: &'t str, glob: &str, suffix: bool, longest: bool) -> &'t str {
    let cuts = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
    let mut rests = cuts
        .filter(|(start, end)| pattern::matches(glob, if suffix { end } else { start }))
        .map(|(start, end)| if suffix { start } else { end });
    if longest == suffix { rests.next() } else { rests.next_back() }.unwrap_or(text)
}
