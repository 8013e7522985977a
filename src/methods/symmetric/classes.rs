//! Classes of solutions under rotation and reflection.

/// Whether a solution comes first, in lexicographic order, among its turns and mirror images.
/// False for columns that are no permutation.
///
/// ```
/// assert!(queens::is_first_of_class(&[1, 3, 0, 2]) && !queens::is_first_of_class(&[2, 0, 3, 1]));
/// ```
pub fn is_first_of_class(columns: &[usize]) -> bool {
    let n = columns.len();
    let mut rows = vec![n; n];
    for (row, &column) in columns.iter().enumerate() {
        match rows.get_mut(column) {
            Some(free) if *free == n => *free = row,
            _ => return false,
        }
    }
    (1..8).all(|symmetry| {
        let source = if symmetry & 4 == 0 { columns } else { &rows };
        let flip = |on: usize, line: usize| if on == 0 { line } else { n - 1 - line };
        columns
            .iter()
            .copied()
            .le((0..n).map(|row| flip(symmetry & 1, source[flip(symmetry & 2, row)])))
    })
}
