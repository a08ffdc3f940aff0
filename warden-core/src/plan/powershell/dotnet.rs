//! The classes of .NET that reach files, variables and the network.

use std::path::{Path, PathBuf};

use base64::Engine;

use super::object::{Object, as_lines};
use crate::pattern::is_listed;
use crate::plan::Walker;
use crate::plan::site::Site;
use crate::platform::paths;
use crate::programs::windows::files::{self, Chosen, Transfer};
use crate::programs::windows::listing::{Listing, Names};
use crate::programs::{Arg, Call};
use crate::shell::Span;
use crate::value::Value;

/// Classes whose methods only work out a value.
const PLAIN_CLASSES: &str = "math string regex datetime datetimeoffset timespan guid convert char int int32 double version uri \
    io.path text.encoding text.utf8encoding bitconverter text.regularexpressions.regex";

/// A static property.
pub fn constant(class: &str, name: &str) -> Object {
    match (class, name) {
        ("text.encoding", _) => Object::Type(format!("text.encoding {name}").into()),
        ("io.path", "directoryseparatorchar") => "/".into(),
        ("environment", "newline") => "\n".into(),
        ("string", "empty") => "".into(),
        ("datetime", "now" | "utcnow") => super::members::seconds(std::time::SystemTime::now()),
        ("environment+specialfolder" | "io.searchoption" | "io.filemode", _) => name.into(),
        _ => Object::unknown(),
    }
}

