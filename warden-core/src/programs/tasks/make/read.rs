//! A Makefile's lines: assignments, conditionals, includes and rules.

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;

use super::expand::{find_outside, is_known};
use super::{Locals, Makefile, RecipeLine, Variable, functions};
use crate::value::Value;
use crate::{disk, kinds};

/// Whether the lines of a conditional's branch count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Taken {
    No,
    Perhaps,
    Yes,
}

/// Each line with its number. A line that ends in a backslash takes in the next.
pub fn logical_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut number) = (text, 1);
    std::iter::from_fn(move || {
        let (mut length, first) = (0, number);
        for line in rest.split_inclusive('\n') {
            (length, number) = (length + line.len(), number + 1);
            if !line.ends_with("\\\n") {
                break;
            }
        }
        let (line, after) = rest.split_at(length);
        rest = after;
        (length > 0).then(|| (first, line.strip_suffix('\n').unwrap_or(line)))
    })
}

/// The line with its continuations joined and its comment cut off.
fn plain(line: &str) -> Cow<'_, str> {
    if !line.contains(['#', '\n']) {
        return line.trim().into();
    }
    let joined = line.split("\\\n").map(str::trim).collect::<Vec<_>>().join(" ");
    let is_comment = |at: &usize| !joined.split_at(*at).0.ends_with('\\');
    let comment = find_outside(&joined, |c| c == '#').filter(is_comment);
    joined.split_at(comment.unwrap_or(joined.len())).0.trim().replace("\\#", "#").into()
}

/// The name, the operator and the value, if the line sets a variable.
fn assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, rest) = line.split_at(find_outside(line, |c| c == '=' || c == ':')?);
    let value = rest.trim_start_matches(':').strip_prefix('=')?;
    let name = left.trim_end_matches(['?', '+', '!']);
    Some((name.trim(), line.get(name.len()..line.len() - value.len())?, value.trim_start()))
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    (word, rest.trim_start())
}

impl Makefile<'_, '_> {
    pub(super) fn read_file(&mut self, file: &Path) {
        if kinds::is_env_file(disk::name(file)) {
            for (name, value) in self.call.world.env_file(file, self.call.variables) {
                self.assign(&name, ":=", self.call.world.withheld(&name, value).encoded(), Taken::Yes);
            }
        } else if let Some(text) = self.call.file_text(file).filter(|text| self.spend(1024 + text.len())) {
            let name = Value::of_path(file.strip_prefix(&self.folder).unwrap_or(file));
            self.assign("MAKEFILE_LIST", "+=", name.encoded(), Taken::Yes);
            self.read(&text.replace("\r\n", "\n"), &file.into(), None);
        }
    }

    /// `at` is the line that all the text counts as, for what `$(eval …)` has made.
    fn read(&mut self, text: &str, file: &Rc<Path>, at: Option<usize>) {
        if self.depth.replace(self.depth.get() + 1) < 16 {
            self.read_lines(text, file, at);
        }
        self.depth.update(|depth| depth - 1);
    }

