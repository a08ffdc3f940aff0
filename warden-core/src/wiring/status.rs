//! Whether the guard would hold: each agent's wiring put to the test, the policy, and git's hooks.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::{Agent, Found, Scope, Wire, Wiring, change, hook_command};

use crate::{Format, RULES, Request, disk, plan};

/// How one part of the guard stands. A later variant is worse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// It works.
    Holds,
    /// It works, and something about it should be mended.
    Warning,
    /// The guard would not hold here.
    Fails,
}

/// The result of checking one part of the guard.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// An agent, the policy, git's hooks or a branch.
    pub subject: String,
    /// How it stands.
    pub health: Health,
    /// What was found.
    pub detail: String,
    /// The command or the step that mends it.
    pub mend: Option<String>,
}

impl Check {
    pub(super) fn holds(subject: &str, detail: impl Into<String>) -> Check {
        Check { subject: subject.into(), health: Health::Holds, detail: detail.into(), mend: None }
    }

    pub(super) fn fails(subject: &str, detail: impl Into<String>, mend: impl Into<String>) -> Check {
        Check { health: Health::Fails, mend: Some(mend.into()), ..Check::holds(subject, detail) }
    }

    pub(super) fn warning(subject: &str, detail: impl Into<String>, mend: impl Into<String>) -> Check {
        Check { health: Health::Warning, ..Check::fails(subject, detail, mend) }
    }
}

