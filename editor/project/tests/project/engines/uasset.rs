//! Writing Unreal packages of any version, for tests and for the benchmark.

use std::path::Path;

/// The header's layout, and the object version. Unreal 5's count from 1000.
#[derive(Clone, Copy, Debug)]
pub struct Version(pub i32, pub i32);

/// From Unreal 4.0 to 5.8, with each change of layout.
pub const VERSIONS: [Version; 14] = [
    Version(-2, 342),
    Version(-3, 385),
    Version(-4, 434),
    Version(-5, 451),
    Version(-6, 504),
    Version(-7, 510),
    Version(-7, 517),
    Version(-7, 522),
    Version(-8, 1004),
    Version(-8, 1009),
    Version(-8, 1011),
    Version(-8, 1013),
    Version(-9, 1017),
    Version(-9, 1018),
];

pub type Fields = Vec<(&'static str, Value)>;

/// A property's value.
#[derive(Clone)]
pub enum Value {
    Float(f32),
    Int(i32),
    Bool,
    Name(String),
    Enum(&'static str),
    Text(&'static str),
    Object(i32),
    Struct(&'static str, Fields),
    Array(Vec<Fields>),
    Names(&'static [&'static str]),
}

pub fn name(text: &str) -> Value {
    Value::Name(text.into())
}

/// Bytes, with the names that they refer to.
#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    names: Vec<String>,
}

impl Writer {
    fn int(&mut self, number: i32) {
        self.bytes.extend(number.to_le_bytes());
    }

    fn zeros_if(&mut self, is_there: bool, count: usize) {
        self.bytes.resize(self.bytes.len() + count * usize::from(is_there), 0);
    }

    fn string(&mut self, text: &str) {
        if text.is_ascii() {
            self.int(text.len() as i32 + 1);
            self.bytes.extend(text.bytes().chain([0]));
        } else {
            self.int(-1 - text.encode_utf16().count() as i32);
            self.bytes.extend(text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes));
        }
    }

    /// As in the engine, a number at the end of a name is kept apart.
    fn name(&mut self, name: &str) {
        let numbered = name.rsplit_once('_').and_then(|(plain, number)| Some((plain, number.parse::<i32>().ok()? + 1)));
        let (plain, number) = numbered.unwrap_or((name, 0));
        if self.names.iter().all(|known| known != plain) {
            self.names.push(plain.into());
        }
        self.int(self.names.iter().position(|known| known == plain).unwrap() as i32);
        self.int(number);
    }

    /// What `write` writes, apart from the rest.
    fn apart(&mut self, write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let start = self.bytes.len();
        write(self);
        self.bytes.split_off(start)
    }

    fn tag(&mut self, version: i32, field: &str, types: &[&str], size: usize) {
        self.name(field);
        if version >= 1012 {
            for (index, kind) in types.iter().enumerate() {
                self.name(kind);
                self.int(i32::from(index + 1 < types.len()));
            }
            self.int(size as i32);
            // A boolean also has both extensions, so that those are read.
            return self.bytes.extend(if types == ["BoolProperty"] {
                &[20, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0][..]
            } else {
                &[0]
            });
        }
        self.name(types[0]);
        self.int(size as i32);
        self.int(0);
        if let Some(inner) = types.get(1) {
            self.name(inner);
        }
        self.zeros_if(types[0] == "StructProperty" && version >= 441, 16);
        self.zeros_if(types[0] == "BoolProperty", 1);
        self.zeros_if(version >= 503, 1);
        self.zeros_if(version >= 1011, 1);
    }

    /// Writes a value, and gives its type.
    fn value(&mut self, version: i32, field: &str, value: &Value) -> Vec<&'static str> {
        match value {
            Value::Float(number) => self.bytes.extend(number.to_le_bytes()),
            Value::Int(number) | Value::Object(number) => self.int(*number),
            Value::Bool => {}
            Value::Name(name) => self.name(name),
            Value::Enum(name) => self.name(name),
            Value::Text(text) => self.string(text),
            Value::Struct(_, fields) => self.fields(version, fields),
            Value::Names(names) => {
                self.int(names.len() as i32);
                for name in *names {
                    self.name(name);
                }
            }
            Value::Array(items) => {
                let bytes = self.apart(|writer| items.iter().for_each(|item| writer.fields(version, item)));
                self.int(items.len() as i32);
                if (500..1012).contains(&version) {
                    self.tag(version, field, &["StructProperty", "Item"], bytes.len());
                }
                self.bytes.extend(bytes);
            }
        }
        match value {
            Value::Float(_) => vec!["FloatProperty"],
            Value::Int(_) => vec!["IntProperty"],
            Value::Bool => vec!["BoolProperty"],
            Value::Name(_) => vec!["NameProperty"],
            Value::Enum(_) => vec!["ByteProperty", "EKind"],
            Value::Text(_) => vec!["StrProperty"],
            Value::Object(_) => vec!["ObjectProperty"],
            Value::Struct(kind, _) => vec!["StructProperty", kind],
            Value::Names(_) => vec!["ArrayProperty", "NameProperty"],
            Value::Array(_) => vec!["ArrayProperty", "StructProperty", "Item"],
        }
    }

    fn fields(&mut self, version: i32, fields: &Fields) {
        for (field, value) in fields {
            let mut types = Vec::new();
            let bytes = self.apart(|writer| types = writer.value(version, field, value));
            self.tag(version, field, &types, bytes.len());
            self.bytes.extend(bytes);
        }
        self.name("None");
    }
}

