//! The pipeline: a request to its steps, the steps through the rules, and the findings to a verdict.

mod added_rule;
mod admit;
mod checkpoints;
mod events;
mod explain;
mod findings;
mod hint;
mod masking;
mod policy_report;
mod prompt;
mod undoing;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use added_rule::AddedRule;
pub use explain::{Explanation, InWords};
use findings::RuleRunner;
pub use masking::Masked;

use crate::disk::absolute;
use crate::effect::Step;
use crate::forge::Tickets;
use crate::plan::Plan;
use crate::policy::{self, Extent, Policies};
use crate::request::{Action, Caller};
use crate::rules::{self, Context};
use crate::verdict::Audience;
use crate::world::World;
use crate::{Decision, Environment, Finding, PolicyError, Request, Verdict, approval, panics, plan, programs, view};

/// Judges tool calls.
///
/// It keeps nothing that could go stale, so it always sees the repository and the policy as they are, and threads
/// may share it. Judging prints nothing, writes nothing and takes no git lock.
#[derive(Debug, Clone)]
pub struct Guard {
    pub(crate) environment: Arc<Environment>,
    inline: Arc<[Arc<str>]>,
    added_rules: Arc<[AddedRule]>,
    memory: Arc<policy::Memory>,
}

impl Default for Guard {
    fn default() -> Self {
        Guard::new()
    }
}

impl Guard {
    /// A guard for calls that run in the environment of this process.
    pub fn new() -> Guard {
        Guard::with_environment(Environment::of_process())
    }

    /// A guard for calls that run with these variables. `HOME` says where the person's files are.
    pub fn with_environment(environment: Environment) -> Guard {
        Guard {
            environment: Arc::new(environment),
            inline: Arc::default(),
            added_rules: Arc::default(),
            memory: Arc::default(),
        }
    }

    /// Adds a policy, in YAML or JSON, that counts as the person's own does. Where two such policies set one rule,
    /// the stricter counts.
    ///
    /// ```
    /// # use warden_core::{Decision, Guard, Request};
    /// let guard = Guard::new().with_policy("custom: [{id: no-publish, command: npm publish}]")?;
    /// assert_eq!(guard.judge(&Request::command("sudo npm publish")).decision, Decision::Deny);
    /// # Ok::<(), warden_core::PolicyError>(())
    /// ```
    ///
    /// # Errors
    /// If the policy has a mistake.
    pub fn with_policy(self, policy: &str) -> Result<Guard, PolicyError> {
        panics::caught(|| policy::inline(policy, &rules::known()))
            .map_err(|panic| PolicyError(vec![panic.to_string()]))??;
        Ok(Guard { inline: self.inline.iter().cloned().chain([policy.into()]).collect(), ..self })
    }

    /// Adds a rule of the caller's own. It binds [`judge`](Guard::judge), [`admit`](Guard::admit) and
    /// [`answer`](Guard::answer), and no policy changes its `decision`.
    ///
    /// `check` is given each step of a call. To object, it says what the step would do, in words that follow "would".
    /// A panic in it is a `guard.fault` finding, beside those of the other rules.
    ///
    /// ```
    /// use warden_core::view::{Effect, FileEffect};
    /// use warden_core::{Decision, Guard, Request};
    ///
    /// let guard = Guard::new().with_rule("shop.migrations", Decision::Ask, |step, _call| {
    ///     let Effect::File(FileEffect::Write { path, .. }) = &step.effect else { return None };
    ///     let is_migration = path.path()?.iter().any(|part| part == "migrations");
    ///     is_migration.then(|| format!("change the migration {path}"))
    /// });
    /// let request = Request::command("echo > migrations/1.sql").cwd(std::env::temp_dir());
    /// assert_eq!(guard.judge(&request).findings[0].rule, "shop.migrations");
    /// ```
    #[must_use]
    pub fn with_rule(
        self,
        id: &str,
        decision: Decision,
        check: impl Fn(&view::Step, &view::Call) -> Option<String> + Send + Sync + 'static,
    ) -> Guard {
        let rule = AddedRule { id: id.into(), decision, check: Arc::new(check) };
        Guard { added_rules: self.added_rules.iter().cloned().chain([rule]).collect(), ..self }
    }

    /// With a plugin's options as the inline policy, unless the guard has one of its own. A mistake in them is a
    /// warning in each verdict.
    pub(crate) fn with_options(&self, options: &serde_json::Value) -> Guard {
        let is_given = options.as_object().is_some_and(|options| !options.is_empty());
        if is_given && self.inline.is_empty() {
            Guard { inline: [options.to_string().into()].into(), ..self.clone() }
        } else {
            self.clone()
        }
    }

    /// Works out what the call would do, and whether it may.
    ///
    /// This neither fails nor panics: a call that cannot be judged gets a `guard.fault` finding.
    pub fn judge(&self, request: &Request) -> Verdict {
        self.run(request, |findings, plan, context| concluded(findings, plan, context, request))
    }

    /// A JSON Schema of the policy file, for editors.
    pub fn policy_schema() -> serde_json::Value {
        policy::schema(&rules::known())
    }

    /// The verdict on a call that could not be read or judged.
    pub(crate) fn fault(&self, cause: &str, request: &Request) -> Verdict {
        let under_policy = || {
            self.in_context(request, |context| {
                verdict(vec![RuleRunner::new(context).fault(cause)], context, request, &[], false)
            })
        };
        panics::caught(under_policy).unwrap_or_else(|_| default_fault(cause, request))
    }

