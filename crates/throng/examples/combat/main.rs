//! Two armies fight it out, and their systems signal to each other through events alone.
//!
//! Run it with `cargo run --release -p throng --example combat`. Start reading at [`battle`].

mod army;
mod battle;
mod chronicle;
mod damage;
mod events;
mod movement;
mod survey;
mod targeting;
#[cfg(test)]
mod tests;
mod weapons;

use crate::army::Team;
use crate::battle::Battle;
use crate::chronicle::Chronicle;

const UNITS_PER_TEAM: i32 = 1000;

fn main() {
    let mut battle = Battle::between_armies_of(UNITS_PER_TEAM);
    let mut chronicle = Chronicle::new(&mut battle.world);

    println!(" tick   red  blue");
    while !battle.is_over() {
        if battle.world.current_tick().is_multiple_of(25) {
            print_strength(&battle);
        }
        battle.tick();
        chronicle.catch_up(&battle.world);
    }
    print_strength(&battle);

    match Team::ALL.into_iter().find(|&team| battle.strength(team) > 0) {
        Some(team) => println!("\n{team:?} holds the field."),
        None => println!("\nNobody is left."),
    }
    println!("{chronicle}");
    println!("State hash: {:016x}", battle.world.state_hash().expect("all state derives `Hash`"));
}

fn print_strength(battle: &Battle) {
    let [red, blue] = Team::ALL.map(|team| battle.strength(team));
    println!("{:>5} {red:>5} {blue:>5}", battle.world.current_tick());
}
