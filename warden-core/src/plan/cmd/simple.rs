//! One simple command of cmd: those that change cmd itself, its other builtins, and programs.

use crate::action::Dialect;
use crate::effect::Provenance;
use crate::pattern::is_listed;
use crate::plan::Walker;
use crate::plan::site::Site;
use crate::platform::paths;
use crate::programs::windows::command_line::{self, split_for_cmd, unquoted};
use crate::programs::{self, Arg, Status};
use crate::shell::Span;
use crate::value::Value;
use crate::world::FileKind;

const OWN: &str = "echo set cd chdir pushd popd call start exit goto shift setlocal endlocal path";

/// A builtin's name may end at a sign, as in `echo.`, `cd..` and `rd/s`.
fn builtin_in(text: &Value) -> Option<(String, Value)> {
    let start = text.known_start();
    let (name, rest) = start.split_at(start.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(start.len()));
    let lowered = name.to_ascii_lowercase();
    let may_have_dot = is_listed(&lowered, "echo cd chdir");
    let ends_here = rest.is_empty()
        || rest.starts_with([' ', '\t', '/', ',', ';', '=', '(', ':'])
        || (may_have_dot && rest.starts_with(['.', '\\']));
    let is_builtin = is_listed(&lowered, OWN) || programs::is_cmd_builtin(&lowered);
    (ends_here && is_builtin).then(|| (lowered, text.strip_prefix(name).unwrap_or_default()))
}

