//! The balance diff: its words, its consequences, reverting a change, and reading a git revision.

use combowright_project::analysis::diff::{Change, Style, consequences, edits, groups};
use combowright_project::editing::timeline::set_time;
use combowright_project::storage::git::{GitError, folder_at, recent_commits};
use combowright_project::{Edit, Project, Symbol};
use combowright_runtime::Time;
use combowright_runtime::assets::Bundle;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, git, place, repository, small};
use crate::random;

fn lines(changes: &[Change], style: Style) -> Vec<String> {
    groups(changes).flat_map(|group| group.lines(style)).collect()
}

fn edited(mut fixture: Fixture, values: Value) -> (Project, Fixture) {
    let old = fixture.project().clone();
    fixture.patch(values);
    (old, fixture)
}

fn words(fixture: Fixture, values: Value) -> Vec<String> {
    let (old, fixture) = edited(fixture, values);
    lines(&edits(&old, fixture.project()), Style::Text)
}

fn with_phases() -> Fixture {
    small().with(json!({ "ability/jab/phases": { "startup_end": 0.2, "active_start": 0.2, "active_end": 0.4, "recovery_end": 1 } }))
}

#[test]
fn a_move_is_told_in_frames_and_so_is_the_variant_that_inherits_it() {
    let fixture = with_phases().with(json!({ "ability/slow": { "based_on": "jab", "play_rate": 0.5 } }));
    let sooner = 10.0 / 60.0;
    let values = json!({ "ability/jab/phases/startup_end": sooner, "ability/jab/phases/active_start": sooner, "ability/jab/hits/0/damage": 12 });

    let expected = [
        "Jab: startup 12 to 10 frames, active 12 to 14 frames, damage 10 to 12",
        "Slow (from jab): startup 24 to 20 frames, active 24 to 28 frames, damage 10 to 12",
    ];
    assert_eq!(words(fixture, values), expected);
}

#[test]
fn steps_transitions_and_items_are_named_as_a_designer_would() {
    let values = json!({
        "combo/c/steps/two/window/open": 0.5, "combo/c/steps/two/transitions/0/priority": 2, "combo/c/steps/four": { "ability": "hook" },
        "combo/c/entry": [{ "to": "three", "input": "H" }, { "to": "two", "input": "L" }],
        "ability/hook/hits": [{ "at": 0.1 }, { "at": 0.3, "damage": 30 }], "character/hero/attributes/Stamina": 60
    });

    let expected = [
        "Hook: hit 1 added",
        "Combo c: handshake to three (H) added, step four added, step two transition window opens 24 to 30 frames, step two to three (L) priority 0 to 2",
        "Character hero: attributes Stamina 50 to 60",
    ];
    assert_eq!(words(small(), values), expected);
}

#[test]
fn layout_notes_ids_flattening_and_exporting_are_no_change() {
    let (old, mut fixture) = edited(
        small().with(json!({ "ability/slow": { "based_on": "cross" } })),
        json!({
            "combo/c/steps/two/position": [5, 5], "combo/c/notes": "Hello", "combo/c/entry/0/id": "other", "combo/c/entry/0/notes": "Hello",
            "combo/c/comments": [{ "text": "Hello" }], "ability/jab/montage/clip": { "name": "jab" }, "ability/jab/unknown": 1
        }),
    );
    fixture.apply(&Edit::SetBase(place("ability/slow").key, None));
    assert_eq!(edits(&old, fixture.project()), []);

    let bundle = Project::of_bundle(&Bundle::from_json(&fixture.project().bundle_text()).unwrap());
    assert_eq!(lines(&edits(&bundle, fixture.project()), Style::Text), ["Recording string: added"]);
}

#[test]
fn a_rename_is_told_as_one_and_users_text_stays_text() {
    let mut fixture = small();
    let old = fixture.project().clone();
    fixture.apply(&Edit::Rename(Symbol::Asset(place("augment/boost").key), "[big]_@one".into()));

    let changes = edits(&old, fixture.project());
    assert_eq!(lines(&changes, Style::Text), ["Augment [big]_@one: renamed from boost"]);
    assert_eq!(lines(&changes, Style::Markdown), [r"- **Augment \[big\]\_\@one**: renamed from boost"]);
}

