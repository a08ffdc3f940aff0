//! A reader for each format of policy file.

pub mod cadre;
pub mod checks;
pub mod guardrails;
pub mod repowarden;
pub mod warden;

use super::document::{Document, Node};
use super::{Known, Layer};

/// Fills a layer from a file's text.
pub type Reader = fn(&mut Layer, &str, &[Known]);

fn root(layer: &mut Layer, document: Document) -> Node {
    document.error.into_iter().for_each(|(line, cause)| layer.mistake(line, cause));
    document.root
}
