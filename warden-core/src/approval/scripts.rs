//! sed and awk can run commands and write files. These say whether a script only picks and prints.

use crate::programs::{Arg, Options, Style};
use crate::world::hidden;

fn parse(arguments: &[String], table: &str, style: Style) -> Options {
    Options::parse(
        &arguments.iter().filter(|word| !word.is_empty()).map(Arg::from).collect::<Vec<_>>(),
        0,
        table,
        style,
    )
}

pub fn is_plain_sed(arguments: &[String]) -> bool {
    let options = parse(arguments, "e|expression= f|file= i|I|in-place=? l=", Style::Gnu);
    let first = options.operand(0).filter(|_| !options.has("expression"));
    !options.has("file")
        && options
            .values("expression")
            .chain(first)
            .all(|script| hidden::is_known(script) && sed_commands(script).is_some())
}

/// What follows the next `fence` that has no backslash before it.
fn after(text: &str, fence: char) -> Option<&str> {
    let mut escaped = false;
    let (end, _) = text.char_indices().find(|(_, c)| {
        !std::mem::replace(&mut escaped, false)
            && (*c == fence || {
                escaped = *c == '\\';
                false
            })
    })?;
    text.get(end + fence.len_utf8()..)
}

/// `Some` if the script has only addresses, printing, deleting, and substitutions with neither the `e` nor the `w` flag.
fn sed_commands(mut script: &str) -> Option<()> {
    while let Some(c) = script.chars().next() {
        script = script.get(c.len_utf8()..)?;
        match c {
            '/' => script = after(script, '/')?,
            's' | 'y' => {
                let fence = script.chars().next()?;
                script = after(after(script.get(fence.len_utf8()..)?, fence)?, fence)?;
            }
            _ => (c.is_ascii_digit() || " \t\n;,$!{}~+=pPdDqQnNgGhHxlIM".contains(c)).then_some(())?,
        }
    }
    Some(())
}

pub fn is_plain_awk(arguments: &[String]) -> bool {
    let options = parse(arguments, "F= v=", Style::Leading);
    let Some(program) =
        options.operand(0).filter(|_| options.given.iter().all(|option| ["F", "v"].contains(&option.name.as_str())))
    else {
        return false;
    };
    let redirects = program
        .split("print")
        .skip(1)
        .any(|rest| rest.split(['}', ';']).next().is_some_and(|statement| statement.contains(['>', '|'])));
    let hides_an_end =
        program.split('"').skip(1).step_by(2).any(|text| text.contains(['}', ';'])) && program.contains(['>', '|']);
    hidden::is_known(program)
        && !redirects
        && !hides_an_end
        && !["system", "getline", "ENVIRON", "ARGV", "@"].iter().any(|word| program.contains(word))
}
