//! The shared Yew components and the live view.
