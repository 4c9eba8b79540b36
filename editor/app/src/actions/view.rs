//! The actions of the View menu.

use combowright_project::Edit;
use combowright_runtime::assets::TimeUnit;
use egui::Key;

use super::shortcuts::{bare, control, control_shifted};
use crate::state::{Action, Command, Cx, InterfaceScale, Page, Pane};

pub(super) const MENU: &[Action] = &[
    PALETTE,
    FIND_FIELD,
    SHOW_MOVES,
    SHOW_ARENA,
    SHOW_AUGMENT_MAP,
    SHOW_PROBLEMS,
    SHOW_PREVIEW,
    SHOW_PLOTS,
    SHOW_ROUTES,
    SHOW_BUILDS,
    SHOW_NETWORK,
    COMPARE,
    SWITCH_TIME_UNIT,
    LARGER_INTERFACE,
    SMALLER_INTERFACE,
    ACTUAL_SIZE,
    MAXIMISE,
    RESET_LAYOUT,
];

pub const PALETTE: Action =
    Action::sending("Find an asset or a command", "Search the assets and the commands.", || Command::OpenPalette)
        .with_keys(control(Key::K));

pub const SHOW_MOVES: Action =
    Action::sending("Moves table", "Compare and change every move's frame data.", || Command::Open(Page::Moves))
        .with_keys(control(Key::M));

pub const SHOW_ARENA: Action =
    Action::sending("Show the arena", "See the fight that the preview plays.", || Command::Open(Page::Arena));

pub const SHOW_PROBLEMS: Action =
    Action::sending("Problems", "Show the project's problems.", || Command::ShowPane(Pane::Problems))
        .with_keys(control_shifted(Key::M));

pub const SHOW_PREVIEW: Action =
    Action::sending("Preview", "Show the preview's lanes.", || Command::ShowPane(Pane::Preview));

pub const SHOW_PLOTS: Action =
    Action::sending("Plots", "Show damage, poise and attributes against time.", || Command::ShowPane(Pane::Plots));

pub const SHOW_ROUTES: Action =
    Action::sending("Routes", "Search all that a character can play.", || Command::ShowPane(Pane::Routes));

pub const SHOW_BUILDS: Action =
    Action::sending("Builds", "Play the recording under every loadout.", || Command::ShowPane(Pane::Builds));

pub const SHOW_AUGMENT_MAP: Action =
    Action::sending("Augment map", "See where each augment, property and event is used.", || {
        Command::Open(Page::AugmentMap)
    });

pub const COMPARE: Action = Action::sending("Compare with…", "See what has changed since a git revision.", || {
    Command::ShowPane(Pane::Changes)
});

pub const SHOW_NETWORK: Action =
    Action::sending("Network", "Play the recording over a simulated network.", || Command::ShowPane(Pane::Network));

pub const SWITCH_TIME_UNIT: Action =
    Action::in_project("Frames or seconds", "Show every time of this project in the other unit.", switch_time_unit);

fn switch_time_unit(cx: &mut Cx<'_>) {
    let (label, unit) = if cx.timebase().shows_frames() {
        ("Show times in seconds", TimeUnit::Seconds)
    } else {
        ("Show times in frames", TimeUnit::Frames)
    };
    cx.edit(label, Edit::set(combowright_project::Key::settings().at("time_unit"), unit));
}

pub const LARGER_INTERFACE: Action =
    Action::sending("Larger interface", "Scale the interface up.", || Command::ScaleInterface(InterfaceScale::Larger))
        .with_keys(control(Key::Equals));

pub const SMALLER_INTERFACE: Action = Action::sending("Smaller interface", "Scale the interface down.", || {
    Command::ScaleInterface(InterfaceScale::Smaller)
})
.with_keys(control(Key::Minus));

pub const ACTUAL_SIZE: Action = Action::sending("Actual size", "Give the interface its usual scale.", || {
    Command::ScaleInterface(InterfaceScale::Actual)
})
.with_keys(control(Key::Num0));

pub const RESET_LAYOUT: Action =
    Action::sending("Reset the panels", "Put every panel back where it began.", || Command::ResetLayout);

pub const MAXIMISE: Action = Action::sending(
    "Maximise a panel",
    "Give the whole window to the panel under the pointer, or bring the others back.",
    || Command::ToggleMaximised,
)
.with_keys(bare(Key::F11));

pub const FIND_FIELD: Action =
    Action::sending("Find a field", "Search the fields of what is selected.", || Command::FindField)
        .with_keys(control(Key::F));
