//! Unity's and Godot's files, and the takes of FBX files.

use combowright_project::engines::{self, Animation};
use tempfile::TempDir;

use super::fbx_file::FbxFile;
use super::{notifies, read_bytes, write};

pub const UNITY_CLIP: &str = r#"%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_Name: "\u65AC \"one\""
  m_FloatCurves:
  - curve:
      m_Curve:
      - time: 9
        value: 1
    m_Name: no
  m_SampleRate: 12
  m_AnimationClipSettings:
    m_StartTime: 0.25
    m_StopTime: 1
  m_Events:
  - time: 0.5
    functionName: Send
    data: 'it''s a long text: that
      was folded'
    objectReferenceParameter: {fileID: 1, guid: 0,
      type: 3}
    intParameter: 0
  - time: 1e-1
    functionName: Phase
    data:
    intParameter: 2
"#;

pub const UNITY_META: &str = r#"fileFormatVersion: 2
ModelImporter:
  animations:
    animationImportWarnings: "A text that is folded, and holds
      clipAnimations: []"
    clipAnimations:
    - serializedVersion: 16
      name: Second half
      takeName: Swings
      firstFrame: 36
      lastFrame: 48
      curves:
      - name: no
      events:
      - time: 0.5
        functionName: Hit
        data: heavy
    - name: Bare
      firstFrame: 0
      lastFrame: 12
      events: []
  meshes:
    name: no
"#;

pub const GODOT_4_SCENE: &str = r#"[gd_scene load_steps=4 format=3]

[ext_resource type="Animation" path="res://other.tres" id="a"]

