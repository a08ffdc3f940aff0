//! Reading the file system without ever waiting on it.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::limits;
use crate::platform::{case, paths};

/// The size of a regular file. Opening a FIFO or a device could block for ever, so this comes before every read.
pub fn size(path: &Path) -> io::Result<u64> {
    match fs::metadata(path)? {
        found if found.is_file() => Ok(found.len()),
        found if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// `None` if the error says that there is no such file.
pub fn if_present<T>(result: io::Result<T>) -> Option<io::Result<T>> {
    let is_absent = |cause: &io::Error| matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
    Some(result).filter(|result| !result.as_ref().is_err_and(is_absent))
}

/// The bytes of a regular file of bounded size.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    match size(path)? {
        size @ ..=limits::FILE_BYTES => read_sized(path, size, limits::FILE_BYTES),
        _ => Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over {} bytes", limits::FILE_BYTES))),
    }
}

/// Up to `most` bytes from the start of a regular file.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    read_sized(path, size(path)?.min(most), most)
}

fn read_sized(path: &Path, expected: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    fs::File::open(path)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// Windows PowerShell writes UTF-16, with a mark at the start that says so.
pub fn read_text(path: &Path) -> Option<String> {
    read(path).ok().map(|bytes| match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => String::from_utf16le_lossy(rest),
        [0xfe, 0xff, rest @ ..] => String::from_utf16be_lossy(rest),
        bytes => String::from_utf8_lossy(bytes).into_owned(),
    })
}

/// `path` without `.` and `..`, by its spelling alone.
pub fn normalize(path: &Path) -> PathBuf {
    resolve(Path::new(""), path, &|_| None)
}

/// Where `path` lands from the folder `from`, which holds no links. What does not exist is kept as spelled.
pub fn resolve(from: &Path, path: &Path, read_link: &dyn Fn(&Path) -> Option<PathBuf>) -> PathBuf {
    fn follow(at: &mut PathBuf, path: &Path, read_link: &dyn Fn(&Path) -> Option<PathBuf>, links: &mut usize) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(at.pop()),
                Component::RootDir | Component::Prefix(_) => at.push(component),
                Component::Normal(name) => {
                    at.push(name);
                    // No system follows a path this long, and asking about each of its parts would be quadratic.
                    if *links < limits::LINKS
                        && at.as_os_str().len() < 4096
                        && let Some(target) = read_link(at)
                    {
                        *links += 1;
                        at.pop();
                        follow(at, &target, read_link, links);
                    }
                }
            }
        }
    }
    let mut at = PathBuf::with_capacity(from.as_os_str().len() + 1 + path.as_os_str().len());
    at.push(from);
    follow(&mut at, path, read_link, &mut 0);
    at
}

/// Where a link or a junction leads.
pub fn read_link(path: &Path) -> io::Result<PathBuf> {
    fs::read_link(path).map(paths::plain)
}

/// `path` with the links on disk followed, and spelled as the disk spells it.
pub fn physical(path: &Path) -> PathBuf {
    let path = if has_no_link(path) {
        path.components().collect()
    } else {
        resolve(Path::new(""), path, &|path| read_link(path).ok())
    };
    if case::is_ignored_at(&path) { case::as_on_disk(Path::new(""), &path) } else { path }
}

/// As [`physical`], for a path that may start from this process's folder.
pub fn absolute(path: &Path) -> PathBuf {
    physical(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

/// Linux can tell for a whole path at once. False if it is not sure.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn has_no_link(path: &Path) -> bool {
    #[cfg(target_os = "linux")]
    if path.is_absolute() && !path.iter().any(|part| part == "..") {
        use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
        let found = openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
        return matches!(found, Ok(_) | Err(rustix::io::Errno::NOENT));
    }
    false
}

/// As [`Path::starts_with`], and much quicker, for paths that have been resolved.
pub fn is_within(path: &Path, folder: impl AsRef<Path>) -> bool {
    // Windows has two signs between names, and one path may have both.
    if cfg!(windows) {
        return path.starts_with(folder);
    }
    let (path, folder) = (path.as_os_str().as_encoded_bytes(), folder.as_ref().as_os_str().as_encoded_bytes());
    let folder = folder.strip_suffix(b"/").unwrap_or(folder);
    path.strip_prefix(folder).is_some_and(|rest| rest.first().is_none_or(|next| *next == b'/'))
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// `None` where files have none.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn permission_bits(path: &Path) -> Option<u32> {
    #[cfg(unix)]
    return fs::symlink_metadata(path).ok().map(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o7777);
    #[cfg(not(unix))]
    None
}

/// The paths on disk that `path` stands for. A line's words are text, so a name that is not UTF-8 has been changed.
pub fn spellings(path: PathBuf) -> Vec<PathBuf> {
    let is_changed = |path: &Path| path.to_str().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER));
    let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| is_changed(&path)) else {
        return vec![path];
    };
    let children = spellings(folder.into()).into_iter().flat_map(fs::read_dir).flatten().flatten();
    children.filter(|child| *child.file_name().to_string_lossy() == *name).map(|child| child.path()).collect()
}
