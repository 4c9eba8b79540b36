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
pub enum Role {
    Input(InputName),
    Direction(Direction),
}

const DIRECTIONS: [(Direction, Key, PadButton, PadButton); 4] = [
    (Direction::Forward, Key::W, PadButton::StickUp, PadButton::Up),
    (Direction::Left, Key::A, PadButton::StickLeft, PadButton::Left),
    (Direction::Back, Key::S, PadButton::StickDown, PadButton::Down),
    (Direction::Right, Key::D, PadButton::StickRight, PadButton::Right),
];

impl Role {
    pub fn all(project: &Project) -> Vec<Self> {
        let inputs = project.settings().inputs.iter().map(|input| Self::Input(input.id.clone()));
        inputs.chain(DIRECTIONS.map(|(direction, ..)| Self::Direction(direction))).collect()
    }

    pub fn title(&self) -> String {
        match self {
            Self::Input(input) => input.to_string(),
            Self::Direction(direction) => capitalised(direction_words(*direction)),
        }
    }

    /// Its controls until the designer chooses others. `index` is an input's place in the catalog.
    fn usual(&self, index: usize) -> Vec<Control> {
        use PadButton::*;
        const KEYS: [Key; 9] = [Key::J, Key::K, Key::L, Key::U, Key::I, Key::O, Key::H, Key::N, Key::M];
        const CLICKS: [PointerButton; 2] = [PointerButton::Primary, PointerButton::Secondary];
        const BUTTONS: [PadButton; 8] = [West, North, East, South, RightBumper, LeftBumper, RightTrigger, LeftTrigger];
        match DIRECTIONS.into_iter().find(|&(direction, ..)| *self == Self::Direction(direction)) {
            Some((_, key, stick, cross)) => vec![Control::Key(key), Control::Pad(stick), Control::Pad(cross)],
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

/// The roles whose controls the designer has chosen. An input goes by its name, so it keeps them in every project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(Vec<(Role, Vec<Control>)>);

impl Bindings {
    pub fn for_project(&self, project: &Project) -> Vec<(Control, Role)> {
        let roles = Role::all(project);
        let chosen = self.0.iter().filter(|(role, _)| roles.contains(role));
        let mut all: Vec<_> =
            chosen.flat_map(|(role, controls)| controls.iter().map(|&control| (control, role.clone()))).collect();
        for (index, role) in
            roles.iter().enumerate().filter(|(_, role)| self.0.iter().all(|(chosen, _)| chosen != *role))
        {
            let free: Vec<_> =
                role.usual(index).into_iter().filter(|control| all.iter().all(|(taken, _)| taken != control)).collect();
            all.extend(free.into_iter().map(|control| (control, role.clone())));
        }
        all.retain(|(control, _)| Controls::HAS_PADS || !matches!(control, Control::Pad(_)));
        all
    }

    /// The control leaves any other role.
    pub fn bind(&mut self, project: &Project, control: Control, role: Role) {
        self.0.iter_mut().for_each(|(_, controls)| controls.retain(|&other| other != control));
        self.unbind(project, &role, &control);
        self.0.last_mut().into_iter().for_each(|(_, controls)| controls.push(control));
    }

    pub fn unbind(&mut self, project: &Project, role: &Role, control: &Control) {
        let rest = self
            .for_project(project)
            .into_iter()
            .filter(|(other, bound)| bound == role && other != control)
            .map(|(other, _)| other)
            .collect();
        self.0.retain(|(chosen, _)| chosen != role);
        self.0.push((role.clone(), rest));
    }
}
