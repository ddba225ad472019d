//! Groups points, without being told how many groups there are.
//!
//! In a sample, each point is linked to its nearest neighbours, and the communities of that graph
//! are the first clusters. Those that say the same are joined, since neighbours tend to share a
//! language or a turn of phrase. Then every point goes to the nearest centre.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::communities::{Graph, communities};
use super::point::{Centre, Point};
use crate::Pause;

/// Finding neighbours is quadratic, so it is done among this many at most.
const SAMPLE: usize = 3_000;
const MOST_CLUSTERS: usize = 150;
/// Requests that are less alike than this are no neighbours, however few are nearer.
const LEAST_CLOSENESS: f32 = 0.2;
/// Requests in two languages share no words, so their meaning counts for this much instead of half.
const ACROSS_LANGUAGES: f32 = 0.65;
/// Two clusters are one from this likeness up.
const SAME_TOPIC: f32 = 0.85;
/// So they are from this likeness in meaning up, whatever their words.
const SAME_MEANING: f32 = 0.95;
/// Clusters in two languages share no words, and are one from this likeness in meaning up.
const SAME_TOPIC_TRANSLATED: f32 = 0.65;

/// The clusters, as indices into `points`, each with its most central member first.
/// `points` must be in a random order.
pub async fn cluster(points: &[Point<'_>], pause: &mut impl Pause) -> Option<Vec<Vec<usize>>> {
    let sample = &points[..points.len().min(SAMPLE)];
    // More requests bear finer topics. Both rules were set by `make bench-topics`, on other draws.
    let root = sample.len().isqrt();
    let (links, resolution) = ((root / 3).max(3), (root as f64 / 8.0).clamp(1.0, 5.0));
    let graph = neighbours(sample, links, pause).await?;
    let clusters = communities(graph, resolution, pause).await?;
    let topics = join_alike(points, clusters, pause).await?;
    assign(points, &topics, pause).await
}

async fn neighbours(points: &[Point<'_>], links: usize, pause: &mut impl Pause) -> Option<Graph> {
    let mut graph = vec![Vec::new(); points.len()];
    for node in 0..points.len() {
        let own = Centre::of(points, &[node]);
        let closeness = |other: &Point| match other.language == points[node].language {
            true => own.closeness(other),
            false => ACROSS_LANGUAGES * points[node].closeness_in_meaning(other),
        };
        let mut nearest: Vec<(usize, f32)> = points.iter().map(closeness).enumerate().collect();
        nearest.retain(|&(other, closeness)| other != node && closeness >= LEAST_CLOSENESS);
        if nearest.len() > links {
            nearest.select_nth_unstable_by(links, |a, b| b.1.total_cmp(&a.1));
            nearest.truncate(links);
        }
        for (other, closeness) in nearest {
            graph[node].push((other, f64::from(closeness)));
            graph[other].push((node, f64::from(closeness)));
        }
        pause().await?;
    }
    Some(graph)
}

/// A community of the sample, and the topic that it is part of.
struct Part<'a> {
    centre: Centre,
    language: &'a str,
    topic: usize,
}

/// Joins each cluster to the most alike of the larger ones, if that is alike enough.
async fn join_alike<'a>(
    points: &[Point<'a>],
    mut clusters: Vec<Vec<usize>>,
    pause: &mut impl Pause,
) -> Option<Vec<Part<'a>>> {
    clusters.sort_by_key(|members| Reverse(members.len()));
    let mut parts: Vec<Part> = Vec::new();
    for members in clusters.iter().take(MOST_CLUSTERS) {
        let (centre, language) = (Centre::of(points, members), commonest_language(points, members));
        // Only a topic's first part takes in others, so that no chain joins unlike ends.
        let firsts = parts.iter().enumerate().filter(|(place, part)| part.topic == *place);
        let margins = firsts.map(|(place, first)| {
            let least =
                if first.language == language { SAME_MEANING } else { SAME_TOPIC_TRANSLATED };
            let by_meaning = first.centre.likeness_in_meaning(&centre) - least;
            (place, by_meaning.max(first.centre.likeness(&centre) - SAME_TOPIC))
        });
        let alike = highest(margins).filter(|&(_, margin)| margin >= 0.0);
        parts.push(Part { centre, language, topic: alike.map_or(parts.len(), |(place, _)| place) });
        pause().await?;
    }
    Some(parts)
}

fn commonest_language<'a>(points: &[Point<'a>], members: &[usize]) -> &'a str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    members.iter().for_each(|&member| *counts.entry(points[member].language).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("", |(language, _)| language)
}

async fn assign(
    points: &[Point<'_>],
    parts: &[Part<'_>],
    pause: &mut impl Pause,
) -> Option<Vec<Vec<usize>>> {
    let mut assigned = vec![Vec::new(); parts.len()];
    for (index, point) in points.iter().enumerate() {
        let closeness = parts.iter().map(|part| part.centre.closeness(point)).enumerate();
        let (nearest, closeness) = highest(closeness).expect("any point makes a cluster");
        assigned[parts[nearest].topic].push((index, nearest, closeness));
        pause().await?;
    }
    let mut clusters = Vec::new();
    for mut members in assigned.into_iter().filter(|members| !members.is_empty()) {
        // The largest part comes first, so that a topic is named in its commonest language.
        members.sort_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)));
        clusters.push(members.into_iter().map(|(index, ..)| index).collect());
        pause().await?;
    }
    Some(clusters)
}

fn highest(values: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    values.max_by(|a, b| a.1.total_cmp(&b.1))
}
