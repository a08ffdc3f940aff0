//! Taking a whole folder, less what the command's options leave out.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Call;
use crate::effect::FileEffect;
use crate::platform::paths::slashed;
use crate::value::Value;
use crate::world::{Choice, Selection};
use crate::{disk, pattern};

/// What the options that copying and packing programs share say about their files.
#[derive(Default)]
struct Filters {
    excluded: Vec<String>,
    /// These count even where a pattern such as `*` would leave them out.
    included: Vec<String>,
    skips_ignored: bool,
}

impl Filters {
    fn choose(&self, path: &Path) -> Choice {
        let ends = (0..path.iter().count()).map(|skipped| path.iter().skip(skipped).collect::<PathBuf>());
        let fits = |glob: &String| {
            let glob = glob.trim_start_matches("./").trim_start_matches("**/").trim_matches('/');
            ends.clone().any(|end| pattern::matches(glob, &slashed(&end)))
        };
        if self.excluded.iter().any(fits) && !self.included.iter().any(fits) {
            Choice::LeftOut
        } else if self.skips_ignored {
            Choice::UnlessIgnored
        } else {
            Choice::Taken
        }
    }
}

impl Call<'_> {
    /// Reads all that is at `path`, and gives it as one text: a file's, or a folder's with the secrets below it.
    pub fn contents(&mut self, path: &Path) -> Value {
        if self.world.is_folder(path) {
            let selection = self.read_below(path);
            return self.world.text(path) + &self.world.hide_folder(selection);
        }
        let is_left_out = self.filters().choose(disk::name(path).as_ref()) == Choice::LeftOut;
        if is_left_out { Value::unknown() } else { self.world.text(path) }
    }

    /// Reports that the files in `folder` are read.
    pub fn read_below(&mut self, folder: &Path) -> Rc<Selection> {
        let (filters, name) = (self.filters(), PathBuf::from(disk::name(folder)));
        let selection = Selection::new(folder, move |inside, _| filters.choose(&name.join(inside)));
        self.effect(FileEffect::ReadBelow(selection.clone()));
        selection
    }

    pub(super) fn leaves_some_out(&self) -> bool {
        let filters = self.filters();
        filters.skips_ignored || !filters.excluded.is_empty()
    }

    fn filters(&self) -> Filters {
        let words: Vec<_> = self.words_from(1).iter().map(|word| word.text.shown()).collect();
        let mut filters = Filters::default();
        // Each word is gone through for each folder.
        self.world.affords(64 * words.len());
        for (position, word) in words.iter().enumerate() {
            let rest = words.get(position + 1..).unwrap_or_default();
            let (option, value) = word.split_once('=').unwrap_or((word, rest.first().map_or("", String::as_str)));
            let excluded = &mut filters.excluded;
            match option {
                "-x" | "--exclude" if self.program == "zip" && option == word => {
                    excluded.extend(rest.iter().take_while(|word| !word.starts_with('-')).cloned());
                }
                "--exclude" => excluded.push(value.into()),
                "--include" => filters.included.push(value.into()),
                "--exclude-from" | "-X" => {
                    let listed = self.world.read(&self.resolve(value)).shown();
                    excluded.extend(listed.lines().map(|line| line.trim().to_owned()));
                }
                "--exclude-vcs-ignores" => filters.skips_ignored = true,
                "--filter" | "-f" if value.ends_with(".gitignore") => filters.skips_ignored = true,
                "--filter" | "-f" => {
                    excluded.extend(["- ", "exclude "].iter().find_map(|rule| value.strip_prefix(rule)).map(Into::into))
                }
                // Only the files in a list go.
                "--files-from" => excluded.push("*".into()),
                _ => excluded.extend(["-x!", "-xr!"].iter().find_map(|start| word.strip_prefix(start)).map(Into::into)),
            }
        }
        filters
    }
}
