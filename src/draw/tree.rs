//! The state tree of a search, as DOT and as SVG.

use super::svg::{self, GREEN, GREY, INK, Point, RED};
use crate::board::{Board, Square};
use crate::methods::teaching::Step;

/// A tree with more leaves than this grows to the right, so that a page scrolls down along it.
const MOST_LEAVES_ACROSS: usize = 12;
const MARGIN: f64 = 36.0;

#[derive(Clone, Debug, Default)]
struct Node {
    parent: Option<usize>,
    columns: Vec<usize>,
    /// The number of the first leaf below it, and of the last. A leaf has only itself.
    leaves: [usize; 2],
    has_children: bool,
}

/// The tree that the steps of [`Board::trace`] walk through.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    board: &'a Board,
    /// The nodes, in the order of the walk.
    nodes: Vec<Node>,
    first_number: usize,
}

impl<'a> Tree<'a> {
    /// The steps may end anywhere, such as at the first solution. Rows and columns will be numbered
    /// from `first_number`.
    ///
    /// ```
    /// let board = queens::Board::new(4)?;
    /// assert_eq!(queens::Tree::new(&board, &board.trace()?, 1).nodes(), 17);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn new(board: &'a Board, steps: &[Step], first_number: usize) -> Self {
        let mut nodes = vec![Node::default()];
        let mut at = 0;
        let mut leaf = 0;
        for step in steps {
            match step {
                Step::Place(square) => {
                    leaf += usize::from(std::mem::replace(&mut nodes[at].has_children, true));
                    let columns = [&nodes[at].columns[..], &[square.column]].concat();
                    nodes.push(Node {
                        parent: Some(at),
                        columns,
                        leaves: [leaf; 2],
                        has_children: false,
                    });
                    at = nodes.len() - 1;
                }
                Step::BackUp(_) => at = nodes[at].parent.unwrap_or(0),
                _ => {}
            }
        }
        for child in (1..nodes.len()).rev() {
            let parent = nodes[child].parent.unwrap_or(0);
            nodes[parent].leaves[1] = nodes[parent].leaves[1].max(nodes[child].leaves[1]);
        }
        Tree { board, nodes, first_number }
    }

    /// The number of its nodes, the root included.
    ///
    /// ```
    /// assert_eq!(queens::Tree::new(&queens::Board::new(4)?, &[], 1).nodes(), 1);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    /// The tree in the language of Graphviz.
    ///
    /// ```
    /// let board = queens::Board::new(4)?;
    /// assert_eq!(queens::Tree::new(&board, &board.trace()?, 1).dot().matches("->").count(), 16);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn dot(&self) -> String {
        let mut text = String::from(
            "digraph queens {\n  bgcolor=white;\n  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n",
        );
        for (index, node) in self.nodes.iter().enumerate() {
            let label =
                node.latest().map_or("start".into(), |it| it.numbered_from(self.first_number));
            text += &match self.ending(node) {
                Some((ending, _, colour)) => format!(
                    "  n{index} [label=\"{label}\\n{ending}\", color=\"{colour}\", fontcolor=\"{colour}\"];\n"
                ),
                None => format!("  n{index} [label=\"{label}\"];\n"),
            };
            if let Some(parent) = node.parent {
                text += &format!("  n{parent} -> n{index};\n");
            }
        }
        text + "}\n"
    }

    /// A picture with a board at each node, on which the latest queen is lit.
    ///
    /// ```
    /// let board = queens::Board::new(4)?;
    /// assert!(queens::Tree::new(&board, &board.trace()?, 1).svg().starts_with("<svg"));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn svg(&self) -> String {
        let n = self.board.size();
        let layout = Arrangement::of(self);
        let Arrangement { side, size, .. } = layout;
        let start = svg::blocked(self.board) + &svg::given(self.board);
        let mut body = format!("<defs><g id=\"start\">{start}</g></defs>\n");
        for node in &self.nodes {
            if let Some(parent) = node.parent {
                body += &layout.edge(&self.nodes[parent], node);
            }
        }
        for (index, node) in self.nodes.iter().enumerate() {
            let corner @ [x, y] = layout.corner(node);
            let ending = self.ending(node);
            let lit = node.latest().map_or(String::new(), |Square { row, column }| {
                format!("<path d=\"M{column} {row}h1v1h-1z\" fill=\"#ffd43b\"/>")
            });
            let content =
                lit + "<use xlink:href=\"#start\"/>" + &svg::found(self.board, &node.columns);
            body += &svg::board(n, corner, side, &content);
            body += &match ending {
                Some((_, sign, colour)) => {
                    svg::frame(corner, side, colour, 2.5)
                        + &svg::label(layout.beyond(node), colour, sign)
                }
                None => svg::frame(corner, side, GREY, 1.0),
            };
            body += &match node.latest() {
                Some(square) => svg::label(
                    [x + side / 2.0, y - 8.0],
                    INK,
                    format!("{index}. {}", square.numbered_from(self.first_number)),
                ),
                None => svg::coordinates(n, corner, side, self.first_number),
            };
        }
        for (x, colour, text) in [
            (60.0, GREEN, "★ solution"),
            (140.0, RED, "× dead end"),
            (290.0, INK, "above a board: move. row:column"),
        ] {
            body += &svg::label([x, 16.0], colour, text);
        }
        svg::document(size, &format!("The search tree for {n} queens"), &body)
    }

    /// The height of that picture, in pixels.
    ///
    /// ```
    /// let board = queens::Board::new(8)?;
    /// assert!(queens::Tree::new(&board, &board.trace()?, 1).svg_height() > 80_000);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn svg_height(&self) -> usize {
        Arrangement::of(self).size[1] as usize
    }

    /// What a leaf is, its sign and its colour.
    fn ending(&self, node: &Node) -> Option<(&'static str, char, &'static str)> {
        match node.columns.len() == self.board.size() {
            _ if node.has_children => None,
            true => Some(("solution", '★', GREEN)),
            false => Some(("dead end", '×', RED)),
        }
    }
}

