//! The proofs beside a bundle, Unreal's tables and the sheet.

use combowright_project::analysis::moves::{Column, Move, poise};
use combowright_project::analysis::preview::outcome::Outcome;
use combowright_project::export::{ApiMacro, ExportOptions, Fate, Target};
use combowright_project::import::moves::{Options, moves};
use combowright_project::import::tags;
use combowright_project::{AssetKind, Project};
use serde_json::{Value, json};

use crate::fixture::{Fixture, SAMPLES, empty, sample, small};

pub fn export(fixture: &Fixture, target: Target) -> combowright_project::export::Export {
    fixture.export(&fixture.path("out"), target).unwrap()
}

#[test]
fn only_recordings_that_play_as_accepted_stand_beside_the_bundle() {
    let mut fixture = small();
    assert_eq!(export(&fixture, Target::Json).files.len(), 2);
    let outcome = Outcome::of(fixture.library(), fixture.project().recording("string").unwrap()).unwrap();
    fixture.apply(&outcome.accept(&AssetKind::Recording.key("string")));
    let fates =
        |fixture: &Fixture| export(fixture, Target::Json).files.into_iter().map(|(fate, _)| fate).collect::<Vec<_>>();
    assert_eq!(fates(&fixture), [Fate::Same, Fate::Same, Fate::Added, Fate::Added]);
    assert!(fixture.text("out/proofs/string.trace.jsonl").contains(r#""event":"hit","ability":"hook","damage":30.0"#));
    fixture.patch(json!({ "ability/hook/hits/0/damage": 31 }));
    assert_eq!(fates(&fixture), [Fate::Changed, Fate::Same, Fate::Removed, Fate::Removed]);
}

#[test]
fn an_export_that_changes_nothing_does_not_wake_a_game_that_watches_the_bundle() {
    let fixture = small();
    export(&fixture, Target::Json);
    let path = fixture.path("out/bundle.json");
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();

    export(&fixture, Target::Json);

    assert_eq!(path.metadata().unwrap().modified().unwrap(), long_ago);
}

#[test]
fn a_sheet_imports_again_to_the_same_numbers() {
    let numbers = |project: &Project, id: &str| {
        let row = Move::of(project, &AssetKind::Ability.key(id))
            .unwrap()
            .figures
            .into_iter()
            .filter(|(column, _)| !column.is_advantage() && *column != Column::Reach);
        let poise = poise(project.ability(id).unwrap()).map(|poise| format!("{poise:.6}"));
        row.map(|(column, figure)| format!("{column:?} {:.8}", figure.amount())).chain(poise).collect::<Vec<_>>()
    };
    for fixture in SAMPLES.map(sample) {
        export(&fixture, Target::Sheet);
        let path = fixture.path("out/moves.csv");
        let mut fresh = empty();
        let again = moves(fixture.project(), &path, &Options::default()).unwrap();
        assert!(again.is_empty(), "{:?}", again.lines);
        fresh.import(|project| moves(project, &path, &Options::default()));
        for (key, _) in fixture.project().abilities() {
            let before = numbers(fixture.project(), &key.id);
            let after = numbers(fresh.project(), &key.id);
            assert!(before.iter().all(|number| after.contains(number)), "{key}: {before:?} became {after:?}");
        }
    }
}

#[test]
fn users_text_stays_text() {
    let names = ["=SUM(A1)", "+1", "-2", "@home", "'=3", "a, b; c"];
    let comment = "Says \"hi\", it's a \\ (一)\n+GameplayTagList=(Tag=\"Smuggled\")";
    let mut fixture = small().with(json!({ "settings/tags/0/comment": comment }));
    let header = |fixture: &Fixture| (export(fixture, Target::Unreal), fixture.text("out/CombowrightRows.h")).1;
    let plain = header(&fixture);
    for name in names.iter() {
        fixture.patch(json!({ format!("ability/{name}"): { "montage": { "length": 1 } } }));
    }
    assert!(header(&fixture) == plain);
    export(&fixture, Target::Sheet);
    let text = fixture.text("out/moves.csv");
    assert!(
        !csv::Reader::from_reader(text.as_bytes())
            .records()
            .flatten()
            .any(|row| row.iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])))
    );
    let mut fresh = empty();
    fresh.import(|project| moves(project, &fixture.path("out/moves.csv"), &Options::default()));
    assert!(names.iter().all(|name| fresh.project().ability(name).is_some()));
    fresh.import(|project| tags(project, &fixture.path("out")));
    let comments: Vec<_> = fresh
        .project()
        .settings()
        .tags
        .iter()
        .filter(|tag| !tag.comment.is_empty() || *tag.tag == *"Smuggled")
        .map(|tag| tag.comment.as_str())
        .collect();
    assert_eq!(comments, [comment]);
    assert!(std::fs::read(fixture.path("out/Tags/Combowright.ini")).unwrap().starts_with(&[0xff, 0xfe]));
}

