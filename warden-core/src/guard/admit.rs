//! What a hook does beyond judging: it honours an approval, asks the model judge, takes a checkpoint, and logs.

use super::{Guard, audience, findings, prompt};
use crate::effect::{RemoteEffect, Step};
use crate::journal::{Journal, Kept, Record, fingerprint};
use crate::rules::{self, Context};
use crate::verdict::Audience;
use crate::{Decision, Finding, Request, Verdict, panics};

const LIBRARY: &str = "library";

/// Who is calling.
#[derive(Default, Clone, Copy)]
pub(crate) struct Run<'a> {
    /// The dialect of its events.
    pub agent: &'a str,
    /// The agent's id for the conversation.
    pub id: &'a str,
    /// Its id for the subagent that calls. Empty for the main agent.
    pub helper: &'a str,
    /// Its id for the call, if it has one.
    pub call: &'a str,
    /// Whether the agent does not wait for the call to end.
    pub in_background: bool,
}

impl Run<'_> {
    pub fn is_of_library(&self) -> bool {
        self.agent == LIBRARY
    }

    /// What its events before and after the call have in common. `summary` stands in for an id.
    pub fn call_key(&self, summary: impl FnOnce() -> String) -> String {
        format!("{}\0{}", self.key(), if self.call.is_empty() { summary() } else { self.call.into() })
    }

    pub fn key(&self) -> String {
        format!("{}\0{}", self.agent, self.id)
    }
}

impl Guard {
    /// Judges a call that is about to run, and does what the hook does: it takes a checkpoint of what the call could
    /// destroy, logs a stop, and lets through once what the person has approved. If no copy can be made, a deletion
    /// becomes an ask and an overwrite gets a warning. When the call has run, see [`Guard::review`].
    pub fn admit(&self, request: &Request) -> Verdict {
        self.admit_from(request, Run { agent: LIBRARY, ..Run::default() })
    }

    /// The journal of the person for whom this guard works.
    ///
    /// # Errors
    /// If the environment names no home folder.
    pub fn journal(&self) -> std::io::Result<Journal> {
        Journal::new(&self.environment)
    }

    pub(crate) fn admit_from(&self, request: &Request, run: Run) -> Verdict {
        let mut logged = false;
        let verdict = self.run(request, |mut findings, plan, context| {
            if findings.is_empty()
                && let Some(model) = context.own.judge().filter(|model| model.sees_all)
            {
                let taints = self.journal().map(|journal| journal.taints(&run.key())).unwrap_or_default();
                findings.extend(prompt::second_opinion(&model, request, context, &taints));
            }
            let mut is_approved = self.use_approval(&mut findings, request, run, context);
            let audience = audience(request, context.helper, &plan.steps);
            let stops_at = if audience == Audience::Person { Decision::Deny } else { Decision::Ask };
            let mut warnings = context.policies.mistakes();
            let mut kept = Kept::default();
            if findings.iter().all(|finding| finding.decision < stops_at) {
                let was_asked = findings.iter().any(|finding| finding.decision == Decision::Ask);
                kept = self.keep(request, &plan.steps, run, context, was_asked);
                if let Some(shortfall) = kept.shortfall {
                    // A person who has approved the call has been asked already.
                    let asks = shortfall.is_removed && !is_approved;
                    if asks {
                        findings.extend(findings::uncopied(&shortfall.cause, context));
                        is_approved = self.use_approval(&mut findings, request, run, context);
                    }
                    if !asks
                        || findings
                            .iter()
                            .all(|finding| finding.rule != rules::UNCOPIED.id || finding.observed.is_some())
                    {
                        // Only the first few warnings are shown, and this one matters most.
                        warnings.insert(0, format!("no safety copy was made: {}", shortfall.cause));
                    }
                }
                self.note_taint(request, &plan.steps, run, context);
            }
            let only_asks = findings.iter().map(|finding| finding.decision).max() == Some(Decision::Ask);
            let is_approvable_by_person = can_be_approved(&findings, context);
            let mut verdict = Verdict::new(findings, warnings, audience, plan.is_compound);
            // A hook never reads this, and is spared the work.
            verdict.approvable = run.is_of_library()
                && !is_approved
                && verdict.findings.is_empty()
                && crate::approval::is_approvable(&request.action, &plan.steps, context, false);
            if !verdict.findings.is_empty() {
                self.log(event_of(&verdict), request, run, context, &verdict.findings);
            }
            if audience == Audience::AgentAlone && only_asks && is_approvable_by_person {
                let id = fingerprint(&request.action, context.cwd);
                verdict.message += &format!("\nYour user can let it through once, with `warden approve {id:.8}`.");
            }
            logged = true;
            verdict.with_checkpoint(kept.id, kept.report)
        });
        if !logged {
            self.log_fault(&verdict, request, run);
        }
        verdict
    }

