//! What a user's own rules make of a call: those in a policy, and those that a Rust program has added.

use std::collections::BTreeSet;

use super::{Draft, RuleRunner, found, span, subject_of};
use crate::effect::Step;
use crate::guard::added_rule::AddedRule;
use crate::policy::{Custom, Layer, Level, Matcher, Policy, RegexBudget, Setting, Subject};
use crate::view::Call;
use crate::{Decision, Finding, Request, panics, pattern, rules};

const CUSTOM_ADVICE: &str = "Do not get there by another route. If it is needed, ask your user.";

impl RuleRunner<'_> {
    pub(super) fn custom_on(&self, step: &Step, policy: &Policy) -> Vec<Draft> {
        let draft = |(rule, layer): (&Custom, &Layer)| {
            let subject = subject_of(step);
            let path = step.paths().first().map(|path| self.context.shown(path));
            let what = self.quoted(step).or(path.as_ref().map(|path| format!("This call on {path}")));
            let draft = custom(rule, layer, policy, &subject, what.as_deref().unwrap_or("This call"), span(step))?;
            Some(Draft { harm: path.unwrap_or_default(), ..draft })
        };
        let on_folder = |(rule, layer): (&Custom, &Layer)| {
            rules::custom::covered_below(&rule.matcher, step, policy).find_map(|file| {
                let path = self.context.shown(&file);
                let what = format!("{}, which would read {path},", self.quoted(step).as_deref().unwrap_or("This call"));
                let subject = Subject { paths: Box::new(|| vec![file.clone()]), ..subject_of(step) };
                Some(Draft { harm: path, ..custom(rule, layer, policy, &subject, &what, span(step))? })
            })
        };
        let check = |own: (&Custom, &Layer)| {
            if rules::custom::fires(&own.0.matcher, step, policy) { draft(own) } else { on_folder(own) }
        };
        policy.custom().take_while(|_| step.world.affords(16)).filter_map(check).collect()
    }

    /// The findings of the rules that a Rust program has added.
    pub(super) fn added_on(&self, step: &Step, call: &Call) -> Vec<Draft> {
        if self.added.is_empty() {
            return Vec::new();
        }
        let public_step = call.step(step);
        let draft = |rule: &AddedRule| {
            let (finding, harm) = match panics::caught(|| (rule.check)(&public_step, call)) {
                Ok(harm) => {
                    let (harm, command) = (harm?, step.origin.command.as_deref().unwrap_or("This call"));
                    let setting = Setting::new(rule.decision, Some("the program"));
                    let finding = found(&rule.id, setting, &format!("{command} would {harm}"), CUSTOM_ADVICE);
                    (Finding { span: span(step), ..finding }, harm)
                }
                Err(panic) => (self.fault(&format!("the rule {} failed: {}", rule.id, panic.0)), String::new()),
            };
            Some(Draft { finding, harm, candidates: Vec::new() })
        };
        self.added.iter().filter(|rule| rule.decision > Decision::Allow).filter_map(draft).collect()
    }

    /// The findings of the rules that look at the raw line or at the tool's name.
    pub(super) fn on_request(&self, request: &Request) -> Vec<Draft> {
        let inherited = self.context.above(self.context.repo.clone());
        let layers = [&self.context.own].into_iter().chain(&inherited).flat_map(|policy| &policy.layers);
        let drafts = layers.flat_map(|layer| self.of_layer(layer, request));
        // The work tree's copy of a file repeats the rules of the reviewed one.
        let mut seen = BTreeSet::new();
        drafts
            .filter(|Draft { finding, .. }| seen.insert((finding.rule.clone(), finding.decision, finding.span)))
            .collect()
    }

    fn of_layer(&self, layer: &Layer, request: &Request) -> Vec<Draft> {
        let may_match = |rule: &&Custom| match &rule.matcher {
            Matcher::Regex(regex) => {
                rule.level > Level::Allow && request.action.line().is_some_and(|line| regex.may_match(line))
            }
            matcher => matches!(matcher, Matcher::Tool(_)),
        };
        let rules: Vec<_> = layer.custom.iter().filter(may_match).collect();
        let mut budget =
            RegexBudget::new(rules.iter().filter(|rule| matches!(rule.matcher, Matcher::Regex(_))).count());
        let draft = |rule: &Custom| {
            let (what, span) = match &rule.matcher {
                Matcher::Tool(names) => {
                    let tool = request.tool.as_ref()?;
                    names.iter().find(|glob| pattern::matches(&glob.to_lowercase(), &tool.to_lowercase()))?;
                    (format!("The tool {tool}"), None)
                }
                Matcher::Regex(regex) => match regex.find(request.action.line()?, &mut budget) {
                    Ok(found) => ("This line".into(), Some(found?)),
                    Err(cause) => {
                        let finding = self.fault(&format!("the regex at {}:{} fails: {cause}", layer.name, rule.line));
                        return Some(Draft::of_fault(finding));
                    }
                },
                _ => return None,
            };
            let branch = self
                .context
                .world
                .checkout_at(self.context.cwd)
                .and_then(|checkout| checkout.branch())
                .map(|branch| branch.shown());
            custom(
                rule,
                layer,
                &self.context.own,
                &Subject { paths: Box::new(Vec::new), branch, target: Vec::new() },
                &what,
                span,
            )
        };
        rules.into_iter().filter_map(draft).collect()
    }
}

fn custom(
    rule: &Custom,
    layer: &Layer,
    policy: &Policy,
    subject: &Subject,
    what: &str,
    span: Option<[usize; 2]>,
) -> Option<Draft> {
    let setting = policy.custom_setting(rule, layer, subject);
    if setting.is_off() {
        return None;
    }
    let why = rule.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    let finding =
        Finding { span, ..found(&rule.id, setting, &format!("{what} is against the policy{why}"), CUSTOM_ADVICE) };
    Some(Draft { finding, harm: String::new(), candidates: rule.instead.iter().cloned().collect() })
}