/// Checks a value against a type, as the header's text declares it.
fn fits(header: &str, kind: &str, value: &Value) -> bool {
    let body = |opening: String| {
        header.split_once(&opening).unwrap_or_else(|| panic!("{opening}")).1.split_once("};").unwrap().0
    };
    match kind {
        "bool" => value.is_boolean(),
        "double" => value.is_number(),
        "int32" | "int64" => value.is_i64(),
        "FString" | "FSoftObjectPath" | "FSoftClassPath" => value.is_string(),
        "FGameplayTag" => value["TagName"].as_str().is_some_and(|tag| !tag.is_empty()),
        "FGameplayTagContainer" => {
            ["GameplayTags", "ParentTags"].iter().all(|list| fits(header, "TArray<FGameplayTag>", &value[list]))
        }
        _ if let Some(item) = kind.strip_prefix("TArray<") => {
            value.as_array().unwrap().iter().all(|value| fits(header, &item[..item.len() - 1], value))
        }
        _ if kind.starts_with('E') => {
            body(format!("enum class {kind} :")).contains(&format!("\t{},", value.as_str().unwrap()))
        }
        _ => {
            let members = body(format!("struct {kind}{}", if kind.ends_with("Row") { " " } else { "\n" }))
                .lines()
                .filter(|line| line.ends_with(';'));
            let members: Vec<Vec<_>> = members.map(|line| line.trim().split([' ', ';']).collect()).collect();
            for member in members.iter() {
                assert!(fits(header, member[0], &value[member[1]]), "{kind} {member:?}: {value}");
            }
            members.len() + usize::from(kind.ends_with("Row")) == value.as_object().unwrap().len()
        }
    }
}

#[test]
fn every_unreal_row_has_exactly_the_fields_of_its_struct() {
    let mut kinds = std::collections::BTreeSet::new();
    for fixture in SAMPLES.map(sample) {
        let files = export(&fixture, Target::Unreal).files;
        let header = fixture.text("out/CombowrightRows.h");
        for table in files.iter().filter_map(|(_, path)| path.to_str()?.strip_prefix("DT_")?.strip_suffix(".json")) {
            let rows: Vec<Value> = serde_json::from_str(&fixture.text(&format!("out/DT_{table}.json"))).unwrap();
            assert!(
                !rows.is_empty()
                    && rows.iter().all(|row| row["Name"].is_string() && fits(&header, &format!("F{table}Row"), row)),
                "{table}"
            );
            kinds.insert(table.to_owned());
        }
    }
    assert_eq!(kinds.len(), 8);
}

#[test]
fn nested_queries_and_conditions_are_flattened_and_an_empty_query_is_none() {
    let fixture = small().with(json!({
        "combo/c/entry/0/tags": { "any": ["State.Stun", { "none": ["Kind"] }] },
        "combo/c/entry/0/requires": { "kind": "not", "condition": { "kind": "hits", "at_least": 2 } }
    }));
    export(&fixture, Target::Unreal);
    let row = &serde_json::from_str::<Value>(&fixture.text("out/DT_CombowrightCombo.json")).unwrap()[0];
    let at = |list: &str, index: &Value| &row[list][index.as_u64().unwrap() as usize];
    let entry = &row["Entry"][0];
    let query = at("Queries", &row["Entry"][0]["Tags"]);
    assert_eq!(
        (&query["Any"][0]["Tag"]["TagName"], &at("Queries", &query["Any"][1]["Query"])["NoneOf"][0]["Tag"]["TagName"]),
        (&json!("State.Stun"), &json!("Kind"))
    );
    assert_eq!(
        (
            &entry["TargetTags"],
            &at("Conditions", &at("Conditions", &entry["Requires"])["Not"]["Condition"])["Hits"]["AtLeast"]
        ),
        (&json!(-1), &json!(2))
    );
}

