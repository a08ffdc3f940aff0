//! What a text may cost the parser, told before it is parsed.
//!
//! shuck reads a nested stretch again at each level, and bounds only some of its recursion. Quotes are not looked at
//! here, so this is one quick pass.

use bstr::ByteSlice;

use crate::limits;

/// A shorter text costs little, however it nests.
const LIGHT_BYTES: usize = 512;
/// Stack for a command that takes another with no bracket around it: `time`, `coproc` and a function's head.
const PREFIX_STACK: usize = 16 << 10;
const EXPANSION_STACK: usize = 1 << 10;

#[derive(Default)]
pub struct Weight {
    /// In bytes read.
    pub work: usize,
    /// Bytes of stack, beyond those that shuck checks itself.
    pub stack: usize,
}

/// The open brackets of one kind, each with whether it opens an expansion.
#[derive(Default)]
struct Open {
    brackets: Vec<bool>,
    expansions: usize,
}

impl Open {
    fn push(&mut self, is_expansion: bool) {
        self.brackets.push(is_expansion);
        self.expansions += usize::from(is_expansion);
    }

    fn pop(&mut self) {
        self.expansions -= usize::from(self.brackets.pop() == Some(true));
    }
}

pub fn weigh(text: &str) -> Weight {
    if text.len() < LIGHT_BYTES {
        return Weight { work: 4 * text.len(), stack: 0 };
    }
    let count = |marks: &[&str]| marks.iter().map(|mark| text.as_bytes().find_iter(mark).count()).sum::<usize>();
    let heads = text.split(')').filter(|before| before.trim_end().ends_with('(')).count();
    let stack = (count(&["time", "coproc", "function"]) + heads).saturating_mul(PREFIX_STACK)
        + count(&["$(", "${", "$["]) * EXPANSION_STACK;
    Weight { work: rereading(text).saturating_add(stack / 8), stack }
}

fn rereading(text: &str) -> usize {
    let (mut round, mut curly, mut square) = (Open::default(), Open::default(), 0_usize);
    let (mut work, mut previous, mut per_byte) = (0_usize, b' ', 4);
    for (at, byte) in text.bytes().enumerate() {
        if !matches!(byte, b'(' | b')' | b'{' | b'}' | b'[' | b']' | b'\n' | b'\\') {
            (work, previous) = (work.saturating_add(per_byte), if previous == b'\\' { b' ' } else { byte });
            continue;
        }
        // At each of these shuck may copy or scan all the rest.
        if byte == b'(' && matches!(previous, b'$' | b'<' | b'>' | b'(') {
            work = work.saturating_add((text.len() - at) / 32);
        }
        match byte {
            _ if previous == b'\\' => {}
            b'(' => round.push(matches!(previous, b'$' | b'<' | b'>')),
            b')' => round.pop(),
            b'{' => curly.push(previous == b'$'),
            b'}' => curly.pop(),
            b'[' => square += 1,
            b']' => square = square.saturating_sub(1),
            // Colour codes leave theirs open.
            b'\n' => square = 0,
            _ => {}
        }
        previous = if previous == b'\\' { b' ' } else { byte };
        // `words` parses each substitution anew, and shuck each one inside it.
        let expansions = round.expansions + curly.expansions;
        if expansions > 2 * limits::DEPTH {
            return usize::MAX;
        }
        per_byte = 4 + round.brackets.len() + square + expansions.pow(2);
        work = work.saturating_add(per_byte);
    }
    work
}
