//! Searches the tree below one position in a way that can be saved and resumed.
//!
//! A method's own search is a tight recursion, which cannot say where it is. So it gets only the
//! small subtrees, and the nodes above those are visited here, with a stack. The choices on that stack
//! and the sum so far are all that a later run needs to go on, and they make a [`Bookmark`].

use std::time::{Duration, Instant};

use crate::engine::{Bookmark, Stop, UnitLog};
use crate::error::{Result, add};
use crate::random::Random;

/// The pause between two bookmarks is a quarter of the time so far, within these limits.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Names one child of a node. Bookmarks store these numbers, so their meaning must never change.
pub(crate) type Choice = u32;

pub(crate) trait Tree {
    type Node;

    /// The sum of the subtree below a node, if that takes seconds at most. A full board is small.
    fn sum_if_small(&mut self, node: &Self::Node, stop: &Stop) -> Result<Option<u128>>;

    /// The choices at a node, ascending.
    fn choices(&mut self, node: &Self::Node) -> Vec<Choice>;

    /// The same for a node at which an earlier run made this choice. Only a tree that is free to
    /// branch in several ways needs to know.
    fn choices_beside(&mut self, node: &Self::Node, _earlier: Choice) -> Vec<Choice> {
        self.choices(node)
    }

    fn child(&mut self, node: &Self::Node, choice: Choice) -> Self::Node;

    /// What a node that is not small adds to the sum by itself.
    fn per_node(&self) -> u128 {
        0
    }
}

/// The choices that are named by the bits of a mask.
pub(crate) fn choices_in(mask: u128) -> Vec<Choice> {
    (0..u128::BITS).filter(|bit| mask >> bit & 1 == 1).collect()
}

