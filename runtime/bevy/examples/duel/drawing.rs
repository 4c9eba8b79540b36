//! The floor, the bodies, and the reach of the move that each is playing.

use std::time::Duration;

use bevy::prelude::*;
use combowright_bevy::runtime::{Actor, EventKind, Phase};
use combowright_bevy::{Combat, CombatEvent, CombatSystems};

use crate::game::{Body, Knight};

const PIXELS_A_METRE: f32 = 76.0;
const BACKGROUND: Color = Color::srgb(0.08, 0.08, 0.09);
const FLOOR: Color = Color::srgb(0.15, 0.15, 0.17);
const KNIGHT: Color = Color::srgb(0.45, 0.65, 0.95);
const BRUTE: Color = Color::srgb(0.85, 0.55, 0.3);
const STUNNED: Color = Color::WHITE;
const DEAD: Color = Color::srgb(0.3, 0.3, 0.3);
/// How long a blow's damage is shown.
const NUMBER_LIFE: Duration = Duration::from_millis(900);

/// The shapes that show one body.
#[derive(Component)]
struct Figure {
    color: Color,
    disc: Entity,
    /// The reach and the arc of the hit that is coming.
    sector: Entity,
    shown_hit: Option<(f64, f64)>,
}

/// The damage of a blow, which drifts up from its victim.
#[derive(Component)]
struct Number(Timer);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(BACKGROUND))
        .add_systems(Startup, spawn_floor)
        .add_systems(Update, (spawn_numbers, drift_numbers).after(CombatSystems))
        .add_systems(PostUpdate, (spawn_figures, draw_figures).chain().before(TransformSystems::Propagate));
}

fn spawn_floor(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Sprite::from_color(FLOOR, Body::HALF_FLOOR * 2.0 * PIXELS_A_METRE),
        Transform::from_xyz(0.0, 0.0, -1.0),
    ));
}

fn spawn_figures(
    mut commands: Commands,
    bodies: Query<(Entity, Has<Knight>), Added<Body>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (entity, is_knight) in &bodies {
        let mut shape = |mesh: Mesh, color: Color| (Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(color)));
        let color = if is_knight { KNIGHT } else { BRUTE };
        let nose = Triangle2d::new(Vec2::new(0.0, 0.9), Vec2::new(-0.35, 0.3), Vec2::new(0.35, 0.3));
        let nose = (shape(nose.into(), BACKGROUND), Transform::from_xyz(0.0, 0.0, 0.1));
        let disc = commands.spawn(shape(Circle::new(1.0).into(), color)).with_child(nose).id();
        let sector = commands.spawn(shape(Circle::new(1.0).into(), Color::NONE)).id();
        commands.entity(entity).insert(Figure { color, disc, sector, shown_hit: None });
    }
}

fn draw_figures(
    combat: Res<Combat>,
    mut bodies: Query<(Entity, &Body, &mut Figure)>,
    mut shapes: Query<(&mut Transform, &mut Mesh2d, &MeshMaterial2d<ColorMaterial>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (entity, body, mut figure) in &mut bodies {
        let Some(actor) = combat.actor(entity) else { continue };
        let hit = first_hit(actor);
        if std::mem::replace(&mut figure.shown_hit, hit) != hit
            && let Some((_, arc)) = hit
            && let Ok((_, mut mesh, _)) = shapes.get_mut(figure.sector)
        {
            mesh.0 = meshes.add(CircularSector::from_degrees(1.0, arc as f32));
        }
        let disc = (figure.disc, body.radius, 1.0, body_color(actor, figure.color));
        let sector = (figure.sector, hit.map_or(0.0, |(reach, _)| reach as f32), 0.0, phase_color(actor.phase()));
        for (shape, radius, layer, color) in [disc, sector] {
            let Ok((mut transform, _, material)) = shapes.get_mut(shape) else { continue };
            *transform = Transform {
                translation: (body.position * PIXELS_A_METRE).extend(layer),
                rotation: Quat::from_rotation_z(Vec2::Y.angle_to(body.facing)),
                scale: Vec2::splat(radius * PIXELS_A_METRE).extend(1.0),
            };
            if let Some(mut material) = materials.get_mut(&material.0) {
                material.color = color;
            }
        }
    }
}

/// The reach and the arc of the first hit of the ability that a character plays.
fn first_hit(actor: &Actor) -> Option<(f64, f64)> {
    let library = actor.library();
    let hit = library.bundle().abilities.get(library.name(actor.playing()?.ability))?.hits.first()?;
    Some((hit.reach?, hit.arc))
}

fn body_color(actor: &Actor, own: Color) -> Color {
    if actor.has_tag("State.Dead") {
        DEAD
    } else if actor.has_tag("State.Hitstun") || actor.has_tag("State.Staggered") {
        STUNNED
    } else {
        own
    }
}

/// The editor's colours.
fn phase_color(phase: Option<Phase>) -> Color {
    match phase {
        Some(Phase::Startup) => Color::srgba(0.3, 0.8, 0.4, 0.12),
        Some(Phase::Active) => Color::srgba(0.95, 0.25, 0.2, 0.5),
        Some(Phase::Recovery) => Color::srgba(0.3, 0.5, 0.95, 0.08),
        _ => Color::NONE,
    }
}

fn spawn_numbers(mut commands: Commands, mut events: MessageReader<CombatEvent>, bodies: Query<&Body>) {
    for message in events.read() {
        let EventKind::HitTaken { damage, defence, .. } = message.event.kind else { continue };
        let Ok(body) = bodies.get(message.entity) else { continue };
        let defence = defence.map_or("", |tag| message.name(tag).trim_start_matches("State."));
        let place = (body.position + Vec2::Y * (body.radius + 0.2)) * PIXELS_A_METRE;
        commands.spawn((
            Number(Timer::new(NUMBER_LIFE, TimerMode::Once)),
            Text2d::new(format!("{damage:.0} {defence}")),
            Transform::from_translation(place.extend(2.0)),
        ));
    }
}

fn drift_numbers(mut commands: Commands, time: Res<Time>, mut numbers: Query<(Entity, &mut Number, &mut Transform)>) {
    for (entity, mut number, mut transform) in &mut numbers {
        transform.translation.y += PIXELS_A_METRE / 2.0 * time.delta_secs();
        if number.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
