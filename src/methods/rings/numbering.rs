//! Says what each position is. Checkpoints and shards rely on that, so it must never change.
//!
//! A position is a ring of odd rows with a ring of even rows. The rings of odd rows of all the layers follow
//! each other, and each is one part of the layout. Within a part, a position is the number of the ring of even
//! rows. Parts are equally wide, so those positions whose ring is not live have the sum 0.

use super::ring::Layer;
use crate::methods::Layout;
use crate::methods::split::lines::Lines;

pub(super) struct Numbering {
    pub(super) layers: Vec<Layer>,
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
        Numbering { layers, first_parts, part_width }
    }

    pub(super) fn layout(&self) -> Layout {
        Layout { parts: self.first_parts[self.layers.len()], part_width: self.part_width, radix: 2 }
    }

    /// Returns `None` if its ring of even rows is not live.
    pub(super) fn at(&self, position: u64) -> Option<RingPair> {
        let part = position / self.part_width;
        let layer = self.first_parts.partition_point(|&first| first <= part) - 1;
        let odd_ring = (part - self.first_parts[layer]) as usize;
        let even_ring = (position % self.part_width) as usize;
        (even_ring <= odd_ring).then_some(RingPair { layer, odd_ring, even_ring })
    }

    pub(super) fn position(&self, pair: RingPair) -> u64 {
        (self.first_parts[pair.layer] + pair.odd_ring as u64) * self.part_width
            + pair.even_ring as u64
    }
}
