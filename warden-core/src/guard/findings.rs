//! Steps to findings: each rule's objection, at the decision that the policy gives it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::added_rule::AddedRule;
use crate::action::Action;
use crate::effect::{FileEffect, GitEffect, Step};
use crate::policy::{Custom, Layer, Level, Matcher, Policy, RegexBudget, Setting, Subject};
use crate::rules::{self, Context, RULES, Rule, Scope};
use crate::value;
use crate::verdict::printable;
use crate::view::Call;
use crate::{Decision, Finding, Request, panics, pattern, plan::Plan};

/// Findings kept for one call. More would tell nobody anything new.
const FINDINGS_KEPT: usize = 100;

const CUSTOM_ADVICE: &str = "Do not get there by another route. If it is needed, ask your user.";

pub struct RuleRunner<'c> {
    context: &'c Context<'c>,
    /// False while an `instead` is being judged, whose findings need none of their own.
    offers: bool,
    added: &'c [AddedRule],
}

/// A finding, what it is about, and the commands that could be offered in its place, best first.
struct Draft {
    finding: Finding,
    harm: String,
    candidates: Vec<String>,
}

pub fn fault(cause: &str, setting: Setting) -> Finding {
    found(rules::FAULT.id, setting, &format!("This call cannot be judged: {cause}"), rules::FAULT_ADVICE)
}

fn found(rule: &str, setting: Setting, reason: &str, advice: &str) -> Finding {
    Finding {
        rule: printable(rule),
        decision: setting.level.decision(),
        observed: setting.observed,
        reason: sentence(reason),
        instead: None,
        advice: Some(advice.into()),
        span: None,
        source: setting.source(),
    }
}

/// For a deletion of which no safety copy can be made. `None` if the policy lets it pass.
pub fn uncopied(cause: &str, context: &Context) -> Option<Finding> {
    let reason = format!("This call would destroy content of which no safety copy can be made: {cause}");
    raised(&rules::UNCOPIED, &reason, "Move it aside instead, or ask your user.", context)
}

/// The judge's objection, which is no stricter than the policy lets it be.
pub fn of_judge(decision: Decision, reason: &str, context: &Context) -> Option<Finding> {
    let finding = raised(&rules::JUDGE, reason, "Find another way, or ask your user.", context)?;
    Some(Finding { decision: decision.min(finding.decision), ..finding })
}

/// The finding of a rule that the guard raises itself, at the decision that the policy gives it.
fn raised(rule: &Rule, reason: &str, advice: &str, context: &Context) -> Option<Finding> {
    let setting = context.own.setting(&rule.known(), None);
    if setting.is_off() { None } else { Some(found(rule.id, setting, reason, advice)) }
}

fn sentence(text: &str) -> String {
    printable(&value::shown(&format!("{}.", text.trim_end_matches('.'))))
}

fn subject_of(step: &Step) -> Subject<'_> {
    let target = step.operation().map(|operation| operation.target.names.clone()).unwrap_or_default();
    Subject { paths: Box::new(|| step.paths()), branch: step.branch(), target }
}

fn span(step: &Step) -> Option<[usize; 2]> {
    step.origin.span.map(|span| [span.start, span.end])
}

impl<'c> RuleRunner<'c> {
    pub fn new(context: &'c Context<'c>) -> Self {
        RuleRunner { context, offers: true, added: &[] }
    }

    pub fn with_added(self, added: &'c [AddedRule]) -> Self {
        RuleRunner { added, ..self }
    }

    /// Even at `allow`, a fault is a finding, so that the person is warned.
    pub fn fault(&self, cause: &str) -> Finding {
        fault(cause, self.context.own.setting(&rules::FAULT.known(), None))
    }

    pub fn findings(&self, request: &Request, steps: &[Step]) -> Vec<Finding> {
        let mut findings: Vec<_> = self.on_request(request).into_iter().map(|draft| self.offer(draft, None)).collect();
        let mut seen = BTreeSet::new();
        let call = Call::new(self.context);
        let last_stash_taken = steps
            .iter()
            .rposition(|step| matches!(step.git(), Some(GitEffect::TakeStash { .. } | GitEffect::UseStashList)));
        for (position, step) in steps.iter().enumerate() {
            let policies = self.context.policies_for(step);
            let is_here = step.process().is_some() && step.origin.cwd.as_os_str() == self.context.cwd;
            let inherited = self.context.above(if is_here { self.context.repo.clone() } else { step.repo() });
            let built_in = self
                .fault_in(step)
                .into_iter()
                .chain(RULES.iter().filter_map(|rule| self.built_in(rule, step, &policies, &inherited)));
            let custom = policies.iter().chain(&inherited).flat_map(|policy| self.custom_on(step, policy));
            for mut draft in built_in.chain(custom).chain(self.added_on(step, &call)) {
                // One finding for each rule and command. Reading a file and showing it are one harm in two commands.
                let finding = &draft.finding;
                let key = |span, harm| (finding.rule.clone(), finding.decision, span, harm);
                let is_read = matches!(step.file(), Some(FileEffect::Read { .. } | FileEffect::ReadBelow(_)));
                let is_new = seen.insert(key(finding.span, None))
                    && (!is_read || seen.insert(key(None, Some(draft.harm.clone()))));
                // In a loop, one command has other words each time round, and no one `instead` fits them all.
                let is_same_command = |kept: &&mut Finding| kept.rule == finding.rule && kept.span == finding.span;
                if let Some(kept) = findings
                    .iter_mut()
                    .find(is_same_command)
                    .filter(|kept| !is_new && !draft.candidates.iter().any(|line| kept.instead.as_ref() == Some(line)))
                {
                    kept.instead = None;
                    kept.advice = kept.advice.take().or_else(|| finding.advice.clone());
                }
                let is_like = |kept: &Finding| kept.rule == finding.rule && kept.decision == finding.decision;
                if is_new && (findings.len() < FINDINGS_KEPT || !findings.iter().any(is_like)) {
                    // A new stash would renumber those that the line goes on to take.
                    draft.candidates.retain(|_| !step.origin.adds_stash || last_stash_taken <= Some(position));
                    findings.push(self.offer(draft, Some(step)));
                }
            }
        }
        findings.extend(self.context.world.faults().iter().map(|cause| self.fault(cause)));
        for finding in findings.iter_mut().filter(|_| self.offers) {
            finding.reason =
                self.context.secrets().quotable(&finding.reason, request.action.line().unwrap_or_default());
        }
        let outdated = self.context.own.outdated().filter(|_| self.offers).map(|cause| self.fault(&cause));
        findings
            .extend(outdated.map(|fault| Finding { advice: Some("Ask your user to upgrade warden.".into()), ..fault }));
        findings
    }

