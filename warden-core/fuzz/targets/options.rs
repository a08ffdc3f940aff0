//! Any words as one command. They are quoted, so all of the input reaches the programs' option tables.

#![no_main]

libfuzzer_sys::fuzz_target!(|words: &str| {
    let quoted: Vec<_> = words.split(' ').map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
    warden_fuzz::judge(&quoted.join(" "));
});
