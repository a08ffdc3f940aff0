//! Running a function, a script block or a script file.

use std::rc::Rc;

use super::Object;
use super::binding::{Given, entry_for};
use crate::action::Dialect;
use crate::effect::{ProcessEffect, Provenance, Run, Seen};
use crate::plan::Walker;
use crate::plan::site::Site;
use crate::programs::{Arg, Status};
use crate::shell::Span;
use crate::shell::powershell::{Form, Leave, ScriptBlock};
use crate::value::Value;
use crate::world::FileKind;

impl Walker<'_> {
    pub(super) fn call(
        &mut self,
        block: &Object,
        form: Form,
        span: Span,
        arguments: Vec<Given>,
        input: Option<Vec<Object>>,
    ) -> Status {
        let Object::Block(script, text) = block else {
            // Text that has been made a script block, or one of which nothing is known.
            return self.evaluate_powershell(span, &block.text());
        };
        let size = arguments.iter().flat_map(Given::objects).map(|object| object.text().len()).sum();
        self.as_function(&Site::at(span), Rc::as_ptr(script).cast(), size, |walker| {
            walker.in_scope(form, |walker| {
                walker.within(|context| context.text = text.clone(), |walker| walker.run_body(script, arguments, input))
            })
        })
    }

    /// Runs the statements of a block where it stands, as `ForEach-Object` does.
    pub(super) fn run_inline(&mut self, block: &Object) -> Status {
        let Object::Block(script, text) = block else {
            return self.evaluate_powershell(Span::default(), &block.text());
        };
        match self.within(|context| context.text = text.clone(), |walker| walker.statements(&script.end)) {
            Status::Leaves if self.powershell.leaving == Some(Leave::Return) => Status::Likely,
            status => status,
        }
    }

    /// Whether `block` holds for `item`.
    pub(super) fn passes(&mut self, block: &Object, item: Object) -> Option<bool> {
        let output = self.with_item(item, |walker| walker.collect(|walker| walker.run_inline(block)).1);
        self.settle();
        self.settled(Object::of_output(output)).truth()
    }

    /// What `work` assigns is gone afterwards, unless it runs after a `.`.
    fn in_scope(&mut self, form: Form, work: impl FnOnce(&mut Self) -> Status) -> Status {
        if form == Form::Sourced {
            return work(self);
        }
        let (outer, locals) = (self.state.shell.variables.clone(), std::mem::take(&mut self.state.shell.locals));
        let status = work(self);
        for shell in std::iter::once(&mut self.state).chain(&mut self.undo).map(|state| &mut state.shell) {
            std::mem::replace(&mut shell.locals, locals.clone())
                .iter()
                .for_each(|local| shell.variables.restore(local, &outer));
        }
        status
    }

    pub(super) fn run_body(
        &mut self,
        script: &ScriptBlock,
        arguments: Vec<Given>,
        input: Option<Vec<Object>>,
    ) -> Status {
        self.take_arguments(script, arguments);
        if let Some(input) = &input {
            self.set_object("input", Object::List(input.as_slice().into()));
        }
        let mut status = self.statements(&script.begin);
        if let Some(process) = script.process.as_ref().filter(|_| status != Status::Leaves) {
            let piped_to = script.parameters.iter().find(|parameter| parameter.takes_pipe).filter(|_| input.is_some());
            status = self.turns_over(input.unwrap_or_else(|| vec![Object::Null]), |walker, item| {
                piped_to.iter().for_each(|parameter| walker.set_object(&parameter.name, item.clone()));
                match walker.with_item(item, |walker| walker.statements(process)) {
                    Status::Leaves if walker.powershell.leaving == Some(Leave::Return) => Status::Likely,
                    status => status,
                }
            });
        }
        if status != Status::Leaves {
            status = self.statements(&script.end);
        }
        if status == Status::Leaves && self.powershell.leaving == Some(Leave::Return) { Status::Likely } else { status }
    }

    fn take_arguments(&mut self, script: &ScriptBlock, arguments: Vec<Given>) {
        let names = || script.parameters.iter().map(|parameter| parameter.name.as_str());
        let (mut bound, mut loose, mut rest) = (Vec::new(), Vec::new(), arguments.into_iter().peekable());
        let mut unknown = Vec::new();
        while let Some(given) = rest.next().filter(|_| self.spend(0, 16 * script.parameters.len(), Span::default())) {
            let name = given.name.as_ref().map(|name| name.to_lowercase());
            let found = name.as_ref().and_then(|name| entry_for(name, names()).ok()?);
            match script.parameters.iter().find(|parameter| Some(parameter.name.as_str()) == found) {
                Some(parameter) => {
                    let next = || rest.next_if(|next| !parameter.is_switch && next.name.is_none())?.object;
                    bound.push((parameter.name.clone(), given.object.or_else(next).unwrap_or(Object::Bool(true))));
                }
                None if name.as_deref() == Some("whatif") => self.set_object("whatifpreference", Object::Bool(true)),
                None if name.is_some() && !script.parameters.is_empty() => unknown.extend(given.objects()),
                None => loose.extend(given.objects()),
            }
        }
        let mut loose = loose.into_iter();
        for parameter in &script.parameters {
            let named = bound.iter().find(|entry| entry.0 == parameter.name).map(|entry| entry.1.clone());
            let given = named.or_else(|| if parameter.is_switch { None } else { loose.next() });
            bound.extend(given.iter().map(|object| (parameter.name.clone(), object.clone())));
            let default = || parameter.default.as_ref().map(|default| self.object_of(default, script.span));
            // A parameter that is not known may be another name for this one.
            let object =
                given.or_else(default).unwrap_or(if unknown.is_empty() { Object::Null } else { Object::unknown() });
            self.set_object(&parameter.name, object);
        }
        bound.sort_by(|one, other| one.0.cmp(&other.0));
        bound.dedup_by(|one, other| one.0 == other.0);
        self.set_object("psboundparameters", Object::Table(bound.into()));
        self.set_object("args", Object::List(unknown.into_iter().chain(loose).collect()));
    }

    /// `Invoke-Expression`, and text that is run as a script block.
    pub(super) fn evaluate_powershell(&mut self, span: Span, text: &Value) -> Status {
        let read = self.state.world.with_files_read(text);
        if !read.is_known() {
            self.unfollowed(span, "invoke-expression");
        }
        let provenance = Provenance::of_text(&self.state.world, text, &read);
        let run = |walker: &mut Self| walker.powershell_text(Vec::new(), None);
        self.run_nested_with(&Site::at(span), &read, provenance, Dialect::PowerShell, run)
    }

    /// `None` if there is no such file.
    pub(super) fn script_file(
        &mut self,
        span: Span,
        form: Form,
        name: &Value,
        arguments: &[Given],
        input: &Option<Vec<Object>>,
    ) -> Option<Status> {
        let path = self.state.world.resolve(&self.state.shell.cwd, self.path_of(&name.into()));
        self.state.world.kind(&path).filter(|kind| *kind == FileKind::File)?;
        let site = Site::at(span);
        let texts = arguments.iter().flat_map(Given::objects).map(|object| object.text());
        // This script only puts the project's own Python first.
        let activates = name.to_lowercase().ends_with("activate.ps1") && !self.state.world.is_replaced(&path);
        let is_venv = activates && path.ancestors().nth(2).is_some_and(|folder| folder.join("pyvenv.cfg").exists());
        self.act(&site, [name.clone()].into_iter().chain(texts).map(Arg::from).collect(), |call| {
            let modest = if is_venv { crate::effect::Modest::InProject } else { crate::effect::Modest::Never };
            call.effect(ProcessEffect::Run(Run {
                seen: Seen::Opaque,
                modest,
                places: vec![path.clone()],
                ..call.as_run()
            }));
            call.check_hook_switches(false);
        });
        if is_venv {
            return Some(Status::Likely);
        }
        let text = self.state.world.read(&path);
        let run = |walker: &mut Self| walker.powershell_text(arguments.into(), input.clone());
        let provenance = if text.starts_with_download() { Provenance::Line } else { Provenance::of_script(path) };
        self.in_scope(form, |walker| walker.run_nested_with(&site, &text, provenance, Dialect::PowerShell, run));
        self.settle();
        Some(Status::Likely)
    }
}
