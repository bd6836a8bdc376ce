//! All that the systems say to each other.
//!
//! The subject of each event is the unit that acts, and the object is its target.

use throng::prelude::*;

/// The subject has picked a target. Addressed to the subject.
#[derive(Event)]
pub struct TargetLock;

/// The target has died or is out of sight. Addressed to the subject and its weapon.
#[derive(Event)]
pub struct TargetLost;

/// The subject's weapon can reach the target. Addressed to the subject and its weapon.
#[derive(Event)]
pub struct TargetInRange;

/// The target has moved out of the weapon's reach. Addressed to the subject and its weapon.
#[derive(Event)]
pub struct TargetOutOfRange;

/// A blow or an arrow, which lands in the next tick. Addressed to the target.
#[derive(Event, Hash)]
pub struct Attack {
    pub damage: u32,
}
