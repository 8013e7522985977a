//! Runs the real binary.

use std::io::{Write, read_to_string};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

pub const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

#[derive(Debug)]
pub struct Ran {
    /// Less than 0 for death by that signal.
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// The arguments are split as a shell would split them.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = isolated(QUEENS);
    command.current_dir(folder).args(shlex::split(arguments).unwrap());
    command
}

/// A program that the settings of whoever runs the tests do not reach. Its state folder lies below
/// a file, so nothing can be saved there; a test that wants one sets `XDG_STATE_HOME` itself.
pub fn isolated(program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .env_remove("RAYON_NUM_THREADS")
        .env_remove("QUEENS_SAVE_AFTER")
        .env("XDG_STATE_HOME", QUEENS)
        .env("LOCALAPPDATA", QUEENS);
    // A shell makes its background jobs ignore Ctrl-C, and their children inherit that.
    // SAFETY: `signal` may be called between fork and exec.
    #[cfg(unix)]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command
}

/// A program that hangs is killed after five minutes, which fails its test.
pub fn finish(mut command: Command, input: &[u8]) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let stdout = child.stdout.take().unwrap();
    let stderr = child.stderr.take().unwrap();
    std::thread::scope(|scope| {
        // A program may end without reading all its input.
        scope.spawn(move || drop(stdin.write_all(input)));
        let texts =
            [scope.spawn(|| read_to_string(stdout)), scope.spawn(|| read_to_string(stderr))];
        if child.wait_timeout(Duration::from_secs(300)).unwrap().is_none() {
            child.kill().unwrap();
        }
        let [stdout, stderr] = texts.map(|text| text.join().unwrap().unwrap().into_bytes());
        Ran::from(std::process::Output { status: child.wait().unwrap(), stdout, stderr })
    })
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Ran {
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None::<i32>;
        let code = output.status.code().or(signal.map(|signal| -signal)).unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { code, out, err }
    }
}

pub fn run_in(folder: impl AsRef<Path>, arguments: &str) -> Ran {
    finish(command(folder.as_ref(), arguments), b"")
}

pub fn run(arguments: &str) -> Ran {
    run_in(".", arguments)
}

pub fn pipe(input: impl AsRef<[u8]>, arguments: &str) -> Ran {
    finish(command(".".as_ref(), arguments), input.as_ref())
}

impl Ran {
    /// The standard output of a call that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// It must print no result, and name the cause.
    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) {
        assert!(
            self.code == code && self.out.is_empty() && self.err.contains(cause),
            "expected {code} and {cause:?}: {self:?}"
        );
    }
}
