//! The note that each run leaves in a checkpoint: what counted, when, and for how long.
//!
//! A run may be killed at any moment, so it cannot wait for its end. It writes its note before its
//! first record, and again whenever its CPU time has grown noticeably. The latest copy counts.

use std::time::SystemTime;

use cpu_time::ProcessTime;

use super::format::{LineCodec, field, has_same_words};
use crate::machine::cpu_name;
use crate::simd::Kernel;

/// How a note begins. Releases that know no notes take it for a comment.
pub(super) const RUN: &str = "#run ";

/// Release 0.4.0 wrote this after its work, in a file to which a release that knows no notes could add more.
pub(super) const END_OF_RUN: &str = "#end";

/// One run that added to a checkpoint. It names no host and no user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunNote {
    /// A random number, which tells the copies of this note from those of other runs.
    pub(super) id: u64,
    /// When it began, in UTC, such as `2026-12-29T10:00:00Z`.
    pub date: String,
    /// The version of this library.
    pub version: String,
    /// The kernel that ran.
    pub kernel: String,
    /// The number of threads that ran.
    pub threads: usize,
    /// The CPU time that its process spent. If it was killed, that may be low by a second or by 1%.
    pub cpu_seconds: f64,
    /// The name of the CPU.
    pub cpu: String,
}

impl RunNote {
    pub(super) fn line(&self, format: &LineCodec) -> String {
        let RunNote { id, date, version, kernel, threads, cpu_seconds, cpu } = self;
        format.seal(&format!(
            "{RUN}id={id:016x} date={date} version={version} kernel={kernel} threads={threads} \
             cpu_seconds={cpu_seconds:.3} cpu={cpu}"
        ))
    }

    /// Returns `None` for a line that is torn or damaged.
    pub(super) fn parse(format: &LineCodec, line: &str) -> Option<RunNote> {
        let (cpu, _checksum) = line.split_once(" cpu=")?.1.rsplit_once(char::is_whitespace)?;
        let note = RunNote {
            id: u64::from_str_radix(field(line, "id")?, 16).ok()?,
            date: field(line, "date")?.into(),
            version: field(line, "version")?.into(),
            kernel: field(line, "kernel")?.into(),
            threads: field(line, "threads")?.parse().ok()?,
            cpu_seconds: field(line, "cpu_seconds")?.parse().ok()?,
            cpu: single_spaced(cpu),
        };
        has_same_words(&note.line(format), line).then_some(note)
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What is known of a run at its start. It is cheap to make, since most runs never write a note.
#[derive(Clone, Copy)]
pub(super) struct RunStart {
    date: SystemTime,
    cpu_time: Option<ProcessTime>,
    kernel: Kernel,
    threads: usize,
}

impl RunStart {
    pub(super) fn now(kernel: Kernel, threads: usize) -> RunStart {
        RunStart { date: SystemTime::now(), cpu_time: ProcessTime::try_now().ok(), kernel, threads }
    }

    pub(super) fn cpu_seconds(&self) -> f64 {
        self.cpu_time.and_then(|start| start.try_elapsed().ok()).unwrap_or_default().as_secs_f64()
    }

    pub(super) fn note(&self) -> RunNote {
        RunNote {
            id: fastrand::u64(..),
            date: humantime::format_rfc3339_seconds(self.date).to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            kernel: self.kernel.to_string(),
            threads: self.threads,
            cpu_seconds: self.cpu_seconds(),
            cpu: single_spaced(&cpu_name()),
        }
    }
}
