//! Says what each position is. Checkpoints and shards rely on that, so it must never change.
//!
//! A position is a ring of odd rows with a ring of even rows. The rings of odd rows of all the layers follow
//! each other, and each is one part of the layout. Within a part, a position is the number of the ring of even
//! rows. Parts are equally wide, so those positions whose ring is not live have the sum 0.

use super::ring::Layer;
use crate::engine::{Interval, Sums};
use crate::methods::Layout;
use crate::methods::split::lines::Lines;
use crate::methods::split::room::RoomForQueens;

pub(super) struct Numbering {
    pub(super) layers: Vec<Layer>,
    pub(super) room: RoomForQueens,
    /// In the layers after so many, black has no room for its queens on any rows.
    layers_with_room: usize,
    /// The first part of each layer, and the part after the last.
    first_parts: Vec<u64>,
    part_width: u64,
}

/// The rings of a position.
#[derive(Clone, Copy)]
pub(super) struct RingPair {
    /// A place in [`Numbering::layers`].
    pub(super) layer: usize,
    pub(super) odd_ring: usize,
    pub(super) even_ring: usize,
}

impl Numbering {
    pub(super) fn new(lines: Lines) -> Self {
        let layers = Layer::all(lines);
        let mut first_parts = vec![0];
        let mut part_width = 1;
        for layer in &layers {
            let rings = layer.rings.len() as u64;
            first_parts.push(first_parts[first_parts.len() - 1] + rings);
            part_width = rings.next_power_of_two().max(part_width);
        }
        let room = RoomForQueens::new(lines);
        let layers_with_room = layers.partition_point(|it| room.is_on_some_rows(2 * it.number));
        Numbering { layers, room, layers_with_room, first_parts, part_width }
    }

    pub(super) fn layers_with_room(&self) -> impl Iterator<Item = &Layer> {
        self.layers[..self.layers_with_room].iter()
    }

    pub(super) fn layout(&self) -> Layout {
        Layout { parts: self.first_parts[self.layers.len()], part_width: self.part_width, radix: 2 }
    }

    /// Returns `None` for a position that has no work.
    pub(super) fn at(&self, position: u64) -> Option<RingPair> {
        let part = position / self.part_width;
        let layer = self.first_parts.partition_point(|&first| first <= part) - 1;
        let odd_ring = (part - self.first_parts[layer]) as usize;
        let even_ring = (position % self.part_width) as usize;
        let has_work = layer < self.layers_with_room && even_ring <= odd_ring;
        has_work.then_some(RingPair { layer, odd_ring, even_ring })
    }

    /// Returns the positions of some intervals that have work, ascending, and records for all the others.
    pub(super) fn list(&self, intervals: &[Interval]) -> (Vec<RingPair>, Sums) {
        let mut pairs = Vec::new();
        let mut idle = Sums::new();
        for interval in intervals {
            for position in interval.clone() {
                // No record spans two parts, or two of the intervals.
                let may_extend =
                    position > interval.start && !position.is_multiple_of(self.part_width);
                match (self.at(position), idle.last_mut()) {
                    (Some(pair), _) => pairs.push(pair),
                    (None, Some((last, _))) if may_extend && last.end == position => last.end += 1,
                    (None, _) => idle.push((position..position + 1, 0)),
                }
            }
        }
        (pairs, idle)
    }

    pub(super) fn position(&self, pair: RingPair) -> u64 {
        (self.first_parts[pair.layer] + pair.odd_ring as u64) * self.part_width
            + pair.even_ring as u64
    }
}
