use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::time::SystemTime;

use warden_core::Guard;
use warden_core::journal::{EVENTS, Record};

use super::{one_line, shortened, write_json};

const EXAMPLES_PER_RULE: usize = 3;
/// The kinds of record that a summary counts, each with its words.
const COUNTED: &[(&str, &str)] = &[
    ("deny", "denied"),
    ("auto-refused", "refused by auto mode"),
    ("ask", "asked about"),
    ("would-deny", "would have been denied"),
    ("would-ask", "would have been asked about"),
    ("warn", "warned about"),
    ("fault", "not judged"),
    ("loss", "with a loss of work"),
    ("undo", "undone"),
];

/// Show what warden has stopped and approved, what was lost and undone, and which verbs have run
#[derive(clap::Args)]
pub struct Log {
    /// Only this rule, or a family such as push
    #[arg(long)]
    rule: Option<String>,
    /// Only this agent
    #[arg(long)]
    agent: Option<String>,
    /// Only this kind of record
    #[arg(long, value_parser = EVENTS.to_vec())]
    event: Option<String>,
    /// Only this recent, such as 2h or 7d
    #[arg(long, value_parser = |age: &str| humantime::parse_duration(age).map_err(|_| "give an age, such as 2h or 7d"))]
    since: Option<std::time::Duration>,
    /// Only the repository that holds the current folder
    #[arg(long)]
    here: bool,
    /// How many of the latest records to show
    #[arg(long, short = 'n', default_value = "50")]
    limit: usize,
    /// Report by rule what was stopped, or would have been
    #[arg(long)]
    summary: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

impl Log {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        let here = std::env::current_dir()?;
        let since = self.since.and_then(|age| SystemTime::now().checked_sub(age));
        let has_rule = |record: &Record, wanted: &String| {
            record.rules.iter().any(|rule| rule == wanted || rule.split('.').next() == Some(wanted))
        };
        let mut records = Guard::new().journal()?.records();
        let why_none = self.why_none(&records);
        records.retain(|record| {
            self.rule.as_ref().is_none_or(|rule| has_rule(record, rule))
                && self.agent.as_ref().is_none_or(|agent| record.agent == *agent)
                && self.event.as_ref().is_none_or(|event| record.event == *event)
                && since.is_none_or(|since| humantime::parse_rfc3339(&record.time).is_ok_and(|time| time >= since))
                && (!self.here || here.starts_with(&record.repository))
        });
        if records.is_empty() && !self.json {
            return writeln!(out, "{}", one_line(&why_none)).map(|()| 0);
        }
        if self.summary {
            return self.sum_up(out, &records).map(|()| 0);
        }
        for record in records.iter().skip(records.len().saturating_sub(self.limit)) {
            if self.json {
                writeln!(out, "{}", serde_json::to_string(record)?)?;
            } else {
                describe(out, record)?;
            }
        }
        Ok(0)
    }

    /// What to say if no record matches. It lists the names in the log, in case the given one has a typo.
    fn why_none(&self, records: &[Record]) -> String {
        let listed = |what: &str, names: BTreeSet<&str>| {
            format!("No record matches. The {what} in the log are: {}.", Vec::from_iter(names).join(", "))
        };
        let rules: BTreeSet<_> = records.iter().flat_map(|record| &record.rules).map(String::as_str).collect();
        let agents: BTreeSet<_> =
            records.iter().map(|record| record.agent.as_str()).filter(|agent| !agent.is_empty()).collect();
        let lacks = |names: &BTreeSet<&str>, given: &Option<String>| {
            !names.is_empty() && given.as_deref().is_some_and(|given| !names.contains(given))
        };
        if records.is_empty() {
            "Nothing is logged yet.".into()
        } else if lacks(&agents, &self.agent) {
            listed("agents", agents)
        } else if lacks(&rules, &self.rule) {
            listed("rules", rules)
        } else {
            "No record matches.".into()
        }
    }

    fn sum_up(&self, out: &mut impl Write, records: &[Record]) -> io::Result<()> {
        let mut by_rule = BTreeMap::<&str, Vec<&Record>>::new();
        for record in records.iter().filter(|record| record.event != "approved") {
            record.rules.iter().for_each(|rule| by_rule.entry(rule).or_default().push(record));
        }
        if self.json {
            return write_json(
                out,
                &by_rule.iter().map(|(rule, records)| (rule, records.len())).collect::<BTreeMap<_, _>>(),
            );
        }
        let day = |record: Option<&Record>| record.map(|record| format!("{:.10}", record.time)).unwrap_or_default();
        let all = tally(records.iter()).unwrap_or_else(|| "no call was stopped".into());
        writeln!(out, "From {} to {}: {all}.", day(records.first()), day(records.last()))?;
        let mut by_rule: Vec<_> = by_rule.into_iter().collect();
        by_rule.sort_by_key(|(_, records)| std::cmp::Reverse(records.len()));
        for (rule, records) in by_rule {
            writeln!(out, "\n{}: {}", one_line(rule), tally(records.iter().copied()).unwrap_or_default())?;
            let mut lines: Vec<_> = records.iter().rev().map(|record| &record.line).collect();
            lines.dedup();
            lines.retain(|line| !line.is_empty());
            lines.iter().take(EXAMPLES_PER_RULE).try_for_each(|line| writeln!(out, "  {}", shortened(line, 100)))?;
        }
        Ok(())
    }
}

fn describe(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let Record { time, id, event, agent, repository, outcome, .. } = record;
    let event = if outcome.is_empty() { event.clone() } else { format!("{event}, then {outcome}") };
    let (caller, rules) = (if record.helper { "(subagent)" } else { "" }, record.rules.join(","));
    let heading =
        [&format!("{time:.19}Z"), &format!("{id:.8}"), &event, &rules, agent, caller, &repository.to_string_lossy()];
    let heading: Vec<&str> = heading.into_iter().filter(|part| !part.is_empty()).collect();
    writeln!(out, "{}", one_line(&heading.join(" ")))?;
    let reason = if record.rules.is_empty() || record.line.is_empty() { &record.reason } else { "" };
    let mut details = [&record.line, reason].into_iter().filter(|text| !text.is_empty());
    details.try_for_each(|text| writeln!(out, "  {}", shortened(text, 200)))
}

/// Such as `3 denied, 2 asked about (1 then ran)`. `None` if there is nothing to count.
fn tally<'r>(records: impl Iterator<Item = &'r Record> + Clone) -> Option<String> {
    let part = |(event, words): &(&str, &str)| {
        let of_kind = records.clone().filter(|record| record.event == *event);
        match (of_kind.clone().count(), of_kind.filter(|record| !record.outcome.is_empty()).count()) {
            (0, _) => None,
            (count, 0) => Some(format!("{count} {words}")),
            (count, ran) => Some(format!("{count} {words} ({ran} then ran)")),
        }
    };
    COUNTED.iter().filter_map(part).reduce(|all, part| format!("{all}, {part}"))
}
