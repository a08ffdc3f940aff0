//! The record of one rule.

use super::context::Context;
use crate::Decision;
use crate::effect::Step;
use crate::policy::Known;

/// A built-in rule and its manual.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Rule {
    /// Its name in findings and policies.
    pub id: &'static str,
    /// Its decision where no policy sets one.
    pub default: Decision,
    /// What it protects, which decides whose policy has a say.
    pub scope: Scope,
    /// Whether it is about a step that cannot be taken back. No policy lets a subagent take one.
    pub is_one_way: bool,
    /// What an agent is told at its start, where a policy sets the rule stricter than its default.
    /// `{protected}` stands for the protected branches.
    pub hint: Option<&'static str>,
    /// What it fires on, in one line.
    pub summary: &'static str,
    /// Why it exists, and what it leaves alone.
    pub explanation: &'static str,
    /// Lines that it objects to, in the example repository of the test suite.
    pub fires: &'static [&'static str],
    /// Lines like those that it lets pass.
    pub silent: &'static [&'static str],
    #[serde(skip)]
    pub(crate) check: fn(&Step, &Context) -> Option<Objection>,
}

/// What a rule protects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// A repository. The policy of the one in which the effect lands decides.
    Repository,
    /// The forge. The policy of the call's own repository has a say too.
    Forge,
    /// The person's machine. Nothing in a repository may loosen such a rule.
    Machine,
}

pub(crate) struct Objection {
    /// What the command would do, to follow "would".
    pub harm: String,
    /// What to do where no safer command exists.
    pub advice: &'static str,
    /// A command for the place of the offending one, where the rule knows a better one than the program's own safer form.
    pub instead: Option<String>,
}

pub(super) fn objection(harm: impl Into<String>, advice: &'static str) -> Option<Objection> {
    Some(Objection { harm: harm.into(), advice, instead: None })
}

impl Rule {
    /// What a rule has unless it says otherwise. One with no `check` of its own is raised by the guard itself.
    pub(super) const USUAL: Rule = Rule {
        id: "",
        default: Decision::Ask,
        scope: Scope::Repository,
        is_one_way: false,
        hint: None,
        summary: "",
        explanation: "",
        fires: &[],
        silent: &[],
        check: |_, _| None,
    };

    pub(crate) fn known(&self) -> Known {
        Known {
            id: self.id,
            default: self.default,
            is_machine_rule: self.scope == Scope::Machine,
            summary: self.summary,
        }
    }
}
