use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use warden_core::{Answer, Format, Guard, MAX_EVENT_BYTES};

use super::deadline;

/// Judge one event from an agent on stdin, and answer in the agent's own dialect
#[derive(clap::Args, Default)]
pub struct Hook {
    /// The agent. `opencode` suits any program: `{tool, args, cwd}` in, exit code 0 or 2 out
    #[arg(long, default_value_t, value_parser = formats())]
    format: Format,
    /// Say nothing of the conventions at an agent's start
    #[arg(long)]
    no_hint: bool,
    /// The judgement of this event has run out of time
    #[arg(long, hide = true)]
    overdue: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::all().map(Format::name)).try_map(|name| name.parse::<Format>())
}

impl Hook {
    pub fn run(self) -> ! {
        // A panic becomes a verdict that names it. Printed as well, it would be taken for part of the answer.
        std::panic::set_hook(Box::new(|_| {}));
        let mut event = Vec::with_capacity(4096);
        // What was read before an error is then judged as an unreadable event: exiting would let the call through.
        let _ = io::stdin().lock().take(MAX_EVENT_BYTES as u64 + 1).read_to_end(&mut event);
        // The process is about to end, so taking the event or the parsed policy apart would be wasted.
        let (event, guard) = (&*event.leak(), ManuallyDrop::new(Guard::new()));
        if self.overdue {
            give(&guard.answer_overdue(event, self.format))
        }
        deadline::set(event, self.format);
        let answer = if self.no_hint { Guard::answer_without_hint } else { Guard::answer };
        give(&answer(&guard, event, self.format))
    }
}

/// Ends the process with this answer.
pub(super) fn give(answer: &Answer) -> ! {
    deadline::cancel();
    let mut out = io::stdout().lock();
    let written = out.write_all(answer.stdout.as_bytes()).and_then(|()| out.flush());
    let _ = io::stderr().write_all(answer.stderr.as_bytes());
    crate::exit(if written.is_ok() { answer.exit_code } else { crate::ERROR })
}