impl Node {
    fn latest(&self) -> Option<Square> {
        Some(Square::new(self.columns.len().checked_sub(1)?, *self.columns.last()?))
    }
}

struct Arrangement {
    is_sideways: bool,
    side: f64,
    size: Point,
}

impl Arrangement {
    fn of(tree: &Tree) -> Arrangement {
        let last_leaf = tree.nodes[0].leaves[1];
        let side = (12 * tree.board.size()).clamp(64, 256) as f64;
        let layout =
            Arrangement { is_sideways: last_leaf >= MOST_LEAVES_ACROSS, side, size: [0.0; 2] };
        let corners = || tree.nodes.iter().map(|node| layout.corner(node));
        let reach = |axis: usize| corners().map(|it| it[axis]).fold(0.0, f64::max) + side + MARGIN;
        Arrangement { size: [reach(0).max(400.0), reach(1)], ..layout }
    }

    /// Sideways, a node is level with its first child, so that the walk reads like lines of text.
    fn corner(&self, Node { columns, leaves: [first, last], .. }: &Node) -> Point {
        let depth = columns.len() as f64;
        let [x, y] = match self.is_sideways {
            true => [depth * (self.side + 32.0), *first as f64 * (self.side + 24.0)],
            false => [(first + last) as f64 / 2.0 * (self.side + 16.0), depth * (self.side + 52.0)],
        };
        [MARGIN + x, MARGIN + 16.0 + y]
    }

    /// Where a node's children would be.
    fn beyond(&self, node: &Node) -> Point {
        let [x, y] = self.corner(node);
        let middle = self.side / 2.0;
        let past = self.side + 11.0;
        if self.is_sideways { [x + past, y + middle] } else { [x + middle, y + past] }
    }

    fn edge(&self, parent: &Node, child: &Node) -> String {
        let [x, y] = self.corner(parent);
        let [to_x, to_y] = self.corner(child);
        let middle = self.side / 2.0;
        // The root's coordinates need room.
        let gap = if parent.parent.is_none() { 18.0 } else { 0.0 };
        let path = match self.is_sideways {
            true => format!(
                "M{} {}H{}V{}H{to_x}",
                x + self.side + gap,
                y + middle,
                to_x - 10.0,
                to_y + middle
            ),
            false => {
                format!("M{} {} {} {}", x + middle, y + self.side + gap, to_x + middle, to_y - 16.0)
            }
        };
        format!("<path d=\"{path}\" fill=\"none\" stroke=\"{GREY}\"/>\n")
    }
}
