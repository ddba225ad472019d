//! Evaluation and the paper's analyses, over plain analyses.
