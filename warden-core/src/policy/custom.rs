//! A user's own rules, and the patterns in them.

use std::path::Path;

use super::Level;
use super::regex::Regex;
use crate::platform::paths::slashed;
use crate::{Environment, pattern, places};

#[derive(Clone)]
pub struct Custom {
    pub id: String,
    pub matcher: Matcher,
    pub level: Level,
    pub reason: Option<String>,
    pub instead: Option<String>,
    /// Examples that `warden policy` checks, and whether each must fire.
    pub examples: Vec<(String, bool)>,
    pub line: usize,
}

#[derive(Clone)]
pub enum Matcher {
    /// Any of these: a program, then words that must all be there.
    Command(Vec<Vec<String>>),
    /// Any of these commands on such a target. With no commands, whatever destroys, deploys or publishes there.
    Target {
        patterns: Vec<String>,
        commands: Vec<Vec<String>>,
    },
    Write(Vec<PathPattern>),
    Read(Vec<PathPattern>),
    Regex(Regex),
    Tool(Vec<String>),
    /// A fetch from any host but these.
    HostOutside(Vec<String>),
    /// Reading a path with one of these in it.
    PathMarker(Vec<String>),
    /// Using a variable with one of these in its name.
    VariableMarker(Vec<String>),
}

/// A path pattern as in `.gitignore`: from the top of the work tree if it has a slash in it, and else at any depth.
/// It may also be absolute, or start with `~/`. A folder's pattern covers all that is in it.
#[derive(Clone, PartialEq)]
pub struct PathPattern(pub String);

impl PathPattern {
    fn text(&self) -> &str {
        self.0.trim_start_matches("./").trim_end_matches('/')
    }

    pub fn covers(&self, path: &Path, root: &Path, environment: &Environment) -> bool {
        let below = |top: &Path, glob: &str| {
            let inside = path
                .strip_prefix(top)
                .into_iter()
                .flat_map(Path::ancestors)
                .filter(|inside| !inside.as_os_str().is_empty());
            inside.into_iter().any(|inside| pattern::matches_path(glob, &slashed(inside)))
        };
        let glob = self.text();
        match (glob.strip_prefix("~/"), glob.strip_prefix('/')) {
            (Some(glob), _) => places::home(environment).is_some_and(|home| below(&home, glob)),
            (_, Some(glob)) => below(root, glob) || below(Path::new("/"), glob),
            _ if self.0.trim_end_matches('/').contains('/') => below(root, glob),
            _ => below(root, &format!("**/{glob}")),
        }
    }

    /// Whether it may cover something in `folder`.
    pub fn may_reach(&self, folder: &Path, root: &Path, environment: &Environment) -> bool {
        let stem = self.stem();
        let meets = |place: &Path| place.starts_with(folder) || folder.starts_with(place);
        match Path::new(&stem).strip_prefix("~") {
            Ok(inside) => places::home(environment).is_some_and(|home| meets(&home.join(inside))),
            Err(_) if !self.0.trim_end_matches('/').contains('/') => meets(root),
            Err(_) => meets(&root.join(&stem)) || (self.0.starts_with('/') && meets(&Path::new("/").join(&stem))),
        }
    }

    /// The folder or file, from the top of the work tree, below which all its matches lie.
    pub fn stem(&self) -> String {
        self.text()
            .trim_start_matches('/')
            .split('/')
            .take_while(|part| !pattern::has_wildcard(part))
            .collect::<Vec<_>>()
            .join("/")
    }
}

/// Whether a pattern matches one of a target's names, in any letter case.
pub fn names_target(patterns: &[String], names: &[String]) -> bool {
    patterns.iter().any(|glob| names.iter().any(|name| pattern::matches(&glob.to_lowercase(), &name.to_lowercase())))
}

impl Matcher {
    /// As a policy would write it.
    pub fn describe(&self) -> String {
        let paths =
            |patterns: &[PathPattern]| patterns.iter().map(|pattern| pattern.0.as_str()).collect::<Vec<_>>().join(", ");
        match self {
            Matcher::Command(commands) => {
                format!("command {}", commands.iter().map(|words| words.join(" ")).collect::<Vec<_>>().join(", "))
            }
            Matcher::Target { patterns, commands } if commands.is_empty() => format!("target {}", patterns.join(", ")),
            Matcher::Target { patterns, commands } => {
                format!("{} on target {}", Matcher::Command(commands.clone()).describe(), patterns.join(", "))
            }
            Matcher::Write(patterns) => format!("write {}", paths(patterns)),
            Matcher::Read(patterns) => format!("read {}", paths(patterns)),
            Matcher::Regex(regex) => format!("regex {}", regex.source),
            Matcher::Tool(names) => format!("tool {}", names.join(", ")),
            Matcher::HostOutside(hosts) => format!("fetch from a host other than {}", hosts.join(", ")),
            Matcher::PathMarker(marks) => format!("read a path that holds {}", marks.join(", ")),
            Matcher::VariableMarker(marks) => format!("use a variable whose name holds {}", marks.join(", ")),
        }
    }
}
