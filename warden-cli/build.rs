//! Links the release binary to start fast on GNU/Linux: statically, and with the hook's code in one stretch.
//!
//! `-C target-feature=+crt-static` would do that, but `cargo install --git` reads no config of ours, and the flag would
//! also reach the bindings. So the linker is handed stand-ins for the shared libraries that point at the static ones.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

const STAND_INS: &[(&str, &str)] = &[
    ("libc.so", "GROUP(-l:libc.a -l:libgcc.a -l:libgcc_eh.a)"),
    ("libgcc_s.so", "GROUP(-l:libgcc_eh.a -l:libgcc.a)"),
    ("libm.so", "GROUP(-l:libm.a)"),
    ("libdl.so", "GROUP(-l:libdl.a)"),
    ("librt.so", "GROUP(-l:librt.a)"),
    ("libutil.so", "GROUP(-l:libutil.a)"),
    ("libpthread.so", "GROUP(-l:libpthread.a)"),
];

/// Some distributions ship the static C library as a package of its own.
fn is_installed(file: &str) -> bool {
    Command::new("cc")
        .arg(format!("-print-file-name={file}"))
        .output()
        .is_ok_and(|found| found.stdout.starts_with(b"/"))
}

/// The kernel maps a program 64 KiB at a time, and the functions of one hook call would lie in a hundred such pieces.
/// A line of the list that no longer matches anything costs only that speed.
fn hot_code_first() -> String {
    // The compiler puts a number after the names of Rust functions that share one.
    let sections = |name: &str| match name.ends_with(".o") {
        true => format!("*.a:{name}(.text .text.*) */{name}(.text)\n"),
        false if name.starts_with("_R") => format!("*(.text.{name}* .text.unlikely.{name}*)\n"),
        false => format!("*(.text.{name} .text.unlikely.{name} .text.startup.{name})\n"),
    };
    let names = include_str!("hot-code.txt").lines().filter(|line| !line.starts_with('#'));
    // Where a hash has another length than in the list, only a `*` finds the function. That also finds its like, which
    // would dilute the exact matches, so it comes after them.
    let widened = |name: &str| name.split('?').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("*");
    let loose = names.clone().filter(|name| name.contains('?')).map(|name| sections(&widened(name)));
    let all: String = names.map(sections).chain(loose).collect();
    format!("SECTIONS {{ .text.hot : {{\n*(.iplt)\n{all}}} }} INSERT BEFORE .text;\n")
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_gnu = variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    if is_native_gnu
        && variable("PROFILE") == "release"
        && ["libc.a", "libm.a", "libgcc_eh.a", "crt1.o"].into_iter().all(is_installed)
    {
        let folder = PathBuf::from(variable("OUT_DIR"));
        STAND_INS.iter().try_for_each(|(name, script)| fs::write(folder.join(name), script))?;
        println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
        // At a fixed address, nothing has to be relocated at start-up.
        ["-static", "-no-pie"].iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
        println!("cargo::rustc-link-arg-bins=-Wl,--wrap=_dl_get_origin");
        // mold and gold cannot read such a script.
        let linker = ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS", "MOLD_PATH"].map(variable).concat();
        if !["mold", "gold", "wild"].iter().any(|other| linker.contains(other)) {
            fs::write(folder.join("hot-code.ld"), hot_code_first())?;
            println!("cargo::rustc-link-arg-bins=-T{}", folder.join("hot-code.ld").display());
        }
    }
    Ok(())
}
