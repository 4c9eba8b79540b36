//! A sample's export, and a game that plays it frame by frame.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use combowright_bevy::runtime::{Actor, EventKind};
use combowright_bevy::{Combat, CombatBundle, CombatEvent, Fighter};
use tempfile::TempDir;

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder with a copy of a sample in `project`, and its export in `export`.
pub struct Sample(TempDir);

impl Sample {
    pub fn new(name: &str) -> Self {
        let sample = Self(TempDir::new().unwrap());
        sample.call(&format!("new project --sample {name}"));
        sample.export();
        sample
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Runs the editor's command line in the folder, and returns what it printed.
    pub fn call(&self, arguments: &str) -> String {
        let program = std::env::var_os("COMBOWRIGHT").map_or(repository().join("target/debug/combowright"), Into::into);
        let output = Command::new(&program).args(arguments.split(' ')).current_dir(self.0.path()).output();
        let output = output.unwrap_or_else(|error| panic!("{}: {error}. Build the editor first", program.display()));
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn export(&self) {
        self.call("export project --out export");
    }

    /// Sets a value in one of the folder's JSON files.
    pub fn edit(&self, file: &str, pointer: &str, value: impl Into<serde_json::Value>) {
        let mut json: serde_json::Value = serde_json::from_slice(&std::fs::read(self.path(file)).unwrap()).unwrap();
        *json.pointer_mut(pointer).unwrap() = value.into();
        std::fs::write(self.path(file), json.to_string()).unwrap();
    }
}

/// An app whose time passes only when a test plays it.
pub struct Game {
    pub app: App,
    pub bundle: Handle<CombatBundle>,
}

/// Every message of a kind so far.
#[derive(Resource)]
struct Log<M: Message>(Vec<M>);

impl Game {
    /// Starts a game, and waits for its bundle.
    pub fn new<M>(sample: &Sample, plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut app = App::new();
        let folder = sample.path("export").canonicalize().unwrap();
        app.add_plugins((MinimalPlugins, AssetPlugin { file_path: folder.display().to_string(), ..default() }));
        app.add_plugins(plugins);
        let bundle = app.world().resource::<AssetServer>().load("bundle.json");
        let mut game = Self { app, bundle };
        game.log::<CombatEvent>();
        game.wait_until("the bundle loads", |game| game.loaded().is_some());
        game
    }

    /// From now on, keeps each message of a kind.
    pub fn log<M: Message + Clone>(&mut self) {
        let keep = |mut messages: MessageReader<M>, mut log: ResMut<Log<M>>| log.0.extend(messages.read().cloned());
        self.app.insert_resource(Log::<M>(Vec::new())).add_systems(Last, keep);
    }

    pub fn logged<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<Log<M>>().0
    }

    /// The newest bundle.
    pub fn loaded(&self) -> Option<&CombatBundle> {
        self.app.world().resource::<Assets<CombatBundle>>().get(&self.bundle)
    }

    pub fn frame(&mut self, length: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        self.app.update();
    }

    pub fn play(&mut self, millis: u64) {
        for _ in 0..Duration::from_millis(millis).as_nanos().div_ceil(FRAME.as_nanos()) {
            self.frame(FRAME);
        }
    }

    /// Lets files load, while the game's time stands still.
    pub fn wait_until(&mut self, what: &str, has_happened: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !has_happened(self) {
            assert!(Instant::now() < deadline, "waited in vain until {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.frame(Duration::ZERO);
        }
    }

    pub fn spawn(&mut self, components: impl Bundle) -> Entity {
        self.app.world_mut().spawn(components).id()
    }

    pub fn spawn_fighter(&mut self, character: &str) -> Entity {
        self.spawn(Fighter::new(self.bundle.clone(), character))
    }

    /// The one entity that has a component.
    pub fn find<C: Component>(&mut self) -> Entity {
        self.app.world_mut().query_filtered::<Entity, With<C>>().single(self.app.world()).unwrap()
    }

    pub fn fighter(&mut self, entity: Entity) -> Mut<'_, Fighter> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn tap(&mut self, entity: Entity, input: &str) {
        self.fighter(entity).press(input);
        self.fighter(entity).release(input);
    }

    pub fn actor(&self, entity: Entity) -> Option<&Actor> {
        self.app.world().resource::<Combat>().actor(entity)
    }

    pub fn events(&self, entity: Entity) -> impl Iterator<Item = &CombatEvent> {
        self.logged::<CombatEvent>().iter().filter(move |message| message.entity == entity)
    }

    pub fn trace(&self, entity: Entity) -> String {
        self.events(entity).map(|message| message.event.to_trace_line(&message.library) + "\n").collect()
    }

    /// The damage of each hit that a fighter has landed.
    pub fn damage_dealt(&self, entity: Entity) -> Vec<f64> {
        let damage = |message: &CombatEvent| match message.event.kind {
            EventKind::Hit { damage, .. } => Some(damage),
            _ => None,
        };
        self.events(entity).filter_map(damage).collect()
    }
}

/// Compares two traces, and shows the first line that differs.
#[track_caller]
pub fn assert_same_trace(played: &str, expected: &str, what: &str) {
    for (index, (played, expected)) in played.lines().zip(expected.lines()).enumerate() {
        assert_eq!(played, expected, "{what}, line {}", index + 1);
    }
    assert_eq!(played.lines().count(), expected.lines().count(), "{what}: the number of lines");
}
