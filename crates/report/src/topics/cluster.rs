//! Groups points, without being told how many groups there are.
//!
//! In a sample, each point is linked to its nearest neighbours, and the communities of that graph
//! are the first clusters. Those that say the same are joined, since neighbours tend to share a
//! language or a turn of phrase. Then every point goes to the nearest centre, and a topic
//! may be [divided](super::divide).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::communities::{Graph, communities};
use super::divide::divide;
use super::point::{Centre, Point, by_nearest, highest};
use crate::Pause;

/// Finding neighbours is quadratic, so it is done among this many at most.
const SAMPLE: usize = 3_000;
const MOST_CLUSTERS: usize = 150;
/// Requests that are less alike than this are no neighbours, however few are nearer.
const LEAST_CLOSENESS: f32 = 0.2;
/// Among so few, many a request has no other of its kind, and chance would give it a neighbour.
const FEW_REQUESTS: usize = 100;
const LEAST_CLOSENESS_OF_FEW: f32 = 0.3;
/// Requests in two languages share no words, so their meaning counts for this much instead of a third.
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
    let mut clusters = communities(graph.clone(), resolution, pause).await?;
    // The largest part of a topic comes first, so that it is named in its commonest language.
    clusters.sort_by_key(|members| Reverse(members.len()));
    clusters.truncate(MOST_CLUSTERS);
    let (mut centres, mut languages) = (Vec::new(), Vec::new());
    for members in &clusters {
        centres.push(Centre::of(points, members));
        languages.push(commonest_language(points, members));
        pause().await?;
    }
    let parts = by_nearest(&centres, points, &Vec::from_iter(0..points.len()), pause).await?;

    let mut topics = Vec::new();
    for alike in join_alike(&centres, &languages, pause).await? {
        let members = alike.iter().flat_map(|&part| &parts[part]).copied().collect();
        // One that was joined across languages would only fall back into them.
        if alike.iter().all(|&part| languages[part] == languages[alike[0]]) {
            topics.extend(divide(members, points, &graph, pause).await?);
        } else {
            topics.push(members);
        }
    }
    topics.retain(|members| !members.is_empty());
    Some(topics)
}

/// The closest points yet found to one point.
#[derive(Clone)]
struct Closest {
    found: Vec<(usize, f32)>,
    least: f32,
}

impl Closest {
    fn consider(&mut self, other: usize, closeness: f32, links: usize) {
        if closeness > self.least {
            self.found.insert(
                self.found.partition_point(|found| found.1 >= closeness),
                (other, closeness),
            );
            if self.found.len() >= links {
                self.found.truncate(links);
                self.least = self.found[links - 1].1;
            }
        }
    }
}

async fn neighbours(points: &[Point<'_>], links: usize, pause: &mut impl Pause) -> Option<Graph> {
    let least = if points.len() < FEW_REQUESTS { LEAST_CLOSENESS_OF_FEW } else { LEAST_CLOSENESS };
    let mut closest = vec![Closest { found: Vec::new(), least }; points.len()];
    for (node, point) in points.iter().enumerate() {
        let own = Centre::of(points, &[node]);
        for (earlier, other) in points[..node].iter().enumerate() {
            // A short request's language is often misjudged, so shared words always count.
            let mut closeness = own.closeness(other);
            if other.language != point.language {
                closeness = closeness.max(ACROSS_LANGUAGES * point.closeness_in_meaning(other));
            }
            closest[node].consider(earlier, closeness, links);
            closest[earlier].consider(node, closeness, links);
        }
        pause().await?;
    }
    let mut graph = vec![Vec::new(); points.len()];
    for (node, closest) in closest.into_iter().enumerate() {
        for (other, closeness) in closest.found {
            graph[node].push((other, f64::from(closeness)));
            graph[other].push((node, f64::from(closeness)));
        }
    }
    Some(graph)
}

/// The clusters of each topic. Each joins the most alike of those before it, if that is alike enough.
async fn join_alike(
    centres: &[Centre],
    languages: &[&str],
    pause: &mut impl Pause,
) -> Option<Vec<Vec<usize>>> {
    let mut topics: Vec<Vec<usize>> = Vec::new();
    for (cluster, centre) in centres.iter().enumerate() {
        // Only a topic's first cluster takes in others, so that no chain joins unlike ends.
        let margins = topics.iter().map(|topic| {
            let (first, is_translated) =
                (&centres[topic[0]], languages[topic[0]] != languages[cluster]);
            let least = if is_translated { SAME_TOPIC_TRANSLATED } else { SAME_MEANING };
            (first.likeness_in_meaning(centre) - least).max(first.likeness(centre) - SAME_TOPIC)
        });
        match highest(margins.enumerate()).filter(|&(_, margin)| margin >= 0.0) {
            Some((topic, _)) => topics[topic].push(cluster),
            None => topics.push(vec![cluster]),
        }
        pause().await?;
    }
    Some(topics)
}

fn commonest_language<'a>(points: &[Point<'a>], members: &[usize]) -> &'a str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    members.iter().for_each(|&member| *counts.entry(points[member].language).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("", |(language, _)| language)
}
