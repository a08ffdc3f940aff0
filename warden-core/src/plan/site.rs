//! Where a command is written, and how a finding quotes it.

use super::{State, Walker};
use crate::limits::start_of;
use crate::shell::{Assignment, Span};
use crate::value::Value;

/// A longer command is cut short where a refusal quotes it.
const QUOTED_CHARS: usize = 80;

/// Where a command is written.
#[derive(Default)]
pub(super) struct Site<'s> {
    pub span: Option<Span>,
    /// The assignments in front of it, and the state before they were made.
    pub prefix: Option<(&'s [Assignment], &'s State)>,
    /// Whether it stands among the words of a wrapper, such as `npx`, which would run only the first of several commands.
    pub is_wrapped: bool,
}

impl Site<'_> {
    pub fn at(span: Span) -> Self {
        Site { span: Some(span), ..Site::default() }
    }
}

impl Walker<'_> {
    pub(super) fn quoted(&self, site: &Site) -> Option<String> {
        let text = &self.context.text;
        let own = site.span?.of(&text.source);
        // A command that is all unknown text is better told by the one that runs it.
        let quoted = format!(
            "`{}`",
            abridged(if Value::decoded(start_of(own, 4)).starts_unknown() {
                self.place(site.span?).of(self.line)
            } else {
                own
            })
        );
        Some(text.runner.iter().fold(quoted, |quoted, runner| format!("{quoted}, run by `{}`,", abridged(runner))))
    }

    /// Where on the line a span of the current text is. A nested command is found there if it is written out once.
    pub(super) fn place(&self, span: Span) -> Span {
        let Some(anchor) = self.context.text.anchor else { return span };
        let (inner, outer) = (span.of(&self.context.text.source), anchor.of(self.line));
        if outer.len() >= 4096 || !(1..=outer.len()).contains(&inner.len()) {
            return anchor;
        }
        let mut found = outer.match_indices(inner).map(|found| anchor.start + found.0);
        match (found.next(), found.next()) {
            (Some(start), None) => Span { start, end: start + inner.len() },
            _ => anchor,
        }
    }
}

pub(super) fn abridged(command: &str) -> String {
    let first_line = command.trim().lines().next().unwrap_or_default();
    let cut = (first_line.len() > QUOTED_CHARS).then(|| first_line.char_indices().nth(QUOTED_CHARS)).flatten();
    let kept = cut.map_or(first_line, |(end, _)| first_line.split_at(end).0);
    crate::value::shown(kept) + if kept.len() < command.trim().len() { "…" } else { "" }
}
