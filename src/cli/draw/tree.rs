//! The state tree of a search, as DOT and as SVG.

use queens::{Board, Step};

use super::svg;

/// A small tree shows a board at each node; a larger one, the column of the latest queen.
const MOST_NODES_WITH_BOARDS: usize = 60;

const SOLUTION: &str = "#1a7f37";
const DEAD_END: &str = "#cf222e";
const PLAIN: &str = "#6e7781";

struct Node {
    parent: Option<usize>,
    columns: Vec<usize>,
    /// The leaves below it, numbered from the left. A leaf has only itself.
    leaves: std::ops::Range<usize>,
    is_leaf: bool,
}

pub struct Tree<'a> {
    board: &'a Board,
    nodes: Vec<Node>,
}

impl<'a> Tree<'a> {
    pub fn new(board: &'a Board, steps: &[Step]) -> Self {
        let mut nodes =
            vec![Node { parent: None, columns: Vec::new(), leaves: 0..1, is_leaf: true }];
        let (mut at, mut leaves) = (0, 0);
        for step in steps {
            match step {
                Step::Place(square) => {
                    let columns = [&nodes[at].columns[..], &[square.column]].concat();
                    nodes[at].is_leaf = false;
                    nodes.push(Node {
                        parent: Some(at),
                        columns,
                        leaves: leaves..leaves,
                        is_leaf: true,
                    });
                    at = nodes.len() - 1;
                }
                Step::BackUp(_) => {
                    leaves += usize::from(nodes[at].is_leaf);
                    (nodes[at].leaves.end, nodes[0].leaves.end) = (leaves, leaves);
                    at = nodes[at].parent.unwrap_or(0);
                }
                _ => {}
            }
        }
        Tree { board, nodes }
    }

    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    /// What a leaf is, and its colour.
    fn ending(&self, node: &Node) -> Option<(&'static str, &'static str)> {
        node.is_leaf.then(|| {
            if node.columns.len() == self.board.size() {
                ("solution", SOLUTION)
            } else {
                ("dead end", DEAD_END)
            }
        })
    }

    pub fn dot(&self) -> String {
        let mut text = String::from(
            "digraph queens {\n  bgcolor=white;\n  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n",
        );
        for (index, node) in self.nodes.iter().enumerate() {
            let label = node
                .columns
                .last()
                .map_or("start".into(), |column| format!("{}:{}", node.columns.len(), column + 1));
            text += &match self.ending(node) {
                Some((ending, colour)) => format!(
                    "  n{index} [label=\"{label}\\n{ending}\", color=\"{colour}\", fontcolor=\"{colour}\"];\n"
                ),
                None => format!("  n{index} [label=\"{label}\"];\n"),
            };
            text.extend(node.parent.map(|parent| format!("  n{parent} -> n{index};\n")));
        }
        text + "}\n"
    }

    pub fn svg(&self) -> String {
        const MARGIN: f64 = 16.0;
        let has_boards = self.nodes.len() <= MOST_NODES_WITH_BOARDS;
        let (side, across, down) =
            if has_boards { (64.0, 80.0, 100.0) } else { (18.0, 22.0, 64.0) };
        let tree_width = across * self.nodes[0].leaves.end as f64;
        let width = tree_width.max(200.0) + 2.0 * MARGIN;
        let depth = self.nodes.iter().map(|node| node.columns.len()).max().unwrap_or(0);
        let height = down * depth as f64 + side + 2.0 * MARGIN + 44.0;
        let top = |node: &Node| {
            let middle = (node.leaves.start + node.leaves.end) as f64 / 2.0;
            [
                (width - tree_width) / 2.0 + across * middle,
                MARGIN + down * node.columns.len() as f64,
            ]
        };
        let label = |[x, y]: [f64; 2], colour: &str, text: &str| {
            format!("<text x=\"{x}\" y=\"{y}\" fill=\"{colour}\">{text}</text>\n")
        };

        let mut body =
            format!("<rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#fff\"/>\n");
        body += "<g font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\">\n";
        for node in &self.nodes {
            let ([x, y], ending) = (top(node), self.ending(node));
            if let Some([from_x, from_y]) = node.parent.map(|parent| top(&self.nodes[parent])) {
                body += &format!(
                    "<path d=\"M{from_x} {} {x} {y}\" stroke=\"{PLAIN}\"/>\n",
                    from_y + side
                );
            }
            let (corner, colour) =
                ([x - side / 2.0, y], ending.map_or(PLAIN, |(_, colour)| colour));
            body += &match node.columns.last() {
                _ if has_boards => svg::board(self.board, &node.columns, corner, side),
                Some(column) => label([x, y + 13.5], "#1c1c22", &(column + 1).to_string()),
                None => String::new(),
            };
            body += &svg::frame(corner, side, colour, if ending.is_some() { 2.5 } else { 1.0 });
            body.extend(ending.map(|(_, colour)| {
                label([x, y + side + 15.0], colour, if colour == SOLUTION { "★" } else { "×" })
            }));
        }
        body += &label([MARGIN + 40.0, height - MARGIN], SOLUTION, "★ solution");
        body += &label([MARGIN + 130.0, height - MARGIN], DEAD_END, "× dead end");
        svg::document(
            width,
            height,
            &format!("The search tree for {} queens", self.board.size()),
            &(body + "</g>\n"),
        )
    }
}
