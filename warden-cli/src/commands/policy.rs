use std::io::{self, Write};
use std::path::PathBuf;

use warden_core::{Guard, Sourced};

use super::{one_line, require_folder, write_json};

/// Show the policy in force and where each setting came from. Exits 1 if a policy has a mistake
#[derive(clap::Args)]
pub struct Policy {
    /// Show the policy of this folder
    #[arg(long, short = 'C', value_name = "FOLDER", default_value = ".")]
    cwd: PathBuf,
    /// Print as JSON
    #[arg(long)]
    json: bool,
    /// Print the JSON Schema of the policy file, for editors
    #[arg(long)]
    schema: bool,
}

impl Policy {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        if self.schema {
            return write_json(out, &Guard::policy_schema()).map(|()| 0);
        }
        require_folder(&self.cwd)?;
        let report = Guard::new().policy(&self.cwd);
        if self.json {
            write_json(out, &report)?;
        } else {
            let tables = [
                ("Files", &report.layers),
                ("Rules", &report.rules),
                ("Protected branches", &report.protected_branches),
                ("Custom rules", &report.custom),
                ("Exceptions", &report.exceptions),
                ("Wrappers", &report.wrappers),
            ];
            let notes = [
                ("Waiting for review: these count once they are on origin's default branch", report.waiting.clone()),
                ("Ignored", report.ignored.clone()),
                ("Mistakes", report.mistakes.clone()),
            ];
            let sections = tables
                .map(|(title, rows)| (title, aligned(rows)))
                .into_iter()
                .chain(notes)
                .filter(|section| !section.1.is_empty());
            let section = |(title, lines): (&str, Vec<String>)| {
                lines.iter().fold(format!("{title}\n"), |text, line| format!("{text}  {}\n", one_line(line)))
            };
            write!(out, "{}", sections.map(section).collect::<Vec<_>>().join("\n"))?;
        }
        Ok(u8::from(!report.mistakes.is_empty()))
    }
}

fn aligned(rows: &[Sourced]) -> Vec<String> {
    let width =
        |cell: fn(&Sourced) -> &String| rows.iter().map(|row| cell(row).chars().count()).max().unwrap_or(0).min(60);
    let (names, values) = (width(|row| &row.name), width(|row| &row.value));
    rows.iter()
        .map(|row| format!("{:names$}  {:values$}  {}", row.name, row.value, row.source).trim_end().into())
        .collect()
}
