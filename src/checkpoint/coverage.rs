//! What a set of records says, however they overlap.
//!
//! Runs with different threads cut the same positions differently, so their records overlap. Think
//! of the running sum of all positions up to some point. A record fixes the difference between the
//! running sums at its two ends. Ends that records link, directly or through others, form a chain
//! in which every difference is known. A record within one chain adds nothing, and must agree.
//!
//! For example, the records 0..4 with the sum 11 and 0..2 with the sum 5 put the ends 0, 2 and 4 in
//! one chain. So 2..4 is known to have the sum 6, and a record that says otherwise is an error.

use std::path::Path;

use crate::engine::Interval;
use crate::error::{Error, Result};

/// An interval and its sum, as a file holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) interval: Interval,
    pub(crate) sum: u128,
    /// Which of the files that were read it stands in.
    pub(crate) file: usize,
    /// Its line there, from 1.
    pub(crate) line: usize,
}

#[derive(Default)]
pub(crate) struct Coverage {
    /// Every end of a record, ascending.
    ends: Vec<u64>,
    /// For each end, the running sum there, measured from one end of its chain.
    running: Vec<i128>,
    /// For each end, the next one in its chain.
    next: Vec<Option<usize>>,
}

/// A union-find whose links carry the difference from the parent.
struct Chains {
    parent: Vec<usize>,
    offset: Vec<i128>,
}

impl Chains {
    /// Returns the root of a chain, and the difference from it. It halves the path on the way.
    fn find(&mut self, mut end: usize) -> Option<(usize, i128)> {
        let mut offset: i128 = 0;
        while self.parent[end] != end {
            let parent = self.parent[end];
            self.offset[end] = self.offset[end].checked_add(self.offset[parent])?;
            self.parent[end] = self.parent[parent];
            offset = offset.checked_add(self.offset[end])?;
            end = self.parent[end];
        }
        Some((end, offset))
    }

    /// Links two ends if they are not linked, and gives the difference between them.
    fn link(&mut self, from: usize, to: usize, sum: i128) -> Option<i128> {
        let (from_root, from_offset) = self.find(from)?;
        let (to_root, to_offset) = self.find(to)?;
        if from_root == to_root {
            return to_offset.checked_sub(from_offset);
        }
        self.parent[to_root] = from_root;
        self.offset[to_root] = from_offset.checked_add(sum)?.checked_sub(to_offset)?;
        Some(sum)
    }
}

impl Coverage {
    /// `paths` are the files that the records name.
    pub(crate) fn new(records: &[Record], paths: &[&Path]) -> Result<Self> {
        let mut ends: Vec<u64> = records
            .iter()
            .flat_map(|record| [record.interval.start, record.interval.end])
            .collect();
        ends.sort_unstable();
        ends.dedup();
        let mut chains = Chains { parent: (0..ends.len()).collect(), offset: vec![0; ends.len()] };
        let mut disputes = Vec::new();
        for record in records {
            let [from, to] = [record.interval.start, record.interval.end]
                .map(|end| ends.partition_point(|&other| other < end));
            let sum = record.sum.try_into().map_err(|_| Error::overflow())?;
            let implied = chains.link(from, to, sum).ok_or_else(Error::overflow)?;
            if implied != sum {
                disputes.push((record, implied));
            }
        }
        if !disputes.is_empty() {
            return Err(dispute(&disputes, records, paths));
        }
        let mut coverage =
            Coverage { running: vec![0; ends.len()], next: vec![None; ends.len()], ends };
        let mut latest = vec![None; coverage.ends.len()];
        for end in (0..coverage.ends.len()).rev() {
            let (root, running) = chains.find(end).ok_or_else(Error::overflow)?;
            coverage.running[end] = running;
            coverage.next[end] = latest[root].replace(end);
        }
        Ok(coverage)
    }

