//! Starts, limits and stops the real binary.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::command::{QUEENS, Ran, command, finish, isolated};

pub fn spawn(folder: impl AsRef<Path>, arguments: &str) -> Child {
    start(command(folder.as_ref(), arguments))
}

pub fn start(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn stop(child: Child, signal: Signal) -> Ran {
    send(&child, signal);
    child.wait_with_output().unwrap().into()
}

pub fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

pub fn wait_until_longer(path: &Path, bytes: u64) {
    wait_until(|| path.metadata().is_ok_and(|file| file.len() > bytes));
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_micros(200));
    }
}

pub fn limited(folder: &Path, limit: &str, arguments: &str) -> Ran {
    finish(through_shell(folder, &format!("ulimit {limit}"), arguments), b"")
}

/// A shell runs `setup` and then becomes the binary, which inherits the limits and ignored signals.
pub fn through_shell(folder: &Path, setup: &str, arguments: &str) -> Command {
    let script = format!("{setup}; exec \"$0\" {arguments}");
    let mut shell = isolated("sh");
    shell.current_dir(folder).args(["-c", &script, QUEENS]);
    shell
}
