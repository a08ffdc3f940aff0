//! Programs that show or filter text. What they print carries the marks of what they read.

use regex_lite::{Regex, RegexBuilder};

use super::options::{Options, Style};
use super::{Arg, Call};
use crate::world::hidden::{self, Hidden};
use crate::{disk, kinds, pattern};

#[derive(Clone, Copy, PartialEq)]
enum Prints {
    Whole,
    /// Some of the lines, unchanged.
    Lines,
    Derived,
    /// Nothing from which the text could be told.
    Summary,
}

/// Names, options, how many operands come before the files, and what is printed.
const FILTERS: &[(&str, &str, usize, Prints)] = &[
    ("cat", "", 0, Prints::Whole),
    ("head tail", "n|lines= c|bytes= s= pid=", 0, Prints::Lines),
    ("sort", "k|key= t|field-separator= o|output= S= T=", 0, Prints::Lines),
    ("uniq tac shuf", "f= s= w= n=", 0, Prints::Lines),
    ("tr", "", usize::MAX, Prints::Lines),
    ("cut", "d|delimiter= f|fields= c|characters= b|bytes=", 0, Prints::Derived),
    ("less more bat batcat view nl rev fold fmt pr expand column paste comm iconv", "", 0, Prints::Derived),
    ("base64 base32 xxd od hexdump strings zcat diff sdiff", "", 0, Prints::Derived),
    ("jq yq", "arg= argjson= f|from-file= indent= i|inplace|in-place", 1, Prints::Derived),
    ("wc cmp cksum md5 md5sum shasum sha1sum sha256sum sha512sum", "", 0, Prints::Summary),
];

/// False if `call` is none of these programs.
pub fn filter(call: &mut Call) -> bool {
    let program = call.program();
    let Some(&(_, table, skipped, mut prints)) = FILTERS.iter().find(|f| pattern::is_listed(&program, f.0)) else {
        return false;
    };
    let options = Options::parse(&call.words, 1, table, Style::Gnu);
    let files = options.operands_from(skipped);
    let keeps_lines = |word: &str| ["\\n", "\\0", "\\r", " ", "\n", "* ", " *", "*"].contains(&word);
    match program.as_str() {
        "cut" if options.value("delimiter") == Some("=") && options.value("fields") == Some("1") => {
            prints = Prints::Summary
        }
        "diff" if options.has_any(&["q", "brief"]) => prints = Prints::Summary,
        "tr" if !options.texts().into_iter().all(keeps_lines) => prints = Prints::Derived,
        "yq" if options.has("in-place") => {
            call.edit_each(files);
            return true;
        }
        _ => {}
    }
    if prints != Prints::Summary {
        let input = call.input(files);
        match prints {
            Prints::Whole => call.print(input),
            Prints::Lines if is_list(call, &input) => call.print(input),
            Prints::Lines
                if hidden::is_known(&input) && !input.trim().contains(char::is_whitespace) && !options.has("bytes") =>
            {
                call.print(input)
            }
            _ => call.print_derived(&input),
        }
    }
    if let Some(output) = options.value("output") {
        let text = call.outcome.stdout.replace(String::new()).unwrap_or_default();
        call.replace(&call.resolve(output), &text);
    }
    true
}

fn is_list(call: &Call, text: &str) -> bool {
    text.trim_end().parse().is_ok_and(|mark| matches!(call.world.behind(mark), Some(Hidden::Lines { .. })))
}

