//! Cmdlets that run other code, or change the session.

use super::{Cmdlet, Invocation, Object};
use crate::effect::Modest;
use crate::plan::Walker;
use crate::plan::powershell::binding::Given;
use crate::plan::powershell::object::as_lines;
use crate::programs::windows::command_line;
use crate::programs::{Arg, Status};
use crate::shell::Span;
use crate::shell::powershell::Form;
use crate::value::Value;

/// Their status is that of what they run, which `-ErrorAction` does not reach.
pub const RUNNERS: &str = "invoke-expression invoke-command measure-command start-job start-threadjob \
                           foreach-object start-process select-string";

pub static CMDLETS: &[Cmdlet] = &[
    Cmdlet {
        names: "invoke-expression iex",
        parameters: "command=",
        positional: "command",
        run: |walker, invocation| {
            walker.evaluate_powershell(invocation.span, &as_lines(&invocation.or_piped("command")))
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "invoke-command icm measure-command",
        parameters: "command|expression|scriptblock= args|argumentlist= nonewscope inputobject= cn|computername= session= \
                     hostname= vmname= containerid= credential= filepath=",
        positional: "scriptblock rest*",
        unfollowed: "computername session hostname vmname containerid credential filepath rest",
        run: run_block,
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "start-job sajb start-threadjob",
        parameters: "command|scriptblock= args|argumentlist= name= inputobject= workingdirectory= filepath=",
        positional: "scriptblock rest*",
        modest: Modest::Never,
        run: |walker, invocation| walker.subshell(|walker| run_block(walker, invocation)),
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "import-module ipmo",
        parameters: "name= force",
        positional: "name rest*",
        modest: Modest::Never,
        run: |walker, invocation| {
            for name in invocation.texts("name") {
                walker.script_file(invocation.span, Form::Sourced, &name, &[], &None);
            }
            Status::Likely
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "start-process saps start",
        parameters: "pspath|path|filepath= args|argumentlist= runas|credential= workingdirectory= lup|loaduserprofile \
                     nnw|nonewwindow passthru rse|redirectstandarderror= rsi|redirectstandardinput= rso|redirectstandardoutput= \
                     verb= windowstyle= wait usenewenvironment environment=",
        positional: "filepath argumentlist",
        modest: Modest::Never,
        run: start,
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "set-variable sv set new-variable nv",
        parameters: "name= value= option= force scope= description= visibility= passthru",
        positional: "name value",
        run: |walker, invocation| {
            let scope = if invocation.get("scope").is_some() { "script:" } else { "" };
            let name = invocation.text("name").unwrap_or_else(Value::unknown).to_lowercase();
            match name.known() {
                Some(name) => walker.assign_variable(
                    &format!("{scope}{name}"),
                    Object::of_output(invocation.or_piped("value")),
                    invocation.span,
                ),
                None => walker.unfollowed(invocation.span, "set-variable"),
            }
            Status::Likely
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "remove-variable rv clear-variable clv",
        parameters: "name= force scope=",
        positional: "name",
        run: |walker, invocation| {
            invocation
                .texts("name")
                .iter()
                .for_each(|name| walker.assign_variable(name.to_lowercase().encoded(), Object::Null, invocation.span));
            Status::Likely
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "set-alias sal new-alias nal",
        parameters: "name= value= option= force scope= description= passthru",
        positional: "name value",
        modest: Modest::Never,
        run: |walker, invocation| {
            if let Some((name, value)) = invocation.text("name").zip(invocation.text("value")) {
                walker.set_object(&format!("alias:{}", name.to_lowercase().encoded()), value.into());
            }
            Status::Likely
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "new-object",
        parameters: "typename= args|argumentlist= property= comobject= strict",
        positional: "typename argumentlist",
        run: |walker, invocation| {
            let class = invocation.text("typename").unwrap_or_default().to_lowercase().trim_start_matches("system.");
            let arguments = invocation.get("argumentlist").map(Object::unrolled).unwrap_or_default();
            let object = walker.constructed(class.encoded(), &arguments, invocation.span);
            // A list is one object here, however few its items.
            walker.give(invocation, Object::List([object].into()))
        },
        ..Cmdlet::USUAL
    },
];

fn run_block(walker: &mut Walker, invocation: &Invocation) -> Status {
    let is_elsewhere =
        ["computername", "session", "hostname", "vmname", "containerid"].iter().any(|name| invocation.has(name));
    let arguments: Vec<_> =
        invocation.get("argumentlist").iter().flat_map(|given| given.unrolled()).map(Given::of).collect();
    if let Some(file) = invocation.text("filepath").filter(|_| !is_elsewhere) {
        return walker.script_file(invocation.span, Form::Command, &file, &arguments, &None).unwrap_or(Status::Likely);
    }
    let Some(block) = invocation
        .get("scriptblock")
        .filter(|block| !is_elsewhere && (matches!(block, Object::Block(..)) || !block.is_known()))
    else {
        walker.unfollowed(invocation.span, "invoke-command");
        return walker.give(invocation, Object::unknown());
    };
    walker.call(block, Form::Command, invocation.span, arguments, invocation.input.clone())
}

fn start(walker: &mut Walker, invocation: &Invocation) -> Status {
    let Some(program) = invocation.text("filepath").filter(|_| !walker.only_describes(invocation)) else {
        return Status::Likely;
    };
    // Its arguments are joined with blanks and no quotes, so a path with a blank in it becomes two.
    let line = Value::join(invocation.texts("argumentlist"), " ");
    let folder = invocation.get("workingdirectory").map(|folder| walker.path_of(folder));
    let printed = walker.start_process(invocation.span, program, &line, folder);
    for (name, text) in [("redirectstandardoutput", printed.clone()), ("redirectstandarderror", Value::unknown())] {
        if let Some(file) = invocation.get(name).map(|file| walker.path_of(file)) {
            walker.change(invocation, |call| call.replace(&call.resolve(&file), &(Value::unknown() + &text)));
        }
    }
    if invocation.has("nonewwindow") && invocation.get("redirectstandardoutput").is_none() {
        walker.show(&crate::plan::site::Site::at(invocation.span), &printed);
    }
    walker.give(invocation, Object::unknown())
}

impl Walker<'_> {
    /// Starts a program with a line of text, and gives what it prints.
    pub(in crate::plan::powershell) fn start_process(
        &mut self,
        span: Span,
        program: Value,
        line: &Value,
        folder: Option<Value>,
    ) -> Value {
        let words =
            [program.clone()].into_iter().chain(command_line::words_for(&program, line)).map(Arg::from).collect();
        let offers = std::mem::replace(&mut self.offers, false);
        let (_, printed) = self.collect(|walker| {
            walker.subshell(|walker| {
                folder.iter().for_each(|folder| _ = walker.enter(Some(&folder.into()), false));
                walker.run_program(span, words, Some(Vec::new()))
            })
        });
        self.offers = offers;
        as_lines(&printed)
    }
}