/// Returns the sum of the subtree below `root`, which is the node of a position. It goes on from the
/// bookmark that the log has for that position, and leaves new ones.
pub(crate) fn sum_of_position<T: Tree>(
    tree: &mut T,
    root: T::Node,
    position: u64,
    log: &UnitLog,
    stop: &Stop,
) -> Result<u128> {
    let mut search = Search::new(tree, root, log.bookmark(position));
    let share_at_start = search.share();
    let start = Instant::now();
    let mut bookmark_due = SHORTEST_PAUSE;
    loop {
        match search.visit(stop) {
            Ok(Visit::WasLast) => return Ok(search.sum),
            Ok(Visit::HasNext) => {}
            Err(error) => {
                if !search.levels.is_empty() {
                    log.keep_bookmark(search.bookmark(position))?;
                }
                return Err(error);
            }
        }
        let elapsed = start.elapsed();
        if elapsed >= bookmark_due {
            log.keep_bookmark(search.bookmark(position))?;
            log.report((search.share() - share_at_start) / (1.0 - share_at_start));
            bookmark_due = elapsed + (elapsed / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
    }
}

/// Makes `depth` random choices, searches the subtree below them, and returns the product of the
/// numbers of choices that there were. That is 0 if it met a node without any.
pub(crate) fn dive<T: Tree>(
    tree: &mut T,
    mut node: T::Node,
    depth: usize,
    random: &mut Random,
    stop: &Stop,
) -> Result<f64> {
    let mut subtrees = 1.0;
    for _ in 0..depth {
        stop.check()?;
        let choices = tree.choices(&node);
        if choices.is_empty() {
            return Ok(0.0);
        }
        node = tree.child(&node, choices[random.index(choices.len())]);
        subtrees *= choices.len() as f64;
    }
    sum_of_position(tree, node, 0, &UnitLog::new(&()), stop)?;
    Ok(subtrees)
}

struct Search<'a, T: Tree> {
    tree: &'a mut T,
    /// The nodes from the root down to the parent of `next`.
    levels: Vec<Level<T::Node>>,
    /// The first node that has not been visited.
    next: T::Node,
    /// The sum of all that has been visited.
    sum: u128,
}

struct Level<Node> {
    node: Node,
    choices: Vec<Choice>,
    /// The place in `choices` of the one that is being searched.
    current: usize,
}

enum Visit {
    HasNext,
    WasLast,
}

impl<'a, T: Tree> Search<'a, T> {
    /// A bookmark that does not fit the tree is ignored.
    fn new(tree: &'a mut T, root: T::Node, bookmark: Option<Bookmark>) -> Self {
        let mut search = Search { tree, levels: Vec::new(), next: root, sum: 0 };
        let Some(Bookmark { sum, path, .. }) = bookmark else { return search };
        for choice in path {
            let choices = search.tree.choices_beside(&search.next, choice);
            let Ok(current) = choices.binary_search(&choice) else {
                if let Some(top) = search.levels.drain(..).next() {
                    search.next = top.node;
                }
                return search;
            };
            search.descend(choices, current);
        }
        search.sum = sum;
        search
    }

    fn descend(&mut self, choices: Vec<Choice>, current: usize) {
        let child = self.tree.child(&self.next, choices[current]);
        let node = std::mem::replace(&mut self.next, child);
        self.levels.push(Level { node, choices, current });
    }

    /// Visits the next node, with all its subtree if that is small. An error changes nothing.
    fn visit(&mut self, stop: &Stop) -> Result<Visit> {
        stop.check()?;
        if let Some(sum) = self.tree.sum_if_small(&self.next, stop)? {
            self.sum = add(self.sum, sum)?;
            return Ok(self.move_past_subtree());
        }
        self.sum = add(self.sum, self.tree.per_node())?;
        let choices = self.tree.choices(&self.next);
        if choices.is_empty() {
            return Ok(self.move_past_subtree());
        }
        self.descend(choices, 0);
        Ok(Visit::HasNext)
    }

    fn move_past_subtree(&mut self) -> Visit {
        while let Some(level) = self.levels.last_mut() {
            level.current += 1;
            if let Some(&choice) = level.choices.get(level.current) {
                self.next = self.tree.child(&level.node, choice);
                return Visit::HasNext;
            }
            self.levels.pop();
        }
        Visit::WasLast
    }

    fn bookmark(&self, position: u64) -> Bookmark {
        let path = self.levels.iter().map(|level| level.choices[level.current]).collect();
        Bookmark { position, sum: self.sum, path }
    }

    /// The share of the tree that has been visited, if the children of a node are equally large.
    fn share(&self) -> f64 {
        let from_the_bottom = self.levels.iter().rev();
        from_the_bottom
            .fold(0.0, |below, level| (level.current as f64 + below) / level.choices.len() as f64)
    }
}

/// Sums a tree with a new search for each node, which has only the bookmark of the search before it.
/// No node with a child is taken to be small, so that a small tree is enough for a test.
#[cfg(test)]
pub(crate) fn sum_by_bookmarks<T: Tree>(tree: T, root: impl Fn() -> T::Node) -> u128 {
    struct Deep<T>(T);

    impl<T: Tree> Tree for Deep<T> {
        type Node = T::Node;

        fn sum_if_small(&mut self, node: &T::Node, stop: &Stop) -> Result<Option<u128>> {
            if self.0.choices(node).is_empty() { self.0.sum_if_small(node, stop) } else { Ok(None) }
        }

        fn choices(&mut self, node: &T::Node) -> Vec<Choice> {
            self.0.choices(node)
        }

        fn choices_beside(&mut self, node: &T::Node, earlier: Choice) -> Vec<Choice> {
            self.0.choices_beside(node, earlier)
        }

        fn child(&mut self, node: &T::Node, choice: Choice) -> T::Node {
            self.0.child(node, choice)
        }

        fn per_node(&self) -> u128 {
            self.0.per_node()
        }
    }

    let mut tree = Deep(tree);
    let mut bookmark = Bookmark { position: 0, sum: 1000, path: vec![Choice::MAX] };
    loop {
        let mut search = Search::new(&mut tree, root(), Some(bookmark));
        if let Visit::WasLast = search.visit(&Stop::default()).unwrap() {
            return search.sum;
        }
        bookmark = search.bookmark(0);
    }
}