pub fn grep(call: &mut Call) {
    let is_grep = call.program().ends_with("grep");
    let shared = "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= i|ignore-case v|invert-match \
                  F|fixed-strings o|only-matching w|word-regexp x|line-regexp q|quiet c|count l|files-with-matches";
    let own = if is_grep {
        "r|R|recursive E|extended-regexp L|files-without-match include= exclude= exclude-dir= d= D="
    } else {
        "g|glob= t|type= T|type-not= r|replace= j|threads= M|max-columns= d|max-depth= E|encoding= iglob= sort= color= files"
    };
    let options = Options::parse(&call.words, 1, &[shared, own].join(" "), Style::Exact);
    let given = options.has_any(&["regexp", "file", "files"]);
    let patterns: Vec<String> =
        options.values("regexp").chain(options.operand(0).filter(|_| !given)).map(Into::into).collect();
    let only_names = |pattern: &String| {
        !pattern.contains(".*")
            && !pattern.contains(".+")
            && pattern.starts_with('^')
            && pattern
                .replace("(?==)", "")
                .replace("^=", "")
                .replace("#=", "")
                .find('=')
                .is_none_or(|_| pattern.ends_with('='))
    };
    if options.has_any(&["quiet", "count", "files", "files-with-matches", "files-without-match"])
        || (options.has("only-matching") && patterns.iter().all(only_names))
    {
        return;
    }
    let search = Search {
        patterns,
        basic: call.program() == "grep" && !options.has_any(&["extended-regexp", "P"]),
        fixed: options.has("fixed-strings") || call.program() == "fgrep",
        fold: options.has("ignore-case"),
        whole_line: options.has("line-regexp"),
        whole_word: options.has("word-regexp"),
        inverted: options.has("invert-match"),
    };
    let mut files = options.operands_from(usize::from(!given)).to_vec();
    let aimed: Vec<_> = options
        .values("include")
        .chain(options.values("glob"))
        .filter(|glob| kinds::hints_at_secrets(glob) && !glob.starts_with('!'))
        .collect();
    if !aimed.is_empty() || (options.has("recursive") && !options.has_any(&["include", "exclude"])) {
        files.extend(files.is_empty().then(|| ".".into()));
        let globs = if aimed.is_empty() { vec![".env"] } else { aimed };
        let found = |(folder, glob): (&Arg, &&str)| {
            let glob = glob.trim_start_matches("**/").trim_start_matches('*');
            call.world.glob(call.cwd, &format!("{}/{glob}", pattern::escape(&folder.text))).unwrap_or_default()
        };
        let env_files: Vec<_> = files
            .iter()
            .flat_map(|folder| globs.iter().map(move |glob| (folder, glob)))
            .take_while(|_| call.world.affords(1024))
            .flat_map(found)
            .collect();
        let shows = |text: String| {
            search.regex().is_some_and(|regex| text.lines().any(|line| regex.is_match(line) != search.inverted))
        };
        files.extend(
            env_files.into_iter().filter(|file| disk::read_text(&call.resolve(file)).is_some_and(shows)).map(Arg::from),
        );
    }
    let input = call.input(&files);
    if !is_list(call, &input) || options.has_any(&["only-matching", "n", "file"]) {
        return call.print_derived(&input);
    }
    let secret = search.patterns.iter().any(|pattern| kinds::hints_at_secrets(pattern));
    call.print(call.world.hide_lines(secret, move |world| {
        let (lines, regex) = (world.values(input.trim_end()), search.regex());
        let keeps = |line: &String| {
            !hidden::is_known(line) || regex.as_ref().is_none_or(|regex| regex.is_match(line) != search.inverted)
        };
        Some(lines.into_iter().filter(keeps).collect())
    }));
}

struct Search {
    patterns: Vec<String>,
    basic: bool,
    fixed: bool,
    fold: bool,
    whole_line: bool,
    whole_word: bool,
    inverted: bool,
}

impl Search {
    fn regex(&self) -> Option<Regex> {
        let translated = |pattern: &String| match pattern {
            _ if self.fixed => regex_lite::escape(pattern),
            _ if self.basic => extended(pattern),
            _ => pattern.clone(),
        };
        let any = self.patterns.iter().map(translated).collect::<Vec<_>>().join("|");
        let (start, end) = if self.whole_line {
            ("^", "$")
        } else if self.whole_word {
            (r"\b", r"\b")
        } else {
            ("", "")
        };
        let regex = RegexBuilder::new(&format!("{start}(?:{any}){end}"))
            .case_insensitive(self.fold)
            .size_limit(1 << 16)
            .build();
        regex.ok().filter(|_| hidden::is_known(&any))
    }
}

