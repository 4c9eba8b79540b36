//! What menus, the palette, tooltips and shortcuts offer, each defined once.

use egui::{Key, KeyboardShortcut, Modifiers};

macro_rules! actions {
    ($($menu:literal: $($action:ident $title:literal, $shortcut:expr, $help:literal;)*)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($($action,)*)* }

        impl Action {
            pub const MENUS: &[(&str, &[Self])] = &[$(($menu, &[$(Self::$action),*])),*];

            fn facts(self) -> (&'static str, Option<KeyboardShortcut>, &'static str) {
                match self { $($(Self::$action => ($title, $shortcut, $help),)*)* }
            }
        }
    };
}

const fn bare(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn control(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn shifted(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::SHIFT, key))
}

const fn control_shifted(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

actions! {
    "File":
        NewProject "New project…", control(Key::N), "Make a project, empty or from a sample.";
        OpenProject "Open project…", control(Key::O), "Open a project's folder.";
        Save "Save", control(Key::S), "Write the assets that changed.";
        Import "Import…", control(Key::I), "Bring in clips, tags or a sheet of moves.";
        Export "Export…", control(Key::E), "Write the bundle that the game loads.";
        Quit "Quit", control(Key::Q), "Close the editor.";
    "Edit":
        Undo "Undo", control(Key::Z), "Take back the last step.";
        Redo "Redo", control_shifted(Key::Z), "Make the step again.";
        Rename "Rename…", bare(Key::F2), "Rename the selected asset or step, and every reference to it.";
        Cut "Cut", control(Key::X), "Copy the selected nodes or hit, and delete them.";
        Copy "Copy", control(Key::C), "Put what was last selected on the clipboard, as JSON.";
        Paste "Paste", control(Key::V), "Add what was copied, from this project or another.";
        SelectAll "Select all", control(Key::A), "Select every node of the graph.";
        Duplicate "Duplicate", control(Key::D), "Copy the selected asset, nodes or hit.";
        Delete "Delete", bare(Key::Delete), "Delete what was last selected.";
        MakeUnique "Make unique", None, "Give the selected step a copy of the ability that it shares with other steps.";
        FindUses "Find uses", shifted(Key::F12), "List everything that refers to the selected asset or step.";
    "View":
        Palette "Find an asset or a command", control(Key::K), "Search the assets and the commands.";
        Moves "Moves table", control(Key::M), "Compare and change every move's frame data.";
        Problems "Problems", control_shifted(Key::M), "Show the project's problems.";
        Preview "Preview", None, "Show the preview's lanes.";
        Plots "Plots", None, "Show damage, poise and attributes against time.";
        Routes "Routes", None, "Search all that a character can play.";
        Network "Network", None, "Play the recording over a simulated network.";
        Larger "Larger interface", control(Key::Equals), "Scale the interface up.";
        Smaller "Smaller interface", control(Key::Minus), "Scale the interface down.";
        ActualSize "Actual size", control(Key::Num0), "Give the interface its usual scale.";
        ResetLayout "Reset the panels", None, "Put every panel back where it began.";
    "Graph":
        Fit "Fit", bare(Key::F), "Bring the whole graph into view.";
        Tidy "Tidy", None, "Lay the graph out afresh.";
        Snap "Snap", None, "Make drags land on frames. Hold Ctrl during a drag for the opposite.";
        AlignLeft "Align left edges", shifted(Key::A), "Put the selected nodes in a column.";
        AlignTop "Align tops", shifted(Key::W), "Put the selected nodes in a row.";
        Comment "Add a comment frame", bare(Key::C), "Put a titled frame round the selected nodes.";
    "Preview":
        Play "Play or pause", bare(Key::Space), "Play the recording, or stop where it is.";
        Rewind "Go to the start", bare(Key::Home), "Put the playhead at 0.";
        PreviousFrame "Previous frame", bare(Key::ArrowLeft), "Step back one frame.";
        NextFrame "Next frame", bare(Key::ArrowRight), "Step on one frame.";
        PreviousEvent "Previous event", shifted(Key::ArrowLeft), "Go back to the last thing that happened.";
        NextEvent "Next event", shifted(Key::ArrowRight), "Go on to the next thing that happens.";
        Loop "Loop", None, "Start again at the end.";
        Pin "Pin this run", bare(Key::P), "Keep this run as a ghost under the ones that follow, or drop the ghost.";
        PreviewFromHere "Preview from here", shifted(Key::Space), "Build the presses that reach the selected step.";
        Live "Play live", bare(Key::R), "Play the character by hand. Escape ends the take.";
        Keep "Keep the take…", None, "Make what was played a recording of the project, and a test of its outcome.";
        Bindings "Live controls…", None, "Choose the keys and buttons for live play.";
        Accept "Accept outcome", None, "Make this recording a test of what it does now.";
        AcceptAll "Accept every outcome", None, "Make every recording a test of what it does now.";
    "Help":
        Shortcuts "Shortcuts and gestures", bare(Key::F1), "List the keys, and what the mouse does.";
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, actions)| actions.iter().copied())
    }

    pub fn title(self) -> &'static str {
        self.facts().0
    }

    pub fn shortcut(self, context: &egui::Context) -> String {
        self.facts().1.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }

    pub fn tooltip(self, context: &egui::Context) -> String {
        format!("{}  {}", self.facts().2, self.shortcut(context)).trim_end().into()
    }

    /// Takes the shortcuts that were pressed. While text is being typed, only those that text has no use for count.
    pub fn pressed(context: &egui::Context, is_typing: bool) -> Vec<Self> {
        let shortcuts = Self::all()
            .filter_map(|action| Some((action, action.facts().1?)))
            .chain(control(Key::Y).map(|other| (Self::Redo, other)))
            .chain(control(Key::Plus).map(|other| (Self::Larger, other)));
        let mut shortcuts: Vec<_> = shortcuts
            // The keys of these come as events of their own.
            .filter(|(action, _)| !matches!(action, Self::Cut | Self::Copy | Self::Paste))
            .filter(|&(action, shortcut)| {
                !is_typing
                    || shortcut.logical_key == Key::F1
                    || (shortcut.modifiers.command && !matches!(action, Self::Undo | Self::Redo | Self::SelectAll))
            })
            .collect();
        // A shortcut also matches with Shift held, so those that ask for it are tried first.
        shortcuts.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        context.input_mut(|input| {
            let presses = |(action, shortcut): (Self, KeyboardShortcut)| {
                std::iter::repeat_n(action, input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key))
            };
            shortcuts.into_iter().flat_map(presses).collect()
        })
    }
}
