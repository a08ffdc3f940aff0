//! The commands that change the shell itself.

use std::path::{Path, PathBuf};

use super::Walker;
use super::site::Site;
use crate::effect::{Modest, ProcessEffect, Provenance, Run, Seen};
use crate::programs::{self, Arg, Status};
use crate::value::{Value, is_known_path};
use crate::{disk, kinds};

fn operands(words: &[Arg]) -> impl Iterator<Item = &Value> {
    words.iter().map(|word| &word.text).filter(|text| !text.starts_with("-") || *text == "-")
}

fn has_flag(words: &[Arg], letters: &[char]) -> bool {
    words.iter().any(|word| word.text.starts_with("-") && word.text.encoded().contains(letters))
}

impl Walker<'_> {
    /// `None` if `words` is no such command.
    pub(super) fn builtin(&mut self, site: &Site, words: &[Arg]) -> Option<Status> {
        let (name, rest) = words.split_first()?;
        let (name, shell) = (name.text.known()?, &mut self.state.shell);
        match name {
            // The parser takes only the first `!` for the keyword.
            "!" => {
                self.invoke(site, rest.iter().skip_while(|word| word.text == "!").cloned().collect());
                return Some(Status::Doubtful);
            }
            "true" | ":" => return Some(Status::Succeeds),
            "false" => return Some(Status::Fails),
            "((" | "let" => rest.iter().for_each(|sum| self.work_out(&sum.text)),
            // These change how later commands are found or run, in ways that are not followed.
            "shopt" | "setopt" | "umask" | "ulimit" | "hash" => self.run_unfollowed(site, words),
            "exit" | "return" | "break" | "continue" => {
                self.exited |= name == "exit";
                self.continued |= name == "continue";
                return Some(Status::Leaves);
            }
            "cd" | "pushd" => {
                let target = rest.iter().find(|word| !word.text.starts_with("-") || word.text == "-");
                return Some(self.enter(target, name == "pushd"));
            }
            "popd" => return Some(self.pop_folder()),
            "export" | "declare" | "typeset" | "local" | "readonly" => self.declare(site, name, words),
            "unset" if has_flag(rest, &['f']) => {
                operands(rest).for_each(|function| _ = shell.functions.remove_mut(function.encoded()));
            }
            "unset" => operands(rest).for_each(|variable| self.set_variable(variable.encoded(), [])),
            // Alone, it prints every variable.
            "set" if rest.is_empty() => self.list_variables(site, words),
            "set" => self.set(rest),
            "shift" => return Some(self.shift(rest)),
            "read" | "mapfile" | "readarray" => self.read(words),
            "getopts" => self.set_variable(rest.get(1)?.text.encoded(), [Value::unknown()]),
            "printf"
                if let [flag, variable, arguments @ ..] = rest
                    && flag.text == "-v" =>
            {
                let words = words.iter().take(1).chain(arguments).cloned().collect();
                let text = self.act(site, words, programs::run).stdout.unwrap_or_default();
                self.spend(0, text.len(), Default::default());
                self.set_variable(variable.text.encoded(), [text]);
            }
            "alias" => {
                for (name, text) in operands(rest).filter_map(|pair| pair.split_once("=")) {
                    shell.aliases.insert_mut(name.encoded().into(), text);
                }
                // A shell that is not interactive may pass over an alias, and run the program of that name.
                self.may_run_text();
            }
            "trap" => {
                if let Some(text) = operands(rest).next().filter(|text| *text != "-") {
                    self.set_trap(site, text);
                    // It may also run at any earlier point than the end.
                    self.may_run_text();
                }
            }
            "eval" => {
                let text = Value::join(rest.iter().map(|word| &word.text).skip_while(|text| *text == "--"), " ");
                if !text.is_known() {
                    self.may_run_text();
                }
                let read = self.state.world.with_files_read(&text);
                return Some(self.evaluate(site, &read, Provenance::of_text(&self.state.world, &text, &read)));
            }
            "source" | "." => self.source(site, rest),
            _ => return None,
        }
        Some(Status::Likely)
    }

    /// Records a builtin that changes no file, and that auto mode must not grant.
    fn run_unfollowed(&mut self, site: &Site, words: &[Arg]) {
        self.act(site, words.into(), |call| {
            call.effect(ProcessEffect::Run(Run { seen: Seen::Whole, ..call.as_run() }))
        });
    }

    fn list_variables(&mut self, site: &Site, words: &[Arg]) {
        self.run_unfollowed(site, words);
        let (world, variables, rest) =
            (&self.state.world, &self.state.shell.variables, words.get(1..).unwrap_or_default());
        let listed = match operands(rest).next() {
            _ if has_flag(rest, &['f', 'F', 'a', 'A']) => Value::unknown(),
            Some(_) => operands(rest).filter_map(|name| world.secret_variable(name.known()?, variables)).collect(),
            None => world.listed_variables(variables, words.iter().any(|word| word.text.is_any(&["export", "-x"]))),
        };
        self.print(site, &listed);
    }

    fn declare(&mut self, site: &Site, name: &str, words: &[Arg]) {
        let rest = words.get(1..).unwrap_or_default();
        // With no name to set, it prints variables.
        if operands(rest).next().is_none() || has_flag(rest, &['p']) {
            return self.list_variables(site, words);
        }
        // These make the shell work out a value as a sum, a name or a list.
        if name != "export" && has_flag(rest, &['i', 'n', 'a', 'A']) {
            self.may_run_text();
        }
        let exports = (name == "export" && !has_flag(rest, &['n'])) || has_flag(rest, &['x']);
        let is_local = !["export", "readonly"].contains(&name) && !has_flag(rest, &['g']);
        for operand in operands(rest) {
            // As in `export $(xargs < .env)`.
            for path in self.state.world.files_exposed(&operand.before(['='])) {
                self.state.world.load_env_file(&mut self.state.shell.variables, path, exports);
            }
            let variable = operand.before(['=']);
            match operand.split_once("=") {
                Some((_, value)) => self.set_variable(variable.encoded(), [value]),
                None => self.check_name(variable.encoded()),
            }
            if exports {
                self.state.shell.variables.export(variable.encoded());
            }
            if is_local {
                self.state.shell.locals.push_front_mut(variable.encoded().into());
            }
        }
        self.ends_with_export = exports;
    }

    pub(super) fn shift(&mut self, words: &[Arg]) -> Status {
        let count = operands(words).next().and_then(|count| count.known()?.parse().ok()).unwrap_or(1_usize);
        let Some(all) = self.state.shell.arguments.clone() else { return Status::Likely };
        // An unknown argument may stand for several.
        if count >= all.len() && all.iter().all(Value::is_known) {
            return Status::Fails;
        }
        let rest = (0..=count).try_fold(all.clone(), |rest, _| rest.drop_first()).unwrap_or_default();
        self.state.shell.arguments = all.first().map(|name| rest.push_front(name.clone()));
        Status::Likely
    }

    pub(super) fn pop_folder(&mut self) -> Status {
        let folder = self.state.shell.pushed_folders.first().map_or_else(|| ".".into(), Arg::from);
        self.state.shell.pushed_folders.drop_first_mut();
        self.enter(Some(&folder), false)
    }

    pub(super) fn enter(&mut self, target: Option<&Arg>, push: bool) -> Status {
        let value = |name| self.variable(name).map_or_else(Value::unknown, Value::from_iter);
        let here = value("PWD");
        let folder = match target {
            None => value("HOME"),
            Some(word) if word.text == "-" => value("OLDPWD"),
            Some(word) => self.positional(std::slice::from_ref(word), false).first().cloned().unwrap_or_default(),
        };
        // The shell takes `..` from the path as it was typed, links and all.
        let folder = self.state.world.native(folder.as_ref());
        let logical = disk::normalize(&PathBuf::from(here.clone()).join(&folder));
        let (shell, world) = (&mut self.state.shell, &self.state.world);
        shell.cwd = match logical.strip_prefix(&shell.cwd) {
            Ok(below) => world.resolve(&shell.cwd, below),
            Err(_) => world.resolve(Path::new(""), &logical),
        }
        .into();
        shell.variables.set("PWD", [Value::of_path(&logical)]);
        shell.variables.set("OLDPWD", [here.clone()]);
        if push {
            shell.pushed_folders.push_front_mut(here);
        }
        match world.is_folder(&shell.cwd) {
            true => Status::Succeeds,
            false if !is_known_path(&shell.cwd) => Status::Likely,
            false => Status::Doubtful,
        }
    }

    fn set(&mut self, words: &[Arg]) {
        let mut rest = words;
        while let Some((flag, after)) =
            rest.split_first().filter(|(flag, _)| flag.text.known_start().starts_with(['-', '+']) && flag.text != "--")
        {
            let named = after.first().filter(|_| flag.text.ends_with("o"));
            if flag.text.contains("e") || named.is_some_and(|name| name.text == "errexit") {
                self.state.shell.exits_on_error = flag.text.starts_with("-");
            }
            if flag.text.contains("a") || named.is_some_and(|name| name.text == "allexport") {
                self.state.shell.variables.exports_all = flag.text.starts_with("-");
            }
            // Other options change what later commands do, as `-a` does by exporting every variable.
            let is_plain = flag.text.encoded().chars().all(|letter| "-+euox".contains(letter));
            if !is_plain || named.is_some_and(|name| !name.text.is_any(&["errexit", "nounset", "pipefail"])) {
                self.may_run_text();
            }
            rest = after.get(usize::from(named.is_some())..).unwrap_or_default();
        }
        if let Some((first, after)) = rest.split_first() {
            self.state.shell.arguments = Some(self.positional(if first.text == "--" { after } else { rest }, true));
        }
    }

    fn source(&mut self, site: &Site, words: &[Arg]) {
        let Some((name, arguments)) = words.split_first() else { return };
        let path = self.state.world.resolve(&self.state.shell.cwd, &name.text);
        // This script only puts the project's own Python first.
        let activates = name.text.ends_with("venv/bin/activate") && !self.state.world.is_replaced(&path);
        self.act(site, std::iter::once(Arg::from("source")).chain(words.iter().cloned()).collect(), |call| {
            let modest = if activates { Modest::InProject } else { Modest::Never };
            call.effect(ProcessEffect::Run(Run { modest, places: vec![path.clone()], ..call.as_run() }));
        });
        // An env file's values stay unknown, so that no message can quote them.
        if kinds::is_env_file(disk::name(&path)) {
            let path = self.state.world.source(&path).unwrap_or(path);
            return self.state.world.load_env_file(&mut self.state.shell.variables, path, false);
        }
        if activates {
            return;
        }
        let text = match self.context.stdin.as_deref().filter(|_| name.text == "/dev/stdin") {
            Some(stdin) => stdin.clone(),
            None => self.state.world.read(&path),
        };
        let outer = self.state.shell.clone();
        if !arguments.is_empty() {
            self.state.shell.arguments = Some(self.positional(arguments, true));
        }
        self.state.shell.variables.set("BASH_SOURCE", [name.text.clone()]);
        let provenance = if crate::places::is_special(&path) { Provenance::Line } else { Provenance::of_script(path) };
        self.evaluate(site, &text, provenance);
        self.settle();
        self.state.shell.variables.restore("BASH_SOURCE", &outer.variables);
        (self.state.shell.arguments, self.exited) = (outer.arguments, false);
    }
}
