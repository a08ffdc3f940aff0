//! cmd's `if` and `for`.

use std::cmp::Ordering;

use crate::action::Dialect;
use crate::effect::Provenance;
use crate::plan::site::Site;
use crate::plan::{State, Walker};
use crate::platform::paths;
use crate::programs::Status;
use crate::programs::windows::command_line::{split_for_cmd, unquoted};
use crate::programs::windows::files;
use crate::programs::windows::listing::{self, Listing, as_glob};
use crate::shell::Span;
use crate::shell::cmd::Command;
use crate::value::Value;

impl Walker<'_> {
    pub(super) fn cmd_if(&mut self, test: &[String], then: &Command, otherwise: Option<&Command>) -> Status {
        let has = |word: &str| test.iter().any(|given| given == word);
        let words: Vec<_> =
            test.iter().filter(|word| !["/i", "not"].contains(&word.as_str())).map(|word| self.filled(word)).collect();
        let (worked, failed, previous) = (self.state.clone(), self.undo.clone(), self.cmd.previous.take());
        self.settle();
        let (mut states, mut is_expected) = ([self.state.clone(), self.state.clone()], true);
        let mut holds = self.cmd_test(&words, has("/i")).map(|holds| holds != has("not"));
        if let Some((asks_for_failure, (before, status))) = asks_for_failure(&words).zip(previous) {
            let wants_success = asks_for_failure == has("not");
            holds = (status == Status::Fails).then_some(!wants_success);
            is_expected = wants_success == failed.is_none();
            states = [State { moves: before.moves.clone(), ..worked }, failed.unwrap_or(before)];
            states.rotate_left(usize::from(!wants_success));
        }
        let [first, second] = states;
        self.state = first;
        let taken = self.alternative(holds != Some(false), is_expected, |walker| walker.in_sequence(then));
        self.state = second;
        let other = self.alternative(holds != Some(true), true, |walker| {
            otherwise.map_or(Status::Likely, |command| walker.in_sequence(command))
        });
        self.choose(taken.into_iter().chain(other).collect())
    }

    fn cmd_test(&mut self, words: &[Value], folds: bool) -> Option<bool> {
        let lowered = |word: &Value| word.to_lowercase().encoded().to_owned();
        match words {
            [test, name] if lowered(test) == "exist" => {
                let (world, cwd, name) =
                    (&self.state.world, &self.state.shell.cwd, paths::from_windows(&unquoted(name)));
                // Every folder has a `nul`, which is how old scripts ask for one.
                let name = name.strip_suffix("/nul").or(name.strip_suffix("/NUL")).unwrap_or(name);
                let found = listing::expand(world, cwd, &as_glob(&name), true).pop();
                self.is_there(&world.resolve(cwd, found.unwrap_or(name)))
            }
            [test, name] if lowered(test) == "defined" => {
                self.windows_variable(name.known()?).map_or(Some(false), |value| value.is_known().then_some(true))
            }
            [left, operator, right] => {
                let (left, right) = (left.known()?, right.known()?);
                let by_text = || if folds { left.to_lowercase().cmp(&right.to_lowercase()) } else { left.cmp(right) };
                let order = left
                    .parse::<i64>()
                    .ok()
                    .zip(right.parse().ok())
                    .map_or_else(by_text, |(left, right)| left.cmp(&right));
                let tests = [
                    ("==", Ordering::is_eq as fn(_) -> _),
                    ("equ", Ordering::is_eq),
                    ("neq", Ordering::is_ne),
                    ("lss", Ordering::is_lt),
                    ("leq", Ordering::is_le),
                    ("gtr", Ordering::is_gt),
                    ("geq", Ordering::is_ge),
                ];
                tests.iter().find(|test| test.0 == lowered(operator)).map(|test| test.1(order))
            }
            _ => None,
        }
    }

    pub(super) fn cmd_for(
        &mut self,
        span: Span,
        options: &[String],
        variable: char,
        set: &str,
        body: &Command,
    ) -> Status {
        let options: Vec<_> = options.iter().map(|word| self.filled(word)).collect();
        let has = |switch: &str| options.iter().any(|word| word.to_lowercase() == switch);
        let (extra, set) = (options.iter().find(|word| !word.starts_with("/")).map(unquoted), self.filled(set));
        let settings = extra.clone().unwrap_or_default().to_lowercase();
        let items = match () {
            () if has("/l") => vec![("0" + &Value::unknown(), false)],
            () if has("/f") => self.lines_of(span, &set.trim(), settings.contains("usebackq")),
            () => self.files_of(&set, has("/r").then(|| extra.unwrap_or_else(|| ".".into())), has("/d")),
        };
        let turn = |walker: &mut Self, item: Value| {
            let count = walker.cmd.items.len();
            let values = if has("/f") { walker.tokens(&item, &settings) } else { vec![item] };
            walker.cmd.items.extend((variable..).zip(values));
            let status = walker.in_sequence(body);
            walker.settle();
            walker.cmd.items.truncate(count);
            status
        };
        if items.is_empty() {
            self.skipped(|walker| turn(walker, Value::unknown()));
        }
        self.turns(items, turn)
    }

    /// The items of a plain loop, each with whether it is a file that a pattern has matched.
    fn files_of(&self, set: &Value, below: Option<Value>, folders: bool) -> Vec<(Value, bool)> {
        let (world, cwd) = (&self.state.world, &self.state.shell.cwd);
        let written = |path: Value| (path.replace("/", &"\\".into()), true);
        let mut items = Vec::new();
        for word in split_for_cmd(set, &[',', ';', '=']) {
            let name = paths::from_windows(&unquoted(&word));
            let is_pattern = name.contains("*") || name.contains("?");
            if let Some(top) = &below {
                let roots = vec![paths::from_windows(top)];
                let names = listing::Names {
                    filter: Some(if name == "." { "*".into() } else { name.clone() }),
                    ..Default::default()
                };
                // A name with no wildcard is tried in every folder, and what exists is all that matters of that.
                let folders = if is_pattern { Some(folders) } else { (name == ".").then_some(true) };
                let listing =
                    Listing { cwd: cwd.to_path_buf(), roots, names, depth: usize::MAX, folders, ..Listing::default() };
                let found =
                    listing.list(world).map(|found| found.iter().map(|found| Value::of_path(&found.path)).collect());
                items.extend(found.unwrap_or_else(|| files::unlisted(&listing)).into_iter().map(written));
            } else if is_pattern {
                let found = listing::expand(world, cwd, &as_glob(&name), false).into_iter();
                items.extend(
                    found
                        .filter(|name| !name.is_known() || world.is_folder(&world.resolve(cwd, name)) == folders)
                        .map(written),
                );
            } else {
                items.push((word, false));
            }
        }
        items
    }

    /// The lines of a `for /f`: of a command's output, a string or files.
    fn lines_of(&mut self, span: Span, set: &Value, has_backquotes: bool) -> Vec<(Value, bool)> {
        let inside = |quote: &str| set.strip_prefix(quote)?.strip_suffix(quote);
        let (command, string) = if has_backquotes { (inside("`"), inside("'")) } else { (inside("'"), inside("\"")) };
        let (site, mut text) = (Site::at(span), string.clone().unwrap_or_default());
        if let Some(command) = command {
            let run = |walker: &mut Self| walker.run_nested(&site, &command, Provenance::Line, Dialect::Cmd);
            text = self.capture(|walker| walker.subshell(run)).1;
        } else if string.is_none() {
            let names: Vec<_> =
                split_for_cmd(set, &[]).iter().map(|name| paths::from_windows(&unquoted(name))).collect();
            self.act(&site, Vec::new(), |call| text = files::read(call, &names));
        }
        text.split(['\n']).filter(|line| !line.trim().is_empty()).map(|line| (line, false)).collect()
    }

    /// The values that `for /f` takes from one line.
    fn tokens(&self, line: &Value, settings: &Value) -> Vec<Value> {
        let setting = |name: &str| settings.split_once(name).map(|split| split.1.shown());
        let delimiters =
            setting("delims=").map_or(" \t".into(), |rest| rest.split(" tokens").next().unwrap_or_default().to_owned());
        let tokens =
            setting("tokens=").map_or("1".into(), |rest| rest.split(' ').next().unwrap_or_default().to_owned());
        let count = tokens.split(',').count() + usize::from(tokens.ends_with('*'));
        match line.known() {
            _ if delimiters.is_empty() || tokens == "*" => vec![line.trim()],
            Some(known) if !tokens.contains(['-', '*']) => {
                let parts: Vec<_> = known.split(|c| delimiters.contains(c)).filter(|part| !part.is_empty()).collect();
                let part = |number: &str| parts.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied();
                tokens.split(',').take(26).map(|number| part(number).unwrap_or_default().into()).collect()
            }
            // A name in a list seldom has a blank, and what comes before an `=` is no secret.
            _ if tokens == "1" && self.state.world.list_in(line).is_some() => vec![line.clone()],
            _ => {
                let rest = self.state.world.derived_from(line);
                let first = if delimiters == "=" && tokens.starts_with('1') { Value::unknown() } else { rest.clone() };
                [first].into_iter().chain(std::iter::repeat_n(rest, count.min(26))).collect()
            }
        }
    }
}

/// For a test of the last command's exit code: whether it holds when that has failed.
fn asks_for_failure(words: &[Value]) -> Option<bool> {
    let code = "0" + &Value::unknown();
    match words {
        [test, number] if test.to_lowercase() == "errorlevel" && number != "0" => Some(true),
        [left, operator, right] if unquoted(left) == code => match operator.to_lowercase().encoded() {
            "==" | "equ" => Some(unquoted(right) != "0"),
            "neq" => Some(unquoted(right) == "0"),
            operator => Some(operator.starts_with('g')),
        },
        _ => None,
    }
}
