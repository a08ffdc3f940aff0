//! The secrets among settings: a variable's value, an env file, or a store of credentials in any format.

use std::path::Path;

use super::names::{Naming, may_name_secret, naming};
use super::scan::{login_at, shapes_in};
use super::shapes::PRIVATE_KEY;
use super::values::{is_random, is_secret};
use crate::facts::env_file;
use crate::limits::start_of;
use crate::{disk, kinds};

/// A secret that is in use. It has no `Debug`, so that nothing can print it by mistake.
#[derive(Clone)]
pub struct Live {
    /// The variable or the setting.
    pub name: String,
    pub value: String,
}

/// The secrets in a variable of a process. Most hold none, and then this is quick.
pub fn of_variable(name: &str, value: &str) -> Vec<Live> {
    let naming = if may_name_secret(name) { naming(name) } else { Naming::Public };
    // Many programs leave random ids in the environment.
    in_value(name, if naming == Naming::Plain { Naming::Public } else { naming }, value)
}

pub fn of_file(path: &Path, text: &str) -> Vec<Live> {
    let file = disk::name(path);
    if kinds::is_env_file(file) {
        return of_env_file(text);
    }
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let named = |value: &str| Live { name: file.trim_start_matches('.').into(), value: value.into() };
    if file.contains("pgpass") {
        let passwords = lines.filter_map(|line| line.splitn(5, ':').nth(4));
        return passwords.filter(|value| is_secret(Naming::Password, value)).map(named).collect();
    }
    let shaped = shapes_in(text).into_iter().flat_map(|found| parts(&found.name, &text[found.range]));
    let alone = Some(text.trim()).filter(|all| is_secret(Naming::Plain, all)).map(named);
    lines.flat_map(in_line).chain(shaped).chain(alone).collect()
}

pub fn of_env_file(text: &str) -> Vec<Live> {
    let entries = env_file::entries(text);
    let set = entries.iter().flat_map(|set| in_value(set.name, naming(set.name), &set.value));
    // A key that is commented out may still work.
    set.chain(text.lines().filter(|line| line.trim_start().starts_with('#')).flat_map(in_line)).collect()
}

/// The names and the whole values of an env file's entries that have a secret in them.
pub fn secret_entries(text: &str) -> Vec<(String, String)> {
    let entries = env_file::entries(text).into_iter();
    let secret = entries.filter(|set| !in_value(set.name, naming(set.name), &set.value).is_empty());
    secret.map(|set| (set.name.into(), set.value)).collect()
}

/// The name and the value in a line such as `a = b`, `"a": "b"` or `<a>b`.
fn setting(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().trim_start_matches(['-', ' ', '<', '"']);
    // npm puts an address before the name.
    let line = line.rsplit_once("/:").map_or(line, |split| split.1);
    let (name, value) =
        line.split_once(['=', ':', '>']).map(|(name, value)| (name.trim_end_matches(['"', ' ', '\t']), value))?;
    let is_name = name.len() < 40 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    is_name.then(|| (name, value.trim().trim_matches(['"', '\'', ','])))
}

/// Whether a line of a tool's settings gives a credential, and does not take it from a variable.
pub fn names_secret(line: &str) -> bool {
    let is_given =
        |(name, value): (&str, &str)| naming(name) >= Naming::Key && value.len() > 1 && !value.starts_with('$');
    setting(line).is_some_and(is_given) || !in_line(line).is_empty()
}

/// Whether a line of a key or a store gives nothing away: it is a heading, or a setting of another kind.
pub fn is_harmless(line: &str) -> bool {
    let line = line.trim();
    let is_frame = line.len() < 4 || line.starts_with("-----") || line.starts_with(['[', '#', ';']);
    let is_setting = setting(line).is_some() && line.matches(':').count() < 4 && !line.contains('@');
    let has_key = line.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random);
    (is_frame || is_setting) && !names_secret(line) && !has_key
}

fn in_value(name: &str, naming: Naming, value: &str) -> Vec<Live> {
    let live = |value: &str| Live { name: name.into(), value: value.into() };
    let shaped = if value.len() >= 20 { shapes_in(value) } else { Vec::new() };
    if let Some(key) = shaped.iter().find(|found| found.name == PRIVATE_KEY) {
        return parts(name, &value[key.range.clone()]);
    }
    if !value.contains(['\n', '{', ';']) && is_secret(naming, value) {
        let token = value.strip_prefix("Bearer ").or(value.strip_prefix("Basic "));
        return [value].into_iter().chain(token).map(live).collect();
    }
    // An address, a connection string or JSON, with a secret inside.
    let has_parts = value.contains("://") || naming != Naming::Public || value.contains(';');
    let inner = if has_parts { in_line(value) } else { Vec::new() };
    let is_hook = naming >= Naming::Key && value.contains("://");
    let path = value.split(['/', '?', '&', '=']).skip(3).filter(|part| is_hook && is_secret(Naming::Plain, part));
    let inner = inner.iter().map(|inner| inner.value.as_str());
    let found: Vec<_> = inner.chain(path).chain(shaped.iter().map(|key| &value[key.range.clone()])).map(live).collect();
    let is_password = naming == Naming::Password && !value.contains(['\n', '"']) && is_secret(naming, value);
    if found.is_empty() && is_password { vec![live(value)] } else { found }
}

/// A private key may be printed in part, so each of its lines counts. The first may be the same in every key.
fn parts(name: &str, value: &str) -> Vec<Live> {
    let lines: Vec<_> = value.split("\\n").flat_map(str::split_whitespace).collect();
    let telling = lines.iter().skip(usize::from(lines.len() > 1)).filter(|line| line.len() >= 16);
    telling.map(|line| Live { name: name.into(), value: (*line).into() }).collect()
}

/// The logins in addresses, and the values that follow a secret's name: `a=b`, `"a": "b"`, `<a>b` or `a b`.
fn in_line(line: &str) -> Vec<Live> {
    let logins = line.match_indices("://").filter_map(|(at, _)| login_at(line, at + 3));
    let logins = logins.filter(|(range, naming)| is_secret(*naming, &line[range.clone()]));
    let mut found: Vec<_> = logins.map(|(at, _)| Live { name: "password".into(), value: line[at].into() }).collect();
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let mut rest = line;
    while let Some(start) = rest.find(is_in_name) {
        let (name, after) =
            rest[start..].split_at(rest[start..].find(|c| !is_in_name(c)).unwrap_or(rest.len() - start));
        rest = after;
        // opencode and Pi call their tokens `access` and `refresh`.
        let naming = match name {
            "access" | "refresh" => Naming::Plain,
            _ if may_name_secret(name) && naming(name) >= Naming::Key => naming(name),
            _ => continue,
        };
        let value = assigned(after, name == "password").filter(|value| is_secret(naming, value));
        found.extend(value.map(|value| Live { name: name.into(), value: value.into() }));
    }
    found
}

/// The value that `text`, which follows a name, assigns to it.
fn assigned(text: &str, blank_assigns: bool) -> Option<&str> {
    let text = start_of(text, 4_096);
    let unquoted = text.trim_start_matches(['"', '\'']).trim_start();
    let is_blank = blank_assigns && text.starts_with([' ', '\t']);
    let value = unquoted.strip_prefix(['=', ':', '>']).or(is_blank.then_some(text))?.trim_start();
    match value.strip_prefix(['"', '\'']) {
        Some(inside) => inside.split(&value[..1]).next(),
        None => value.split([' ', '\t', ';', '&', '<', ',']).next().filter(|bare| !bare.starts_with(['{', '['])),
    }
}
