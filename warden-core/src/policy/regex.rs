//! A user's regular expression. Compiling one costs more than all the rest of a call, so that waits for a line that may match.

use std::cell::OnceCell;

use fancy_regex::{Expr, RegexBuilder};

const BACKTRACKING_STEPS: usize = 1_000_000;
/// One step of a lookahead may read the whole line, so a long line gets fewer.
const STEPS_TIMES_BYTES: u64 = 4_000_000_000;

#[derive(Clone)]
pub struct Regex {
    pub source: String,
    /// Every match holds one text from each of these sets.
    needs: Vec<Vec<String>>,
    compiled: OnceCell<Result<fancy_regex::Regex, String>>,
}

impl Regex {
    /// Checks the syntax. Some mistakes show only in [`Regex::compiled`].
    pub fn new(source: &str) -> Result<Regex, String> {
        let tree = Expr::parse_tree(&from_ecmascript(source)).map_err(|error| error.to_string())?;
        Ok(Regex { source: source.into(), needs: needs(&tree.expr), compiled: OnceCell::new() })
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

    /// Where it first matches. An error if it does not compile, or takes too many steps.
    pub fn find(&self, line: &str) -> Result<Option<[usize; 2]>, String> {
        if !self.needs.iter().all(|any| any.iter().any(|text| line.contains(text))) {
            return Ok(None);
        }
        let steps = (STEPS_TIMES_BYTES / line.len().max(1) as u64).min(BACKTRACKING_STEPS as u64) as usize;
        let found =
            if steps < BACKTRACKING_STEPS { self.compile(steps)?.find(line) } else { self.compiled()?.find(line) };
        let found = found.map_err(|_| format!("it takes over {steps} steps on this line"))?;
        Ok(found.map(|found| [found.start(), found.end()]))
    }
}

/// Respells what ECMAScript means otherwise: its classes are ASCII, `[^]` is any character, and `[` in a class is itself.
fn from_ecmascript(source: &str) -> String {
    let source = source.replace("[^]", r"[\s\S]");
    let (mut regex, mut chars, mut in_class) = (String::new(), source.chars(), false);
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

fn needs(expr: &Expr) -> Vec<Vec<String>> {
    let is_plain = |expr: &Expr| matches!(expr, Expr::Literal { casei: false, .. });
    let text = |expr: &Expr| if let Expr::Literal { val, .. } = expr { val.clone() } else { String::new() };
    match expr {
        Expr::Literal { .. } if is_plain(expr) => vec![vec![text(expr)]],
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
