//! A user's regular expression. Compiling one costs more than all the rest of a call, so that waits for a line that may match.

use std::sync::OnceLock;

use fancy_regex::{Expr, RegexBuilder};

const BACKTRACKING_STEPS: usize = 1_000_000;
/// One step of a lookahead may read the whole line, so a long line gets fewer.
const STEPS_TIMES_BYTES: u64 = 4_000_000_000;

/// More of one file's regexes than this share the steps that so many would get.
const FULL_SEARCHES: usize = 16;
/// The parts of one file's regexes that are compiled for a line, and what each regex counts for by itself.
const COMPILED_PARTS: usize = 200_000;
const SET_UP_PARTS: usize = 50;

/// What the regexes of one file may cost on one line. Each file has its own, so that none can starve another.
pub struct Budget {
    searches: usize,
    parts: usize,
}

impl Budget {
    pub fn new(searches: usize) -> Budget {
        Budget { searches, parts: COMPILED_PARTS }
    }
}

#[derive(Clone)]
pub struct Regex {
    pub source: String,
    /// Every match holds one text from each of these sets.
    needs: Vec<Vec<String>>,
    /// Its parts, with each repetition written out. Compiling takes time in step with this.
    size: usize,
    compiled: OnceLock<Result<fancy_regex::Regex, String>>,
}

impl Regex {
    /// Checks the syntax. Some mistakes show only in [`Regex::compiled`].
    pub fn new(source: &str) -> Result<Regex, String> {
        let tree = Expr::parse_tree(&from_ecmascript(source)).map_err(|error| error.to_string())?;
        Ok(Regex { source: source.into(), needs: needs(&tree.expr), size: size(&tree.expr), compiled: OnceLock::new() })
    }

    pub fn compiled(&self) -> Result<&fancy_regex::Regex, String> {
        self.compiled.get_or_init(|| self.compile(BACKTRACKING_STEPS)).as_ref().map_err(Clone::clone)
    }

    fn compile(&self, steps: usize) -> Result<fancy_regex::Regex, String> {
        RegexBuilder::new(&from_ecmascript(&self.source))
            .backtrack_limit(steps)
            .build()
            .map_err(|error| error.to_string())
    }

    pub fn may_match(&self, line: &str) -> bool {
        self.needs.iter().all(|any| any.iter().any(|text| line.contains(text)))
    }

    /// Where it first matches. An error if it does not compile, or costs too much.
    pub fn find(&self, line: &str, budget: &mut Budget) -> Result<Option<[usize; 2]>, String> {
        let left = budget.parts.checked_sub(self.size.saturating_add(SET_UP_PARTS));
        budget.parts = left.ok_or_else(|| format!("with those before it, it has over {COMPILED_PARTS} parts"))?;
        let alone = (STEPS_TIMES_BYTES / line.len().max(1) as u64).min(BACKTRACKING_STEPS as u64) as usize;
        let steps = alone * FULL_SEARCHES / budget.searches.max(FULL_SEARCHES);
        let found =
            if steps < BACKTRACKING_STEPS { self.compile(steps)?.find(line) } else { self.compiled()?.find(line) };
        let found = found.map_err(|_| format!("it takes over {steps} steps on this line"))?;
        Ok(found.map(|found| [found.start(), found.end()]))
    }
}

/// Respells what ECMAScript means otherwise: its classes are ASCII, `[^]` is any character, and `[` in a class is itself.
fn from_ecmascript(source: &str) -> String {
    let source = source.replace("[^]", r"[\s\S]");
    let (mut regex, mut chars, mut in_class) = (String::with_capacity(source.len()), source.chars(), false);
    while let Some(c) = chars.next() {
        match (c, (c == '\\').then(|| chars.next()).flatten()) {
            (_, Some('d')) => regex.push_str("[0-9]"),
            (_, Some('w')) => regex.push_str("[0-9A-Za-z_]"),
            (_, Some(sign @ ('<' | '>'))) => regex.push(sign),
            (_, Some(escaped)) => regex.extend([c, escaped]),
            ('[' | '&' | '~', _) if in_class => regex.extend(['\\', c]),
            _ => {
                in_class = c == '[' || (in_class && c != ']');
                regex.push(c);
            }
        }
    }
    regex
}

fn size(expr: &Expr) -> usize {
    let times = match expr {
        Expr::Repeat { lo, hi, .. } => {
            if *hi == usize::MAX {
                lo.saturating_add(1)
            } else {
                *hi
            }
        }
        _ => 1,
    };
    expr.children_iter().map(size).fold(1, usize::saturating_add).saturating_mul(times)
}

fn needs(expr: &Expr) -> Vec<Vec<String>> {
    let is_plain = |expr: &Expr| matches!(expr, Expr::Literal { casei: false, .. });
    fn text(expr: &Expr) -> &str {
        if let Expr::Literal { val, .. } = expr { val } else { "" }
    }
    match expr {
        Expr::Literal { .. } if is_plain(expr) => vec![vec![text(expr).into()]],
        Expr::Concat(parts) => {
            let runs = parts.chunk_by(|one, next| is_plain(one) && is_plain(next));
            runs.flat_map(|run| if let [only] = run { needs(only) } else { vec![vec![run.iter().map(text).collect()]] })
                .collect()
        }
        Expr::Alt(choices) => {
            let longest = |choice| needs(choice).into_iter().max_by_key(|any| any.iter().map(String::len).min());
            choices.iter().map(longest).collect::<Option<Vec<_>>>().map(|all| all.concat()).into_iter().collect()
        }
        Expr::Group(inner) => needs(inner),
        Expr::Repeat { child, lo: 1.., .. } => needs(child),
        _ => Vec::new(),
    }
}
