//! Unreal's packages.

use combowright_project::engines::{self, ReadError};
use tempfile::TempDir;

use super::uasset::{Package, VERSIONS, Value, Version, name};
use super::{notifies, read_bytes, write};

/// A montage with something of everything that is read.
pub fn rich_montage() -> Package {
    let tag = Value::Struct("GameplayTag", vec![("TagName", name("Event.Hit"))]);
    let carried = vec![("Side", Value::Enum("ESide::Left")), ("SocketName", name("hand_l")), ("Event", tag)];
    let linked = |method, value| {
        let times = [("SegmentBeginTime", 1.0), ("SegmentLength", 0.5), ("LinkValue", value)];
        [("LinkMethod", Value::Enum(method))].into_iter().chain(times.map(|(field, time)| (field, Value::Float(time))))
    };
    let end = Value::Struct("AnimLinkableElement", linked("EAnimLinkMethod::Proportional", 0.8).collect());
    let state = [("NotifyName", name("Armor")), ("NotifyStateClass", Value::Object(-2)), ("EndLink", end)];
    Package::montage("Slash_2", 2.0)
        .with("RateScale", Value::Float(1.5))
        .section("Second", 1.0, "None")
        .section("First", 0.0, "Second")
        .notify_carrying("Send", 0.25, 0.125, carried)
        .notify_carrying(
            "斬る",
            0.5,
            0.0,
            vec![("Words", Value::Text("déjà")), ("Boxes", Value::Names(&["Tip"])), ("Bones", Value::Names(&["head"]))],
        )
        .with_item("Notifies", state.into_iter().chain(linked("EAnimLinkMethod::Relative", 0.1)).collect())
        .with_item("Notifies", vec![("NotifyName", name("Old")), ("DisplayTime", Value::Float(1.75))])
        .with_item("BranchingPoints", vec![("EventName", name("Branch")), ("DisplayTime", Value::Float(1.875))])
        .segment("/Game/Swing", [0.0, 1.0, 0.0, 1.0], 2)
}

#[test]
fn every_version_gives_the_same_montage() {
    for version in VERSIONS {
        let mut package = rich_montage();
        package.version = version;

        let montage =
            &read_bytes("a.uasset", package.bytes()).unwrap_or_else(|error| panic!("{version:?}: {error}"))[0];

        assert_eq!((montage.name.as_str(), montage.length.seconds(), montage.rate_scale), ("Slash_2", 2.0, 1.5));
        let sections =
            montage.sections.iter().map(|section| (&*section.name, section.time.seconds(), section.next.as_deref()));
        assert_eq!(Vec::from_iter(sections), [("First", 0.0, Some("Second")), ("Second", 1.0, None)]);
        let expected = [
            "Send:Event.Hit, ESide::Left 250+125",
            "斬る:déjà, Tip 500+0",
            "Armor 1100+300",
            "Old 1750+0",
            "Branch 1875+0",
        ];
        assert_eq!(notifies(montage), expected, "{version:?}");
        assert_eq!(montage.remarks, ["any notifies of /Game/Swing are missing, since its file was not found"]);
    }
}

#[test]
fn a_games_own_subclass_of_a_montage_is_read_and_an_asset_that_only_holds_slots_is_not() {
    let package = |class| Package::new(class, "Slash").with("SequenceLength", Value::Float(1.0));
    let subclass = package("AttackMontage").notify("Trace", 0.25, 0.0).segment("/Game/Swing", [0.0, 1.0, 0.0, 1.0], 1);
    let holder = package("Table").notify_carrying("Row", 0.0, 0.0, vec![("SlotAnimTracks", Value::Array(Vec::new()))]);

    let montage = &read_bytes("a.uasset", subclass.bytes()).unwrap()[0];

    assert_eq!((montage.kind, notifies(montage)), (engines::AnimationKind::Montage, vec!["Trace 250+0".into()]));
    assert_eq!(read_bytes("a.uasset", holder.bytes()), Err(ReadError::NoAnimation));
}

fn sequence(rate_scale: f32) -> Package {
    let package = Package::new("AnimSequence", "Swing").with("SequenceLength", Value::Float(1.0));
    package
        .with("RateScale", Value::Float(rate_scale))
        .notify("Early", 0.1, 0.0)
        .notify("Trace", 0.1, 0.3)
        .notify("Step", 0.5, 0.0)
}