impl Walker<'_> {
    /// .NET takes a relative path from the folder in which PowerShell started. A line that has left that folder, and
    /// names nothing in it, is judged by what it means.
    pub(super) fn dotnet_path(&self, object: &Object) -> PathBuf {
        let (world, name) = (&self.state.world, paths::from_windows(&object.text()));
        let start =
            self.stored(super::variables::START_FOLDER).map(|folder| world.locate(folder.text().as_ref(), &name));
        start.filter(|path| world.exists(path)).unwrap_or_else(|| world.locate(&self.state.shell.cwd, &name))
    }

    pub(super) fn static_method(&mut self, class: &str, name: &str, arguments: &[Object], span: Span) -> Object {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.settled(argument.clone())).collect();
        let argument = |position: usize| arguments.get(position).cloned().unwrap_or(Object::Null);
        let (first, all) = (argument(0).text(), Object::List(arguments.as_slice().into()));
        let as_path = paths::from_windows(&first);
        // After `using namespace System.IO`, a class has only its last name.
        let class = &*if is_listed(class, "file directory path fileinfo directoryinfo") {
            format!("io.{class}")
        } else {
            class.into()
        };
        let part = |part: fn(&Path) -> Option<&Path>| {
            part(as_path.as_ref()).map_or(Object::Null, |part| Value::in_path(part).into())
        };
        match (class, name) {
            ("io.file" | "io.directory" | "microsoft.visualbasic.fileio.filesystem", _) => {
                let path = self.dotnet_path(&argument(0));
                self.on_path(&path, name, arguments.get(1..).unwrap_or_default(), span)
            }
            ("io.fileinfo" | "io.directoryinfo", "new") => Object::File(self.dotnet_path(&argument(0)).into()),
            ("io.path", "combine" | "join") => {
                let join = |all: Value, next: Value| {
                    let is_rooted =
                        name == "combine" && (next.starts_with("/") || paths::drive_of(next.known_start()).is_some());
                    if is_rooted || all.is_empty() { next } else { all + "/" + &next }
                };
                arguments
                    .iter()
                    .flat_map(Object::unrolled)
                    .map(|part| paths::from_windows(&part.text()))
                    .fold(Value::default(), join)
                    .into()
            }
            ("io.path", "getfullpath") => Object::path(&self.dotnet_path(&argument(0))),
            ("io.path", "getfilename") => part(|path| Some(path.file_name()?.as_ref())),
            ("io.path", "getfilenamewithoutextension") => part(|path| Some(path.file_stem()?.as_ref())),
            ("io.path", "getdirectoryname") => part(Path::parent),
            ("io.path", "gettemppath") => (self.known_windows_variable("TEMP").unwrap_or_default() + "/").into(),
            ("io.path", "gettempfilename") => self.temporary_file(),
            ("io.path", "getrandomfilename") | ("guid", "newguid") => self.fresh_name().into(),
            ("environment", "getfolderpath") => self.special_folder(&first.to_lowercase()),
            ("environment", "getenvironmentvariable") if let Some(name) = first.known() => {
                self.object_in(&format!("env:{name}"), span)
            }
            ("environment", "getenvironmentvariables") => self.environment_entries(Value::EMPTY, span),
            ("environment", "expandenvironmentvariables") => self.with_percent_variables(&first).into(),
            ("environment", "setenvironmentvariable") => {
                first.known().iter().for_each(|name| self.assign_variable(&format!("env:{name}"), argument(1), span));
                self.unfollowed(span, "setenvironmentvariable");
                Object::Null
            }
            ("scriptblock" | "management.automation.scriptblock", "create") => self.block_from(&first, span),
            ("string", "isnullorempty" | "isnullorwhitespace") => {
                Object::maybe(first.known().map(|text| text.trim().is_empty()))
            }
            ("string", "format") => self.formatted(&first, arguments.get(1..).unwrap_or_default()).into(),
            ("string", "join") => self.operate("join", argument(1), argument(0), span),
            // Bytes stay as their base64 until they are made text again.
            ("convert", "frombase64string") if first.is_known() => {
                Object::Table([("base64".into(), first.into())].into())
            }
            ("convert", "tobase64string") if let Some(encoded) = base64_of(&argument(0)) => encoded.into(),
            (_, "getbytes")
                if class.starts_with("text.encoding ")
                    && let Some(text) = first.known() =>
            {
                let wide = || text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let bytes: Vec<u8> = if class.ends_with(" unicode") { wide() } else { text.into() };
                Object::Table([("base64".into(), base64::prelude::BASE64_STANDARD.encode(bytes).into())].into())
            }
            (_, "getstring") if let Some(text) = decoded(class, &argument(0)) => text.into(),
            ("console", "writeline" | "write") => {
                self.show(&Site::at(span), &all.text());
                Object::Null
            }
            (_, "new") => self.constructed(class, &arguments, span),
            ("diagnostics.process", "start") => {
                self.start_process(span, first, &argument(1).text(), None);
                Object::unknown()
            }
            _ if is_listed(class.split(' ').next().unwrap_or_default(), PLAIN_CLASSES) => self.derived(&all),
            _ => self.unknown_method(name, &all, span),
        }
    }

    pub(super) fn constructed(&mut self, class: &str, arguments: &[Object], span: Span) -> Object {
        let path = || self.dotnet_path(arguments.first().unwrap_or(&Object::Null));
        match class {
            "collections.arraylist" => Object::List([].into()),
            _ if class.starts_with("collections.generic.list") => Object::List([].into()),
            "io.fileinfo" | "io.directoryinfo" => Object::File(path().into()),
            "io.streamreader" => self.on_path(&path(), "readalltext", &[], span),
            "io.streamwriter" => {
                let appends = arguments.get(1).is_some_and(|flag| flag.truth() == Some(true));
                self.on_path(
                    &path(),
                    if appends { "appendalltext" } else { "writealltext" },
                    &[Object::unknown()],
                    span,
                );
                Object::unknown()
            }
            "net.webclient" | "net.http.httpclient" | "text.utf8encoding" => Object::unknown(),
            _ => self.unknown_method(class, &Object::List(arguments.into()), span),
        }
    }

    /// A method of an object that is no plain value.
    pub(super) fn acting_method(&mut self, object: &Object, name: &str, arguments: &[Object], span: Span) -> Object {
        let text = |position: usize| arguments.get(position).map(Object::text).unwrap_or_default();
        let request: Vec<Value> = match name {
            "downloadstring" | "downloaddata" | "getstringasync" => vec![text(0)],
            "downloadfile" => vec![text(0), "-o".into(), Value::of_path(&self.dotnet_path(&text(1).into()))],
            "uploadfile" => {
                vec![text(0), "-T".into(), Value::of_path(&self.dotnet_path(&text(arguments.len().max(1) - 1).into()))]
            }
            "uploadstring" | "uploaddata" => vec![text(0), "--data-raw".into(), text(arguments.len().max(1) - 1)],
            // These are of COM's `FileSystemObject`.
            "deletefolder" | "deletefile" => {
                return self.on_path(&self.dotnet_path(&text(0).into()), "delete", &[Object::Bool(true)], span);
            }
            "invokescript" => {
                return Object::of_output(self.collect(|walker| walker.evaluate_powershell(span, &text(0))).1);
            }
            "readtoend" | "readline" => return self.derived(object),
            _ => {
                return match object {
                    Object::File(path) => self.on_path(path, name, arguments, span),
                    // The rest of a loop's files, or a file of which only part of the path is known.
                    Object::Text(path) if name == "delete" && !path.is_known() && *path != Value::unknown() => {
                        self.on_path(path.as_ref(), name, arguments, span)
                    }
                    _ => self.unknown_method(
                        name,
                        &Object::List([std::slice::from_ref(object), arguments].concat().into()),
                        span,
                    ),
                };
            }
        };
        Object::of_output(self.collect(|walker| walker.as_program(span, "curl", request, None)).1)
    }

    fn unknown_method(&mut self, name: &str, given: &Object, span: Span) -> Object {
        self.unfollowed(span, name);
        self.state.world.disturbed = true;
        self.derived(given)
    }

    /// The methods of `File`, `Directory`, `FileInfo` and `DirectoryInfo`.
    fn on_path(&mut self, path: &Path, name: &str, arguments: &[Object], span: Span) -> Object {
        let first = arguments.first().cloned().unwrap_or(Object::Null);
        let (target, mut result) = (self.dotnet_path(&first), Object::Null);
        let is_on = |position: usize| arguments.get(position).is_some_and(|flag| flag.truth() != Some(false));
        if name == "exists" {
            return Object::maybe(self.is_there(path));
        } else if let Some(what) = name
            .strip_prefix("get")
            .or(name.strip_prefix("enumerate"))
            .filter(|what| is_listed(what, "files directories filesystementries filesysteminfos"))
        {
            let depth = if arguments.get(1).is_some_and(|option| option.text().to_lowercase() != "topdirectoryonly") {
                usize::MAX
            } else {
                0
            };
            let names = Names { filter: arguments.first().map(Object::text), ..Names::default() };
            let folders = (!what.starts_with("filesystem")).then_some(what == "directories");
            let listing = Listing {
                cwd: path.into(),
                roots: vec![".".into()],
                is_literal: true,
                names,
                depth,
                folders,
                with_hidden: true,
            };
            return self.listing(listing, false);
        }
        let content = if name.ends_with("lines") { as_lines(&first.unrolled()) } else { first.text() };
        let work = |call: &mut Call| match name {
            "delete" | "deletefile" | "deletedirectory" => {
                files::remove(call, &Chosen::one(Value::in_path(path)), is_on(0));
            }
            "move" | "moveto" | "copy" | "copyto" | "replace" => {
                let transfer = Transfer {
                    moves: !name.starts_with("copy"),
                    overwrites: is_on(1) || name == "replace",
                    recursive: true,
                };
                transfer.one(call, path, &target);
            }
            "writealltext" | "writealllines" | "writeallbytes" | "create" | "createtext"
                if !call.world.is_folder(path) =>
            {
                call.replace(&call.resolve(path), &content)
            }
            "open" if first.text().to_lowercase().is_any(&["truncate", "create"]) => {
                call.replace(&call.resolve(path), Value::EMPTY);
                call.lose_sight();
                result = Object::unknown();
            }
            "appendalltext" | "appendalllines" => call.append(&call.resolve(path), &content),
            "readalltext" | "readalllines" | "readlines" | "readallbytes" | "opentext" | "openread" => {
                let text = files::read(call, &[Value::in_path(path)]);
                result = if name.ends_with("lines") { Object::List(Object::lines(&text).into()) } else { text.into() };
            }
            "createdirectory" => {
                call.make_folder(call.resolve(path));
                result = Object::File(path.into());
            }
            _ => {
                call.lose_sight();
                result = Object::unknown();
            }
        };
        self.work(span, vec![Arg::from(Value::decoded(name)), Value::in_path(path).into()], work);
        result
    }

    fn special_folder(&self, name: &Value) -> Object {
        let variable = |name| self.known_windows_variable(name).unwrap_or_else(Value::unknown);
        match name.encoded() {
            "userprofile" => variable("USERPROFILE"),
            "desktop" | "desktopdirectory" => variable("USERPROFILE") + "/Desktop",
            "mydocuments" | "personal" => variable("USERPROFILE") + "/Documents",
            "mypictures" => variable("USERPROFILE") + "/Pictures",
            "applicationdata" => variable("APPDATA"),
            "localapplicationdata" => variable("LOCALAPPDATA"),
            "windows" => variable("WINDIR"),
            "programfiles" => variable("PROGRAMFILES"),
            _ => Value::unknown(),
        }
        .into()
    }

    /// A name that no file has.
    pub(super) fn fresh_name(&mut self) -> Value {
        self.powershell.stored += 1;
        format!("tmp-random-{}", self.powershell.stored).into()
    }

    pub(super) fn temporary_file(&mut self) -> Object {
        let name = self.known_windows_variable("TEMP").unwrap_or_default() + "/" + &self.fresh_name();
        let path = self.state.world.resolve(&self.state.shell.cwd, name);
        self.state.world.write(&path, Value::EMPTY);
        Object::File(path.into())
    }

    /// Text that is not known stays text, which is judged when it is called.
    fn block_from(&mut self, source: &Value, span: Span) -> Object {
        let text = std::rc::Rc::new(self.nested(&Site::at(span), source, crate::effect::Provenance::Line));
        let fits = self.spend(0, 4 * source.len(), span);
        match crate::shell::powershell::read(if fits { &text.source } else { "" }) {
            (block, None) => Object::Block(block.into(), text),
            _ => source.into(),
        }
    }
}

fn base64_of(bytes: &Object) -> Option<Value> {
    let Object::Table(entries) = bytes else { return None };
    entries.first().filter(|entry| entry.0 == "base64").map(|entry| entry.1.text())
}

/// The text of bytes that were given as base64.
fn decoded(encoding: &str, bytes: &Object) -> Option<String> {
    let bytes = base64::prelude::BASE64_STANDARD.decode(base64_of(bytes)?.known()?).ok()?;
    Some(if encoding.ends_with(" unicode") {
        String::from_utf16le_lossy(&bytes)
    } else {
        String::from_utf8_lossy(&bytes).into()
    })
}
