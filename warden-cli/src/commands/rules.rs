use std::io::{self, Write};

use warden_core::RULES;

use super::write_json;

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
        let unknown = |id: &str| {
            let family = id.split('.').next();
            let kin: Vec<_> =
                RULES.iter().map(|rule| rule.id).filter(|known| known.split('.').next() == family).collect();
            let help = if kin.is_empty() {
                "`warden rules` lists them".into()
            } else {
                format!("use one of {}", kin.join(", "))
            };
            io::Error::other(format!("there is no rule `{id}`; {help}"))
        };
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
                if !rule.fires.is_empty() {
                    writeln!(
                        out,
                        "\nFires on:\n  {}\n\nSilent on:\n  {}",
                        rule.fires.join("\n  "),
                        rule.silent.join("\n  ")
                    )?;
                }
            }
        }
        Ok(0)
    }
}
