//! Keys, mouse buttons and pad buttons, as they go down and come up.

use std::fmt;

use egui::{Context, Event, Key, PointerButton};
use serde::{Deserialize, Serialize};

/// A control is a key, a mouse button or a pad button. It is stored by the name that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Control {
    Key(Key),
    Shift,
    Ctrl,
    Alt,
    Mouse(PointerButton),
    Pad(PadButton),
}

/// This is a button of a gamepad, or a direction of its stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Up,
    Down,
    Left,
    Right,
    StickUp,
    StickDown,
    StickLeft,
    StickRight,
}

const MOUSE: [(PointerButton, &str); 5] = [
    (PointerButton::Primary, "Left click"),
    (PointerButton::Secondary, "Right click"),
    (PointerButton::Middle, "Middle click"),
    (PointerButton::Extra1, "Mouse 4"),
    (PointerButton::Extra2, "Mouse 5"),
];

const PAD: [(PadButton, &str); 16] = {
    use PadButton::*;
    [
        (South, "Pad south"),
        (East, "Pad east"),
        (West, "Pad west"),
        (North, "Pad north"),
        (LeftBumper, "Left bumper"),
        (RightBumper, "Right bumper"),
        (LeftTrigger, "Left trigger"),
        (RightTrigger, "Right trigger"),
        (Up, "D-pad up"),
        (Down, "D-pad down"),
        (Left, "D-pad left"),
        (Right, "D-pad right"),
        (StickUp, "Stick up"),
        (StickDown, "Stick down"),
        (StickLeft, "Stick left"),
        (StickRight, "Stick right"),
    ]
};

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Key(key) => key.name(),
            Self::Shift => "Shift",
            Self::Ctrl => "Ctrl",
            Self::Alt => "Alt",
            Self::Mouse(button) => MOUSE[button as usize].1,
            Self::Pad(button) => PAD[button as usize].1,
        })
    }
}

impl From<Control> for String {
    fn from(control: Control) -> Self {
        control.to_string()
    }
}

impl TryFrom<String> for Control {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let others = [Self::Shift, Self::Ctrl, Self::Alt]
            .into_iter()
            .chain(MOUSE.map(|(button, _)| Self::Mouse(button)))
            .chain(PAD.map(|(button, _)| Self::Pad(button)));
        Key::ALL.iter().map(|&key| Self::Key(key)).chain(others).find(|control| control.to_string() == name).ok_or(name)
    }
}

/// This tracks which keys and buttons are down.
#[derive(Default)]
pub struct Controls {
    held: Vec<Control>,
    pads: pads::Pads,
}

impl Controls {
    pub const HAS_PADS: bool = cfg!(any(feature = "gamepad", not(target_os = "linux")));

    /// What went down or came up in this frame, in order. A held key's repeats are not presses, and losing the focus lets
    /// go of everything. Escape is never a control.
    pub fn poll(&mut self, context: &Context) -> Vec<(Control, bool)> {
        let modifiers = |held: egui::Modifiers| {
            [(Control::Shift, held.shift), (Control::Ctrl, held.ctrl), (Control::Alt, held.alt)]
        };
        let (mut seen, is_focused) = context.input(|input| {
            let seen = input.events.iter().filter_map(|event| match *event {
                Event::Key { key: Key::Escape, .. } | Event::Key { repeat: true, .. } => None,
                // The key's place, so that Shift does not turn it into another.
                Event::Key { key, physical_key, pressed, modifiers: held, .. } => {
                    Some((held, (Control::Key(physical_key.unwrap_or(key)), pressed)))
                }
                Event::PointerButton { button, pressed, modifiers: held, .. } => {
                    Some((held, (Control::Mouse(button), pressed)))
                }
                _ => None,
            });
            let seen = seen.flat_map(|(held, change)| modifiers(held).into_iter().chain([change]));
            (seen.chain(modifiers(input.modifiers)).collect::<Vec<_>>(), input.focused)
        });
        seen.extend(
            self.pads
                .poll()
                .into_iter()
                .filter(|_| is_focused)
                .map(|(button, is_down)| (Control::Pad(button), is_down)),
        );
        seen.retain(|&(control, is_down)| {
            let was_down = self.held.contains(&control);
            self.held.retain(|&held| held != control);
            if is_down {
                self.held.push(control);
            }
            was_down != is_down
        });
        if !is_focused {
            seen.extend(self.release_all());
        }
        seen
    }

    pub fn release_all(&mut self) -> Vec<(Control, bool)> {
        self.held.drain(..).map(|control| (control, false)).collect()
    }
}

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod pads {
    use gilrs::{Axis, Button, EventType, Gilrs};

    use super::PadButton;

    /// How far the stick leans before it counts. Below 0.7, so that the diagonals exist.
    const LEAN: f32 = 0.45;

    pub struct Pads(Option<Gilrs>);

    impl Default for Pads {
        fn default() -> Self {
            Self(Gilrs::new().ok())
        }
    }

    impl Pads {
        pub fn poll(&mut self) -> Vec<(PadButton, bool)> {
            use PadButton::*;
            let events = std::iter::from_fn(|| self.0.as_mut()?.next_event());
            let changes = events.flat_map(|event| match event.event {
                EventType::ButtonPressed(pressed, _) => {
                    button(pressed).map(|button| (button, true)).into_iter().collect()
                }
                EventType::ButtonReleased(released, _) => {
                    button(released).map(|button| (button, false)).into_iter().collect()
                }
                EventType::AxisChanged(Axis::LeftStickX, x, _) => vec![(StickLeft, x < -LEAN), (StickRight, x > LEAN)],
                EventType::AxisChanged(Axis::LeftStickY, y, _) => vec![(StickDown, y < -LEAN), (StickUp, y > LEAN)],
                EventType::Disconnected => super::PAD.map(|(button, _)| (button, false)).into(),
                _ => Vec::new(),
            });
            changes.collect()
        }
    }

    fn button(button: Button) -> Option<PadButton> {
        Some(match button {
            Button::South => PadButton::South,
            Button::East => PadButton::East,
            Button::West => PadButton::West,
            Button::North => PadButton::North,
            Button::LeftTrigger => PadButton::LeftBumper,
            Button::RightTrigger => PadButton::RightBumper,
            Button::LeftTrigger2 => PadButton::LeftTrigger,
            Button::RightTrigger2 => PadButton::RightTrigger,
            Button::DPadUp => PadButton::Up,
            Button::DPadDown => PadButton::Down,
            Button::DPadLeft => PadButton::Left,
            Button::DPadRight => PadButton::Right,
            _ => return None,
        })
    }
}

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
mod pads {
    #[derive(Default)]
    pub struct Pads {}

    impl Pads {
        pub fn poll(&mut self) -> Vec<(super::PadButton, bool)> {
            Vec::new()
        }
    }
}
