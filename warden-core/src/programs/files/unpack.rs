//! Unpacking an archive over a folder, which is a write to each file in it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::effect::FileEffect;
use crate::platform::paths::slashed;
use crate::programs::record::prelude::*;
use crate::world::Hidden;
use crate::{disk, pattern};

pub static PROGRAMS: &[Program] = &[Program {
    names: &["unzip"],
    options: &["d= o n j q l t p c v z Z u f a x P="],
    style: Style::Exact,
    does: Does::Code(unzip),
    examples: &[Left("unzip -o ../site.zip -d public")],
    ..Program::USUAL
}];

/// Of a larger archive only the start is listed. For the rest, the write to the folder and its checkpoint stand.
const MEMBERS_LISTED: usize = 2_000;
const BYTES_LISTED: u64 = 16 << 20;

/// Where and how the members of an archive land.
pub struct Unpacking<'a> {
    pub folder: PathBuf,
    /// How many folders are cut from the start of each name.
    pub stripped: usize,
    /// Patterns for the members that are wanted, if not all are, and for those that are not.
    pub wanted: Vec<&'a Value>,
    pub excluded: Vec<&'a Value>,
    pub overwrites: bool,
}

impl Unpacking<'_> {
    /// For `archive` as the text of a tar file, which is on disk or was packed earlier on the line.
    pub fn tar(&self, call: &mut Call, archive: &Value) {
        for hidden in call.world.all_behind(archive).collect::<Vec<_>>() {
            match hidden {
                Hidden::Archive(members) => {
                    for (name, source) in members.iter() {
                        match self.target(call, name) {
                            Some(target) if target != *source => call.copy(source, &target),
                            _ => {}
                        }
                    }
                    return;
                }
                Hidden::File { path, .. } if self.may_overwrite(call) => self.write(call, &names_in_tar(&path)),
                _ => {}
            }
        }
    }

    fn may_overwrite(&self, call: &Call) -> bool {
        !call.world.children(&self.folder).is_empty()
    }

    fn write(&self, call: &mut Call, names: &[PathBuf]) {
        for name in names {
            if let Some(target) = self.target(call, name) {
                call.write_over(&target, Value::unknown());
            }
        }
    }

    fn target(&self, call: &Call, name: &Path) -> Option<PathBuf> {
        let fits = |glob: &&Value| {
            let glob = glob.widened();
            let whole = |part: &Path| pattern::matches(glob.trim_end_matches('/'), &slashed(part));
            name.ancestors().any(|part| whole(part) || part.file_name().is_some_and(|last| whole(last.as_ref())))
        };
        if self.excluded.iter().any(fits) || !(self.wanted.is_empty() || self.wanted.iter().any(fits)) {
            return None;
        }
        let parts = name.iter().filter(|part| *part != "/").skip(self.stripped);
        let target = call.world.resolve(&self.folder, parts.collect::<PathBuf>());
        Some(target).filter(|target| self.overwrites || !call.world.exists(target) || call.world.is_folder(target))
    }
}

/// `None` for a pipe or a device, which could hang.
fn open(file: &Path) -> Option<File> {
    disk::size(file).and_then(|_| File::open(file)).ok()
}

/// The files in a tar file, plain or gzipped. Nothing for any other kind of file.
fn names_in_tar(file: &Path) -> Vec<PathBuf> {
    let Some(opened) = open(file) else { return Vec::new() };
    let is_gzip = disk::read_start(file, 2).is_ok_and(|start| start == [0x1f, 0x8b]);
    let bytes: Box<dyn Read> = if is_gzip { Box::new(flate2::read::GzDecoder::new(opened)) } else { Box::new(opened) };
    let mut archive = tar::Archive::new(bytes.take(BYTES_LISTED));
    let members = archive.entries().into_iter().flatten().map_while(Result::ok).take(MEMBERS_LISTED);
    let files = members.filter(|member| !member.header().entry_type().is_dir());
    files.filter_map(|member| Some(member.path().ok()?.into_owned())).collect()
}

fn names_in_zip(file: &Path) -> Option<Vec<PathBuf>> {
    let archive = zip::ZipArchive::new(std::io::BufReader::new(open(file)?)).ok()?;
    let names = archive.file_names().flatten().filter(|name| !name.ends_with('/'));
    Some(names.take(MEMBERS_LISTED).map(|name| PathBuf::from(&*name)).collect())
}

fn unzip(call: &mut Call, options: &Options) {
    call.unseen();
    let Some(name) = options.operand(0).filter(|_| !options.has_any(&["l", "t", "p", "c", "v", "z", "Z"])) else {
        return;
    };
    let mut after_archive = call.words.iter().map(|word| &word.text).skip_while(|word| *word != name).skip(1);
    let wanted: Vec<_> = after_archive.by_ref().take_while(|word| !word.starts_with("-")).cloned().collect();
    let others: Vec<_> = options.texts().skip(1 + wanted.len()).collect();
    let (excluded, more) = if options.has("x") { (others, Vec::new()) } else { (Vec::new(), others) };
    let unpacking = Unpacking {
        folder: call.resolve(options.value("d").unwrap_or(&".".into())),
        stripped: 0,
        wanted: wanted.iter().chain(more).collect(),
        excluded,
        // With nobody to answer its question, unzip overwrites nothing.
        overwrites: options.has("o") || (!options.has("n") && call.stdin.is_some()),
    };
    call.effect(FileEffect::Write { path: unpacking.folder.clone(), text: Value::unknown() });
    let archive = call.world.source(&call.resolve(name)).filter(|_| unpacking.may_overwrite(call));
    let mut names = archive
        .and_then(|file| names_in_zip(&file).or_else(|| names_in_zip(&file.with_added_extension("zip"))))
        .unwrap_or_default();
    if options.has("j") {
        names = names.iter().filter_map(|name| name.file_name()).map(Into::into).collect();
    }
    unpacking.write(call, &names);
}
