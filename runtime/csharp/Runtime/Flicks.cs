#nullable enable
using System;
using System.Globalization;

namespace Combowright
{
    /// <summary>
    /// A moment or a duration, in 1/705,600,000 s. Milliseconds and frames at the usual rates are exact.
    /// </summary>
    public readonly struct Flicks : IEquatable<Flicks>, IComparable<Flicks>
    {
        /// <summary>The flicks in a second.</summary>
        public const long PerSecond = 705_600_000;

        /// <summary>That many flicks.</summary>
        public Flicks(long count) => Count = count;

        /// <summary>No time at all.</summary>
        public static Flicks Zero => default;

        /// <summary>Later than every moment.</summary>
        public static Flicks Never => new Flicks(long.MaxValue);

        /// <summary>The count of flicks.</summary>
        public long Count { get; }

        /// <summary>The time in seconds.</summary>
        public double Seconds => (double)Count / PerSecond;

        /// <summary>The nearest flick to that many seconds.</summary>
        public static Flicks FromSeconds(double seconds)
        {
            double count = Math.Round(seconds * PerSecond, MidpointRounding.AwayFromZero);
            return count >= long.MaxValue ? Never : new Flicks((long)count);
        }

        /// <summary>That many milliseconds, exactly.</summary>
        public static Flicks FromMilliseconds(long count) => new Flicks(count * (PerSecond / 1000));

        /// <summary>The sum, which stops at <see cref="Never"/>.</summary>
        public static Flicks operator +(Flicks left, Flicks right) =>
            right.Count > 0 && left.Count > long.MaxValue - right.Count ? Never : new Flicks(left.Count + right.Count);

        /// <summary>The difference.</summary>
        public static Flicks operator -(Flicks left, Flicks right) => new Flicks(left.Count - right.Count);

        /// <summary>Compares two times.</summary>
        public static bool operator ==(Flicks left, Flicks right) => left.Count == right.Count;

        /// <summary>Compares two times.</summary>
        public static bool operator !=(Flicks left, Flicks right) => left.Count != right.Count;

        /// <summary>Compares two times.</summary>
        public static bool operator <(Flicks left, Flicks right) => left.Count < right.Count;

        /// <summary>Compares two times.</summary>
        public static bool operator <=(Flicks left, Flicks right) => left.Count <= right.Count;

        /// <summary>Compares two times.</summary>
        public static bool operator >(Flicks left, Flicks right) => left.Count > right.Count;

        /// <summary>Compares two times.</summary>
        public static bool operator >=(Flicks left, Flicks right) => left.Count >= right.Count;

        /// <inheritdoc/>
        public bool Equals(Flicks other) => this == other;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Flicks other && this == other;

        /// <inheritdoc/>
        public override int GetHashCode() => Count.GetHashCode();

        /// <inheritdoc/>
        public int CompareTo(Flicks other) => Count.CompareTo(other.Count);

        /// <inheritdoc/>
        public override string ToString() =>
            this == Never ? "never" : Seconds.ToString("0.######### s", CultureInfo.InvariantCulture);
    }
}
