//! The header of a package, and the rows of its tables of imports and exports.

use super::archive::{Archive, Result};
use super::version::{self, Version};
use crate::engines::ReadError;

const MAGIC: [u8; 4] = [0xC1, 0x83, 0x2A, 0x9E];
/// The header's own layout counts downwards.
const NEWEST_LAYOUT: i32 = -9;
const FILTER_EDITOR_ONLY: u32 = 0x8000_0000;
const UNVERSIONED_PROPERTIES: u32 = 0x2000;
const PUBLIC_OBJECT: i32 = 1;

/// Where a table is, and how many rows it has.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub count: u64,
    pub offset: u64,
}

/// What the header says.
pub(super) struct Summary {
    pub version: Version,
    /// As in `/Game/Animations/Slash`. Before Unreal 5.1 it is `None`.
    pub package_name: String,
    pub names: Table,
    pub imports: Table,
    pub exports: Table,
}

/// A row of the name table, with a number that, unless 0, adds a suffix.
#[derive(Clone, Copy)]
pub(super) struct NameRef {
    pub index: i32,
    pub number: i32,
}

/// An import if negative, an export if positive, and nothing if 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObjectRef(pub i32);

/// An object of another package that this one refers to.
pub(super) struct Import {
    pub outer: ObjectRef,
    pub name: NameRef,
}

/// An object of this package.
#[derive(Clone, Copy)]
pub(super) struct Export {
    pub class: ObjectRef,
    pub outer: ObjectRef,
    pub name: NameRef,
    /// Whether other packages can refer to it, as they can to an asset.
    pub is_public: bool,
    pub size: u64,
    pub offset: u64,
}

impl ObjectRef {
    pub const NONE: Self = Self(0);

    pub fn import(self) -> Option<usize> {
        usize::try_from(-1 - self.0).ok()
    }

    pub fn export(self) -> Option<usize> {
        usize::try_from(self.0).ok()?.checked_sub(1)
    }
}

impl NameRef {
    pub fn read(archive: &mut Archive) -> Result<Self> {
        Ok(Self { index: archive.i32()?, number: archive.i32()? })
    }
}

impl Table {
    fn read(archive: &mut Archive) -> Result<Self> {
        Ok(Self { count: archive.size()?, offset: archive.size()? })
    }
}

fn read_version(archive: &mut Archive, layout: i32) -> Result<Version> {
    let too_old = || ReadError::Other("it is older than Unreal 4".into());
    if layout >= 0 {
        return Err(too_old());
    }
    archive.skip_if(layout != -4, 4)?;
    let ue4 = Version(archive.i32()?);
    let ue5 = Version(if layout <= -8 { archive.i32()? } else { 0 });
    let _licensee = archive.i32()?;
    if ue5 > version::NEWEST_UE5 {
        Err(ReadError::TooNew(ue5.0))
    } else if ue4 > version::NEWEST_UE4 {
        Err(ReadError::TooNew(ue4.0))
    } else if layout < NEWEST_LAYOUT {
        Err(ReadError::TooNew(layout))
    } else if ue4.0 == 0 {
        // Cooking leaves the versions out.
        Err(ReadError::Cooked)
    } else if ue4 < version::OLDEST_LOADABLE_PACKAGE {
        Err(too_old())
    } else {
        Ok(Version(ue4.0.max(ue5.0)))
    }
}

fn skip_custom_versions(archive: &mut Archive, layout: i32) -> Result<()> {
    if layout == -1 {
        return Ok(());
    }
    let row_size = if layout == -2 { 8 } else { 20 };
    let count = archive.count(row_size)?;
    if !(-5..=-3).contains(&layout) {
        return archive.skip(count * row_size);
    }
    for _ in 0..count {
        archive.skip(row_size)?;
        archive.skip_string()?;
    }
    Ok(())
}

impl Summary {
    pub fn read(archive: &mut Archive) -> Result<Self> {
        if archive.bytes().ok() != Some(MAGIC) {
            return Err(ReadError::Other("it is not an Unreal package, or it is a cooked one from a container".into()));
        }
        let layout = archive.i32()?;
        let version = read_version(archive, layout)?;
        // The header's size follows the hash in newer packages, and the custom versions in older ones.
        archive.skip_if(version >= version::PACKAGE_SAVED_HASH, 24)?;
        skip_custom_versions(archive, layout)?;
        archive.skip_if(version < version::PACKAGE_SAVED_HASH, 4)?;
        let package_name = archive.string()?;
        if u32::from_le_bytes(archive.bytes()?) & (FILTER_EDITOR_ONLY | UNVERSIONED_PROPERTIES) != 0 {
            return Err(ReadError::Cooked);
        }
        let names = Table::read(archive)?;
        archive.skip_if(version >= version::ADD_SOFT_OBJECT_PATH_LIST, 8)?;
        if version >= version::ADDED_PACKAGE_SUMMARY_LOCALIZATION_ID {
            archive.skip_string()?;
        }
        archive.skip_if(version >= version::SERIALIZE_TEXT_IN_PACKAGES, 8)?;
        let exports = Table::read(archive)?;
        let imports = Table::read(archive)?;
        Ok(Self { version, package_name, names, imports, exports })
    }

    /// Skips the hashes that follow a name in its table.
    pub fn finish_name(&self, archive: &mut Archive) -> Result<()> {
        archive.skip_if(self.version >= version::NAME_HASHES_SERIALIZED, 4)
    }

    pub fn read_import(&self, archive: &mut Archive) -> Result<Import> {
        let _class_package = NameRef::read(archive)?;
        let _class = NameRef::read(archive)?;
        let import = Import { outer: ObjectRef(archive.i32()?), name: NameRef::read(archive)? };
        archive.skip_if(self.version >= version::NON_OUTER_PACKAGE_IMPORT, 8)?;
        archive.skip_if(self.version >= version::OPTIONAL_RESOURCES, 4)?;
        Ok(import)
    }

    pub fn read_export(&self, archive: &mut Archive) -> Result<Export> {
        let version = self.version;
        let class = ObjectRef(archive.i32()?);
        let _super_struct = archive.i32()?;
        archive.skip_if(version >= version::TEMPLATE_INDEX_IN_COOKED_EXPORTS, 4)?;
        let outer = ObjectRef(archive.i32()?);
        let name = NameRef::read(archive)?;
        let is_public = archive.i32()? & PUBLIC_OBJECT != 0;
        let mut size_or_offset = || match version >= version::EXPORT_MAP_64_BIT_SERIAL_SIZES {
            true => archive.bytes().map(u64::from_le_bytes),
            false => archive.size(),
        };
        let export = Export { class, outer, name, is_public, size: size_or_offset()?, offset: size_or_offset()? };
        let unread_fields = [
            (true, 16),
            (version < version::REMOVE_OBJECT_EXPORT_PACKAGE_GUID, 16),
            (version >= version::TRACK_OBJECT_EXPORT_IS_INHERITED, 4),
            (version >= version::LOAD_FOR_EDITOR_GAME, 4),
            (version >= version::COOKED_ASSETS_IN_EDITOR_SUPPORT, 4),
            (version >= version::OPTIONAL_RESOURCES, 4),
            (version >= version::PRELOAD_DEPENDENCIES_IN_COOKED_EXPORTS, 20),
            (version >= version::SCRIPT_SERIALIZATION_OFFSET, 16),
        ];
        archive.skip(unread_fields.iter().filter(|(is_there, _)| *is_there).map(|(_, size)| size).sum())?;
        Ok(export)
    }
}
