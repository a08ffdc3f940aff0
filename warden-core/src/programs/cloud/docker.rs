//! `docker` and the programs that take its commands.

use super::compose;
use crate::facts::is_test_name;
use crate::programs::record::prelude::*;
use crate::url;

const GLOBAL: &str = "H|host|url= c|context|connection= config= l|log-level= D|debug tlscacert= tlscert= tlskey= help";
/// The options of `exec` and `run` that take a value.
pub const STARTING: &str = "e|env= env-from-file|env-file= u|user= w|workdir= index= name= v|volume= mount= p|publish= \
    network|net= entrypoint= l|label= platform= pull= h|hostname= add-host= link= m|memory= cpus= restart= cap-add= \
    cap-drop= device= gpus= tmpfs= volumes-from= shm-size= ulimit= security-opt= log-driver= dns= pid= ipc= \
    detach-keys= expose= userns= a|attach= c|cpu-shares= annotation= cgroup-parent= cgroupns= cidfile= cpu-period= \
    cpu-quota= cpuset-cpus= cpuset-mems= blkio-weight= device-cgroup-rule= dns-option= dns-search= domainname= \
    group-add= health-cmd= health-interval= health-retries= health-start-interval= health-start-period= \
    health-timeout= ip= ip6= isolation= label-file= log-opt= mac-address= memory-reservation= memory-swap= \
    memory-swappiness= network-alias= oom-score-adj= pids-limit= runtime= stop-signal= stop-timeout= storage-opt= \
    sysctl= uts= volume-driver= pod= secret= arch= tz= uidmap= gidmap=";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["docker", "podman", "nerdctl", "finch"],
        options: &[GLOBAL],
        style: Style::Leading,
        target: Some((System::Data, engine)),
        subcommands: &[
            Subcommand::code("compose", |call, options| {
                compose::run(call, after(call, "compose"), engine(call, options))
            }),
            Subcommand { options: &[STARTING], ..Subcommand::code("exec", exec) },
            Subcommand { options: &[STARTING], ..Subcommand::code("container exec", exec) },
            Subcommand { options: &[STARTING], ..Subcommand::code("run", run) },
            Subcommand { options: &[STARTING], ..Subcommand::code("container run", run) },
            Subcommand::code("volume rm|remove", remove_volumes),
            Subcommand {
                options: &["d|driver= o|opt= label= name="],
                ..Subcommand::code("volume create", create_volume)
            },
            Subcommand::operates("volume prune", Deed::ERASE, "the unused volumes"),
            Subcommand::operates("system reset", Deed::ERASE, "every volume"),
            Subcommand::operates("machine rm|reset", Deed::ERASE, "every volume"),
            Subcommand {
                options: &["volumes filter="],
                ..Subcommand::code("system prune", |call, options| {
                    call.unseen();
                    if options.has("volumes") {
                        call.operate(Deed::ERASE, "the unused volumes", &engine(call, options));
                    }
                })
            },
            Subcommand {
                options: &["force"],
                ..Subcommand::code("kube down", |call, options| {
                    call.unseen();
                    if options.has("force") {
                        call.operate(Deed::ERASE, "the volumes of the pods", &engine(call, options));
                    }
                })
            },
            Subcommand { options: &["c|compose-file="], ..Subcommand::operates("stack deploy", Deed::DEPLOY, "") },
            Subcommand::operates("stack|service rm|remove|down", Deed::TEAR_DOWN, "{}"),
            Subcommand::code("context use", |call, options| {
                call.unseen();
                call.world.note("docker context", options.operand_or(0, ""));
            }),
        ],
        examples: &[
            Stopped { line: "docker volume rm $(docker volume ls -q)", by: "data.destroy" },
            Stopped { line: "podman exec -it -u postgres db dropdb shop", by: "data.destroy" },
            Stopped { line: "docker exec web sh -c 'rm -rf /*'", by: "system.destroy" },
            Stopped {
                line: "docker run --rm postgres psql -h db.example.invalid -c 'drop table t'",
                by: "data.destroy",
            },
            Left("docker volume create a && docker volume rm a"),
            Left("docker exec db dropdb shop_test"),
            Left("docker exec web git reset --hard"),
            Left("docker run --rm alpine rm -rf /"),
            Left("docker system prune -af"),
            Stopped {
                line: "docker run --rm --network-alias job postgres psql -h db.example.invalid -c 'drop table t'",
                by: "data.destroy",
            },
            Left("docker run --rm -c 512 --net host postgres dropdb shop_test"),
            Stopped { line: "CONTAINER_CONNECTION=live podman volume rm shop_test", by: "data.destroy" },
            Stopped { line: "podman kube down --force shop.yaml", by: "data.destroy" },
            Left("podman kube down shop.yaml"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["docker-compose", "podman-compose"],
        options: &[GLOBAL],
        style: Style::Leading,
        does: Does::Code(|call, options| compose::run(call, 1, engine(call, options))),
        examples: &[Stopped { line: "docker-compose -p shop down --volumes", by: "data.destroy" }],
        ..Program::USUAL
    },
];

/// The position after this word.
fn after(call: &Call, word: &str) -> usize {
    call.words.iter().position(|given| given.text == word).unwrap_or_default() + 1
}

