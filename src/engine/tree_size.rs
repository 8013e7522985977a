//! Guesses the size of a search tree without searching it.

/// Follows up to `paths` random paths at once, level by level; each stands for the nodes that were
/// left out beside it. Unlike single paths, they do not all die in a tree with few deep nodes.
/// `branch` adds the children of a node at some depth to a list. The same tree gets the same guess.
pub(crate) fn tree_size<Node>(
    root: Node,
    paths: usize,
    branch: impl Fn(Node, usize, &mut Vec<Node>),
) -> f64 {
    let (mut level, mut random) = (vec![root], fastrand::Rng::with_seed(0));
    let (mut weight, mut nodes, mut depth) = (1.0, 1.0, 0);
    while !level.is_empty() {
        let mut next = Vec::new();
        level.into_iter().for_each(|node| branch(node, depth, &mut next));
        nodes += weight * next.len() as f64;
        weight *= (next.len() as f64 / paths as f64).max(1.0);
        let kept = paths.min(next.len());
        let take = |_| next.swap_remove(random.u32(..next.len() as u32) as usize);
        (level, depth) = (Vec::from_iter((0..kept).map(take)), depth + 1);
    }
    nodes
}
