//! The work that a walk has done, held against the limits.

use super::Walker;
use super::site::Site;
use crate::effect::Effect;
use crate::limits;
use crate::shell::Span;
use crate::value::Value;

/// Each script file gets the full limits, and one part in so many of what it used counts against the line.
const FILE_SHARE: usize = 4;
/// The walk goes on past a fault, in case worse follows, but not past this many.
const FAULTS: usize = 16;

#[derive(Default, Clone, Copy)]
pub struct Spent {
    pub commands: usize,
    bytes: usize,
    pub faults: usize,
    exhausted: bool,
}

impl Walker<'_> {
    pub(super) fn spent(&mut self) -> &mut Spent {
        let [line, files] = &mut self.spent;
        if self.context.text.is_in_script() { files } else { line }
    }

    /// Counts work against the limits. False once one is passed.
    pub(super) fn spend(&mut self, commands: usize, bytes: usize, span: Span) -> bool {
        let too_deep = self.context.depth > 2 * limits::DEPTH;
        // The world reports this fault itself.
        let is_overdrawn = !self.state.world.affords(0);
        let spent = self.spent();
        if spent.exhausted || spent.faults > FAULTS || is_overdrawn {
            return false;
        }
        (spent.commands, spent.bytes) = (spent.commands + commands, spent.bytes.saturating_add(bytes));
        let cause = match spent {
            _ if too_deep => format!("its scripts and wrappers nest more than {} levels deep", limits::DEPTH),
            Spent { commands, .. } if *commands > limits::COMMANDS => {
                format!("it runs over {} commands", limits::COMMANDS)
            }
            Spent { bytes, .. } if *bytes > limits::TEXT_BYTES => {
                format!("it nests or expands to over {} bytes", limits::TEXT_BYTES)
            }
            _ => return true,
        };
        spent.exhausted = true;
        self.fault(cause, Some(span));
        false
    }

    /// Whether so much has been spent that loops should be walked in bulk.
    pub(super) fn is_tiring(&mut self) -> bool {
        let spent = self.spent();
        spent.commands > limits::COMMANDS / 10 || spent.bytes > limits::TEXT_BYTES / 2
    }

    /// Counts the copying of `values`.
    pub(super) fn spend_on(&mut self, values: &[Value]) -> bool {
        self.spend(0, values.iter().map(|value| value.len() + 8).sum(), Span::default())
    }

    pub(super) fn leave_file(&mut self) {
        let used = std::mem::take(&mut self.spent[1]);
        // What was past the limit was not done.
        self.spend(used.commands / FILE_SHARE, used.bytes.min(limits::TEXT_BYTES) / FILE_SHARE, Span::default());
    }

    pub(super) fn fault(&mut self, cause: String, span: Option<Span>) {
        self.act(&Site { span, ..Site::default() }, Vec::new(), |call| call.effect(Effect::Fault(cause)));
    }
}
