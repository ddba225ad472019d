//! Rating studies, merging and agreement.
