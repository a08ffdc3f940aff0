use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use warden_core::{Decision, Guard, Verdict};

use super::{Place, one_line, require_folder, write_json};

const EXAMPLES_PER_RULE: usize = 3;
const EXAMPLE_CHARS: usize = 100;

/// Judge a JSON Lines file of commands here, and sum up what would be stopped. Nothing is run
#[derive(clap::Args)]
pub struct Replay {
    /// Lines of the form {"command": "…"}, or - for stdin
    file: PathBuf,
    /// List every stop, not a few for each rule
    #[arg(long)]
    all: bool,
    /// Print the summary and every stop as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    place: Place,
}

#[derive(Deserialize)]
struct Record {
    command: String,
}

#[derive(Serialize)]
struct Stop {
    line: usize,
    command: String,
    #[serde(flatten)]
    verdict: Verdict,
}

#[derive(Default, Serialize)]
struct Summary {
    commands: usize,
    /// For each rule, how many commands it would stop.
    rules: BTreeMap<String, usize>,
    stops: Vec<Stop>,
}

impl Replay {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        require_folder(&self.place.cwd)?;
        let summary = self.judge().map_err(|error| io::Error::other(format!("{}: {error}", self.file.display())))?;
        if self.json { write_json(out, &summary) } else { self.write(out, &summary) }.map(|()| 0)
    }

    fn judge(&self) -> io::Result<Summary> {
        let input: Box<dyn BufRead> = if self.file.as_os_str() == "-" {
            Box::new(io::stdin().lock())
        } else {
            Box::new(BufReader::new(File::open(&self.file)?))
        };
        let (guard, mut summary) = (Guard::new(), Summary::default());
        for (text, line) in input.lines().zip(1..) {
            let text = text.map_err(|error| io::Error::other(format!("line {line}: {error}")))?;
            let text = text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() {
                continue;
            }
            let unreadable =
                |error| io::Error::other(format!("line {line} is not of the form {{\"command\": \"…\"}}: {error}"));
            let Record { command } = serde_json::from_str(text).map_err(unreadable)?;
            let verdict = guard.judge(&self.place.request(&command));
            summary.commands += 1;
            if verdict.decision != Decision::Allow {
                let rules: std::collections::BTreeSet<_> =
                    verdict.findings.iter().map(|finding| finding.rule.clone()).collect();
                rules.into_iter().for_each(|rule| *summary.rules.entry(rule).or_default() += 1);
                summary.stops.push(Stop { line, command, verdict });
            }
        }
        Ok(summary)
    }

    fn write(&self, out: &mut impl Write, summary: &Summary) -> io::Result<()> {
        let (stopped, denied) =
            (summary.stops.len(), summary.stops.iter().filter(|stop| stop.verdict.decision == Decision::Deny).count());
        let share = 100.0 * stopped as f64 / summary.commands.max(1) as f64;
        writeln!(
            out,
            "{stopped} of {} commands would be stopped ({share:.2}%): {denied} denied, {} asked.",
            summary.commands,
            stopped - denied
        )?;
        let mut rules: Vec<_> = summary.rules.iter().collect();
        rules.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        for (rule, count) in rules {
            writeln!(out, "\n{rule}: {count}")?;
            let found = summary
                .stops
                .iter()
                .filter_map(|stop| Some((stop, stop.verdict.findings.iter().find(|finding| finding.rule == *rule)?)));
            for (stop, finding) in found.take(if self.all { usize::MAX } else { EXAMPLES_PER_RULE }) {
                let offending =
                    finding.span.and_then(|[start, end]| stop.command.get(start..end)).unwrap_or(&stop.command);
                writeln!(
                    out,
                    "  line {}: {}",
                    stop.line,
                    one_line(&offending.chars().take(EXAMPLE_CHARS).collect::<String>())
                )?;
            }
        }
        Ok(())
    }
}
