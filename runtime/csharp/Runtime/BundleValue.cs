#nullable enable
using System;

namespace Combowright
{
    /// <summary>What a value in a bundle is.</summary>
    public enum BundleValueKind
    {
        /// <summary>It is not there, or is JSON's null.</summary>
        None = CwValueKind.None,
        /// <summary>True or false.</summary>
        Flag = CwValueKind.Bool,
        /// <summary>A number. A time is in seconds.</summary>
        Number = CwValueKind.Number,
        /// <summary>A text.</summary>
        Text = CwValueKind.Text,
        /// <summary>A list of values.</summary>
        List = CwValueKind.List,
        /// <summary>Values by key.</summary>
        Map = CwValueKind.Object,
    }

    /// <summary>One value in a bundle. One that is not there is empty, so lookups can be chained.</summary>
    public readonly unsafe struct BundleValue
    {
        private readonly Library? library;
        private readonly CwValue* value;

        internal BundleValue(Library? library, CwValue* value)
        {
            this.library = library;
            this.value = value;
        }

        /// <summary>What it is.</summary>
        public BundleValueKind Kind => Keep((BundleValueKind)Native.cw_value_kind(Raw));

        /// <summary>How many items a list or a map has.</summary>
        public int Count => Keep((int)Native.cw_value_count(Raw));

        /// <summary>A text, or "" for any other value.</summary>
        public string Text => Keep(Utf8.Name(Native.cw_value_text(Raw)));

        /// <summary>A number, true as 1, or 0 for any other value.</summary>
        public double Number => Keep(Native.cw_value_number(Raw));

        private CwValue* Raw => library?.Handle.IsClosed == true ? throw new ObjectDisposedException(nameof(Library)) : value;

        /// <summary>A map's item.</summary>
        public BundleValue this[string key] => new BundleValue(library, Native.cw_value_get(Raw, Utf8.Of(key)));

        /// <summary>The item at this place. A map's items are in the order of their keys.</summary>
        public BundleValue this[int index] => new BundleValue(library, Native.cw_value_at(Raw, (nuint)index));

        /// <summary>The key of a map's item at this place, or "".</summary>
        public string KeyAt(int index) => Keep(Utf8.Name(Native.cw_value_key(Raw, (nuint)index)));

        private T Keep<T>(T read) => library == null ? read : library.Keep(read);
    }
}
