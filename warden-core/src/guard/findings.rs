//! Steps to findings: each rule's objection, at the decision that the policy gives it.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::effect::{Effect, Instead, Step};
use crate::policy::{Custom, Layer, Matcher, Policy, Subject};
use crate::request::Action;
use crate::rules::{self, Context, RULES, Rule};
use crate::verdict::printable;
use crate::world::hidden;
use crate::{Decision, Finding, Request, pattern, plan};

/// Findings kept for one call. More would tell nobody anything new.
const FINDINGS_KEPT: usize = 100;
/// Steps that cannot be taken back. No policy lets a helper take them.
const ONE_WAY: &[&str] = &["push.protected", "push.force", "push.delete", "forge.merge"];

pub struct Judge<'c> {
    context: &'c Context<'c>,
    line: Option<&'c str>,
    /// False while an `instead` is being judged, whose findings need none of their own.
    offers: bool,
}

pub fn fault(cause: &str, decision: Decision, source: String) -> Finding {
    let reason = sentence(&format!("This call cannot be judged: {cause}"));
    Finding {
        rule: rules::FAULT.id.into(),
        decision,
        reason,
        instead: None,
        advice: Some(rules::FAULT_ADVICE.into()),
        span: None,
        source,
    }
}

fn sentence(text: &str) -> String {
    printable(&hidden::shown(&format!("{}.", text.trim_end_matches('.'))))
}

impl<'c> Judge<'c> {
    pub fn new(context: &'c Context<'c>, request: &'c Request) -> Self {
        Judge { context, line: request.action.line(), offers: true }
    }

    /// Even at `allow`, a fault is a finding, so that the person is warned.
    pub fn fault(&self, cause: &str) -> Finding {
        let setting = self.context.own.setting(&rules::FAULT.known(), None);
        fault(cause, setting.decision, setting.source())
    }

    pub fn findings(&self, request: &Request, steps: &[Step]) -> Vec<Finding> {
        let mut findings = self.on_request(request);
        let mut seen = BTreeSet::new();
        let last_stash_taken = steps.iter().rposition(|step| matches!(step.effect, Effect::TakeStash { .. }));
        for (position, step) in steps.iter().enumerate() {
            let policies = self.context.policies_for(step);
            let built_in = RULES.iter().filter_map(|rule| self.built_in(rule, step, &policies));
            for (finding, harm) in built_in.chain(policies.iter().flat_map(|policy| self.custom_on(step, policy))) {
                // One finding for each rule and command. Reading a file and showing it are one harm in two commands.
                let key = |span, harm| (finding.rule.clone(), finding.decision, span, harm);
                let is_new = seen.insert(key(finding.span, None))
                    && (!matches!(step.effect, Effect::Read { .. }) || seen.insert(key(None, Some(harm))));
                let is_like = |kept: &Finding| kept.rule == finding.rule && kept.decision == finding.decision;
                if is_new && (findings.len() < FINDINGS_KEPT || !findings.iter().any(is_like)) {
                    findings.push(self.with_instead(finding, step, last_stash_taken > Some(position)));
                }
            }
        }
        findings.extend(self.context.world.faults().iter().map(|cause| self.fault(cause)));
        findings
    }

    fn built_in(&self, rule: &Rule, step: &Step, policies: &[Rc<Policy>]) -> Option<(Finding, String)> {
        let span = step.origin.span.map(|span| [span.start, span.end]);
        if let Effect::Fault(cause) = &step.effect {
            return (rule.id == rules::FAULT.id).then(|| (Finding { span, ..self.fault(cause) }, String::new()));
        }
        let is_barred = self.context.helper && ONE_WAY.contains(&rule.id);
        // The call's own repository has a say in what protects the machine, and in acts on the forge.
        let binds_caller = rule.is_machine_rule || rule.id.starts_with("forge.");
        let counted = policies.get(..if binds_caller { policies.len() } else { 1 })?;
        let setting = |subject| {
            counted.iter().map(|policy| policy.setting(&rule.known(), subject)).max_by_key(|setting| setting.decision)
        };
        if !is_barred && setting(None)?.decision == Decision::Allow {
            return None;
        }
        let objection = (rule.check)(step, self.context)?;
        let subject = Subject { paths: step.paths(), branch: step.branch() };
        let setting = setting(Some(&subject))?;
        let (decision, source) = match setting.decision {
            Decision::Allow if is_barred => (Decision::Ask, "the helper rule".into()),
            Decision::Allow => return None,
            decision => (decision, setting.source()),
        };
        let reason =
            sentence(&format!("{} would {}", step.origin.command.as_deref().unwrap_or("This call"), objection.harm));
        let command = self.line.zip(span).and_then(|(line, [start, end])| line.get(start..end));
        let instead = objection
            .first
            .zip(command)
            .map(|(first, command)| format!("{first} && {command}"))
            .filter(|line| self.passes_alone(line));
        let advice = instead.is_none().then(|| objection.advice.into());
        Some((Finding { rule: rule.id.into(), decision, reason, instead, advice, span, source }, objection.harm))
    }

