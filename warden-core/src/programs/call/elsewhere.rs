//! Commands on another machine or in a container. They are judged for what they destroy there, and for nothing here.

use std::path::{Path, PathBuf};

use super::{Arg, Call, Child, Script};
use crate::effect::{Act, Deed, Effect, FileEffect, RemoteEffect, System};
use crate::facts::{Standing, Target};
use crate::platform::paths::slashed;
use crate::value::{Value, is_known_path};
use crate::world::{HOME_ELSEWHERE, Variables};
use crate::{pattern, places};

/// Where servers keep their data. Each is lost with any folder above it.
const DATA_FOLDERS: &str = "/data /data/db /pgdata /bitnami /var/lib/postgresql /var/lib/postgresql/* \
    /var/lib/postgresql/*/* /var/lib/pgsql /var/lib/pgsql/data /var/lib/mysql /var/lib/mysql/* /var/lib/mongo \
    /var/lib/mongodb /var/lib/redis /var/lib/clickhouse /var/lib/elasticsearch /var/lib/etcd /var/opt/mssql \
    /sdcard /sdcard/DCIM /sdcard/Pictures /storage/emulated/0 /data/data /data/data/* \
    /var/lib/docker /var/lib/docker/volumes /var/lib/docker/volumes/* /var/lib/docker/volumes/*/_data";

impl Call<'_> {
    /// Runs `words` on `host`, with these `NAME=value` settings, in `folder` if that is known.
    pub fn start_on(&mut self, host: Target, words: &[Arg], settings: &[Value], folder: Option<&Value>) {
        let mut variables = Variables::default();
        for setting in settings {
            // A name alone hands on this machine's value.
            let (name, value) = setting
                .split_once("=")
                .unwrap_or_else(|| (setting.clone(), self.setting(&setting.shown()).unwrap_or_else(Value::unknown)));
            variables.set_exported(&name.shown(), &value);
        }
        let cwd = folder.map_or_else(|| Path::new("/").join(Value::unknown()), |folder| PathBuf::from(folder.clone()));
        if !words.is_empty() {
            self.start_elsewhere(host, Child::Command { words: words.into(), cwd, variables });
        }
    }

    /// Has the login shell on `host` run `text`.
    pub fn start_script_on(&mut self, host: Target, text: &Value) {
        let script = self.script(self.world.with_files_read(text));
        let script = Script { cwd: HOME_ELSEWHERE.into(), variables: Variables::default(), ..script };
        self.start_elsewhere(host, Child::Script(script));
    }

    fn start_elsewhere(&mut self, host: Target, child: Child) {
        self.start(Child::Elsewhere(Target { kind: "machine", ..host }, Box::new(child)));
    }

    /// A container will find the volume of this name in `folder`.
    pub fn mount(&mut self, container: &Target, name: Value, folder: &Value) {
        self.world.note_on(container, &format!("volume at {}", folder.trim_end_matches("/").shown()), name);
    }

    fn emptied_volume(&self, effect: &FileEffect) -> Option<(Deed, String)> {
        let FileEffect::Remove { path, recursive: true, .. } = effect else { return None };
        let name = self.world.noted(&format!("volume at {}", slashed(path).trim_end_matches('/')))?;
        Some((Deed::EMPTY, format!("volume {}", name.shown())))
    }

    /// On another machine, drops every effect but those on data, clouds and registries, and a wipe of that machine.
    pub fn keep_what_counts_elsewhere(&mut self) {
        let Some(host) = self.world.host().cloned() else { return };
        for (effect, is_guess) in std::mem::take(&mut self.outcome.effects) {
            match effect {
                Effect::Remote(RemoteEffect::Operate(_)) => self.outcome.effects.push((effect, is_guess)),
                Effect::File(effect) if !is_guess && host.standing != Standing::Throwaway => {
                    if let Some((deed, resource)) = self.emptied_volume(&effect).or_else(|| wipe(&effect)) {
                        self.operate(deed, resource, &host);
                    }
                }
                _ => {}
            }
        }
    }
}

fn wipe(effect: &FileEffect) -> Option<(Deed, String)> {
    let deed = |verb| Deed { system: System::Machine, act: Act::Destroy, verb };
    match effect {
        FileEffect::Write { path, .. } if places::is_disk_device(path) => {
            Some((deed("overwrite"), format!("the disk {}", path.display())))
        }
        FileEffect::Remove { path, recursive: true, .. } if is_known_path(path) => {
            let name = slashed(path);
            let name = if name == "/" { &name } else { name.trim_end_matches('/') };
            if name == HOME_ELSEWHERE {
                Some((deed("remove"), "the home folder".into()))
            } else if places::is_system_folder(path) && name != "/var/log" {
                Some((deed("remove"), format!("the system folder {name}")))
            } else {
                let holds_data = DATA_FOLDERS.split(' ').any(|glob| pattern::matches_path(glob, name));
                holds_data.then(|| (Deed::ERASE, format!("the data in {name}")))
            }
        }
        _ => None,
    }
}