    fn read_lines(&mut self, text: &str, file: &Rc<Path>, at: Option<usize>) {
        // For each open conditional: whether its lines count, and whether an earlier branch did.
        let (mut conditions, mut targets) = (Vec::<(Taken, Taken)>::new(), Vec::<String>::new());
        let mut lines = logical_lines(text);
        while let Some((number, written)) = lines.next() {
            let (line, taken) = (at.unwrap_or(number), conditions.last().map_or(Taken::Yes, |open| open.0));
            if let Some(command) = written.strip_prefix('\t').filter(|_| !targets.is_empty()) {
                if taken != Taken::No {
                    // make takes the tab off each continued line too.
                    let text = command.replace("\\\n\t", "\\\n");
                    self.add_command(&targets, RecipeLine { file: file.clone(), line, text });
                }
                continue;
            }
            if written.is_empty() || written.starts_with('#') {
                continue;
            }
            let text = plain(written);
            let text = text.strip_prefix("override ").unwrap_or(&text);
            match first_word(text) {
                ("ifeq" | "ifneq" | "ifdef" | "ifndef", _) => {
                    let holds = if taken == Taken::No { taken } else { self.condition(text) };
                    conditions.push((holds.min(taken), holds));
                }
                ("else", condition) if let Some((_, earlier)) = conditions.pop() => {
                    let around = conditions.last().map_or(Taken::Yes, |open| open.0);
                    let holds = if condition.is_empty() { Taken::Yes } else { self.condition(condition) };
                    let is_left = [Taken::Yes, Taken::Perhaps, Taken::No][earlier as usize];
                    conditions.push((holds.min(is_left).min(around), earlier.max(holds)));
                }
                ("endif", _) => drop(conditions.pop()),
                ("define", head) => {
                    let body =
                        lines.by_ref().map(|line| line.1).take_while(|line| first_word(line.trim()).0 != "endef");
                    let (name, operator, _) = assignment(head).unwrap_or((head, "=", ""));
                    self.assign(name, operator, &body.collect::<Vec<_>>().join("\n"), taken);
                }
                _ if taken == Taken::No || text.is_empty() => {}
                _ => {
                    targets = self.directive(text, taken, RecipeLine { file: file.clone(), line, text: String::new() })
                }
            }
            for made in self.evaluated.take() {
                self.read(&made, file, Some(line));
            }
        }
    }

    fn condition(&self, line: &str) -> Taken {
        let (keyword, rest) = first_word(line);
        let expand = |text: &str| self.expand(text.trim(), &Locals::new());
        let sides = match rest.strip_prefix('(').and_then(|inside| inside.strip_suffix(')')) {
            _ if keyword.ends_with("def") => Some((self.value_of(&expand(rest), &Locals::new()), String::new())),
            Some(inside) => find_outside(inside, |c| c == ',')
                .map(|at| inside.split_at(at))
                .map(|(left, right)| (expand(left), expand(right.split_at(1).1))),
            None => rest
                .split(['"', '\''])
                .nth(1)
                .zip(rest.split(['"', '\'']).nth(3))
                .map(|(left, right)| (expand(left), expand(right))),
        };
        match sides {
            Some((left, right)) if is_known(&left) && is_known(&right) => {
                if (left == right) == ["ifeq", "ifndef"].contains(&keyword) { Taken::Yes } else { Taken::No }
            }
            _ => Taken::Perhaps,
        }
    }

    /// Gives the targets whose recipe may follow.
    fn directive(&mut self, text: &str, taken: Taken, place: RecipeLine) -> Vec<String> {
        let (word, rest) = first_word(text);
        let exported = (word == "export").then_some(rest);
        if let Some((name, operator, value)) = assignment(exported.unwrap_or(text)) {
            let name = self.expand(name, &Locals::new());
            self.assign(&name, operator, value, taken);
            self.exported.extend(exported.map(|_| name));
        } else if let Some(names) = exported {
            let names = self.expand(names, &Locals::new());
            self.exports_all |= rest.is_empty() || !is_known(&names);
            self.exported.extend(names.split_whitespace().map(String::from));
        } else if ["include", "-include", "sinclude"].contains(&word) {
            for name in functions::wildcard(self, &self.expand(rest, &Locals::new())) {
                self.read_file(&self.folder.join(name));
            }
        } else if let Some(colon) = find_outside(text, |c| c == ':') {
            let (names, rest) = text.split_at(colon);
            return self.rule_line(names, rest, place);
        } else {
            self.expand(text, &Locals::new());
        }
        Vec::new()
    }

