//! Sorts the triangles of a torus into kinds. Checkpoints and shards rely on the order of the kinds, and on
//! the triangle that stands for each, so neither may ever change.

use std::cmp::Reverse;

use super::torus::{Map, Square, Torus};

/// Two corners of a triangle. The third is the origin.
pub(super) type Triangle = [Square; 2];

pub(super) struct Kinds {
    pub(super) torus: Torus,
    pub(super) maps: Vec<Map>,
    /// The first triangle of each kind, in reading order. The kinds with the most triangles come first.
    pub(super) triangles: Vec<Triangle>,
}

impl Kinds {
    pub(super) fn new(torus: Torus) -> Kinds {
        let mut kinds = Kinds { torus, maps: torus.maps(), triangles: Vec::new() };
        let corners: Vec<Square> =
            torus.squares().filter(|&it| !torus.share_a_line(Square::ORIGIN, it)).collect();
        // For each second corner and each row, a bit for each third corner.
        let mut seen = vec![[0u32; 32]; Square::INDICES];
        let mut sizes = Vec::new();
        for &a in &corners {
            for &b in &corners {
                if seen[a.index()][b.row as usize] >> b.column & 1 == 1 || torus.share_a_line(a, b)
                {
                    continue;
                }
                let mut size = 0;
                for [a, b] in kinds.like([a, b]) {
                    let row = &mut seen[a.index()][b.row as usize];
                    size += !*row >> b.column & 1;
                    *row |= 1 << b.column;
                }
                sizes.push((size, [a, b]));
            }
        }
        sizes.sort_by_key(|&(size, _)| Reverse(size));
        kinds.triangles = sizes.into_iter().map(|(_, triangle)| triangle).collect();
        kinds
    }

    /// All the triangles of the same kind as this one. Some may come several times.
    pub(super) fn like(&self, triangle: Triangle) -> impl Iterator<Item = Triangle> {
        let torus = self.torus;
        self.maps.iter().flat_map(move |&map| {
            let [a, b] = triangle.map(|corner| torus.image(map, corner));
            // Any corner may be shifted to the origin, and the other two may come in either order.
            let from_a = [torus.way(a, Square::ORIGIN), torus.way(a, b)];
            let from_b = [torus.way(b, Square::ORIGIN), torus.way(b, a)];
            [[a, b], from_a, from_b].into_iter().flat_map(|[p, q]| [[p, q], [q, p]])
        })
    }
}
