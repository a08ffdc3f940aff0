//! What PowerShell and cmd share: variables whose case does not count, paths with backslashes, and moves that may fail.

use std::path::{Path, PathBuf};

use super::Walker;
use super::site::Site;
use crate::effect::{Effect, FileEffect};
use crate::platform::{self, paths};
use crate::programs::{Arg, Outcome, Status};
use crate::shell::Index;
use crate::value::Value;
use crate::world::World;

/// Moves that are watched at one time.
const MOVES_WATCHED: usize = 64;

impl Walker<'_> {
    /// The name as the line or the environment has it, or else in upper case.
    fn variable_name(&self, name: &str) -> String {
        let upper = name.to_uppercase();
        let mut names = self.state.world.environment().all().map(|entry| entry.0);
        let is_set =
            self.state.shell.variables.get(&upper).is_some() || self.state.world.environment().get(&upper).is_some();
        names.find(|other| !is_set && other.eq_ignore_ascii_case(name)).map_or(upper, Into::into)
    }

    /// `None` if the line has unset it.
    pub(super) fn windows_variable(&mut self, name: &str) -> Option<Value> {
        let name = self.variable_name(name);
        match self.values_at(&name, Index::At(0)) {
            Some(mut values) => values.pop().filter(|value| !value.is_empty()),
            None => Some(self.known_windows_variable(&name).unwrap_or_else(Value::unknown)),
        }
    }

    /// For a variable that warden itself asks for.
    pub(super) fn known_windows_variable(&self, name: &str) -> Option<Value> {
        let usual = || platform::variables::usual(name, self.state.world.environment());
        self.variable(name).map(Value::from_iter).or_else(usual)
    }

    pub(super) fn set_windows_variable(&mut self, name: &str, value: &Value) {
        let name = self.variable_name(name);
        self.spend(0, value.len(), Default::default());
        self.state.shell.variables.set_exported(&name, value);
    }

    /// `text` with each `%NAME%` filled in.
    pub(super) fn with_percent_variables(&mut self, text: &Value) -> Value {
        let (mut pieces, mut filled) = (text.split(['%']).peekable(), Value::default());
        while let Some(piece) = pieces.next() {
            filled.push(&piece);
            let Some(name) = pieces.next() else { break };
            let value = name
                .known()
                .filter(|_| pieces.peek().is_some())
                .map(|name| self.windows_variable(name).unwrap_or_default());
            filled.push(&value.unwrap_or_else(|| "%" + &name));
        }
        filled
    }

    /// `path` with the home folder in the place of a `~` at its start.
    pub(super) fn with_home(&self, path: &Value) -> Value {
        let rest =
            path.strip_prefix("~").filter(|rest| rest.is_empty() || rest.starts_with("/") || rest.starts_with("\\"));
        rest.and_then(|rest| Some(self.known_windows_variable("USERPROFILE")? + &rest)).unwrap_or_else(|| path.clone())
    }

    /// The words for a program, with those that are paths as this system has them. A shell gets its script as it is.
    pub(super) fn with_windows_paths(&self, mut words: Vec<Arg>) -> Vec<Arg> {
        let program = words
            .first()
            .map(|name| name.text.to_lowercase().after_last(['/', '\\']).before(['.']))
            .unwrap_or_default();
        let has_script = || words.iter().any(|word| word.text.starts_with("-") && word.text.contains("c"));
        let takes_script = program.is_any(&["cmd", "pwsh", "powershell", "wsl", "format"])
            || (program.is_any(&["bash", "sh"]) && has_script());
        for (position, word) in words.iter_mut().enumerate().take(if takes_script { 1 } else { usize::MAX }) {
            let option = word.text.split_once("=").filter(|(name, _)| name.starts_with("--"));
            let (start, text) =
                option.map_or((Value::default(), word.text.clone()), |(name, value)| (name + "=", value));
            let text = self.with_home(&text);
            word.glob = word.glob.take().map(|glob| paths::from_windows(&self.with_home(&glob)));
            word.text =
                start + &if position == 0 || self.is_windows_path(&text) { paths::from_windows(&text) } else { text };
        }
        words
    }

    /// Whether a word is a path, and not a pattern or a message with a backslash in it.
    fn is_windows_path(&self, word: &Value) -> bool {
        let is_on_drive = paths::drive_of(word.known_start()).is_some_and(|(_, rest)| rest.starts_with(['\\', '/']));
        if is_on_drive || word.to_lowercase() == "nul" {
            return true;
        }
        let Some((first, rest)) = word.split_once("\\").filter(|_| word.len() < 1024) else { return false };
        let (world, cwd) = (&self.state.world, &self.state.shell.cwd);
        let folder = if first.is_empty() { "/" + &rest.before(['\\']) } else { first };
        !folder.is_known() || word.starts_with(r"\\?\") || world.is_folder(&world.resolve(cwd, folder))
    }

    /// Runs a program, which none of bash's builtins can be.
    pub(super) fn start_program(&mut self, site: &Site, words: Vec<Arg>) -> Status {
        self.ends_with_export = false;
        self.program(site, words)
    }

    /// On Windows a file that is open cannot be moved, and the line goes on. So a removal of what has been moved away
    /// removes it. This notes the moves of a command, and gives the paths of earlier ones that it removes.
    pub(super) fn watch_moves(&mut self, outcome: &mut Outcome, before: &World) -> Vec<(PathBuf, bool, World)> {
        let moves = &mut self.state.moves;
        let removed = |(effect, _): &(Effect, bool)| {
            let Effect::File(FileEffect::Remove { path, recursive, .. }) = effect else { return None };
            let overlaps = |moved: &&(PathBuf, World)| moved.0.starts_with(path) || path.starts_with(&moved.0);
            let (_, earlier) = moves.iter().filter(overlaps).last().filter(|moved| moved.1.exists(path))?;
            (*recursive || !earlier.is_folder(path)).then(|| (path.clone(), *recursive, earlier.clone()))
        };
        let again = outcome.effects.iter().filter(|_| !moves.is_empty()).filter_map(removed).collect();
        for path in outcome.moved_from.drain(..).take(MOVES_WATCHED.saturating_sub(moves.len())) {
            moves.push_front_mut((path, before.clone()));
        }
        again
    }

    /// Removes `path` from the world as it was before its move.
    pub(super) fn remove_unmoved(&mut self, site: &Site, path: &Path, recursive: bool, earlier: World) {
        let (now, offers) = (self.state.clone(), std::mem::replace(&mut self.offers, false));
        (self.state.world, self.state.moves) = (earlier, Default::default());
        self.act(site, Vec::new(), |call| call.remove(&[path.into()], recursive));
        (self.state, self.offers) = (now, offers);
    }
}
