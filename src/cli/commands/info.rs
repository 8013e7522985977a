//! `queens info`, and the description of the machine that benchmark results carry.

use queens::{Kernel, Result};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use crate::cli::options::{Hardware, Report};
use crate::cli::output::results::Results;
use crate::cli::process::Exit;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    report: Report,
}

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub program_version: String,
    pub compiler: String,
    pub cpu: String,
    pub architecture: String,
    pub physical_cores: usize,
    /// Only those that this process may use.
    pub logical_cores: usize,
    pub os: String,
}

impl Machine {
    pub fn this() -> Self {
        Machine {
            program_version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("QUEENS_COMPILER").into(),
            cpu: queens::cpu_name(),
            architecture: std::env::consts::ARCH.into(),
            physical_cores: num_cpus::get_physical(),
            logical_cores: num_cpus::get(),
            os: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into()),
        }
    }
}

/// The CPUs of the whole machine. `num_cpus` counts only those that this process may use, and on some systems
/// even where it is asked for the physical ones.
pub fn machine_cpus() -> usize {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    system.cpus().len().max(num_cpus::get())
}

#[derive(Serialize)]
struct Fields {
    program_version: String,
    compiler: String,
    cpu: String,
    architecture: String,
    physical_cores: usize,
    logical_cores: usize,
    threads: usize,
    kernels: Vec<String>,
    os: String,
    machine_cpus: usize,
}

pub fn run(args: &Args) -> Result<Exit> {
    let Machine { program_version, compiler, cpu, architecture, physical_cores, logical_cores, os } =
        Machine::this();
    let threads =
        Session::new(Hardware::default(), args.report.quiet).plain_counter().thread_count()?;
    let kernels: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    let machine_cpus = machine_cpus();
    let text = format!(
        "program  queens {program_version}, {compiler}\n\
         cpu      {cpu} ({architecture})\n\
         cores    {physical_cores} physical, {machine_cpus} logical, of which this process may use {logical_cores}\n\
         threads  {threads} by default\n\
         kernels  {} (auto takes the last)\n\
         os       {os}",
        kernels.join(", ")
    );
    let fields = Fields {
        program_version,
        compiler,
        cpu,
        architecture,
        physical_cores,
        logical_cores,
        threads,
        kernels,
        os,
        machine_cpus,
    };
    Results::new(args.report.format).print(text, &fields);
    Ok(Exit::Done)
}
