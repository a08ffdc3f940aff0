//! Running another program for a bounded time.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Ended {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    /// Why it failed, in a line.
    pub fn complaint(&self) -> String {
        self.stderr.lines().find(|line| !line.trim().is_empty()).map_or_else(|| self.status.to_string(), Into::into)
    }
}

/// Its streams are files, which unlike pipes cannot block either side.
pub fn run(command: &mut Command, input: &str) -> io::Result<Ended> {
    let [mut stdin, stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut child = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if started.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(2)),
            None => {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::Error::other(format!("no answer in {} seconds", PATIENCE.as_secs())));
            }
        }
    };
    let text = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Ended { status, stdout: text(stdout)?, stderr: text(stderr)? })
}
