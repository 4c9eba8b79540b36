//! What happens when an animator and a designer each go on working.

use std::fs;

use combowright_project::import::animations::{Side, sync};
use combowright_project::{Edit, Severity, Symbol};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{ability_ids, game, hits, import, roles};
use crate::engines::uasset::{self, Package};
use crate::fixture::{Fixture, empty};

/// The notifies of the second attack, timed from its section's start.
type Notifies<'a> = &'a [(&'a str, f32, f32)];

const AT_FIRST: Notifies<'_> =
    &[("Trace", 0.2, 0.1), ("Trace", 0.4, 0.1), ("Open", 0.6, 0.0), ("Close", 0.9, 0.0), ("Dodge", 0.0, 0.1)];

/// A project that has imported a montage of two attacks, of which the second is a step.
struct Team {
    project: Fixture,
    game: TempDir,
    saves: usize,
}

fn montage(length: f32, notifies: Notifies<'_>) -> Package {
    let rate = uasset::Value::Struct("FrameRate", vec![("Numerator", uasset::Value::Int(30))]);
    let montage = Package::montage("Combo", 1.0 + length).with("CommonTargetFrameRate", rate);
    let montage = montage.section("One", 0.0, "None").section("Two", 1.0, "None").notify("Trace", 0.25, 0.25);
    notifies.iter().fold(montage, |montage, &(name, at, duration)| montage.notify(name, 1.0 + at, duration))
}

impl Team {
    fn new() -> Self {
        let game = game(&[("Combo", montage(1.0, AT_FIRST))]);
        let mut project = empty();
        import(&mut project, game.path(), &roles("Trace=hit Open=window-open Close=window-close Dodge=tag:Dodging"));
        project.saved();
        Self { project, game, saves: 0 }
    }

    /// The file gets another size each time, since a file system's clock may not have moved on.
    fn animator_saves(&mut self, mut package: Package) {
        self.saves += 1;
        package.spare_names = self.saves * 50;
        package.write(&self.game.path().join("Content/Combo.uasset"));
        self.project.reload();
    }

    fn take(&mut self, side: Option<Side>) {
        let merges = sync::merges(&self.project);
        let edit: Edit = merges.iter().map(|merge| merge.edit(self.project.project(), |_| side)).collect();
        self.project.apply(&edit);
    }

    fn drift(&self) -> Vec<&str> {
        let drift = self.project.problems().iter().filter(|problem| problem.code.word() == "source_drift");
        drift.map(|problem| problem.message.as_str()).collect()
    }

    fn values<const N: usize>(&self, paths: [&str; N]) -> Value {
        paths.iter().map(|path| self.project.value(path)).collect()
    }
}

#[test]
fn what_moved_is_a_warning_and_is_taken_in_one_step_that_keeps_the_tuning() {
    let mut team = Team::new();
    team.project.patch(json!({ "ability/Two/hits/0/damage": 25, "ability/Two/hits/1/until": 0.55, "combo/Combo/steps/Two/window/open": 0.7 }));
    assert_eq!(team.project.codes(), [""; 0]);
    let tuned = team.project.project().clone();

    team.animator_saves(montage(
        1.25,
        &[("Trace", 0.25, 0.1), ("Trace", 0.4, 0.1), ("Open", 0.6, 0.0), ("Close", 1.1, 0.0), ("Dodge", 0.0, 0.2)],
    ));

    let words = "In Content/Combo.uasset, the length changed from 60f to 75f; hit 1 moved from 12f–18f to 15f–21f; \
                 Dodging moved from 0f–6f to 0f–12f; the window's closing moved from 54f to 66f.";
    assert_eq!((team.drift(), team.project.count(Severity::Warning)), (vec![words], 1));
    let fix = team.project.problems()[0].fix.clone().unwrap();
    team.project.apply(&fix.edit);
    assert_eq!(hits(&team.project, "Two"), json!([[0.25, 0.35], [0.4, 0.55]]));
    assert_eq!(team.values(["ability/Two/hits/0/damage", "ability/Two/montage/windows/0/end"]), json!([25.0, 0.2]));
    assert_eq!(
        team.values(["ability/Two/phases/active_start", "ability/Two/phases/recovery_end"]),
        json!([0.25, 1.25])
    );
    assert_eq!(team.project.value("combo/Combo/steps/Two/window"), json!({ "open": 0.7, "close": 1.1 }));
    assert_eq!(
        (team.project.value("combo/Combo/steps/Two/phases/recovery_end"), team.project.codes()),
        (json!(1.1), vec![])
    );
    team.project.undo();
    assert_eq!(team.project.project().differences(&tuned), []);
}

#[test]
fn where_both_changed_nothing_is_taken_until_someone_chooses() {
    for (side, expected) in [(Side::Project, 0.15), (Side::Engine, 0.25)] {
        let mut team = Team::new();
        team.project.patch(json!({ "ability/Two/hits/0/at": 0.15, "ability/Two/phases/startup_end": 0.15, "ability/Two/phases/active_start": 0.15 }));
        let mut notifies = AT_FIRST.to_vec();
        notifies[0].1 = 0.25;
        notifies[2].1 = 0.65;
        team.animator_saves(montage(1.0, &notifies));

        team.take(None);

        assert_eq!(team.values(["ability/Two/hits/0/at", "combo/Combo/steps/Two/window/open"]), json!([0.15, 0.65]));
        assert_eq!(
            team.drift(),
            ["In Content/Combo.uasset, hit 1 moved from 12f–18f to 15f–21f, which conflicts with 9f–18f here."]
        );
        team.take(Some(side));
        assert_eq!(
            team.values(["ability/Two/hits/0/at", "ability/Two/phases/active_start"]),
            json!([expected, expected])
        );
        assert_eq!(team.drift(), [""; 0]);
    }
}

#[test]
fn hits_keep_their_own_damage_when_others_are_added_or_removed_around_them() {
    let mut team = Team::new();
    team.project.patch(json!({ "ability/Two/hits/1/damage": 25 }));
    let damage =
        |team: &Team| Vec::from_iter(team.project.project().ability("Two").unwrap().hits.iter().map(|hit| hit.damage));

    team.animator_saves(montage(1.0, &[&[("Trace", 0.05, 0.05)], AT_FIRST].concat()));
    team.take(None);
    assert_eq!(damage(&team), [10.0, 10.0, 25.0]);

    team.animator_saves(montage(1.0, &AT_FIRST[1..]));
    team.take(None);
    assert_eq!(damage(&team), [25.0]);

    // Removing this one would lose its damage, so that is asked about.
    team.animator_saves(montage(1.0, &AT_FIRST[2..]).notify("Trace", 0.6, 0.0).section("Two", 1.0, "None"));
    team.take(None);
    assert_eq!((damage(&team), team.drift().len()), (vec![25.0], 1));
}

#[test]
fn an_edge_from_each_side_never_makes_a_window_that_closes_before_it_opens() {
    let mut team = Team::new();
    team.project.patch(json!({ "combo/Combo/steps/Two/window/close": 0.7 }));
    let mut notifies = AT_FIRST.to_vec();
    notifies[2].1 = 0.8;

    team.animator_saves(montage(1.0, &notifies));
    team.take(None);

    assert_eq!(team.project.value("combo/Combo/steps/Two/window"), json!({ "open": 0.6, "close": 0.7 }));
    assert!(team.drift()[0].contains("conflicts with its tuning here"));
}

#[test]
fn the_list_for_the_animator_is_in_the_montages_own_frames_and_empties_once_it_is_followed() {
    let mut team = Team::new();
    assert!(sync::to_move(&team.project).is_empty());
    team.project.patch(json!({ "ability/Two/hits/0/at": 0.1, "combo/Combo/steps/Two/window/open": 0.5 }));

    let lists = sync::to_move(&team.project);

    let expected = "Combo in Content/Combo.uasset, at 30 frames a second\n  \
                    Move Trace from frames 36–39 to frames 33–39 (hit 1 of Two).\n  \
                    Move Open from frame 48 to frame 45 (the window's opening of Two).";
    assert_eq!(Vec::from_iter(lists.iter().map(ToString::to_string)), [expected]);
    let mut notifies = AT_FIRST.to_vec();
    notifies[0] = ("Trace", 0.1, 0.2);
    notifies[2].1 = 0.5;
    team.animator_saves(montage(1.0, &notifies));
    assert_eq!((sync::to_move(&team.project).len(), team.drift()), (0, vec![]));
}

#[test]
fn a_missing_game_is_a_note_a_missing_file_a_warning_and_importing_finds_the_new_place() {
    let mut team = Team::new();
    let elsewhere = TempDir::new().unwrap();
    fs::rename(team.game.path().join("Content/Combo.uasset"), elsewhere.path().join("Combo.uasset")).unwrap();
    team.project.reload();
    assert_eq!(team.project.codes(), ["missing_source"; 2]);

    fs::remove_dir_all(team.game.path()).unwrap();
    team.project.workspace = team.project.reopened();
    assert_eq!((team.project.codes(), team.project.count(Severity::Note)), (vec!["missing_game_folder"], 1));

    import(&mut team.project, elsewhere.path(), &roles(""));
    assert_eq!((ability_ids(&team.project), team.project.codes()), (vec!["One", "Two"], vec![]));
}

#[test]
fn renaming_an_ability_or_a_tag_is_no_drift_and_a_change_to_a_sequence_is() {
    let mut team = Team::new();
    team.project.apply(&Edit::Rename(Symbol::Tag("Dodging".into()), "Evading".into()));
    team.project
        .apply(&Edit::Rename(Symbol::Asset(combowright_project::AssetKind::Ability.key("Two")), "Cross".into()));
    assert_eq!(team.project.codes(), [""; 0]);
    team.animator_saves(montage(1.0, AT_FIRST).segment("/Game/Raw/Swing", [0.0, 1.0, 0.0, 1.0], 1));
    assert_eq!(team.drift(), [""; 0]);

    Package::new("AnimSequence", "Swing")
        .notify("Trace", 0.75, 0.0)
        .write(&team.game.path().join("Content/Raw/Swing.uasset"));
    team.project.reload();

    assert_eq!(team.drift(), ["In Content/Combo.uasset, hit 2 was added at 45f."]);
}

#[test]
fn after_a_game_has_moved_clips_of_one_name_go_back_to_their_own_abilities() {
    let attack = |at| Package::montage("Attack", 1.0).notify("Trace", at, 0.0);
    let clips = [("Enemy/Attack", attack(0.25)), ("Hero/Attack", attack(0.5))];
    let mut project = empty();
    import(&mut project, game(&clips).path(), &roles("Trace=hit"));
    let moved = game(&clips);

    import(&mut project, moved.path(), &roles(""));

    assert_eq!((ability_ids(&project), project.codes()), (vec!["Attack", "Hero_Attack"], vec![]));
    assert_eq!(
        [hits(&project, "Attack"), hits(&project, "Hero_Attack")],
        [json!([[0.25, null]]), json!([[0.5, null]])]
    );
}

#[test]
fn a_montage_that_was_renamed_in_unreal_is_followed_through_its_redirector() {
    let attack = |name| Package::montage(name, 1.0).notify("Trace", 0.25, 0.0);
    let game = game(&[("Slash", attack("Slash"))]);
    let mut project = empty();
    import(&mut project, game.path(), &roles("Trace=hit"));
    project.saved();
    attack("Cut").write(&game.path().join("Content/Moves/Cut.uasset"));
    crate::engines::unreal::redirector("/Game/Moves/Cut").write(&game.path().join("Content/Slash.uasset"));
    project.reload();
    assert_eq!(project.codes(), ["missing_source"]);

    import(&mut project, game.path(), &roles(""));

    assert_eq!((ability_ids(&project), project.codes()), (vec!["Slash"], vec![]));
    assert_eq!(project.value("ability/Slash/montage/path"), "/Game/Moves/Cut.Cut");
}
