//! `redis-cli`, and the clients of the servers that took its protocol.

use super::{database, session};
use crate::facts::address::Address;
use crate::programs::record::prelude::*;

pub static PROGRAMS: &[Program] = &[Program {
    names: &["redis-cli", "valkey-cli", "keydb-cli", "iredis"],
    options: &[
        "h= p= s= a|pass= user= u|url|uri= n= r= i= t= d= D= X= scan quoted-pattern|pattern= count= rdb= eval= \
         cacert= cert= key= sni= \
         cluster= name= cacertdir= tls-ciphers= tls-ciphersuites= show-pushes= pipe-timeout= help v|version|help",
    ],
    style: Style::Leading,
    does: Does::Code(redis),
    examples: &[
        Stopped { line: "redis-cli -n 2 FLUSHDB async", by: "data.destroy" },
        Stopped { line: "printf 'select 1\\nflushdb\\n' | redis-cli", by: "data.destroy" },
        Stopped { line: "redis-cli --scan | xargs redis-cli del", by: "data.destroy" },
        Left("redis-cli --scan --pattern 'session:*' | xargs redis-cli del"),
        Left("redis-cli set flushall 1"),
        Left("redis-cli --rdb ../dump.rdb && redis-cli flushall"),
        Stopped { line: "redis-cli --name job --cacertdir certs flushall", by: "data.destroy" },
        Stopped { line: "echo \"redis.call('flushdb')\" > a.lua && redis-cli --eval a.lua", by: "data.destroy" },
        Left("redis-cli --scan --quoted-pattern '\"a:*\"' | xargs redis-cli del"),
    ],
    ..Program::USUAL
}];

const EVERY_KEY: &str = "every key";

fn redis(call: &mut Call, options: &Options) {
    call.unseen();
    let address = Address { host: call.given(options, "h"), port: call.given(options, "p"), ..Address::default() };
    let url = call.given(options, "uri").map(|url| Address::parse(&url));
    // `--cluster call NODE COMMAND` runs the command on each node.
    let node = options.operand(0).filter(|_| options.known("cluster") == Some("call"));
    let target = server(call, node.map(Address::of_server).unwrap_or(address).or(url.unwrap_or_default()));
    if let Some(file) = options.value("rdb") {
        call.dump([target.id()], Some(file));
    } else if options.has("scan") && options.value("pattern").is_none_or(|pattern| pattern == "*") {
        call.print(call.world.all_of(EVERY_KEY.into()));
    } else if let Some(file) = options.value("eval") {
        let script = session::readable(call, &call.world.text(&call.resolve(file)));
        command(call, &["eval".into(), script], &target);
    } else if options.operands.is_empty() {
        run_stdin(call, &target);
    } else {
        command(call, &options.texts().skip(usize::from(node.is_some())).cloned().collect::<Vec<_>>(), &target);
    }
    if call.operations().next().is_none() {
        call.operate(Deed::uses(System::Data), "", &target);
    }
}

/// Runs each line of the input as a command.
pub fn run_stdin(call: &mut Call, target: &Target) {
    for line in session::readable(call, call.stdin.unwrap_or(Value::EMPTY)).split(['\n']) {
        let line = line.replace("\"", Value::EMPTY).replace("'", Value::EMPTY);
        command(call, &line.split([' ', '\t', '\r']).filter(|word| !word.is_empty()).collect::<Vec<_>>(), target);
    }
}

/// Its databases have numbers, which say nothing of what they are for.
pub fn server(call: &Call, address: Address) -> Target {
    let target = database::on_server(call, "redis", &Address { name: None, ..address });
    Target { shown: target.shown.replacen("the database", "Redis", 1), ..target }
}

fn command(call: &mut Call, words: &[Value], target: &Target) {
    let Some((verb, rest)) = words.split_first() else { return };
    let script = Value::join(rest, " ").to_lowercase();
    let empties = match verb.to_lowercase().known().unwrap_or_default() {
        "flushall" | "flushdb" => true,
        "del" | "unlink" => rest.iter().any(|key| call.world.has_all_of(key, EVERY_KEY)),
        "eval" => {
            let names_all = ["'*'", "\"*\""].iter().any(|all| script.contains(all)) || script.ends_with(" *");
            let deletes = script.contains("keys") && (script.contains("del") || script.contains("unlink"));
            script.contains("flushall") || script.contains("flushdb") || (deletes && names_all)
        }
        "keys" if script == "*" => return call.print(call.world.all_of(EVERY_KEY.into())),
        _ => false,
    };
    if empties {
        call.operate(Deed::EMPTY, "", target);
    }
}
