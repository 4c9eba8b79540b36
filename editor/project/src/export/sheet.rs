//! Every move's frame data as CSV, in the columns that `import moves` reads.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::assets::{Combo, Direction, InputKind, Step, Transition, Window};
use combowright_runtime::{InputName, Time};

use crate::analysis::moves::{Column, Figure, Move, played_window, poise};
use crate::editing::graph::direction_words;
use crate::import::table::as_text;
use crate::{Key, Project};

/// The byte-order mark is how Excel knows UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn bytes(project: &Project) -> Result<Vec<u8>, csv::Error> {
    let sheet = MoveSheet::new(project);
    let mut writer = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(sheet.header())?;
    for row in Move::all(project) {
        writer.write_record(sheet.record(&row))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// A transition, with the abilities that it leads from and to.
pub(crate) struct Cancel<'a> {
    pub from: &'a str,
    pub to: &'a str,
    transition: &'a Transition,
}

/// Lists every way from one ability into another: from the openers first, and then from the steps.
pub(crate) fn cancels<'a>(project: &'a Project) -> Vec<Cancel<'a>> {
    let mut cancels = Vec::new();
    let mut add = |from: &'a str, combo: &'a Combo, transitions: &'a [Transition]| {
        for transition in transitions {
            if let Some(target) = combo.steps.get(&transition.to) {
                cancels.push(Cancel { from, to: &target.ability, transition });
            }
        }
    };
    for (key, ability) in project.abilities() {
        for combo in ability.combo.defaults.iter().filter_map(|id| project.combo(id)) {
            add(&key.id, combo, &combo.entry);
        }
    }
    for (_, combo) in project.combos() {
        for step in combo.steps.values() {
            add(&step.ability, combo, &step.transitions);
            add(&step.ability, combo, &combo.any_step);
        }
    }
    cancels
}

/// What the rows need from the rest of the project, gathered once, by ability.
struct MoveSheet<'a> {
    project: &'a Project,
    columns: Vec<Column>,
    /// What plays a move: from idle, or else in the first transition to it.
    inputs: BTreeMap<&'a str, String>,
    cancels_into: BTreeMap<&'a str, BTreeSet<&'a str>>,
    first_steps: BTreeMap<&'a str, &'a Step>,
}

impl<'a> MoveSheet<'a> {
    fn new(project: &'a Project) -> Self {
        let mut columns = Column::all(project);
        columns.retain(|column| *column != Column::Advantage);
        let mut inputs = inputs_from_idle(project);
        let mut cancels_into = BTreeMap::<_, BTreeSet<_>>::new();
        for Cancel { from, to, transition } in cancels(project) {
            cancels_into.entry(from).or_default().insert(to);
            if let Some(input) = transition.input.as_ref().filter(|_| transition.kind != InputKind::Auto) {
                inputs.entry(to).or_insert_with(|| input_words(transition.direction, &transition.chords, input));
            }
        }
        let mut first_steps = BTreeMap::new();
        for step in project.combos().flat_map(|(_, combo)| combo.steps.values()) {
            first_steps.entry(step.ability.as_str()).or_insert(step);
        }
        Self { project, columns, inputs, cancels_into, first_steps }
    }

    fn header(&self) -> Vec<String> {
        let mut titles = vec!["Name".to_owned()];
        titles.extend(self.columns.iter().map(|column| as_text(&column.title())));
        titles.extend(["Poise", "Cancel start", "Cancel end", "Input", "Cancels into"].map(String::from));
        titles
    }

    fn record(&self, row: &Move) -> Vec<String> {
        let id = &*row.key.id;
        let mut cells = vec![as_text(id)];
        for column in &self.columns {
            cells.push(match row.figures.get(column) {
                Some(&Figure::Time(time)) => self.frames(time),
                Some(&Figure::Number(value)) => number(value),
                None => String::new(),
            });
        }
        cells.push(self.project.ability(id).and_then(|ability| poise(ability)).map(number).unwrap_or_default());
        cells.extend(self.cancel_frames(&row.key).unwrap_or_default());
        cells.push(as_text(self.inputs.get(id).map_or("", String::as_str)));
        let targets: Vec<_> = self.cancels_into.get(id).into_iter().flatten().copied().collect();
        cells.push(as_text(&targets.join(" | ")));
        cells
    }

    /// The numbers of the first and the last frame on which a move can be cancelled.
    fn cancel_frames(&self, key: &Key) -> Option<[String; 2]> {
        let ability = self.project.ability(&key.id)?;
        let own = &ability.combo.window;
        let is_opener = !ability.combo.defaults.is_empty() || *own != Window::default();
        let window = if is_opener { own } else { &self.first_steps.get(&*key.id)?.window };
        let times = played_window(ability, window);
        Some([self.frames(times.start + self.project.timebase().frame()), self.frames(times.end)])
    }

    fn frames(&self, time: Time) -> String {
        number(self.project.timebase().frames(time))
    }
}

/// Nine decimals of a frame tell one flick from the next.
fn number(value: f64) -> String {
    ((value * 1e9).round() / 1e9).to_string()
}

/// Words the input of each ability that a character plays from idle.
fn inputs_from_idle(project: &Project) -> BTreeMap<&str, String> {
    let actions = &project.settings().inputs;
    let mut inputs = BTreeMap::new();
    for entry in project.characters().flat_map(|(_, character)| &character.abilities) {
        if let Some(action) = actions.iter().find(|action| Some(&action.tag) == entry.input.as_ref()) {
            let words = || input_words(entry.direction, &entry.chords, &action.id);
            inputs.entry(entry.ability.as_str()).or_insert_with(words);
        }
    }
    inputs
}

/// Words an input as "forward + block + heavy": the direction, the chord, and then what is pressed.
fn input_words(direction: Option<Direction>, chords: &[InputName], input: &InputName) -> String {
    let mut parts: Vec<&str> = direction.map(direction_words).into_iter().collect();
    parts.extend(chords.iter().map(InputName::as_str));
    parts.push(input);
    parts.join(" + ")
}
