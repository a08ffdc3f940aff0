//! The throwaway machine that each test sets up.

use std::fs;

use serde_json::Value;
use warden_core::wiring::AGENTS;

use crate::common::Sandbox;

pub const SETTINGS: &str = ".claude/settings.json";

/// The options that name every agent.
pub fn all_agents() -> String {
    AGENTS.iter().map(|agent| format!("--{}", agent.format)).collect::<Vec<_>>().join(" ")
}

/// A machine whose `PATH` has warden, a few tools, and no agent.
pub struct Machine(pub Sandbox);

impl Machine {
    pub fn new() -> Machine {
        let sandbox = Sandbox::new(&["feature"]);
        sandbox.run("rm ../bin/gh && ln -s $(type -P sh git mv cp rm cat unshare mount) ../bin");
        // Copied by another process: a file that this one has open for writing is busy when another test forks.
        assert!(sandbox.command("cp").args([env!("CARGO_BIN_EXE_warden"), "../bin"]).status().unwrap().success());
        Machine(sandbox)
    }

    /// The output of a shell line, which must exit with `code`.
    #[track_caller]
    pub fn run(&self, code: i32, line: &str) -> String {
        let output = self.0.bash("-c", &format!("PATH=$ROOT/bin; {{ {line}; }} 2>&1"));
        let text = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}\n{text}");
        text
    }

    #[track_caller]
    pub fn says(&self, code: i32, line: &str, wanted: &str) {
        let text = self.run(code, line);
        assert!(text.contains(wanted), "{line}\n{text}");
    }

    pub fn write(&self, file: &str, text: &str) {
        self.0.write("shop", &[(file.into(), text.into())].into());
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.repo().join(file)).unwrap()
    }

    pub fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    pub fn files(&self) -> String {
        self.0.run("find . ../home -name .git -prune -o -type f -exec cksum {} + | sort; find . -name .git -prune -o -type d -print | sort")
    }
}
