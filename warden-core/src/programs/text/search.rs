//! A search for lines, by a program or by an agent's tool, and the secrets that it would print.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};

use crate::effect::{Exposure, FileEffect};
use crate::platform::paths::slashed;
use crate::programs::call::Call;
use crate::secrets::files::{self, Line};
use crate::secrets::{self, HARMLESS_CHARS};
use crate::value::Value;
use crate::world::{Choice, Selection, Source};
use crate::{action, disk, kinds, pattern};

/// The folders that are listed for any search, and for one that seems to be after secrets.
const USUAL_FOLDERS: usize = 32;
const MORE_FOLDERS: usize = 2_000;

#[derive(Clone, Default)]
pub struct Search {
    pub patterns: Vec<Value>,
    pub is_basic: bool,
    pub is_fixed: bool,
    pub folds_case: bool,
    pub whole_line: bool,
    pub whole_word: bool,
    pub is_inverted: bool,
    pub only_matching: bool,
    /// Whether it leaves out the file's name before a line that it finds below a folder.
    pub hides_names: bool,
    /// Lines of context.
    pub before: usize,
    pub after: usize,
    pub compiled: OnceCell<Option<Regex>>,
}

/// Which files below a folder are searched.
#[derive(Clone, Default)]
pub struct Reach {
    pub skips_hidden: bool,
    pub skips_ignored: bool,
    /// As ripgrep takes them: the last that matches counts, and one with a `!` leaves out. If any has none, only
    /// the files that such a one matches are searched, even hidden and ignored ones.
    pub globs: Vec<String>,
    /// How many levels it goes down.
    pub depth: Option<usize>,
}

impl Search {
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| self.compile()).as_ref()
    }

    fn compile(&self) -> Option<Regex> {
        let translated = |pattern: &str| match pattern {
            _ if self.is_fixed => regex_lite::escape(pattern),
            _ if self.is_basic => extended(pattern),
            _ => pattern.into(),
        };
        let each = self.patterns.iter().map(|pattern| pattern.known().map(translated));
        let any = each.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?.join("|");
        let (start, end) = match (self.whole_line, self.whole_word) {
            (true, _) => ("^", "$"),
            (false, true) => (r"\b", r"\b"),
            (false, false) => ("", ""),
        };
        let mut builder = RegexBuilder::new(&format!("{start}(?:{any}){end}"));
        builder.case_insensitive(self.folds_case).size_limit(1 << 16).build().ok()
    }

    /// What it prints of `input`.
    pub fn of(&self, call: &Call, input: &Value) -> Value {
        call.world.filtered(input, |lines| self.printed(lines).unwrap_or_else(|| lines.into()))
    }

    /// `None` if the pattern cannot be read.
    fn printed(&self, lines: &[Line]) -> Option<Vec<Line>> {
        let regex = self.regex()?;
        if self.only_matching {
            let parts = lines.iter().flat_map(|line| regex.find_iter(&line.text).map(move |found| (line, found)));
            let part = |(line, found): (&Line, regex_lite::Match)| Line {
                text: found.as_str().into(),
                is_secret: line.is_secret && found.end() > value_start(&line.text) + HARMLESS_CHARS,
            };
            return Some(parts.map(part).collect());
        }
        let hits = lines.iter().enumerate().filter(|(_, line)| regex.is_match(&line.text) != self.is_inverted);
        let (mut printed, mut next) = (Vec::new(), 0);
        for (number, _) in hits {
            let from = next.max(number.saturating_sub(self.before));
            next = lines.len().min(number.saturating_add(self.after).saturating_add(1));
            printed.extend_from_slice(lines.get(from..next).unwrap_or_default());
        }
        Some(printed)
    }

    /// The lines with secrets that it prints of the files below `folder`.
    pub fn below(&self, call: &mut Call, folder: &Path, reach: &Reach) -> Value {
        let (own, top) = (reach.clone(), folder.strip_prefix(call.cwd).unwrap_or(folder).to_owned());
        let selection = Selection::new(folder, move |inside, is_folder| own.choose(&top, inside, is_folder));
        call.effect(FileEffect::ReadBelow(selection.clone()));
        let is_pointed = self.seeks_secrets() || reach.globs.iter().any(|glob| kinds::hints_at_secrets(glob));
        // With no sign that it is after secrets, only the files whose names say so are opened.
        let is_in_store = kinds::hints_at_secrets(&folder.to_string_lossy());
        let is_likely = |name: &str| is_in_store || files::may_hold_settings(name) || kinds::hints_at_secrets(name);
        let takes = |inside: &Path, is_folder| {
            (is_folder || is_pointed || is_likely(disk::name(inside))) && selection.takes(call.world, inside, is_folder)
        };
        let folders = if is_pointed || self.seeks_variable() { MORE_FOLDERS } else { USUAL_FOLDERS };
        let found = call.world.secrets_below(folder, folders, &takes);
        let printed = |path: PathBuf| {
            let lines = files::lines(&path, files::holds(&path)?)?;
            let is_binary = lines.iter().any(|line| line.text.contains('\0'));
            let lines = self.printed(&lines).filter(|lines| !is_binary && lines.iter().any(|line| line.is_secret))?;
            let name = slashed(path.strip_prefix(call.cwd).unwrap_or(&path));
            let named = |line: Line| Line { text: format!("{name}:{}", line.text), ..line };
            let lines = if self.hides_names { lines } else { lines.into_iter().map(named).collect() };
            Some(call.world.hide_secret(Source::File(path), Some(lines)))
        };
        found.into_iter().filter_map(printed).collect()
    }

    /// Whether it is after a name in capitals, as an env file has them.
    fn seeks_variable(&self) -> bool {
        let is_name = |pattern: &str| pattern.len() > 4 && !pattern.contains(char::is_lowercase);
        self.patterns.iter().filter_map(Value::known).any(is_name)
    }

    /// Whether it names secrets, or takes any line.
    pub fn seeks_secrets(&self) -> bool {
        let hints = |pattern: &str| {
            let is_telling = |part| secrets::may_be_secret(part) || secrets::may_start_key(part);
            pattern.len() < 3 || pattern.split(['|', '\\']).any(is_telling)
        };
        self.is_inverted || self.patterns.iter().filter_map(Value::known).any(hints)
    }
}

