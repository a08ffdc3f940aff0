//! The pipeline: a request to its steps, the steps through the rules, and the findings to a verdict.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::effect::{Effect, Step};
use crate::rules::{self, Context, Objection, RULES, Rule};
use crate::verdict::{Audience, printable};
use crate::world::{World, hidden};
use crate::{Environment, Explanation, Finding, Request, Verdict, disk, explain, limits, plan};

/// Findings kept for one call. More would tell nobody anything new.
const FINDINGS_KEPT: usize = 100;

/// Judges tool calls.
///
/// It keeps nothing from one call to the next, so it always sees the repository as it is, and threads may share it.
/// Judging prints nothing, writes nothing and takes no git lock.
#[derive(Debug, Clone)]
pub struct Guard {
    environment: Arc<Environment>,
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
        Guard { environment: Arc::new(environment) }
    }

    /// Works out what the call would do, and whether it may.
    ///
    /// This neither fails nor panics: a call that cannot be judged gets a `guard.fault` finding.
    pub fn judge(&self, request: &Request) -> Verdict {
        self.run(request, |_, _| {})
    }

    /// The verdict, with every effect that led to it.
    pub fn explain(&self, request: &Request) -> Explanation {
        let mut effects = Vec::new();
        let verdict = self.run(request, |steps, context| effects = explain::effects(steps, context));
        Explanation { verdict, effects }
    }

    /// The verdict on a call that could not even be read.
    pub(crate) fn fault(&self, cause: &str, request: &Request) -> Verdict {
        Verdict::new(vec![fault(cause)], audience(request), false)
    }

    fn run(&self, request: &Request, inspect: impl FnOnce(&[Step], &Context)) -> Verdict {
        let judge = AssertUnwindSafe(|| {
            let cwd = disk::physical(&std::path::absolute(&request.cwd).unwrap_or_else(|_| request.cwd.clone()));
            let world = World::new(self.environment.clone());
            let plan = plan::plan(&request.action, &cwd, &world);
            let context = Context { cwd: &cwd, world: &world };
            let mut findings = findings(&plan.steps, &context);
            inspect(&plan.steps, &context);
            findings.extend(world.faults().iter().map(|cause| fault(cause)));
            Verdict::new(findings, audience(request), plan.is_compound)
        });
        // The caller's thread may have a small stack, and an overflow cannot be caught.
        stacker::maybe_grow(limits::STACK_BYTES, limits::STACK_BYTES, || catch_unwind(judge)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            self.fault(&format!("warden failed: {}", cause.unwrap_or("a panic")), request)
        })
    }
}

fn audience(request: &Request) -> Audience {
    match request {
        Request { helper: true, .. } => Audience::Helper,
        Request { can_ask: false, .. } => Audience::AgentAlone,
        _ => Audience::Person,
    }
}

fn objections<'s>(steps: &'s [Step], context: &Context) -> impl Iterator<Item = (&'s Step, &'static Rule, Objection)> {
    steps
        .iter()
        .flat_map(move |step| RULES.iter().filter_map(move |rule| Some((step, *rule, (rule.check)(step, context)?))))
}

fn findings(steps: &[Step], context: &Context) -> Vec<Finding> {
    let mut seen = BTreeSet::new();
    let mut findings: Vec<Finding> = Vec::new();
    for (step, rule, Objection { harm, advice }) in objections(steps, context) {
        let origin = &step.origin;
        let span = origin.span.map(|span| [span.start, span.end]);
        // One finding for each rule and command. Reading a file and showing it are one harm in two commands.
        let is_new = seen.insert((rule.id, span, None))
            && (!matches!(step.effect, Effect::Read { .. }) || seen.insert((rule.id, None, Some(harm.clone()))));
        if !is_new || (findings.len() >= FINDINGS_KEPT && findings.iter().any(|finding| finding.rule == rule.id)) {
            continue;
        }
        if let Effect::Fault(cause) = &step.effect {
            findings.push(Finding { span, ..fault(cause) });
            continue;
        }
        let instead = origin.instead.as_ref().filter(|instead| objections(&instead.steps, context).next().is_none());
        findings.push(Finding {
            rule: rule.id.into(),
            decision: rule.default,
            reason: printable(&hidden::shown(&format!(
                "{} would {harm}.",
                origin.command.as_deref().unwrap_or("This call")
            ))),
            instead: instead.map(|instead| instead.line.clone()),
            advice: instead.is_none().then(|| advice.into()),
            span,
        });
    }
    findings
}

fn fault(cause: &str) -> Finding {
    Finding {
        rule: rules::FAULT.id.into(),
        decision: rules::FAULT.default,
        reason: printable(&hidden::shown(&format!("This call cannot be judged: {}.", cause.trim_end_matches('.')))),
        instead: None,
        advice: Some("Correct it, or split it into simpler calls.".into()),
        span: None,
    }
}
