//! The panels that show the preview's replay: its lanes, its plots, and the same recording over a network.

mod bar;
mod cues;
mod lanes;
pub mod live_overlay;
mod network;
mod panel;
mod plots;
mod side;
mod sweep;
mod view;

pub use bar::transport_bar;
pub use network::NetworkPanel;
pub use panel::PreviewPanel;
