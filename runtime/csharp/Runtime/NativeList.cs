#nullable enable
using System;
using System.Buffers;
using System.Collections.Generic;

namespace Combowright
{
    /// <summary>Reads a list from the runtime into one that the game keeps, without garbage.</summary>
    internal static unsafe class NativeList
    {
        /// <summary>A function that gives a list. It is passed its arguments, so that it need not be a closure.</summary>
        public delegate CwStatus Call<TRaw>(void* owner, byte** names, TRaw* items, nuint room, nuint* count)
            where TRaw : unmanaged;

        public static void Fill<TRaw, T>(
            List<T> list, NativeObject owner, Call<TRaw> call, Func<TRaw, T> convert,
            string? first = null, string? second = null, string? third = null, string? fourth = null)
            where TRaw : unmanaged
        {
            byte** names = stackalloc byte*[] { Utf8.Of(first), Utf8.Of(second), Utf8.Of(third), Utf8.Of(fourth) };
            nuint count;
            owner.Check(call(owner.Pointer, names, null, 0, &count));
            list.Clear();
            TRaw[] buffer = ArrayPool<TRaw>.Shared.Rent((int)count);
            fixed (TRaw* items = buffer)
            {
                owner.Check(call(owner.Pointer, names, items, count, &count));
            }
            for (int index = 0; index < (int)count; index++)
            {
                list.Add(owner.Keep(convert(buffer[index])));
            }
            ArrayPool<TRaw>.Shared.Return(buffer);
        }
    }
}
