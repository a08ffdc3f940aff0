//! Walks a request in the order that it would run, and collects its effects.

// This is the shell, which reads text letter by letter.
#![allow(clippy::disallowed_methods)]

mod arithmetic;
mod braces;
mod budget;
mod builtins;
mod cmd;
mod expand;
mod flow;
mod invoke;
mod loops;
mod nested;
mod offer;
mod parameters;
mod powershell;
mod read;
mod redirect;
mod scripts;
mod site;
mod steps;
mod text;
mod tools;
mod windows;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rpds::{List, RedBlackTreeMap as Map};
use text::Text;

use crate::effect::{GitEffect, GuardChange, Origin, ProcessEffect, Step};
use crate::programs::{Dialect, Wrapper};
use crate::request::Action;
use crate::shell::Command;
use crate::value::Value;
use crate::world::{Variables, World};

pub struct Plan {
    pub steps: Vec<Step>,
    /// Whether the line has more than one command.
    pub is_compound: bool,
}

/// What a subshell gets a copy of.
#[derive(Clone)]
struct Shell {
    cwd: Rc<Path>,
    variables: Variables,
    /// `$0`, `$1` and so on. `None` where they are not known.
    arguments: Option<List<Value>>,
    functions: Map<String, (Rc<Command>, Rc<Text>)>,
    aliases: Map<String, Value>,
    pushed_folders: List<Value>,
    traps: List<Rc<Text>>,
    /// The names that the running function has made local.
    locals: List<String>,
    exits_on_error: bool,
}

#[derive(Clone)]
struct State {
    shell: Shell,
    world: World,
    /// What has been moved away with no check that the move has worked, and the world before that.
    moves: List<(PathBuf, World)>,
}

/// What a command takes from those around it.
#[derive(Clone)]
struct Context {
    text: Rc<Text>,
    stdin: Option<Rc<Value>>,
    piped: bool,
    reachable: bool,

    depth: usize,
    /// The functions, aliases and script files that are running, innermost first.
    active: List<scripts::Running>,
    dialect: Dialect,
    /// Whether PowerShell or cmd is on the way from the line to here.
    is_across_shells: bool,
    room: Option<offer::Room>,
}

struct Walker<'a> {
    line: &'a str,
    /// That of the line.
    dialect: Dialect,
    origin: &'a Path,
    wrappers: &'a [Wrapper],
    state: State,
    context: Context,
    /// The state to go back to, because a command since then can fail.
    undo: Option<State>,
    /// Where stdout is being collected. `None` is the agent's screen.
    sink: Option<Value>,
    steps: Vec<Step>,
    /// On the line, and in the script file that it is running.
    spent: [budget::Spent; 2],
    commands_on_line: usize,
    exited: bool,
    /// Whether this turn of a loop has met a `continue`.
    continued: bool,
    /// Whether the last command only exported variables.
    ends_with_export: bool,
    /// False where no `instead` is wanted, as while one is being tried out.
    offers: bool,
    powershell: powershell::Session,
    cmd: cmd::Session,
}

pub fn plan(action: &Action, cwd: &Path, world: &World, wrappers: &[Wrapper]) -> Plan {
    let walk = || Walker::new(action, cwd, world, wrappers).walk(action);
    let first = walk();
    let mut plan = if world.regrets_trust() { walk() } else { first };
    // A merge that may stop on a conflict may also go through, and each way can lose something else.
    let hoped = world.without_doubts(walk).into_iter().flat_map(|hoped| hoped.steps);
    plan.steps.extend(hoped.filter(|step| {
        matches!(step.git(), Some(GitEffect::Discard { .. } | GitEffect::Drop(_) | GitEffect::UseStashList))
    }));
    plan
}

impl Plan {
    /// The steps of an `instead`, in the place of the command that it replaces. Its own commands are taken to work.
    pub fn rehearsal(action: &Action, cwd: &Path, world: &World, place: Option<&Origin>, wrappers: &[Wrapper]) -> Plan {
        let mut walker = Walker::new(action, cwd, world, wrappers);
        walker.offers = false;
        if let Some(place) = place {
            (walker.state.shell.cwd, walker.state.shell.variables) = (place.cwd.clone(), place.variables.clone());
        }
        world.on_trust(|| walker.walk(action))
    }
}

impl Shell {
    fn new(cwd: &Path) -> Shell {
        Shell {
            cwd: cwd.into(),
            variables: Variables::default(),
            arguments: None,
            functions: Map::new(),
            aliases: Map::new(),
            pushed_folders: List::new(),
            traps: List::new(),
            locals: List::new(),
            exits_on_error: false,
        }
    }
}

impl<'a> Walker<'a> {
    fn new(action: &'a Action, cwd: &'a Path, world: &World, wrappers: &'a [Wrapper]) -> Self {
        let text = Rc::new(Text::line(""));
        Walker {
            line: action.line().unwrap_or_default(),
            dialect: action.dialect(),
            origin: cwd,
            wrappers,
            state: State { shell: Shell::new(cwd), world: world.clone(), moves: List::new() },
            context: Context {
                text,
                stdin: None,
                piped: false,
                reachable: true,
                depth: 0,
                active: List::new(),
                dialect: action.dialect(),
                is_across_shells: false,
                room: None,
            },
            undo: None,
            sink: None,
            steps: Vec::new(),
            spent: Default::default(),
            commands_on_line: 0,
            exited: false,
            continued: false,
            ends_with_export: false,
            offers: true,
            powershell: Default::default(),
            cmd: Default::default(),
        }
    }

    fn walk(mut self, action: &Action) -> Plan {
        match action.line() {
            Some(line) => self.whole_line(line, action.dialect()),
            None => drop(self.act(&site::Site::default(), Vec::new(), |call| tools::effects(call, action))),
        }
        // What counts is what the line leaves, as in `git stash -u && git pull && git stash pop`.
        self.steps.retain(|step| match step.process() {
            Some(ProcessEffect::ChangeGuard(GuardChange::Unwire(unwiring))) => {
                !unwiring.is_mended_in(&self.state.world)
            }
            _ => true,
        });
        Plan { steps: self.steps, is_compound: self.commands_on_line > 1 }
    }
}
