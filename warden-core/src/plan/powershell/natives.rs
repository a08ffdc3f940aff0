//! Starting a program from PowerShell, with the words that it really gets.

use std::rc::Rc;

use super::binding::Given;
use super::object::{Object, as_lines};
use crate::pattern::is_listed;
use crate::plan::Walker;
use crate::plan::site::Site;
use crate::programs::windows::command_line;
use crate::programs::windows::shells::ARGUMENT_PASSING;
use crate::programs::{Arg, Status};
use crate::shell::Span;
use crate::shell::powershell::Element;
use crate::value::Value;

/// Whether an alias stands for the program of that name, as it does in version 7 or away from Windows. `Some(false)`
/// if it is the cmdlet where the arguments fit that, and `None` if there is no such program.
pub fn is_also_program(name: &str, arguments: &[Given]) -> Option<bool> {
    let has_long_name = || {
        arguments.iter().flat_map(|given| &given.name).any(|name| {
            is_listed(&name.to_ascii_lowercase(), "uri outfile usebasicparsing useb method headers body infile")
        })
    };
    match name {
        "curl" | "wget" => Some(!has_long_name()),
        // `Compare-Object` is given the files' lines, and the program their names.
        "diff"
            if arguments
                .iter()
                .flat_map(|given| &given.object)
                .all(|word| matches!(word, Object::Text(_)) && word.is_known()) =>
        {
            Some(true)
        }
        _ => is_listed(name, "rm cp mv ls cat tee sort mkdir rmdir diff sleep ps sc").then(|| {
            arguments
                .iter()
                .flat_map(|given| &given.object)
                .any(|object| matches!(object, Object::Text(word) if word.starts_with("--") && word.len() > 2))
        }),
    }
}

impl Walker<'_> {
    pub(super) fn native(
        &mut self,
        element: &Element,
        name: Value,
        arguments: Vec<Given>,
        input: Option<Vec<Object>>,
    ) -> Status {
        let is_powershell = name.to_lowercase().after_last(['/', '\\']).before(['.']).is_any(&["pwsh", "powershell"]);
        let mut words = Vec::new();
        for given in &arguments {
            match &given.object {
                // Any other command that is given a block is likely to run it.
                Some(block @ Object::Block(..)) if !is_powershell && name.contains("-") => {
                    self.with_item(Object::unknown(), |walker| walker.run_inline(block));
                    self.settle();
                }
                Some(Object::Block(..)) if is_powershell && words.is_empty() => words.push("-Command".into()),
                _ => {}
            }
            words.extend(self.words_of(given));
        }
        let lowered = name.to_lowercase();
        let is_batch = command_line::is_cmd(&name) || lowered.ends_with(".cmd") || lowered.ends_with(".bat");
        let is_loose = is_batch || self.setting_is(ARGUMENT_PASSING.trim_start_matches('$'), "legacy");
        let has_block = arguments.iter().any(|given| matches!(given.object, Some(Object::Block(..))));
        let verbatim = arguments.iter().find(|given| given.is_verbatim).and_then(|given| given.object.as_ref());
        let has_quotes = words.iter().any(|word| word.text.contains("\"") || word.text.is_empty());
        if command_line::is_cmd(&name) || verbatim.is_some() || (is_loose && has_quotes && !has_block) {
            let line = command_line::joined_loosely(words.iter().map(|word| &word.text));
            let line = verbatim.iter().fold(line, |line, rest| line + " " + &self.with_percent_variables(&rest.text()));
            words = command_line::words_for(&name, &line).into_iter().map(Arg::from).collect();
        }
        let head_end = element.arguments.first().map_or(element.span.end, |first| first.span.start);
        let spelling = Span { start: element.span.start, end: head_end }.of(&self.context.text.source).trim();
        let name = Arg { spelling: (name != *spelling).then(|| spelling.into()), ..Arg::from(name) };
        self.run_program(element.span, [name].into_iter().chain(words).collect(), input)
    }

    /// Runs a program or the record of one, and gives the lines that it prints.
    pub(super) fn run_program(&mut self, span: Span, words: Vec<Arg>, input: Option<Vec<Object>>) -> Status {
        let (site, words) = (Site::at(span), self.with_windows_paths(words));
        let stdin = input.map(|items| {
            let items = self.settled(Object::of_output(items));
            Rc::new(as_lines(&items.unrolled()))
        });
        let outer = self.powershell.output.take();
        let is_collected = outer.is_some();
        let (status, printed) = self.within(
            |context| {
                if stdin.is_some() {
                    (context.stdin, context.piped) = (stdin, true);
                }
            },
            |walker| match is_collected {
                true => walker.capture(|walker| walker.start_program(&site, words)),
                false => (walker.start_program(&site, words), Value::default()),
            },
        );
        self.powershell.output = outer;
        self.powershell.output.iter_mut().for_each(|output| output.extend(Object::lines(&printed)));
        status
    }

    fn words_of(&mut self, given: &Given) -> Vec<Arg> {
        let source = given.span.map(|span| Rc::<str>::from(span.of(&self.context.text.source)));
        let items =
            given.object.as_ref().filter(|_| !given.is_verbatim).map(|object| self.items(object)).unwrap_or_default();
        let is_bare = source.as_ref().is_some_and(|source| !source.contains(['\'', '"', '$', '(', '@']));
        let mut texts: Vec<_> = items.iter().map(Object::text).collect();
        // `a,b` stays one word, as it is written.
        if texts.len() > 1 && source.as_ref().is_some_and(|source| !source.contains([' ', '$', '('])) {
            texts = vec![Value::join(texts, ",")];
        }
        if let Some(name) = &given.name {
            let value = texts.first().map(|value| ":" + value).unwrap_or_default();
            texts.splice(..texts.len().min(1), [Value::from(format!("-{name}")) + &value]);
        }
        let is_single = texts.len() == 1;
        let word = |text: Value| {
            // Many programs on Windows match a pattern by themselves, and elsewhere PowerShell does it for them.
            let is_pattern = is_bare && text.known().is_some_and(|text| text.contains(['*', '?']));
            let spelling = source.clone().filter(|_| is_single && (is_pattern || !text.is_known()));
            // Outside quotes, an unknown value may be a list.
            let may_split = text.starts_unknown() && !source.as_ref().is_some_and(|source| source.starts_with('"'));
            Arg {
                glob: is_pattern.then(|| text.replace("\\", &"/".into())),
                may_split,
                spelling,
                span: given.span,
                text,
            }
        };
        texts.into_iter().map(word).collect()
    }
}
