//! The hierarchical attention network, its file and the live Scorer.
