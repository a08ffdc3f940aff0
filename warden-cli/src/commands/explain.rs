use std::io::{self, Write};

use warden_core::{Decision, Finding, Guard};

use super::{Place, one_line, write_json};

/// Show what a shell line would do, and why it would be stopped. Exits 0 for allow, 2 for deny, 3 for ask
#[derive(clap::Args)]
pub struct Explain {
    /// The line, in quotes. It is judged, never run
    #[arg(value_name = "'LINE'")]
    line: String,
    /// Read LINE as a request in JSON, such as {"read": ".env"}
    #[arg(long, conflicts_with_all = ["cwd", "helper"])]
    request: bool,
    /// Print the verdict and the effects as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    place: Place,
}

impl Explain {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        let request = match self.request {
            true => warden_core::Request::from_json(&self.line).map_err(io::Error::other)?,
            false => self.place.request(&self.line),
        }
        .in_existing_folder()?;
        let explanation = Guard::new().explain(&request);
        let verdict = &explanation.verdict;
        if self.json {
            write_json(out, &explanation)?;
        } else {
            writeln!(out, "{}", verdict.decision)?;
            verdict.warnings.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
            verdict.findings.iter().try_for_each(|finding| self.write_finding(out, finding))?;
            writeln!(
                out,
                "\n{}",
                if explanation.effects.is_empty() { "No effects that warden guards." } else { "Effects:" }
            )?;
            explanation.effects.iter().try_for_each(|effect| writeln!(out, "  {effect}"))?;
        }
        Ok(match verdict.decision {
            Decision::Allow => 0,
            Decision::Deny => 2,
            Decision::Ask => 3,
        })
    }

    fn write_finding(&self, out: &mut impl Write, finding: &Finding) -> io::Result<()> {
        writeln!(out, "\n{}: {} ({})", finding.rule, finding.decision, finding.source)?;
        if let Some((before, rest)) =
            finding.span.filter(|_| !self.request).and_then(|[start, _]| self.line.split_at_checked(start))
        {
            let (before, rest) = (before.rsplit('\n').next().unwrap_or(before), rest.lines().next().unwrap_or(rest));
            let length = finding.span.map_or(0, |[start, end]| end.saturating_sub(start));
            let marked = rest.char_indices().take_while(|(at, _)| *at < length).count();
            writeln!(
                out,
                "  {}{}\n  {}{}",
                one_line(before),
                one_line(rest),
                " ".repeat(before.chars().count()),
                "^".repeat(marked)
            )?;
        }
        writeln!(out, "  {}", finding.reason)?;
        finding.instead.iter().chain(&finding.advice).try_for_each(|next| writeln!(out, "  → {}", one_line(next)))
    }
}
