//! The tagged properties in which an object's data is saved.
//!
//! A list is read as tags, each with the place of its value. Values are read only when they are asked for, so the
//! tracks of a large sequence are never touched.

use std::cell::{Cell, RefCell, RefMut};

use super::archive::{Archive, Result};
use super::package::Package;
use super::summary::{Export, NameRef, ObjectRef};
use super::version;
use crate::engines::{MOST_NOTIFIES, ReadError};

/// The tags of one package are read until they have had this many names, however its objects refer to each other.
const MOST_NAMES: usize = 2_000_000;

/// In bytes.
const NAME_SIZE: u64 = 8;

/// One property: what it is, and where its value is.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub name: &'a str,
    /// As in `FloatProperty`.
    pub kind: &'a str,
    /// A struct's type, an enum's type, or the kind of an array's items.
    pub inner: &'a str,
    offset: u64,
    size: u64,
}

/// Reads the properties of one package.
pub(super) struct PropertyReader<'a> {
    package: &'a Package,
    archive: RefCell<Archive>,
    names_read: Cell<usize>,
}

/// The properties of an object or of a struct. One that has its default value is often not among them.
pub(super) struct Properties<'a> {
    reader: &'a PropertyReader<'a>,
    pub tags: Vec<Tag<'a>>,
}

/// Skips what Unreal 5.4 and later may add to a tag.
fn skip_tag_extensions(archive: &mut Archive) -> Result<()> {
    const OVERRIDABLE: u8 = 2;
    const EXTERNAL_OBJECTS: u8 = 4;
    let extensions = archive.u8()?;
    archive.skip_if(extensions & OVERRIDABLE != 0, 5)?;
    archive.skip_if(extensions & EXTERNAL_OBJECTS != 0, 4)
}

impl<'a> PropertyReader<'a> {
    pub fn new(package: &'a Package, archive: Archive) -> Self {
        Self { package, archive: archive.into(), names_read: Cell::new(0) }
    }

    pub fn object(&'a self, export: Export) -> Result<Properties<'a>> {
        const OVERRIDABLE: u8 = 2;
        let archive = &mut *self.archive.borrow_mut();
        archive.enter(export.offset, export.size)?;
        if self.package.version >= version::PROPERTY_TAG_EXTENSION {
            let control = archive.u8()?;
            archive.skip_if(control & OVERRIDABLE != 0, 1)?;
        }
        self.list(archive)
    }

    fn list(&'a self, archive: &mut Archive) -> Result<Properties<'a>> {
        let mut tags = Vec::new();
        while let Some(tag) = self.tag(archive)? {
            archive.skip(tag.size)?;
            tags.push(tag);
        }
        Ok(Properties { reader: self, tags })
    }

    fn plain_name(&self, archive: &mut Archive) -> Result<&'a str> {
        self.names_read.set(self.names_read.get() + 1);
        if self.names_read.get() > MOST_NAMES {
            return Err(ReadError::too_many_notifies());
        }
        self.package.plain_name(NameRef::read(archive)?)
    }

    /// The next tag, or none at the end of a list.
    fn tag(&self, archive: &mut Archive) -> Result<Option<Tag<'a>>> {
        let name = self.plain_name(archive)?;
        if name == "None" {
            return Ok(None);
        }
        let mut tag = Tag { name, kind: self.plain_name(archive)?, inner: "", offset: 0, size: 0 };
        if self.package.version >= version::PROPERTY_TAG_COMPLETE_TYPE_NAME {
            self.finish_tag(archive, &mut tag)?;
        } else {
            self.finish_tag_before_5_4(archive, &mut tag)?;
        }
        Ok(Some(Tag { offset: archive.position(), ..tag }))
    }

    fn finish_tag(&self, archive: &mut Archive, tag: &mut Tag<'a>) -> Result<()> {
        const HAS_ARRAY_INDEX: u8 = 1;
        const HAS_GUID: u8 = 2;
        const HAS_EXTENSIONS: u8 = 4;
        // The type is a tree of names, parent first, each with its count of children.
        let mut unread = archive.size()?;
        while unread > 0 {
            let name = self.plain_name(archive)?;
            if tag.inner.is_empty() {
                tag.inner = name;
            }
            unread = (unread - 1).saturating_add(archive.size()?);
        }
        tag.size = archive.size()?;
        let flags = archive.u8()?;
        archive.skip_if(flags & HAS_ARRAY_INDEX != 0, 4)?;
        archive.skip_if(flags & HAS_GUID != 0, 16)?;
        if flags & HAS_EXTENSIONS != 0 { skip_tag_extensions(archive) } else { Ok(()) }
    }