/// An object of a package, with its class, its outer and its name.
#[derive(Clone)]
struct Export(i32, i32, String, Fields);

/// A package that is being built. Its asset is its first export.
#[derive(Clone)]
pub struct Package {
    pub version: Version,
    pub flags: u32,
    /// Names that nothing refers to, as a large asset has.
    pub spare_names: usize,
    /// Each with its class, its outer and its name.
    imports: Vec<(String, i32, String)>,
    exports: Vec<Export>,
}

impl Package {
    pub fn new(class: &str, name: &str) -> Self {
        let mut package =
            Self { version: VERSIONS[13], flags: 0, spare_names: 0, imports: Vec::new(), exports: Vec::new() };
        let class = package.import("Class", "/Script/Engine", class);
        package.exports.push(Export(class, 0, name.into(), vec![("bEnableAutoBlendOut", Value::Bool)]));
        package
    }

    pub fn montage(name: &str, length: f32) -> Self {
        Self::new("AnimMontage", name).with("SequenceLength", Value::Float(length))
    }

    pub fn import(&mut self, class: &str, package: &str, name: &str) -> i32 {
        self.imports.push(("Package".into(), 0, package.into()));
        self.imports.push((class.into(), -(self.imports.len() as i32), name.into()));
        -(self.imports.len() as i32)
    }

    pub fn with(mut self, field: &'static str, value: Value) -> Self {
        self.exports[0].3.push((field, value));
        self
    }

    /// Adds an item to one of the asset's arrays.
    pub fn with_item(mut self, array: &'static str, item: Fields) -> Self {
        match self.exports[0].3.iter_mut().find(|(field, _)| *field == array) {
            Some((_, Value::Array(items))) => items.push(item),
            _ => return self.with(array, Value::Array(vec![item])),
        }
        self
    }

    /// `next` is `None` for a section after which the montage ends.
    pub fn section(self, section: &str, at: f32, next: &str) -> Self {
        let fields =
            vec![("SectionName", name(section)), ("NextSectionName", name(next)), ("LinkValue", Value::Float(at))];
        self.with_item("CompositeSections", fields)
    }

    /// A notify, or with a duration a state.
    pub fn notify(self, notify: &str, at: f32, duration: f32) -> Self {
        self.notify_carrying(notify, at, duration, Vec::new())
    }

    pub fn notify_carrying(mut self, notify: &str, at: f32, duration: f32, carried: Fields) -> Self {
        let class = self.import("Class", "/Script/Game", notify);
        self.exports.push(Export(class, 1, format!("{notify}_{}", self.exports.len()), carried));
        let object =
            (if duration > 0.0 { "NotifyStateClass" } else { "Notify" }, Value::Object(self.exports.len() as i32));
        let times = [("Duration", Value::Float(duration)), ("LinkValue", Value::Float(at))];
        self.with_item("Notifies", [("NotifyName", name(notify)), object].into_iter().chain(times).collect())
    }