/// The rows of one of the exported tables.
fn unreal_rows(fixture: &Fixture, table: &str) -> Vec<Value> {
    serde_json::from_str(&fixture.text(&format!("out/DT_Combowright{table}.json"))).unwrap()
}

#[test]
fn references_in_unreal_tables_hold_row_names_that_the_engine_keeps() {
    let mut fixture = empty();
    let sheet = "Name,Startup,Active,Recovery,Damage,Input,Cancels into
Quick Jab,5,2,10,8,light,\"Ogre's Fist\"
Ogre's Fist,9,3,15,20,heavy,
\"1,2\",7,2,12,9,kick,
12,8,2,12,9,sweep,
";
    fixture.sheet(sheet, &Options::default());

    export(&fixture, Target::Unreal);

    let abilities = unreal_rows(&fixture, "Ability");
    let names: Vec<_> = abilities.iter().map(|row| [&row["Id"], &row["Name"]]).collect();
    assert_eq!(names, [["1,2", "1_2"], ["12", "12"], ["Ogre's Fist", "Ogre_s_Fist"], ["Quick Jab", "Quick_Jab"]]);
    let combo = &unreal_rows(&fixture, "Combo")[0];
    assert_eq!(combo["Name"], "Quick_Jab");
    assert_eq!(abilities[3]["Combo"]["Defaults"], json!(["Quick_Jab"]));
    assert_eq!(combo["Steps"][0]["Value"]["Ability"], "Ogre_s_Fist");
    assert_eq!(combo["Steps"][0]["Key"], combo["Entry"][0]["To"]);
    let ability_set = unreal_rows(&fixture, "Character")[0]["Abilities"].take();
    let played: Vec<_> = ability_set.as_array().unwrap().iter().map(|entry| &entry["Ability"]).collect();
    assert_eq!(played, ["Quick_Jab", "1_2", "12"]);
}

#[test]
fn row_names_differ_in_more_than_case_and_none_is_the_engines_empty_name() {
    let ids = ["a b", "A,B", "a_B", "a'b", "NONE", "none_"];
    let mut fixture = empty();
    for id in ids {
        fixture.patch(json!({ format!("ability/{id}"): { "montage": { "length": 1 } } }));
    }

    export(&fixture, Target::Unreal);

    let rows = unreal_rows(&fixture, "Ability");
    let names: std::collections::BTreeSet<_> =
        rows.iter().map(|row| row["Name"].as_str().unwrap().to_lowercase()).collect();
    assert_eq!(names.len(), ids.len());
    assert!(names.iter().all(|name| name != "none" && !name.contains([' ', ',', '\''])), "{names:?}");
    assert!(rows.iter().any(|row| row["Id"] == "a_B" && row["Name"] == "a_B"));
}

