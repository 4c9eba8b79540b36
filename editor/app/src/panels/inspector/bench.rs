//! The augment bench: an ability, a level and a loadout, and every number that they come to, explained.

use combowright_project::wording::{is_under, leaf, number};
use combowright_project::{Key, Project};
use combowright_runtime::assets::{Operation, Pool};
use combowright_runtime::{AbilityView, BoundTo, Contribution, Library};
use egui::{RichText, Ui};

use crate::state::Cx;
use crate::theme::{self, BODY, ROW, SMALL, TITLE, icon};
use crate::widgets::{Entry, Named, Picker, caption, dim, flat_button, icon_button, split_row, strong};

/// The bench tries an augment on an ability, and explains the numbers that result.
pub struct AugmentBench {
    ability: Option<String>,
    level: u32,
    stacks: u32,
    /// The other augments, with their stacks.
    loadout: Vec<(String, u32)>,
}

impl Default for AugmentBench {
    fn default() -> Self {
        Self { ability: None, level: 1, stacks: 1, loadout: Vec::new() }
    }
}

fn has_slot(project: &Project, ability: &str, augment: &str) -> bool {
    project
        .ability(ability)
        .zip(project.augment(augment))
        .is_some_and(|(ability, augment)| ability.slots.iter().any(|slot| is_under(&augment.category, &slot.category)))
}

fn no_slot(ui: &mut Ui, cx: &mut Cx<'_>, ability: &str, augment: &str) {
    let add = cx.project.add_slot(ability, augment, Pool::Temp);
    let cause = add.as_ref().map_or(format!("Give {augment} a category, so that it fits a slot."), |_| {
        format!("{ability} has no free slot for {augment}.")
    });
    ui.label(RichText::new(format!("{} {cause}", icon::ALERT_FILL)).size(SMALL).color(theme::WARNING));
    let label = format!("Give {ability} a temp slot");
    if let Some(add) = add
        && ui.add(egui::Button::new(RichText::new(&label).size(SMALL)).truncate()).clicked()
    {
        cx.edit(label, add);
    }
}

/// Shows a count between a minus and a plus button, laid out from the right.
fn stepper(ui: &mut Ui, name: &str, count: &mut u32) {
    ui.spacing_mut().item_spacing.x = 0.0;
    if icon_button(ui, icon::ADD_LINE, &format!("More {name}")).clicked() {
        *count += 1;
    }
    ui.add_sized([ROW, ROW], egui::Label::new(count.to_string()));
    if icon_button(ui, icon::SUBTRACT_LINE, &format!("Less {name}")).clicked() && *count > 1 {
        *count -= 1;
    }
}

impl AugmentBench {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, augment: &Key) {
        let project = cx.project;
        let library = cx.workspace.library();
        ui.label(RichText::new("Bench").font(theme::strong(TITLE)))
            .on_hover_text("Try the augment on an ability. The level and the loadout here are not saved.");
        let abilities = || project.abilities().map(|(key, _)| &*key.id);
        let fitting = abilities().find(|ability| has_slot(project, ability, &augment.id));
        let chosen = self.ability.clone().filter(|ability| project.ability(ability).is_some());
        let Some(ability) = chosen.or(fitting.or(abilities().next()).map(String::from)) else {
            ui.label(dim("Make an ability with an augment slot to try it on."));
            return;
        };
        self.loadout.retain(|(other, _)| project.augment(other).is_some() && **other != *augment.id);
        self.controls(ui, project, &ability, &augment.id);
        let Ok(mut view) = AbilityView::new(library, &ability, self.level) else { return };
        for (name, stacks) in [(&*augment.id, self.stacks)]
            .into_iter()
            .chain(self.loadout.iter().map(|(name, stacks)| (name.as_str(), *stacks)))
        {
            match [Pool::Fixed, Pool::Temp].into_iter().find(|&pool| view.equip(name, pool) == Ok(true)) {
                Some(pool) => {
                    for _ in 1..stacks {
                        // Stacks beyond the augment's limit are refused, and the numbers then show the limit.
                        _ = view.equip(name, pool);
                    }
                }
                None => no_slot(ui, cx, &ability, name),
            }
        }
        ui.separator();
        ui.label(caption("The player reads"));
        let tooltip = view.tooltip(&augment.id).unwrap_or_default();
        theme::card().show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(strong(&*augment.id).color(theme::SERIES[5]));
            ui.label(if tooltip.is_empty() { dim("It does nothing yet.") } else { tooltip.into() });
        });
        numbers(ui, &view, library, &augment.id);
        ui.separator();
    }

    fn controls(&mut self, ui: &mut Ui, project: &Project, ability: &str, augment: &str) {
        split_row(
            ui,
            |ui| {
                let button = Picker::button(ui, "Bench ability", ability, "", ui.available_width() * 0.6);
                let entry = |key: &Key| Entry {
                    remark: if has_slot(project, &key.id, augment) { "" } else { "no slot" }.into(),
                    ..Entry::new(&*key.id, key.id.to_string())
                };
                self.ability = Picker::new("bench ability")
                    .choose(&button, project.abilities().map(|(key, _)| entry(key)))
                    .or(self.ability.take());
            },
            |ui| ui.label("On ability"),
        );
        split_row(ui, |ui| stepper(ui, "ability level", &mut self.level), |ui| ui.label("Ability level"));
        split_row(
            ui,
            |ui| stepper(ui, "stacks", &mut self.stacks),
            |ui| ui.label("Times granted").on_hover_text("With potency stacking, each adds a stack."),
        );
        self.loadout.retain_mut(|(name, stacks)| {
            let mut stays = true;
            split_row(
                ui,
                |ui| stepper(ui, name, stacks),
                |ui| {
                    stays = !flat_button(ui, &format!("{} {name}", icon::CLOSE_LINE), theme::regular(BODY), theme::TEXT)
                        .named(&format!("Unequip {name}"))
                        .clicked()
                },
            );
            stays
        });
        let button = Picker::button(ui, "Bench loadout", "", "Add another augment…", ui.available_width());
        let others = project
            .augments()
            .map(|(key, _)| &*key.id)
            .filter(|&other| other != augment && self.loadout.iter().all(|(name, _)| name != other));
        let added =
            Picker::new("bench loadout").choose(&button, others.map(|name| Entry::new(name, (name.to_owned(), 1))));
        self.loadout.extend(added);
    }
}

