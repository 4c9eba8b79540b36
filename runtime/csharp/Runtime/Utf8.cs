#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Combowright
{
    /// <summary>Text on its way to and from the runtime, without garbage. Each thread has its own.</summary>
    internal sealed unsafe class Utf8
    {
        /// <summary>More texts than any one call takes.</summary>
        private const int Slots = 8;

        [ThreadStatic]
        private static Utf8? current;

        private readonly IntPtr[] buffers = new IntPtr[Slots];
        private readonly int[] sizes = new int[Slots];
        private readonly Dictionary<uint, Known> namesByHash = new Dictionary<uint, Known>();
        private int nextSlot;

        ~Utf8()
        {
            foreach (IntPtr buffer in buffers)
            {
                Marshal.FreeHGlobal(buffer);
            }
        }

        private static Utf8 Current => current ??= new Utf8();

        /// <summary>A text as C takes it, for the call that is being made. Null stays null.</summary>
        public static byte* Of(string? text) => text == null ? null : Current.Encode(text);

        /// <summary>A new string.</summary>
        public static string Text(byte* text) => Encoding.UTF8.GetString(BytesOf(text));

        /// <summary>A name or a word. There are few of those, so each becomes a string only once.</summary>
        public static string Name(byte* text) => Current.Intern(text);

        private static ReadOnlySpan<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return new ReadOnlySpan<byte>(text, length);
        }

        private byte* Encode(string text)
        {
            if (text.Contains('\0'))
            {
                throw new ArgumentException("A text cannot hold a zero character.", nameof(text));
            }
            int slot = nextSlot;
            nextSlot = (slot + 1) % Slots;
            int size = Encoding.UTF8.GetByteCount(text) + 1;
            if (sizes[slot] < size)
            {
                IntPtr larger = Marshal.AllocHGlobal(size);
                Marshal.FreeHGlobal(buffers[slot]);
                buffers[slot] = larger;
                sizes[slot] = size;
            }
            byte* bytes = (byte*)buffers[slot];
            bytes[Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(bytes, size))] = 0;
            return bytes;
        }

        private string Intern(byte* text)
        {
            ReadOnlySpan<byte> bytes = BytesOf(text);
            // FNV-1a. It reads through the pointer, since Mono 6.8 cannot index a ReadOnlySpan of .NET Standard 2.1.
            uint hash = 2166136261;
            for (int index = 0; index < bytes.Length; index++)
            {
                hash = unchecked((hash ^ text[index]) * 16777619);
            }
            namesByHash.TryGetValue(hash, out Known? first);
            for (Known? known = first; known != null; known = known.Next)
            {
                if (bytes.SequenceEqual(known.Bytes))
                {
                    return known.Name;
                }
            }
            var added = new Known(bytes.ToArray(), first);
            namesByHash[hash] = added;
            return added.Name;
        }

        private sealed class Known
        {
            public Known(byte[] bytes, Known? next)
            {
                Bytes = bytes;
                Name = Encoding.UTF8.GetString(bytes);
                Next = next;
            }

            public byte[] Bytes { get; }

            public string Name { get; }

            /// <summary>Another with the same hash.</summary>
            public Known? Next { get; }
        }
    }
}
