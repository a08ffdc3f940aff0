//! What a built-in rule makes of a step.

use std::rc::Rc;

use super::{Draft, RuleRunner, found, span, subject_of};
use crate::effect::Step;
use crate::policy::{Level, Policy, Setting};
use crate::rules::{Rule, Scope};
use crate::{Decision, Finding};

impl RuleRunner<'_> {
    /// What the `inherited` policies of superprojects set can only make the decision stricter.
    pub(super) fn built_in(
        &self,
        rule: &Rule,
        step: &Step,
        policies: &[Rc<Policy>],
        inherited: &[Rc<Policy>],
    ) -> Option<Draft> {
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
            setting = Setting::new(Level::Ask, Some("the subagent rule"));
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

    /// The file and line of a command in a script or a task, to end a sentence.
    fn written_at(&self, step: &Step) -> String {
        let at = step.origin.trail.written_at();
        at.map(|(path, line)| format!(" ({}:{line})", self.context.shown(path))).unwrap_or_default()
    }
}
