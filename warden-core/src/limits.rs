//! Bounds on the work of one judgement. None is a time, so load cannot change a verdict.

/// Bytes in one event from an agent.
pub const EVENT_BYTES: usize = 32 << 20;
/// Bytes in one shell line, and in one value that it builds.
pub const LINE_BYTES: usize = 4 << 20;
/// Bytes of text parsed or built for one line, nested scripts and loops included.
pub const TEXT_BYTES: usize = 64 << 20;
/// Bytes of files, folders, lists and paths that the commands of one call look through.
pub const LOOKUP_BYTES: usize = 512 << 20;
/// Bytes read from a script, a settings file or a policy.
pub const FILE_BYTES: u64 = 1 << 20;
/// Levels of nested syntax, and of scripts, functions and wrappers that run one another.
pub const DEPTH: usize = 64;
/// Commands walked for one line.
pub const COMMANDS: usize = 50_000;
/// Steps of the parser on one text. A word takes about one, and a command five.
pub const PARSER_STEPS: usize = 1_000_000;
/// Words that one pattern or brace expansion may stand for.
pub const EXPANSION: usize = 100_000;
/// Files and folders that one checkpoint takes as a precaution.
pub const CHECKPOINT_FILES: usize = 20_000;
/// Bytes that one checkpoint takes, unless the person has set another bound.
pub const CHECKPOINT_BYTES: u64 = 100 << 20;
/// Numbers and file names for which a loop is walked one by one. For more it is walked once, for all of them.
pub const UNROLLED_ITEMS: usize = 32;
/// Bytes of Python or JavaScript that are parsed.
pub const CODE_BYTES: usize = 128 << 10;
/// Commands of a task and its dependencies that are followed.
pub const TASK_COMMANDS: usize = 1_000;
/// Changes to one checkout that build on one another within a line.
pub const CHECKOUT_CHANGES: usize = 1_000;
/// Symbolic links or symbolic refs followed in a row.
pub const LINKS: usize = 40;
/// Stack that the deepest input within these limits may need, in a debug build too.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 32 << 20 } else { 6 << 20 };

/// The start of `text`, in at most so many bytes and with no character cut in two.
pub fn start_of(text: &str, bytes: usize) -> &str {
    text.split_at(text.floor_char_boundary(bytes)).0
}
