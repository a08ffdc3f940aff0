//! Whether the guard would hold: each agent's wiring put to the test, the policy, and git's hooks.

use std::path::{Path, PathBuf};

use super::wired::{Found, WiredWith};
use super::{Agent, Check, Health, Wiring, WiringScope, change, find, rewrite};
use crate::agents::agent::Method;
use crate::agents::hook_command::{self, HookCommand};
use crate::agents::settings::{self, Place};
use crate::{Format, Request, disk, panics, plan, rules};

/// In seconds. `warden hook` gives up a little earlier, with a fault.
const LEAST_TIMEOUT: f64 = 30.0;

impl Wiring {
    /// Checks these agents, the policy and git's hooks. Each wired command is run, and sent an event to refuse.
    pub fn status(&self, agents: &[&'static Agent]) -> Vec<Check> {
        panics::caught(|| {
            let mut checks: Vec<_> = agents.iter().flat_map(|agent| self.check_agent(agent)).collect();
            if agents.is_empty() {
                checks.push(Check::fails(
                    "Agents",
                    "none was found, so nothing is guarded",
                    "install one, then run: warden init --global",
                ));
            }
            checks.extend(self.check_policy());
            checks.extend(self.check_git_hooks());
            checks.extend(self.check_checkpoints());
            checks
        })
        .unwrap_or_else(Check::after_panic)
    }

    fn check_agent(&self, agent: &'static Agent) -> Vec<Check> {
        let mut checks: Vec<_> = [WiringScope::Project, WiringScope::Global, WiringScope::Managed]
            .into_iter()
            .filter(|scope| *scope != WiringScope::Project || !self.is_in_home())
            .filter_map(|scope| self.check_wiring(agent, scope))
            .collect();
        checks.extend(self.check_plugin(agent));
        if checks.iter().all(|check| check.health == Health::Fails) {
            checks.extend(self.check_other_files(agent));
        }
        // One place is enough.
        if checks.iter().any(|check| check.health < Health::Fails) {
            for check in &mut checks {
                check.health = check.health.min(Health::Warning);
            }
        }
        if checks.is_empty() {
            checks.push(Check::fails(agent.title, "not wired", format!("warden init --{}", agent.format)));
        }
        checks
    }

    /// Wiring that `init` did not write: in an organisation's settings, or in another of the agent's files.
    fn check_other_files(&self, agent: &'static Agent) -> Vec<Check> {
        let Method::Hooks(hooks) = &agent.method else { return Vec::new() };
        let wired = self.wired_file(agent, WiringScope::Managed);
        let managed = self.managed_files(agent).into_iter().filter(|(path, _)| Some(path) != wired.as_ref());
        let managed = managed.map(|(path, _)| (path, WiringScope::Managed));
        let files = agent.settings.iter().filter(|file| file.can_hold_switches() && file.place != Place::Anywhere);
        let own = files.flat_map(|file| {
            let scope = if matches!(file.place, Place::User | Place::Home) {
                WiringScope::Global
            } else {
                WiringScope::Project
            };
            self.paths_of(agent, *file, scope).into_iter().map(move |path| (path, scope))
        });
        let check = |(path, scope): (PathBuf, WiringScope)| {
            let (found, file) =
                (Found::Changed(Some(hooks.command_before_every_call(&settings::read(&path))?)), self.shown(&path));
            let check = self.check_file(agent, scope, found, None, &file, &init_command(agent, scope));
            Some(check.unless(self.obstacle_in(agent, scope, &path), &file))
        };
        managed.chain(own).filter_map(check).collect()
    }

    /// `None` if nothing of warden is in this scope.
    fn check_wiring(&self, agent: &'static Agent, scope: WiringScope) -> Option<Check> {
        let listed = self.package_list(agent, scope);
        let path = listed.clone().or_else(|| self.wired_file(agent, scope))?;
        let (title, file) = (agent.title, self.shown(&path));
        let init = init_command(agent, scope);
        let fails = |detail: String, mend: &str| Some(Check::fails(title, detail, mend));
        let check = match change::read(&path).and_then(|text| Ok((find(agent, scope, text.as_deref())?, text))) {
            _ if listed.is_some() => Check::holds(title, format!("{file} loads the npm package, which was not run")),
            Err(cause) => return fails(format!("{file} is broken: {cause}"), &format!("correct it, then run: {init}")),
            Ok((Found::Nothing, _)) => return None,
            Ok((found, text)) => self.check_file(agent, scope, found, text.as_deref(), &file, &init),
        };
        if let Method::Plugin { manifest: Some(manifest), .. } = &agent.method
            && !self.folder(agent, scope)?.join(manifest.file).exists()
        {
            return fails(format!("{file} has no {} beside it", disk::name(manifest.file.as_ref())), &init);
        }
        Some(check.unless(self.obstacle(agent, scope), &file))
    }

    pub(super) fn check_file(
        &self,
        agent: &'static Agent,
        scope: WiringScope,
        found: Found,
        text: Option<&str>,
        file: &str,
        init: &str,
    ) -> Check {
        let title = agent.title;
        let afresh = format!("take warden out of {file}, then run: {init}");
        let (command, mend) = match &found {
            Found::Own(wired) => (hook_command::render(agent.wired_format(), &wired.program, true), init),
            Found::Changed(Some(command)) => (command.clone(), &*afresh),
            _ => return Check::fails(title, format!("{file} was changed, and may not send warden every call"), afresh),
        };
        if scope == WiringScope::Project && !self.is_safe_to_run(agent.wired_format(), &command) {
            return Check::fails(title, format!("`{command}` in {file} could be any program, so it was not run"), mend);
        }
        if let Err(cause) = self.probe(agent, &command) {
            return Check::fails(title, format!("`{command}` in {file} {cause}"), mend);
        }
        if let Found::Own(wired) = found {
            let fail_closed = wired.fail_closed || self.fails_closed(&self.guard, agent, scope);
            if rewrite(agent, scope, text, Some(&WiredWith { fail_closed, ..wired })).ok().flatten().as_deref() != text
            {
                return Check::fails(title, format!("the wiring in {file} is outdated"), init);
            }
        }
        if let Some(seconds) = text.and_then(|text| short_timeout(agent, scope, text)) {
            let detail =
                format!("the hook in {file} has {seconds} seconds, and a call that takes longer to judge runs");
            return Check::warning(
                title,
                detail,
                format!("give it at least {LEAST_TIMEOUT} seconds, or take its timeout out"),
            );
        }
        let reach = if scope == WiringScope::Project && !agent.searches_upward {
            ", if started in the project's root"
        } else {
            ""
        };
        let last_call = self.guard.journal().ok().and_then(|journal| journal.last_call(agent.format.name()));
        let last_call =
            last_call.map_or("it has not called yet".into(), |time| format!("it last called at {time:.16}Z"));
        Check::holds(title, format!("refuses a force push through {file}{reach}; {last_call}"))
    }

    /// A cloned repository's settings may name any command, and `status` must be safe to run in one.
    fn is_safe_to_run(&self, format: Format, command: &str) -> bool {
        hook_command::parse(format, command).is_some_and(|HookCommand { program, .. }| {
            let path = disk::physical(Path::new(&program));
            let is_elsewhere = Path::new(&program).is_absolute() && !path.starts_with(&self.project);
            program == "warden"
                || path == disk::physical(&self.executable)
                || (is_elsewhere && path.ends_with(crate::platform::programs::file_name("warden")))
        })
    }

    /// Sends `command` a subagent's force push, which no policy allows. It must answer as this program would.
    fn probe(&self, agent: &Agent, command: &str) -> Result<(), String> {
        let mut event = (agent.shell_event)("git push --force origin warden-status");
        event["cwd"] = self.project.to_string_lossy().into();
        event[agent.dialect.helper_key] = "status".into();
        event["probe"] = true.into();
        let event = event.to_string();
        let shell = crate::process::shell(command, &self.project, &self.environment);
        let ended = self.run_command(shell, &event).map_err(|error| format!("fails: {error}"))?;
        let wanted = self.guard.answer(event.as_bytes(), agent.wired_format());
        match ended.code {
            Some(code)
                if code == i32::from(wanted.exit_code)
                    && ended.stdout == wanted.stdout
                    && ended.stderr.contains(&wanted.stderr) =>
            {
                Ok(())
            }
            Some(126 | 127 | 9009) => Err("names a program that is missing or cannot be run".into()),
            Some(0) => Err("does not refuse a force push as this warden does".into()),
            _ => Err(format!("fails: {}", ended.complaint())),
        }
    }

    fn check_policy(&self) -> Vec<Check> {
        let report = self.guard.policy(&self.project);
        let files: Vec<_> = report.layers.iter().map(|layer| layer.name.as_str()).collect();
        if report.mistakes.is_empty() {
            let in_force =
                Check::holds("Policy", if files.is_empty() { "the defaults".into() } else { files.join(", ") });
            let observed = report.rules.iter().find(|rule| rule.value.starts_with("observe")).map(|rule| {
                let detail = format!("{} only observes, so calls are logged and not stopped", rule.source);
                Check::warning("Policy", detail, "when you trust it, take out `mode: observe`")
            });
            let idle = [
                (&report.ignored, "ignored"),
                (&report.waiting, "not in force until it is on origin's default branch"),
            ];
            let idle = idle.into_iter().filter_map(|(settings, why)| {
                Some(Check::warning("Policy", format!("{why}: {}", settings.first()?), "see all with: warden policy"))
            });
            return [in_force].into_iter().chain(observed).chain(idle).collect();
        }
        report
            .mistakes
            .iter()
            .map(|mistake| Check::fails("Policy", mistake, "correct it, then run: warden policy"))
            .collect()
    }

    /// Asks what the rule `hooks.inactive` would make of a commit, whatever the policy makes of that rule.
    fn check_git_hooks(&self) -> Option<Check> {
        let request = Request::command("git commit --allow-empty -m status").cwd(&self.project);
        let missing = self.guard.in_context(&request, |context| {
            let commit = plan::plan(&request.action, context.cwd, context.world, &[]);
            commit.steps.iter().find_map(|step| rules::missing_hooks(step, context))
        })?;
        Some(Check::fails("git hooks", "declared, but not installed", missing.install))
    }

    /// Names what a checkpoint here would have no room for.
    fn check_checkpoints(&self) -> Option<Check> {
        const NAMED: usize = 5;
        let limits = self.guard.in_folder(&self.project, |context| context.own.copy_limits());
        let uncovered = crate::journal::uncovered(&self.project, &limits, &self.environment);
        let mut names: Vec<_> = uncovered.iter().take(NAMED).map(|path| self.shown(path)).collect();
        if uncovered.len() > NAMED {
            names.push(format!("{} more", uncovered.len() - NAMED));
        }
        let detail = format!("not covered, for lack of room: {}", names.join(", "));
        let mend =
            "in your own policy, raise `copies.call_mb`, or list them under `copies.include` or `copies.exclude`";
        if uncovered.is_empty() { None } else { Some(Check::warning("Checkpoints", detail, mend)) }
    }

    /// A path as short as it can be clearly said.
    pub fn shown(&self, path: &Path) -> String {
        if let Ok(inside) = path.strip_prefix(&self.project) {
            inside.display().to_string()
        } else if let Some(inside) = self.environment.home().and_then(|home| path.strip_prefix(home).ok()) {
            Path::new("~").join(inside).display().to_string()
        } else {
            path.display().to_string()
        }
    }
}

fn init_command(agent: &Agent, scope: WiringScope) -> String {
    match scope {
        WiringScope::Project => format!("warden init --{}", agent.format),
        WiringScope::Global => format!("warden init --{} --global", agent.format),
        WiringScope::Managed => format!("sudo warden init --{} --managed", agent.format),
    }
}

/// The seconds after which the wired file has the agent give up on warden, if those are too few.
fn short_timeout(agent: &Agent, scope: WiringScope, text: &str) -> Option<f64> {
    let Method::Hooks(hooks) = &agent.method else { return None };
    let entries = hooks.entries_before_tool(&settings::parse(agent.wired_file_in(scope).as_ref(), text));
    let given =
        entries.iter().find_map(|entry| entry.hook["timeout"].as_f64().or(entry.hook["timeoutSec"].as_f64()))?;
    Some(if hooks.counts_milliseconds { given / 1000.0 } else { given }).filter(|seconds| *seconds < LEAST_TIMEOUT)
}