fn figure(ui: &mut Ui, name: &str, value: &str, lines: impl IntoIterator<Item = String>) {
    split_row(
        ui,
        |ui| ui.label(strong(value)).named(&format!("{name} = {value}")),
        |ui| ui.add(egui::Label::new(name).truncate()),
    );
    ui.add_space(-6.0);
    for line in lines {
        ui.label(dim(line).size(SMALL));
    }
}

fn numbers(ui: &mut Ui, view: &AbilityView<'_>, library: &Library, augment: &str) {
    let binding = |bound_to| match bound_to {
        BoundTo::Property(tag) => Some(format!("read from the property {}", leaf(library.name(tag)))),
        BoundTo::Blackboard(tag) => {
            Some(format!("a fallback: it reads {} from the blackboard", leaf(library.name(tag))))
        }
        BoundTo::Missing(tag) => Some(format!("its own number, since nothing declares {}", leaf(library.name(tag)))),
        _ => None,
    };
    let change = |mutation: &Contribution| match mutation.op {
        Operation::Additive => {
            format!("{}{}", if mutation.magnitude < 0.0 { "" } else { "+" }, number(mutation.magnitude))
        }
        Operation::Multiplicative => {
            format!("{}{}%", if mutation.magnitude < 0.0 { "" } else { "+" }, number(mutation.magnitude * 100.0))
        }
        _ => format!("set to {}", number(mutation.magnitude)),
    };
    let source = |mutation: &Contribution| {
        format!(
            "{} at level {}{}",
            library.name(mutation.augment),
            mutation.level,
            binding(mutation.bound_to).map(|how| format!(", {how}")).unwrap_or_default()
        )
    };
    let section = |ui: &mut Ui, title: &str| {
        ui.separator();
        ui.label(caption(title));
    };
    let tokens = view.tooltip_tokens(augment).unwrap_or_default();
    section(ui, "Its own numbers");
    for token in tokens.iter() {
        figure(ui, &token.name, &number(token.value), binding(token.bound_to));
    }
    section(ui, "The ability's properties");
    for property in view.explain() {
        let base = format!(
            "base {}{}",
            number(property.base),
            property.declared_by.map(|augment| format!(", declared by {}", library.name(augment))).unwrap_or_default()
        );
        let mutations =
            property.mutations.iter().map(|mutation| format!("{} by {}", change(mutation), source(mutation)));
        let lines =
            [base].into_iter().chain(mutations).chain(property.integer.then(|| "rounded to a whole number".into()));
        figure(
            ui,
            leaf(library.name(property.property)),
            &number(property.value),
            lines.filter(|_| !property.mutations.is_empty() || property.declared_by.is_some()),
        );
    }
    for (index, (attribute, mutation)) in view.attribute_mutations().iter().enumerate() {
        if index == 0 {
            section(ui, "Attributes, for this ability's hits");
        }
        figure(ui, library.name(*attribute), &change(mutation), [format!("by {}", source(mutation))]);
    }
}
