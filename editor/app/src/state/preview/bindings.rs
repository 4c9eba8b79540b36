//! Which controls play which inputs.

use combowright_project::Project;
use combowright_project::editing::graph::direction_words;
use combowright_project::wording::capitalised;
use combowright_runtime::InputName;
use combowright_runtime::assets::Direction;
use egui::{Key, PointerButton};
use serde::{Deserialize, Serialize};

use super::controls::{Control, Controls, PadButton};

/// What a control can stand for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BindingTarget {
    Input(InputName),
    Direction(Direction),
}

/// The default controls of one direction.
struct DirectionControls {
    direction: Direction,
    key: Key,
    stick: PadButton,
    dpad: PadButton,
}

const DIRECTIONS: [DirectionControls; 4] = [
    DirectionControls { direction: Direction::Forward, key: Key::W, stick: PadButton::StickUp, dpad: PadButton::Up },
    DirectionControls { direction: Direction::Left, key: Key::A, stick: PadButton::StickLeft, dpad: PadButton::Left },
    DirectionControls { direction: Direction::Back, key: Key::S, stick: PadButton::StickDown, dpad: PadButton::Down },
    DirectionControls {
        direction: Direction::Right,
        key: Key::D,
        stick: PadButton::StickRight,
        dpad: PadButton::Right,
    },
];

impl BindingTarget {
    pub fn all(project: &Project) -> Vec<Self> {
        let inputs = project.settings().inputs.iter().map(|input| Self::Input(input.id.clone()));
        inputs.chain(DIRECTIONS.map(|controls| Self::Direction(controls.direction))).collect()
    }

    pub fn title(&self) -> String {
        match self {
            Self::Input(input) => input.to_string(),
            Self::Direction(direction) => capitalised(direction_words(*direction)),
        }
    }

    /// Its controls until the designer chooses others. `index` is an input's place in the catalog.
    fn default_controls(&self, index: usize) -> Vec<Control> {
        use PadButton::*;
        const KEYS: [Key; 9] = [Key::J, Key::K, Key::L, Key::U, Key::I, Key::O, Key::H, Key::N, Key::M];
        const CLICKS: [PointerButton; 2] = [PointerButton::Primary, PointerButton::Secondary];
        const BUTTONS: [PadButton; 8] = [West, North, East, South, RightBumper, LeftBumper, RightTrigger, LeftTrigger];
        match DIRECTIONS.into_iter().find(|controls| *self == Self::Direction(controls.direction)) {
            Some(DirectionControls { key, stick, dpad, .. }) => {
                vec![Control::Key(key), Control::Pad(stick), Control::Pad(dpad)]
            }
            None => [
                KEYS.get(index).copied().map(Control::Key),
                CLICKS.get(index).copied().map(Control::Mouse),
                BUTTONS.get(index).copied().map(Control::Pad),
            ]
            .into_iter()
            .flatten()
            .collect(),
        }
    }
}

/// The targets whose controls the designer has chosen. An input goes by its name, so it keeps them in every project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(Vec<(BindingTarget, Vec<Control>)>);

impl Bindings {
    pub fn for_project(&self, project: &Project) -> Vec<(Control, BindingTarget)> {
        let targets = BindingTarget::all(project);
        let chosen = self.0.iter().filter(|(target, _)| targets.contains(target));
        let mut all: Vec<_> =
            chosen.flat_map(|(target, controls)| controls.iter().map(|&control| (control, target.clone()))).collect();
        for (index, target) in
            targets.iter().enumerate().filter(|(_, target)| self.0.iter().all(|(chosen, _)| chosen != *target))
        {
            let free: Vec<_> = target
                .default_controls(index)
                .into_iter()
                .filter(|control| all.iter().all(|(taken, _)| taken != control))
                .collect();
            all.extend(free.into_iter().map(|control| (control, target.clone())));
        }
        all.retain(|(control, _)| Controls::HAS_PADS || !matches!(control, Control::Pad(_)));
        all
    }

    /// The control leaves any other target.
    pub fn bind(&mut self, project: &Project, control: Control, target: BindingTarget) {
        for (_, controls) in self.0.iter_mut() {
            controls.retain(|&other| other != control);
        }
        self.unbind(project, &target, &control);
        if let Some((_, controls)) = self.0.last_mut() {
            controls.push(control);
        }
    }

    pub fn unbind(&mut self, project: &Project, target: &BindingTarget, control: &Control) {
        let rest = self
            .for_project(project)
            .into_iter()
            .filter(|(other, bound)| bound == target && other != control)
            .map(|(other, _)| other)
            .collect();
        self.0.retain(|(chosen, _)| chosen != target);
        self.0.push((target.clone(), rest));
    }
}
