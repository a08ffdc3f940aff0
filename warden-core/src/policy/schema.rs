//! A JSON Schema of `policy.yml` for editors, made from the reader's own tables.

use serde_json::{Map, Value, json};

use super::Known;
use super::formats::warden::keys::{Key, POLICY, Shape};
use super::presets::PRESETS;
use super::setting::{LEVELS, Level};

pub fn schema(known: &[Known]) -> Value {
    let mut schema = record(POLICY, known);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "warden policy".into();
    schema
}

fn described(mut schema: Value, description: &str) -> Value {
    schema["description"] = description.into();
    schema
}

fn closed(properties: impl Iterator<Item = (String, Value)>) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties.collect::<Map<_, _>>()})
}

fn record(keys: &[Key], known: &[Known]) -> Value {
    closed(keys.iter().map(|(name, shape, meaning)| ((*name).into(), described(of_shape(shape, known), meaning))))
}

fn of_shape(shape: &Shape, known: &[Known]) -> Value {
    let one_or_more = |item: Value| json!({"anyOf": [{"type": "array", "items": item}, item]});
    match shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Texts => one_or_more(json!({"type": "string"})),
        Shape::Count => json!({"type": "integer", "minimum": 0}),
        Shape::Number => json!({"type": "number", "minimum": 0}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Decision => json!({"enum": LEVELS.map(Level::name)}),
        Shape::Presets => one_or_more(
            json!({"oneOf": PRESETS.iter().map(|preset| described(json!({"const": preset.name}), preset.summary)).collect::<Value>()}),
        ),
        Shape::Rules => closed(known.iter().map(|rule| {
            (
                rule.id.into(),
                described(of_shape(&Shape::Decision, known), &format!("{}. Default: {}.", rule.summary, rule.default)),
            )
        })),
        Shape::Record(keys) => record(keys, known),
        // The first key is the one that a record cannot do without. A wrapper may be given as just that.
        Shape::Records(keys) => {
            let mut item = record(keys, known);
            item["required"] = keys.iter().take(1).map(|key| key.0).collect();
            let item = if keys.first().is_some_and(|key| key.0 == "command") {
                json!({"anyOf": [{"type": "string"}, item]})
            } else {
                item
            };
            json!({"type": "array", "items": item})
        }
    }
}