    /// Gives the finding the first candidate that would itself pass, in the place of the step's command.
    fn offer(&self, Draft { finding, candidates, .. }: Draft, step: Option<&Step>) -> Finding {
        let Context { cwd, world, own, .. } = self.context;
        let passes = |line: &String| {
            if value::has_stand_in(line) || !self.context.secrets().find(line).is_empty() {
                return false;
            }
            let action = Action::line_in(self.context.action.dialect(), line.clone());
            let plan = Plan::rehearsal(
                &action,
                cwd,
                step.map_or(world, |step| &step.world),
                step.map(|step| &*step.origin),
                &own.wrappers(),
            );
            RuleRunner { offers: false, ..*self }.findings(&Request::command(line), &plan.steps).is_empty()
        };
        match candidates.into_iter().filter(|_| self.offers).find(passes) {
            Some(instead) => Finding { instead: Some(instead), advice: None, ..finding },
            None => finding,
        }
    }

    fn fault_in(&self, step: &Step) -> Option<Draft> {
        let finding = Finding { span: span(step), ..self.fault(rules::cause_of_fault(step, self.context)?) };
        Some(Draft { finding, harm: String::new(), candidates: Vec::new() })
    }

    /// What the `inherited` policies of superprojects set can only make the decision stricter.
    fn built_in(&self, rule: &Rule, step: &Step, policies: &[Rc<Policy>], inherited: &[Rc<Policy>]) -> Option<Draft> {
        let is_barred = self.context.helper && rule.is_one_way;
        if !is_barred
            && rule.default == Decision::Allow
            && !policies.iter().chain(inherited).any(|policy| policy.turns_on(rule.id))
        {
            return None;
        }
        let objection = (rule.check)(step, self.context)?;
        let binds_caller = rule.scope != Scope::Repository;
        let counted = policies.get(..if binds_caller { policies.len() } else { 1 })?;
        let subject = subject_of(step);
        let [own, above] = [counted, inherited]
            .map(|policies| policies.iter().map(|policy| policy.setting(&rule.known(), Some(&subject))));
        let above = above.filter(|setting| setting.level > rule.default.into());
        let mut setting = above.chain(own).max_by_key(Setting::strictness)?;
        if is_barred && setting.level < Level::Ask && setting.observed.is_none() {
            setting = Setting::new(Level::Ask, Some("the helper rule"));
            if counted.iter().all(|policy| policy.observes(&rule.known())) {
                setting = setting.only_observed();
            }
        }
        if setting.is_off() {
            return None;
        }
        let command = self.quoted(step).unwrap_or_else(|| "This call".into());
        let reason = format!("{command} would {}{}", objection.harm, self.written_at(step));
        let finding = Finding { span: span(step), ..found(rule.id, setting, &reason, objection.advice) };
        Some(Draft {
            finding,
            harm: objection.harm,
            candidates: objection.instead.into_iter().chain(step.origin.instead.clone()).collect(),
        })
    }

    /// A client of a database or a cloud is often given a password.
    fn quoted(&self, step: &Step) -> Option<String> {
        let command = step.origin.command.as_ref()?;
        let masked = |part| self.context.secrets().scrubbed(part);
        Some(match step.operation() {
            Some(_) => command.split('`').map(masked).collect::<Vec<_>>().join("`"),
            None => command.clone(),
        })
    }

    /// The file and line of a command in a script or a task, to end a sentence.
    fn written_at(&self, step: &Step) -> String {
        let at = step.origin.trail.written_at();
        at.map(|(path, line)| format!(" ({}:{line})", self.context.shown(path))).unwrap_or_default()
    }

    fn custom_on(&self, step: &Step, policy: &Policy) -> Vec<Draft> {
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
    fn added_on(&self, step: &Step, call: &Call) -> Vec<Draft> {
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
    fn on_request(&self, request: &Request) -> Vec<Draft> {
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
                        return Some(Draft { finding, harm: String::new(), candidates: Vec::new() });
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