impl Wiring {
    /// Checks these agents, the policy and git's hooks. Each wired command is run, and sent an event to refuse.
    pub fn status(&self, agents: &[&'static Agent]) -> Vec<Check> {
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
        checks
    }

    fn check_agent(&self, agent: &Agent) -> Vec<Check> {
        let mut checks: Vec<_> =
            [Scope::Project, Scope::Global].into_iter().filter_map(|scope| self.check_wiring(agent, scope)).collect();
        // Either scope is enough.
        if checks.iter().any(|check| check.health < Health::Fails) {
            checks.iter_mut().for_each(|check| check.health = check.health.min(Health::Warning));
        }
        if checks.is_empty() {
            checks.push(Check::fails(agent.title, "not wired", format!("warden init --{}", agent.format)));
        }
        checks
    }

    /// `None` if nothing of warden is in this scope.
    fn check_wiring(&self, agent: &Agent, scope: Scope) -> Option<Check> {
        let listed = agent.package_list(self, scope);
        let path = listed.clone().or_else(|| agent.file(self, scope))?;
        let (title, file) = (agent.title, self.shown(&path));
        let init = format!("warden init --{}{}", agent.format, if scope == Scope::Global { " --global" } else { "" });
        let fails = |detail: String, mend: &str| Some(Check::fails(title, detail, mend));
        let check = match change::read(&path).and_then(|text| Ok((agent.find(text.as_deref())?, text))) {
            _ if listed.is_some() => Check::holds(title, format!("{file} loads the npm package, which was not run")),
            Err(cause) => return fails(format!("{file} is broken: {cause}"), &format!("correct it, then run: {init}")),
            Ok((Found::Nothing, _)) => return None,
            Ok((found, text)) => self.check_file(agent, scope, found, text.as_deref(), &file, &init),
        };
        match self.obstacle(agent, scope).filter(|_| check.health < Health::Fails) {
            Some(obstacle) => fails(format!("wired in {file}, but {}", obstacle.cause), &obstacle.mend),
            None => Some(check),
        }
    }

    fn check_file(
        &self,
        agent: &Agent,
        scope: Scope,
        found: Found,
        text: Option<&str>,
        file: &str,
        init: &str,
    ) -> Check {
        let title = agent.title;
        let afresh = format!("take warden out of {file}, then run: {init}");
        let (command, mend) = match &found {
            Found::Own(wire) => (hook_command::render(agent.format, &wire.program, true), init),
            Found::Changed(Some(command)) => (command.clone(), &*afresh),
            _ => return Check::fails(title, format!("{file} was changed, and may not send warden every call"), afresh),
        };
        if scope == Scope::Project && !self.is_safe_to_run(agent.format, &command) {
            return Check::fails(title, format!("`{command}` in {file} could be any program, so it was not run"), mend);
        }
        if let Err(cause) = self.probe(agent.format, &command) {
            return Check::fails(title, format!("`{command}` in {file} {cause}"), mend);
        }
        if let Found::Own(wire) = found {
            let fail_closed = wire.fail_closed || self.fails_closed(&self.guard, scope);
            if agent.rewrite(text, Some(&Wire { fail_closed, ..wire })).ok().flatten().as_deref() != text {
                return Check::fails(title, format!("the wiring in {file} is outdated"), init);
            }
        }
        let reach =
            if scope == Scope::Project && !agent.searches_upward { ", if started in the project's root" } else { "" };
        let last_call = self.guard.journal().ok().and_then(|journal| journal.last_call(agent.format.name()));
        let last_call =
            last_call.map_or("it has not called yet".into(), |time| format!("it last called at {time:.16}Z"));
        Check::holds(title, format!("refuses a force push through {file}{reach}; {last_call}"))
    }

    /// A cloned repository's settings may name any command, and `status` must be safe to run in one.
    fn is_safe_to_run(&self, format: Format, command: &str) -> bool {
        hook_command::parse(format, command).is_some_and(|Wire { program, .. }| {
            let path = disk::physical(Path::new(&program));
            let is_elsewhere = Path::new(&program).is_absolute() && !path.starts_with(&self.project);
            program == "warden"
                || path == disk::physical(&self.executable)
                || (is_elsewhere && path.ends_with("warden"))
        })
    }

    /// Sends `command` a helper's force push, which no policy allows. It must answer as this program would.
    fn probe(&self, format: Format, command: &str) -> Result<(), String> {
        let input = json!({"command": "git push --force origin warden-status"});
        let mut event = match format {
            Format::Opencode | Format::Pi => json!({"event": "tool_call", "tool": "bash", "args": input}),
            Format::Copilot => json!({"sessionId": "status", "toolName": "bash", "toolArgs": input}),
            Format::Gemini => {
                json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": input})
            }
            Format::Cursor => {
                json!({"hook_event_name": "preToolUse", "cursor_version": "", "tool_name": "Shell", "tool_input": input})
            }
            Format::Claude | Format::Codex => {
                json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": input})
            }
        };
        (event["cwd"], event["agent_id"]) = (self.project.to_string_lossy().into(), "status".into());
        event["probe"] = true.into();
        let event = event.to_string();
        let ended = self.run("sh", &["-c", command], &event).map_err(|error| format!("fails: {error}"))?;
        let wanted = self.guard.answer(event.as_bytes(), format);
        match ended.code {
            Some(code)
                if code == i32::from(wanted.exit_code)
                    && ended.stdout == wanted.stdout
                    && ended.stderr.contains(&wanted.stderr) =>
            {
                Ok(())
            }
            Some(126 | 127) => Err("names a program that is missing or cannot be run".into()),
            Some(0) => Err("does not refuse a force push as this warden does".into()),
            _ => Err(format!("fails: {}", ended.complaint())),
        }
    }

    fn check_policy(&self) -> Vec<Check> {
        let report = self.guard.policy(&self.project);
        let files: Vec<_> = report.layers.iter().map(|layer| layer.name.as_str()).collect();
        if report.mistakes.is_empty() {
            return vec![Check::holds(
                "Policy",
                if files.is_empty() { "the defaults".into() } else { files.join(", ") },
            )];
        }
        report
            .mistakes
            .iter()
            .map(|mistake| Check::fails("Policy", mistake, "correct it, then run: warden policy"))
            .collect()
    }

    /// Puts a commit to the rule `hooks.inactive`, which knows the hook managers, whatever the policy makes of it.
    fn check_git_hooks(&self) -> Option<Check> {
        const COMMIT: &str = "git commit --allow-empty -m status";
        let request = Request::command(COMMIT).cwd(&self.project);
        let rule = RULES.iter().find(|rule| rule.id == "hooks.inactive")?;
        let instead = self.guard.in_context(&request, |context| {
            let commit = plan::plan(&request.action, context.cwd, context.world, &[]);
            commit.steps.iter().find_map(|step| (rule.check)(step, context)?.instead)
        })?;
        let install = instead.trim_end_matches(COMMIT).trim_end_matches(" && ");
        Some(Check::fails("git hooks", "declared, but not installed", install))
    }

    /// A path as short as it can be clearly said.
    pub fn shown(&self, path: &Path) -> String {
        let in_home = || Some(Path::new("~").join(path.strip_prefix(self.environment.home()?).ok()?));
        path.strip_prefix(&self.project)
            .ok()
            .map(Into::into)
            .or_else(in_home)
            .unwrap_or(path.into())
            .display()
            .to_string()
    }
}