#[test]
fn engine_paths_become_soft_references_however_they_were_typed() {
    let montage = "/Game/Anims/AM_Jab.AM_Jab";
    let class = "/Game/GA_Jab.GA_Jab_C";
    let cases = [
        ([montage, class], [montage, class]),
        ([" /Game/Anims/AM_Jab ", "/Game/GA_Jab"], [montage, class]),
        (
            ["/Script/Engine.AnimMontage'/Game/Anims/AM_Jab.AM_Jab'", "Blueprint'\"/Game/GA_Jab.GA_Jab\"'"],
            [montage, class],
        ),
        (["/Sword/A.A:Part", "/Script/MyGame.JabAbility"], ["/Sword/A.A:Part", "/Script/MyGame.JabAbility"]),
        (["None", "/Game/Jab_C"], ["", "/Game/Jab_C.Jab_C_C"]),
        (["", ""], ["", ""]),
    ];
    let mut fixture = empty().with(json!({ "ability/jab": { "montage": { "length": 1 } } }));
    for ([path, class_path], expected) in cases {
        fixture.patch(json!({ "ability/jab/montage/path": path, "ability/jab/class_path": class_path }));

        assert_eq!(export(&fixture, Target::Unreal).notes, [""; 0]);

        let row = &unreal_rows(&fixture, "Ability")[0];
        assert_eq!([&row["Montage"]["Path"], &row["ClassPath"]], expected);
    }
    let header = fixture.text("out/CombowrightRows.h");
    assert_eq!(header.matches("\tFSoftObjectPath Path;").count(), 2, "a montage and a wind-up");
    assert!(header.contains("\tFSoftClassPath ClassPath;"));
}

/// Whether a value has every field of an earlier one, unchanged.
fn keeps(now: &Value, earlier: &Value) -> bool {
    match earlier.as_object() {
        Some(fields) => fields.iter().all(|(key, earlier)| keeps(&now[key], earlier)),
        None => now == earlier,
    }
}

#[test]
fn a_table_that_was_exported_for_string_paths_still_fits_the_header() {
    let earlier: Value = serde_json::from_str(include_str!("table-with-string-paths.json")).unwrap();
    let montage = json!({ "length": 1, "path": "/Game/Anims/AM_Jab.AM_Jab" });
    let fixture = empty().with(json!({ "ability/jab": { "montage": montage, "class_path": "/Game/GA_Jab.GA_Jab_C" } }));

    export(&fixture, Target::Unreal);

    let row = &unreal_rows(&fixture, "Ability")[0];
    assert!(fits(&fixture.text("out/CombowrightRows.h"), "FCombowrightAbilityRow", row));
    assert!(keeps(row, &earlier[0]), "{row}");
}

#[test]
fn a_path_that_unreal_would_drop_is_kept_with_a_warning() {
    let mut fixture = empty().with(json!({ "ability/jab": { "montage": { "length": 1 } } }));
    for path in ["res://jab.tres", "/Game/My Anims/Jab", "/Game/Jab.", "/Game//Jab", "/Script/MyGame", "/"] {
        fixture.patch(json!({ "ability/jab/montage/path": path }));

        let notes = export(&fixture, Target::Unreal).notes;

        assert!(matches!(&notes[..], [note] if note.contains("jab") && note.contains(path)), "{notes:?}");
        assert_eq!(unreal_rows(&fixture, "Ability")[0]["Montage"]["Path"], path);
    }
}

#[test]
fn the_api_macro_stands_before_every_struct_and_is_only_ever_one_word() {
    let fixture = small();
    let options = ExportOptions { target: Target::Unreal, api_macro: Some(" MY_GAME2_API ".parse().unwrap()) };
    fixture.export(&fixture.path("linked"), options).unwrap();
    export(&fixture, Target::Unreal);

    let plain = fixture.text("out/CombowrightRows.h");
    assert!(plain.contains("for Unreal Engine 5."));
    assert!(fixture.text("linked/CombowrightRows.h") == plain.replace("\nstruct F", "\nstruct MY_GAME2_API F"));
    for text in ["", "_API", "MyGame", "MyGame_API", "2D_API", "A B_API", "A;\n#define B_API"] {
        assert!(text.parse::<ApiMacro>().is_err(), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_blocks_the_export_only_if_it_is_named_like_an_asset() {
    let fixture = small();
    let link = |name: &str| std::os::unix::fs::symlink("nowhere", fixture.path("abilities").join(name)).unwrap();
    let can_export = || fixture.reopened().plan_export(&fixture.path("out"), Target::Json).is_ok();

    for name in ["notes.txt", "reference", ".#jab.json"] {
        link(name);
        assert!(can_export(), "{name}");
    }
    link("kick.json");
    assert!(!can_export());
}
