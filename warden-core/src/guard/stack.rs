//! Room for the deepest input. The caller's thread may have a small stack, and an overflow cannot be caught.

use crate::limits::STACK_BYTES;

pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    if is_roomy_main_thread() { work() } else { stacker::maybe_grow(STACK_BYTES, STACK_BYTES, work) }
}

/// Asking how much stack is left reads /proc on Linux, which costs as much as judging a line.
#[cfg(target_os = "linux")]
fn is_roomy_main_thread() -> bool {
    use rustix::process::{Resource, getpid, getrlimit};
    /// What the caller may have used already.
    const USED_BYTES: usize = 2 << 20;
    fn is_roomy() -> bool {
        getrlimit(Resource::Stack).current.is_none_or(|limit| limit >= (STACK_BYTES + USED_BYTES) as u64)
    }
    thread_local!(static ANSWER: bool = rustix::thread::gettid() == getpid() && is_roomy());
    ANSWER.with(|answer| *answer)
}

#[cfg(not(target_os = "linux"))]
fn is_roomy_main_thread() -> bool {
    false
}
