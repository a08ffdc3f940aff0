use std::io::{self, Write};

use warden_core::RULES;

use super::write_json;

/// Findings that come from no rule, and that a person will look up all the same.
const OTHER_FINDINGS: [(&str, &str); 2] = [
    (
        "work.uncopied",
        "A call would destroy content of which no safety copy can be made. `copies` in your own policy sets the room for them.",
    ),
    (
        "judge",
        "The model that your own policy names under `judge` has objected, or has failed under `on_all_failed: block`.",
    ),
];

/// List the rules, or show the manual of one
#[derive(clap::Args)]
pub struct Rules {
    /// A rule, such as push.force
    id: Option<String>,
    /// Print as JSON
    #[arg(long)]
    json: bool,
}

impl Rules {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        if let Some((id, manual)) =
            OTHER_FINDINGS.iter().find(|other| self.id.as_deref() == Some(other.0) && !self.json)
        {
            return writeln!(out, "{id} (no policy sets its decision)\n\n{manual}").map(|()| 0);
        }
        let unknown = |id| io::Error::other(format!("there is no rule `{id}`; `warden rules` lists them"));
        let chosen = self
            .id
            .as_ref()
            .map(|id| RULES.iter().find(|rule| rule.id == id).ok_or_else(|| unknown(id)))
            .transpose()?;
        match chosen {
            None if self.json => write_json(out, &RULES)?,
            Some(rule) if self.json => write_json(out, rule)?,
            None => RULES
                .iter()
                .try_for_each(|rule| writeln!(out, "{:<20} {:<5}  {}", rule.id, rule.default, rule.summary))?,
            Some(rule) => {
                writeln!(out, "{} (default: {})\n\n{}.\n{}", rule.id, rule.default, rule.summary, rule.explanation)?;
                writeln!(
                    out,
                    "\nFires on:\n  {}\n\nSilent on:\n  {}",
                    rule.fires.join("\n  "),
                    rule.silent.join("\n  ")
                )?;
            }
        }
        Ok(0)
    }
}
