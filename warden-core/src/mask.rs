//! Takes secrets out of a text that is about to leave the process.

use regex_lite::Regex;

use crate::{Environment, kinds};

const MASK: &str = "[masked]";
/// What stands before a secret and stays, and the secret.
const SHAPES: [(&str, &str); 7] = [
    (r"-----BEGIN [A-Z ]*PRIVATE KEY-----", r"(?s:.*?)(?:-----END|$)"),
    (r"://[^\s/:@]*:", r"[^\s/@]+@"),
    (r"(?i)\b(?:bearer|basic|token) +", r"[\w.~+/=-]{8,}"),
    (
        r#"(?i)[\w-]*(?:token|secret|passw|pwd|key|auth|credential|cookie)[\w-]*["']?\s*[=:]\s*"#,
        r#""[^"]*"|'[^']*'|[^\s"'&]+"#,
    ),
    (r"(?i)--(?:[\w-]*(?:token|secret|password|key)|user) +|\s-u +", r#""[^"]*"|'[^']*'|[^\s-]\S*"#),
    (r"\b", r"(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[a-z]-|npm_|hf_|AKIA|ASIA|AIza)[\w-]{12,}"),
    (r"\b", r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
];

pub fn secrets(text: &str, environment: &Environment) -> String {
    let values = environment
        .all()
        .filter(|(name, value)| kinds::is_secret_name(name) && value.len() >= 8)
        .map(|(_, value)| value);
    let text = values.fold(text.to_owned(), |text, value| text.replace(value, MASK));
    let shapes = SHAPES.iter().filter_map(|(before, secret)| Regex::new(&format!("({before})(?:{secret})")).ok());
    shapes.fold(text, |text, shape| shape.replace_all(&text, format!("${{1}}{MASK}")).into())
}
