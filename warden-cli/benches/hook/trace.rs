//! Lists the code that a hook call runs, which `build.rs` has the linker put side by side. Needs valgrind.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::race::{WARDEN, classes, event, event_after, run, with_policy};
use crate::{Options, lines};

const COMMAND: &str = "WARDEN_PROGRAM=$(which warden) cargo bench --bench hook -- trace";
const SAMPLES: usize = 60;
/// What a trace does not name: start-up code, and code for instructions that valgrind lacks.
const UNTRACED: &str = "*crt1.o crtbegin*.o unwind-dw2-fde*.o strcmp-evex*.o do_library_init *OPENSSL_cpuid_setup \
                        *faster_hex*avx512* *crc32fast*avx512* *adler32*avx512* *adler32*detect*";

pub fn write(options: &Options) {
    let sandbox = with_policy(5, &["feature", "packed", "unpushed", "dirty"]);
    // Each line is `archive:member:address kind name`.
    let listing = sandbox.run("nm --print-file-name --defined-only $(cc -print-file-name=libc.a) 2>/dev/null");
    let members: BTreeMap<_, _> =
        listing.lines().filter_map(|line| line.rsplit(' ').next().zip(line.split(':').nth(1))).collect();
    // Functions with the same code are merged, and the linker may know one by another name than valgrind does.
    let own = sandbox.run(&format!("nm --defined-only {}", *WARDEN));
    let addresses: BTreeMap<_, _> =
        own.lines().filter_map(|line| line.rsplit(' ').next().zip(line.split(' ').next())).collect();
    let mut aliases = BTreeMap::<_, Vec<_>>::new();
    addresses.iter().for_each(|(name, address)| aliases.entry(address).or_default().push(*name));
    let mut counts = BTreeMap::<String, usize>::new();
    let (lines, ordinary) = (lines::sample(&options.corpus, SAMPLES), &classes()["ordinary"]);
    let events = lines.iter().map(|line| (1, event(&sandbox, line)));
    let events =
        events.chain(classes().into_iter().map(|(class, request)| (weight(&class), event(&sandbox, &request))));
    for (weight, event) in events.chain([(SAMPLES / 3, event_after(&sandbox, ordinary))]) {
        let traced = format!("valgrind --tool=callgrind --demangle=no --callgrind-out-file=../trace {} hook", *WARDEN);
        run(&sandbox, &traced, &event);
        let trace = std::fs::read_to_string(sandbox.root.join("trace")).unwrap();
        let functions = trace.lines().filter(|line| line.starts_with("fn=") || line.starts_with("cfn="));
        let names = functions.filter_map(|line| line.split([' ', '\'']).nth(1));
        let names = names.filter_map(|name| aliases.get(addresses.get(name)?)).flatten();
        let patterns: BTreeSet<_> = names.flat_map(|name| patterns(name, &members)).collect();
        patterns.into_iter().for_each(|pattern| *counts.entry(pattern).or_default() += weight);
    }
    assert!(counts.keys().any(|pattern| pattern.contains("warden_core")), "the program has no symbols");
    let mut patterns: Vec<_> = counts.keys().cloned().collect();
    // Coarse steps keep the list much the same from one trace to the next.
    patterns.sort_by_key(|pattern| Reverse(counts[pattern].pow(2).ilog2()));
    patterns.splice(..0, UNTRACED.split(' ').map(String::from));
    let list = format!("# @generated, after `cargo install`, by `{COMMAND}`.\n{}\n", patterns.join("\n"));
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/hot-code.txt"), list).unwrap();
}

/// How many lines a class of call counts for. What every line runs must stay ahead of it.
fn weight(class: &str) -> usize {
    match class {
        "edit" => SAMPLES / 4,
        "push" | "refusal" | "reading" => SAMPLES / 8,
        _ => 1,
    }
}

/// A function of the C library goes by its object file, with the variants for other processors.
fn patterns(name: &str, members: &BTreeMap<&str, &str>) -> Vec<String> {
    match members.get(name) {
        Some(member) if let Some((function, _)) = member.split_once("-avx") => {
            ["avx", "evex"].map(|variant| format!("{function}-{variant}*.o")).into()
        }
        Some(member) => vec![(*member).into()],
        None if name.starts_with("_R") => vec![without_hashes(name)],
        None if name.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic()) => vec![name.into()],
        None => Vec::new(),
    }
}

/// A Rust name holds a hash for each crate, which changes with the compiler and with how the crate is built. Its
/// references to its own earlier parts move with the length of those. Each letter of these becomes a `?`.
fn without_hashes(name: &str) -> String {
    static UNSTEADY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(Cs)([0-9a-zA-Z]{9,12})_|(B)([0-9a-zA-Z]{1,2})_").unwrap());
    let blanked = |found: &Captures| {
        let parts: Vec<_> = found.iter().flatten().map(|part| part.as_str()).collect();
        format!("{}{}_", parts[1], "?".repeat(parts[2].len()))
    };
    UNSTEADY.replace_all(name.split('.').next().unwrap(), blanked).into_owned()
}
