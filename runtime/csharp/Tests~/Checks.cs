using System;
using System.Buffers;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Combowright.Tests;

/// <summary>What the proofs leave out, on the bundle that the C interface's tests use.</summary>
internal static class Checks
{
    public static void Run(string bundle)
    {
        using Library library = Load(bundle);
        using Library newer = Load(bundle.Replace("\"damage\": 8", "\"damage\": 9"));
        Equal(false, library.Hash == newer.Hash);
        FailuresAreExceptions(library);
        AssetsAreReadWithoutJson(library);
        TheHudIsTyped(library);
        EventsAreTyped(library);
        AugmentsAreShownAndOffered(library);
        EachInputDoesWhatItsJsonDoes(library);
        AHostMayThrowOrDispose(library);
        AHostFliesProjectilesAndExplainsMisses(library);
        MembersTradeBlows(library);
        EveryoneInAFightIsAnActor(library);
        AClientAndItsServerSwapLibraries(library, newer);
        ACapturePlaysToTheSameTrace(library);
        SteadyFrame.MakesNoGarbage(library);
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidOperationException($"expected {expected}, but it was {actual}");
        }
    }

    private static T Throws<T>(Action action)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"expected {typeof(T)}");
    }

    private static void Fails(Failure failure, Action action) =>
        Equal(failure, Throws<CombowrightException>(action).Failure);

    private static List<T> ListOf<T>(Action<List<T>> fill)
    {
        var list = new List<T>();
        fill(list);
        return list;
    }

    private static Library Load(string bundle) => Library.Load(Encoding.UTF8.GetBytes(bundle));

    private static Flicks Ms(long count) => Flicks.FromMilliseconds(count);

    /// <summary>Reads on to the next event of a kind.</summary>
    private static CombatEvent Next(Simulation simulation, EventKind kind)
    {
        foreach (CombatEvent happened in simulation.Events())
        {
            if (happened.Kind == kind)
            {
                return happened;
            }
        }
        throw new InvalidOperationException($"expected {kind}");
    }

    private static void FailuresAreExceptions(Library library)
    {
        Equal(typeof(Library).Assembly.GetName().Version!.ToString(3), Library.RuntimeVersion);
        Fails(Failure.BadBundle, () => Library.Load([]));
        Fails(Failure.Damaged, () => Actor.Restore(library, []));
        Equal("there is no character named \"épée\"", Throws<CombowrightException>(() => Actor.Spawn(library, "épée")).Message);
        Throws<ArgumentException>(() => Actor.Spawn(library, "hero\0"));
        Actor hero = Actor.Spawn(library, "hero");
        Fails(Failure.Refused, () => hero.Press(Ms(-1), "Light"));
        Fails(Failure.InvalidArgument, () => hero.Press(Ms(0), null!));
        hero.Dispose();
        hero.Dispose();
        Throws<ObjectDisposedException>(() => hero.Advance(Ms(1)));
        Throws<ObjectDisposedException>(() => hero.HasTag("Guard"));
    }

    private static void AssetsAreReadWithoutJson(Library library)
    {
        Equal("/Game/Épée/Jab.Jab", library.MontagePath("jab"));
        BundleValue custom = library.Bundle["abilities"]["jab"]["custom"];
        Equal((0.25, "thud", "heavy"), (custom["shake"].Number, custom["sounds"][1].Text, custom.KeyAt(0)));
        Equal(BundleValueKind.None, custom["nothing"][-1].Kind);
        Equal("Quick jab", library.DisplayName(NameKind.Ability, "jab"));
        Equal(0.25, library.DisplacementAt("jab", Ms(500)).Forward);
        Equal(Ms(510), library.TargetFreeAt("jab", 0, Ms(210)));
        Equal(Ms(400), ListOf<ResolvedTransition>(list => library.GetEntryTransitions("string", "jab", list))[0].Opens);
        Equal(Ms(300), ListOf<CancelWindow>(list => library.GetCancels("hero", "bolt", list)).Single().Opens);
    }

    private static void TheHudIsTyped(Library library)
    {
        using Actor hero = Actor.Spawn(library, "hero");
        Equal((null, null, null), (hero.Playing, hero.Phase, hero.Charge));
        hero.Press(Ms(0), "Cast");
        hero.Press(Ms(500), "Light");
        hero.ApplyEffect(Ms(500), "haste");
        hero.Advance(Ms(1000));
        Equal((Ms(1000), Ms(2000)), (hero.Cooldown("bolt").Left, hero.Cooldown("bolt").Length));
        Equal((ReasonKind.Cooldown, null), (hero.Obstacle("bolt"), hero.Obstacle("jab")));
        hero.Advance(Ms(1000) + new Flicks(1));
        Equal(("jab", Ms(500), Phase.Recovery), (hero.Playing?.Ability, hero.Playing?.Position, hero.Phase));
        IEnumerable<string> windows = ListOf<OpenWindow>(hero.GetWindows).Select(it => $"{it.Input} {it.Ability} {it.IsReady}");
        Equal("Light cross True, Cast finisher False", string.Join(", ", windows));
        Equal(("haste", true), (ListOf<string>(hero.GetEffects).Single(), hero.Tags().Contains("State.Hasted")));

        using Actor restored = Actor.Restore(library, hero.Save());
        restored.Press(Ms(2000), "Heavy");
        restored.Advance(Ms(2750) + new Flicks(1));
        Equal((1, 0.75, Ms(1000)), (restored.Charge?.Level, restored.Charge?.Progress, restored.Charge?.NextLevelAt));
    }

    private static void EventsAreTyped(Library library)
    {
        using Actor hero = Actor.Spawn(library, "hero");
        hero.Press(Ms(0), "Light");
        hero.Press(Ms(500), "Cast");
        hero.Advance(Ms(900));
        CombatEvent happened = Next(hero, EventKind.Hit);
        Equal((false, true), (happened.Is(out HitTakenEvent _), happened.Is(out HitEvent hit)));
        Equal((Ms(210), "jab", 8, false, null), (happened.Time, hit.Ability, hit.Damage, hit.Critical, hit.Defence));
        Next(hero, EventKind.PhaseEntered).Is(out PhaseEnteredEvent entered);
        Equal(Phase.Recovery, entered.Phase);
        Next(hero, EventKind.PressExpired).Is(out PressExpiredEvent expired);
        Equal((Ms(500), "last"), (expired.PressedAt, expired.Transition?.To));
        Equal((true, "Stamina", 500), (expired.Reason.Is(out CostReason cost), cost.Attribute, cost.Needs));
    }

    private static void AugmentsAreShownAndOffered(Library library)
    {
        using Actor hero = Actor.Spawn(library, "hero");
        hero.Equip(Ms(0), "jab", "keen");
        hero.Advance(Ms(1));
        AbilityView jab = hero.Ability("jab");
        Equal("keen", ListOf<EquippedAugment>(hero.GetAugments).Single().Augment);
        Equal((1.5, "Level 1", "Level 2"), (jab.Stats.DamageScale, jab.Tooltip("keen"), jab.Tooltip("keen", true)));
        Equal(("keen", 0.5), (jab.Offer("blunt").ExcludedBy, ListOf<Mutation>(jab.GetMutations).Single().Magnitude));
        using Loadout shop = Loadout.Create(library);
        Equal((true, false), (shop.Equip("jab", "keen"), shop.Equip("jab", "blunt")));
        Equal(1.5, shop.Ability("jab").Property("Ability.Property.DamageScale"));
    }

    private static void EachInputDoesWhatItsJsonDoes(Library library)
    {
        Flicks at = Ms(1);
        var hit = new IncomingHit { Damage = 1, Poise = 2, Knockback = 3, Bearing = 4, Hitstop = Ms(5), Hitstun = Ms(6), Attacker = 8 };
        var inputs = new Dictionary<string, Action<Actor>>
        {
            ["'take_hit': {'damage': 1, 'poise': 2, 'knockback': 3, 'bearing': 4, 'hitstop': 0.005, 'hitstun': 0.006, 'attacker': 8}"] =
                it => it.TakeHit(at, hit),
            ["'broadcast': {'event': 'Augment.Event.Mine', 'target': 9}"] = it => it.Broadcast(at, "Augment.Event.Mine", target: 9),
            ["'direction': 'back_left'"] = it => it.SetDirection(at, Direction.BackLeft),
            ["'command': 'cancel_ability'"] = it => it.Give(at, Command.CancelAbility),
            ["'add_tag': 'Guard'"] = it => it.AddTag(at, "Guard"),
            ["'remove_tag': 'Guard'"] = it => it.RemoveTag(at, "Guard"),
            ["'remove_effect': 'haste'"] = it => it.RemoveEffect(at, "haste"),
            ["'unequip': {'ability': 'jab', 'augment': 'keen'}"] = it => it.Unequip(at, "jab", "keen"),
            ["'set_level': {'ability': 'jab', 'level': 3}"] = it => it.SetLevel(at, "jab", 3),
            ["'lock_combo': {'ability': 'jab', 'combo': 'string'}"] = it => it.LockCombo(at, "jab", "string"),
            ["'unlock_combo': {'ability': 'jab', 'combo': 'string'}"] = it => it.UnlockCombo(at, "jab", "string"),
            ["'activate': 'jab'"] = it => it.Activate(at, "jab"),
            ["'start_combo': 'string'"] = it => it.StartCombo(at, "string"),
            ["'request_transition': 'two'"] = it => it.RequestTransition(at, "two"),
            ["'weapon': 'maul'"] = it => it.SetWeapon(at, "maul"),
            ["'hand': 'Hand.Two'"] = it => it.SetHand(at, "Hand.Two"),
            ["'hitstop': 0.1"] = it => it.Hitstop(at, Ms(100)),
            ["'dilation': 0.5"] = it => it.SetDilation(at, 0.5),
        };
        foreach ((string json, Action<Actor> give) in inputs)
        {
            using Actor typed = Actor.Spawn(library, "ogre");
            using Actor parsed = typed.Clone();
            give(typed);
            parsed.Push(at, "{" + json.Replace('\'', '"') + "}");
            Equal((json, true), (json, typed.Save().SequenceEqual(parsed.Save())));
        }
    }

    private static void AHostMayThrowOrDispose(Library library)
    {
        Actor hero = Actor.Spawn(library, "hero");
        using Actor other = Actor.Spawn(library, "hero");
        foreach (int at in (int[])[0, 2000, 4000, 6000])
        {
            hero.Press(Ms(at), "Light");
        }
        var thrown = new ArithmeticException();
        Equal(thrown, Throws<ArithmeticException>(() => hero.Advance(Ms(2000), new OnStrike(() => throw thrown))));
        Fails(Failure.Busy, () => hero.Advance(Ms(4000), new OnStrike(() => hero.Press(Ms(9000), "Light"))));

        // A call with another host, inside this one, leaves this one in place.
        var seen = new List<Flicks?>();
        other.Press(Ms(0), "Light");
        var outer = new OnStrike(() => other.Advance(Ms(1000), new OnStrike(() => seen.Add(hero.Playing?.Position))));
        hero.Advance(Ms(6000), outer);
        Equal((Ms(210), true), (seen.Single(), outer.WasAskedAfterStriking));

        hero.Advance(Ms(8000), new OnStrike(hero.Dispose));
        Throws<ObjectDisposedException>(() => hero.Advance(Ms(9000)));
    }

    private static void AHostFliesProjectilesAndExplainsMisses(Library library)
    {
        var range = new ShootingRange();
        using Actor hero = Actor.Spawn(library, "hero");
        hero.Press(Ms(0), "Cast");
        hero.Press(Ms(1000), "Light");
        hero.Advance(Ms(600), range);
        Equal(("bolt", "bolt", 10), (range.Aimed, range.Flying.Ability, range.Flying.Speed));
        Equal(Ms(700), hero.NextInstant(range));
        hero.EndFlight(range.Flying, ulong.MaxValue, range);
        Next(hero, EventKind.Hit).Is(out HitEvent hit);
        Equal((6, ulong.MaxValue, "Guard"), (hit.Damage, hit.Target, hit.Defence));
        hero.Advance(Ms(2000), range);
        Next(hero, EventKind.HitMissed).Is(out HitMissedEvent missed);
        Equal((MissReason.OutsideArc, 0.5, 120, 3UL), (missed.Reason, missed.ShortBy, missed.ArcNeeded, missed.Target));
    }

    private static void MembersTradeBlows(Library library)
    {
        using Group group = Group.Create(library);
        using Actor hero = Actor.Spawn(library, "hero");
        var ring = new Ring([group.Insert(0, hero), group.Insert(1, hero)]);
        ring.Members[0].AddTag(Ms(0), "Guard");
        ring.Members[1].Press(Ms(0), "Light");
        group.Advance(Ms(1000), ring);
        CombatEvent happened = Next(group, EventKind.HitTaken);
        happened.Is(out HitTakenEvent taken);
        Equal((0UL, Ms(210), 1UL, 10, null), (happened.Actor, happened.Time, taken.Attacker, taken.Damage, taken.Defence));
        using Actor removed = group.Remove(0);
        Equal((90, 1UL), (removed.Attribute("Health"), ListOf<ulong>(group.GetMembers).Single()));
    }

    private static void EveryoneInAFightIsAnActor(Library library)
    {
        const string setup = """{"character": "hero", "others": [{"name": "foe", "character": "hero", "position": [6, 0]}]}""";
        using Fight fight = Fight.Create(library, setup);
        using Actor foe = fight.Member("foe");
        foe.Press(Ms(0), "Cast");
        fight.Advance(Ms(300));
        Equal((2, "foe", 6, 0UL), (fight.Count, fight.NameOf(1), fight.BodyOf("foe").X, fight.OpponentOf("foe")));
        Equal("bolt", ListOf<FlyingProjectile>(fight.GetProjectiles).Single().Ability);
        using Fight restored = Fight.Restore(library, fight.Save());
        restored.Advance(Ms(1000));
        Equal(94, restored.Attribute("Health"));
    }

    private static void AClientAndItsServerSwapLibraries(Library library, Library newer)
    {
        using Actor client = Actor.Spawn(library, "hero");
        using Actor server = client.Clone();
        client.BecomeClient();
        server.BecomeServer();
        client.Press(Ms(500), "Light");
        for (Flicks now = Flicks.Zero; now < Ms(1000); now += Ms(20))
        {
            client.Advance(now + Ms(20));
            Deliver(client, server, now);
            server.Advance(now + Ms(20));
            Deliver(server, client, now + Ms(20));
            server.SwapLibrary(newer);
            client.SwapLibrary(newer);
        }
        Next(server, EventKind.Hit).Is(out HitEvent hit);
        Equal(9, hit.Damage);
    }

    private static void Deliver(Actor from, Actor to, Flicks now)
    {
        for (var buffer = new ArrayBufferWriter<byte>(); from.TryTakeMessage(buffer); buffer.Clear())
        {
            to.Receive(now, buffer.WrittenSpan);
        }
    }

    private static void ACapturePlaysToTheSameTrace(Library library)
    {
        using Actor hero = Actor.Spawn(library, "hero");
        hero.StartCapture();
        hero.Press(Ms(0), "Light");
        hero.Advance(Ms(2000), new ShootingRange());
        string trace = string.Join("\n", Program.TakeTrace(hero));
        Equal(true, trace.Contains("outside_arc"));
        Equal(trace, string.Join("\n", Program.Replay(library, hero.Capture())));
    }

    private sealed class OnStrike(Action action) : IHost
    {
        private bool hasStruck;

        public bool WasAskedAfterStriking { get; private set; }

        public void InReach(Flicks now, string ability, int hit, ref Targets found) => found.Add(7);

        public void CatchUp(Flicks now) => WasAskedAfterStriking = hasStruck;

        public double Strike(Flicks now, in Strike strike)
        {
            action();
            hasStruck = true;
            return strike.Damage;
        }
    }

    private sealed class ShootingRange : IHost
    {
        private Flicks change = Ms(700);

        public Projectile Flying { get; private set; }

        public string? Aimed { get; private set; }

        public void InReach(Flicks now, string ability, int hit, ref Targets found)
        {
        }

        public void Aim(Flicks now, string ability) => Aimed = ability;

        public int? Defence(Flicks now, ulong target) => 0;

        public Flicks NextChange() => change;

        public void CatchUp(Flicks now) => change = now < change ? change : Flicks.Never;

        public Miss? Miss(Flicks now, string ability, int hit) =>
            new Miss { Target = 3, Reason = MissReason.OutsideArc, ShortBy = 0.5, ArcNeeded = 120 };

        public bool Launch(Flicks now, in Projectile projectile)
        {
            Flying = projectile;
            return true;
        }
    }

    /// <summary>Two members, who are always behind each other and in reach.</summary>
    private sealed class Ring(Actor[] members) : IHost
    {
        private ulong asking;

        public Actor[] Members => members;

        public void SelectActor(ulong actor) => asking = actor;

        public void InReach(Flicks now, string ability, int hit, ref Targets found) => found.Add(1 - asking);

        public double Bearing(Flicks now, ulong target) => 180;

        public double Damage(Flicks now, in Strike strike, double armor) =>
            strike.Damage + (members[strike.Target].Attribute("Stamina") / 25);
    }
}
