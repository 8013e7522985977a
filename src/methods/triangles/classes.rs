//! Says how many solutions one that was found stands for.
//!
//! The search of a kind meets several solutions of one class: each triangle of that kind in a solution can be
//! moved onto the one that the search began with. Only the least of them counts, and it counts for its whole
//! class. So the sum of a position does not depend on the order of the search.

use super::kinds::{Kinds, Triangle};
use super::torus::{Map, Square, Torus};

/// The column of each row's queen, and 0 past the last row.
pub(super) type Columns = [u8; 32];

/// Weighs the solutions that hold one triangle.
pub(super) struct Classes {
    torus: Torus,
    symmetries: u64,
    /// The images of the triangle under the maps, by the index of their second corner.
    images: Vec<Vec<Image>>,
}

#[derive(Clone)]
struct Image {
    third_corner: Square,
    /// It takes the image back to the triangle.
    back: Map,
}

impl Classes {
    pub(super) fn new(kinds: &Kinds, [second, third]: Triangle) -> Classes {
        let torus = kinds.torus;
        let mut images = vec![Vec::new(); Square::INDICES];
        for &map in &kinds.maps {
            let image = Image { third_corner: torus.image(map, third), back: torus.inverse(map) };
            images[torus.image(map, second).index()].push(image);
        }
        let shifts = u64::from(torus.n).pow(2);
        Classes { torus, symmetries: shifts * kinds.maps.len() as u64, images }
    }

    /// The size of a solution's class, or 0 if a lesser solution of that class holds the triangle too.
    pub(super) fn weight(&self, solution: &Columns) -> u64 {
        let torus = self.torus;
        let queen_in = |row: u32| Square { row, column: solution[row as usize].into() };
        let queens = || (0..torus.n).map(queen_in);
        let mut symmetries_that_keep_it = 0;
        for first in queens() {
            for second in queens() {
                for image in &self.images[torus.way(first, second).index()] {
                    let third = torus.shifted(first, image.third_corner);
                    if third != queen_in(third.row) {
                        continue;
                    }
                    let mut other: Columns = [0; _];
                    for queen in queens() {
                        let Square { row, column } =
                            torus.image(image.back, torus.way(first, queen));
                        other[row as usize] = column as u8;
                    }
                    if other < *solution {
                        return 0;
                    }
                    symmetries_that_keep_it += u64::from(other == *solution);
                }
            }
        }
        self.symmetries / symmetries_that_keep_it
    }
}
