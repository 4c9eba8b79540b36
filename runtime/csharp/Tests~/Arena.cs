using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;

namespace Combowright.Tests;

/// <summary>A game's own targets, which behave as the preview's stand-ins do. The game runs the effects on them.</summary>
internal sealed class Arena : IHost
{
    private readonly BundleValue effects;
    private readonly List<Enemy> enemies = [];
    private readonly Queue<EffectTick> untoldTicks = [];
    private bool isInReach = true;

    /// <summary>The character asks for ticks after each effect, in case that was an instant one.</summary>
    private bool hasJustApplied;

    public Arena(BundleValue effects, JsonNode? target)
    {
        this.effects = effects;
        Add(target);
    }

    /// <summary>Does to the world what a cue does to the stand-ins, and says whether it was such a cue.</summary>
    public bool TryChange(JsonObject cue)
    {
        (string kind, JsonNode? value) = cue.First();
        switch (kind)
        {
            case "in_reach":
                isInReach = (bool)value!;
                return true;
            case "add_target":
                Add(value);
                return true;
            case "add_target_tag":
                enemies[0].Tags[(string)value!] = Flicks.Never;
                return true;
            case "remove_target_tag":
                enemies[0].Tags.Remove((string)value!);
                return true;
            default:
                return false;
        }
    }

    public Flicks NextTick() => enemies
        .SelectMany(enemy => enemy.Stacks)
        .SelectMany(stack => new[] { stack.NextTick, stack.Ends })
        .Append(Flicks.Never)
        .Min();

    public void InReach(Flicks now, string ability, int hit, ref Targets found)
    {
        if (isInReach)
        {
            found.Add(0);
        }
    }

    public void Within(Flicks now, double radius, ref Targets found)
    {
        foreach (Enemy enemy in enemies.Where(enemy => enemy.Distance <= radius).OrderBy(enemy => enemy.Distance))
        {
            found.Add(enemy.Id);
        }
    }

    public ulong? Opponent() => 0;

    public double Strike(Flicks now, in Strike strike)
    {
        Enemy enemy = enemies[(int)strike.Target];
        if (strike.Hitstun > Flicks.Zero)
        {
            enemy.AddTag("State.Hitstun", now + strike.Hitstop + strike.Hitstun);
        }
        double damage = strike.DamageAgainst(enemy.Armor);
        enemy.Health -= damage;
        return damage;
    }

    public bool HasTag(Flicks now, ulong target, string tag)
    {
        Enemy enemy = enemies[(int)target];
        if (tag == "State.Dead")
        {
            return enemy.Health <= 0;
        }
        IEnumerable<string> ofEffects = enemy.Stacks
            .Where(stack => stack.Ends > now)
            .SelectMany(stack => Items(effects[stack.Change.Name]["tags"]))
            .Select(item => item.Text);
        IEnumerable<string> own = enemy.Tags.Where(pair => pair.Value > now).Select(pair => pair.Key);
        return own.Concat(ofEffects).Any(held => (held + ".").StartsWith(tag + ".", StringComparison.Ordinal));
    }

    public void Affect(Flicks now, in Change change)
    {
        Enemy enemy = enemies[(int)change.Target];
        switch (change.Kind, change.Name)
        {
            case ("effect", _):
                Apply(now, enemy, change);
                break;
            case ("tag", _):
                enemy.AddTag(change.Name, now + change.Duration);
                break;
            case ("attribute", "Health"):
                enemy.Health += change.Amount;
                break;
            case ("attribute", "Armor"):
                enemy.Armor += change.Amount;
                break;
        }
    }

    public EffectTick? TakeTick(Flicks now)
    {
        // As in the preview, the ticks that are due come after the instant's hits.
        if (!hasJustApplied)
        {
            enemies.ForEach(enemy => RunEffects(now, enemy));
        }
        if (untoldTicks.TryDequeue(out EffectTick tick))
        {
            return tick;
        }
        hasJustApplied = false;
        return null;
    }

    private static IEnumerable<BundleValue> Items(BundleValue list) =>
        Enumerable.Range(0, list.Count).Select(index => list[index]);

    private void Add(JsonNode? target) => enemies.Add(new Enemy
    {
        Id = (ulong)enemies.Count,
        Distance = (double?)target?["distance"] ?? 1,
        Armor = (double?)target?["attributes"]?["Armor"] ?? 0,
        Health = (double?)target?["attributes"]?["Health"] ?? double.PositiveInfinity,
    });

    private Flicks PeriodOf(string effect) => Flicks.FromSeconds(effects[effect]["period"].Number);

    /// <summary>Adds a stack as the effect's <c>stacking</c> says.</summary>
    private void Apply(Flicks now, Enemy enemy, Change change)
    {
        hasJustApplied = true;
        if (change.Duration <= Flicks.Zero)
        {
            Tick(enemy, change);
            return;
        }
        var added = new EffectStack { Change = change, Ends = now + change.Duration, NextTick = now + PeriodOf(change.Name) };
        List<EffectStack> same = enemy.Stacks.FindAll(stack => stack.Change.Name == change.Name);
        string stacking = effects[change.Name]["stacking"].Text;
        BundleValue most = effects[change.Name]["max_stacks"];
        bool isFull = same.Count >= (most.Kind == BundleValueKind.Number ? most.Number : 100);
        if (same.Count > 0 && (stacking != "side_by_side" || isFull))
        {
            added.NextTick = same[0].NextTick;
        }
        if (same.Count > 0 && stacking == "refresh")
        {
            enemy.Stacks[enemy.Stacks.IndexOf(same[0])] = added;
            return;
        }
        if (same.Count > 0 && isFull)
        {
            enemy.Stacks.Remove(same[0]);
        }
        enemy.Stacks.Add(added);
        if (stacking == "stack")
        {
            same.ForEach(stack => stack.Ends = added.Ends);
        }
    }

    private void RunEffects(Flicks now, Enemy enemy)
    {
        foreach (EffectStack stack in enemy.Stacks.Where(stack => stack.NextTick <= now))
        {
            stack.NextTick += PeriodOf(stack.Change.Name);
            Tick(enemy, stack.Change);
        }
        enemy.Stacks.RemoveAll(stack => stack.Ends <= now);
    }

    private void Tick(Enemy enemy, Change change)
    {
        double damage = -Items(effects[change.Name]["ticks"])
            .Where(tick => tick["attribute"].Text == "Health")
            .Sum(tick => tick["amount"].Number * (tick["from_caller"].Number != 0 ? change.Amount : 1));
        if (damage > 0)
        {
            untoldTicks.Enqueue(new EffectTick
            {
                Target = enemy.Id,
                Effect = change.Name,
                Ability = change.Ability,
                Augment = change.Augment,
                Damage = damage,
                Killed = enemy.Health > 0 && enemy.Health <= damage,
            });
        }
        enemy.Health -= damage;
    }

    private sealed class EffectStack
    {
        public Change Change { get; init; }
        public Flicks Ends { get; set; }
        public Flicks NextTick { get; set; }
    }

    private sealed class Enemy
    {
        public ulong Id { get; init; }
        public double Distance { get; init; }
        public double Armor { get; set; }
        public double Health { get; set; }

        /// <summary>Each with when it runs out.</summary>
        public Dictionary<string, Flicks> Tags { get; } = [];

        /// <summary>Oldest first.</summary>
        public List<EffectStack> Stacks { get; } = [];

        public void AddTag(string tag, Flicks until)
        {
            if (until > Tags.GetValueOrDefault(tag))
            {
                Tags[tag] = until;
            }
        }
    }
}
