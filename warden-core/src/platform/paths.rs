//! The many spellings of a path on Windows, as one that this system opens.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::Environment;
use crate::value::Value;

/// The folders in which Git Bash, WSL and Cygwin show the drives.
const DRIVE_FOLDERS: [&str; 3] = ["/mnt/", "/cygdrive/", "/"];

/// The letter of `C:…`, and the rest.
pub fn drive_of(text: &str) -> Option<(char, &str)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((letter, text.get(1..)?.strip_prefix(':')?))
}

/// A path as PowerShell, cmd or a Windows program takes it. Away from Windows, the drives are where WSL has them.
pub fn from_windows(path: &Value) -> Value {
    respelled(path, cfg!(windows))
}

fn respelled(path: &Value, on_windows: bool) -> Value {
    let path = path.replace("\\", &"/".into());
    let start = path.known_start();
    let lowered = start.to_ascii_lowercase();
    let after = |length: usize| path.strip_prefix(start.get(..length).unwrap_or_default()).unwrap_or_default();
    match lowered.as_str() {
        "nul" | "nul:" | "//./nul" if path.is_known() => "/dev/null".into(),
        "con" | "con:" if path.is_known() => "/dev/tty".into(),
        text if text.starts_with("//./physicaldrive") => "/dev/disk" + &after(17),
        text if text.starts_with("//?/unc/") => respelled(&("//" + &after(8)), on_windows),
        text if text.starts_with("//?/") || text.starts_with("//./") => respelled(&after(4), on_windows),
        text if !on_windows && (text.starts_with("//wsl$/") || text.starts_with("//wsl.localhost/")) => {
            "/" + &Value::join(path.split(['/']).skip(4), "/")
        }
        // This is the name of a file's own content, among its streams.
        text if text.ends_with("::$data") && path.is_known() => {
            respelled(&start.split_at(start.len() - 7).0.into(), on_windows)
        }
        text if let Some((letter, _)) = drive_of(text) => {
            let drive =
                if on_windows { format!("{}:/", letter.to_ascii_uppercase()) } else { format!("/mnt/{letter}/") };
            drive.as_str() + &without_padding(after(2).trim_start_matches("/"))
        }
        _ => without_padding(path),
    }
}

/// Windows drops the dots and blanks at the end of a name.
fn without_padding(path: Value) -> Value {
    let end = path.known_end();
    let kept = end.trim_end_matches(['.', ' ']);
    let is_padded = kept.len() < end.len() && !kept.is_empty() && !kept.ends_with(['/', '*']);
    if is_padded { path.strip_suffix(end.split_at(kept.len()).1).unwrap_or_default() } else { path }
}

/// A path from any shell or tool, as this system opens it.
pub fn native<'p>(path: &'p Path, environment: &Environment) -> Cow<'p, Path> {
    if cfg!(target_os = "macos")
        && let Ok(rest) = path.strip_prefix("/System/Volumes/Data")
    {
        // macOS shows the folders of this volume at the root too, and by no link.
        return Path::new("/").join(rest).into();
    } else if !cfg!(windows) {
        return path.into();
    }
    let temporary = environment.path("TMPDIR").map(Value::of_path);
    Cow::Owned(from_git_bash(&Value::in_path(path), temporary).into())
}

fn from_git_bash(path: &Value, temporary: Option<Value>) -> Value {
    let below = |folder: &str| path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with("/"));
    let on_drive = DRIVE_FOLDERS.iter().find_map(|folder| {
        let letter = path.known_start().strip_prefix(folder)?.chars().next().filter(char::is_ascii_alphabetic)?;
        Some(format!("{letter}:").as_str() + &below(&format!("{folder}{letter}"))?)
    });
    let in_temporary = || Some(temporary? + &below("/tmp")?);
    respelled(&on_drive.or_else(in_temporary).unwrap_or_else(|| path.clone()), true)
}

/// The path as a pattern or a POSIX program has it, with `/` between its names.
pub fn slashed(path: &Path) -> Cow<'_, str> {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/").into() } else { text }
}

/// Whether a word such as `host:folder` names a place on another machine. On Windows, `C:/folder` does not.
pub fn is_remote(word: &Value) -> bool {
    word.before(['/']).contains(":") && !(cfg!(windows) && drive_of(word.known_start()).is_some())
}

/// What Windows gives for a link's target or a real path, without the `\\?\` before it.
pub fn plain(path: PathBuf) -> PathBuf {
    if cfg!(windows) { from_windows(&Value::in_path(&path)).into() } else { path }
}

/// Whether `path` is one of the POSIX devices, which Git Bash has too, and which lie on no drive.
pub fn is_device(path: &Path) -> bool {
    cfg!(windows) && (path.starts_with("/dev") || path.starts_with("/proc"))
}

/// The path from the top of its drive or share, in lower case, if it lies on one of Windows.
pub fn on_drive(path: &Path) -> Option<String> {
    if !cfg!(windows) && !path.as_os_str().as_encoded_bytes().starts_with(b"/mnt/") {
        return None;
    }
    let text = path.to_string_lossy().replace('\\', "/").to_lowercase();
    let rest = match text.strip_prefix("/mnt/") {
        Some(rest) => rest
            .strip_prefix(|c: char| c.is_ascii_alphabetic())
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))?,
        None if text.starts_with("//") => text.splitn(5, '/').nth(4).unwrap_or_default(),
        None => drive_of(&text)?.1,
    };
    Some(format!("/{}", rest.trim_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_windows_has_one_form_on_each_system() {
        for (spelled, on_windows, elsewhere) in [
            (r"c:\Users\me", "C:/Users/me", "/mnt/c/Users/me"),
            (r"\\?\D:\a\b", "D:/a/b", "/mnt/d/a/b"),
            (r"\\?\UNC\host\share\a", "//host/share/a", "//host/share/a"),
            (r"\\wsl$\Debian\home\me", "//wsl$/Debian/home/me", "/home/me"),
            (r"\\.\PhysicalDrive1", "/dev/disk1", "/dev/disk1"),
            ("Nul", "/dev/null", "/dev/null"),
            (r".\src. ", "./src", "./src"),
            (r"..\..", "../..", "../.."),
            ("E:", "E:/", "/mnt/e/"),
        ] {
            assert_eq!(respelled(&spelled.into(), true).shown(), on_windows);
            assert_eq!(respelled(&spelled.into(), false).shown(), elsewhere);
        }
    }

    #[test]
    fn git_bash_and_wsl_name_the_drives() {
        for (spelled, native) in [
            ("/c/users/me", "C:/users/me"),
            ("/mnt/d", "D:/"),
            ("/cygdrive/c/a", "C:/a"),
            ("/tmp/a", "T:/temp/a"),
            ("/tmpfile", "/tmpfile"),
            ("/dev/null", "/dev/null"),
            ("c/a", "c/a"),
        ] {
            assert_eq!(from_git_bash(&spelled.into(), Some(r"T:\temp".into())).shown(), native);
        }
    }
}
