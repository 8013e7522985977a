//! Ranks saved results.
//!
//! Results that did the same work, and scored it in the same way, form a league. Threads, kernels
//! and the length of the run may differ within one: to compare those is the point. One result is
//! ahead of another only by more than both their margins. A busy result is listed, but it is ahead of
//! none, and none is ahead of it.

use std::path::PathBuf;

use queens::Result;

use super::figure::Figure;
use super::outcome::Outcome;

pub const UNLIKE: &str = "not comparable";
pub const BUSY: &str = "busy";
pub const OVERLAP: &str = "within the noise";

/// A property of a result: its name, and how to read it.
pub type Property = (&'static str, fn(&Outcome) -> String);

/// Results are in one league if they agree in all of these.
pub const LEAGUE_PROPERTIES: [Property; 3] = [
    ("workload version", |it| it.version_of_work().to_string()),
    ("score version", |it| it.score_version.to_string()),
    ("size", |it| match (&it.whole, &it.burn_in) {
        (Some(whole), _) => whole.size.to_string(),
        (None, Some(_)) => "a burn-in".into(),
        (None, None) => "none".into(),
    }),
];

pub struct Entry {
    /// Its own label, or else a letter.
    pub label: String,
    pub file: String,
    pub outcome: Outcome,
}

impl Entry {
    /// A result that was just measured, and is in no file.
    pub fn unsaved(outcome: Outcome) -> Entry {
        Entry { label: outcome.label.clone().unwrap_or_default(), file: String::new(), outcome }
    }

    pub fn read_all(files: &[PathBuf]) -> Result<Vec<Entry>> {
        let read = |(index, file): (usize, &PathBuf)| {
            let outcome = Outcome::read(file)?;
            let letter = ('A'..='Z').nth(index).map_or((index + 1).to_string(), String::from);
            Ok(Entry {
                label: outcome.label.clone().unwrap_or(letter),
                file: file.display().to_string(),
                outcome,
            })
        };
        files.iter().enumerate().map(read).collect()
    }

    pub fn league(&self) -> [String; 3] {
        LEAGUE_PROPERTIES.map(|(_, value)| value(&self.outcome))
    }
}

/// Reads from a result the figure that it is ranked by, if it has that.
pub type Measure = fn(&Outcome) -> Option<Figure>;

pub const ON_ALL_THREADS: Measure = |outcome| Some(outcome.headline());
pub const ON_ONE_THREAD: Measure = |outcome| outcome.one_thread_score;

/// The place of a result in its league.
pub struct Standing<'a> {
    pub entry: &'a Entry,
    pub figure: Figure,
    /// Results whose intervals overlap may share a rank. One that is alone in its league, among
    /// results of others, has none, and neither has a busy one.
    pub rank: Option<usize>,
    /// The labels of the results that it is ahead of.
    pub ahead_of: Vec<&'a str>,
    has_equals: bool,
    /// Whether all the other results are of other leagues.
    is_alone: bool,
}

impl Standing<'_> {
    /// It names at most `most` of the results that it is ahead of.
    pub fn verdict(&self, most: usize) -> String {
        let is_busy = self.entry.outcome.is_busy();
        match self.ahead_of.len() {
            _ if self.is_alone && is_busy => format!("{BUSY}, {UNLIKE}"),
            _ if self.is_alone => UNLIKE.into(),
            _ if is_busy => BUSY.into(),
            0 => if self.has_equals { OVERLAP } else { "" }.into(),
            len if len <= most => format!("ahead of {}", self.ahead_of.join(", ")),
            len => format!("ahead of {len} others"),
        }
    }
}

/// The leagues in the order of their first files, each with its highest figure first.
pub fn leagues(entries: &[Entry], measure: Measure) -> Vec<Vec<Standing<'_>>> {
    let mut leagues = Vec::<Vec<(&Entry, Figure)>>::new();
    for (entry, figure) in entries.iter().filter_map(|it| Some((it, measure(&it.outcome)?))) {
        match leagues.iter_mut().find(|league| league[0].0.league() == entry.league()) {
            Some(league) => league.push((entry, figure)),
            None => leagues.push(vec![(entry, figure)]),
        }
    }
    leagues.into_iter().map(|league| standings(league, entries.len() > 1)).collect()
}

fn standings(mut league: Vec<(&Entry, Figure)>, has_other_results: bool) -> Vec<Standing<'_>> {
    league.sort_by(|a, b| b.1.value().total_cmp(&a.1.value()));
    let sound: Vec<_> = league.iter().filter(|(entry, _)| !entry.outcome.is_busy()).collect();
    let is_alone = league.len() == 1 && has_other_results;
    let standings = league.iter().map(|&(entry, figure)| {
        let is_busy = entry.outcome.is_busy();
        let rivals = if is_busy { &[][..] } else { &sound[..] };
        let above = rivals.iter().filter(|(_, other)| other.beats(&figure)).count();
        let below = rivals.iter().filter(|(_, other)| figure.beats(other));
        Standing {
            entry,
            figure,
            rank: (!is_alone && !is_busy).then_some(above + 1),
            ahead_of: below.map(|(other, _)| &other.label[..]).collect(),
            has_equals: above + 1 < rivals.len(),
            is_alone,
        }
    });
    standings.collect()
}
