//! The findings that the guard raises itself, with no check of a step.

use super::found;
use crate::policy::Setting;
use crate::rules::{self, Context, Rule};
use crate::{Decision, Finding};

pub fn fault(cause: &str, setting: Setting) -> Finding {
    found(rules::FAULT.id, setting, &format!("This call cannot be judged: {cause}"), rules::FAULT_ADVICE)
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
