//! Conventional commit messages.

use super::CommitOptions;
use crate::forge::ticket_of;

const TYPES: &[&str] = &["feat", "fix", "docs", "test", "chore", "refactor", "perf", "build", "ci", "style", "revert"];

/// The parts of `type(scope)!: description`.
#[derive(Default)]
struct Subject<'a> {
    kind: Option<&'a str>,
    scope: Option<&'a str>,
    breaking: bool,
    description: &'a str,
}

fn parse(text: &str) -> Subject<'_> {
    let conventional = text.split_once(": ").and_then(|(prefix, description)| {
        let (prefix, breaking) = prefix.strip_suffix('!').map_or((prefix, false), |prefix| (prefix, true));
        let (kind, scope) = prefix
            .strip_suffix(')')
            .and_then(|prefix| prefix.split_once('('))
            .map_or((prefix, None), |(kind, scope)| (kind, Some(scope)));
        TYPES.contains(&kind).then_some(Subject { kind: Some(kind), scope, breaking, description })
    });
    conventional.unwrap_or(Subject { description: text, ..Default::default() })
}

fn kind_of(files: &[String]) -> &'static str {
    let parts = |file: &str| file.to_lowercase().split(['/', '.', '_', '-']).map(String::from).collect::<Vec<_>>();
    let all_have =
        |marks: &[&str]| files.iter().all(|file| parts(file).iter().any(|part| marks.contains(&part.as_str())));
    match () {
        () if all_have(&["md", "mdx", "rst", "adoc", "doc", "docs", "readme"]) => "docs",
        () if all_have(&["test", "tests", "spec", "testdata"]) => "test",
        () => "chore",
    }
}

/// A message that was given stays as it is, unless an option or the `tickets` preset adds to it.
pub fn compose(options: &CommitOptions, branch: &str, files: &[String], has_tickets: bool) -> String {
    let given = options.message.as_deref().map(str::trim).filter(|text| !text.is_empty());
    let derived = if let [only] = files {
        format!("update {}", only.rsplit('/').next().unwrap_or(only))
    } else {
        format!("update {} files", files.len())
    };
    let top = files.first().and_then(|file| file.split_once('/')).map(|split| split.0);
    let top = top.filter(|top| files.iter().all(|file| file.split_once('/').is_some_and(|split| split.0 == *top)));
    let own = given.map_or(Subject { scope: top, description: &derived, ..Default::default() }, parse);
    let (scope, breaking) = (options.scope.as_deref().or(own.scope), options.breaking || own.breaking);
    let of_branch = branch.split_once('/').map(|split| split.0).filter(|kind| TYPES.contains(kind));
    let needs_kind = given.is_none() || has_tickets || scope.is_some() || breaking;
    let usual =
        needs_kind.then(|| of_branch.filter(|_| has_tickets || given.is_some()).unwrap_or_else(|| kind_of(files)));
    let prefix = options.kind.as_deref().or(own.kind).or(usual).map(|kind| {
        format!(
            "{kind}{}{}: ",
            scope.map(|scope| format!("({scope})")).unwrap_or_default(),
            if breaking { "!" } else { "" }
        )
    });
    let ticket = ticket_of(branch).filter(|_| has_tickets).map(|(_, number)| format!("Ticket : #{number}"));
    let footer = options.refs.clone().or(ticket).filter(|footer| !own.description.lines().any(|line| line == footer));
    let paragraphs = [Some(prefix.unwrap_or_default() + own.description), options.body.clone(), footer];
    paragraphs.into_iter().flatten().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}