    /// Offers the command's safer form, unless that would be stopped too. A new stash would also renumber the others,
    /// so none is offered if the line `takes_stash` later.
    fn with_instead(&self, finding: Finding, step: &Step, takes_stash: bool) -> Finding {
        let fits =
            |instead: &&Instead| !(takes_stash && instead.adds_stash) && self.passes(&instead.line, &instead.steps);
        let is_built_in = finding.rule != rules::FAULT.id && RULES.iter().any(|rule| rule.id == finding.rule);
        match step.origin.instead.as_ref().filter(|instead| is_built_in && fits(instead)) {
            Some(instead) => Finding { instead: Some(instead.line.clone()), advice: None, ..finding },
            None => finding,
        }
    }

    fn passes(&self, line: &str, steps: &[Step]) -> bool {
        self.offers && Judge { offers: false, ..*self }.findings(&Request::command(line), steps).is_empty()
    }

    fn passes_alone(&self, line: &str) -> bool {
        let Context { cwd, world, own, .. } = self.context;
        self.offers && self.passes(line, &plan::plan(&Action::Command(line.into()), cwd, world, &own.wrappers()).steps)
    }

    fn custom_on(&self, step: &Step, policy: &Policy) -> Vec<(Finding, String)> {
        let fired = policy.custom().filter(|(rule, _)| rules::custom::fires(&rule.matcher, step, policy));
        let subject = || Subject { paths: step.paths(), branch: step.branch() };
        let finding = |(rule, layer): (&Custom, &Layer)| {
            let path = step.paths().first().map(|path| self.context.shown(path)).unwrap_or_default();
            let what =
                step.origin.command.clone().unwrap_or_else(|| {
                    if path.is_empty() { "This call".into() } else { format!("This call on {path}") }
                });
            let span = step.origin.span.map(|span| [span.start, span.end]);
            Some((self.custom(rule, layer, policy, &subject(), &what, span)?, path))
        };
        fired.filter_map(finding).collect()
    }

    /// The findings of the rules that look at the raw line or at the tool's name.
    fn on_request(&self, request: &Request) -> Vec<Finding> {
        let policy = &self.context.own;
        let finding = |(rule, layer): (&Custom, &Layer)| {
            let (what, span) = match &rule.matcher {
                Matcher::Tool(names) => {
                    let tool = request.tool.as_ref()?;
                    names.iter().find(|glob| pattern::matches(&glob.to_lowercase(), &tool.to_lowercase()))?;
                    (format!("The tool {tool}"), None)
                }
                Matcher::Regex(regex) if rule.decision > Decision::Allow => match regex.find(request.action.line()?) {
                    Ok(found) => ("This line".into(), Some(found?)),
                    Err(cause) => {
                        return Some(self.fault(&format!("the regex at {}:{} fails: {cause}", layer.name, rule.line)));
                    }
                },
                _ => return None,
            };
            let branch = self.context.world.checkout_at(self.context.cwd).and_then(|checkout| checkout.branch());
            self.custom(rule, layer, policy, &Subject { paths: Vec::new(), branch }, &what, span)
        };
        let mut findings: Vec<_> = policy.custom().filter_map(finding).collect();
        findings
            .dedup_by(|one, other| (&one.rule, one.decision, one.span) == (&other.rule, other.decision, other.span));
        findings
    }

    fn custom(
        &self,
        rule: &Custom,
        layer: &Layer,
        policy: &Policy,
        subject: &Subject,
        what: &str,
        span: Option<[usize; 2]>,
    ) -> Option<Finding> {
        (rule.decision > Decision::Allow && !policy.excepts_custom(rule, layer, subject)).then_some(())?;
        let instead = rule.instead.clone().filter(|line| self.passes_alone(line));
        let reason = rule.reason.as_ref().map_or_else(
            || format!("{what} is against the policy"),
            |reason| format!("{what} is against the policy: {reason}"),
        );
        let advice = instead.is_none().then(|| "Find another way, or ask your user.".into());
        Some(Finding {
            rule: printable(&rule.id),
            decision: rule.decision,
            reason: sentence(&reason),
            instead,
            advice,
            span,
            source: layer.name.clone(),
        })
    }
}
