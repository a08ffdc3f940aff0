//! MongoDB's shell and tools.

use super::{database, session};
use crate::facts::address::Address;
use crate::programs::code::tokens::{Comments, Token, tokens};
use crate::programs::record::prelude::*;

const CONNECTION: &str = "host= port= u|username= p|password= authenticationDatabase= uri= help \
                          authenticationMechanism= tlsCAFile|sslCAFile= tlsCertificateKeyFile|sslPEMKeyFile= \
                          tlsCertificateKeyFilePassword|sslPEMKeyPassword= awsIamSessionToken|awsSessionToken=";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["mongosh", "mongo"],
        options: &[CONNECTION, "eval= f|file= apiVersion= nodb h|help"],
        does: Does::Code(shell),
        examples: &[
            Stopped { line: "mongosh shop --eval 'db.dropDatabase()'", by: "data.destroy" },
            Stopped { line: "mongosh --eval 'db.getSiblingDB(\"shop\").users.deleteMany({})'", by: "data.destroy" },
            Left("mongosh shop --eval 'db.users.deleteMany({banned: true})'"),
            Left("mongosh mongodb://localhost/shop_test --eval 'db.users.drop()'"),
            Left("mongosh --tlsCAFile ca.pem shop_test --eval 'db.dropDatabase()'"),
            Stopped { line: "echo 'db.dropDatabase()' > a.mongodb && mongosh shop a.mongodb", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["mongorestore", "mongoimport", "mongodump"],
        options: &[
            CONNECTION,
            "h|host= d|db= c|collection= q|query|queryFile|excludeCollection|excludeCollectionsWithPrefix|part= \
             o|out= archive=? drop dryRun|dry-run",
        ],
        does: Does::Code(|call, options| {
            call.unseen();
            let url = options.value("uri").or(options.texts().find(|word| word.contains("://")));
            let address =
                Address { name: call.given(options, "db"), ..Address::default() }.or(address(call, options, url));
            let target = database::on_server(call, "mongodb", &address);
            if call.program == "mongodump" && !options.has_any(&["collection", "part"]) {
                let folder = options.value("out").cloned().unwrap_or_else(|| "dump".into()) + "/all.bson";
                call.dump([target.id()], if options.has("archive") { options.value("archive") } else { Some(&folder) });
            } else if options.has("drop") {
                call.operate_on_operand(Deed::loses_data("replace collections of"), "", &target, options);
            }
        }),
        examples: &[
            Stopped { line: "mongorestore --drop dump", by: "data.destroy" },
            Left("mongodump -d shop -o ../dump && mongosh shop --eval 'db.dropDatabase()'"),
            Stopped {
                line: "mongodump -d shop --excludeCollection users -o ../dump && mongosh shop --eval \
                       'db.dropDatabase()'",
                by: "data.destroy",
            },
        ],
        ..Program::USUAL
    },
];

/// `written` is a URL, `host/database` or a database.
fn address(call: &Call, options: &Options, written: Option<&Value>) -> Address {
    let written = written.map(|text| call.world.revealed(text)).unwrap_or_default();
    let is_server =
        !written.contains("://") && (written.contains("/") || written.contains(":") || written.contains("."));
    let written = Address::parse(&if is_server { "mongodb://" + &written } else { written });
    let server = Address::of_server(&call.given(options, "host").unwrap_or_default());
    written.or(Address { port: call.given(options, "port"), ..Address::default() }).or(server)
}

fn shell(call: &mut Call, options: &Options) {
    call.unseen();
    let is_script = |word: &&Value| word.ends_with(".js") || word.ends_with(".mongodb");
    let mut address = address(call, options, options.texts().find(|word| !is_script(word)));
    let files = options.values("file").chain(options.texts().filter(is_script));
    let mut texts: Vec<_> = options.values("eval").cloned().collect();
    texts.extend(files.map(|file| call.world.text(&call.resolve(file))));
    texts.extend(call.stdin.filter(|_| texts.is_empty()).cloned());
    let code = session::readable(call, &Value::join(texts, "\n"));
    let tokens = if call.world.affords(32 * code.len()) { tokens(&code, Comments::Slashes) } else { Vec::new() };
    for at in 0..tokens.len() {
        use Token::{Name, Sign, Text};
        let (before, rest) = tokens.split_at(at);
        let (deed, resource) = match rest {
            [Name("use"), Name(name), ..] => {
                address.name = Some((*name).into());
                continue;
            }
            [Name("use" | "getSiblingDB" | "getDB"), Sign('('), name, ..] => {
                address.name = Some(if let Text(name) = name { name.clone() } else { Value::unknown() });
                continue;
            }
            [Sign('.'), Name("dropDatabase"), Sign('('), ..] | [Sign('{'), Name("dropDatabase"), Sign(':'), ..] => {
                (Deed::DROP, String::new())
            }
            [Sign('{'), Name("drop"), Sign(':'), Text(name), ..] => {
                (Deed::DROP, format!("collection {}", name.shown()))
            }
            [Sign('.'), Name("drop"), Sign('('), ..] => (Deed::DROP, collection(before)),
            [Sign('.'), Name("deleteMany" | "remove"), Sign('('), Sign(')'), ..]
            | [Sign('.'), Name("deleteMany" | "remove"), Sign('('), Sign('{'), Sign('}'), ..] => {
                (Deed::EMPTY, collection(before))
            }
            [Sign('.'), Name("updateMany"), Sign('('), Sign('{'), Sign('}'), ..] => {
                (Deed::loses_data("overwrite all of"), collection(before))
            }
            _ => continue,
        };
        call.operate(deed, resource, &database::on_server(call, "mongodb", &address));
    }
    call.operate(Deed::uses(System::Data), "", &database::on_server(call, "mongodb", &address));
}

/// The collection that the tokens end with.
fn collection(tokens: &[Token]) -> String {
    match tokens {
        [.., Token::Sign('.'), Token::Name(name)] => format!("collection {name}"),
        [.., Token::Text(name), Token::Sign(')' | ']')] => format!("collection {}", name.shown()),
        _ => "a collection".into(),
    }
}
