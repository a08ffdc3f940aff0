//! Texts that are run: the line itself, `sh -c`, `eval`, files, functions, aliases and traps. Also the limits on them.

use std::rc::Rc;

use super::invoke::Site;
use super::{Shell, Spent, Text, Walker};
use crate::effect::Effect;
use crate::limits;
use crate::programs::{self, Arg, Dialect, Script, Status};
use crate::shell::{self, Reading, Span};

/// How often a function may be running at once. Deeper recursion shows nothing new.
const RECURSION: usize = 2;
const FILE_SHARE: usize = 16;

impl Walker<'_> {
    pub(super) fn whole_line(&mut self, line: &str, dialect: Dialect) {
        if line.len() > limits::LINE_BYTES {
            return self.fault(format!("the line is over {} bytes", limits::LINE_BYTES), None);
        }
        self.subshell(|walker| {
            let status = walker.run_text(Text { source: line.into(), anchor: None, file: None }, dialect);
            if let Some(effect) =
                programs::hooks_left_off(&walker.state.shell.variables).filter(|_| walker.ends_with_export)
            {
                walker.context.text = Rc::new(Text { source: line.into(), anchor: None, file: None });
                walker.act(
                    &Site { span: Some(Span { start: 0, end: line.len() }), prefix: None },
                    Vec::new(),
                    |call| call.effect(effect),
                );
            }
            status
        });
    }

    fn run_text(&mut self, text: Text, dialect: Dialect) -> Status {
        let enters_file = text.file.is_some() && self.context.text.file.is_none();
        let status = self.run_in_place(Rc::new(text), dialect);
        // Each script file gets the full limits, and a share of what it used counts against the line.
        if enters_file {
            let used = std::mem::take(&mut self.spent[1]);
            self.spend(used.commands / FILE_SHARE, used.bytes / FILE_SHARE, Span::default());
        }
        status
    }

    fn run_in_place(&mut self, text: Rc<Text>, dialect: Dialect) -> Status {
        let whole = Span { start: 0, end: text.source.len() };
        self.within(
            |context| context.text = text.clone(),
            |walker| {
                if !walker.spend(0, text.source.len() * 4, whole) {
                    return Status::Likely;
                }
                let reading = match dialect {
                    Dialect::Shell => shell::read(&text.source),
                    Dialect::PowerShell => Reading { script: shell::powershell::read(&text.source), error: None },
                };
                if let Some(error) = reading.error {
                    let what = if text.anchor.is_some() { "a script in the line" } else { "the line" };
                    walker.fault(format!("{what} cannot be read: {error}"), Some(whole));
                }
                walker.script(&reading.script)
            },
        )
    }

    fn nested(&self, site: &Site, source: &str, in_file: bool) -> Text {
        let span = site.span.unwrap_or_default();
        let outer = &self.context.text;
        let file = outer.file.clone().or_else(|| in_file.then(|| span.of(&outer.source).into()));
        // An editor may have added a byte order mark or carriage returns to a file.
        let source = if in_file { source.trim_start_matches('\u{feff}').replace("\r\n", "\n") } else { source.into() };
        Text { source, anchor: Some(self.place(span)), file }
    }

    /// Runs `source` in this very shell.
    pub(super) fn evaluate(&mut self, site: &Site, source: &str, in_file: bool) -> Status {
        self.run_text(self.nested(site, source, in_file), Dialect::Shell)
    }

    pub(super) fn child_shell(&mut self, site: &Site, script: Script) -> Status {
        let arguments = self.positional(&script.arguments, script.arguments.is_empty());
        self.subshell(|walker| {
            let (shell, text) = (&mut walker.state.shell, &script.text);
            *shell = Shell {
                functions: shell.functions.clone(),
                arguments: Some(arguments),
                variables: script.variables,
                ..Shell::new(&script.cwd)
            };
            shell.exits_on_error = script.exits_on_error;
            let (text, is_stdin) =
                (walker.nested(site, text, script.file), walker.context.stdin.as_deref() == Some(text));
            walker.within(
                |context| (context.stdin, context.piped) = (context.stdin.take().filter(|_| !is_stdin), false),
                |walker| walker.run_text(text, script.dialect),
            )
        })
    }

    /// `words` as `$0`, `$1` and so on.
    pub(super) fn positional(&self, words: &[Arg], keep_name: bool) -> Rc<[String]> {
        let shell = &self.state.shell;
        let name = keep_name
            .then(|| shell.arguments.iter().flat_map(|all| all.first()).next().map_or("sh".into(), String::clone));
        let matched = |word: &Arg| {
            word.glob
                .as_ref()
                .map_or_else(|| vec![word.text.clone()], |glob| self.state.world.matches(&shell.cwd, glob, &word.text))
        };
        name.into_iter().chain(words.iter().flat_map(matched)).collect()
    }

    /// `None` if the first word names neither.
    pub(super) fn function_or_alias(&mut self, site: &Site, words: &[Arg]) -> Option<Status> {
        let (name, rest) = words.split_first().map(|(name, rest)| (&name.text, rest))?;
        let is_running = self.context.active.iter().any(|active| active.0 == *name);
        let alias = self.state.shell.aliases.get(name).filter(|_| !is_running).cloned();
        let function = self.state.shell.functions.get(name).cloned();
        // A function that is defined anew under the same name is no recursion.
        let key = (name.clone(), function.as_ref().map(|(body, _)| Rc::as_ptr(body)));
        let running = self.context.active.iter().filter(|active| **active == key).count();
        if alias.is_none() && function.as_ref().map(|_| running >= RECURSION)? {
            // What is not followed must not count as understood.
            self.act(site, vec![Arg::from(&crate::world::hidden::unknown())], programs::announce);
            return Some(Status::Likely);
        }
        let outer = self.state.shell.clone();
        (self.state.shell.arguments, self.state.shell.locals) = (Some(self.positional(rest, true)), Default::default());
        let status = self.within(
            |context| context.active.push_front_mut(key),
            |walker| match (alias, function) {
                (Some(alias), _) => walker.evaluate(site, &format!("{alias} \"$@\""), false),
                (_, Some((body, text))) => walker.within(|context| context.text = text, |walker| walker.command(&body)),
                _ => Status::Likely,
            },
        );
        for shell in std::iter::once(&mut self.state).chain(&mut self.undo).map(|state| &mut state.shell) {
            shell.locals.iter().for_each(|local| shell.variables.restore(local, &outer.variables));
            (shell.arguments, shell.locals) = (outer.arguments.clone(), outer.locals.clone());
        }
        Some(if status == Status::Leaves && !self.exited { Status::Likely } else { status })
    }

    pub(super) fn run_traps(&mut self) {
        for text in std::mem::take(&mut self.state.shell.traps).iter() {
            self.within(
                |context| context.depth += 1,
                |walker| {
                    walker.run_text(
                        Text { source: text.source.clone(), file: text.file.clone(), ..**text },
                        Dialect::Shell,
                    )
                },
            );
        }
    }

    pub(super) fn set_trap(&mut self, site: &Site, source: &str) {
        let text = Rc::new(self.nested(site, source, false));
        self.state.shell.traps.push_front_mut(text);
    }

    pub(super) fn spent(&mut self) -> &mut Spent {
        let [line, files] = &mut self.spent;
        if self.context.text.file.is_some() { files } else { line }
    }

    /// Counts work against the limits. False once one is passed.
    pub(super) fn spend(&mut self, commands: usize, bytes: usize, span: Span) -> bool {
        let too_deep = self.context.depth > 2 * limits::DEPTH;
        let spent = self.spent();
        if spent.exhausted {
            return false;
        }
        (spent.commands, spent.bytes) = (spent.commands + commands, spent.bytes + bytes);
        let cause = match spent {
            _ if too_deep => format!("its scripts and wrappers nest more than {} levels deep", limits::DEPTH),
            Spent { commands, .. } if *commands > limits::COMMANDS => {
                format!("the line runs over {} commands", limits::COMMANDS)
            }
            Spent { bytes, .. } if *bytes > limits::TEXT_BYTES => {
                format!("the line expands to over {} bytes", limits::TEXT_BYTES)
            }
            _ => return true,
        };
        spent.exhausted = true;
        self.fault(cause, Some(span));
        false
    }

    fn fault(&mut self, cause: String, span: Option<Span>) {
        self.act(&Site { span, prefix: None }, Vec::new(), |call| call.effect(Effect::Fault(cause)));
    }
}
