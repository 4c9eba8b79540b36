//! Tags that go back and forth between a project and a game's Config folder.

use combowright_project::export::Target;
use combowright_project::import::{Effect, Plan, tags};
use combowright_project::{Edit, Symbol};
use serde_json::json;

use crate::exporting::export;
use crate::fixture::{Fixture, empty, small};
use crate::importing::lines;

const GAME_INI: &str = "+GameplayTagList=(Tag=\"Buff.Fire.Hot\")\n+GameplayTagList=(Tag=\"Buff.Ice\")\n";

fn import(fixture: &mut Fixture, name: &str) -> Plan {
    let path = fixture.path(name);
    fixture.import(|project| tags(project, &path))
}

fn with_game_tags() -> Fixture {
    let mut fixture = empty();
    fixture.file("DefaultGameplayTags.ini", GAME_INI);
    import(&mut fixture, "DefaultGameplayTags.ini");
    fixture
}

fn rename(fixture: &mut Fixture, old: &str, new: &str) {
    fixture.apply(&Edit::Rename(Symbol::Tag(old.into()), new.into()));
}

fn catalog(fixture: &Fixture) -> Vec<&str> {
    fixture.project().settings().tags.iter().map(|declaration| declaration.tag.as_str()).collect()
}

fn redirects(fixture: &Fixture) -> Vec<String> {
    fixture.project().tag_redirects().iter().map(|redirect| format!("{} > {}", redirect.old, redirect.new)).collect()
}

#[test]
fn a_renamed_tag_does_not_come_back_with_the_games_list() {
    let mut fixture = with_game_tags();
    rename(&mut fixture, "Buff", "Boon");
    fixture.saved();
    fixture.workspace = fixture.reopened();

    let plan = import(&mut fixture, "DefaultGameplayTags.ini");

    assert!(plan.is_empty());
    assert_eq!(catalog(&fixture), ["Boon.Fire.Hot", "Boon.Ice"]);
    assert!(
        lines(&plan, Effect::Note).contains(&"Buff.Ice was renamed to Boon.Ice in this project, so it is not added.")
    );
}

#[test]
fn the_export_redirects_a_renamed_tag_and_each_tag_below_it() {
    let mut fixture = with_game_tags();
    rename(&mut fixture, "Buff.Fire", "Buff.Flame");

    export(&fixture, Target::Unreal);

    let expected = "[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagRedirects=(OldTagName=\"Buff.Fire\",NewTagName=\"Buff.Flame\")
+GameplayTagRedirects=(OldTagName=\"Buff.Fire.Hot\",NewTagName=\"Buff.Flame.Hot\")
";
    assert_eq!(fixture.text("out/CombowrightRedirects.ini"), expected);
    assert!(!fixture.project().bundle_text().contains("Buff.Fire"));
    assert!(!fixture.text("out/DT_CombowrightSettings.json").contains("Buff.Fire"));

    let mut other = with_game_tags();
    other.import(|project| tags(project, &fixture.path("out")));
    assert_eq!(catalog(&other), ["Buff.Flame.Hot", "Buff.Ice"]);
}

#[test]
fn a_tag_renamed_twice_is_redirected_to_its_last_name_and_one_renamed_back_stays() {
    let mut fixture = with_game_tags();
    rename(&mut fixture, "Buff.Ice", "Buff.Frost");
    rename(&mut fixture, "Buff.Frost", "Buff.Cold");
    assert_eq!(redirects(&fixture), ["Buff.Frost > Buff.Cold", "Buff.Ice > Buff.Cold"]);
    export(&fixture, Target::Unreal);

    rename(&mut fixture, "Buff.Cold", "Buff.Ice");
    let stale_export = import(&mut fixture, "out");

    assert_eq!(redirects(&fixture), ["Buff.Cold > Buff.Ice", "Buff.Frost > Buff.Ice"]);
    assert!(stale_export.is_empty(), "{:?}", stale_export.lines);
}

#[test]
fn an_old_name_that_is_declared_again_is_not_redirected() {
    let mut fixture = with_game_tags();
    rename(&mut fixture, "Buff.Ice", "Buff.Frost");
    export(&fixture, Target::Unreal);
    fixture.patch(
        json!({ "settings/tags": [{ "tag": "Buff.Fire.Hot" }, { "tag": "Buff.Frost" }, { "tag": "Buff.Ice" }] }),
    );

    let stale_export = import(&mut fixture, "out");
    export(&fixture, Target::Unreal);

    assert!(stale_export.is_empty(), "{:?}", stale_export.lines);
    assert!(!fixture.path("out/CombowrightRedirects.ini").exists());
    assert!(!fixture.text("out/Tags/Combowright.ini").contains("Redirects"));
}

#[test]
fn importing_the_exported_ini_adds_neither_the_built_in_tags_nor_the_inputs() {
    let mut fixture = small();
    export(&fixture, Target::Unreal);
    fixture.file("Renamed.ini", fixture.text("out/Tags/Combowright.ini"));

    for source in ["out", "Renamed.ini"] {
        let plan = import(&mut fixture, source);
        assert!(plan.is_empty(), "{source}: {:?}", plan.lines);
    }
}
