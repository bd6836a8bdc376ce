//! A click picks a body through rapier, and **reflection** lists what it has.

use throng::ReflectError;
use throng::prelude::*;

use super::frame::FrameInput;
use super::physics::Physics;

pub fn plugin(app: &mut App) {
    app.add_systems(Frame, pick);
}

/// A cosmetic component of a simulated entity. It ends with that entity.
#[derive(Component)]
pub struct Picked;

fn pick(
    frame: Cosmetic<Res<FrameInput>>,
    physics: Cosmetic<Res<Physics>>,
    picked: Cosmetic<Query<Entity, With<Picked>>>,
    mut commands: Cosmetic<Commands>,
) {
    let Some(click) = frame.click else { return };
    picked.iter().for_each(|old| commands.remove::<Picked>(old));
    if let Some(entity) = physics.entity_at(click) {
        commands.insert(entity, Picked);
    }
}

/// A line for each component of the picked entity, also for those that a mod has added.
pub fn describe_picked(world: &mut World) -> Result<Vec<String>, ReflectError> {
    let picked = world.cosmetic().query_filtered::<&CosmeticOf, With<Picked>>();
    let Some(entity) = picked.iter().next().map(|owner| owner.0) else { return Ok(Vec::new()) };
    drop(picked);
    let names = world.components_of(entity)?.into_iter().map(|component| component.name());
    names.map(|name| Ok(format!("{name}: {}", world.get_value(entity, &name, "")?))).collect()
}
