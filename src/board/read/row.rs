//! A row of a grid, whose free squares are drawn or are empty fields.

use super::found::error_at;
use super::tokens::{Kind, Sign, Token, cells, sign};
use crate::Result;
use crate::text::excerpt;

#[derive(Default)]
pub(super) struct Row {
    pub(super) signs: Vec<Sign>,
    /// Numbers at its two ends, which are either its label or squares like the others.
    pub(super) ends: [Option<i32>; 2],
    /// Whether its free squares are empty fields.
    pub(super) has_empty_fields: bool,
    /// If bars part those fields: whether the two at its ends were taken for a frame.
    pub(super) is_framed: Option<bool>,
    /// The characters of its first free and first blocked square.
    pub(super) drawn_with: [Option<char>; 2],
}

impl Row {
    pub(super) fn of_bits(bits: &[i32]) -> Row {
        let signs = bits.iter().map(|&bit| if bit == 1 { Sign::Queen } else { Sign::Free });
        Row { signs: signs.collect(), ..Row::default() }
    }
}

const SIGNS: &str = "write Q for a queen, * for a blocked square and . for a free one";

/// The separator of a row in which some fields are empty.
#[derive(Clone, Copy)]
pub(super) struct Fields(Kind);

impl Fields {
    pub(super) fn of(tokens: &[Token]) -> Option<Fields> {
        let kinds = [Kind::Bar, Kind::Comma, Kind::Semicolon, Kind::Tab, Kind::Close];
        let fields = Fields(kinds.into_iter().find(|&kind| {
            tokens
                .iter()
                .filter(|token| token.kind == kind)
                .nth(usize::from(kind == Kind::Close))
                .is_some()
        })?);
        // One comma after a quotation goes on to the next.
        if tokens.len() > 2 && fields.split(tokens).nth(2).is_none() && fields.0 == Kind::Comma {
            return None;
        }
        let has_empty = fields.split(tokens).any(|field| cells(field).next().is_none());
        (has_empty && fields.split(tokens).all(|field| cells(field).nth(1).is_none()))
            .then_some(fields)
    }

    /// A frame, or brackets round each field, has nothing before its first field or after its last.
    fn split<'a, 'b>(self, tokens: &'b [Token<'a>]) -> impl Iterator<Item = &'b [Token<'a>]> {
        let is_separator = move |token: &Token| token.kind == self.0;
        let is_frame = |token: Option<&Token>| token.is_some_and(|it| it.kind == Kind::Bar);
        let is_labelled = |label: Option<&Token>, next: Option<&Token>| {
            label.is_some_and(|label| label.kind == Kind::Number) && is_frame(next)
        };
        let (first, last) = (tokens.first(), tokens.last());
        let is_framed = tokens.len() > 1
            && (is_frame(first) || is_labelled(first, tokens.get(1)))
            && (is_frame(last) || is_labelled(last, tokens.iter().nth_back(1)));
        let [before, after] = match self.0 {
            Kind::Bar if is_framed => [is_frame(first), is_frame(last)],
            Kind::Close => [false, last.is_some_and(is_separator)],
            _ => [false; 2],
        };
        let inside = &tokens[usize::from(before)..tokens.len() - usize::from(after)];
        inside.split(is_separator)
    }

    /// Whether an empty field lies between two numbers. Tabs may just line columns up.
    pub(super) fn has_gap(self, tokens: &[Token]) -> bool {
        let filled: Vec<bool> =
            self.split(tokens).map(|field| cells(field).next().is_some()).collect();
        self.0 != Kind::Tab && filled.chunk_by(PartialEq::eq).filter(|run| run[0]).nth(1).is_some()
    }
}

pub(super) fn read(tokens: &[Token], fields: Option<Fields>) -> Result<Row> {
    let mut row = Row::default();
    // Where free squares are drawn, empty fields are a spreadsheet's padding.
    let is_free = |token: &Token| {
        token.kind == Kind::Signs && token.text.chars().any(|c| sign(c) == Some(Sign::Free))
    };
    let fields = fields.filter(|fields| !cells(tokens).any(is_free) || fields.has_gap(tokens));
    let mut all: Vec<Option<&Token>> = match fields {
        Some(fields) => fields.split(tokens).map(|field| cells(field).next()).collect(),
        None => cells(tokens).map(Some).collect(),
    };
    row.has_empty_fields = fields.is_some();
    let bars = tokens.iter().filter(|token| token.kind == Kind::Bar).count();
    row.is_framed = (fields.is_some() && bars > 0).then_some(bars >= all.len());
    let number = |cell: Option<&Option<&Token>>| {
        cell?.filter(|token| token.kind == Kind::Number).map(Token::value)
    };
    row.ends[1] = number(all.last()).inspect(|_| all.truncate(all.len() - 1));
    row.ends[0] = number(all.first());
    for cell in &all[usize::from(row.ends[0].is_some())..] {
        let Some(token) = cell else {
            row.signs.push(Sign::Free);
            continue;
        };
        if token.is_truth() {
            row.signs.push(if token.text.len() == 4 { Sign::Queen } else { Sign::Free });
            continue;
        }
        for c in token.text.chars() {
            let sign = sign(c).ok_or_else(|| error_at(token.line, not_a_square(c)))?;
            if sign != Sign::Queen {
                row.drawn_with[usize::from(sign == Sign::Blocked)].get_or_insert(c);
            }
            row.signs.push(sign);
        }
    }
    Ok(row)
}

pub(super) fn not_a_square(c: char) -> String {
    match c {
        'X' | 'x' => format!("X is a queen to some and a blocked square to others; {SIGNS}"),
        _ => format!("{} is not a square; {SIGNS}", excerpt(&c.to_string())),
    }
}
