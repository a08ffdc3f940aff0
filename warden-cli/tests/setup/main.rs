//! `init`, `uninstall` and `status`, on settings as people save them.

#![allow(clippy::unwrap_used, clippy::panic)]

#[path = "../../../warden-core/tests/common/mod.rs"]
mod common;
mod existing_files;
mod init;
mod machine;
#[cfg(target_os = "linux")]
mod managed;
mod status;
mod tampering;
