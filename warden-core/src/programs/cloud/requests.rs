//! Web requests that delete something with a person's credentials.

use crate::programs::record::prelude::*;
use crate::{kinds, pattern, url};

/// `options` are those of curl, wget or HTTPie, and `body` is all that the request carries.
pub fn request(call: &mut Call, options: &Options, body: &Value) {
    let method =
        options.value("method").or(options.operand(0)).map(|method| method.trim_start_matches("=").to_lowercase());
    let is_delete = method.is_some_and(|method| method == "delete");
    let mutation =
        (!is_delete && !body.is_empty()).then(|| deleting_mutation(&call.world.with_files_read(body))).flatten();
    if (!is_delete && mutation.is_none()) || options.has("offline") {
        return;
    }
    let addresses = options.values("url").chain(options.texts()).map(|word| call.world.revealed(word));
    let is_address =
        |word: &Value| word.contains("://") || word.starts_unknown() || word.before(['/', ':', '=']).contains(".");
    for address in addresses.filter(is_address).collect::<Vec<_>>() {
        if !super::is_emulator(call, &address) && has_credentials(options, &address) {
            let (host, path) = (url::host(&address), address.before(['?', '#']));
            let path = path.split_once("://").map_or(path.clone(), |(_, rest)| rest).after_last(['@']).split_once("/");
            let resource =
                mutation.clone().or(path.map(|(_, path)| format!("/{}", path.shown()))).unwrap_or("/".into());
            let host = Some(host).filter(|host| !host.starts_unknown());
            call.operate(
                Deed::TEAR_DOWN,
                resource,
                &Target::called("the API of", host, "an API whose address is not known"),
            );
        }
    }
}

fn has_credentials(options: &Options, address: &Value) -> bool {
    let names_secret = |name: Value| kinds::is_secret_name(&name.shown()) || name.to_lowercase() == "cookie";
    let is_header =
        |header: &Value| header.starts_unknown() || header.starts_with("@") || names_secret(header.before([':']));
    let in_query = address.split(['?', '&']).skip(1).any(|pair| names_secret(pair.before(['='])));
    let items = options.texts().filter(|item| item.contains(":") && !item.contains("://") && !item.starts_unknown());
    options.has_any(&[
        "user",
        "auth",
        "cookie",
        "cert",
        "config",
        "session",
        "oauth2-bearer",
        "n",
        "netrc",
        "netrc-file",
    ]) || options.has_any(&["aws-sigv4", "negotiate", "password", "http-password"])
        || options.has_any(&["netrc-optional", "http-user", "load-cookies", "session-read-only"])
        || options.values("header").chain(items).any(is_header)
        || in_query
        || address.split(['/']).nth(2).is_some_and(|authority| authority.contains("@"))
}

/// What a GraphQL mutation in the body removes, in words.
fn deleting_mutation(body: &Value) -> Option<String> {
    let text = body.shown().replace("\\n", " ");
    let (_, fields) = text.split_once("mutation")?.1.split_once('{')?;
    // What stands in brackets is an argument or a part of the answer.
    let mut open = 0;
    let outermost = |c| {
        open += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        (open >= 0).then_some(if open == 0 { c } else { ' ' })
    };
    let names: String = fields.chars().map_while(outermost).collect();
    let deletes = |name: &&str| {
        let words = pattern::words(name);
        let has = |list| words.iter().any(|word| pattern::is_listed(word, list));
        has("delete destroy purge wipe drop terminate")
            || has("remove") && has("database volume bucket project service app cluster environment")
    };
    let name = names.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').find(deletes)?;
    Some(format!("what `{name}` names"))
}
