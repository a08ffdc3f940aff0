use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use warden_core::{Decision, Guard, Request, Verdict};

use super::{Place, one_line, require_folder, write_json};

const EXAMPLES_PER_RULE: usize = 3;
const EXAMPLE_CHARS: usize = 100;

/// Judge a JSON Lines file of commands here, and sum up what would be stopped. Nothing is run
#[derive(clap::Args)]
pub struct Replay {
    /// Lines of the form {"command": "…"}, or a transcript of Claude Code or Codex, or - for stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Try this preset, on top of the policy in force
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// Try this policy file, on top of the policy in force
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    policy: Option<PathBuf>,
    /// List every stop, not a few for each rule
    #[arg(long)]
    all: bool,
    /// List the calls that auto mode would approve, as JSON Lines
    #[arg(long, conflicts_with_all = ["all", "json"])]
    approvable: bool,
    /// Print the summary and every stop as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Stop {
    file: PathBuf,
    line: usize,
    command: String,
    #[serde(flatten)]
    verdict: Verdict,
}

#[derive(Default, Serialize)]
struct Summary {
    commands: usize,
    /// The calls that auto mode would approve.
    #[serde(skip)]
    approvable: Vec<String>,
    /// For each rule, how many commands it would stop.
    rules: BTreeMap<String, usize>,
    stops: Vec<Stop>,
}

impl Replay {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        require_folder(&self.place.cwd)?;
        let named = |file: &Path, error| io::Error::other(format!("{}: {error}", file.display()));
        let policy = match &self.policy {
            Some(file) => std::fs::read_to_string(file).map_err(|error| named(file, error))?,
            None => serde_json::json!({"presets": self.preset}).to_string(),
        };
        let is_tried = self.policy.is_some() || !self.preset.is_empty();
        let guard = if is_tried { Guard::new().with_policy(&policy).map_err(io::Error::other)? } else { Guard::new() };
        let mut summary = Summary::default();
        for file in &self.files {
            self.judge(&guard, file, &mut summary).map_err(|error| named(file, error))?;
        }
        if self.approvable {
            let lines = summary.approvable.iter().map(|command| serde_json::json!({"command": command}));
            return lines.into_iter().try_for_each(|line| writeln!(out, "{line}")).map(|()| 0);
        }
        if self.json { write_json(out, &summary) } else { self.write(out, &summary) }.map(|()| 0)
    }

    fn judge(&self, guard: &Guard, file: &Path, summary: &mut Summary) -> io::Result<()> {
        let input: Box<dyn BufRead> = if file.as_os_str() == "-" {
            Box::new(io::stdin().lock())
        } else {
            Box::new(BufReader::new(File::open(file)?))
        };

        for (text, line) in input.lines().zip(1..) {
            let text = text.map_err(|error| io::Error::other(format!("line {line}: {error}")))?;
            let text = text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() {
                continue;
            }
            let unreadable =
                |error| io::Error::other(format!("line {line} is not of the form {{\"command\": \"…\"}}: {error}"));
            for request in Request::all_in(text).map_err(unreadable)? {
                let request = if self.place.helper { request.helper(true) } else { request }.cwd(&self.place.cwd);
                let verdict = guard.judge(&request);
                summary.commands += 1;
                summary.approvable.extend(verdict.approvable.then(|| request.summary()));
                if verdict.decision != Decision::Allow {
                    let rules: std::collections::BTreeSet<_> =
                        verdict.findings.iter().map(|finding| finding.rule.clone()).collect();
                    rules.into_iter().for_each(|rule| *summary.rules.entry(rule).or_default() += 1);
                    summary.stops.push(Stop { file: file.into(), line, command: request.summary(), verdict });
                }
            }
        }
        Ok(())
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
        writeln!(out, "Auto mode would approve {}.", summary.approvable.len())?;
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
