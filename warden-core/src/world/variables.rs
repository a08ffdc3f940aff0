//! The shell variables that a line has set.

use std::rc::Rc;

use rpds::RedBlackTreeMap as Map;

use super::hidden;

#[derive(Clone, Default)]
pub struct Variables(Map<Rc<str>, Variable>);

#[derive(Clone, Default, PartialEq)]
struct Variable {
    /// One value, or an array's elements. `None` if the line has only exported the name.
    values: Option<Rc<[String]>>,
    exported: bool,
}

impl Variables {
    /// Marks the git commands that a verb runs. No shell can set a name with a blank in it.
    pub const GIT_OF_VERB: &str = "git of verb";
    /// Marks the commands that `warden check` runs.
    pub const CHECK_OF_VERB: &str = "check of verb";

    pub fn is_git_of_verb(&self) -> bool {
        self.get(Variables::GIT_OF_VERB).is_some()
    }

    pub fn is_in_verb(&self) -> bool {
        self.is_git_of_verb() || self.get(Variables::CHECK_OF_VERB).is_some()
    }
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.0.get(name)?.values.as_deref()
    }

    /// A variable that the line has put in a program's environment.
    pub fn exported(&self, name: &str) -> Option<&str> {
        self.0.get(name).filter(|variable| variable.exported)?.values.as_ref()?.first().map(String::as_str)
    }

    /// The names that the line has set, and that a program would see.
    pub fn passed_on<'v>(&'v self, environment: &'v crate::Environment) -> impl Iterator<Item = &'v str> {
        let is_seen = |entry: &(&Rc<str>, &Variable)| entry.1.exported || environment.get(entry.0).is_some();
        self.0
            .iter()
            .filter(is_seen)
            .map(|entry| &**entry.0)
            .filter(|name| !name.contains(' ') && !name.ends_with("PWD"))
    }

    /// No values at all unset the variable.
    pub fn set(&mut self, name: &str, values: impl IntoIterator<Item = String>) {
        let exported = self.0.get(name).is_some_and(|variable| variable.exported);
        self.0.insert_mut(name.into(), Variable { values: Some(values.into_iter().collect()), exported });
    }

    pub fn export(&mut self, name: &str) {
        self.0.insert_mut(name.into(), Variable { exported: true, ..self.0.get(name).cloned().unwrap_or_default() });
    }

    pub fn set_exported(&mut self, name: &str, value: &str) {
        self.set(name, [value.into()]);
        self.export(name);
    }

    /// Gives `name` back the value that it has in `earlier`.
    pub fn restore(&mut self, name: &str, earlier: &Variables) {
        match earlier.0.get(name) {
            Some(variable) => self.0.insert_mut(name.into(), variable.clone()),
            None => _ = self.0.remove_mut(name),
        }
    }

    /// What a child process starts with.
    pub fn inherited(&self) -> Variables {
        Variables(self.0.iter().filter(|entry| entry.1.exported).map(|(name, v)| (name.clone(), v.clone())).collect())
    }

    /// Makes unknown each variable that has another value in `other`, a branch that may have run instead.
    pub fn blur(&mut self, other: &Variables) {
        if self.0.ptr_eq(&other.0) {
            return;
        }
        for (name, theirs) in &other.0 {
            match self.0.get(name) {
                None => self.0.insert_mut(name.clone(), theirs.clone()),
                Some(ours) if ours.values != theirs.values => self.set(name, [hidden::unknown()]),
                Some(_) => {}
            }
        }
    }
}
