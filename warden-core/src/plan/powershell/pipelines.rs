//! Pipelines: where objects go, and which command a name stands for.

use super::binding::Given;
use super::object::{Object, as_lines};
use super::{cmdlets, natives};
use crate::plan::Walker;
use crate::plan::redirect::Streams;
use crate::plan::site::Site;
use crate::programs::Status;
use crate::shell::Span;
use crate::shell::powershell::{ArgumentKind, Element, Expression, Form};
use crate::value::Value;

/// The value, if the pipeline is nothing else.
pub fn lone_value(elements: &[Element]) -> Option<&Expression> {
    let [Element { head, form: Form::Value, redirects, .. }] = elements else { return None };
    redirects.is_empty().then_some(head)
}

impl Walker<'_> {
    /// Runs `work` and collects the objects that it gives.
    pub(super) fn collect<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Object>) {
        let outer = self.powershell.output.replace(Vec::new());
        let result = work(self);
        (result, std::mem::replace(&mut self.powershell.output, outer).unwrap_or_default())
    }

    pub(super) fn emit(&mut self, span: Span, object: Object) {
        let items = object.unrolled();
        self.spend(0, 8 * items.len(), span);
        match &mut self.powershell.output {
            Some(output) => output.extend(items),
            None => self.print(&Site::at(span), &as_lines(&items)),
        }
    }

    pub(super) fn pipe(&mut self, elements: &[Element]) -> Status {
        let Some((last, before)) = elements.split_last() else { return Status::Likely };
        let (mut input, mut trouble) = (None, None);
        for element in before {
            let (status, output) = self.collect(|walker| walker.element(element, input.take()));
            trouble = trouble.or(Some(status).filter(|status| !matches!(status, Status::Likely | Status::Succeeds)));
            input = Some(output);
        }
        match self.element(last, input) {
            Status::Leaves => Status::Leaves,
            status => trouble.unwrap_or(status),
        }
    }

    fn element(&mut self, element: &Element, input: Option<Vec<Object>>) -> Status {
        if element.redirects.is_empty() {
            return self.unredirected(element, input);
        }
        let mut streams = Streams::default();
        for redirect in &element.redirects {
            let target = match self.object_of(&redirect.target, element.span) {
                Object::Null => "/dev/null".into(),
                target => self.path_of(&target),
            };
            let path = self.state.world.resolve(&self.state.shell.cwd, target);
            streams.files.push((path, redirect.takes_output, redirect.append));
        }
        let is_taken = element.redirects.iter().any(|redirect| redirect.takes_output);
        let outer = self.powershell.output.take_if(|_| is_taken);
        let status = self.with_streams(&Site::at(element.whole), streams, |walker| walker.unredirected(element, input));
        self.powershell.output = outer.or(self.powershell.output.take());
        status
    }

    fn unredirected(&mut self, element: &Element, input: Option<Vec<Object>>) -> Status {
        let head = self.object_of(&element.head, element.span);
        if element.form == Form::Value {
            // `$n++` gives nothing, unless it is in brackets.
            if !matches!(&element.head, Expression::Unary(sign, _) if sign == "++" || sign == "--") {
                self.emit(element.span, head);
            }
            return Status::Likely;
        }
        self.commands_on_line += usize::from(self.context.text.anchor.is_none());
        if !self.spend(1, 16 * element.arguments.len(), element.span) {
            return Status::Likely;
        }
        let arguments = self.arguments_of(element);
        let before = self.state.clone();
        self.ends_with_export = false;
        let status = match self.settled(head) {
            block @ Object::Block(..) => self.call(&block, element.form, element.span, arguments, input),
            name => self.named(element, name.text(), arguments, input),
        };
        self.concluded(status, &before)
    }

    /// An alias comes first, then a function, a cmdlet, a script and a program.
    fn named(&mut self, element: &Element, name: Value, arguments: Vec<Given>, input: Option<Vec<Object>>) -> Status {
        let lowered = |name: &Value| name.to_lowercase().encoded().to_owned();
        let name = self.stored(&format!("alias:{}", lowered(&name))).map_or(name, |target| target.text());
        let key = lowered(&name);
        if let Some(function @ Object::Block(..)) = self.stored(&format!("function:{key}")) {
            return self.call(&function, element.form, element.span, arguments, input);
        }
        let bare = key
            .strip_prefix("microsoft.powershell.")
            .and_then(|rest| rest.split_once('\\'))
            .map_or(&*key, |split| split.1);
        if let Some(cmdlet) = cmdlets::named(bare) {
            let is_program = natives::is_also_program(bare, &arguments);
            match self.bind(&cmdlet, element.span, &arguments, input.clone()) {
                Some(invocation) if is_program != Some(true) => return self.run_cmdlet(&cmdlet, invocation),
                // PowerShell refuses these words, unless it has a parameter that warden does not know.
                _ if is_program.is_none() => {
                    self.unfollowed(element.span, cmdlet.name());
                    self.emit(element.span, Object::unknown());
                    return Status::Doubtful;
                }
                _ => {}
            }
        }
        // A script is found by its path, with or without its ending.
        let script = if key.ends_with(".ps1") { name.clone() } else { name.clone() + ".ps1" };
        if (key.ends_with(".ps1") || key.contains(['/', '\\']))
            && let Some(status) = self.script_file(element.span, element.form, &script, &arguments, &input)
        {
            return status;
        }
        self.native(element, name, arguments, input)
    }

    fn arguments_of(&mut self, element: &Element) -> Vec<Given> {
        let mut all = Vec::new();
        for argument in &element.arguments {
            let given = |name: Option<&str>, object| Given {
                name: name.map(Into::into),
                object,
                span: Some(argument.span),
                is_verbatim: false,
            };
            match &argument.kind {
                ArgumentKind::Named(name, value) => {
                    all.push(given(Some(name), value.as_ref().map(|value| self.object_of(value, element.span))));
                }
                ArgumentKind::Value(value) => all.push(given(None, Some(self.object_of(value, element.span)))),
                ArgumentKind::Verbatim(text) => {
                    all.push(Given { is_verbatim: true, ..given(None, Some(Value::decoded(text).into())) })
                }
                ArgumentKind::Splat(name) => match self.object_in(name, element.span) {
                    Object::Table(entries) => {
                        all.extend(
                            entries
                                .iter()
                                .map(|(name, object)| Given { span: None, ..given(Some(name), Some(object.clone())) }),
                        );
                    }
                    // `@args` hands on the parameters that are in it.
                    items => all.extend(items.unrolled().into_iter().map(|item| match item {
                        Object::Text(word) if name == "args" => Given::of_word(&word),
                        item => Given::of(item),
                    })),
                },
            }
        }
        all
    }
}