    /// Returns the sum of all that is known inside an interval, and the gaps that are left.
    pub(crate) fn within(&self, interval: Interval) -> Result<(u128, Vec<Interval>)> {
        let mut known = 0u128;
        let mut gaps = Vec::<Interval>::new();
        let mut at = interval.start;
        while at < interval.end {
            let here = self.ends.binary_search(&at);
            let link = here.ok().and_then(|end| Some((end, self.next[end]?)));
            if let Some((from, to)) = link.filter(|&(_, to)| self.ends[to] <= interval.end) {
                let sum =
                    self.running[to].checked_sub(self.running[from]).ok_or_else(Error::overflow)?;
                let sum = u128::try_from(sum).map_err(|_| {
                    Error::Mismatch(format!(
                        "records disagree: together they give {sum} for positions {at}..{}",
                        self.ends[to]
                    ))
                })?;
                known = known.checked_add(sum).ok_or_else(Error::overflow)?;
                at = self.ends[to];
                continue;
            }
            let following = self.ends.get(here.map_or_else(|end| end, |end| end + 1));
            let end = following.map_or(interval.end, |&end| end.min(interval.end));
            match gaps.last_mut() {
                Some(gap) if gap.end == at => gap.end = end,
                _ => gaps.push(at..end),
            }
            at = end;
        }
        Ok((known, gaps))
    }
}

fn dispute(disputes: &[(&Record, i128)], records: &[Record], paths: &[&Path]) -> Error {
    const SHOWN: usize = 10;
    let place = |record: &Record| format!("{}, line {}", paths[record.file].display(), record.line);
    let mut message = format!(
        "{} record(s) disagree with others; audit the files, and delete the wrong lines:",
        disputes.len()
    );
    for &(record, implied) in disputes.iter().take(SHOWN) {
        let Record { interval, sum, .. } = record;
        let other = records.iter().find(|other| other.interval == *interval && other.sum != *sum);
        let other = other.map_or(format!("other records give {implied}"), |other| {
            format!("{} has {}", place(other), other.sum)
        });
        message += &format!("\n  positions {interval:?}: {} has {sum}, but {other}", place(record));
    }
    Error::Mismatch(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coverage(records: &[(Interval, u128)]) -> Result<Coverage> {
        let records: Vec<Record> = records
            .iter()
            .cloned()
            .map(|(interval, sum)| Record { interval, sum, file: 0, line: 1 })
            .collect();
        Coverage::new(&records, &[Path::new("file")])
    }

    #[test]
    fn known_sums_and_gaps_always_make_the_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let values: Vec<u128> = (0..24).map(|_| random.u128(..1 << 100)).collect();
            let sum = |interval: &Interval| {
                values[interval.start as usize..interval.end as usize].iter().sum::<u128>()
            };
            let mut interval = || {
                let start = random.u64(..24);
                start..random.u64(start + 1..=24.min(start + 8))
            };
            let records: Vec<_> = (0..14)
                .map(|_| interval())
                .map(|interval| (interval.clone(), sum(&interval)))
                .collect();
            let coverage = coverage(&records).unwrap();
            for asked in [0..24, interval()] {
                let (known, gaps) = coverage.within(asked.clone()).unwrap();
                assert_eq!(known + gaps.iter().map(sum).sum::<u128>(), sum(&asked));
                // Once the gaps are recorded too, nothing is left to do.
                let filled: Vec<_> =
                    gaps.iter().map(|gap| (gap.clone(), sum(gap))).chain(records.clone()).collect();
                assert_eq!(
                    self::coverage(&filled).unwrap().within(asked.clone()).unwrap(),
                    (sum(&asked), vec![])
                );
            }
        }
    }

    #[test]
    fn records_cut_differently_must_agree() {
        assert!(coverage(&[(0..2, 5), (2..4, 6), (0..4, 11)]).is_ok());
        assert!(matches!(coverage(&[(0..2, 5), (2..4, 6), (0..4, 12)]), Err(Error::Mismatch(_))));
        let part_above_whole = coverage(&[(0..2, 5), (0..4, 3)]).unwrap();
        assert!(matches!(part_above_whole.within(0..4), Err(Error::Mismatch(_))));
    }
}
