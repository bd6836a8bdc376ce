//! The command that merges a scene.

use throng_storage::{Merged, Scene};

use crate::command::Command;
use crate::{Pending, Recorder};

impl Recorder {
    /// Spawns the entities of a scene, as [`World::merge`](throng_storage::World::merge) does, and
    /// returns a handle for each. It is no barrier.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// let mut world = World::new();
    /// let (level, lamp) = (world.spawn(()), world.spawn(()));
    /// let scene = world.scene([lamp])?;
    ///
    /// let mut commands = CommandBuffer::new();
    /// for root in commands.merge(&scene).roots() {
    ///     commands.insert(root, ChildOf(level));
    /// }
    /// commands.apply(&mut world);
    /// assert_eq!(world.children(level).count(), 1);
    /// # Ok::<(), throng::SceneError>(())
    /// ```
    #[track_caller]
    pub fn merge(&mut self, scene: &Scene) -> Merged<Pending> {
        let handles = (0..scene.len()).map(|_| self.count_spawn()).collect();
        self.push(|_| Command::Merge(scene.clone()));
        Merged::new(scene, handles)
    }
}
