//! Answers in the judgement's place if that takes too long, since an agent lets a call through when its hook times out.

use warden_core::Format;

/// The least patient agent waits 30 seconds.
const SECONDS: u32 = 27;

/// A thread that waits would cost a quarter of an ordinary call, and an alarm costs nothing. A signal's handler may not
/// even allocate, so it starts the program anew, with the event and `--overdue`.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn set(event: &'static [u8], format: Format) {
    use std::ffi::CString;

    let format = CString::new(format.name()).unwrap_or_default();
    let start_anew = move || {
        let words = [c"warden", c"hook", c"--overdue", c"--format", &format].map(|word| word.as_ptr());
        let arguments = [words[0], words[1], words[2], words[3], words[4], std::ptr::null()];
        let last_words = "✖ warden: This call takes too long to judge. [guard.fault]\n";
        // SAFETY: each pointer is to live memory of the given length, and the list of arguments ends in a null.
        unsafe {
            let input = libc::memfd_create(c"event".as_ptr(), 0);
            libc::pwrite(input, event.as_ptr().cast(), event.len(), 0);
            libc::dup2(input, libc::STDIN_FILENO);
            libc::execv(c"/proc/self/exe".as_ptr(), arguments.as_ptr());
            // There is no /proc. This exit code blocks the call in each agent.
            libc::write(libc::STDERR_FILENO, last_words.as_ptr().cast(), last_words.len());
            libc::_exit(2)
        }
    };
    // SAFETY: the handler makes system calls and nothing else.
    unsafe {
        let _ = signal_hook::low_level::register(libc::SIGALRM, start_anew);
        libc::alarm(SECONDS);
    }
}

/// Keeps a second answer from following the one that is about to be written.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn cancel() {
    // SAFETY: this takes no pointer.
    unsafe { libc::alarm(0) };
}

#[cfg(not(target_os = "linux"))]
pub fn set(event: &'static [u8], format: Format) {
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(std::time::Duration::from_secs(SECONDS.into()));
        super::hook::give(&warden_core::Guard::new().answer_overdue(event, format))
    });
}

/// Here the lock on stdout keeps a second answer from being written.
#[cfg(not(target_os = "linux"))]
pub fn cancel() {}