    /// A slot that plays a sequence from one time to another, at a position, with a rate and a count of loops.
    pub fn segment(mut self, sequence: &str, [from, to, position, rate]: [f32; 4], loops: i32) -> Self {
        let reference = self.import("AnimSequence", sequence, sequence.rsplit('/').next().unwrap());
        let times = [("AnimStartTime", from), ("AnimEndTime", to), ("StartPos", position), ("AnimPlayRate", rate)];
        let mut segment = vec![("AnimReference", Value::Object(reference)), ("LoopingCount", Value::Int(loops))];
        segment.extend(times.map(|(field, time)| (field, Value::Float(time))));
        let track = Value::Struct("AnimTrack", vec![("AnimSegments", Value::Array(vec![segment]))]);
        self.with_item("SlotAnimTracks", vec![("AnimTrack", track)])
    }

    /// `offsets` are those of the names, the imports and the exports.
    fn header(&self, writer: &mut Writer, offsets: [usize; 3]) {
        let Version(layout, version) = self.version;
        writer.bytes.extend([0xC1, 0x83, 0x2A, 0x9E]);
        writer.int(layout);
        writer.zeros_if(layout != -4, 4);
        writer.int(version.min(522));
        if layout <= -8 {
            writer.int(version);
        }
        writer.int(0);
        writer.zeros_if(version >= 1016, 24);
        writer.int(1);
        writer.zeros_if(true, if layout == -2 { 8 } else { 20 });
        if (-5..=-3).contains(&layout) {
            writer.string("Custom");
        }
        writer.zeros_if(version < 1016, 4);
        writer.string("None");
        writer.int(self.flags as i32);
        writer.int(writer.names.len() as i32);
        writer.int(offsets[0] as i32);
        writer.zeros_if(version >= 1008, 8);
        if version >= 516 {
            writer.string("0123456789ABCDEF");
        }
        writer.zeros_if(version >= 459, 8);
        for number in [self.exports.len(), offsets[2], self.imports.len(), offsets[1]] {
            writer.int(number as i32);
        }
    }

    fn import_table(&self, writer: &mut Writer) {
        for (class, outer, name) in &self.imports {
            writer.name("/Script/CoreUObject");
            writer.name(class);
            writer.int(*outer);
            writer.name(name);
            writer.zeros_if(self.version.1 >= 520, 8);
            writer.zeros_if(self.version.1 >= 1003, 4);
        }
    }

    fn export_table(&self, writer: &mut Writer, data: &[Vec<u8>], mut offset: usize) {
        let version = self.version.1;
        for (Export(class, outer, name, _), data) in self.exports.iter().zip(data) {
            writer.int(*class);
            writer.zeros_if(true, if version >= 508 { 8 } else { 4 });
            writer.int(*outer);
            writer.name(name);
            // Only the asset is public.
            writer.int(i32::from(*outer == 0));
            for number in [data.len(), offset] {
                writer.int(number as i32);
                writer.zeros_if(version >= 511, 4);
            }
            offset += data.len();
            writer.zeros_if(true, if version < 1005 { 32 } else { 16 });
            for (since, size) in [(1006, 4), (365, 4), (485, 4), (1003, 4), (507, 20), (1010, 16)] {
                writer.zeros_if(version >= since, size);
            }
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let version = self.version.1;
        let mut writer = Writer::default();
        let object = |writer: &mut Writer, fields: &Fields| {
            writer.zeros_if(version >= 1011, 1);
            writer.fields(version, fields);
        };
        let data: Vec<_> = self.exports.iter().map(|export| writer.apart(|writer| object(writer, &export.3))).collect();
        let imports = writer.apart(|writer| self.import_table(writer));
        let exports_size = writer.apart(|writer| self.export_table(writer, &data, 0)).len();
        writer
            .names
            .extend((0..self.spare_names).map(|number| format!("{}{number}", &"SomePropertyOfAnAsset"[number % 16..])));
        let names = writer.apart(|writer| {
            for name in writer.names.clone() {
                writer.string(&name);
                writer.zeros_if(version >= 504, 4);
            }
        });
        let names_at = writer.apart(|writer| self.header(writer, [0; 3])).len();
        let exports_at = names_at + names.len() + imports.len();
        self.header(&mut writer, [names_at, names_at + names.len(), exports_at]);
        writer.bytes.extend([names, imports].concat());
        self.export_table(&mut writer, &data, exports_at + exports_size);
        [writer.bytes, data.concat()].concat()
    }

    pub fn write(&self, path: &Path) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, self.bytes()).unwrap();
    }
}
