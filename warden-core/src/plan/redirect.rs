//! Where a command's input comes from and its output goes.

use std::path::PathBuf;

use super::Walker;
use super::site::Site;
use crate::effect::Exposure;
use crate::programs::Status;
use crate::shell::{Command, RedirectKind};
use crate::value::Value;

/// What a command's redirects come to.
#[derive(Default)]
pub(super) struct Streams {
    pub stdin: Option<Value>,
    /// Each with whether stdout goes there, and whether it is appended to.
    pub files: Vec<(PathBuf, bool, bool)>,
    pub to_stderr: bool,
}

impl Walker<'_> {
    /// Runs `work` and collects what it prints.
    pub(super) fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Value) {
        let outer = self.sink.replace(Value::default());
        let result = work(self);
        (result, std::mem::replace(&mut self.sink, outer).unwrap_or_default())
    }

    pub(super) fn print(&mut self, site: &Site, text: &Value) {
        match &mut self.sink {
            Some(sink) => sink.push(text),
            None => self.show(site, text),
        }
        self.spend(0, text.len(), site.span.unwrap_or_default());
    }

    pub(super) fn show(&mut self, site: &Site, text: &Value) {
        if !text.is_known() {
            self.act(site, Vec::new(), |call| call.expose(text, Exposure::Shown));
        }
    }

    pub(super) fn redirected(&mut self, command: &Command, work: impl FnOnce(&mut Self) -> Status) -> Status {
        if command.redirects.is_empty() {
            return work(self);
        }
        let site = Site { span: Some(command.span), ..Default::default() };
        let (mut stdin, mut files, mut to_stderr) = (None, Vec::new(), false);
        for redirect in &command.redirects {
            match redirect.kind {
                RedirectKind::Text => stdin = Some(self.text_of(&redirect.target.parts)),
                RedirectKind::Input => {
                    let words = self.fields_of(std::slice::from_ref(&redirect.target));
                    self.act(&site, Vec::new(), |call| stdin = Some(call.input(&words)));
                }
                RedirectKind::Output { stdout, append } => {
                    let fields = self.fields_of(std::slice::from_ref(&redirect.target));
                    let names = self.values_of(fields);
                    files.extend(
                        names
                            .iter()
                            .map(|name| (self.state.world.resolve(&self.state.shell.cwd, name), stdout, append)),
                    );
                }
                RedirectKind::ToStderr => to_stderr = true,
                RedirectKind::Descriptor => drop(self.text_of(&redirect.target.parts)),
            }
        }
        self.with_streams(&site, Streams { stdin, files, to_stderr }, work)
    }

    pub(super) fn with_streams(
        &mut self,
        site: &Site,
        streams: Streams,
        work: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        let Streams { stdin, files, to_stderr } = streams;
        let captures = to_stderr || files.iter().any(|file| file.1);
        let (status, output) = self.within(
            |context| {
                if let Some(stdin) = stdin {
                    (context.stdin, context.piped) = (Some(stdin.into()), false);
                }
            },
            |walker| if captures { walker.capture(work) } else { (work(walker), Value::default()) },
        );
        if to_stderr {
            self.show(site, &output);
        }
        // The shell opens these files whether or not the command then works.
        if !files.is_empty() && status == Status::Fails {
            self.settle();
        }
        self.act(site, Vec::new(), |call| {
            for (path, stdout, append) in files {
                let text = if stdout { &output } else { &Value::unknown() };
                // A command that reads the file finds it already emptied.
                let reads_it = !append && call.world.files_behind(text).contains(&path);
                if reads_it {
                    call.outcome.saves.push(None);
                }
                let text = if reads_it { Value::EMPTY } else { text };
                if append { call.append(&path, text) } else { call.replace(&path, text) }
            }
        });
        status
    }
}