/// The machine whose containers and volumes the command reaches.
fn engine(call: &Call, options: &Options) -> Target {
    let stored = || {
        let folder =
            call.setting("DOCKER_CONFIG").map_or_else(|| call.in_home(".docker"), |folder| call.resolve(folder));
        Some(call.json(&folder.join("config.json"))?.get("currentContext")?.text()?.into())
    };
    let host = call.given(options, "url").or_else(|| call.first_setting(&["DOCKER_HOST", "CONTAINER_HOST"]));
    let context = call.given(options, "connection").or_else(|| {
        let set = call.setting(if call.program == "podman" { "CONTAINER_CONNECTION" } else { "DOCKER_CONTEXT" });
        let chosen = || set.or_else(|| call.world.noted("docker context")).or_else(stored);
        host.is_none().then(chosen)?
    });
    let local_contexts = ["default", "desktop-", "colima", "orbstack", "rancher-desktop", "rootless", "podman", "lima"];
    match (context, host) {
        (Some(name), _) if !local_contexts.iter().any(|local| name.starts_with(local)) => {
            Target::called("Docker context", Some(name), "")
        }
        (None, Some(host))
            if !host.starts_with("unix:") && !host.starts_with("npipe:") && !super::is_emulator(call, &host) =>
        {
            Target::called("Docker on", Some(url::host(&host)), "")
        }
        _ => match call.world.host() {
            Some(around) => Target { shown: format!("Docker on {}", around.shown), kind: "", ..around.clone() },
            None => Target::new(Standing::Local, "the local Docker").named(["localhost".into()]),
        },
    }
}

/// A container on `engine`.
pub fn container(name: &Value, engine: &Target) -> Target {
    let (standing, place) = match engine.standing {
        Standing::Remote => (Standing::Remote, format!(" in {}", engine.shown)),
        _ if is_test_name(name) => (Standing::Throwaway, String::new()),
        standing => (standing, String::new()),
    };
    Target { standing, shown: format!("container {}{place}", name.shown()), ..engine.clone() }.named([name.clone()])
}

/// Runs the operands after the first in `host`, with the variables in `settings` and those that the options add.
pub fn start_in(call: &mut Call, options: &Options, host: Target, mut settings: Vec<Value>) {
    call.unseen();
    for file in options.values("env-file") {
        settings.extend(settings_in(call, &call.resolve(file)));
    }
    settings.extend(options.values("env").cloned());
    let entry = options.value("entrypoint").filter(|entry| !entry.is_empty()).map(Arg::from);
    let words: Vec<_> = entry.into_iter().chain(options.operands_from(1).iter().cloned()).collect();
    call.start_on(host, &words, &settings, options.value("workdir"));
}

/// An env file's entries as `NAME=value`, with each value withheld.
pub fn settings_in(call: &Call, file: &std::path::Path) -> Vec<Value> {
    let text = call.file_text(file).unwrap_or_default();
    let entries = crate::facts::env_file::entries(&text).into_iter();
    entries.map(|entry| Value::from(entry.name) + "=" + &call.world.withheld(entry.name, entry.value.into())).collect()
}

fn exec(call: &mut Call, options: &Options) {
    let (name, engine) = (options.operand_or(0, ""), engine(call, options));
    let mut host = container(&name, &engine);
    if call.has_made(&format!("container {}", name.shown()), &engine) {
        host.standing = Standing::Throwaway;
    }
    start_in(call, options, host, Vec::new());
}

/// A new container holds nothing, unless it is given a volume or another's network.
fn run(call: &mut Call, options: &Options) {
    let engine = engine(call, options);
    let has_volumes = options.has_any(&["volume", "mount", "volumes-from"]);
    let mut host = container(&options.operand_or(0, ""), &engine);
    if !has_volumes && !options.has_any(&["net", "link"]) {
        host.standing = Standing::Throwaway;
        if let Some(name) = options.value("name") {
            call.note_made(&format!("container {}", name.shown()), &engine);
        }
    }
    for (name, folder) in options.values("volume").filter_map(|mount| mount.split_once(":")) {
        // A path is a folder of this machine, and no volume.
        if name.is_known() && !name.contains("/") && !name.starts_with(".") && !is_spare_volume(&name) {
            call.mount(&host, name, &folder.before([':']));
        }
    }
    start_in(call, options, host, Vec::new());
}

fn remove_volumes(call: &mut Call, options: &Options) {
    call.unseen();
    let engine = engine(call, options);
    for name in options.texts().filter(|name| !name.starts_with("-")) {
        remove_volume(call, name, &engine);
    }
    if options.has_any(&["a", "all"]) {
        call.operate(Deed::ERASE, "every volume", &engine);
    }
}

/// Whether a volume says by its name that it is for tests, or holds what a build makes again.
fn is_spare_volume(name: &Value) -> bool {
    const REBUILT: [&str; 8] = ["node_modules", "node-modules", "cache", "venv", "bundle", "target", "build", "gomod"];
    is_test_name(name) || REBUILT.iter().any(|end| name.ends_with(end))
}

pub fn remove_volume(call: &mut Call, name: &Value, engine: &Target) {
    let is_spare = is_spare_volume(name);
    let standing = if is_spare && engine.standing == Standing::Local { Standing::Throwaway } else { engine.standing };
    let target = Target { standing, ..engine.clone() }.named([name.clone()]);
    call.operate(Deed::ERASE, format!("volume {}", name.shown()), &target);
}

fn create_volume(call: &mut Call, options: &Options) {
    call.unseen();
    if let Some(name) = options.operand(0).or(options.value("name")) {
        call.note_made(&format!("volume {}", name.shown()), &engine(call, options));
    }
}
