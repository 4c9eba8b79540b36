//! Writing small FBX files, as text and in binary.

/// A value of a node.
#[derive(Clone)]
enum Value {
    Int(i64),
    Real(f64),
    Text(String),
    /// An object's class and its name.
    Named(&'static str, String),
    Ints(Vec<i32>),
    Times(Vec<i64>),
    Reals(Vec<f64>),
}

use Value::{Int, Ints, Named, Real, Reals, Times};

#[derive(Clone)]
struct Node(&'static str, Vec<Value>, Vec<Node>);

const TICKS_A_SECOND: f64 = 46_186_158_000.0;

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

fn leaf(name: &'static str, value: Value) -> Node {
    Node(name, vec![value], Vec::new())
}

fn properties(list: &[(&str, Vec<Value>)]) -> Node {
    let property = |(name, values): &(&str, Vec<Value>)| {
        Node("P", [name, "", "", ""].into_iter().map(text).chain(values.clone()).collect(), Vec::new())
    };
    Node("Properties70", Vec::new(), list.iter().map(property).collect())
}

/// A file of two bones, Hips and Arm, at 24 frames a second. In its one take Arm makes a quarter turn.
pub struct FbxFile {
    /// What stands before each bone's name.
    pub prefix: &'static str,
    /// How many of the file's units make a metre.
    pub units: f64,
    /// Whether a triangle hangs from Arm.
    pub has_mesh: bool,
    /// The take's name, and when it starts and stops in seconds.
    pub take: (&'static str, f64, f64),
}

impl FbxFile {
    fn nodes(&self) -> Vec<Node> {
        let object = |kind, id, class, name: &str, subclass, children| {
            Node(kind, vec![Int(id), Named(class, name.into()), text(subclass)], children)
        };
        let bone = |id, name: &str, height: f64| {
            let place = properties(&[("Lcl Translation", vec![Real(0.0), Real(height * self.units), Real(0.0)])]);
            object("Model", id, "Model", &format!("{}{name}", self.prefix), "LimbNode", vec![place])
        };
        let (take, start, stop) = self.take;
        let [start, stop] = [start, stop].map(|seconds| (seconds * TICKS_A_SECOND) as i64);
        const LINEAR: i32 = 4;
        let keys = vec![
            leaf("KeyTime", Times(vec![start, stop])),
            leaf("KeyValueFloat", Reals(vec![0.0, 90.0])),
            leaf("KeyAttrFlags", Ints(vec![LINEAR])),
            leaf("KeyAttrDataFloat", Reals(vec![0.0; 4])),
            leaf("KeyAttrRefCount", Ints(vec![2])),
        ];
        let span = properties(&[("LocalStart", vec![Int(start)]), ("LocalStop", vec![Int(stop)])]);
        let mut objects = vec![
            bone(1, "Hips", 1.0),
            bone(2, "Arm", 0.5),
            object("AnimationStack", 3, "AnimStack", "Take 001", "", Vec::new()),
            object("AnimationStack", 4, "AnimStack", take, "", vec![span]),
            object("AnimationLayer", 5, "AnimLayer", "Layer0", "", Vec::new()),
            object("AnimationCurveNode", 6, "AnimCurveNode", "R", "", Vec::new()),
            object("AnimationCurve", 7, "AnimCurve", "", "", keys),
        ];
        let mut links = vec![(1, 0, ""), (2, 1, ""), (5, 4, ""), (6, 5, ""), (6, 2, "Lcl Rotation"), (7, 6, "d|X")];
        if self.has_mesh {
            let corners = [0.0, 1.5, 0.0, 0.0, 2.5, 0.0, 0.0, 1.5, 0.2].map(|metres| metres * self.units);
            let triangle =
                vec![leaf("Vertices", Reals(corners.into())), leaf("PolygonVertexIndex", Ints(vec![0, 1, -3]))];
            let raised = |height: f64| {
                Reals(vec![1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., height * self.units, 0., 1.])
            };
            let cluster = |id, vertices: Vec<i32>, height: f64| {
                let weights = leaf("Weights", Reals(vec![1.0; vertices.len()]));
                let fields = vec![
                    leaf("Indexes", Ints(vertices)),
                    weights,
                    leaf("Transform", raised(-height)),
                    leaf("TransformLink", raised(height)),
                ];
                object("Deformer", id, "SubDeformer", "", "Cluster", fields)
            };
            objects.extend([
                object("Model", 8, "Model", "Blade", "Mesh", Vec::new()),
                object("Geometry", 9, "Geometry", "Blade", "Mesh", triangle),
                object("Deformer", 10, "Deformer", "", "Skin", Vec::new()),
                cluster(11, vec![0, 1, 2], 1.5),
                cluster(12, Vec::new(), 1.0),
            ]);
            links.extend(
                [(8, 0), (9, 8), (10, 9), (11, 10), (2, 11), (12, 10), (1, 12)].map(|(from, to)| (from, to, "")),
            );
        }
        let link = |(from, to, property): (i64, i64, &str)| match property {
            "" => Node("C", vec![text("OO"), Int(from), Int(to)], Vec::new()),
            _ => Node("C", vec![text("OP"), Int(from), Int(to), text(property)], Vec::new()),
        };
        let settings = properties(&[("UnitScaleFactor", vec![Real(100.0 / self.units)]), ("TimeMode", vec![Int(11)])]);
        vec![
            Node("FBXHeaderExtension", Vec::new(), vec![leaf("FBXVersion", Int(7400))]),
            Node("GlobalSettings", Vec::new(), vec![settings]),
            Node("Objects", Vec::new(), objects),
            Node("Connections", Vec::new(), links.into_iter().map(link).collect()),
        ]
    }

    pub fn text(&self) -> String {
        format!("; FBX 7.4.0 project file\n{}", self.nodes().iter().map(node_text).collect::<String>())
    }

    pub fn binary(&self) -> Vec<u8> {
        binary(&self.nodes())
    }
}

fn binary(nodes: &[Node]) -> Vec<u8> {
    let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes()].concat();
    write_nodes(nodes, &mut bytes);
    bytes
}

/// A mesh that does not move, with the empty take that exporters add to one.
pub fn prop(triangles: usize) -> Vec<u8> {
    let object = |kind, id, class, name: &str, subclass, children| {
        Node(kind, vec![Int(id), Named(class, name.into()), text(subclass)], children)
    };
    let mesh = vec![
        leaf("Vertices", Reals(vec![0.0; 9 * triangles])),
        leaf("PolygonVertexIndex", Ints([0, 1, -3].repeat(triangles))),
    ];
    let span = properties(&[("LocalStop", vec![Int(TICKS_A_SECOND as i64)])]);
    let objects = vec![
        object("Geometry", 1, "Geometry", "Crate", "Mesh", mesh),
        object("AnimationStack", 2, "AnimStack", "Take 001", "", vec![span]),
    ];
    binary(&[
        Node("FBXHeaderExtension", Vec::new(), vec![leaf("FBXVersion", Int(7400))]),
        Node("Objects", Vec::new(), objects),
    ])
}

fn node_text(Node(name, values, children): &Node) -> String {
    fn array(numbers: &[impl ToString]) -> String {
        format!("*{} {{\na: {}\n}}", numbers.len(), Vec::from_iter(numbers.iter().map(ToString::to_string)).join(","))
    }
    let value_text = |value: &Value| match value {
        Int(number) => number.to_string(),
        Real(number) => number.to_string(),
        Value::Text(text) => format!("\"{text}\""),
        Named(class, name) => format!("\"{class}::{name}\""),
        Ints(numbers) => array(numbers),
        Times(numbers) => array(numbers),
        Reals(numbers) => array(numbers),
    };
    let inside: String = children.iter().map(node_text).collect();
    let block = if inside.is_empty() { inside } else { format!(" {{\n{inside}}}") };
    format!("{name}: {}{block}\n", Vec::from_iter(values.iter().map(value_text)).join(", "))
}

fn value_bytes(value: &Value) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let string = |text: &str| [&b"S"[..], &word(text.len()), text.as_bytes()].concat();
    let array =
        |kind: &[u8], count: usize, data: Vec<u8>| [kind, &word(count), &word(0), &word(data.len()), &data].concat();
    match value {
        Int(number) => [&b"L"[..], &number.to_le_bytes()].concat(),
        Real(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
        Value::Text(text) => string(text),
        Named(class, name) => string(&format!("{name}\0\u{1}{class}")),
        Ints(numbers) => array(b"i", numbers.len(), numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        Times(numbers) => array(b"l", numbers.len(), numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        Reals(numbers) => array(b"d", numbers.len(), numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
    }
}

fn write_nodes(nodes: &[Node], bytes: &mut Vec<u8>) {
    for Node(name, values, children) in nodes {
        let start = bytes.len();
        let data: Vec<_> = values.iter().flat_map(value_bytes).collect();
        bytes.extend([0, values.len(), data.len()].into_iter().flat_map(|number| (number as u32).to_le_bytes()));
        bytes.extend([&[name.len() as u8], name.as_bytes(), &data].concat());
        if !children.is_empty() {
            write_nodes(children, bytes);
        }
        let end = bytes.len() as u32;
        bytes[start..start + 4].copy_from_slice(&end.to_le_bytes());
    }
    bytes.extend([0; 13]);
}
