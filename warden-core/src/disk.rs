//! Reading the file system without ever waiting on it.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::limits;

/// The bytes of a regular file of bounded size. Opening a FIFO or a device could block for ever.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over {} bytes", limits::FILE_BYTES)));
    }
    fs::read(path)
}

pub fn read_text(path: &Path) -> Option<String> {
    read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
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
    let mut at = from.to_owned();
    follow(&mut at, path, read_link, &mut 0);
    at
}

/// `path` with the links on disk followed.
pub fn physical(path: &Path) -> PathBuf {
    resolve(Path::new(""), path, &|path| fs::read_link(path).ok())
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// `None` where files have none.
pub fn permission_bits(path: &Path) -> Option<u32> {
    #[cfg(unix)]
    return fs::symlink_metadata(path).ok().map(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o7777);
    #[cfg(not(unix))]
    None
}
