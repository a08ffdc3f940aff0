//! `$name` and the forms of `${name…}`.

use super::commands::Read;
use super::words::{Context, Scanner};
use super::{Form, Part};

impl<'a> Scanner<'a> {
    pub fn parameter_name(&mut self, braced: bool) -> Option<&'a str> {
        let rest = self.rest();
        match rest.chars().next()? {
            'a'..='z' | 'A'..='Z' | '_' => Some(self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')),
            '0'..='9' if braced => Some(self.take_while(|c| c.is_ascii_digit())),
            '0'..='9' | '@' | '*' | '#' | '?' | '-' | '$' | '!' => self.next().and(rest.get(..1)),
            _ => None,
        }
    }

    /// Reads what follows `${`, and the closing brace.
    pub fn braced_parameter(&mut self, quoted: bool) -> Read<Part> {
        let context = if quoted { Context::DoubleQuotes } else { Context::Loose };
        // zsh's `${=name}` and `${~name}` ask for the splitting and globbing that bash does unasked.
        self.take_while(|c| c == '=' || c == '~');
        let name = self.parameter_name(true);
        let form = if name.is_some() { self.form(context)? } else { None };
        let part = match name.zip(form) {
            Some((name, form)) => Part::Parameter { name: name.into(), form, quoted },
            None => Part::Opaque(self.parts(context, "}")?),
        };
        self.close("}")?;
        Ok(part)
    }

    /// `None` leaves the rest unread, for a form whose value is not worked out.
    fn form(&mut self, context: Context) -> Read<Option<Form>> {
        let start = self.at;
        if self.eat("[") {
            let index = self.take_while(|c| c.is_ascii_digit() || c == '@' || c == '*');
            if self.eat("]") && self.rest().starts_with('}') {
                return Ok(Some(index.parse().map_or(Form::All, Form::Element)));
            }
            self.at = start;
            return Ok(None);
        }
        if self.rest().starts_with('}') {
            return Ok(Some(Form::Plain));
        }
        let colon = self.eat(":");
        Ok(Some(match self.next() {
            Some(sign @ ('-' | '=')) => {
                Form::Default { word: self.parts(context, "}")?, if_empty: colon, assign: sign == '=' }
            }
            Some('+') => Form::Alternative(self.parts(context, "}")?),
            Some('?') => Form::Required(self.parts(context, "}")?),
            Some(sign @ ('#' | '%')) if !colon => {
                let longest = self.eat(sign.encode_utf8(&mut [0; 1]));
                Form::Trim { pattern: self.parts(Context::Loose, "}")?, suffix: sign == '%', longest }
            }
            Some('/') if !colon => {
                let all = self.eat("/");
                let pattern = self.parts(Context::Loose, "/}")?;
                self.eat("/");
                Form::Replace { pattern, with: self.parts(Context::Loose, "}")?, all }
            }
            _ => {
                self.at = start;
                return Ok(None);
            }
        }))
    }
}