/// An agent's own search tool, in these files and folders.
pub fn tool(call: &mut Call, given: &action::Search, paths: Vec<PathBuf>) {
    let action::Search { is_fixed, folds_case, before, after, .. } = *given;
    let search =
        Search { patterns: vec![(&given.pattern).into()], is_fixed, folds_case, before, after, ..Search::default() };
    let reach =
        Reach { skips_hidden: false, skips_ignored: !given.takes_ignored, globs: given.globs.clone(), depth: None };
    for path in &paths {
        let file = call.search_input(&[Value::of_path(path).into()]);
        let found = if call.world.is_folder(path) { search.below(call, path, &reach) } else { search.of(call, &file) };
        call.expose(&found, Exposure::Shown);
    }
    if paths.is_empty() {
        let found = search.below(call, call.cwd, &reach);
        call.expose(&found, Exposure::Shown);
    }
}

impl Reach {
    fn choose(&self, top: &Path, inside: &Path, is_folder: bool) -> Choice {
        match self.by_globs(top, inside, is_folder) {
            _ if self.depth.is_some_and(|depth| inside.iter().count() > depth) => Choice::LeftOut,
            Some(true) => Choice::Taken,
            Some(false) => Choice::LeftOut,
            None if self.skips_hidden && disk::name(inside).starts_with('.') => Choice::LeftOut,
            None if self.skips_ignored => Choice::UnlessIgnored,
            None => Choice::Taken,
        }
    }

    /// Whether the globs take a path below `top` or leave it out. `None` if they have no say.
    fn by_globs(&self, top: &Path, inside: &Path, is_folder: bool) -> Option<bool> {
        let matches = |glob: &str| {
            let glob = if is_folder { glob.trim_end_matches("/**").trim_end_matches('/') } else { glob };
            let paths = [inside.to_owned(), top.join(inside)];
            alternatives(glob.trim_start_matches("./")).iter().any(|glob| {
                pattern::matches_path(glob, disk::name(inside))
                    || paths.iter().any(|path| pattern::matches_path(glob, &slashed(path)))
            })
        };
        let last = self.globs.iter().rev().find(|glob| matches(glob.trim_start_matches('!')));
        let only_listed = !is_folder && self.globs.iter().any(|glob| !glob.starts_with('!'));
        last.map(|glob| !glob.starts_with('!')).or(only_listed.then_some(false))
    }
}

/// The glob for one of ripgrep's types of file.
pub fn glob_of_type(name: &str) -> String {
    let endings = match name {
        "rust" => "rs",
        "python" => "py",
        "ruby" => "rb",
        "markdown" => "md",
        "yaml" => "{yaml,yml}",
        "js" => "{js,jsx,mjs,cjs,vue}",
        "ts" | "typescript" => "{ts,tsx,mts,cts}",
        "all" => "*",
        ending => ending,
    };
    format!("*.{endings}")
}

/// `*.{a,b}` as `*.a` and `*.b`.
fn alternatives(glob: &str) -> Vec<String> {
    let parts = glob.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
    let Some((start, (choices, end))) = parts else { return vec![glob.into()] };
    choices.split(',').map(|choice| [start, choice, end].concat()).collect()
}

/// Where the value starts in `NAME=value`, or else the line does.
pub fn value_start(line: &str) -> usize {
    line.trim_end_matches('=').find(['=', ':']).map_or(0, |sign| sign + 1)
}

/// A basic regular expression as an extended one: there, `\(` groups and `(` is itself.
pub fn extended(basic: &str) -> String {
    let mut regex = String::new();
    let mut chars = basic.chars();
    while let Some(c) = chars.next() {
        let swapped = |c: &char| "(){}|+?".contains(*c);
        match (c == '\\').then(|| chars.next()).flatten() {
            Some(c) if swapped(&c) => regex.push(c),
            Some(c) => regex.extend(['\\', c]),
            None => regex.extend(swapped(&c).then_some('\\').into_iter().chain([c])),
        }
    }
    regex
}
