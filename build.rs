//! Records the compiler and the optimisation level, which a benchmark result must name.

use std::env;
use std::process::Command;

fn main() {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc)
        .arg("--version")
        .output()
        .map(|output| output.stdout)
        .unwrap_or_default();
    println!("cargo::rustc-env=QUEENS_COMPILER={}", String::from_utf8_lossy(&version).trim());
    println!("cargo::rustc-env=QUEENS_OPT_LEVEL={}", env::var("OPT_LEVEL").unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
}
