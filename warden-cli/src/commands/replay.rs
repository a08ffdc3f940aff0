use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use warden_core::{Decision, Environment, Guard, Transcript, Verdict};

use super::{Place, one_line, require_folder, shortened, write_json};

const EXAMPLES_PER_RULE: usize = 3;
const EXAMPLE_CHARS: usize = 100;

/// Judge past calls, and sum up what would have been stopped. Nothing is run
#[derive(clap::Args)]
pub struct Replay {
    /// Lines of the form {"command": "…"}, or a transcript of Claude Code or Codex, a folder of those, or - for stdin. These are judged here. With no file, all your own
    /// transcripts are judged, each call in the folder where it ran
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
    folder: PathBuf,
    command: String,
    #[serde(flatten)]
    verdict: Verdict,
}

#[derive(Default, Serialize)]
struct Summary {
    commands: usize,
    /// Of your own transcripts: how many were found, their calls whose folder is gone, and their lines that cannot be read.
    transcripts: usize,
    folder_gone: usize,
    unreadable: usize,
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
        let files = self
            .files
            .iter()
            .flat_map(|path| if path.is_dir() { Transcript::files_in(path) } else { vec![path.clone()] });
        for file in &files.collect::<Vec<_>>() {
            self.judge(&guard, file, &mut summary).map_err(|error| named(file, error))?;
        }
        if self.files.is_empty() {
            self.judge_own(&guard, &mut summary)?;
        }
        if self.approvable {
            let lines = summary.approvable.iter().map(|command| serde_json::json!({"command": command}));
            return lines.into_iter().try_for_each(|line| writeln!(out, "{line}")).map(|()| 0);
        }
        if self.json { write_json(out, &summary) } else { self.write(out, &guard, &summary) }.map(|()| 0)
    }

    fn judge_own(&self, guard: &Guard, summary: &mut Summary) -> io::Result<()> {
        let files = Transcript::files(&Environment::of_process());
        if files.is_empty() {
            return Err(io::Error::other("found no transcript of Claude Code or Codex; name a file to judge"));
        }
        let shows_progress = io::stderr().is_terminal();
        for file in &files {
            if shows_progress {
                eprint!(
                    "\rTranscript {} of {}, {} calls so far",
                    summary.transcripts + 1,
                    files.len(),
                    summary.commands
                );
            }
            summary.transcripts += 1;
            summary.unreadable += usize::from(self.judge(guard, file, summary).is_err());
        }
        if shows_progress {
            eprint!("\r\x1b[K");
        }
        Ok(())
    }

    fn judge(&self, guard: &Guard, file: &Path, summary: &mut Summary) -> io::Result<()> {
        let input: Box<dyn BufRead> = if file.as_os_str() == "-" {
            Box::new(io::stdin().lock())
        } else {
            Box::new(BufReader::new(File::open(file)?))
        };

        let (mut transcript, is_own) = (Transcript::default(), self.files.is_empty());
        for (text, line) in input.lines().zip(1..) {
            let text = text.map_err(|error| io::Error::other(format!("line {line}: {error}")))?;
            let text = text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() {
                continue;
            }
            let unreadable =
                |error| io::Error::other(format!("line {line} is not of the form {{\"command\": \"…\"}}: {error}"));
            let calls = match transcript.calls(text) {
                // An agent that was stopped leaves half a line, and an older one wrote other entries.
                Err(_) if is_own => {
                    summary.unreadable += 1;
                    continue;
                }
                calls => calls.map_err(unreadable)?,
            };
            for (request, own_folder) in calls {
                let folder = own_folder.filter(|_| is_own).unwrap_or_else(|| self.place.cwd.clone());
                summary.folder_gone += usize::from(!folder.is_dir());
                let request = if self.place.helper { request.helper(true) } else { request }.cwd(&folder);
                let verdict = guard.judge(&request);
                summary.commands += 1;
                summary.approvable.extend(verdict.approvable.then(|| request.summary()));
                if verdict.decision != Decision::Allow {
                    let rules: std::collections::BTreeSet<_> =
                        verdict.findings.iter().map(|finding| finding.rule.clone()).collect();
                    rules.into_iter().for_each(|rule| *summary.rules.entry(rule).or_default() += 1);
                    summary.stops.push(Stop { file: file.into(), line, folder, command: request.summary(), verdict });
                }
            }
        }
        Ok(())
    }

    fn write(&self, out: &mut impl Write, guard: &Guard, summary: &Summary) -> io::Result<()> {
        if summary.transcripts == 0 {
            write_totals(out, summary)?;
        }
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
                let place = if summary.transcripts == 0 {
                    format!("line {}", stop.line)
                } else {
                    stop.folder.display().to_string()
                };
                let shown = shortened(&guard.mask(offending, &stop.folder).text, EXAMPLE_CHARS);
                writeln!(out, "  {}", one_line(&format!("{place}: {shown}")))?;
            }
        }
        if summary.transcripts > 0 {
            write_own_totals(out, summary)?;
        }
        Ok(())
    }
}

fn write_totals(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let (stopped, all) = (summary.stops.len(), summary.commands);
    let denied = summary.stops.iter().filter(|stop| stop.verdict.decision == Decision::Deny).count();
    let (asked, share) = (stopped - denied, 100.0 * stopped as f64 / all.max(1) as f64);
    writeln!(out, "{stopped} of {all} commands would be stopped ({share:.2}%): {denied} denied, {asked} asked.")?;
    writeln!(out, "Auto mode would approve {}.", summary.approvable.len())
}

fn write_own_totals(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    writeln!(
        out,
        "\nTranscripts read: {}. Each call was judged against its folder as that is today.",
        summary.transcripts
    )?;
    if summary.folder_gone > 0 {
        writeln!(out, "Calls whose folder is gone, and which have no work to lose: {}.", summary.folder_gone)?;
    }
    if summary.unreadable > 0 {
        writeln!(out, "Lines that could not be read: {}.", summary.unreadable)?;
    }
    write_totals(out, summary)?;
    match summary.commands.checked_div(summary.stops.len()) {
        Some(1) => writeln!(out, "warden would have interrupted most calls."),
        Some(calls) => writeln!(out, "warden would have interrupted one call in {calls}."),
        None => writeln!(out, "warden would never have interrupted."),
    }
}