/// A basic regular expression as an extended one: there, `\(` groups and `(` is itself.
pub fn extended(basic: &str) -> String {
    let mut regex = String::new();
    let mut chars = basic.chars();
    while let Some(c) = chars.next() {
        let swapped = |c: &char| "(){}|+?".contains(*c);
        match (c == '\\').then(|| chars.next()).flatten() {
            Some(c) if swapped(&c) => regex.push(c),
            Some(c) => regex.extend(['\\', c]),
            None => regex.extend(swapped(&c).then_some('\\').into_iter().chain([c])),
        }
    }
    regex
}

pub fn sed(call: &mut Call) {
    // On macOS, `-i` is followed by a backup suffix, which is mostly empty.
    let words: Vec<_> = call.words.iter().filter(|word| !word.text.is_empty()).cloned().collect();
    let options = Options::parse(&words, 1, "e|expression= f|file= i|I|in-place=? l= n|quiet", Style::Gnu);
    let given = options.has_any(&["expression", "file"]);
    let files = options.operands_from(usize::from(!given));
    if options.has("in-place") {
        return call.edit_each(files);
    }
    let mut scripts = options.values("expression").chain(options.operand(0).filter(|_| !given));
    let masks_values = |script: &str| {
        script.split(';').any(|edit| {
            let mut parts = edit
                .trim()
                .strip_prefix('s')
                .into_iter()
                .flat_map(|rest| rest.chars().next().map(|fence| rest.split(fence)))
                .flatten();
            let (pattern, with) = (parts.nth(1).unwrap_or_default(), parts.next().unwrap_or_default());
            let (name, value) = pattern.rsplit_once('=').unwrap_or_default();
            let any_name = !name.chars().any(|c| c.is_ascii_alphabetic()) || name.contains('[');
            any_name
                && value.trim_start_matches(['\\', ')']).starts_with(['.'])
                && !with.contains('&')
                && !with.contains("\\2")
        })
    };
    if !scripts.any(masks_values) {
        let input = call.input(files);
        call.print_derived(&input);
    }
}

/// `openssl`, which prints the key that it is given unless it is asked for the public half.
pub fn openssl(call: &mut Call) {
    let prints_key = ["rsa", "ec", "dsa", "pkey", "pkcs8", "pkcs12", "base64", "enc"].contains(&call.word(1));
    let keeps_it_in =
        call.has_word(&["-pubout", "-nokeys"]) || (call.has_word(&["-noout"]) && !call.has_word(&["-text"]));
    match call.words.iter().skip_while(|word| word.text != "-in").nth(1).cloned().filter(|_| prints_key && !keeps_it_in)
    {
        Some(file) => {
            let input = call.input(&[file]);
            call.print_derived(&input);
        }
        None => super::unseen(call),
    }
}

pub fn awk(call: &mut Call) {
    let options = Options::parse(&call.words, 1, "F|field-separator= v|assign= f|file= i|include=", Style::Leading);
    let files = options.operands_from(usize::from(!options.has("file")));
    if options.value("include") == Some("inplace") {
        return call.edit_each(files);
    }
    let program = options.operand(0).unwrap_or_default();
    let prints_name =
        |action: &str| action.contains("$1") && !["$0", "$2", "$NF"].iter().any(|field| action.contains(field));
    let mut printed =
        program.split("print").skip(1).map(|rest| rest.split(['}', ';']).next().unwrap_or(rest)).peekable();
    if !(options.value("field-separator") == Some("=") && printed.peek().is_some() && printed.all(prints_name)) {
        let input = call.input(files);
        call.print_derived(&input);
    }
}
