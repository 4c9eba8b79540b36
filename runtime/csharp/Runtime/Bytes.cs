#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Combowright
{
    internal static class Bytes
    {
        private static readonly byte[] Placeholder = new byte[1];

        /// <summary>
        /// Where some bytes begin. No bytes must reach the runtime as damaged data, and not as a null pointer.
        /// </summary>
        public static ref byte First(ReadOnlySpan<byte> bytes) =>
            ref bytes.IsEmpty ? ref Placeholder[0] : ref MemoryMarshal.GetReference(bytes);
    }
}
