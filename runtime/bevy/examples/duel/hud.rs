//! Meters, what each character is doing, and a line of news. All of it is read from the runtime.

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use combowright_bevy::runtime::{Actor, EventKind};
use combowright_bevy::{BundleTaken, Combat, CombatBundle, CombatEvent, CombatSystems};

use crate::game::{Brute, Knight};
use crate::keys;

const BAR: Vec2 = Vec2::new(240.0, 10.0);
const ROW: f32 = 17.0;
const LABEL_WIDTH: f32 = 120.0;
/// The left edges of the knight's column and of the brute's.
const COLUMNS: [f32; 2] = [-456.0, 96.0];
const TOP: f32 = 304.0;
const EMPTY: Color = Color::srgb(0.2, 0.2, 0.22);

/// The last thing that the player should know of.
#[derive(Resource, Default)]
pub struct Notice(pub String);

#[derive(Clone, Copy)]
enum Meter {
    Attribute(&'static str),
    Cooldown(&'static str),
    Charge,
}

const HEALTH: (Meter, Color) = (Meter::Attribute("Health"), Color::srgb(0.85, 0.3, 0.3));
const POISE: (Meter, Color) = (Meter::Attribute("Poise"), Color::srgb(0.9, 0.7, 0.3));
const KNIGHTS_METERS: [(Meter, Color); 5] = [
    HEALTH,
    POISE,
    (Meter::Attribute("Stamina"), Color::srgb(0.35, 0.75, 0.4)),
    (Meter::Cooldown("dodge"), Color::srgb(0.45, 0.65, 0.95)),
    (Meter::Charge, Color::srgb(0.75, 0.5, 0.95)),
];

/// A meter's label, with the bar that it fills.
#[derive(Component)]
struct MeterRow {
    fighter: Entity,
    meter: Meter,
    bar: Entity,
}

/// The text that says what a fighter is doing.
#[derive(Component)]
struct Status(Entity);

#[derive(Component)]
struct NoticeLine;

impl Meter {
    /// Its label, and how full it is from 0 to 1.
    fn read(self, actor: &Actor) -> Option<(String, f64)> {
        Some(match self {
            Self::Attribute(name) => {
                let value = actor.attribute(name)?;
                (format!("{name} {value:.0}"), value / actor.attribute(&format!("Max{name}"))?)
            }
            Self::Cooldown(ability) => {
                let library = actor.library();
                let id = library.id(ability)?;
                let left = actor.cooldown(ability).ok()?.seconds();
                let share_left = if left > 0.0 { left / library.ability_stats(id).cooldown.seconds() } else { 0.0 };
                (library.display_name(id), 1.0 - share_left)
            }
            Self::Charge => actor.charging().map_or(("Charge".into(), 0.0), |charge| {
                (format!("Charge {}", charge.level), charge.held.seconds() / charge.ceiling.seconds())
            }),
        })
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Notice>()
        .add_systems(PostStartup, spawn)
        .add_systems(Update, (show_meters, show_statuses, take_news, show_notice).chain().after(CombatSystems));
}

fn text(words: &str, x: f32, y: f32) -> impl Bundle + use<> {
    (Text2d::new(words), TextFont::from_font_size(14.0), Anchor::CENTER_LEFT, Transform::from_xyz(x, y, 3.0))
}

fn spawn(mut commands: Commands, knight: Single<Entity, With<Knight>>, brute: Single<Entity, With<Brute>>) {
    let columns = [("Knight", *knight, &KNIGHTS_METERS[..]), ("Brute", *brute, &[HEALTH, POISE][..])];
    for ((title, fighter, meters), left) in columns.into_iter().zip(COLUMNS) {
        commands.spawn(text(title, left, TOP));
        for (row, &(meter, color)) in meters.iter().enumerate() {
            let y = TOP - ROW * (row + 1) as f32;
            let bar = |color, layer| {
                (Sprite::from_color(color, BAR), Anchor::CENTER_LEFT, Transform::from_xyz(left + LABEL_WIDTH, y, layer))
            };
            commands.spawn(bar(EMPTY, 3.0));
            let bar = commands.spawn(bar(color, 4.0)).id();
            commands.spawn((text("", left, y), MeterRow { fighter, meter, bar }));
        }
        commands.spawn((text("", left, -226.0), Status(fighter)));
    }
    commands.spawn((text("", COLUMNS[0], -272.0), TextColor(POISE.1), NoticeLine));
    commands.spawn(text(keys::HELP, COLUMNS[0], -TOP));
}

fn show_meters(combat: Res<Combat>, mut rows: Query<(&MeterRow, &mut Text2d)>, mut bars: Query<&mut Sprite>) {
    for (row, mut label) in &mut rows {
        let (words, share) = combat.actor(row.fighter).and_then(|actor| row.meter.read(actor)).unwrap_or_default();
        set_text(&mut label, words);
        if let Ok(mut bar) = bars.get_mut(row.bar) {
            bar.custom_size = Some(BAR * Vec2::new(share.clamp(0.0, 1.0) as f32, 1.0));
        }
    }
}

fn show_statuses(combat: Res<Combat>, mut statuses: Query<(&Status, &mut Text2d)>) {
    for (status, mut label) in &mut statuses {
        set_text(&mut label, combat.actor(status.0).and_then(describe).unwrap_or_default());
    }
}

/// The move that is playing, and the inputs that can follow it now.
fn describe(actor: &Actor) -> Option<String> {
    let library = actor.library();
    let montage = actor.playing()?;
    let phase = actor.phase().map(|phase| format!(", {phase:?}")).unwrap_or_default();
    let mut inputs: Vec<_> = actor.windows().filter_map(|window| Some(library.name(window.input?))).collect();
    inputs.sort_unstable();
    inputs.dedup();
    let next = if inputs.is_empty() { String::new() } else { format!("Next: {}", inputs.join(", ")) };
    Some(format!("{}, {:.2} s{phase}\n{next} ", library.display_name(montage.ability), montage.position.seconds()))
}

fn take_news(
    mut notice: ResMut<Notice>,
    knight: Single<Entity, With<Knight>>,
    mut events: MessageReader<CombatEvent>,
    mut bundles: MessageReader<BundleTaken>,
    mut failures: MessageReader<AssetLoadFailedEvent<CombatBundle>>,
) {
    for message in events.read().filter(|message| message.entity == *knight) {
        match message.event.kind {
            EventKind::PressExpired { input, .. } => {
                notice.0 =
                    format!("A press of {} did nothing. Press C, and the editor will say why.", message.name(input));
            }
            EventKind::Died { .. } => notice.0 = "The knight is dead. Press R to rise.".into(),
            EventKind::Respawned { .. } => notice.0.clear(),
            _ => {}
        }
    }
    if bundles.read().count() > 0 {
        notice.0 = "The game has taken a new export.".into();
    }
    if let Some(failure) = failures.read().last() {
        notice.0 = format!("{} cannot be read. The log says why.", failure.path);
    }
}

fn show_notice(notice: Res<Notice>, mut line: Single<&mut Text2d, With<NoticeLine>>) {
    set_text(&mut line, notice.0.clone());
}

/// Leaves a text alone if it is the same, so that it is not laid out again.
fn set_text(label: &mut Mut<Text2d>, words: String) {
    if label.0 != words {
        label.0 = words;
    }
}
