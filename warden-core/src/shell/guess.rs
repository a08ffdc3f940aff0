//! Which shell a line is written for, where nothing else says so.

use crate::action::Dialect;
use crate::limits::start_of;
use crate::pattern::is_listed;

/// Only the start of a longer line is looked at.
const LOOKED_AT: usize = 1 << 14;

/// The words of each stretch that may be a command. Quotes are not followed, since each shell has its own.
fn commands(line: &str) -> impl Iterator<Item = Vec<&str>> {
    let start = start_of(line, LOOKED_AT);
    start.split([';', '&', '|', '(', '{', '\n']).map(|command| command.split_whitespace().collect())
}

/// Whether only cmd can run it, as a script in `package.json` that is written on Windows.
pub fn is_plainly_cmd(line: &str) -> bool {
    let is_switch = |word: &&str| word.starts_with('/') && word.split('/').skip(1).all(|letters| letters.len() == 1);
    let is_own = |words: Vec<&str>| match &words[..] {
        [name, rest @ ..] => match name.to_ascii_lowercase().trim_start_matches('@') {
            "if" => rest.iter().take(2).any(|word| word.eq_ignore_ascii_case("exist")),
            "for" => rest.iter().take(3).any(|word| word.starts_with('%')),
            "rd" | "del" | "erase" if rest.iter().any(|word| word.contains('%')) => true,
            name => is_listed(name, "rd rmdir del erase copy move cd") && rest.iter().any(is_switch),
        },
        [] => false,
    };
    // Without these signs, cmd finds the same commands in a line as the other shells do.
    line.len() < LOOKED_AT && !line.contains([';', '$', '`', '\'', '\n']) && commands(line).any(is_own)
}

/// For an agent on Windows that uses the person's shell, which is PowerShell unless they have chosen another.
pub fn dialect_on_windows(line: &str) -> Dialect {
    let is_cmdlet = |name: &str| {
        name.split_once('-').is_some_and(|(verb, noun)| {
            [verb, noun].iter().all(|part| part.starts_with(char::is_uppercase) && part.contains(char::is_lowercase))
        })
    };
    let is_bash = |words: Vec<&str>| {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        let is_drive = |word: &&str| matches!(word.trim_matches('"').as_bytes(), [b'/', b'a'..=b'z', b'/', _, _, ..]);
        let first = words.first().copied().unwrap_or_default();
        is_listed(first, "export source unset then fi done xargs")
            || first.split_once('=').is_some_and(|(name, _)| is_name(name))
            || words.iter().any(is_drive)
    };
    if is_plainly_cmd(line) {
        Dialect::Cmd
    } else if super::powershell::read(line).1.is_some() {
        Dialect::Shell
    } else if line.contains("$env:") || commands(line).any(|words| words.first().is_some_and(|name| is_cmdlet(name))) {
        Dialect::PowerShell
    } else if commands(line).any(is_bash) && !line.contains("@'") && !line.contains("@\"") {
        Dialect::Shell
    } else {
        Dialect::PowerShell
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_on_windows_is_powershell_unless_it_shows_another_shell() {
        for (dialect, lines) in [
            (Dialect::PowerShell, &["git status", r"rm -r .\src", "Remove-Item a; A=1", "$env:A = 1; del /q a"][..]),
            (Dialect::Shell, &["HUSKY=0 git commit", "rm -rf /c/Users/me", "cat <<E\na\nE", "if a; then b; fi"]),
            (Dialect::Cmd, &["rmdir /S/Q src", "npm ci && if exist a del a", "for /d %d in (*) do rd %d"]),
        ] {
            assert_eq!(lines.iter().find(|line| dialect_on_windows(line) != dialect), None);
        }
    }

    #[test]
    fn a_line_with_a_sign_of_another_shell_is_not_cmd() {
        assert!(!is_plainly_cmd("rd /s a; git push -f") && !is_plainly_cmd("rmdir /tmp/a"));
    }
}
