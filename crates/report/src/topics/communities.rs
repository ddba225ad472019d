//! The Louvain method: nodes move to whichever neighbouring community raises the modularity most,
//! then each community becomes one node, until nothing moves.

use std::collections::BTreeMap;

use crate::Pause;

/// Each node's links, with their weights. A link is listed at both of its ends.
pub type Graph = Vec<Vec<(usize, f64)>>;

/// Later sweeps move almost nothing.
const MOST_SWEEPS: usize = 10;

/// The nodes of each community. A higher `resolution` gives smaller ones.
pub async fn communities(
    mut graph: Graph,
    resolution: f64,
    pause: &mut impl Pause,
) -> Option<Vec<Vec<usize>>> {
    let mut members: Vec<Vec<usize>> = (0..graph.len()).map(|node| vec![node]).collect();
    loop {
        let community_of = move_nodes(&graph, resolution, pause).await?;
        let count = community_of.iter().max().map_or(0, |last| last + 1);
        if count == graph.len() {
            return Some(members);
        }
        let mut links = vec![BTreeMap::new(); count];
        let mut joined = vec![Vec::new(); count];
        for (node, &community) in community_of.iter().enumerate() {
            joined[community].append(&mut members[node]);
            for &(other, weight) in &graph[node] {
                *links[community].entry(community_of[other]).or_default() += weight;
            }
        }
        graph = links.into_iter().map(Vec::from_iter).collect();
        members = joined;
    }
}

/// Each node's community, numbered from 0 without gaps.
async fn move_nodes(graph: &Graph, resolution: f64, pause: &mut impl Pause) -> Option<Vec<usize>> {
    let degrees: Vec<f64> =
        graph.iter().map(|links| links.iter().map(|link| link.1).sum()).collect();
    let total: f64 = degrees.iter().sum();
    let mut community_of: Vec<usize> = (0..graph.len()).collect();
    let mut community_degrees = degrees.clone();
    for _ in 0..MOST_SWEEPS {
        let mut has_moved = false;
        for (node, links) in graph.iter().enumerate().filter(|(_, links)| !links.is_empty()) {
            let own = community_of[node];
            community_degrees[own] -= degrees[node];
            let mut pulls = BTreeMap::from([(own, 0.0)]);
            for &(other, weight) in links.iter().filter(|(other, _)| *other != node) {
                *pulls.entry(community_of[other]).or_default() += weight;
            }
            let gain = |community: usize| {
                pulls[&community]
                    - resolution * degrees[node] * community_degrees[community] / total
            };
            let best = pulls
                .keys()
                .fold(own, |best, &next| if gain(next) > gain(best) { next } else { best });
            community_degrees[best] += degrees[node];
            community_of[node] = best;
            has_moved |= best != own;
            pause().await?;
        }
        if !has_moved {
            break;
        }
    }
    let mut numbers = BTreeMap::new();
    for community in &mut community_of {
        let next = numbers.len();
        *community = *numbers.entry(*community).or_insert(next);
    }
    Some(community_of)
}