    /// The verdict on a call that has taken too long. Reading the policy may be what hangs, so that gets a second.
    fn overdue(&self, request: Request) -> Verdict {
        const CAUSE: &str = "it takes too long to work out what it would do";
        let (sender, verdicts) = std::sync::mpsc::channel();
        let (guard, call) = (self.clone(), request.clone());
        std::thread::spawn(move || drop(sender.send(guard.fault(CAUSE, &call))));
        verdicts.recv_timeout(std::time::Duration::from_secs(1)).unwrap_or_else(|_| default_fault(CAUSE, &request))
    }

    pub(crate) fn in_folder<T>(&self, folder: impl AsRef<Path>, work: impl FnOnce(&Context) -> T) -> T {
        self.in_context(&Request::any_in(folder.as_ref()), work)
    }

    pub(crate) fn in_context<T>(&self, request: &Request, work: impl FnOnce(&Context) -> T) -> T {
        let cwd = absolute(&crate::platform::paths::native(&request.cwd, &self.environment));
        let policies = Rc::new(Policies::new(
            self.environment.clone(),
            rules::known(),
            self.inline.clone(),
            self.memory.clone(),
            cwd.clone(),
        ));
        let mut world = World::new(self.environment.clone(), policies.clone());
        let own = policies.of(world.repo_at(&cwd).as_deref(), Extent::Basic);
        // A broken repository is a fault only for a call that needs it, so that must be found out afresh.
        if !world.faults().is_empty() {
            world = World::new(self.environment.clone(), policies.clone());
        }
        let repo = world.repo_at(&cwd);
        let helper = request.caller == Caller::Helper
            || (request.caller == Caller::AgentRun
                && policies.of(repo.as_deref(), Extent::Whole).agent_runs_are_helpers());
        let tickets = Tickets::default();
        let action = &request.action;
        work(&Context { cwd: &cwd, world: &world, policies: &policies, repo, own, helper, action, tickets })
    }

    fn run(&self, request: &Request, conclude: impl FnOnce(Vec<Finding>, &Plan, &Context) -> Verdict) -> Verdict {
        self.try_run(request, conclude).unwrap_or_else(|panic| self.fault(&panic.to_string(), request))
    }

    /// Plans the call and puts it to the rules, then hands over to `conclude`.
    fn try_run<T>(
        &self,
        request: &Request,
        conclude: impl FnOnce(Vec<Finding>, &Plan, &Context) -> T,
    ) -> Result<T, panics::Panic> {
        panics::caught(|| {
            let stand_in = self.stand_in(request);
            let judged = stand_in.as_ref().unwrap_or(request);
            self.in_context(judged, |context| {
                let mut plan = plan::plan(&judged.action, context.cwd, context.world, &context.own.wrappers());
                if stand_in.is_some() {
                    // A stand-in only adds to what is known of the tool, so no policy can hide a forge's tool behind one.
                    plan.steps.extend(plan::plan(&request.action, context.cwd, context.world, &[]).steps);
                }
                if request.likely.is_some()
                    && let Some(described) = self.described(request)
                {
                    // A guess may have taken the wrong key of the input.
                    let (folder, wrappers) = (absolute(&described.cwd), context.own.wrappers());
                    plan.steps.extend(plan::plan(&described.action, &folder, context.world, &wrappers).steps);
                }
                undoing::expand(&mut plan.steps);
                let findings = RuleRunner::new(context).with_added(&self.added_rules).findings(judged, &plan.steps);
                conclude(findings, &plan, context)
            })
        })
    }

    /// What is judged in the place of a tool that no agent's record describes: the verb of one of warden's own MCP
    /// tools, what its name suggests, or what a policy says of it.
    fn stand_in(&self, request: &Request) -> Option<Request> {
        let Action::Tool { name, input } = &request.action else { return None };
        if let Some(action) = programs::mcp_line(name, input).map(Action::Command).or_else(|| request.likely.clone()) {
            return Some(Request { action, ..request.clone() });
        }
        self.described(request)
    }

    /// What a policy says that the tool does.
    fn described(&self, request: &Request) -> Option<Request> {
        let Action::Tool { name, input } = &request.action else { return None };
        if request.is_harmless {
            return None;
        }
        let (action, folder) = self.in_context(request, |context| context.own.read_tool(name, input))?;
        Some(Request { action, cwd: request.cwd.join(folder), ..request.clone() })
    }
}

fn default_fault(cause: &str, request: &Request) -> Verdict {
    let finding = findings::fault(cause, policy::Setting::new(rules::FAULT.default, None));
    Verdict::new(vec![finding], Vec::new(), audience(request, request.caller != Caller::Main, &[]), false)
}

fn concluded(findings: Vec<Finding>, plan: &Plan, context: &Context, request: &Request) -> Verdict {
    let approvable = findings.is_empty() && approval::is_approvable(&request.action, &plan.steps, context, false);
    Verdict { approvable, ..verdict(findings, context, request, &plan.steps, plan.is_compound) }
}

fn verdict(findings: Vec<Finding>, context: &Context, request: &Request, steps: &[Step], is_compound: bool) -> Verdict {
    Verdict::new(findings, context.policies.mistakes(), audience(request, context.helper, steps), is_compound)
}

fn audience(request: &Request, helper: bool, steps: &[Step]) -> Audience {
    let changes_file = |step: &Step| step.file().is_some() && !step.effect.is_passive();
    let is_waived = request.ask_is_waived_on_files && steps.iter().any(changes_file);
    match (helper, request.can_ask && !is_waived) {
        (true, _) => Audience::Helper,
        (false, false) => Audience::AgentAlone,
        (false, true) => Audience::Person,
    }
}