    fn finish_tag_before_5_4(&self, archive: &mut Archive, tag: &mut Tag<'a>) -> Result<()> {
        let version = self.package.version;
        tag.size = archive.size()?;
        let _array_index = archive.i32()?;
        match tag.kind {
            "StructProperty" => {
                tag.inner = self.plain_name(archive)?;
                archive.skip_if(version >= version::STRUCT_GUID_IN_PROPERTY_TAG, 16)?;
            }
            "BoolProperty" => archive.skip(1)?,
            "ByteProperty" | "EnumProperty" | "OptionalProperty" => tag.inner = self.plain_name(archive)?,
            "ArrayProperty" if version >= version::ARRAY_PROPERTY_INNER_TAGS => tag.inner = self.plain_name(archive)?,
            "SetProperty" => archive.skip_if(version >= version::PROPERTY_TAG_SET_MAP_SUPPORT, 8)?,
            "MapProperty" => archive.skip_if(version >= version::PROPERTY_TAG_SET_MAP_SUPPORT, 16)?,
            _ => {}
        }
        if version >= version::PROPERTY_GUID_IN_PROPERTY_TAG {
            let has_guid = archive.u8()? != 0;
            archive.skip_if(has_guid, 16)?;
        }
        if version >= version::PROPERTY_TAG_EXTENSION { skip_tag_extensions(archive) } else { Ok(()) }
    }

    /// The archive, at a tag's value.
    fn value(&self, tag: Tag<'_>) -> Result<RefMut<'_, Archive>> {
        let mut archive = self.archive.borrow_mut();
        archive.enter(tag.offset, tag.size)?;
        Ok(archive)
    }

    /// A name, an enum's value, a string or a text. Any other kind of property gives nothing.
    pub fn text(&self, tag: Tag<'_>) -> Result<Option<String>> {
        let text = match tag.kind {
            "NameProperty" | "EnumProperty" | "ByteProperty" if tag.size == NAME_SIZE => {
                Some(self.package.name(NameRef::read(&mut *self.value(tag)?)?)?).filter(|name| name != "None")
            }
            "StrProperty" => Some(self.value(tag)?.string()?),
            "TextProperty" => source_text(&mut *self.value(tag)?)?,
            _ => None,
        };
        Ok(text.filter(|text| !text.is_empty()))
    }

    /// The names in a gameplay tag container, or in an array of names or of enums.
    pub fn names(&self, tag: Tag<'_>) -> Result<Vec<String>> {
        const MOST_READ: u64 = 64;
        let archive = &mut *self.value(tag)?;
        let count = archive.count(NAME_SIZE)?.min(MOST_READ);
        (0..count).map(|_| self.package.name(NameRef::read(archive)?)).collect()
    }

    /// The fields of a struct. One that Unreal saves in a binary form of its own is an error.
    pub fn fields(&'a self, tag: Tag<'_>) -> Result<Properties<'a>> {
        self.list(&mut *self.value(tag)?)
    }

    /// The items of an array of structs.
    pub fn items(&'a self, tag: Tag<'_>) -> Result<Vec<Properties<'a>>> {
        let archive = &mut *self.value(tag)?;
        let count = archive.count(NAME_SIZE)?;
        if count > MOST_NOTIFIES as u64 {
            return Err(ReadError::too_many_notifies());
        }
        let versions_with_item_tag = version::INNER_ARRAY_TAG_INFO..version::PROPERTY_TAG_COMPLETE_TYPE_NAME;
        if count > 0 && versions_with_item_tag.contains(&self.package.version) {
            self.tag(archive)?;
        }
        (0..count).map(|_| self.list(archive)).collect()
    }
}

/// The words of a text that was typed in. One that is formatted, or is in a string table, gives nothing.
fn source_text(archive: &mut Archive) -> Result<Option<String>> {
    const LOCALISED: u8 = 0;
    const INVARIANT: u8 = 255;
    let _flags = archive.i32()?;
    match archive.u8()? {
        LOCALISED => {
            archive.skip_string()?;
            archive.skip_string()?;
            archive.string().map(Some)
        }
        INVARIANT if archive.remaining() > 4 && archive.i32()? != 0 => archive.string().map(Some),
        _ => Ok(None),
    }
}

impl<'a> Properties<'a> {
    fn tag(&self, name: &str) -> Option<Tag<'a>> {
        self.tags.iter().find(|tag| tag.name == name).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.tag(name).is_some()
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        let Some(tag) = self.tag(name) else { return Ok(None) };
        let mut value = self.reader.value(tag)?;
        let number = match tag.kind {
            "FloatProperty" => f32::from_le_bytes(value.bytes()?).into(),
            "DoubleProperty" => f64::from_le_bytes(value.bytes()?),
            "IntProperty" => value.i32()?.into(),
            _ => f64::NAN,
        };
        if number.is_finite() { Ok(Some(number)) } else { Err(ReadError::damaged(format!("{name} is not a number"))) }
    }

    pub fn number_or(&self, name: &str, default: f64) -> Result<f64> {
        Ok(self.number(name)?.unwrap_or(default))
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.tag(name).map_or(Ok(None), |tag| self.reader.text(tag))
    }

    pub fn object(&self, name: &str) -> Result<ObjectRef> {
        self.tag(name).map_or(Ok(ObjectRef::NONE), |tag| self.reader.value(tag)?.i32().map(ObjectRef))
    }

    pub fn fields(&self, name: &str) -> Result<Option<Self>> {
        self.tag(name).map(|tag| self.reader.fields(tag)).transpose()
    }

    pub fn items(&self, name: &str) -> Result<Vec<Self>> {
        self.tag(name).map_or(Ok(Vec::new()), |tag| self.reader.items(tag))
    }
}