    /// `rest` starts with the colon.
    fn rule_line(&mut self, names: &str, rest: &str, place: RecipeLine) -> Vec<String> {
        let targets: Vec<_> = self.expand(names, &Locals::new()).split_whitespace().map(String::from).collect();
        let (adds_recipe, rest) = (rest.starts_with("::"), rest.trim_start_matches(':').trim());
        let (rest, command) = rest.split_at(find_outside(rest, |c| c == ';').unwrap_or(rest.len()));
        if assignment(rest).is_some() {
            for target in targets {
                self.rules.entry(target).or_default().assignments.push(format!("{rest}{command}"));
            }
            return Vec::new();
        }
        self.exports_all |= targets.iter().any(|target| target == ".EXPORT_ALL_VARIABLES");
        let needed = self.expand(rest, &Locals::new());
        let (pattern, needed) = needed.split_once(':').unwrap_or(("", &needed));
        let (prerequisites, order_only) = needed.split_once('|').unwrap_or((needed, ""));
        if !self.spend(targets.len() * (64 + needed.len())) {
            return Vec::new();
        }
        for target in &targets {
            if !target.starts_with('.') && !target.contains('%') {
                self.first_goal.get_or_insert_with(|| target.clone());
            }
            let rule = self.rules.entry(target.clone()).or_default();
            let stem = functions::stem(pattern.trim(), target);
            let filled = |name: &str| stem.map_or(name.into(), |stem| name.replacen('%', stem, 1));
            rule.prerequisites.extend(prerequisites.split_whitespace().map(filled));
            rule.order_only.extend(order_only.split_whitespace().map(filled));
            rule.stem = stem.map_or(std::mem::take(&mut rule.stem), String::from);
            rule.is_replaced_next = !adds_recipe;
        }
        if let Some(command) = command.strip_prefix(';') {
            self.add_command(&targets, RecipeLine { text: command.into(), ..place });
        }
        targets
    }

    fn add_command(&mut self, targets: &[String], line: RecipeLine) {
        let is_affordable = self.spend(targets.len() * (64 + line.text.len()));
        for target in targets.iter().filter(|_| is_affordable) {
            let Some(rule) = self.rules.get_mut(target) else { continue };
            if std::mem::take(&mut rule.is_replaced_next) {
                rule.recipe.clear();
            }
            rule.recipe.push(line.clone());
        }
    }

    /// Sets a variable from the command line.
    pub(super) fn fix(&mut self, setting: &str) {
        if let Some((name, _, value)) = assignment(setting) {
            self.variables.insert(name.into(), Variable { text: value.into(), is_expanded: false, is_fixed: true });
        }
    }

    fn assign(&mut self, name: &str, operator: &str, value: &str, taken: Taken) {
        let old = self.variable(name);
        if taken == Taken::No || old.as_ref().is_some_and(|old| old.is_fixed || operator == "?=") {
            return;
        }
        let is_expanded =
            operator.starts_with(':') || (operator == "+=" && old.as_ref().is_some_and(|old| old.is_expanded));
        let text = match taken {
            Taken::Yes if is_expanded => self.expand(value, &Locals::new()),
            Taken::Yes if operator != "!=" => value.into(),
            _ => Value::unknown().encoded().into(),
        };
        let text = match old.filter(|old| operator == "+=" && !old.text.is_empty() && self.spend(old.text.len() / 16)) {
            Some(old) => format!("{} {text}", old.text),
            None => text,
        };
        self.variables.insert(name.into(), Variable { text, is_expanded, is_fixed: false });
    }

    /// `locals` with one of a target's own assignments made.
    pub(super) fn with_local(&self, text: &str, locals: Locals) -> Locals {
        let text = text.trim_start_matches("export ").trim_start_matches("override ").trim_start_matches("private ");
        let Some((name, operator, value)) = assignment(text) else { return locals };
        let (old, value) = (self.value_of(name, &locals), self.expand(value, &locals));
        match operator {
            _ if self.variables.get(name).is_some_and(|variable| variable.is_fixed) => locals,
            "?=" if !old.is_empty() => locals,
            "+=" => locals.insert(name.into(), format!("{old} {value}")),
            _ => locals.insert(name.into(), value),
        }
    }
}
