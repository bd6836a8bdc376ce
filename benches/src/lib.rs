//! The benchmark suite: each workload, done by Throng and by its peers.
//!
//! A [`Row`] of the table is a workload. Each engine is a [`Side`] of it, and may do
//! it in several ways, all of which must get the result of a reference that uses no ECS.
//!
//! `workloads` defines the rows, with their data and their checks. `engines` holds only the code
//! that is particular to each engine, behind the traits of `adapter`. To add a row, build a `Row`
//! in `workloads` from any sides.
//!
//! # Workloads
//!
//! | Workload | A step | Baseline, if no archetype peer |
//! |---|---|---|
//! | Whole game | a tick of 200 systems over 20,000 entities in 300 archetypes, with owning components, a hierarchy, events, hooks and `Changed`. 1% of the entities are replaced. `benches/src/adapter/game.rs` lists the systems | |
//! | Roll the game back | restores a snapshot of that game, and plays 8 ticks with a snapshot before each | the 8 ticks alone |
//! | Iterate | `position += velocity` on one thread. Rows are a `Mat4` and three `Vec3`s, here and below | plain `Vec`s, in native builds |
//! | Steering closure | an unannotated 20-line closure over 10,000 rows of four other columns, and a resource; the peers may also loop over slices | |
//! | Plain for loop | Iterate 10,000, with Throng held to `for`; the peers keep their fastest API | |
//! | After churn | Iterate, after a random half was replaced twice and a random half was tagged | |
//! | Archetypes of 20 | Iterate, over archetypes that differ in four-byte components | |
//! | Parallel iterate | Iterate on two threads; for Throng, a whole tick | at 1,000 and 10,000, the same tick with a serial pass |
//! | Heavy compute | inverts each of 1,000 matrices 100 times, on two threads | |
//! | Three systems | three passes that write different columns, and so may overlap | |
//! | Empty systems | each only counts its runs, so that they can be checked | |
//! | Random get | reads every position once, in random order | |
//! | `World::get` | Random get, through the world instead of a query | |
//! | Spawn, despawn | spawns 10,000 and then despawns them, with one call for each | |
//! | Owning | rows also have a `String` and a `Vec`; in Add, remove, a `String` is what is added. They are empty, so that no allocator is measured | |
//! | Transforms | works out the global transforms of 1,000 trees of 85 nodes, whose roots have all moved: by recursion with look-ups on one thread, or by the engine's parallel pass | |
//! | Families | spawns 2,000 parents with four children each in one playback, and despawns the parents in another | |
//! | Batch spawn | fills a new world, which is made off the clock | |
//! | Add, remove | adds four bytes to 100,000 entities in spawn order, or to a tenth of them or 20 of 400 in random order, and then removes them. Deferred rows time both recording and playback | |
//! | Despawn, spawn | replaces a random tenth of 100,000, drawn anew for each step | |
//! | Deferred mix | gives a random tenth of 100,000 in 16 archetypes one to four insertions and removals each; for one in ten, the last is a despawn, and a spawn replaces it | |
//! | Query-wide tag | tags every entity, and then removes the tags | |
//! | Toggle | turns a component off and on again for each of 100,000 handles. In the second row Throng does it in a pass over a query, and the peers still by handle | shipyard's removal and insertion |
//! | Hooks | Deferred add, remove on a tenth, with a hook for each of the two that adds the value to a thread-local sum | |
//! | Relation | gives each of 1,000 targets 100 sources, in spawn order; walks from each target to its sources and reads their positions; and removes the pairs. A source has one target | |
//! | Change filter | writes the matrices of 1% of 100,000 by handle, another random 1% in each step. A system then inverts each matrix that has changed | |
//! | Run-time query | Iterate 10,000, through a query that is built from component ids, off the clock | |
//! | Snapshot, restore | copies a world in which every value has changed | `memcpy` of the components alone |
//! | Path queries | 32 queries, evenly spaced from a scenario's first bucket to its last, checked against the published lengths. Both sides prepare the map off the clock | A* of the `pathfinding` crate |
//! | Roads and mud | the same queries, where roads cost 1, grass 2 and round patches of mud 5. Roads and mud cover a fifth of the open cells. Costs are checked against plain Dijkstra. Both sides use the octile estimate, and have seen the map before the clock starts | the same |
//! | One muddy cell | the same queries, with a cost of 5 on a corner in the middle of one of the paths | Throng on the map without it |
//! | Paths through doors and lifts | 32 queries between any two cells of four floors of 512 by 512. The peer is told that floors lie above each other, and estimates by that | A* of the `pathfinding` crate |
//! | Quadtree | indexes 100,000 points in a square of 1,000 cells, and finds those within 5 cells of each (about nine), on one thread. Every point moves by a cell between steps | the faster of flat_spatial and rstar |
//! | Octree | the same in a cube of 185 voxels. Any way to each point's neighbours counts: a query for each, in any order, or a join | the faster of kiddo and rstar |
//! | Wander | 15 ticks of `wander` on Paris_0_1024, with goals within 10 cells unless the row says 100 | bevy_ecs with `pathfinding` |
//!
//! # What each peer uses
//!
//! Components are in each engine's default storage, except in the toggle row, and in the relation row, which tries sparse storage too. Only bevy_ecs and flecs_ecs take part in the rows for hooks, relations, change filters and run-time queries. Only bevy_ecs and hecs take part in the owning rows, `World::get` and Spawn, despawn, and only bevy_ecs in the whole game, the transforms and the families.
//!
//! | Peer | APIs that are timed | A dash means |
//! |---|---|---|
//! | bevy_ecs | cached queries, by row and contiguous, serial and parallel, with change detection bypassed; both executors; `iter_many`; `spawn_batch` and `insert_batch`, at once and as commands; sparse-set storage for toggles; component hooks; relationships, changed by source and by target; `Changed`, serial and parallel, and a scan of contiguous ticks; `QueryBuilder` with `FilteredEntityMut`, and transmuted to a typed query; children spawned by child and by parent; the parallel pass of bevy_transform | |
//! | hecs | prepared and plain queries and views; raw columns; batches on rayon; `spawn_batch` and column batches; its command buffer, with spawns also queued as one batch. Its three systems are called by hand | it has no scheduler, and nothing to toggle with |
//! | legion | cached queries, by row and by chunk, in a packed group; `par_for_each` and chunks on rayon; its scheduler; `extend` with rows and with columns; its command buffer | it has nothing to toggle with |
//! | flecs_ecs | cached queries with `each` and `run`; pipelines on its own threads; `get` and a `CachedRef` for each entity; `entity_bulk`; `defer`; `remove_all`; `CanToggle`; `on_set` and `on_remove` hooks; pairs, also with `DontFragment`, walked by `each_child_of` and by a wildcard query; change detection, which is by table, and an `OnSet` observer in its place; queries built from ids. Its safety locks are on, as by default | |
//! | shipyard | views, serial and parallel; workloads; `bulk_add_entity` | it has no command buffer |
//! | flat_spatial | `set_position` and `maintain` with three cell sizes, or inserting anew; `query_visitor` | |
//! | rstar | `bulk_load` with three node sizes; `locate_in_envelope_int` | |
//!
//! No peer has snapshots for rollback, or path search. None can add a tag to a whole query, so they go through its entities from the last to the first, which moves the fewest rows.
//!
//! # The crowd beside bevy_ecs
//!
//! Throng's side is the `Wander` of `throng-scenarios`, as `throng run wander` runs it. The other side, in `benches/src/workloads/crowd/bevy`, is the same design on bevy_ecs. An agent plans with `throng-htn`, and its task sends a request. That becomes an intent entity, which takes the legs slot. The agent gets a path and walks it cell by cell at the same speed, with an interpolated position. On arrival the intent is despawned, and its outcome ends the task.
//!
//! - The bevy_ecs side is written for speed. Agents never change archetype, and intents are spawned in batches. Planning, searching, walking and interpolation use `par_iter`; below 100,000 agents one thread is timed too, and the faster counts.
//! - It has only what `wander` uses. Throng's side also pays for what `npc-sim` offers every game: work budgets, sensors, needs, other actions, and results that do not depend on threads.
//! - It runs twice: with A* of `pathfinding` for every path, which is the baseline, and with Throng's `PathFinder`. The second is in the bevy_ecs column, and its ratio is on the line "same search".
//! - All sides start on the same cells, and warm up for about three walks (270 ticks, or 2,700 at radius 100). To save minutes, the baseline warms up with Throng's search, whose paths are as long.
//! - The sides draw different goals, so they cannot match a checksum. Each way is watched for about 20,000 arrivals. Its `moving_share` must be at least 0.9, and its arrivals per agent within 4% of a model in which agents do nothing but walk shortest paths.
//!
//! # Timing
//!
//! A turn warms the caches for 6 ms and then measures for as long. A step of over 60 ms is a turn
//! by itself. flecs gets two threads of its own. bevy_ecs gets two workers, which the calling
//! thread helps. `just compare` writes Markdown, JSON and a chart to `target/compare/`; the JSON
//! has the time of every API that was tried.
#![forbid(unsafe_code)]

// From the bottom up: `engine`, `random` and `components`; `kernels` and `side`; `row`, `score` and
// `turns`; `adapter` and `checksum`; `engines`; `workloads`; `anatomy`.
mod adapter;
mod anatomy;
mod checksum;
mod components;
mod engine;
mod engines;
mod kernels;
mod random;
mod row;
mod score;
mod side;
mod turns;
mod workloads;

pub use crate::anatomy::{Times, anatomy};
pub use crate::engine::{Engine, THREADS, is_native_build, on_bench_threads};
pub use crate::row::{Baseline, Row, Scale};
pub use crate::score::{Score, Spread, Timing};
pub use crate::side::Side;
pub use crate::turns::take_turns;
pub use crate::workloads::{FarFigures, FarGoals, Figure, crowd_figures, rows};

/// Whether `cargo bench` started the program. `cargo test --benches` wants no timing.
pub fn is_timed_run() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}