#[test]
fn a_sequences_notifies_are_cut_scaled_looped_and_reversed_with_its_segment() {
    let cases: [(f32, [f32; 4], i32, &[&str]); 4] = [
        (1.0, [0.2, 0.6, 1.0, 1.0], 1, &["Trace 1000+200*", "Step 1300+0*"]),
        (4.0, [0.2, 0.6, 0.0, 0.5], 2, &["Trace 0+100*", "Step 150+0*", "Trace 200+100*", "Step 350+0*"]),
        (1.0, [0.0, 0.6, 0.0, -1.0], 1, &["Step 100+0*", "Trace 200+300*", "Early 500+0*"]),
        (1.0, [0.4, 1.0, 0.0, 0.5], i32::MAX, &["Step 200+0*", "Step 1400+0*"]),
    ];
    for (rate_scale, segment, loops, expected) in cases {
        let game = TempDir::new().unwrap();
        sequence(rate_scale).write(&game.path().join("Content/Raw/Swing.uasset"));
        // Both of its slots play the sequence.
        let montage = Package::montage("Slash", 2.0).segment("/Game/Raw/Swing", segment, loops);
        let path = write(
            game.path(),
            "Content/Moves/Slash.uasset",
            montage.segment("/Game/Raw/Swing", segment, loops).bytes(),
        );

        let montage = &engines::read(&path).unwrap()[0];

        assert_eq!(notifies(montage), expected);
        assert_eq!(montage.engine_path, "/Game/Moves/Slash.Slash");
    }
}

pub fn redirector(target: &str) -> Package {
    let mut package = Package::new("ObjectRedirector", "Old");
    package.import("AnimSequence", target, "Swing");
    package
}

#[test]
fn a_sequence_is_found_through_a_redirector_and_in_a_plugin_and_a_circle_ends() {
    let game = TempDir::new().unwrap();
    let root = game.path();
    write(root, "Game.uproject", "{}");
    write(root, "Plugins/Bought/SwordPack/Swords.uplugin", "{}");
    sequence(1.0).write(&root.join("Plugins/Bought/SwordPack/Content/Swing.uasset"));
    redirector("/Swords/Swing").write(&root.join("Content/Old.uasset"));
    let segment = [0.45, 1.0, 0.0, 1.0];
    let montage =
        Package::montage("Slash", 1.0).segment("/Game/Old", segment, 1).segment("/Game/Slash", [0.9, 1.0, 0.0, 1.0], 1);

    let montage = &engines::read(&write(root, "Content/Slash.uasset", montage.bytes())).unwrap()[0];

    assert_eq!(notifies(montage), ["Step 50+0*"]);
    assert_eq!(montage.depends_on.len(), 3);
    let in_plugin = engines::read(&root.join("Plugins/Bought/SwordPack/Content/Swing.uasset")).unwrap();
    assert_eq!(in_plugin[0].engine_path, "/Swords/Swing.Swing");
}

#[test]
fn each_kind_of_file_that_cannot_be_read_has_its_own_message() {
    let montage = |version, flags| {
        let mut package = Package::montage("Slash", 1.0);
        (package.version, package.flags) = (version, flags);
        package.bytes()
    };
    let whole = rich_montage().bytes();
    let cases = [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n".to_vec(), "Git LFS pointer"),
        (
            redirector("/Game/New").bytes(),
            "redirector, which Unreal leaves behind when an asset moves; import /Game/New",
        ),
        (montage(Version(-7, 522), 0x8000_0000), "cooked asset"),
        (montage(Version(-8, 0), 0), "cooked asset"),
        (montage(Version(-9, 1019), 0), "version (1019) is too new"),
        (montage(Version(-10, 1018), 0), "too new"),
        (Package::new("Texture2D", "AnimMontage").bytes(), "holds no animation"),
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (Package::montage("Slash", f32::NAN).bytes(), "SequenceLength is not a number"),
        (Package::montage("Slash", 1.0).notify(&"long".repeat(999), 0.0, 0.0).bytes(), "a name is too long"),
        (
            Package::montage("Slash", 1.0).with("Notifies", Value::Array(vec![Vec::new(); 4097])).bytes(),
            "limit of 4096",
        ),
        (Vec::new(), "not an Unreal package"),
    ];
    for (bytes, words) in cases {
        let error: ReadError = read_bytes("a.uasset", bytes).unwrap_err();
        assert!(error.to_string().contains(words), "{error} lacks {words}");
    }
}
