using System;
using System.Collections.Generic;

namespace Combowright.Tests;

/// <summary>A game's frames: inputs, a host, typed events and a HUD.</summary>
internal sealed class SteadyFrame(Library library, Actor hero) : IHost
{
    /// <summary>The frames of the string's three blows, and of a rest.</summary>
    private const int Cycle = 180;
    private const int MeasuredCycles = 10;
    private static readonly Flicks Frame = new(Flicks.PerSecond / 60);

    private readonly List<OpenWindow> windows = [];
    private readonly List<EquippedAugment> augments = [];
    private Flicks now;
    private double damage;
    private double drawn;

    public static void MakesNoGarbage(Library library)
    {
        using Actor hero = Actor.Spawn(library, "hero");
        hero.Equip(Flicks.Zero, "jab", "keen");
        var game = new SteadyFrame(library, hero);
        game.Play(2 * Cycle);
        GC.Collect();
        // Mono allocates a little in the first few cycles.
        game.Play(MeasuredCycles * Cycle);
        game.damage = 0;

        long before = GC.GetAllocatedBytesForCurrentThread();
        game.Play(MeasuredCycles * Cycle);
        long after = GC.GetAllocatedBytesForCurrentThread();

        // This shows that the count would tell one small object a frame. Mono counts in blocks.
        for (int frame = 0; frame < MeasuredCycles * Cycle; frame++)
        {
            GC.KeepAlive(new object());
        }
        Checks.Equal(true, GC.GetAllocatedBytesForCurrentThread() > after);
        Console.WriteLine($"{MeasuredCycles * Cycle} steady frames make {after - before} bytes of garbage");
        Checks.Equal((0L, 44.0 * MeasuredCycles, true), (after - before, game.damage, game.drawn > 0));
    }

    public void InReach(Flicks now, string ability, int hit, ref Targets found) => found.Add(1);

    public double Strike(Flicks now, in Strike strike) => strike.DamageAgainst(0) * (hero.Playing?.PlayRate ?? 0);

    public void Observe(Flicks now, string condition, in Change change, Span<double> memory)
    {
        if (change.Kind == "effect_applied")
        {
            memory[0] += change.Amount;
        }
    }

    // Mono 6.8 cannot index a ReadOnlySpan of .NET Standard 2.1.
    public bool Holds(Flicks now, string condition, ReadOnlySpan<double> memory) =>
        condition == "Hurt" && System.Runtime.InteropServices.MemoryMarshal.GetReference(memory) == 12;

    private void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            hero.SetDirection(now, Direction.Forward);
            hero.SetAttribute(now, "Stamina", 50);
            if (frame % Cycle is 0 or 30 or 60)
            {
                hero.Press(now, "Light");
                hero.Release(now + Frame, "Light");
            }
            now += Frame;
            hero.Advance(now, this);
            TakeEvents();
            DrawHud();
        }
    }

    private void TakeEvents()
    {
        foreach (CombatEvent happened in hero.Events())
        {
            if (happened.Is(out HitEvent hit))
            {
                damage += hit.Damage;
            }
            else if (happened.Is(out AbilityActivatedEvent activated))
            {
                drawn += library.MontagePath(activated.Ability).Length;
            }
            else if (happened.Is(out PressUsedEvent used) && used.UsedFor.Is(out TransitionUse transition))
            {
                drawn += transition.Transition.To.Length;
            }
        }
    }

    private void DrawHud()
    {
        hero.GetWindows(windows);
        hero.GetAugments(augments);
        drawn += windows.Count + augments.Count + hero.Attribute("Stamina") + hero.Ability("jab").Stats.DamageScale;
        drawn += hero.Cooldown("bolt").Left.Seconds + (hero.Charge?.Progress ?? 0) + (hero.Step?.Step.Length ?? 0);
        drawn += hero.Phase == Phase.Active || hero.HasTag("Guard") || hero.Obstacle("jab") != null ? 1 : 0;
    }
}
