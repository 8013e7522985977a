//! `queens info`, and the description of the machine that benchmark results carry.

use crate::{Counter, Kernel, Result};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use super::Answer;
use super::output::Results;
use super::session::Report;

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
    pub logical_cores: usize,
    pub os: String,
}

impl Machine {
    pub fn this() -> Self {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let brand =
            system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Machine {
            program_version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("QUEENS_COMPILER").into(),
            cpu: brand.unwrap_or("unknown").into(),
            architecture: std::env::consts::ARCH.into(),
            physical_cores: num_cpus::get_physical(),
            logical_cores: system.cpus().len().max(num_cpus::get()),
            os: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into()),
        }
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let Machine { program_version, compiler, cpu, architecture, physical_cores, logical_cores, os } =
        Machine::this();
    if let Some(Err(value)) = crate::resources::threads_in_environment() {
        args.report.quiet.tell(crate::Notice::IgnoredThreads(value));
    }
    let threads = Counter::new().thread_count()?;
    let kernels: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    let text = format!(
        "program  queens {program_version}, {compiler}\n\
         cpu      {cpu} ({architecture})\n\
         cores    {physical_cores} physical, {logical_cores} logical\n\
         threads  {threads} by default\n\
         kernels  {} (auto takes the last)\n\
         os       {os}",
        kernels.join(", ")
    );
    let fields = vec![
        ("program_version", program_version.into()),
        ("compiler", compiler.into()),
        ("cpu", cpu.into()),
        ("architecture", architecture.into()),
        ("physical_cores", physical_cores.into()),
        ("logical_cores", logical_cores.into()),
        ("threads", threads.into()),
        ("kernels", kernels.into()),
        ("os", os.into()),
    ];
    Results::new(args.report.format).print(text, &fields);
    Ok(Answer::Done)
}
