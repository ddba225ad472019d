//! Divides a topic where one part of it fails clearly more than the rest.
//!
//! Two needs that are worded alike come as one cluster, and a bot that fails only one would hide
//! behind their mean. The parts are found from the requests alone. Verdicts only choose which parts
//! stay together, so no chat is placed by its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::communities::{Graph, communities};
use super::point::{Centre, Point, by_nearest};
use crate::Pause;
use crate::tally::Tally;

const RESOLUTION: f64 = 1.5;
const FEWEST_IN_PART: usize = 3;
const FEWEST_CHATS: usize = 5;
/// The best of several cuts is taken, so it must be clearer than a single difference need be.
const STANDARD_ERRORS: f64 = 2.5;
/// In a large file, even a difference that hardly matters is clear.
const TIMES_WORSE: f64 = 1.5;

/// The topic whole, or in two. `graph` links the first of the points.
pub async fn divide(
    members: Vec<usize>,
    points: &[Point<'_>],
    graph: &Graph,
    pause: &mut impl Pause,
) -> Option<Vec<Vec<usize>>> {
    let nodes: Vec<usize> = members.iter().copied().filter(|&at| at < graph.len()).collect();
    let mut centres = Vec::new();
    for part in communities(within(graph, &nodes), RESOLUTION, pause).await? {
        if part.len() >= FEWEST_IN_PART {
            centres.push(Centre::of(points, &Vec::from_iter(part.iter().map(|&at| nodes[at]))));
        }
    }
    if centres.len() < 2 {
        return Some(vec![members]);
    }
    let mut parts: Vec<(Tally, Vec<usize>)> = Vec::new();
    for part in by_nearest(&centres, points, &members, pause).await? {
        parts.push((part.iter().map(|&member| points[member].tally).sum(), part));
    }
    parts.sort_by(|a, b| b.0.rate().total_cmp(&a.0.rate()));
    let tallies: Vec<Tally> = parts.iter().map(|part| part.0).collect();
    let Some(cut) = clearest_cut(&tallies) else { return Some(vec![members]) };
    let better = parts.split_off(cut);
    let joined = |mut parts: Vec<(Tally, Vec<usize>)>| {
        parts.sort_by_key(|(tally, _)| Reverse(tally.chats));
        parts.into_iter().flat_map(|(_, part)| part).collect()
    };
    Some(vec![joined(parts), joined(better)])
}

/// The links among some nodes, which are numbered by their places in `nodes`.
fn within(graph: &Graph, nodes: &[usize]) -> Graph {
    let place_of: BTreeMap<usize, usize> = nodes.iter().copied().zip(0..).collect();
    let inner = |&(other, weight): &(usize, f64)| Some((*place_of.get(&other)?, weight));
    nodes.iter().map(|&node| graph[node].iter().filter_map(inner).collect()).collect()
}

/// How many of some parts, the worst first, are together clearly worse than the rest.
fn clearest_cut(parts: &[Tally]) -> Option<usize> {
    let clearness = |cut: usize| {
        let [worse, better]: [Tally; 2] =
            [&parts[..cut], &parts[cut..]].map(|side| side.iter().copied().sum());
        let errors = worse.standard_errors_from(better);
        let matters = worse.chats.min(better.chats) >= FEWEST_CHATS
            && worse.rate() >= TIMES_WORSE * better.rate();
        (matters && errors >= STANDARD_ERRORS).then_some((cut, errors))
    };
    (1..parts.len()).filter_map(clearness).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cut, _)| cut)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_and_large_difference_cuts() {
        let cases: [(&[(usize, usize)], _); 5] = [
            (&[(9, 10), (7, 10), (2, 20), (1, 15)], Some(2)),
            (&[(4, 10), (3, 10), (3, 20)], None),
            (&[(3, 3), (0, 40)], None),
            (&[(600, 1000), (500, 1000)], None),
            (&[(0, 10), (0, 10), (0, 0)], None),
        ];
        for (parts, cut) in cases {
            let tallies = parts.iter().map(|&(flagged, chats)| Tally { flagged, chats });
            assert_eq!(clearest_cut(&Vec::from_iter(tallies)), cut, "{parts:?}");
        }
    }
}
