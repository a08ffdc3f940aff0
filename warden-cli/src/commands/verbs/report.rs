//! A verb's result as JSON, as a few lines of text, and as an exit code.

use serde::Serialize;
use serde_json::{Value, json};
use warden_core::workflow::{Checked, Committed, Done, Pushed, Started, Synced, TicketBranch, Uncommented, VerbError};

use super::super::one_line;

pub struct Outcome {
    pub json: Value,
    pub text: String,
    pub exit_code: u8,
}

impl Outcome {
    pub fn of_error(error: &VerbError) -> Outcome {
        let (text, findings) =
            (error.to_string(), if let VerbError::Denied(verdict) = error { verdict.findings.as_slice() } else { &[] });
        let exit_code = match error {
            VerbError::Denied(_) | VerbError::Refused(_) => 2,
            VerbError::Interrupted => 130,
            _ => 1,
        };
        Outcome { json: json!({"error": text, "refused": exit_code == 2, "findings": findings}), text, exit_code }
    }
}

pub trait Report: Serialize {
    /// The text, and whether the verb did its job.
    fn text(&self) -> (String, bool);

    fn json(&self) -> Value {
        json!(self)
    }

    fn outcome(&self) -> Outcome {
        let (text, succeeded) = self.text();
        Outcome { json: self.json(), text, exit_code: u8::from(!succeeded) }
    }
}

fn listed(lines: &[String]) -> String {
    lines.iter().map(|line| format!("\n  {}", one_line(line))).collect()
}

impl Report for Committed {
    fn text(&self) -> (String, bool) {
        let (count, branch) = (self.files.len(), &self.branch);
        match (&self.sha, &self.message) {
            _ if self.hook_failed => (
                format!(
                    "A hook refused the commit. The index is as it was.\n{}",
                    self.hook_output.as_deref().unwrap_or_default()
                ),
                false,
            ),
            (Some(sha), Some(message)) => {
                let subject = one_line(message.lines().next().unwrap_or_default());
                (
                    format!(
                        "Committed {sha:.7} on {branch}, {count} file{}: {subject}",
                        if count == 1 { "" } else { "s" }
                    ),
                    true,
                )
            }
            (_, Some(message)) => (format!("Would commit on {branch}:{}\n\n{message}", listed(&self.files)), true),
            _ => ("Nothing to commit.".into(), false),
        }
    }
}

impl Report for Pushed {
    fn text(&self) -> (String, bool) {
        let Pushed { branch, remote, .. } = self;
        let done = match self.unchanged {
            true => format!("{remote}/{branch} is up to date."),
            false => format!("Pushed {branch} to {remote}{}.", if self.forced { ", with a lease" } else { "" }),
        };
        (self.output.as_ref().map_or(done, |why| format!("Not pushed. {why}")), self.pushed)
    }
}

impl Report for Synced {
    fn text(&self) -> (String, bool) {
        let Synced { branch, base, .. } = self;
        match &self.output {
            Some(why) => (format!("The rebase onto origin/{base} failed.\n{why}"), false),
            None if self.conflicts.is_empty() => (
                if self.updated {
                    format!("Rebased {branch} onto origin/{base}.")
                } else {
                    format!("{branch} is unchanged.")
                },
                true,
            ),
            None => {
                let next =
                    "Resolve each and `git add` it, then run `warden sync --continue`. Or run `warden sync --abort`.";
                (
                    format!(
                        "The rebase onto origin/{base} stopped on conflicts in:{}\n{next}",
                        listed(&self.conflicts)
                    ),
                    false,
                )
            }
        }
    }
}

impl Report for Checked {
    fn text(&self) -> (String, bool) {
        let lines = self.checks.iter().map(|check| match (check.passed, one_line(&check.name)) {
            (true, name) => format!("✔ {name}"),
            (false, name) => {
                let output = check.output.as_ref().map(|output| format!("\n{output}")).unwrap_or_default();
                let ended = if check.exit_code < 0 {
                    "did not finish".into()
                } else {
                    format!("exited with {}", check.exit_code)
                };
                format!("✖ {name}: `{}` {ended}{output}", one_line(&check.cmd))
            }
        });
        let text = if self.checks.is_empty() {
            "Nothing to run: .warden/check.yml has no checks.".into()
        } else {
            lines.collect::<Vec<_>>().join("\n")
        };
        (text, self.passed)
    }
}

/// This check only warns.
impl Report for Vec<Uncommented> {
    fn text(&self) -> (String, bool) {
        let lines: Vec<_> = self.iter().map(|found| format!("{}:{} {}", found.file, found.line, found.name)).collect();
        (
            if lines.is_empty() {
                "Every new function has a comment.".into()
            } else {
                format!("⚠ New functions with no comment:{}", listed(&lines))
            },
            true,
        )
    }

    fn json(&self) -> Value {
        json!({"passed": true, "uncommented": self})
    }
}

impl Report for Started {
    fn text(&self) -> (String, bool) {
        (format!("{} is checked out in {}", self.branch, self.path.display()), true)
    }
}

impl Report for TicketBranch {
    fn text(&self) -> (String, bool) {
        (
            format!(
                "On {}, the {}branch of ticket {}.",
                self.branch,
                if self.created { "new " } else { "" },
                self.ticket
            ),
            true,
        )
    }
}

impl Report for Done {
    fn text(&self) -> (String, bool) {
        (if self.output.is_empty() { "Done.".into() } else { self.output.clone() }, true)
    }
}
