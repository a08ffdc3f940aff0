//! `adb`, and the data of the apps on a phone.

use crate::programs::record::prelude::*;

const SHELL: Subcommand = Subcommand { options: &["e|escape= n t T x"], ..Subcommand::code("shell|exec-out", shell) };

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["adb"],
        options: &["s= t= H= P= L= d e user= k"],
        style: Style::Leading,
        target: Some((System::Data, device)),
        subcommands: &[
            Subcommand::code("uninstall", |call, options| {
                call.unseen();
                if !options.has("k") {
                    call.operate_on_operand(Deed::ERASE, "the data of app {}", &device(call, options), options);
                }
            }),
            SHELL,
            Subcommand { path: "wait-for-device shell|exec-out", ..SHELL },
        ],
        examples: &[
            Stopped { line: "adb shell pm clear com.example.shop", by: "data.destroy" },
            Stopped { line: "adb -s R5CT uninstall com.example.shop", by: "data.destroy" },
            Stopped { line: "adb shell rm -rf /sdcard/DCIM", by: "data.destroy" },
            Left("adb -s emulator-5554 shell pm clear com.example.shop"),
            Left("adb install -r app.apk"),
            Stopped { line: "adb shell -t pm clear com.example.shop", by: "data.destroy" },
            Stopped { line: "adb wait-for-device shell pm clear com.example.shop", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["pm"],
        options: &["user= k cache-only|k"],
        subcommands: &[Subcommand::code("clear|uninstall", |call, options| {
            call.unseen();
            if let Some(device) = call.world.host().cloned().filter(|_| !options.has("k")) {
                call.operate_on_operand(Deed::ERASE, "the data of app {}", &device, options);
            }
        })],
        examples: &[Left("adb shell pm uninstall -k com.example.shop")],
        ..Program::USUAL
    },
    Program {
        names: &["recovery"],
        does: Does::Code(|call, options| {
            call.unseen();
            if let Some(device) = call.world.host().cloned().filter(|_| options.has("wipe_data")) {
                call.operate(Deed::RESET, "", &device);
            }
        }),
        examples: &[Stopped { line: "adb shell recovery --wipe_data", by: "data.destroy" }],
        ..Program::USUAL
    },
    Program {
        names: &["fastboot"],
        options: &["s= S= slot= w h|help"],
        does: Does::Code(|call, options| {
            call.unseen();
            if options.has("w")
                || options.operand(0).is_some_and(|verb| verb.before([':']).is_any(&["erase", "format"]))
            {
                call.operate(Deed::RESET, "", &device(call, options));
            }
        }),
        examples: &[
            Stopped { line: "fastboot -w", by: "data.destroy" },
            Stopped { line: "fastboot --slot all format:ext4 userdata", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
];

fn shell(call: &mut Call, options: &Options) {
    call.unseen();
    let script = if options.operands.is_empty() { call.input(&[]) } else { Value::join(options.texts(), " ") };
    // On Android, `pm` is short for `cmd package`.
    call.start_script_on(device(call, options), &script.replace("cmd package ", &"pm ".into()));
}

fn device(call: &Call, options: &Options) -> Target {
    let serial = call.given(options, "s").or_else(|| call.setting("ANDROID_SERIAL"));
    if options.has("e") || serial.as_ref().is_some_and(|serial| serial.starts_with("emulator-")) {
        return Target::new(Standing::Throwaway, "an emulator");
    }
    Target { kind: "machine", ..Target::called("device", serial, "the attached device") }
}
