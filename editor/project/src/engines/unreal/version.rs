//! The versions at which the layout of a package changed. The names are those of Unreal's `ObjectVersion.h`.

/// A package's object version. Unreal 5 counts on from 1000, and has all the changes of Unreal 4.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Version(pub i32);

pub(super) const OLDEST_LOADABLE_PACKAGE: Version = Version(214);
pub(super) const ARRAY_PROPERTY_INNER_TAGS: Version = Version(282);
pub(super) const LOAD_FOR_EDITOR_GAME: Version = Version(365);
pub(super) const STRUCT_GUID_IN_PROPERTY_TAG: Version = Version(441);
pub(super) const SERIALIZE_TEXT_IN_PACKAGES: Version = Version(459);
pub(super) const COOKED_ASSETS_IN_EDITOR_SUPPORT: Version = Version(485);
pub(super) const INNER_ARRAY_TAG_INFO: Version = Version(500);
pub(super) const PROPERTY_GUID_IN_PROPERTY_TAG: Version = Version(503);
pub(super) const NAME_HASHES_SERIALIZED: Version = Version(504);
pub(super) const PRELOAD_DEPENDENCIES_IN_COOKED_EXPORTS: Version = Version(507);
pub(super) const TEMPLATE_INDEX_IN_COOKED_EXPORTS: Version = Version(508);
pub(super) const PROPERTY_TAG_SET_MAP_SUPPORT: Version = Version(509);
pub(super) const EXPORT_MAP_64_BIT_SERIAL_SIZES: Version = Version(511);
pub(super) const ADDED_PACKAGE_SUMMARY_LOCALIZATION_ID: Version = Version(516);
pub(super) const NON_OUTER_PACKAGE_IMPORT: Version = Version(520);
pub(super) const NEWEST_UE4: Version = Version(522);

pub(super) const OPTIONAL_RESOURCES: Version = Version(1003);
pub(super) const REMOVE_OBJECT_EXPORT_PACKAGE_GUID: Version = Version(1005);
pub(super) const TRACK_OBJECT_EXPORT_IS_INHERITED: Version = Version(1006);
pub(super) const ADD_SOFT_OBJECT_PATH_LIST: Version = Version(1008);
pub(super) const SCRIPT_SERIALIZATION_OFFSET: Version = Version(1010);
pub(super) const PROPERTY_TAG_EXTENSION: Version = Version(1011);
pub(super) const PROPERTY_TAG_COMPLETE_TYPE_NAME: Version = Version(1012);
pub(super) const PACKAGE_SAVED_HASH: Version = Version(1016);
/// That of Unreal 5.7 and 5.8.
pub(super) const NEWEST_UE5: Version = Version(1018);
