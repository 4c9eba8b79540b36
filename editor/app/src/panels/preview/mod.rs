//! The panels that show the preview's replay: its lanes, its plots, and the same recording over a network.

mod augment_lane;
mod cues;
mod fight_lanes;
mod hits;
mod lanes;
pub mod live_overlay;
mod network;
mod panel;
mod past_capture;
mod plots;
mod sweep;
mod time_view;
mod transport_bar;
mod verdicts;

pub use hits::HitList;
pub use network::NetworkPanel;
pub use panel::PreviewPanel;
pub use transport_bar::transport_bar;
