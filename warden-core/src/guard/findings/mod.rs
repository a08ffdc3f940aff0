//! Steps to findings: each rule's objection, at the decision that the policy gives it.

mod built_in;
mod custom;
mod raised;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use raised::{fault, of_judge, uncopied};

use super::added_rule::AddedRule;
use crate::action::Action;
use crate::effect::{FileEffect, GitEffect, Step};
use crate::plan::Plan;
use crate::policy::{Setting, Subject};
use crate::rules::{self, Context, RULES};
use crate::verdict::printable;
use crate::view::Call;
use crate::{Decision, Finding, Request, value};

/// Findings kept for one call. More would tell nobody anything new.
const FINDINGS_KEPT: usize = 100;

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

impl Draft {
    fn of_fault(finding: Finding) -> Draft {
        Draft { finding, harm: String::new(), candidates: Vec::new() }
    }
}

/// Keeps a call to one finding for each rule and command.
#[derive(Default)]
struct Seen {
    commands: BTreeSet<(String, Decision, Option<[usize; 2]>)>,
    /// Reading a file and showing it are one harm in two commands.
    harms_of_reads: BTreeSet<(String, Decision, String)>,
}

impl Seen {
    /// Whether the draft is new.
    fn insert(&mut self, Draft { finding, harm, .. }: &Draft, step: &Step) -> bool {
        let is_read = matches!(step.file(), Some(FileEffect::Read { .. } | FileEffect::ReadBelow(_)));
        self.commands.insert((finding.rule.clone(), finding.decision, finding.span))
            && (!is_read || self.harms_of_reads.insert((finding.rule.clone(), finding.decision, harm.clone())))
    }
}

/// In a loop, one command has other words each time round. An `instead` stays only if it fits this `repeat` too.
fn withdraw_instead(findings: &mut [Finding], repeat: &Draft) {
    let Draft { finding, candidates, .. } = repeat;
    if let Some(kept) = findings.iter_mut().find(|kept| kept.rule == finding.rule && kept.span == finding.span)
        && !kept.instead.as_ref().is_some_and(|line| candidates.contains(line))
    {
        kept.instead = None;
        kept.advice = kept.advice.take().or_else(|| finding.advice.clone());
    }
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
        let mut seen = Seen::default();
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
                if !seen.insert(&draft, step) {
                    withdraw_instead(&mut findings, &draft);
                    continue;
                }
                let Finding { rule, decision, .. } = &draft.finding;
                let is_like = |kept: &Finding| kept.rule == *rule && kept.decision == *decision;
                if findings.len() < FINDINGS_KEPT || !findings.iter().any(is_like) {
                    // A new stash would renumber those that the line goes on to take.
                    draft.candidates.retain(|_| !step.origin.adds_stash || last_stash_taken <= Some(position));
                    draft.candidates.retain(|_| !step.origin.adds_stash || !loses_in_another_turn(step, steps));
                    findings.push(self.offer(draft, Some(step)));
                }
            }
        }
        findings.extend(self.context.world.faults().iter().map(|cause| self.fault(cause)));
        if self.offers {
            let line = request.action.line().unwrap_or_default();
            for finding in &mut findings {
                finding.reason = self.context.secrets().quotable(&finding.reason, line);
            }
            if let Some(cause) = self.context.own.outdated() {
                findings
                    .push(Finding { advice: Some("Ask your user to upgrade warden.".into()), ..self.fault(&cause) });
            }
        }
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
        Some(Draft::of_fault(finding))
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
}

/// Whether a loop runs the step's command again and loses other files, which its stash would not hold.
fn loses_in_another_turn(step: &Step, steps: &[Step]) -> bool {
    let is_other_turn = |other: &&Step| !Rc::ptr_eq(&other.origin, &step.origin) && span(other) == span(step);
    let loses = |other: &Step| matches!(other.git(), Some(GitEffect::Discard { discard, .. }) if !discard.first_lost().is_empty());
    steps.iter().filter(is_other_turn).any(loses)
}
