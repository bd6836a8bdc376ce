//! Recording changes to pairs. None of these commands is a barrier.

use throng_storage::__private::Batch;
use throng_storage::{Entity, EntityError, Relation};

use crate::command::Command;
use crate::list::pair_edit_in;
use crate::{CommandKind, Recorder, Target};

impl Recorder {
    /// Records [`World::relate`](throng_storage::World::relate). Either end may be a
    /// [`Pending`](crate::Pending).
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(throng::Relation)]
    /// struct Guards;
    ///
    /// let mut commands = CommandBuffer::new();
    /// let [dragon, hoard] = [(); 2].map(|()| commands.spawn(()));
    /// commands.relate(dragon, Guards, hoard);
    ///
    /// let mut world = World::new();
    /// assert_eq!(commands.apply(&mut world).batches(), 1);
    /// assert_eq!(world.relations::<Guards>().len(), 1);
    /// ```
    #[inline]
    #[track_caller]
    pub fn relate<R: Relation>(
        &mut self,
        source: impl Into<Target>,
        data: R,
        target: impl Into<Target>,
    ) {
        self.edit_pair(CommandKind::Relate, source, target, move |batch, source, target| {
            batch.relate(source, data, target)
        });
    }

    /// Records [`World::unrelate`](throng_storage::World::unrelate).
    #[inline]
    #[track_caller]
    pub fn unrelate<R: Relation>(&mut self, source: impl Into<Target>, target: impl Into<Target>) {
        self.edit_pair(CommandKind::Unrelate, source, target, |batch, source, target| {
            batch.unrelate::<R>(source, Some(target))
        });
    }

    /// Records [`World::unrelate_all`](throng_storage::World::unrelate_all).
    #[track_caller]
    pub fn unrelate_all<R: Relation>(&mut self, source: impl Into<Target>) {
        let source = source.into();
        self.edit_pair(CommandKind::Unrelate, source, source, |batch, source, _| {
            batch.unrelate::<R>(source, None)
        });
    }

    /// Records [`World::move_source`](throng_storage::World::move_source).
    #[track_caller]
    pub fn move_source<R: Relation>(
        &mut self,
        source: impl Into<Target>,
        target: impl Into<Target>,
        position: usize,
    ) {
        self.edit_pair(CommandKind::Reorder, source, target, move |batch, source, target| {
            batch.move_source::<R>(source, target, position)
        });
    }

    /// Records [`World::move_target`](throng_storage::World::move_target).
    #[track_caller]
    pub fn move_target<R: Relation>(
        &mut self,
        source: impl Into<Target>,
        target: impl Into<Target>,
        position: usize,
    ) {
        self.edit_pair(CommandKind::Reorder, source, target, move |batch, source, target| {
            batch.move_target::<R>(source, target, position)
        });
    }

    #[inline]
    #[track_caller]
    fn edit_pair(
        &mut self,
        kind: CommandKind,
        source: impl Into<Target>,
        target: impl Into<Target>,
        edit: impl FnOnce(&mut Batch<'_, '_>, Entity, Entity) -> Result<(), EntityError>
        + Send
        + 'static,
    ) {
        let edit = (kind, [source.into(), target.into()], Some(edit));
        self.push(|arena| Command::EditPair(pair_edit_in(arena, edit)));
    }
}
