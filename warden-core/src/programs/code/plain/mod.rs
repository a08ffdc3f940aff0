//! What Python or JavaScript plainly does: the processes that it starts, what it removes and reads, and its SQL.
//!
//! The code is walked as it would run, with the values that literals, paths and the environment give. Whatever is
//! computed in any other way is unknown, and nothing is reported of it.

// Code is read letter by letter.
#![allow(clippy::disallowed_methods)]

mod databases;
mod expressions;
mod library;
mod services;
mod statements;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rpds::RedBlackTreeMap as Map;
use tree_sitter::Node;

use super::Language;
use super::syntax::text_of;
use crate::effect::Provenance;
use crate::facts::address::Address;
use crate::limits::start_of;
use crate::programs::call::{Call, Child, Script, Statement};
use crate::value::Value;

/// Nodes that are walked beyond one for each byte, since functions and loops are walked more than once.
const EXTRA_STEPS: usize = 20_000;
/// A longer text or list is unknown.
const VALUE_BYTES: usize = 64 << 10;

/// The code, and how it was started.
pub struct Program<'p> {
    pub code: &'p str,
    pub language: Language,
    /// `None` for code on the line.
    pub file: Option<&'p Path>,
    pub arguments: &'p [Value],
    /// Whether the value of its last expression is printed, as by `node -p`.
    pub prints_result: bool,
}

/// What an expression stands for.
#[derive(Clone, Default)]
enum Thing<'t> {
    #[default]
    Unknown,
    /// A string, a path, or a file that is open for reading.
    Text(Value),
    /// Also `None`, `null` and a variable that is not set.
    Flag(bool),
    List(Rc<[Thing<'t>]>),
    /// The files of a folder. A loop goes through them only if it has no condition, which might spare any.
    Listing(Rc<[Thing<'t>]>),
    /// A dictionary, or a class or one of its objects with their methods.
    Record(Rc<[(String, Thing<'t>)]>),
    /// Something that a library has, such as `os.path.join`.
    Name(String),
    Function(Node<'t>),
    /// A connection or anything reached from one, with the name of the last step.
    Database(Rc<Address>, String),
    /// An option of the script itself, as a parser of arguments gives it.
    Option(String),
}

struct Reader<'t, 'w> {
    call: &'t Call<'w>,
    program: &'t Program<'t>,
    cwd: PathBuf,
    names: Map<String, Thing<'t>>,
    /// Each name that has been given a value, in order.
    assigned: Vec<String>,
    /// How many branches around this point may or may not be taken.
    doubts: usize,
    /// Set by `return`, with its value, and by whatever else leaves a block.
    left: Option<Thing<'t>>,
    has_exited: bool,
    depth: usize,
    steps: usize,
    children: Vec<Child>,
    printed: Value,
}

/// What the code starts and does, in order, and the text of files that it prints.
pub fn read(call: &Call, program: &Program, root: Node) -> (Vec<Child>, Value) {
    let mut reader = Reader {
        call,
        program,
        cwd: call.cwd.into(),
        names: Map::new(),
        assigned: Vec::new(),
        doubts: 0,
        left: None,
        has_exited: false,
        depth: 0,
        steps: program.code.len() + EXTRA_STEPS,
        children: Vec::new(),
        printed: Value::default(),
    };
    reader.evaluate(root);
    let last = super::syntax::children(root).pop().filter(|last| last.kind() == "expression_statement");
    if let Some(expression) = last.and_then(|last| last.named_child(0)).filter(|_| program.prints_result) {
        // Its effects have been reported.
        let reported = reader.children.len();
        let result = reader.evaluate(expression);
        reader.children.truncate(reported);
        reader.print(&[result]);
    }
    (reader.children, reader.printed)
}

impl<'t> Thing<'t> {
    fn text(&self) -> Value {
        if let Thing::Text(text) = self { text.clone() } else { Value::unknown() }
    }

    fn of_text(text: Value) -> Thing<'t> {
        if text.len() < VALUE_BYTES { Thing::Text(text) } else { Thing::Unknown }
    }

    fn of_list(items: impl IntoIterator<Item = Thing<'t>>) -> Thing<'t> {
        let items: Rc<[_]> = items.into_iter().take(1024).collect();
        if items.len() < 1024 { Thing::List(items) } else { Thing::Unknown }
    }

    fn entry(&self, key: &str) -> Option<&Thing<'t>> {
        let Thing::Record(entries) = self else { return None };
        entries.iter().rfind(|entry| entry.0 == key).map(|entry| &entry.1)
    }
}

impl<'t> Reader<'t, '_> {
    fn source(&self, node: Node) -> &'t str {
        text_of(node, self.program.code)
    }

    /// Code on the line counts as the line does where all of it is known, so that it can be approved.
    fn provenance(&self, node: Node, is_known: bool) -> Provenance {
        match self.program.file {
            Some(path) => Provenance::Script { path: path.into(), line: node.start_position().row + 1 },
            None if is_known => Provenance::Line,
            None => Provenance::Code,
        }
    }

    /// The expression at `node` has a shell run `line`.
    fn start(&mut self, node: Node, line: Value, folder: Option<Value>) {
        let cwd = folder.map_or_else(|| self.cwd.clone(), |folder| self.call.world.resolve(&self.cwd, folder));
        let provenance = self.provenance(node, line.is_known());
        self.children.push(Child::Script(Script { cwd, provenance, ..self.call.script(line) }));
    }

    /// The expression at `node` does what `does` reports.
    fn does(&mut self, node: Node, does: impl FnOnce(&mut Call) + 'static) {
        let source = self.source(node);
        self.children.push(Child::Statement(Statement {
            text: Value::decoded(start_of(source, 256)),
            provenance: self.provenance(node, false),
            cwd: self.cwd.clone(),
            variables: self.call.variables.clone(),
            does: Box::new(does),
        }));
    }
}