#[test]
fn the_consequences_are_true_combos_routes_best_damage_and_outcomes() {
    let values = json!({ "ability/jab/hits/0/hitstun": 0.6, "combo/c/steps/two/transitions": [] });
    let (old, fixture) = edited(small(), values);
    let found = consequences(&old, fixture.project(), &edits(&old, fixture.project()), &|_| true).unwrap();

    let words: Vec<_> = found.iter().map(|change| format!("{}: {}", change.asset(), change.words)).collect();
    let expected = [
        "combos/c: jab to two (L) became a true combo (advantage none to 6f)",
        "characters/hero: best damage 60 to 30 (jab > cross)",
        "characters/hero: route jab > cross > hook died",
    ];
    assert_eq!(words[..3], expected);
    assert!(words[3].starts_with("recordings/string: its outcome changed: "), "{words:?}");
    assert_eq!(consequences(&old, fixture.project(), &edits(&old, fixture.project()), &|_| false), None);
}

#[test]
fn reverting_a_retimed_startup_takes_back_all_that_followed_it() {
    let mut fixture = with_phases();
    let old = fixture.project().clone();
    fixture.apply(&set_time(&old, &place("ability/jab/phases/active_start"), Time::from_millis(300)).unwrap());

    let startup = edits(&old, fixture.project()).into_iter().find(|change| change.what == "startup").unwrap();
    fixture.apply(&startup.revert(fixture.project()).unwrap());
    assert_eq!(edits(&old, fixture.project()), []);
}

#[test]
fn reverting_one_change_after_another_leads_from_any_project_back_to_any_other() {
    let without_ids = |project: &Project| {
        let text = project.bundle_text();
        text.lines().filter(|line| !line.contains("\"id\"")).map(String::from).collect::<Vec<_>>()
    };
    for seed in 0..6 {
        let [old, mut new] = [seed, seed + 100].map(|seed| {
            let mut fixture = small();
            random::full_project(&mut fixture, &mut Rng::with_seed(seed));
            fixture.project().clone()
        });
        for _ in 0..1000 {
            // From the last, so that a figure is set only once the fields that it comes from are back.
            let changes = edits(&old, &new);
            let Some(edit) = changes.iter().rev().find_map(|change| change.revert(&new)) else { break };
            new = new.edited(&edit).unwrap();
        }
        assert_eq!(lines(&edits(&old, &new), Style::Text), [""; 0], "seed {seed}");
        assert_eq!(without_ids(&old), without_ids(&new), "seed {seed}");
    }
}

#[test]
fn a_revision_is_read_through_git_and_each_failure_says_why() {
    let mut fixture = repository();
    let root = fixture.folder.path().to_owned();
    let first = fixture.project().clone();
    fixture.patch(json!({ "ability/slash/hits/0/damage": 12, "ability/斬 り": { "based_on": "slash" } }));
    fixture.saved();
    for arguments in ["add .", "commit -m stronger"] {
        git(&fixture, arguments);
    }

    assert_eq!(folder_at(&root, "HEAD~1").unwrap().project.differences(&first), []);
    assert_eq!(folder_at(&root, "main").unwrap().project.differences(fixture.project()), []);
    assert_eq!(recent_commits(&root, 5).unwrap()[0].subject, "stronger");
    for revision in ["nowhere", "--output=x", "", "HEAD~9", "a commit", "main@{9}"] {
        assert!(matches!(folder_at(&root, revision), Err(GitError::NoSuchRevision(_))), "{revision}");
    }
    assert!(matches!(folder_at(&root.join("combos"), "HEAD"), Err(GitError::NoProject(_))));
    assert!(matches!(folder_at(small().folder.path(), "HEAD"), Err(GitError::NoRepository(..))));
}
