//! `init` and `uninstall`, which take the same options.

use std::io::{self, Write};

use warden_core::Guard;
use warden_core::wiring::{AGENTS, Agent, Change, Options, Outcome, Wiring, WiringScope};

use super::agents::Named;
use crate::commands::one_line;

#[derive(clap::Args)]
pub struct Choices {
    /// In this repository's settings (the default)
    #[arg(long, conflicts_with = "global")]
    project: bool,
    /// In your own settings, for every folder
    #[arg(long)]
    global: bool,
    /// In the managed settings, for everyone on this machine. It takes an administrator
    #[arg(long, conflicts_with_all = ["project", "global", "preset", "mcp", "auto"])]
    managed: bool,
    /// With a starter policy of this preset, such as `protected`
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// With no hint on the conventions at an agent's start
    #[arg(long)]
    no_hint: bool,
    /// With `warden mcp` as an MCP server
    #[arg(long)]
    mcp: bool,
    /// With auto mode turned on, in your own policy
    #[arg(long, conflicts_with = "preset")]
    auto: bool,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    agents: Named,
}

impl Choices {
    pub fn init(self, wiring: &Wiring, out: &mut impl Write) -> io::Result<u8> {
        // An administrator's own agents say nothing of which ones other people have.
        let found = if self.managed { with_managed_settings() } else { wiring.present() };
        let options = self.options(found.clone(), wiring)?;
        let present = self.agents.or(found);
        for agent in present.iter().filter(|agent| options.agents.iter().all(|kept| kept.format != agent.format)) {
            writeln!(
                out,
                "⚠ {} takes no hooks from a project: run `warden init --{} --global`",
                agent.title, agent.format
            )?;
        }
        if present.is_empty() {
            let flags: Vec<_> = AGENTS.iter().map(|agent| format!("--{}", agent.format)).collect();
            return Err(io::Error::other(format!("no agent was found: name yours with {}", flags.join(", "))));
        }
        let failed = self.carry_out(&wiring.init(&options)?, wiring, out)?;
        let wired: Vec<_> = options.agents.iter().copied().filter(|agent| !failed.contains(&agent.title)).collect();
        if !self.dry_run && !wired.is_empty() {
            for agent in &wired {
                if self.mcp
                    && let Some(step) = wiring.mcp_step(agent, options.scope)
                {
                    writeln!(out, "→ {}: {step}", agent.title)?;
                }
            }
            notes(&wired, options.scope, wiring, out)?;
        }
        Ok(u8::from(!failed.is_empty()))
    }

    pub fn uninstall(self, wiring: &Wiring, out: &mut impl Write) -> io::Result<u8> {
        let agents = if self.managed { with_managed_settings() } else { AGENTS.to_vec() };
        let mut changes = wiring.uninstall(&self.options(agents, wiring)?)?;
        changes.retain(|change| change.outcome != Outcome::Unchanged);
        let failed = self.carry_out(&changes, wiring, out)?;
        let (here, there) = if self.global { ("your own", "without") } else { ("this project's", "with") };
        if changes.is_empty() {
            writeln!(
                out,
                "No hook or plugin of warden's is in {} settings.",
                if self.managed { "the managed" } else { here }
            )?;
        }
        if !self.managed {
            writeln!(
                out,
                "For the other settings, run this {there} --global. To remove what --mcp, --auto or --preset wrote, give that option too."
            )?;
        }
        if let Ok(journal) = Guard::new().journal()
            && journal.folder().exists()
        {
            writeln!(out, "The log and the safety copies stay in {}.", one_line(&wiring.shown(journal.folder())))?;
        }
        Ok(u8::from(!failed.is_empty()))
    }

    fn options(&self, unless_named: impl IntoIterator<Item = &'static Agent>, wiring: &Wiring) -> io::Result<Options> {
        let scope = match (self.managed, self.global) {
            (true, _) => WiringScope::Managed,
            (false, true) => WiringScope::Global,
            (false, false) => WiringScope::Project,
        };
        if scope == WiringScope::Project && wiring.is_in_home() {
            return Err(io::Error::other("the home folder is no project: add --global, or go to a project's folder"));
        }
        // An agent with no project settings is wired for every folder, which must have been asked for.
        let fits = |agent: &&Agent| scope != WiringScope::Project || agent.has_project_settings();
        let mut agents = self.agents.or(unless_named.into_iter().filter(fits));
        agents.retain(|agent| !self.project || fits(agent));
        Ok(Options { agents, scope, preset: self.preset.clone(), hint: !self.no_hint, mcp: self.mcp, auto: self.auto })
    }

    /// One file's failure does not stop the others. Returns the owners of those that failed.
    fn carry_out(&self, changes: &[Change], wiring: &Wiring, out: &mut impl Write) -> io::Result<Vec<&'static str>> {
        let results = changes.iter().map(|change| match &change.outcome {
            Outcome::Broken(cause) => Err(cause.clone()),
            _ if self.dry_run => Ok(()),
            _ => change.apply().map_err(|error| match error.kind() {
                io::ErrorKind::PermissionDenied if self.managed => "only an administrator may write it".into(),
                _ => error.to_string(),
            }),
        });
        // All is done before anything is printed, so that a closed pipe cannot leave it half done.
        let results: Vec<_> = results.collect();
        let mut failed = Vec::new();
        for (change, result) in changes.iter().zip(results) {
            let file = wiring.shown(&change.path);
            let did = |done: &str, to_do: &str| {
                if self.dry_run { format!("would {to_do} {file}") } else { format!("{done} {file}") }
            };
            let (mark, what) = match (&result, &change.outcome) {
                (Err(cause), _) => ('✖', format!("left {file} alone: {cause}")),
                (_, Outcome::Kept(reason)) => ('⚠', format!("kept {file}: {reason}")),
                (_, Outcome::Write(_)) if change.creates() => ('✔', did("created", "create")),
                (_, Outcome::Write(_)) => ('✔', did("updated", "update")),
                (_, Outcome::Remove) => ('✔', did("removed", "remove")),
                _ => ('✔', format!("{file} is up to date")),
            };
            writeln!(out, "{mark} {}: {}", change.owner, one_line(&what))?;
            if self.dry_run {
                for line in change.diff() {
                    writeln!(out, "    {}", one_line(&line))?;
                }
            }
            if result.is_err() {
                failed.push(change.owner);
            }
        }
        Ok(failed)
    }
}

fn with_managed_settings() -> Vec<&'static Agent> {
    AGENTS.iter().copied().filter(|agent| agent.has_managed_settings()).collect()
}

/// What the person must still know or do.
fn notes(agents: &[&Agent], scope: WiringScope, wiring: &Wiring, out: &mut impl Write) -> io::Result<()> {
    if scope == WiringScope::Managed
        && let Some(flaw) = wiring.unfit_for_everyone()
    {
        writeln!(out, "⚠ {}: install warden in a folder such as /usr/local/bin, and run this again", one_line(&flaw))?;
    }
    for agent in agents {
        if let Some(step) = wiring.remaining_step(agent, scope) {
            writeln!(out, "→ {}: {}", agent.title, one_line(&step))?;
        }
    }
    let rooted: Vec<_> = agents
        .iter()
        .filter(|agent| agent.has_project_settings() && !agent.searches_upward)
        .map(|agent| agent.title)
        .collect();
    if scope == WiringScope::Project && !rooted.is_empty() {
        writeln!(
            out,
            "→ Start {} in the project's root. `warden init --global` holds in every folder.",
            rooted.join(", ")
        )?;
    }
    writeln!(out, "Restart any agent that is running. `warden status` tests the wiring.")
}
