//! The address of a game on the board's page.

use std::collections::BTreeMap;

use serde_json::json;

use super::row::Row;
use crate::error::{Error, Result};

pub(super) fn row(line: &str) -> Option<Row> {
    let (site, address) = line.trim().split_once('#')?;
    let is_ours = ["v=", "game=", "moves="]
        .iter()
        .any(|it| address.starts_with(it));
    (is_ours && (site.is_empty() || site.contains('/')) && !line.trim().contains(' '))
        .then(|| read(address).unwrap_or_else(|error| Row::new(line, Some(error))))
}

fn read(address: &str) -> Result<Row> {
    let pairs = address.split('&').filter_map(|pair| pair.split_once('='));
    let fields: BTreeMap<_, _> = pairs.map(|(name, value)| (name, decoded(value))).collect();
    let field = |name, usual| fields.get(name).map_or(usual, |value| &**value);
    if field("v", "2") != "2" {
        return Err(Error::syntax("the address is of a later version"));
    }
    // A line in brackets stands for the move before it. Each move has the place of its parent.
    let text = field("moves", "").replace('(', " ( ").replace(')', " ) ");
    let (mut tree, mut last, mut outer) = (vec![("", 0)], 0, Vec::new());
    let broken = || Error::syntax("the brackets in the address don't match");
    for word in text.split_whitespace() {
        last = match word {
            ")" => outer.pop().ok_or_else(broken)?,
            "(" => {
                outer.push(last);
                tree[last].1
            }
            _ => {
                tree.push((word, last));
                tree.len() - 1
            }
        };
    }
    outer.pop().map_or(Ok(()), |_| Err(broken()))?;
    let shown = field("at", field("ply", "")).parse().ok();
    let (mut at, mut moves) = (
        shown.filter(|&at| at < tree.len()).unwrap_or(last),
        Vec::new(),
    );
    while at > 0 {
        moves.push(tree[at].0);
        at = tree[at].1;
    }
    moves.reverse();
    let fields = [
        ("game", field("game", "connect4 7x6")),
        ("start", field("start", "")),
        (
            "moves",
            &(moves.join(" ") + if moves.is_empty() { "[]" } else { "" }),
        ),
        ("notation", "zero"),
    ];
    let mut row = Row::new(address, None).with("address", fields);
    row.details = Some(json!({"address": address}).to_string());
    Ok(row)
}

/// Games and moves are ASCII.
fn decoded(value: &str) -> String {
    let value = value.replace('+', " ");
    let mut pieces = value.split('%');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |mut text, piece| {
        let (code, rest) = piece.split_at_checked(2).unwrap_or_default();
        text.push(u8::from_str_radix(code, 16).map_or('%', char::from));
        text + rest
    })
}