impl Walker<'_> {
    pub(super) fn cmd_simple(&mut self, span: Span, text: &Value) -> Status {
        let (site, text) = (Site::at(span), text.trim_start_matches(" "));
        if text.trim().is_empty() || !self.spend(0, text.len(), span) {
            return Status::Likely;
        }
        self.ends_with_export = false;
        let Some((name, rest)) = builtin_in(&text) else { return self.cmd_program(&site, &text) };
        let first = split_for_cmd(&rest, &[]).first().map(unquoted).unwrap_or_default();
        match name.as_str() {
            "echo" if rest.trim().to_lowercase().is_any(&["on", "off"]) => {}
            "echo" => self.print(&site, &(Value::decoded(rest.encoded().get(1..).unwrap_or_default()) + "\n")),
            "set" => self.cmd_set(&site, &rest.trim_start_matches(" ")),
            "path" => self.set_windows_variable("PATH", &rest.trim()),
            "cd" | "chdir" | "pushd" => return self.cmd_enter(&site, &rest.trim(), name == "pushd"),
            "popd" => return self.pop_folder(),
            "shift" => return self.shift(&[]),
            "setlocal" | "endlocal" => {}
            "exit" => return Status::Leaves,
            "goto" => {
                let label = first.trim_start_matches(":").shown();
                self.cmd.jumps.extend(self.context.reachable.then(|| (label, self.state.clone())));
                return Status::Leaves;
            }
            "call" if first.starts_with(":") => return self.call_label(&site, &rest),
            "call" => return self.within(|context| context.depth += 1, |walker| walker.cmd_simple(span, &rest)),
            "start" => self.cmd_start(&site, &rest),
            _ => {
                let words =
                    [name.into()].into_iter().chain(split_for_cmd(&rest, &[',', ';', '='])).map(Arg::from).collect();
                let outcome = self.act(&site, words, programs::run_cmd_builtin);
                self.print(&site, outcome.stdout.as_ref().unwrap_or(Value::EMPTY));
                return outcome.status;
            }
        }
        Status::Likely
    }

    fn cmd_program(&mut self, site: &Site, text: &Value) -> Status {
        let written = split_for_cmd(text, &[]).into_iter().next().unwrap_or_default();
        let (name, line) = (unquoted(&written), text.strip_prefix(written.encoded()).unwrap_or_default());
        if let Some((_, "")) = name.known().and_then(paths::drive_of) {
            return self.cmd_enter(site, &("/d " + &name), false);
        }
        if name.to_lowercase().is_any(&["more", "more.com", "sort"]) {
            return self.cmd_simple(site.span.unwrap_or_default(), &("type" + &line));
        }
        if name.to_lowercase().is_any(&["find", "find.exe"]) && line.contains("\"") && !line.contains(" -") {
            let words = ["findstr", "/l"].map(Value::from).into_iter().chain(command_line::split(&line));
            return self.start_program(site, words.map(Arg::from).collect());
        }
        // cmd looks in the current folder first, and tries the endings of a batch file.
        let (world, cwd) = (&self.state.world, &self.state.shell.cwd);
        let candidates = ["", ".bat", ".cmd"].map(|ending| paths::from_windows(&name) + ending);
        let is_batch = |name: &Value| {
            name.to_lowercase().after_last(['.']).is_any(&["bat", "cmd"])
                && world.kind(&world.resolve(cwd, name)) == Some(FileKind::File)
        };
        let name = candidates
            .into_iter()
            .find(is_batch)
            .map_or(name, |file| if file.contains("/") { file } else { "./" + &file });
        let word = |text: Value| {
            let is_pattern = text.known().is_some_and(|text| text.contains(['*', '?']) && !text.contains(' '));
            let glob = is_pattern.then(|| text.replace("\\", &"/".into()));
            Arg {
                spelling: text.known().filter(|_| is_pattern).map(Into::into),
                may_split: !text.is_known(),
                glob,
                text,
                span: None,
            }
        };
        let words =
            [name.clone().into()].into_iter().chain(command_line::words_for(&name, &line).into_iter().map(word));
        self.start_program(site, self.with_windows_paths(words.collect()))
    }

    fn cmd_set(&mut self, site: &Site, text: &Value) {
        let switch =
            text.to_lowercase().known_start().get(..2).filter(|start| start.starts_with('/')).map(String::from);
        let text = if switch.is_some() { Value::decoded(text.encoded().split_at(2).1).trim() } else { text.clone() };
        // In `set "NAME=value"`, all from the last quote on is dropped.
        let text = text.strip_prefix("\"").map_or(text, |inside| {
            Value::decoded(inside.encoded().rsplit_once('"').map_or(inside.encoded(), |split| split.0))
        });
        let Some((name, value)) = text.split_once("=") else {
            // It prints the variables whose names start so.
            let start = text.trim().to_lowercase().shown();
            let all = self.state.world.environment().all().map(|entry| entry.0);
            let names = all.filter(|name| name.to_lowercase().starts_with(&start)).chain([&*start]);
            let words = ["printenv"].into_iter().chain(names.filter(|_| !start.is_empty())).map(Arg::from).collect();
            self.start_program(site, words);
            return;
        };
        let value = match switch.as_deref() {
            Some("/p") => self.state.world.derived_from(self.context.stdin.as_deref().unwrap_or(Value::EMPTY)),
            Some(_) => "0" + &Value::unknown(),
            None => value,
        };
        // `set HUSKY=0 && …` keeps the blank, and most programs pass over it.
        let is_word = !value.trim_end().contains(" ") && !value.contains("\\");
        self.set_windows_variable(
            name.encoded().trim_end_matches(['+', '-']),
            &if is_word { value.trim_end() } else { value },
        );
        self.ends_with_export = true;
    }

    fn cmd_enter(&mut self, site: &Site, text: &Value, push: bool) -> Status {
        let folder = text
            .strip_prefix("/d")
            .or(text.strip_prefix("/D"))
            .filter(|rest| rest.starts_with(" ") || rest.starts_with("\""));
        let changes_drive = push || folder.is_some();
        let folder = paths::from_windows(&unquoted(&folder.unwrap_or_else(|| text.clone())).trim());
        if folder.is_empty() {
            self.print(site, &(Value::of_path(&self.state.shell.cwd) + "\n"));
            return Status::Succeeds;
        }
        // Without `/d`, it only notes the folder of another drive, and the line goes on where it was.
        let drive = |path: &Value| paths::drive_of(path.known_start()).map(|(letter, _)| letter.to_ascii_lowercase());
        if !changes_drive
            && drive(&folder).is_some_and(|other| Some(other) != drive(&Value::of_path(&self.state.shell.cwd)))
        {
            return Status::Likely;
        }
        self.enter(Some(&folder.into()), push)
    }

    fn call_label(&mut self, site: &Site, text: &Value) -> Status {
        let mut words = split_for_cmd(text, &[',', ';']).into_iter().map(|word| Arg::from(unquoted(&word)));
        let label = words.next().unwrap_or_default().text.trim_start_matches(":").shown();
        let arguments = self.positional(&words.collect::<Vec<_>>(), true);
        let outer = self.state.shell.arguments.replace(arguments);
        let place = self.context.text.source.as_ptr().wrapping_add(site.span.unwrap_or_default().start);
        let status = self.as_function(site, place.cast(), 0, |walker| walker.run_cmd(Some(&label)));
        self.state.shell.arguments = outer;
        status
    }

    /// Its first word in quotes is the window's title.
    fn cmd_start(&mut self, site: &Site, text: &Value) {
        let (mut words, mut folder, mut has_title) = (split_for_cmd(text, &[]).into_iter().peekable(), None, false);
        while let Some(word) = words.next_if(|word| word.starts_with("/") || (word.starts_with("\"") && !has_title)) {
            has_title |= word.starts_with("\"");
            if word.to_lowercase() == "/d" {
                folder = words.next();
            }
        }
        let command = Value::join(words, " ");
        let offers = std::mem::replace(&mut self.offers, false);
        self.subshell(|walker| {
            folder.iter().for_each(|folder| _ = walker.cmd_enter(site, folder, true));
            walker.run_nested(site, &command, Provenance::Line, Dialect::Cmd)
        });
        self.offers = offers;
    }
}