    /// Clears `findings` if the person has approved this call.
    fn use_approval(&self, findings: &mut Vec<Finding>, request: &Request, run: Run, context: &Context) -> bool {
        let take = |journal: Journal| journal.take_approval(&fingerprint(&request.action, context.cwd), findings);
        let is_approved = can_be_approved(findings, context) && self.journal().is_ok_and(take);
        if is_approved {
            self.log("approved", request, run, context, &std::mem::take(findings));
        }
        is_approved
    }

    /// For a call that could not be read or judged.
    pub(crate) fn log_fault(&self, verdict: &Verdict, request: &Request, run: Run) {
        let log = || self.in_context(request, |context| self.log("fault", request, run, context, &verdict.findings));
        let _ = panics::caught(log);
    }

    /// Records that a verb has run in `folder`, and how it ended.
    pub fn log_verb(&self, folder: &std::path::Path, line: &str, outcome: &str) {
        let _ = panics::caught(|| {
            let repository = self.in_folder(folder, |context| context.place());
            let record = Record {
                event: "verb".into(),
                repository,
                line: line.into(),
                reason: outcome.into(),
                ..Record::default()
            };
            let _ = self.journal().and_then(|journal| journal.log(record));
        });
    }

    /// A log that cannot be written changes no verdict.
    pub(super) fn log(&self, event: &str, request: &Request, run: Run, context: &Context, findings: &[Finding]) {
        let mut rules: Vec<_> = findings.iter().map(|finding| finding.rule.clone()).collect();
        let mut seen = std::collections::BTreeSet::new();
        rules.retain(|rule| seen.insert(rule.clone()));
        let record = Record {
            event: event.into(),
            id: fingerprint(&request.action, context.cwd),
            agent: run.agent.into(),
            conversation: run.id.into(),
            helper: context.helper,
            repository: context.place().to_string_lossy().as_ref().into(),
            rules,
            line: request.action.summary(),
            reason: findings.first().map(|finding| finding.reason.clone()).unwrap_or_default(),
            source: findings.first().map(|finding| finding.source.clone()).unwrap_or_default(),
            ..Record::default()
        };
        let Ok(journal) = self.journal() else { return };
        if event == "ask" && !run.is_of_library() {
            let _ = journal.note_ask(&run.call_key(|| request.action.summary()), &record);
        }
        let _ = journal.log(record);
    }

    /// Marks the run before the text arrives, since not every agent reports a call's result.
    fn note_taint(&self, request: &Request, steps: &[Step], run: Run, context: &Context) {
        if context.own.is_auto() || context.own.judge().is_some() {
            let fetches = steps.iter().any(|step| matches!(step.remote(), Some(RemoteEffect::Fetch { .. })));
            let tag = request.outside_source().or(fetches.then_some("web"));
            let _ = tag.map(|tag| self.journal().and_then(|journal| journal.taint(&run.key(), tag)));
        }
    }
}

/// The kind of record for a verdict with findings.
fn event_of(verdict: &Verdict) -> &'static str {
    match verdict.decision {
        Decision::Deny => "deny",
        Decision::Ask => "ask",
        Decision::Allow if let Some(would) = verdict.findings.iter().filter_map(|finding| finding.observed).max() => {
            if would == Decision::Deny {
                "would-deny"
            } else {
                "would-ask"
            }
        }
        Decision::Allow if verdict.findings.iter().any(|finding| finding.rule == rules::FAULT.id) => "fault",
        Decision::Allow => "warn",
    }
}

fn can_be_approved(findings: &[Finding], context: &Context) -> bool {
    // To approve an ask is to answer it, so only a locked refusal is beyond approval.
    let is_locked = |finding: &Finding| finding.decision == Decision::Deny && context.own.is_locked(&finding.rule);
    let is_barred = |finding: &Finding| {
        finding.rule == rules::APPROVE.id || is_locked(finding) || (context.helper && rules::is_one_way(&finding.rule))
    };
    findings.iter().any(|finding| finding.decision > Decision::Allow) && !findings.iter().any(is_barred)
}
