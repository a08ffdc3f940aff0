use std::io::{self, Write};

use warden_core::{Decision, Finding, Guard, InWords, Request};

use super::{Place, one_line, write_json};

/// Show what a shell line would do, and why it would be stopped. Exits 0 for allow, 2 for deny, 3 for ask
#[derive(clap::Args)]
pub struct Explain {
    /// The line, in quotes. It is judged, never run
    #[arg(value_name = "'LINE'")]
    line: String,
    /// The rest of a line that lacks its quotes
    #[arg(hide = true)]
    unquoted: Vec<String>,
    /// Read LINE as a request in JSON, such as {"read": ".env"}
    #[arg(long, conflicts_with_all = ["cwd", "helper"])]
    request: bool,
    /// Print the verdict, the steps and the state of the repository as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    place: Place,
}

impl Explain {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        if !self.unquoted.is_empty() {
            return Err(io::Error::other("put the whole line in quotes: warden explain 'git status'"));
        }
        let request = if self.request {
            Request::from_json(&self.line).map_err(io::Error::other)?
        } else {
            self.place.request(&self.line)
        };
        let request = request.in_existing_folder()?;
        let decision = if self.json {
            let explanation = Guard::new().explain(&request);
            write_json(out, &explanation)?;
            explanation.verdict.decision
        } else {
            let explanation = Guard::new().explain_in_words(&request);
            self.write(out, &explanation)?;
            explanation.verdict.decision
        };
        Ok(match decision {
            Decision::Allow => 0,
            Decision::Deny => 2,
            Decision::Ask => 3,
        })
    }

    fn write(&self, out: &mut impl Write, InWords { verdict, effects, .. }: &InWords) -> io::Result<()> {
        writeln!(out, "{}", verdict.decision)?;
        for warning in &verdict.warnings {
            writeln!(out, "{warning}")?;
        }
        for finding in &verdict.findings {
            self.write_finding(out, finding)?;
        }
        writeln!(out, "\n{}", if effects.is_empty() { "No effects that warden guards." } else { "Effects:" })?;
        for effect in effects {
            writeln!(out, "  {effect}")?;
        }
        Ok(())
    }

    fn write_finding(&self, out: &mut impl Write, finding: &Finding) -> io::Result<()> {
        let decision = match finding.observed {
            Some(would) => format!("observed, and would {would}"),
            None if finding.decision == Decision::Allow => "warn".into(),
            None => finding.decision.to_string(),
        };
        writeln!(out, "\n{}: {decision} ({})", finding.rule, finding.source)?;
        if !self.request
            && let Some(span) = finding.span
        {
            self.underline(out, span)?;
        }
        writeln!(out, "  {}", finding.reason)?;
        if let Some(next) = finding.instead.as_ref().or(finding.advice.as_ref()) {
            writeln!(out, "  → {}", one_line(next))?;
        }
        Ok(())
    }

    /// Shows the line of text in which the span starts, with marks below the span.
    fn underline(&self, out: &mut impl Write, [start, end]: [usize; 2]) -> io::Result<()> {
        let Some((before, rest)) = self.line.split_at_checked(start) else { return Ok(()) };
        let before = before.rsplit('\n').next().unwrap_or(before);
        let rest = rest.lines().next().unwrap_or(rest);
        let marked = rest.char_indices().take_while(|(at, _)| start + at < end).count();
        writeln!(out, "  {}{}", one_line(before), one_line(rest))?;
        writeln!(out, "  {}{}", " ".repeat(before.chars().count()), "^".repeat(marked))
    }
}