[sub_resource type="GDScript" id="s"]
script/source = "extends Node
[sub_resource type=\"Animation\" id=\"no\"]
"

; A comment.
[sub_resource type="Animation" id="a"]
resource_name = "old name"
length = 0.8
step = 0.05
tracks/0/type = "method"
tracks/0/path = NodePath(".")
tracks/0/keys = {
"times": PackedFloat32Array(0.5, 0.25),
"values": [{
"args": [&"light", 2, Vector2(1, 0), Array[int]([1, 2])],
"method": &"emit"
}, {
"args": [],
"method": &"step"
}]
}
tracks/1/type = "value"
tracks/1/path = NodePath("Hit/Shape:disabled")
tracks/1/keys = {
"times": PackedFloat32Array(0, 0.1, 0.15, 0.2, 0.7),
"values": [true, false, false, true, false]
}
tracks/2/type = "value"
tracks/2/path = NodePath("%Area:monitoring")
tracks/2/keys = {
"times": PackedFloat32Array(0.3, 0.4),
"values": [true, false]
}
tracks/3/type = "method"
tracks/3/enabled = false
tracks/3/keys = {
"times": PackedFloat32Array(0),
"values": [{"args": [], "method": &"never"}]
}

[sub_resource type="AnimationLibrary" id="l"]
_data = {
&"elsewhere": ExtResource("a"),
&"slash": SubResource("a")
}

[node name="Player" type="AnimationPlayer" groups=["a", "b"]]
"odd = key" = -1.5e-05
"#;

pub const GODOT_3_SCENE: &str = r#"[gd_scene load_steps=3 format=2]

[sub_resource type="Animation" id=1]
tracks/0/type = "method"
tracks/0/keys = {
"times": PoolRealArray( 0.5 ),
"values": [ {
"args": [ true ],
"method": "set_hitbox"
} ]
}

[sub_resource type="Animation" id=2]
length = 2

[node name="A" type="AnimationPlayer"]
anims/Attack = SubResource( 1 )

[node name="B" type="AnimationPlayer"]
anims/Attack = SubResource( 2 )
"#;

/// The same text as an editor on Windows saves it.
fn variants(text: &str) -> [String; 2] {
    [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n"))]
}

fn heading(clip: &Animation) -> (&str, f64) {
    (&clip.id, clip.length.seconds())
}

#[test]
fn a_unity_clip_gives_its_events_and_none_of_its_curves() {
    for text in variants(UNITY_CLIP) {
        let clip = &read_bytes("Assets/a.anim", text).unwrap()[0];

        assert_eq!(heading(clip), ("斬 \"one\"", 0.75));
        assert_eq!(notifies(clip), ["Phase:2 100+0", "Send:it's a long text: that was folded 500+0"]);
        assert_eq!((clip.frame_rate, clip.engine_path.as_str()), (Some(12.0), "Assets/a.anim"));
    }
}

#[test]
fn a_models_meta_counts_frames_at_the_models_rate_and_says_when_it_has_to_assume_one() {
    let folder = TempDir::new().unwrap();
    let meta = write(folder.path(), "hero.fbx.meta", UNITY_META);
    let alone = engines::read(&meta).unwrap();
    write(
        folder.path(),
        "hero.fbx",
        FbxFile { prefix: "", units: 1.0, has_mesh: true, take: ("Swings", 1.0, 2.0) }.binary(),
    );

    let clips = engines::read(&meta).unwrap();

    assert_eq!(engines::meta_with_clips(&folder.path().join("hero.fbx")), Some(meta));
    assert_eq!((heading(&alone[0]), alone[0].remarks.len()), (("Second half", 0.4), 1));
    assert_eq!(Vec::from_iter(clips.iter().map(heading)), [("Second half", 0.5), ("Bare", 0.5)]);
    assert_eq!((notifies(&clips[0]), clips[0].remarks.len()), (vec!["Hit:heavy 250+0".into()], 0));
    assert_eq!(clips[0].motion.as_ref().map(|motion| motion.start.seconds()), Some(0.5));
}

#[test]
fn a_godot_scene_gives_method_keys_and_the_times_that_a_hitbox_is_on() {
    for text in variants(GODOT_4_SCENE) {
        let clips = read_bytes("a.tscn", text).unwrap();

        assert_eq!(Vec::from_iter(clips.iter().map(heading)), [("slash", 0.8)]);
        let expected = ["Hit/Shape 100+100", "step 250+0", "%Area 300+100", "emit:light, 2 500+0", "Hit/Shape 700+100"];
        assert_eq!(notifies(&clips[0]), expected);
    }
    let clips = read_bytes("a.tscn", GODOT_3_SCENE).unwrap();
    assert_eq!(Vec::from_iter(clips.iter().map(heading)), [("Attack", 1.0), ("Attack (2)", 2.0)]);
    assert_eq!(notifies(&clips[0]), ["set_hitbox:true 500+0"]);
}

#[test]
fn a_take_that_an_exporter_named_takes_its_files_name() {
    for (take, expected) in
        [("mixamo.com", "Big Slash"), ("Armature|mixamo.com|Layer0", "Big Slash"), ("Rig|Jab", "Rig|Jab")]
    {
        let file = FbxFile { prefix: "", units: 100.0, has_mesh: false, take: (take, 0.5, 2.0) };
        for bytes in [file.text().into_bytes(), file.binary()] {
            let clips = read_bytes("Big Slash.FBX", bytes).unwrap();
            assert_eq!(Vec::from_iter(clips.iter().map(heading)), [(expected, 1.5)]);
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let cases = [
        ("a.anim", "\0\0\0\u{1}".into(), "Force Text"),
        ("a.anim", "RSRC".into(), "binary Godot resource"),
        ("a.anim", UNITY_CLIP.replace("0.5", "soon"), "time is not a number"),
        ("a.anim", UNITY_CLIP.replace("  - time: 0.5", "<<<<<<< HEAD\n  - time: 0.5"), "merge conflict"),
        ("a.anim", UNITY_CLIP[..200].into(), "no m_StopTime"),
        ("a.tscn", GODOT_3_SCENE.replace("length = 2", "<<<<<<< HEAD"), "a key has no value, at line 14"),
        ("a.tscn", GODOT_3_SCENE.replace("length = 2", "length = 1e9"), "within 24 hours"),
        ("a.tscn", GODOT_3_SCENE.replace("[ true ]", &("[".repeat(9999) + &"]".repeat(9999))), "cannot be read"),
        ("a.fbx", "Kaydara FBX Binary".into(), "not a readable FBX file"),
        ("a.fbx", "version https://git-lfs.github.com/spec/v1".into(), "Git LFS"),
        ("a.txt", String::new(), "it is not a .uasset"),
    ];
    for (file, text, words) in cases {
        let error = read_bytes(file, text).unwrap_err();
        assert!(error.to_string().contains(words), "{error} lacks {words}");
    }
}
