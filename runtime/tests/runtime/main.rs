//! The runtime's tests, in one binary: a module for each part of the manual's combat rules, and the properties that always hold.
#![cfg(test)]

mod abilities;
mod arena;
mod augment_events;
mod augments;
mod cancels;
mod capture;
mod capture_properties;
mod charge;
mod chords;
mod combat_events;
mod combos;
mod conditions;
mod fight;
mod fight_behaviours;
mod fight_properties;
mod fixture;
mod fuzz;
mod grants;
mod group;
mod hits;
mod input;
mod library;
mod net;
mod net_swapping;
mod properties;
mod random;
mod saving;
mod shared_augments;
mod swapping;
