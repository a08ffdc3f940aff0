//! One pack, and the index that says where each object in it lies.
//!
//! gix reads through all of an index to open it, so each call would cost more the longer the history is.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use gix_error::Result;
use gix_hash::{Kind, oid};
use gix_pack::data::{self, decode::entry::ResolvedBase};
use gix_zlib::Inflate;

use super::mapped::{Mapped, map, number};

const SIGNATURE: &[u8] = b"\xfftOc\0\0\0\x02";
/// For each first byte of an id, how many objects have that one or a lower.
const COUNTS_BYTES: usize = 256 * 4;
/// Marks an offset that is a position in the table of large ones.
const LARGE: u32 = 1 << 31;

pub struct Pack {
    index: Mapped,
    hash: Kind,
    /// Version 1 has no signature, and each offset in front of its id. Version 2 has a table for each.
    is_old: bool,
    count: usize,
    file: PathBuf,
    data: OnceCell<data::File>,
}

impl Pack {
    pub fn open(index: &Path, hash: Kind) -> Option<Pack> {
        let file = Some(index.with_extension("pack")).filter(|file| file.is_file())?;
        let index = map(index).ok()?.0;
        let mut pack =
            Pack { is_old: !index.starts_with(SIGNATURE), index, hash, count: 0, file, data: OnceCell::new() };
        pack.count = pack.count_up_to(u8::MAX)?;
        Some(pack).filter(|pack| pack.count == 0 || pack.offset(pack.count - 1).is_some())
    }

    fn start(&self) -> usize {
        if self.is_old { 0 } else { SIGNATURE.len() }
    }

    fn count_up_to(&self, first_byte: u8) -> Option<usize> {
        number(&self.index, self.start() + 4 * usize::from(first_byte)).map(|count| count as usize)
    }

    fn id(&self, position: usize) -> Option<&oid> {
        let (length, gap) = (self.hash.len_in_bytes(), if self.is_old { 4 } else { 0 });
        let id = self.index.get(self.start() + COUNTS_BYTES + position * (gap + length) + gap..)?.get(..length)?;
        oid::try_from_bytes(id).ok()
    }

    fn offset(&self, position: usize) -> Option<u64> {
        let (tables, row) = (self.start() + COUNTS_BYTES, self.hash.len_in_bytes() + 4);
        if self.is_old {
            return number(&self.index, tables + position * row).map(u64::from);
        }
        let offsets = tables + self.count * row;
        match number(&self.index, offsets + 4 * position)? {
            small @ ..LARGE => Some(small.into()),
            large => {
                let at = offsets + 4 * self.count + 8 * (large - LARGE) as usize;
                self.index.get(at..)?.first_chunk().copied().map(u64::from_be_bytes)
            }
        }
    }

    /// The ids from `first` on, in order, each with its position.
    pub fn ids_from(&self, first: &oid) -> impl Iterator<Item = (&oid, usize)> {
        let below = first.first_byte().checked_sub(1).and_then(|byte| self.count_up_to(byte));
        let (mut low, mut high) = (below.unwrap_or(0), self.count_up_to(first.first_byte()).unwrap_or(0));
        while low < high {
            let middle = low.midpoint(high);
            if self.id(middle).is_some_and(|id| id < first) { low = middle + 1 } else { high = middle }
        }
        (low..self.count).map_while(|position| Some((self.id(position)?, position)))
    }

    /// Where in the pack the object lies.
    pub fn find(&self, id: &oid) -> Option<u64> {
        self.offset(self.ids_from(id).next().filter(|found| found.0 == id)?.1)
    }

    pub fn read(&self, offset: u64, buffer: &mut Vec<u8>, inflate: &mut Inflate) -> Result<gix_object::Kind> {
        let data = match self.data.get() {
            Some(data) => data,
            None => {
                let opened = data::File::at(&self.file, self.hash)?;
                self.data.get_or_init(|| opened)
            }
        };
        let base =
            |id: &oid, _: &mut Vec<u8>| self.find(id).map(|at| data.entry(at).map(ResolvedBase::InPack)).transpose();
        Ok(data.decode_entry(data.entry(offset)?, buffer, inflate, &base, &mut gix_pack::cache::Never)?.kind)
    }
}
